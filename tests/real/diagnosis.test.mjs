// Ordinary faults of llama.cpp and Ollama: each must get its reason, and be gone once its hint is followed.
import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { startCli, until } from "../support/cli.mjs";
import { covered, TIERS } from "../support/coverage.mjs";
import { probeWith } from "../support/drivers.mjs";
import { cacheDir } from "../support/paths.mjs";
import { scratch } from "../support/run.mjs";
import { emptyOllama, freePort, KEY, launch, llama, nginx } from "./servers.mjs";

const env = { INFERPROBE_API_KEY: KEY };
const quickWait = { preset: "wait", delay: "10ms" };

/** Probes on every driver, and holds each report against some of its fields and the pattern `hint`. */
async function expect(options, { hint, ...fields }) {
  for (const driver of TIERS.real) {
    const { report } = await probeWith(driver, { model: "smol", ...options }, env);
    for (const [name, value] of Object.entries(fields)) {
      assert.equal(report[name], value, `${driver}: ${JSON.stringify(report)}`);
    }
    if (hint) assert.match(report.hint, hint);
    covered("real", driver, [report.cause]);
  }
}

test("llama.cpp without --jinja ends even a wait, and the hint names the flag", async () => {
  const server = await llama({ template: "chatml", flags: ["--no-jinja"] });
  await expect(
    { url: server.origin, tools: true, policy: quickWait },
    { verdict: "failed", cause: "server_error", reason: "needs_jinja", fix: "server", hint: /--jinja/ },
  );
  await server.stop();
});

test("llama.cpp's router tells a model that is absent from one that is not loaded", async () => {
  const [folder, port] = [scratch(), await freePort()];
  symlinkSync(join(cacheDir, "smol.gguf"), join(folder, "smol.gguf"));
  const options = `--no-models-autoload --host 127.0.0.1 --port ${port} --offline --no-ui`.split(" ");
  const command = [join(cacheDir, "llama/bin/llama-server"), "--models-dir", folder, ...options];
  const router = await launch(command, { port, env: { HOME: folder } });
  await expect({ url: router.origin, model: "other" }, { cause: "model_not_found", reason: "model_absent" });
  await expect({ url: router.origin }, { cause: "provider_busy", reason: "model_not_loaded", hint: /Load/ });
  await router.stop();
});

const ollama = await emptyOllama();

test("Ollama: check fails before the model is created, and wait sees it come", async () => {
  const absent = { verdict: "failed", cause: "model_not_found", reason: "model_absent", fix: "model" };
  await expect({ url: ollama.origin }, { ...absent, hint: /pull.*wait/ });

  const askedSoFar = () => ollama.log.match(/ 404 .*POST/g)?.length ?? 0;
  await until(() => askedSoFar() === TIERS.real.length);
  const waiting = startCli(["wait", ollama.origin, "--model=smol", "--format=json"], { timeout: 180_000 });
  await until(() => askedSoFar() > TIERS.real.length);
  await ollama.create();
  const { verdict, attempts } = JSON.parse((await waiting.done).stdout);
  assert.deepEqual([verdict, attempts[0].reason], ["ready", "model_absent"]);
});

test("Ollama refuses another Host, and answers once the gateway sends localhost", async () => {
  const sending = (host) => nginx(ollama.origin, { directives: `proxy_set_header Host ${host};` });
  await expect(
    { url: (await sending("llm.example.test")).origin },
    { verdict: "failed", cause: "auth_failed", reason: "host_refused", hint: /Host other than localhost/ },
  );
  await expect({ url: (await sending("localhost")).origin }, { verdict: "ready" });
});
