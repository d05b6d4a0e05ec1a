// Plays cases on real sockets, through every driver.
//
// A case has a `name`, the endpoint's `script` and what to `expect` under `smoke`. After the script's last
// reply the endpoint is healthy. It may also have:
//   call       the package's function, if not `probe`
//   options    more options, and `env` more variables; either may be a function of the endpoint's port
//   policy     more of the policy
//   via        the scheme of a URL that is reached with the endpoint as its proxy
//   trust      the option or variable that names the endpoint's CA or, with `pem`, another of its files
//   front      starts a server before the endpoint, given its port; that server's port is then used
//   check      asserts more, given the requests and the report; `covers` names features that it shows
//   underWait  what to expect under `wait`, where that differs
//   on         for some drivers, the parts of `expect` that differ
import assert from "node:assert/strict";
import { dirname } from "node:path";
import { describe, test } from "node:test";
import { CANARY } from "../conformance/table.mjs";
import { covered, TIERS } from "../support/coverage.mjs";
import { callWith } from "../support/drivers.mjs";
import { pems, serve } from "../support/endpoint.mjs";

const KEY = `sk-${CANARY}`;
const EXITS = { ready: 0, denied: 0, failed: 1, reachable: 1, not_ready: 3, unproven: 3 };
const ROUTES = { chat: "/v1/chat/completions", responses: "/v1/responses", messages: "/v1/messages" };

/**
 * An outcome is a `verdict` and each attempt's cause. It may also state the first attempt's `hop`,
 * `reason` and `status`; the `warnings`; other fields of the `report`; how many requests were `unseen`
 * by the server, the `paths` of the others, and its `connections` if not one for each request.
 */
export const ready = (...causes) => ({ verdict: "ready", causes: [...causes, null] });
export const failed = (...causes) => ({ verdict: "failed", causes });
export const notReady = (...causes) => ({ verdict: "not_ready", causes });
export const thrice = (cause) => notReady(cause, cause, cause);
/** Bad usage, with nothing sent. */
export const refused = (message) => ({ refusal: message });

export const once = (reply, rest) => ({ replies: [reply], ...rest });
export const error = (status, fields, headers) => ({
  status,
  headers,
  body: { error: { message: CANARY, ...fields } },
});
export const PAGE = `<html>${CANARY}</html>`;
/** For a case that waits out an attempt. */
export const IMPATIENT = { attemptTimeout: 2 };

async function arrange(one, preset) {
  const endpoint = await serve(one.script);
  const front = await one.front?.(endpoint.port);
  const port = front?.port ?? endpoint.port;
  const given = (value) => (typeof value === "function" ? value(port) : value);
  const policy = { preset, attemptTimeout: 20, delay: "20ms", deadline: 50, ...one.policy };
  const usual = { denied: {}, listModels: { policy } }[one.call] ?? { model: "m", policy };
  const options = { url: endpoint.origin, ...usual, ...given(one.options) };
  const env = { INFERPROBE_API_KEY: KEY, ...given(one.env) };
  if (one.via) {
    options.url = `${one.via}://inference.local/v1`;
    env[`${one.via.toUpperCase()}_PROXY`] = endpoint.origin.replace("://", `://user:${CANARY}@`);
  }
  if (one.trust) {
    const pem = (await pems(one.script.tls))[one.pem ?? "ca"];
    if (one.trust === "cacert") options.cacert = pem;
    else env[one.trust] = one.trust === "SSL_CERT_DIR" ? dirname(pem) : pem;
  }
  return { endpoint, front, options, env };
}

function checkReport(report, expected) {
  assert.equal(report.verdict, expected.verdict, JSON.stringify(report));
  for (const [field, value] of Object.entries(expected.report ?? {}))
    assert.deepEqual(report[field], value, field);
  if (!expected.causes) return;
  const [first] = report.attempts;
  assert.deepEqual(
    report.attempts.map(({ cause }) => cause),
    expected.causes,
  );
  assert.equal(first.hop, expected.hop);
  if (expected.reason) assert.equal(first.reason, expected.reason);
  if (expected.status) assert.equal(first.httpStatus, expected.status);
  assert.deepEqual(report.warnings, expected.warnings ?? []);
}

/** Every request that the server saw is in the report, and came on a connection of its own. */
function checkCount(report, expected, { connections, requests }, one, driver) {
  // A denial report lists no attempts, and stands for one request.
  const counted = (report.attempts ?? [{}]).reduce((sum, attempt) => sum + (attempt.requests ?? 1), 0);
  const seen = requests.filter(({ method }) => method !== "CONNECT");
  assert.equal(seen.length + (expected.unseen ?? 0), counted, "requests");
  // A closed port takes no connection, and a front passes on only those that get through.
  const accepted = one.script?.closed || one.front ? seen.length : counted;
  // After an abort, Node's fetch opens a connection that it never uses.
  if (driver === "fetch") assert(connections >= accepted, "connections");
  else assert.equal(connections, expected.connections ?? accepted, "connections");
  if (expected.paths)
    assert.deepEqual(
      seen.map(({ method, path }) => `${method} ${path}`),
      expected.paths,
    );
}

function checkHeaders(one, requests) {
  for (const { method, headers } of requests) {
    const keys = Object.values(headers).filter((value) => value.includes(KEY));
    const isTunnel = method === "CONNECT";
    // The proxy's password goes to the proxy alone, and the key never does through CONNECT.
    const password = isTunnel || one.via === "http" ? `Basic ${btoa(`user:${CANARY}`)}` : undefined;
    assert.equal(headers["proxy-authorization"], password);
    assert.equal(keys.length, isTunnel || one.call === "denied" ? 0 : 1);
    if (isTunnel) continue;
    assert.match(headers["user-agent"], /^inferprobe\//);
    assert.match(headers["accept-encoding"], /gzip/);
  }
}

function checkProbe(expected, options, requests) {
  const url = new URL(options.url.replace(/^local/, "http://$&"));
  for (const { path, headers, body } of requests.filter(({ method }) => method === "POST")) {
    const sent = new URL(path, url);
    assert.equal(
      sent.pathname + sent.search,
      (expected.base ?? "") + ROUTES[options.api ?? "chat"] + url.search,
    );
    assert.equal(headers.host, expected.host ?? url.host);
    assert.deepEqual([body.model, Boolean(body.stream)], [options.model, Boolean(options.stream)]);
  }
}

function featuresOf(one, options) {
  const used = {
    stream: options.stream,
    tools: options.tools,
    agent: options.agent,
    "expect-model": options.expectModel,
    tls: options.url.startsWith("https") || one.script?.tls,
    proxy: one.via,
    denied: one.call === "denied",
  };
  return [...Object.keys(used).filter((feature) => used[feature]), ...(one.covers ?? [])];
}

async function play(one, driver, preset, expected) {
  const { endpoint, front, options, env } = await arrange(one, preset);
  const { status, stdout, stderr, report } = await callWith(driver, one.call ?? "probe", options, env);
  front?.stop();
  const log = await endpoint.log();
  assert(!`${stdout}${stderr}`.includes(CANARY), "a secret or the server's text is in the output");

  if (expected.refusal) {
    assert.match(stderr, expected.refusal);
    assert.deepEqual([status, stdout, log.connections], [2, "", 0]);
    return covered("wire", driver, ["bad-input", "secrecy"]);
  }
  assert.equal(stderr, "");
  checkReport(report, expected);
  assert.equal(status, EXITS[expected.verdict]);
  checkCount(report, expected, log, one, driver);
  checkHeaders(one, log.requests);
  if (!one.call && !options.agent) checkProbe(expected, options, log.requests);
  one.check?.(log.requests, report);
  const always = [options.api ?? "chat", preset, "custom-policy", "keys", "secrecy"];
  covered("wire", driver, [...(expected.causes ?? []), ...always, ...featuresOf(one, options)]);
}

/** Makes a test of each case on each driver. `on` holds for each case that has none for that driver. */
export function playAll(title, cases, on = {}) {
  describe(title, { concurrency: 4 }, () => {
    for (const one of cases) {
      for (const driver of TIERS.wire) {
        const changes = one.on?.[driver] ?? on[driver];
        const add = (preset, expected) =>
          test(`${driver}, ${preset}: ${one.name}`, () =>
            play(one, driver, preset, { ...expected, ...changes }));
        add("smoke", one.expect);
        if (one.underWait && !changes) add("wait", one.underWait);
      }
    }
  });
}
