// `--agent`, `--min-context` and `discover` on real llama.cpp and Ollama.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { cli } from "../support/cli.mjs";
import { covered, TIERS } from "../support/coverage.mjs";
import { probeWith } from "../support/drivers.mjs";
import { cacheDir, root } from "../support/paths.mjs";
import { run, scratchFile } from "../support/run.mjs";
import { completes, startClients } from "./clients/reference.mjs";
import { emptyOllama, KEY, llama, nginx, ollama } from "./servers.mjs";
import { modelfile } from "./templates.mjs";

const env = { INFERPROBE_API_KEY: KEY };
const policy = { attempts: 1, attemptTimeout: "5m", deadline: "5m" };

async function ollamaWithItsDefaultWindow() {
  const server = await emptyOllama();
  const file = scratchFile("Modelfile", modelfile(join(cacheDir, "smol.gguf"), { window: null }));
  const { status, stderr } = await run(join(cacheDir, "ollama/bin/ollama"), ["create", "smol", "-f", file], {
    env: { HOME: join(file, ".."), OLLAMA_HOST: server.origin },
  });
  assert.equal(status, 0, stderr);
  return server;
}

const servers = {
  "llama.cpp": { ...(await llama()), window: 1024 },
  Ollama: { ...(await ollamaWithItsDefaultWindow()), window: 4096 },
};

async function check({ origin }, options, driver = "native") {
  const { report, stderr } = await probeWith(driver, { url: origin, model: "smol", policy, ...options }, env);
  assert(report, stderr);
  return report;
}

const outcome = ({ verdict, cause, reason }) => [verdict, cause, reason].filter(Boolean).join("/");

for (const [name, server] of Object.entries(servers)) {
  for (const api of name === "Ollama" ? ["chat", "responses", "messages"] : ["chat", "messages"]) {
    test(`${name}, ${api}: both turns pass with a context that fits`, async () => {
      for (const driver of api === "chat" ? TIERS.real : ["native"]) {
        const report = await check(server, { api, agent: true, minContext: server.window }, driver);
        assert.deepEqual(
          [outcome(report), report.warnings, report.contextTokens],
          ["ready", [], server.window],
        );
        assert.deepEqual(
          report.steps.map(({ step }) => step),
          ["tool_call", "tool_result", "context"],
        );
        assert(report.attempts[0].requests <= 5);
        covered("real", driver, [api, "agent"]);
      }
    });
  }

  test(`${name}: its window of ${server.window} is too small for an agent`, async () => {
    for (const driver of TIERS.real) {
      const report = await check(server, { agent: true }, driver);
      assert.equal(outcome(report), "failed/context_too_small/window_too_small");
      assert.equal(report.contextTokens, server.window);
      assert.match(report.hint, new RegExp(`${server.window}`));
      covered("real", driver, [report.cause, "agent"]);
    }
  });

  test(`${name}: the official client works with just the settings that discover prints`, async () => {
    const found = await cli(["discover", `localhost:${server.port}`, "--min-context=1024"], {
      env,
      timeout: 300_000,
    });
    assert.equal(found.status, 0, found.stderr);
    const script = `${found.stdout}\nexec "$0" "$1" chat "$OPENAI_MODEL"`;
    const client = [process.execPath, join(root, "tests/real/clients/official.mjs")];
    const { stdout, stderr } = await run("sh", ["-c", script, ...client], { env });
    assert(stdout, stderr);
    const done = JSON.parse(stdout);
    assert(completes(done), stdout);
    assert.match(done.text, /17/);
  });
}

test("llama.cpp's Responses stream breaks every client, and its defect is named", async (t) => {
  const server = servers["llama.cpp"];
  const clients = Object.values(startClients());
  t.after(() => clients.map((client) => client.stop()));
  for (const client of clients) {
    const { error } = await client.run({
      api: "responses",
      model: "smol",
      baseURL: `${server.origin}/v1`,
      apiKey: KEY,
    });
    assert.match(error, /missing output|not iterable|list indices|validation failed/);
  }

  const asAgent = { api: "responses", agent: true, minContext: 0 };
  assert.equal(outcome(await check(server, asAgent)), "failed/stream_invalid/event_fields");
  const plain = await check(server, { api: "responses", stream: true });
  assert.equal(outcome(plain), "failed/stream_invalid/event_fields");

  const tolerate = ["event_fields", "item_fields", "output_missing", "response_labels"];
  const tolerant = await check(server, { ...asAgent, tolerate });
  assert.deepEqual([outcome(tolerant), tolerant.warnings.toSorted()], ["ready", tolerate]);
});

test("behind a gateway that hides the window, the long prompt finds it out", async () => {
  const directives = "if ($request_method = GET) { return 404; } proxy_read_timeout 5m;";
  const refuser = await nginx(servers["llama.cpp"].origin, { directives });
  const fitting = await check(refuser, { minContext: 1024 });
  assert.deepEqual([outcome(fitting), fitting.warnings], ["ready", []]);
  const refused = await check(refuser, { minContext: 2048 });
  assert.deepEqual([refused.cause, refused.contextTokens], ["context_too_small", 1024]);

  const cutter = await nginx((await ollama()).origin, { directives });
  assert.equal(outcome(await check(cutter, { minContext: 2048 })), "failed/context_too_small/prompt_cut");
});
