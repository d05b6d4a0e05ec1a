// What happens on real sockets. Every driver plays this one list.
//
// `script` is the endpoint's, and `cause` is that of the first attempt. Unless a case says otherwise, the
// endpoint then heals, so the run's outcome follows from the class that the design gives the cause.
import { gzipSync } from "node:zlib";
import { CANARY, eventStream } from "../conformance/table.mjs";
import { scratchFile } from "../support/run.mjs";

const once = (reply, rest) => ({ replies: [reply], ...rest });
const error = (status, fields, headers) => ({
  status,
  headers,
  body: { error: { message: CANARY, ...fields } },
});
const chat = (content, finish_reason = "stop") => ({
  model: "m",
  choices: [{ message: { content }, finish_reason }],
});
const delta = (content, finish_reason) => ({ choices: [{ delta: { content }, finish_reason }] });
const stream = (events, fault) => ({
  status: 200,
  headers: { "content-type": "text/event-stream" },
  body: eventStream(events),
  fault,
});
const page = `<html>${CANARY}</html>`;
const streamed = { stream: true };
const tunnel = { tls: "good", proxy: true };
const refusal = (status, extra) =>
  once({ status, body: page, connect: true, forever: true, ...extra }, tunnel);
const bomb = scratchFile("bomb.gz", gzipSync(Buffer.alloc(64 << 20, " ")));

const combinations = ["chat", "responses", "messages"].flatMap((api) =>
  [false, true].flatMap((stream) =>
    [false, true].map((tools) => ({ api, stream, tools, expectModel: true })),
  ),
);

export const CASES = [
  ...combinations.map((options) => ({ name: `healthy: ${JSON.stringify(options)}`, cause: null, options })),
  { name: "any text passes", cause: null, script: once({ status: 200, body: chat(`\u001b[2J${CANARY}`) }) },
  { name: "the model stays text", cause: null, options: { model: "-a'b\"c`d`$(e)\\ f模" } },
  {
    name: "a full route with secrets",
    cause: null,
    url: (at) => `http://u:${CANARY}@127.0.0.1:${at}/v1/chat/completions?key=${CANARY}`,
  },
  {
    name: "a base with other scripts and a dot segment",
    cause: null,
    url: (at) => `http://127.0.0.1:${at}/x/../мир"/v1`,
    base: "/%D0%BC%D0%B8%D1%80%22",
  },
  {
    name: "a Host header of the caller's",
    cause: null,
    options: { headerEnv: { host: "SITE" } },
    env: { SITE: "model.test" },
  },
  { name: "localhost with no scheme", cause: null, url: (at) => `localhost:${at}` },
  {
    name: "a header from a variable",
    cause: null,
    options: { headerEnv: { "x-team": "TEAM" } },
    env: { TEAM: `team-${CANARY}` },
  },
  { name: "a stream a byte at a time", cause: null, options: streamed, script: once({ fault: "bytewise" }) },
  { name: "a stream that stays open", cause: null, options: streamed, script: once({ fault: "linger" }) },
  {
    name: "a finish reason, then silence",
    cause: null,
    options: streamed,
    script: once(stream([delta("PONG", "stop")], "linger")),
    slow: true,
  },
  { name: "a body that ends by closing", cause: null, script: once({ fault: "unframed" }) },

  { name: "a gateway's page", cause: "server_error", script: once({ status: 504, body: page }) },
  {
    name: "a 5xx that lasts",
    cause: "server_error",
    script: once({ ...error(500), forever: true }),
    lasts: true,
  },
  {
    name: "a 503 that comes ahead of the request",
    cause: "server_error",
    script: once({
      fault: "banner",
      body: "HTTP/1.1 503 Busy\r\nconnection: close\r\ncontent-length: 0\r\n\r\n",
    }),
  },
  { name: "a loading model", cause: "model_loading", script: once(error(503, { message: "Loading model" })) },
  {
    name: "no route yet",
    cause: "route_not_ready",
    script: once({ status: 503, body: { error: "cluster inference is not configured" } }),
    hop: true,
  },
  { name: "a closed port", cause: "connect_failed", script: { closed: true }, lasts: true },
  {
    name: "a closed port on localhost",
    cause: "connect_failed",
    script: { closed: true },
    url: (at) => `localhost:${at}`,
    lasts: true,
  },
  { name: "closed with no reply", cause: "connection_lost", script: once({ fault: "close" }) },
  { name: "reset with no reply", cause: "connection_lost", script: once({ fault: "reset" }) },
  {
    name: "closed inside the head",
    cause: "connection_lost",
    script: once({ fault: "raw", body: "HTTP/1.1 200 OK\r\nx" }),
  },
  {
    name: "reset inside the body",
    cause: "connection_lost",
    script: once({ status: 200, body: "{", fault: "shortReset" }),
  },
  { name: "silence", cause: "timeout", script: once({ fault: "hang" }) },
  { name: "endless padding", cause: "timeout", script: once({ status: 200, body: "\n", fault: "drip" }) },
  { name: "endless comments", cause: "timeout", options: streamed, script: once(stream([": wait"], "drip")) },

  { name: "a short body", cause: "response_truncated", script: once({ fault: "short" }) },
  {
    name: "cut chunks",
    cause: "response_truncated",
    options: streamed,
    script: once(stream([delta("PO")], "cutChunks")),
  },
  {
    name: "a stream with no ending",
    cause: "response_truncated",
    options: streamed,
    script: once(stream([delta("PO")])),
  },
  {
    name: "JSON cut by a close",
    cause: "response_truncated",
    script: once({ status: 200, body: '{"choices":[', fault: "unframed" }),
  },
  {
    name: "an error inside a stream",
    cause: "provider_busy",
    options: streamed,
    script: once(stream([error(500, { code: 500 }).body])),
  },
  {
    name: "a rate limit with a delay",
    cause: "rate_limited",
    script: once(error(429, {}, { "retry-after-ms": "400" })),
    gapMs: 400,
  },
  {
    name: "a 429 that carries an answer",
    cause: "rate_limited",
    script: once({ status: 429, body: chat("PONG") }),
    outcome: ["not_ready", 1],
  },

  {
    name: "reasoning fills the first cap",
    cause: "reasoning_exhausted",
    script: once({ status: 200, body: chat("<think>", "length"), belowCap: 1000 }),
  },
  {
    name: "reasoning fills every cap",
    cause: "reasoning_exhausted",
    script: once({ status: 200, body: chat("", "length"), forever: true }),
    outcome: ["failed", 3],
    caps: [512, 1024, 4096],
  },
  {
    name: "the cap's name",
    cause: "token_field_rejected",
    script: once({
      ...error(400, { code: "unsupported_parameter", param: "max_tokens" }),
      withField: "max_tokens",
    }),
  },

  { name: "a bad key", cause: "auth_failed", script: once(error(401)) },
  {
    name: "a 401 whose body never ends",
    cause: "auth_failed",
    script: once({ status: 401, body: page, fault: "drip" }),
  },
  { name: "no credit", cause: "quota_exhausted", script: once(error(429, { code: "insufficient_quota" })) },
  {
    name: "an unknown model",
    cause: "model_not_found",
    script: once(error(404, { code: "model_not_found" })),
  },
  { name: "a rejected request", cause: "request_rejected", script: once(error(422)) },
  {
    name: "a challenge",
    cause: "edge_blocked",
    script: once({ status: 403, body: page, headers: { "cf-mitigated": "challenge" } }),
  },
  { name: "a web page", cause: "wrong_url", script: once({ status: 200, body: page }) },
  {
    name: "a redirect",
    cause: "redirect",
    script: once({ status: 307, headers: { location: `/v1/chat/completions?${CANARY}` } }),
  },
  { name: "an unknown error under 200", cause: "invalid_response", script: once(error(200)) },
  { name: "null content", cause: "empty_answer", script: once({ status: 200, body: chat(null) }) },
  {
    name: "a filter",
    cause: "content_refused",
    script: once({ status: 200, body: chat(CANARY, "content_filter") }),
  },
  {
    name: "JSON for a stream",
    cause: "stream_invalid",
    options: streamed,
    script: once({ status: 200, body: chat("PONG") }),
  },
  {
    name: "prose for a tool call",
    cause: "tool_call_missing",
    options: { tools: true },
    script: once({ status: 200, body: chat(CANARY) }),
  },
  {
    name: "another model",
    cause: "model_mismatch",
    options: { expectModel: true },
    script: once({ status: 200, body: { ...chat("PONG"), model: CANARY } }),
  },
  {
    name: "an endless body",
    cause: "response_too_large",
    script: once({ status: 200, body: '{"x":"', fault: "endless" }),
  },
  {
    name: "an endless stream",
    cause: "response_too_large",
    options: streamed,
    script: once(stream([":"], "endless")),
    slow: true,
  },
  // Only fetch inflates what was not asked for, and the core then stops it at its limit.
  {
    name: "a compressed bomb",
    cause: "invalid_response",
    fetchCause: "response_too_large",
    script: once({ status: 200, bodyFile: bomb, headers: { "content-encoding": "gzip" } }),
  },
  { name: "not HTTP", cause: "not_http", script: once({ fault: "raw", body: `SSH-2.0-${CANARY}\r\n\r\n` }) },
  {
    name: "a server that speaks first",
    cause: "not_http",
    script: once({ fault: "banner", body: `SSH-2.0-${CANARY}\r\n` }),
  },

  ...[
    "SSL_CERT_FILE",
    "SSL_CERT_DIR",
    "CURL_CA_BUNDLE",
    "REQUESTS_CA_BUNDLE",
    "NODE_EXTRA_CA_CERTS",
    "cacert",
  ].map((trust) => ({ name: `a CA from ${trust}`, cause: null, script: { tls: "good" }, trust })),
  {
    name: "a trusted self-signed certificate",
    cause: null,
    script: { tls: "selfSigned" },
    trust: "cacert",
    pem: "certificate",
  },
  {
    name: "a TLS body that ends by closing",
    cause: null,
    script: once({ fault: "unframed" }, { tls: "good" }),
    trust: "cacert",
  },
  {
    name: "a CA variable that names nothing",
    cause: null,
    script: { tls: "good" },
    trust: "cacert",
    env: { SSL_CERT_FILE: "/nonexistent" },
    warnings: ["ca_source_unreadable"],
  },
  {
    name: "an untrusted certificate",
    cause: "tls_certificate",
    script: { tls: "good" },
    env: { NODE_TLS_REJECT_UNAUTHORIZED: "0", NODE_NO_WARNINGS: "1" },
    fetchEnv: {},
  },
  {
    name: "an untrusted self-signed certificate",
    cause: "tls_certificate",
    script: { tls: "selfSigned" },
    trust: "cacert",
  },
  {
    name: "a trusted but expired self-signed certificate",
    cause: "tls_certificate",
    script: { tls: "expiredSelfSigned" },
    trust: "cacert",
    pem: "certificate",
  },
  {
    name: "a certificate for another host",
    cause: "tls_certificate",
    script: { tls: "wrongHost" },
    trust: "cacert",
  },
  { name: "an expired certificate", cause: "tls_certificate", script: { tls: "expired" }, trust: "cacert" },
  {
    name: "https to a plain port",
    cause: "tls_failed",
    script: once({ fault: "handshake", body: "HTTP/1.1 400 Bad Request\r\n\r\n" }, { tls: "good" }),
  },
  // fetch does not say at which stage a reset came.
  {
    name: "a reset in the handshake",
    cause: "tls_interrupted",
    fetchCause: "connection_lost",
    script: once({ fault: "handshake", forever: true }, { tls: "good" }),
    lasts: true,
  },

  {
    name: "a name that only the proxy knows",
    cause: null,
    script: tunnel,
    via: "https",
    trust: "SSL_CERT_FILE",
  },
  { name: "plain http through a proxy", cause: null, via: "http" },
  {
    name: "a proxy that speaks TLS",
    cause: null,
    script: { tls: "good" },
    via: "http",
    trust: "SSL_CERT_FILE",
  },
  {
    name: "a proxy whose own certificate is not trusted",
    cause: "tls_certificate",
    script: { tls: "good" },
    via: "http",
    hop: true,
  },
  {
    name: "a reset in the proxy's own handshake",
    cause: "tls_interrupted",
    script: once({ fault: "handshake" }, { tls: "good" }),
    via: "http",
    hop: true,
    trust: "cacert",
  },
  { name: "CONNECT denied", cause: "proxy_denied", script: refusal(403), via: "https", hop: true },
  {
    name: "CONNECT denied, with the socket left open",
    cause: "proxy_denied",
    script: refusal(403, { fault: "linger" }),
    via: "https",
    hop: true,
    slow: true,
  },
  { name: "CONNECT wants a password", cause: "proxy_auth", script: refusal(407), via: "https", hop: true },
  {
    name: "CONNECT fails",
    cause: "proxy_failed",
    script: refusal(503),
    via: "https",
    hop: true,
    lasts: true,
  },
  {
    name: "CONNECT fails once",
    cause: "proxy_failed",
    script: refusal(502, { forever: false }),
    via: "https",
    hop: true,
    trust: "cacert",
  },
  {
    name: "CONNECT just closes",
    cause: "connection_lost",
    script: once({ fault: "close", connect: true }, tunnel),
    via: "https",
    hop: true,
    trust: "cacert",
  },
  {
    name: "a denial inside the tunnel",
    cause: "proxy_denied",
    script: once({ status: 403, body: { error: "policy_denied" } }, tunnel),
    via: "https",
    hop: true,
    trust: "cacert",
  },
  {
    name: "the provider's 403 inside the tunnel",
    cause: "auth_failed",
    script: once(error(403), tunnel),
    via: "https",
    trust: "cacert",
  },
  {
    name: "an untrusted certificate inside the tunnel",
    cause: "tls_certificate",
    script: tunnel,
    via: "https",
  },
  {
    name: "a reset in the tunnel's handshake",
    cause: "tls_interrupted",
    script: once({ fault: "handshake" }, tunnel),
    via: "https",
    trust: "cacert",
  },
  {
    name: "a forward proxy wants a password",
    cause: "proxy_auth",
    script: once({ status: 407, body: page }),
    via: "http",
    hop: true,
  },
  {
    name: "a dead proxy",
    cause: "connect_failed",
    script: { closed: true },
    via: "https",
    hop: true,
    lasts: true,
  },
];
