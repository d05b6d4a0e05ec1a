// What the endpoint does to the clients. Each situation is a script for it, and the request to make.
import { eventStream } from "../../conformance/table.mjs";

const openai = (status, message, type, code = null, headers = {}) => ({
  status,
  headers,
  body: { error: { message, type, param: null, code } },
});
const anthropic = (status, type, message) => ({ status, body: { type: "error", error: { type, message } } });
const page = (status, title) => ({
  status,
  body: `<html>\r\n<head><title>${status} ${title}</title></head>\r\n<body>\r\n<center><h1>${status} ${title}</h1></center>\r\n<hr><center>nginx</center>\r\n</body>\r\n</html>\r\n`,
});
const events = (...list) => ({
  status: 200,
  headers: { "content-type": "text/event-stream" },
  body: eventStream(list),
});
const chunk = (delta) => ({
  id: "c",
  object: "chat.completion.chunk",
  model: "m",
  choices: [{ index: 0, delta }],
});
const begun = [chunk({ role: "assistant" }), chunk({ content: "PO" })];
const refusedConnect = (status) => ({
  proxy: true,
  tls: "good",
  // Node's `inspect` stops one level above the proxy's status.
  hiddenFrom: /^(curl -sSf|node)/,
  reply: { connect: true, status },
});

const NO_CREDIT = "You exceeded your current quota, please check your plan and billing details.";
const LOW_BALANCE = "Your credit balance is too low to access the Anthropic API.";
const NO_MODEL = "The model `m` does not exist or you do not have access to it.";

/** `curl -f` prints the status alone, even that of a refused CONNECT. */
const FAIL = /^curl -sSf/;
/** These forms of curl print no status unless it is 400 or more. */
const HEADLESS = /^curl (-sS|-sSf|-sS --fail-with-body)?(,|$)/;

/** `hiddenFrom` matches the forms of paste that lose what names the cause. */
export const SITUATIONS = {
  "an answer": { reply: {} },
  "a Messages answer": { api: "messages", reply: {} },
  "a Responses answer": { api: "responses", reply: {} },
  "a streamed answer": { stream: true, reply: {} },
  "a streamed Messages answer": { api: "messages", stream: true, reply: {} },
  "a streamed Responses answer": { api: "responses", stream: true, reply: {} },
  "an answer through a proxy": { proxy: true, tls: "good", reply: {} },

  "a wrong key": {
    reply: openai(401, "Incorrect API key provided: sk-1.", "invalid_request_error", "invalid_api_key"),
  },
  "a wrong key behind a proxy": {
    proxy: true,
    tls: "good",
    reply: openai(403, "Forbidden", "permission_error"),
  },
  "no credit": {
    hiddenFrom: FAIL,
    reply: openai(429, NO_CREDIT, "insufficient_quota", "insufficient_quota"),
  },
  "a rate limit": {
    reply: openai(429, "Rate limit reached. It's 3 a minute.", "requests", "rate_limit_exceeded", {
      "retry-after": "7",
    }),
  },
  "an unknown model": {
    hiddenFrom: FAIL,
    reply: openai(404, NO_MODEL, "invalid_request_error", "model_not_found"),
  },
  "a loading model": { hiddenFrom: FAIL, reply: openai(503, "Loading model", "unavailable_error", 503) },
  "a wrong path": { reply: { status: 404, body: "404 page not found" } },
  "a wrong path, told in JSON": { reply: { status: 404, body: { detail: "Not Found" } } },
  "an empty 500": { hiddenFrom: HEADLESS, reply: { status: 500 } },
  "a gateway's 502": { reply: page(502, "Bad Gateway") },
  "a gateway's 504": { reply: page(504, "Gateway Time-out") },
  "a low balance": {
    api: "messages",
    hiddenFrom: FAIL,
    reply: anthropic(400, "invalid_request_error", LOW_BALANCE),
  },
  "an unknown Messages model": {
    api: "messages",
    hiddenFrom: FAIL,
    reply: anthropic(404, "not_found_error", "model: m"),
  },
  "an overloaded provider": { api: "messages", reply: anthropic(529, "overloaded_error", "Overloaded") },
  "a bad key in a list": {
    hiddenFrom: /^(curl -sSf|node|python)/,
    reply: {
      status: 400,
      body: [{ error: { code: 400, message: "API key not valid.", status: "INVALID_ARGUMENT" } }],
    },
  },
  "a sandbox's denial": {
    hiddenFrom: /^(curl -sSf|python)/,
    reply: { status: 403, body: { error: "policy_denied" } },
  },
  "a redirect": {
    hiddenFrom: HEADLESS,
    onlyCurl: true,
    reply: { status: 302, headers: { location: "/login" } },
  },
  "a web page": {
    hiddenFrom: HEADLESS,
    onlyCurl: true,
    reply: { status: 200, body: "<!doctype html><title>Chat</title>" },
  },
  "an error inside a 200": {
    hiddenFrom: HEADLESS,
    onlyCurl: true,
    reply: openai(200, "Upstream failed", "upstream", 502),
  },

  "an error inside a stream": {
    hiddenFrom: /^(node (message|stack)|python)/,
    stream: true,
    reply: events(...begun, { error: { message: "The engine died.", type: "server_error", code: 500 } }),
  },
  "an error inside a Messages stream": {
    api: "messages",
    stream: true,
    reply: events(anthropic(200, "overloaded_error", "Overloaded").body),
  },
  "a stream that stalls": {
    stream: true,
    slow: true,
    onlyCurl: true,
    reply: { ...events(...begun), fault: "linger" },
  },
  "a stream that is cut": { stream: true, reply: { ...events(...begun), fault: "cutChunks" } },
  "a body that is cut": { reply: { status: 200, body: '{"id":"c1","choices":[{"mess', fault: "short" } },

  "a closed port": { closed: true, reply: {} },
  "an unknown name": { url: "http://nowhere.invalid/v1", offline: true },
  "a silent server": { slow: true, reply: { fault: "hang" } },
  "a close": { reply: { fault: "close" } },
  "a reset": { reply: { fault: "reset" } },
  "another protocol": { reply: { fault: "raw", body: "SSH-2.0-OpenSSH_9.2\r\n\r\n" } },
  "a self-signed certificate": { tls: "selfSigned", reply: {} },
  "an expired certificate": { tls: "expired", reply: {} },
  "another host's certificate": { tls: "wrongHost", reply: {} },
  "a reset handshake": { hiddenFrom: /^node/, tls: "good", reply: { fault: "handshake" } },
  "https to a plain port": {
    tls: "good",
    reply: { fault: "handshake", body: "HTTP/1.1 400 Bad Request\r\n\r\n" },
  },

  "a proxy's denial": refusedConnect(403),
  "a proxy's login": refusedConnect(407),
  "a proxy's 502": refusedConnect(502),
  "a proxy's 503": refusedConnect(503),
  "a closed proxy": { proxy: true, tls: "good", closed: true, reply: {} },
  "silence behind a proxy": { proxy: true, tls: "good", slow: true, reply: { fault: "hang" } },
  "a bad certificate behind a proxy": { proxy: true, tls: "selfSigned", reply: {} },
};
