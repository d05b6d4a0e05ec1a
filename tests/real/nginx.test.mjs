import assert from "node:assert/strict";
import { test } from "node:test";
import { until } from "../support/cli.mjs";
import { covered, TIERS } from "../support/coverage.mjs";
import { probeWith } from "../support/drivers.mjs";
import { pems } from "../support/endpoint.mjs";
import { AS_CA, FOR_CLIENTS, issue } from "../support/openssl.mjs";
import { freePort, KEY, llama, nginx } from "./servers.mjs";

const env = { INFERPROBE_API_KEY: KEY };
const probe = async (driver, options) => (await probeWith(driver, { model: "smol", ...options }, env)).report;
const endless = ["--ignore-eos"];

async function expectCause(cause, status, options) {
  for (const driver of TIERS.real) {
    const report = await probe(driver, { policy: { attempts: 1 }, ...options });
    assert.deepEqual([report.cause, report.attempts[0].httpStatus], [cause, status], driver);
    covered("real", driver, [cause]);
  }
}

test("a dead upstream is a 502 and a slow one a 504; without nginx's limit, a timeout", async () => {
  await expectCause("server_error", 502, {
    url: (await nginx(`http://127.0.0.1:${await freePort()}`)).origin,
  });
  const slow = await llama({ flags: endless });
  await expectCause("server_error", 504, {
    url: (await nginx(slow.origin, { directives: "proxy_read_timeout 200ms;" })).origin,
  });
  await expectCause("timeout", null, { url: slow.origin, policy: { deadline: 0.2 } });
  await slow.stop();
});

test("nginx's own refusals get their causes", async () => {
  const upstream = `http://127.0.0.1:${await freePort()}`;
  const secure = await nginx(upstream, { tls: await pems() });
  await expectCause("wrong_url", 400, { url: secure.origin });
  await expectCause("tls_certificate", null, { url: secure.origin.replace("http", "https") });
  const refusals = [
    ["redirect", 308, "return 308 /login;"],
    ["connection_lost", null, "return 444;"],
    ["rate_limited", 429, "return 429;"],
    ["request_rejected", 413, "client_max_body_size 8;"],
  ];
  for (const [cause, status, directives] of refusals)
    await expectCause(cause, status, { url: (await nginx(upstream, { directives })).origin });
});

for (const driver of TIERS.real) {
  test(`${driver}: a server killed mid-stream is response_truncated, and wait recovers`, async () => {
    const first = await llama({ flags: [...endless, "--verbose"] });
    const { origin } = await nginx(first.origin);
    const waiting = probe(driver, { url: origin, stream: true, policy: { preset: "wait" } });
    await until(() => first.log.split("streamed chunk").length > 3);
    await first.stop();
    const second = await llama({ port: first.port });
    const { verdict, attempts } = await waiting;
    assert.deepEqual(
      [attempts[0].cause, attempts[0].httpStatus, verdict],
      ["response_truncated", 200, "ready"],
    );
    await second.stop();
    covered("real", driver, ["response_truncated", "wait"]);
  });
}

test("wait keeps to nginx's Retry-After, and stops when it passes the deadline", async () => {
  const directives = "add_header Retry-After 1 always; return 429;";
  const { origin } = await nginx(`http://127.0.0.1:${await freePort()}`, { directives });
  for (const driver of TIERS.real) {
    const { attempts } = await probe(driver, { url: origin, policy: { preset: "wait", deadline: 1.9 } });
    assert.deepEqual(
      attempts.map(({ waitMs, decision }) => [waitMs, decision]),
      [
        [1000, "retry_after_server_delay"],
        [0, "server_delay_past_deadline"],
      ],
    );
    covered("real", driver, ["server-delay", "budget"]);
  }
});

test("behind nginx with mutual TLS, only a client certificate that it trusts reaches llama.cpp", async () => {
  const ca = issue("clients", { extensions: AS_CA });
  const shown = ({ certificate, key }) => ({ cert: certificate, key });
  const trusted = shown(issue("client", { issuer: ca, extensions: FOR_CLIENTS }));
  const stranger = shown(issue("stranger", { extensions: FOR_CLIENTS }));
  const [tls, model] = [await pems(), await llama()];
  for (const version of ["TLSv1.2", "TLSv1.3"]) {
    const serverDirectives = `ssl_protocols ${version}; ssl_verify_client on; ssl_client_certificate ${ca.certificate};`;
    const { port } = await nginx(model.origin, { tls, serverDirectives });
    const options = { url: `https://localhost:${port}`, cacert: tls.ca };
    for (const driver of TIERS.real) {
      assert.equal((await probe(driver, { ...options, ...trusted })).verdict, "ready", driver);
      for (const identity of [{}, stranger]) {
        const { verdict, hint } = await probe(driver, { ...options, ...identity });
        assert.equal(verdict, "failed", driver);
        assert.match(hint, driver === "native" ? /--cert/ : /(?<!-)\bcert\b/);
      }
      covered("real", driver, ["tls"]);
    }
  }
  await model.stop();
});
