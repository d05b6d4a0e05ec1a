// Runs real curl and the official clients in a situation, and collects what a person would paste.
import assert from "node:assert/strict";
import { join } from "node:path";
import { pems, serve } from "../../support/endpoint.mjs";
import { cacheDir } from "../../support/paths.mjs";
import { run } from "../../support/run.mjs";

const PATHS = { chat: "/chat/completions", responses: "/responses", messages: "/messages" };
const { ca } = await pems();

/** Starts the situation's endpoint, and gives the request that every client makes of it. */
export async function stage({ api = "chat", stream = false, url, offline, slow, proxy, tls, closed, reply }) {
  const { port, origin } = await serve({ proxy, tls, closed, replies: [{ ...reply, forever: true }] });
  const prompt =
    api === "responses" ? { input: "Hi" } : { messages: [{ role: "user", content: "Hi" }], max_tokens: 9 };
  return {
    api,
    offline,
    url: url ?? `${tls ? "https" : "http"}://127.0.0.1:${port}/v1`,
    proxy: proxy && origin,
    seconds: slow ? 1 : 50,
    body: { model: "m", stream, ...prompt },
  };
}

/** Runs a program that trusts the test CA. An `offline` one has a network of its own, with nothing on it. */
export function runClient(argv, { offline, proxy, input }) {
  const [command, ...args] = offline ? ["unshare", "--map-root-user", "--net", ...argv] : argv;
  const trust = { SSL_CERT_FILE: ca, CURL_CA_BUNDLE: ca, NODE_EXTRA_CA_CERTS: ca };
  return run(command, args, {
    input,
    timeout: 300_000,
    env: { ...trust, ...(proxy && { HTTPS_PROXY: proxy }) },
  });
}

const CURL_FLAGS = [
  "",
  "-sS",
  "-i",
  "-sSi",
  "-v",
  "-sv",
  "-sSiv",
  "-sSf",
  "-sS --fail-with-body",
  "-i --fail-with-body",
];

/** What a terminal shows of curl under each set of flags, between two prompts. */
export async function curlPastes(request) {
  const paste = async (flags) => {
    const body = `-H 'content-type: application/json' -d '${JSON.stringify(request.body)}'`;
    const command = `curl ${flags} -m ${request.seconds} ${body} ${request.url}${PATHS[request.api]}`;
    const { stdout } = await runClient(["sh", "-c", `${command} 2>&1`], request);
    return [
      [`curl ${flags}`, stdout],
      [`curl ${flags}, with prompts`, `dev@box:~$ ${command}\n${stdout}dev@box:~$ `],
    ];
  };
  return Object.fromEntries((await Promise.all(CURL_FLAGS.map(paste))).flat());
}

const CLIENTS = {
  node: [process.execPath, join(import.meta.dirname, "../clients/errors.mjs")],
  python: [join(cacheDir, "clients/bin/python"), join(import.meta.dirname, "../clients/errors.py")],
};

/** For each request, its error in each form that the client of a language prints. */
export async function clientPastes(language, requests) {
  const input = JSON.stringify(requests);
  const { status, stdout, stderr } = await runClient(CLIENTS[language], {
    input,
    offline: requests[0].offline,
  });
  assert.equal(status, 0, stderr);
  return JSON.parse(stdout);
}
