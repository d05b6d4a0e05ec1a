import assert from "node:assert/strict";
import { test } from "node:test";
import { CANARY } from "../conformance/table.mjs";
import { cli } from "../support/cli.mjs";
import { covered } from "../support/coverage.mjs";
import { pems, serve } from "../support/endpoint.mjs";

const { ca } = await pems();
const always = (reply, rest) => ({ replies: [{ ...reply, forever: true }], ...rest });
const tunnel = { tls: "good", proxy: true };
const connect = (status) => always({ status, connect: true, body: CANARY }, tunnel);
const squid = (status, error) => always({ status, headers: { "x-squid-error": error } });

// The route is direct, or the scheme of a URL that is asked of the endpoint as a proxy.
const CASES = [
  ["a denied CONNECT", "https", connect(403), "denied", "policy_denial"],
  [
    "a denial inside the tunnel",
    "https",
    always({ status: 403, body: { error: "policy_denied" } }, tunnel),
    "denied",
    "policy_denial",
  ],
  ["Squid's denial of plain http", "http", squid(403, "ERR_ACCESS_DENIED 0"), "denied", "policy_denial"],
  ["the target's own 403", "https", always({ status: 403, body: CANARY }, tunnel), "reachable", "answered"],
  ["a 403 over http, which may be the proxy's", "http", always({ status: 403 }), "unproven", "proxy_error"],
  ["the target's own 503", "https", always({ status: 503 }, tunnel), "reachable", "answered"],
  ["an untrusted certificate", "https", { tls: "expired", proxy: true }, "reachable", "tls_reply"],
  ["a 407", "https", connect(407), "unproven", "proxy_auth"],
  ["a proxy's 503", "https", connect(503), "unproven", "proxy_error"],
  ["a proxy that takes no CONNECT", "https", connect(405), "unproven", "proxy_error"],
  ["a 502 that may be the proxy's", "http", always({ status: 502 }), "unproven", "proxy_error"],
  ["Squid's other errors", "http", squid(400, "ERR_INVALID_URL 0"), "unproven", "proxy_error"],
  ["a proxy with an untrusted certificate", "http", { tls: "expired" }, "unproven", "proxy_down"],
  ["a dead proxy", "https", { closed: true }, "unproven", "proxy_down", ["--accept-refused"]],
  ["an answer", "direct", {}, "reachable", "answered"],
  ["a 503", "direct", always({ status: 503 }), "reachable", "answered"],
  ["another protocol", "direct", always({ fault: "banner", body: "SSH-2.0-x\r\n" }), "reachable", "answered"],
  ["silence", "direct", always({ fault: "hang" }), "unproven", "timeout", ["--timeout", "300ms"]],
  ["a close", "direct", always({ fault: "close" }), "unproven", "broken"],
  ["a refused port", "direct", { closed: true }, "unproven", "refused"],
  ["a refused port, admitted", "direct", { closed: true }, "denied", "refused", ["--accept-refused"]],
];

for (const [name, route, script, verdict, reason, flags = []] of CASES) {
  test(`denied, ${route}: ${name}`, async () => {
    const endpoint = await serve(script);
    const direct = route === "direct";
    const url = direct ? `http://u:${CANARY}@localhost:${endpoint.port}/x` : `${route}://model.test/x`;
    // Under --direct the proxy is a closed port, so using it would show.
    const env = {
      INFERPROBE_API_KEY: CANARY,
      SSL_CERT_FILE: ca,
      ALL_PROXY: direct ? (await serve({ closed: true })).origin : endpoint.origin,
    };
    const args = ["denied", url, ...flags, ...(direct ? ["--direct"] : [])];
    const [json, text] = [await cli([...args, "--format", "json"], { env }), await cli(args, { env })];

    const report = JSON.parse(json.stdout);
    assert.deepEqual(
      [report.verdict, report.reason, report.route],
      [verdict, reason, direct ? "direct" : "proxy"],
    );
    assert.equal(text.status, { denied: 0, reachable: 1, unproven: 3 }[verdict]);
    assert.match(text.stdout, direct ? /Route: direct/ : /Route: through the proxy in ALL_PROXY/);
    const { requests } = await endpoint.log();
    assert(requests.every(({ headers }) => !headers.authorization));
    assert(!JSON.stringify([json, text, requests]).includes(CANARY));
    covered("wire", "native", ["denied"]);
  });
}
