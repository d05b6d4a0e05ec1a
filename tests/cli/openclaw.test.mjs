import assert from "node:assert/strict";
import { test } from "node:test";
import { CANARY } from "../conformance/table.mjs";
import { cli, savedForms } from "../support/cli.mjs";
import { covered } from "../support/coverage.mjs";
import { pems, serve } from "../support/endpoint.mjs";
import { scratchFile } from "../support/run.mjs";

const { ca } = await pems();
const inference = { baseUrl: "https://inference.local/v1/", apiKey: "unused" };
const config = (primary, providers) =>
  JSON.stringify({ agents: { defaults: { model: { primary } } }, models: { providers } });

async function check(content, url = "https://inference.local", ...flags) {
  const gateway = await serve({ tls: "good", proxy: true });
  const args = [
    "check",
    url,
    "--model",
    "org/m",
    "--openclaw-config",
    scratchFile("openclaw.json", content),
    ...flags,
  ];
  const result = await cli(args, {
    env: { HTTPS_PROXY: gateway.origin, SSL_CERT_FILE: ca, MODEL_HOST: "model.test" },
  });
  assert(!`${result.stdout}${result.stderr}`.includes(CANARY));
  return { ...result, ...(await gateway.log()) };
}

test("a matching config passes, as JSON5 and as people save it", async () => {
  const text = `// настройки\n{ agents: { defaults: { model: 'inference/org/m', }, },\nmodels: { providers: { inference: ${JSON.stringify(inference)} } } }`;
  for (const content of savedForms(text)) {
    assert.equal((await check(content)).stdout, "OPENCLAW_CONFIG_OK\nINFERENCE_SMOKE_OK PONG\n");
  }
  assert.equal(JSON.parse((await check(text, undefined, "--format=json")).stdout).configOk, true);
});

test("on another host any provider and key will do, and Anthropic's base may lack its version", async () => {
  const own = (baseUrl, api) => config("own/org/m", { own: { baseUrl, api, apiKey: CANARY }, deepinfra: {} });
  assert.equal(
    (await check(own("https://model.test:443/v1"), "https://model.test/v1/chat/completions")).status,
    0,
  );
  assert.equal(
    (await check(own("https://model.test", "anthropic-messages"), "https://model.test", "--api=messages"))
      .status,
    0,
  );
});

test("an alias and a variable are resolved as OpenClaw resolves them", async () => {
  const text = `{
    agents: { defaults: { model: "fast@work", models: { "own/org/m": { alias: "Fast" } } } },
    models: { providers: { Own: { baseUrl: "https://\${MODEL_HOST}/v1" } } },
  }`;
  assert.equal((await check(text, "https://model.test")).status, 0);
});

test("a mismatch names the field, never its value, and sends nothing", async () => {
  const mismatches = [
    ["agents.defaults.model.primary", "[]"],
    ["agents.defaults.model.primary", config(`inference/${CANARY}`, { inference })],
    ["agents.defaults.model.primary", config(`${CANARY}/org/m`, { [CANARY]: inference })],
    ["agents.entries.AGENT.model", JSON.stringify({ agents: { entries: { [CANARY]: { model: CANARY } } } })],
    [
      "models.providers.PROVIDER.api",
      config("inference/org/m", { inference: { ...inference, api: CANARY } }),
    ],
    ["models.providers.PROVIDER.baseUrl", config("inference/org/m", {})],
    ...[
      `https://${CANARY}.test/v1`,
      "https://inference.local",
      "https://inference.local/v1/chat/completions",
    ].map((baseUrl) => [
      "models.providers.PROVIDER.baseUrl",
      config("inference/org/m", { inference: { ...inference, baseUrl } }),
    ]),
    [
      "models.providers.inference.apiKey",
      config("inference/org/m", { inference: { ...inference, apiKey: CANARY } }),
    ],
    ["models.providers.deepinfra", config("inference/org/m", { inference, deepinfra: { apiKey: CANARY } })],
  ];
  for (const [field, content] of mismatches) {
    const { status, stdout, connections } = await check(content);
    assert(stdout.startsWith("failed: config_mismatch") && stdout.includes(field), stdout);
    assert.deepEqual([status, connections], [1, 0]);
  }
  covered("wire", "native", ["openclaw", "config_mismatch"]);
});

test("a file that cannot be parsed is bad usage", async () => {
  for (const [message, content] of [
    [/not valid JSON5, at line 2/, `{\napiKey: ${CANARY} }`],
    [/nested more than 64 deep/, "[".repeat(500_000)],
  ]) {
    const { status, stderr } = await check(content);
    assert.match(stderr, message);
    assert.equal(status, 2);
  }
});
