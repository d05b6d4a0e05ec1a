// LiteLLM before llama.cpp: each way in which the pair fails must get the hint that leads to its fix.
import assert from "node:assert/strict";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { after, test } from "node:test";
import { cli } from "../support/cli.mjs";
import { covered, TIERS } from "../support/coverage.mjs";
import { probeWith } from "../support/drivers.mjs";
import { run } from "../support/run.mjs";
import { freePort, GATEWAY_KEY, KEY, litellm, llama } from "./servers.mjs";

/** Passes bytes to and from `server`, and kills it as soon as its stream has begun. Gives its own origin. */
async function killInStream(server) {
  const relay = createServer((client) => {
    const upstream = connect(server.port, "127.0.0.1");
    client.on("error", () => {}).pipe(upstream);
    let received = "";
    upstream.on("error", () => client.end());
    upstream.on("data", async (bytes) => {
      received += bytes;
      const firstEvent = received.match(/^[\s\S]*?data: .*\n\n/)?.[0];
      if (!firstEvent) return;
      // On a fast machine the rest is here already, so only the first event is passed on.
      upstream.removeAllListeners("data");
      client.write(firstEvent);
      await server.stop();
      client.end();
    });
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  after(() => relay.close());
  return `http://127.0.0.1:${relay.address().port}`;
}

const upstream = await llama();
const healthy = { api_base: `${upstream.origin}/v1`, api_key: KEY };
// One 401 or 404 starts a model's cooldown, so each driver has such models of its own.
const perDriver = (name, params) => TIERS.real.map((driver) => [`${name}-${driver}`, params]);
const gateway = await litellm({
  smol: healthy,
  ...Object.fromEntries(perDriver("badkey", { ...healthy, api_key: "wrong" })),
  ...Object.fromEntries(perDriver("badpath", { ...healthy, api_base: `${upstream.origin}/api/v2` })),
  down: { ...healthy, api_base: `http://127.0.0.1:${await freePort()}/v1` },
  slow: { ...healthy, timeout: 0.001 },
  keyless: { api_base: healthy.api_base },
  doomed: { ...healthy, api_base: `${await killInStream(await llama())}/v1` },
});
const withKey = { MY_KEY: GATEWAY_KEY };

/** Probes the gateway once, and holds the report against `cause`, `reason`, `fix` and the pattern `hint`. */
async function expect(driver, options, { hint, ...names }, env = withKey) {
  const apiKeyEnv = env.MY_KEY && "MY_KEY";
  const target = { url: gateway.origin, apiKeyEnv, policy: { attempts: 1 }, ...options };
  const { report, stderr } = await probeWith(driver, target, env);
  assert(report, stderr);
  assert.deepEqual({ cause: report.cause, reason: report.reason, fix: report.fix }, names, driver);
  assert.match(report.hint, hint);
  covered("real", driver, [report.cause]);
  return report;
}

const onEachDriver = (name, body) =>
  test(name, async () => {
    for (const driver of TIERS.real) await body(driver);
  });

for (const api of ["chat", "responses", "messages"]) {
  onEachDriver(`a healthy model answers: ${api}`, async (driver) => {
    const options = { url: gateway.origin, model: "smol", api, apiKeyEnv: "MY_KEY" };
    const { report } = await probeWith(driver, options, withKey);
    assert.equal(report.verdict, "ready", JSON.stringify(report));
  });
}

const COOLDOWN = {
  cause: "rate_limited",
  reason: "upstream_cooling_down",
  fix: "server",
  hint: /upstream failed/,
};

onEachDriver("the gateway's own key is wrong, and then it cools down", async (driver) => {
  const model = `badkey-${driver}`;
  const hint = /upstream refused the gateway's own key.*api_key/;
  await expect(
    driver,
    { model },
    { cause: "auth_failed", reason: "upstream_key_refused", fix: "server", hint },
  );
  const { attempts } = await expect(driver, { model }, COOLDOWN);
  assert(attempts[0].retryAfterMs > 0);
});

onEachDriver("the gateway's path for its upstream is wrong, and then it cools down", async (driver) => {
  const model = `badpath-${driver}`;
  await expect(
    driver,
    { model },
    { cause: "wrong_url", reason: "upstream_path_unknown", fix: "server", hint: /api_base/ },
  );
  await expect(driver, { model }, COOLDOWN);
});

onEachDriver("the upstream is down", (driver) =>
  expect(
    driver,
    { model: "down" },
    { cause: "server_error", reason: "upstream_down", fix: "server", hint: /upstream is down/ },
  ),
);

onEachDriver("the upstream is slower than the gateway's timeout", (driver) =>
  expect(
    driver,
    { model: "slow" },
    { cause: "provider_busy", reason: "upstream_timeout", fix: "server", hint: /timeout in LiteLLM/ },
  ),
);

onEachDriver("a gateway with no key for its upstream ends even a wait", async (driver) => {
  const options = { model: "keyless", policy: { preset: "wait", delay: "10ms" } };
  const expected = { cause: "server_error", reason: "upstream_key_missing", fix: "server", hint: /api_key/ };
  const { verdict, attempts } = await expect(driver, options, expected);
  assert.deepEqual([verdict, attempts.length], ["failed", 3]);
});

onEachDriver("the key for the gateway is wrong", (driver) => {
  const expected = {
    cause: "auth_failed",
    reason: "gateway_key_refused",
    fix: "key",
    hint: /master key.*MY_KEY/,
  };
  return expect(driver, { model: "smol" }, expected, { MY_KEY: "sk-wrong" });
});

onEachDriver("no key is sent to the gateway", (driver) => {
  const expected = { cause: "auth_failed", reason: "no_key_sent", fix: "key", hint: /No key was sent/ };
  return expect(driver, { model: "smol" }, expected, {});
});

onEachDriver("the gateway has no such model", (driver) =>
  expect(
    driver,
    { model: "other" },
    { cause: "model_not_found", reason: "no_deployment", fix: "model", hint: /model list/ },
  ),
);

test("llama.cpp is killed in a stream", () => {
  const expected = {
    cause: "provider_busy",
    reason: "upstream_down",
    fix: "server",
    hint: /model server is running/,
  };
  return expect("native", { model: "doomed", stream: true }, expected);
});

test("the official client completes a tool call's two turns with the settings that discover prints", async () => {
  const args = [
    "discover",
    `localhost:${gateway.port}`,
    "--model=smol",
    "--min-context=512",
    "--attempt-timeout=5m",
    "--deadline=5m",
  ];
  const env = { INFERPROBE_API_KEY: GATEWAY_KEY };
  const { status, stdout, stderr } = await cli(args, { env, timeout: 300_000 });
  assert.equal(status, 0, stdout + stderr);
  const settings = stdout.match(/^(export|unset) .*$/gm).join("\n");
  const client = `${import.meta.dirname}/clients/official.mjs`;
  const script = `${settings}\n"$0" "$1" chat "$OPENAI_MODEL"`;
  const turns = await run("sh", ["-ec", script, process.execPath, client], { env });
  assert.equal(turns.status, 0, turns.stderr);
  const { calls, text } = JSON.parse(turns.stdout);
  assert.deepEqual([calls[0].name, calls[0].input], ["get_weather", { city: "Paris" }]);
  assert.match(text, /17/);
});
