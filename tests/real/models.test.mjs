import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { cli, startCli } from "../support/cli.mjs";
import { covered, TIERS } from "../support/coverage.mjs";
import { probeWith } from "../support/drivers.mjs";
import { install, probeFrom } from "../support/installed.mjs";
import { run, scratch } from "../support/run.mjs";
import { freePort, KEY, llama, ollama } from "./servers.mjs";
import { JINJA_THINKING } from "./templates.mjs";

const env = { INFERPROBE_API_KEY: KEY };
const servers = { "llama.cpp": await llama(), Ollama: await ollama() };
const { origin } = servers["llama.cpp"];

/** Probes once on every driver, and expects `cause` of each. */
async function expectCause(cause, options, features = [], environment = env) {
  for (const driver of TIERS.real) {
    const { report } = await probeWith(
      driver,
      { model: "smol", policy: { attempts: 1 }, ...options },
      environment,
    );
    assert.equal(report.cause, cause, `${driver}: ${JSON.stringify(report)}`);
    covered("real", driver, [cause, "custom-policy", ...features]);
  }
}

test("check prints the marker and PONG", async () => {
  const { status, stdout, stderr } = await cli(["check", origin, "--model", "smol"], { env });
  assert.deepEqual([status, stdout, stderr], [0, "INFERENCE_SMOKE_OK PONG\n", ""]);
});

for (const [name, server] of Object.entries(servers)) {
  for (const api of ["chat", "responses", "messages"]) {
    for (const [stream, tools] of [
      [false, false],
      [true, false],
      [false, true],
      [true, true],
    ]) {
      const features = [api, stream && "stream", tools && "tools"].filter(Boolean);
      // Every reference client fails on the text of llama.cpp's Responses stream; see agents.test.mjs.
      const isBroken = name === "llama.cpp" && api === "responses" && stream && !tools;
      test(`${name}: ${features.join(", ")}`, () =>
        expectCause(
          isBroken ? "stream_invalid" : null,
          { url: server.origin, api, stream, tools, expectModel: true },
          [...features, "expect-model", "keys"],
        ));
    }
  }
}

test("a wrong key is auth_failed after one request", async () => {
  for (const driver of TIERS.real) {
    const { report } = await probeWith(
      driver,
      { url: origin, model: "smol" },
      { INFERPROBE_API_KEY: "bad-key" },
    );
    assert.deepEqual([report.verdict, report.cause, report.attempts.length], ["failed", "auth_failed", 1]);
    assert.doesNotMatch(JSON.stringify(report), /Invalid API Key|bad-key/i);
    covered("real", driver, ["auth_failed", "smoke", "secrecy"]);
  }
});

test("an unknown model is model_not_found on Ollama, and llama.cpp answers with another", async () => {
  for (const api of ["chat", "responses", "messages"])
    await expectCause("model_not_found", { url: servers.Ollama.origin, model: "none", api });
  await expectCause("model_mismatch", { url: origin, model: "none", expectModel: true });
});

test("a wrong path, a wrong scheme and a closed port get their causes", async () => {
  for (const server of Object.values(servers))
    await expectCause("wrong_url", { url: `${server.origin}/api/v9` }, ["url-forms"]);
  await expectCause("tls_failed", { url: servers.Ollama.origin.replace("http", "https") });
  await expectCause("connect_failed", { url: `localhost:${await freePort()}` });
});

test("a loading server is model_loading", async () => {
  const model = join(scratch(), "never.gguf");
  await run("mkfifo", [model]);
  const loading = await llama({ model, status: /503/ });
  await expectCause("model_loading", { url: loading.origin });
  await loading.stop();
});

test("a model that only thinks is reasoning_exhausted, and one with no tool template makes no call", async () => {
  const small = ["-c", "256", "-t", "2"];
  const thinker = await llama({ template: JINJA_THINKING, flags: [...small, "--ignore-eos"] });
  // Filling the context takes seconds, so each driver tries one API.
  for (const [driver, api] of [
    ["native", "chat"],
    ["napi", "responses"],
    ["wasm", "messages"],
  ]) {
    const { report } = await probeWith(
      driver,
      { url: thinker.origin, model: "smol", api, policy: { attempts: 1 } },
      env,
    );
    assert.deepEqual([report.verdict, report.cause], ["not_ready", "reasoning_exhausted"]);
    covered("real", driver, ["reasoning_exhausted"]);
  }
  await thinker.stop();
  const talker = await llama({
    template: "{% for m in messages %}{{ m.content }}{% endfor %}",
    flags: [...small, "--grammar", 'root ::= "Sunny."'],
  });
  await expectCause("tool_call_missing", { url: talker.origin, tools: true });
  await talker.stop();
  const mute = await llama({ flags: ["--grammar", 'root ::= " "'] });
  await expectCause("empty_answer", { url: mute.origin });
  await mute.stop();
});

test("wait, started before the server, ends ready", async () => {
  const port = await freePort();
  const waiting = startCli(["wait", `localhost:${port}`, "--model", "smol"], { env });
  await new Promise((resolve) => waiting.stderr.once("data", resolve));
  const late = await llama({ port });
  const { status, stdout, stderr } = await waiting.done;
  assert.deepEqual([status, stdout], [0, "INFERENCE_SMOKE_OK PONG\n"]);
  assert.match(stderr, /^attempt 1: connect_failed/);
  await late.stop();
});

test("the installed tarball probes llama.cpp through require and import, on both back ends", async () => {
  const cwd = await install();
  for (const style of ["require", "import"]) {
    for (const forced of ["napi", "wasm"]) {
      const options = { url: origin, model: "smol", apiKey: KEY };
      const [backend, report] = await probeFrom(cwd, style, options, { INFERPROBE_BACKEND: forced });
      assert.deepEqual([backend, report.verdict, report.pong], [forced, "ready", true]);
    }
  }
});
