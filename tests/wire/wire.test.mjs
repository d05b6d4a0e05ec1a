import assert from "node:assert/strict";
import { dirname } from "node:path";
import { describe, test } from "node:test";
import { CANARY } from "../conformance/table.mjs";
import { covered, TIERS } from "../support/coverage.mjs";
import { probeWith } from "../support/drivers.mjs";
import { pems, serve } from "../support/endpoint.mjs";
import { CASES } from "./cases.mjs";

const KEY = `sk-${CANARY}`;
const BOTH_RETRY = [
  "connect_failed",
  "timeout",
  "connection_lost",
  "proxy_failed",
  "model_loading",
  "route_not_ready",
  "server_error",
];
const WAIT_RETRIES = ["response_truncated", "tls_interrupted", "provider_busy", "rate_limited"];
const ADJUSTED = ["reasoning_exhausted", "token_field_rejected"];
const ROUTES = { chat: "/v1/chat/completions", responses: "/v1/responses", messages: "/v1/messages" };

/** The verdict and the number of attempts, where that is fixed. */
function outcome({ cause, lasts, outcome }, preset) {
  if (outcome) return outcome;
  if (cause === null) return ["ready", 1];
  if (WAIT_RETRIES.includes(cause) && preset === "smoke") return ["not_ready", 1];
  if (lasts) return ["not_ready", preset === "smoke" ? 3 : undefined];
  return [...BOTH_RETRY, ...WAIT_RETRIES, ...ADJUSTED].includes(cause) ? ["ready", 2] : ["failed", 1];
}

async function stage(one, driver, preset) {
  const endpoint = await serve(one.script);
  const env = { INFERPROBE_API_KEY: KEY, ...((driver === "fetch" && one.fetchEnv) || one.env) };
  const policy = { preset, attemptTimeout: one.slow ? 5 : 1.5, delay: "20ms", deadline: one.lasts ? 1 : 10 };
  const options = { url: one.url?.(endpoint.port) ?? endpoint.origin, model: "m", policy, ...one.options };
  if (one.via) {
    options.url = `${one.via}://inference.local/v1`;
    env[`${one.via.toUpperCase()}_PROXY`] = endpoint.origin.replace("://", `://user:${CANARY}@`);
  }
  if (one.trust) {
    const pem = (await pems(one.script.tls))[one.pem ?? "ca"];
    if (one.trust === "cacert") options.cacert = pem;
    else env[one.trust] = one.trust === "SSL_CERT_DIR" ? dirname(pem) : pem;
  }
  return { endpoint, options, env };
}

function checkRequests(one, driver, options, requests) {
  // fetch sets Host itself.
  const site = driver === "fetch" ? undefined : one.env?.SITE;
  const posts = requests.filter(({ method }) => method === "POST");
  for (const { path, headers, body } of posts) {
    const url = new URL(path, "http://any");
    assert.equal(url.pathname, (one.base ?? "") + ROUTES[options.api ?? "chat"]);
    assert.equal(headers.host, site ?? new URL(options.url.replace(/^local/, "http://$&")).host);
    assert.equal(url.search.slice(1), options.url.split("?")[1] ?? "");
    assert.deepEqual([body.model, body.stream], [options.model, Boolean(options.stream)]);
    assert.equal(Object.values(headers).filter((value) => value.includes(KEY)).length, 1);
    assert.match(headers["user-agent"], /^inferprobe\//);
    assert.equal(headers["x-team"], one.env?.TEAM);
  }
  // The proxy's password goes to the proxy alone, and the key never does through CONNECT.
  for (const { method, headers } of requests) {
    const toProxy = method === "CONNECT" || one.via === "http";
    assert.equal(headers["proxy-authorization"], toProxy ? `Basic ${btoa(`user:${CANARY}`)}` : undefined);
    assert(method !== "CONNECT" || !JSON.stringify(headers).includes(KEY));
  }
  if (one.caps)
    assert.deepEqual(
      posts.map(({ body }) => body.max_tokens),
      one.caps,
    );
  if (one.gapMs && posts[1]) assert(posts[1].atMs - posts[0].atMs >= one.gapMs);
}

async function play(one, driver, preset) {
  const { endpoint, options, env } = await stage(one, driver, preset);
  const { status, stdout, stderr, report } = await probeWith(driver, options, env);
  const { connections, requests } = await endpoint.log();
  assert(!`${stdout}${stderr}`.includes(CANARY), "a secret or the server's text is in the output");

  if (driver === "fetch" && (one.via || one.trust)) {
    assert.match(stderr, /the web build cannot/);
    assert.deepEqual([status, connections], [2, 0]);
    return covered("wire", driver, ["bad-input", one.via ? "proxy" : "tls"]);
  }
  assert.equal(stderr, "");
  const cause = (driver === "fetch" && one.fetchCause) || one.cause;
  const [verdict, attempts = report.attempts.length] = outcome({ ...one, cause }, preset);
  assert.deepEqual(
    [report.attempts[0].cause, report.verdict, report.attempts.length, status],
    [cause, verdict, attempts, { ready: 0, failed: 1, not_ready: 3 }[verdict]],
  );
  assert.equal(report.attempts[0].hop, one.hop ? "proxy" : undefined);
  assert.deepEqual(report.warnings, one.warnings ?? []);
  assert(report.elapsedMs < options.policy.deadline * 1000 + 500);
  if (!one.lasts && !one.script?.tls && one.script?.replies?.[0].fault !== "banner")
    assert.equal(requests.length, attempts);
  if (one.script?.proxy && !one.lasts) assert.equal(connections, attempts, "each attempt is one CONNECT");
  if (options.stream && verdict === "ready") assert(report.attempts.at(-1).firstTokenMs >= 0);
  checkRequests(one, driver, options, requests);

  const used = {
    stream: options.stream,
    tools: options.tools,
    "expect-model": options.expectModel,
    tls: one.script?.tls,
    proxy: one.via,
    "url-forms": one.url,
    "server-delay": one.gapMs,
  };
  const features = Object.keys(used).filter((feature) => used[feature]);
  covered("wire", driver, [
    cause,
    options.api ?? "chat",
    preset,
    "custom-policy",
    "keys",
    "secrecy",
    ...features,
  ]);
}

describe("on the wire", { concurrency: 4 }, () => {
  for (const one of CASES) {
    for (const driver of TIERS.wire) {
      // A pass or a permanent cause is the same under both presets, as the conformance table shows.
      const presets = [...BOTH_RETRY, ...WAIT_RETRIES, ...ADJUSTED].includes(one.cause)
        ? ["smoke", "wait"]
        : ["smoke"];
      for (const preset of presets)
        test(`${driver}, ${preset}: ${one.name}`, () => play(one, driver, preset));
    }
  }
});
