// What an endpoint says, and how its connection breaks, over plain http.
import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { CANARY, eventStream } from "../conformance/table.mjs";
import { scratchFile } from "../support/run.mjs";
import { error, failed, IMPATIENT, notReady, once, PAGE, playAll, ready, thrice } from "./play.mjs";

const chat = (content, finish_reason = "stop") => ({
  model: "m",
  choices: [{ message: { content }, finish_reason }],
});
const ok = (body, rest) => once({ status: 200, body, ...rest });
const delta = (content, finish_reason) => ({ choices: [{ delta: { content }, finish_reason }] });
const stream = (events, fault) =>
  ok(eventStream(events), { headers: { "content-type": "text/event-stream" }, fault });
const streamed = { stream: true };

const combinations = ["chat", "responses", "messages"].flatMap((api) =>
  [false, true].flatMap((stream) =>
    [false, true].map((tools) => ({ api, stream, tools, expectModel: true })),
  ),
);
const manyHeaders = (count, value) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`x-${index}`, value]));

playAll("a healthy endpoint", [
  ...combinations.map((options) => ({
    name: JSON.stringify(options),
    options,
    expect: ready(),
    check: (_, report) => assert.equal(report.attempts[0].firstTokenMs >= 0, options.stream),
  })),
  {
    name: "any text passes",
    script: ok(chat(`\u001b[2J${CANARY}`)),
    expect: { ...ready(), warnings: ["unexpected_answer"] },
  },
  { name: "the model stays text", options: { model: "-a'b\"c`d`$(e)\\ f模" }, expect: ready() },
  {
    name: "a full route with secrets",
    options: (port) => ({ url: `http://u:${CANARY}@127.0.0.1:${port}/v1/chat/completions?key=${CANARY}` }),
    expect: ready(),
    covers: ["url-forms"],
  },
  {
    name: "a base with other scripts and a dot segment",
    options: (port) => ({ url: `http://127.0.0.1:${port}/x/../мир"/v1` }),
    expect: { ...ready(), base: "/%D0%BC%D0%B8%D1%80%22" },
  },
  { name: "localhost with no scheme", options: (port) => ({ url: `localhost:${port}` }), expect: ready() },
  {
    name: "a Host header of the caller's",
    options: { headerEnv: { host: "SITE" } },
    env: { SITE: "model.test" },
    expect: { ...ready(), host: "model.test" },
    // fetch sets Host itself.
    on: { fetch: { host: undefined } },
  },
  {
    name: "a header from a variable",
    options: { headerEnv: { "x-team": "TEAM" } },
    env: { TEAM: `team-${CANARY}` },
    expect: ready(),
    check: ([request]) => assert.equal(request.headers["x-team"], `team-${CANARY}`),
  },
  {
    name: "a stream a byte at a time",
    options: streamed,
    script: once({ fault: "bytewise" }),
    expect: ready(),
  },
  { name: "a stream that stays open", options: streamed, script: once({ fault: "linger" }), expect: ready() },
  {
    name: "a finish reason, then silence",
    options: streamed,
    script: stream([delta("PONG", "stop")], "linger"),
    expect: { ...ready(), warnings: ["chunk_fields", "role_missing"] },
  },
  { name: "a body that ends by closing", script: once({ fault: "unframed" }), expect: ready() },
  { name: "900 headers", script: once({ headers: manyHeaders(900, "a") }), expect: ready() },
  {
    name: "a head of 200 KB",
    script: once({ headers: manyHeaders(20, "a".repeat(10_000)) }),
    expect: ready(),
    // The limit is the runtime's.
    on: { fetch: failed("transport_failed") },
  },
  {
    name: "early hints before the answer",
    script: once({
      fault: "raw",
      body: `HTTP/1.1 103 Early Hints\r\n\r\nHTTP/1.1 200 OK\r\n\r\n${JSON.stringify(chat("PONG"))}`,
    }),
    expect: ready(),
  },
]);

playAll("faults that both presets retry", [
  {
    name: "a gateway's page",
    script: once({ status: 504, body: PAGE }),
    expect: ready("server_error"),
    underWait: ready("server_error"),
  },
  {
    name: "a 5xx that lasts",
    script: once({ ...error(500), forever: true }),
    expect: thrice("server_error"),
  },
  {
    name: "a 503 from a server that reads no request",
    script: once({ fault: "banner", delayMs: 1000, body: "HTTP/1.1 503 Busy\r\ncontent-length: 0\r\n\r\n" }),
    expect: { ...ready("server_error"), unseen: 1 },
  },
  {
    name: "a loading model",
    script: once(error(503, { message: "Loading model" })),
    expect: ready("model_loading"),
    underWait: ready("model_loading"),
  },
  {
    name: "no route yet",
    script: once({ status: 503, body: { error: "cluster inference is not configured" } }),
    expect: { ...ready("route_not_ready"), hop: "proxy" },
  },
  { name: "a closed port", script: { closed: true }, expect: { ...thrice("connect_failed"), unseen: 3 } },
  {
    name: "a closed port on localhost",
    script: { closed: true },
    options: (port) => ({ url: `localhost:${port}` }),
    expect: { ...thrice("connect_failed"), unseen: 3 },
  },
  {
    name: "closed with no reply",
    script: once({ fault: "close" }),
    expect: ready("connection_lost"),
    underWait: ready("connection_lost"),
  },
  { name: "reset with no reply", script: once({ fault: "reset" }), expect: ready("connection_lost") },
  {
    name: "closed inside the head",
    script: once({ fault: "raw", body: "HTTP/1.1 200 OK\r\nx" }),
    expect: ready("connection_lost"),
  },
  {
    name: "reset inside the body",
    script: ok("{", { fault: "shortReset" }),
    expect: ready("connection_lost"),
  },
  { name: "silence", script: once({ fault: "hang" }), policy: IMPATIENT, expect: ready("timeout") },
  {
    name: "endless padding",
    script: ok("\n", { fault: "drip" }),
    policy: IMPATIENT,
    expect: ready("timeout"),
  },
  {
    name: "endless comments",
    options: streamed,
    script: stream([": wait"], "drip"),
    policy: IMPATIENT,
    expect: ready("timeout"),
  },
  {
    name: "silence until the deadline",
    script: once({ fault: "hang" }),
    policy: { deadline: 2 },
    expect: notReady("timeout"),
    check: (_, report) => assert(report.elapsedMs < 3500),
  },
]);

const onlyWaitRetries = (cause) => ({ expect: notReady(cause), underWait: ready(cause) });

playAll("faults that only wait retries", [
  { name: "a short body", script: once({ fault: "short" }), ...onlyWaitRetries("response_truncated") },
  {
    name: "cut chunks",
    options: streamed,
    script: stream([delta("PO")], "cutChunks"),
    ...onlyWaitRetries("response_truncated"),
  },
  {
    name: "a stream with no ending",
    options: streamed,
    script: stream([delta("PO")]),
    ...onlyWaitRetries("response_truncated"),
  },
  {
    name: "JSON cut by a close",
    script: ok('{"choices":[', { fault: "unframed" }),
    ...onlyWaitRetries("response_truncated"),
  },
  {
    name: "an error inside a stream",
    options: streamed,
    script: stream([error(500, { code: 500 }).body]),
    ...onlyWaitRetries("provider_busy"),
  },
  {
    name: "a rate limit with a delay",
    script: once(error(429, {}, { "retry-after-ms": "400" })),
    ...onlyWaitRetries("rate_limited"),
    check: ([first, second]) => assert(!second || second.atMs - first.atMs >= 400),
    covers: ["server-delay"],
  },
  {
    name: "a 429 that carries an answer",
    script: once({ status: 429, body: chat("PONG") }),
    expect: notReady("rate_limited"),
    underWait: notReady("rate_limited"),
  },
]);

playAll("faults that a changed request mends", [
  {
    name: "reasoning fills the first cap",
    script: ok(chat("<think>", "length"), { belowCap: 1000 }),
    expect: ready("reasoning_exhausted"),
  },
  {
    name: "reasoning fills every cap",
    script: ok(chat("", "length"), { forever: true }),
    expect: failed("reasoning_exhausted", "reasoning_exhausted", "reasoning_exhausted"),
    check: (requests) =>
      assert.deepEqual(
        requests.map(({ body }) => body.max_tokens),
        [512, 1024, 4096],
      ),
  },
  {
    name: "the cap's name",
    script: once({
      ...error(400, { code: "unsupported_parameter", param: "max_tokens" }),
      withField: "max_tokens",
    }),
    expect: ready("token_field_rejected"),
  },
  {
    name: "the key's header",
    options: { api: "messages" },
    script: once(error(401)),
    expect: { ...ready("auth_header_rejected"), warnings: ["bearer_needed"] },
    check: (requests) =>
      assert.deepEqual(
        requests.map(({ headers }) => "authorization" in headers),
        [false, true],
      ),
  },
]);

playAll("faults that last", [
  { name: "a bad key", script: once(error(401)), expect: failed("auth_failed") },
  {
    name: "a 401 whose body never ends",
    script: once({ status: 401, body: PAGE, fault: "drip" }),
    expect: failed("auth_failed"),
  },
  {
    name: "no credit",
    script: once(error(429, { code: "insufficient_quota" })),
    expect: failed("quota_exhausted"),
  },
  {
    name: "an unknown model",
    script: once(error(404, { code: "model_not_found" })),
    expect: failed("model_not_found"),
  },
  { name: "a rejected request", script: once(error(422)), expect: failed("request_rejected") },
  {
    name: "a challenge",
    script: once({ status: 403, body: PAGE, headers: { "cf-mitigated": "challenge" } }),
    expect: failed("edge_blocked"),
  },
  { name: "a web page", script: ok(PAGE), expect: failed("wrong_url") },
  {
    name: "a redirect",
    script: once({ status: 307, headers: { location: `/v1/chat/completions?${CANARY}` } }),
    expect: failed("redirect"),
  },
  { name: "an unknown error under 200", script: once(error(200)), expect: failed("invalid_response") },
  { name: "null content", script: ok(chat(null)), expect: failed("empty_answer") },
  {
    name: "garbage up to the cap",
    script: ok(chat("!".repeat(512), "length")),
    expect: failed("garbled_answer"),
  },
  { name: "a filter", script: ok(chat(CANARY, "content_filter")), expect: failed("content_refused") },
  {
    name: "JSON for a stream",
    options: streamed,
    script: ok(chat("PONG")),
    expect: failed("stream_invalid"),
  },
  {
    name: "prose for a tool call",
    options: { tools: true },
    script: ok(chat(CANARY)),
    expect: failed("tool_call_missing"),
  },
  {
    name: "another model",
    options: { expectModel: true },
    script: ok({ ...chat("PONG"), model: CANARY }),
    expect: failed("model_mismatch"),
  },
  {
    name: "an endless body",
    script: ok('{"x":"', { fault: "endless" }),
    expect: failed("response_too_large"),
  },
  {
    name: "an endless stream",
    options: streamed,
    script: stream([":"], "endless"),
    expect: failed("response_too_large"),
  },
  {
    name: "not HTTP",
    script: once({ fault: "raw", body: `SSH-2.0-${CANARY}\r\n\r\n` }),
    expect: failed("not_http"),
  },
  {
    name: "a server that speaks without being asked",
    script: once({ fault: "banner", delayMs: 1000, body: `SSH-2.0-${CANARY}\r\n` }),
    expect: { ...failed("not_http"), unseen: 1 },
  },
]);

const asGzip = (bytes, label = "gzip") =>
  once({ status: 200, bodyFile: scratchFile("body.gz", bytes), headers: { "content-encoding": label } });

playAll("gzip", [
  { name: "an answer", script: once({ gzip: true }), expect: ready() },
  ...["GZIP", "x-gzip"].map((label) => ({
    name: `an answer labelled ${label}`,
    script: asGzip(gzipSync(JSON.stringify(chat("PONG"))), label),
    expect: ready(),
  })),
  {
    name: "an answer that ends by closing",
    script: once({ gzip: true, fault: "unframed" }),
    expect: ready(),
  },
  {
    name: "a stream a byte at a time",
    options: streamed,
    script: once({ gzip: true, fault: "bytewise" }),
    expect: ready(),
  },
  {
    name: "a stream that stays open",
    options: streamed,
    script: once({ gzip: true, fault: "linger" }),
    expect: ready(),
  },
  {
    name: "an error",
    script: once({ ...error(429, { code: "insufficient_quota" }), gzip: true }),
    expect: failed("quota_exhausted"),
  },
  {
    name: "a short body",
    script: once({ gzip: true, fault: "short" }),
    expect: notReady("response_truncated"),
  },
  {
    name: "a stream of it that is cut",
    script: asGzip(gzipSync(JSON.stringify(chat("PONG"))).subarray(0, 50)),
    expect: notReady("response_truncated"),
    // fetch passes on what it could inflate, as if that were all.
    on: { fetch: failed("invalid_response") },
  },
  {
    name: "a body that is not gzip",
    script: asGzip(JSON.stringify(chat("PONG"))),
    expect: { ...failed("invalid_response"), reason: "bad_encoding" },
  },
  {
    name: "a bomb",
    script: asGzip(gzipSync(Buffer.alloc(64 << 20, " "))),
    expect: failed("response_too_large"),
    check: (_, report) => assert(report.attempts[0].responseBytes < 32 << 20),
  },
]);
