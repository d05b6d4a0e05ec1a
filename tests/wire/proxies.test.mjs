// The way through a proxy, and whose fault a failure on it is.
import assert from "node:assert/strict";
import { CANARY } from "../conformance/table.mjs";
import { FOR_LOCALHOST, issue } from "../support/openssl.mjs";
import { deafFront, socksFront, tlsFront } from "./fronts.mjs";
import { error, failed, IMPATIENT, notReady, once, PAGE, playAll, ready, refused, thrice } from "./play.mjs";

const NOT_ON_THE_WEB = { fetch: refused(/the web build cannot use a proxy/) };
const TUNNEL = { tls: "good", proxy: true };

const refusal = (status, more) => once({ status, body: PAGE, connect: true, forever: true, ...more }, TUNNEL);
/** An outcome in which the proxy stopped each attempt that failed. */
const atProxy = (outcome, more) => ({
  ...outcome,
  hop: "proxy",
  unseen: outcome.causes.filter(Boolean).length,
  ...more,
});
/** The native prober sends a second CONNECT to learn why one was refused. */
const askedAgain = (connections) => ({ native: { connections }, napi: { connections } });

playAll(
  "CONNECT",
  [
    {
      name: "a name that only the proxy knows",
      script: TUNNEL,
      via: "https",
      trust: "SSL_CERT_FILE",
      expect: ready(),
    },
    {
      name: "denied",
      script: refusal(403),
      via: "https",
      expect: atProxy(failed("proxy_denied"), { status: 403 }),
      on: askedAgain(2),
      check: (_, report) => assert.equal(report.attempts[0].responseBytes, PAGE.length),
    },
    {
      name: "denied in chunks",
      script: refusal(403, { fault: "bytewise" }),
      via: "https",
      expect: atProxy(failed("proxy_denied")),
      on: askedAgain(2),
      check: (_, report) => assert.equal(report.attempts[0].responseBytes, PAGE.length),
    },
    {
      name: "denied, with the socket left open",
      script: refusal(403, { fault: "linger" }),
      via: "https",
      expect: atProxy(failed("proxy_denied")),
      on: askedAgain(2),
    },
    {
      name: "a wrong password is tried once",
      script: refusal(407),
      via: "https",
      expect: atProxy(failed("proxy_auth"), { status: 407 }),
    },
    {
      name: "failing",
      script: refusal(503),
      via: "https",
      expect: atProxy(thrice("proxy_failed"), { status: 503 }),
      on: askedAgain(6),
    },
    {
      name: "failing once",
      script: refusal(502, { forever: false }),
      via: "https",
      trust: "cacert",
      expect: atProxy(ready("proxy_failed")),
      on: askedAgain(3),
    },
    ...["close", "reset"].map((fault) => ({
      name: `answered with a ${fault}`,
      script: once({ fault, connect: true }, TUNNEL),
      via: "https",
      trust: "cacert",
      expect: atProxy(ready("connection_lost")),
    })),
    {
      name: "answered with no HTTP",
      script: refusal(undefined, { fault: "raw", body: `SSH-2.0-${CANARY}\r\n\r\n` }),
      via: "https",
      expect: atProxy(failed("not_http")),
      on: askedAgain(2),
    },
    ...[IMPATIENT, { connectTimeout: 2 }].map((policy) => ({
      name: `never answered, until ${Object.keys(policy)}`,
      script: once({ fault: "hang", connect: true }, TUNNEL),
      via: "https",
      trust: "cacert",
      policy,
      expect: atProxy(ready("timeout"), { reason: "proxy_silent" }),
    })),
    {
      name: "a dead proxy",
      script: { closed: true },
      via: "https",
      expect: atProxy(thrice("connect_failed")),
    },
  ],
  NOT_ON_THE_WEB,
);

playAll(
  "inside a tunnel",
  [
    {
      name: "a sandbox's denial",
      script: once({ status: 403, body: { error: "policy_denied" } }, TUNNEL),
      via: "https",
      trust: "cacert",
      expect: { ...failed("proxy_denied"), hop: "proxy" },
    },
    {
      name: "the provider's 403",
      script: once(error(403), TUNNEL),
      via: "https",
      trust: "cacert",
      expect: failed("auth_failed"),
    },
    {
      name: "an untrusted certificate",
      script: TUNNEL,
      via: "https",
      expect: { ...failed("tls_certificate"), unseen: 1 },
    },
    {
      name: "a reset in the handshake",
      script: once({ fault: "handshake" }, TUNNEL),
      via: "https",
      expect: { ...notReady("tls_interrupted"), unseen: 1 },
    },
    {
      name: "a handshake that stalls",
      script: once({ fault: "mute" }, TUNNEL),
      via: "https",
      trust: "cacert",
      policy: IMPATIENT,
      expect: { ...ready("timeout"), reason: "handshake_stalled", unseen: 1 },
    },
    {
      name: "a silent model",
      script: once({ fault: "hang" }, TUNNEL),
      via: "https",
      trust: "cacert",
      policy: IMPATIENT,
      expect: ready("timeout"),
    },
  ],
  NOT_ON_THE_WEB,
);

playAll(
  "plain http through a proxy",
  [
    { name: "a healthy one", via: "http", expect: ready() },
    {
      name: "it wants a password",
      script: once({ status: 407, body: PAGE }),
      via: "http",
      expect: { ...failed("proxy_auth"), hop: "proxy" },
    },
    { name: "it is dead", script: { closed: true }, via: "http", expect: atProxy(thrice("connect_failed")) },
    { name: "it speaks TLS", script: { tls: "good" }, via: "http", trust: "SSL_CERT_FILE", expect: ready() },
    {
      name: "its certificate is not trusted",
      script: { tls: "good" },
      via: "http",
      expect: atProxy(failed("tls_certificate")),
    },
    {
      name: "it resets its handshake",
      script: once({ fault: "handshake" }, { tls: "good" }),
      via: "http",
      expect: atProxy(notReady("tls_interrupted")),
    },
  ],
  NOT_ON_THE_WEB,
);

const proxyCertificate = issue("proxy", { extensions: FOR_LOCALHOST });
/** The proxy and the endpoint are trusted through different sources. */
const behindTlsProxy = {
  front: tlsFront([proxyCertificate]),
  options: { url: "https://inference.local" },
  env: (port) => ({
    HTTPS_PROXY: `https://user:${CANARY}@localhost:${port}`,
    SSL_CERT_FILE: proxyCertificate.certificate,
  }),
  trust: "cacert",
};

playAll(
  "a tunnel through a proxy that speaks TLS",
  [
    { name: "a healthy one", ...behindTlsProxy, script: TUNNEL, expect: ready() },
    {
      name: "denied",
      ...behindTlsProxy,
      script: refusal(403),
      expect: atProxy(failed("proxy_denied"), { status: 403, connections: 1 }),
      on: askedAgain(2),
    },
    {
      name: "never answered",
      ...behindTlsProxy,
      script: once({ fault: "hang", connect: true }, TUNNEL),
      policy: IMPATIENT,
      expect: atProxy(ready("timeout"), { reason: "proxy_silent", connections: 2 }),
    },
    {
      name: "the endpoint's certificate has expired",
      ...behindTlsProxy,
      script: { ...TUNNEL, tls: "expired" },
      expect: { ...failed("tls_certificate"), reason: "certificate_expired", unseen: 1, connections: 1 },
    },
  ],
  NOT_ON_THE_WEB,
);

const PASSWORD = `p@ss%41:${CANARY}`;
const LOGIN = `user:${encodeURIComponent(PASSWORD)}@`;
const WANTS_LOGIN = { login: ["user", PASSWORD] };
const SOCKS5_NOT_ALLOWED = 2;
const SOCKS5_REFUSED = 5;

const socks = (scheme, front, login = "") => ({
  front,
  options: { url: "http://inference.local" },
  env: (port) => ({ ALL_PROXY: `${scheme}://${login}127.0.0.1:${port}` }),
  covers: ["proxy"],
});

/** A healthy case in which the proxy must be told of the host by these bytes. */
function telling(scheme, host) {
  const heard = [];
  return {
    name: scheme,
    ...socks(scheme, socksFront({ heard })),
    options: { url: "http://localhost:8000" },
    expect: ready(),
    check: () => assert(heard.length > 0 && heard.every((request) => request.includes(host))),
  };
}

playAll(
  "SOCKS",
  [
    ...["socks4", "socks5"].map((scheme) => telling(scheme, Buffer.from([127, 0, 0, 1]))),
    ...["socks4a", "socks5h"].map((scheme) => telling(scheme, "localhost")),
    {
      name: "https",
      ...socks("socks5h", socksFront()),
      script: { tls: "good" },
      options: { url: "https://inference.local" },
      trust: "cacert",
      expect: ready(),
    },
    { name: "a password", ...socks("socks5h", socksFront(WANTS_LOGIN), LOGIN), expect: ready() },
    {
      name: "a wrong password",
      ...socks("socks5h", socksFront(WANTS_LOGIN), "user:no@"),
      expect: atProxy(failed("proxy_auth")),
    },
    {
      name: "no password",
      ...socks("socks5h", socksFront(WANTS_LOGIN)),
      expect: atProxy(failed("proxy_auth")),
    },
    {
      name: "denied",
      ...socks("socks5h", socksFront({ refusal: SOCKS5_NOT_ALLOWED })),
      expect: atProxy(failed("proxy_denied")),
    },
    ...["socks4a", "socks5h"].map((scheme) => ({
      name: `${scheme} to a dead endpoint`,
      ...socks(scheme, socksFront({ refusal: SOCKS5_REFUSED })),
      expect: atProxy(thrice("proxy_failed")),
    })),
    {
      name: "a dead proxy",
      ...socks("socks5h"),
      script: { closed: true },
      expect: atProxy(thrice("connect_failed")),
    },
    {
      name: "a proxy that hangs up",
      ...socks(
        "socks5h",
        deafFront((client) => client.end()),
      ),
      expect: atProxy(thrice("connection_lost")),
    },
    {
      name: "a proxy that never answers",
      ...socks("socks5h", deafFront()),
      policy: { ...IMPATIENT, attempts: 1 },
      expect: atProxy(notReady("timeout"), { reason: "proxy_silent" }),
    },
  ],
  { ...NOT_ON_THE_WEB, wasm: refused(/ALL_PROXY: SOCKS is not supported on WASM/) },
);
