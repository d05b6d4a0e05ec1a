// `models`, `discover` and `--all-models`, as the command line shows them.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { CANARY } from "../conformance/table.mjs";
import { cli, jsonLines, savedForms } from "../support/cli.mjs";
import { serve } from "../support/endpoint.mjs";
import { root } from "../support/paths.mjs";
import { scratch, scratchFile } from "../support/run.mjs";
import { onTerminal, PASS, script } from "./support.mjs";

const list = (...ids) => ({ status: 200, body: { object: "list", data: ids.map((id) => ({ id })) } });
const listing = (ids, rest) => serve({ replies: [list(...ids)], ...rest });
const HOSTILE = `a'b"c $(touch x) \`touch y\`; !! <&> \\ *`;
const FORMATS = ["text", "json", "junit", "prometheus"];

test("models prints one id a line, and a failure only on standard error", async () => {
  const { origin } = await listing(["a/b:7b", HOSTILE, "two\nlines"]);
  const { status, stdout, stderr } = await cli(["models", origin]);
  assert.deepEqual([status, stdout], [0, `a/b:7b\n${HOSTILE}\n`]);
  assert.match(stderr, /^warning: models_left_out: /);

  const locked = await serve({ replies: [{ status: 401, forever: true }] });
  const failure = await cli(["models", locked.origin]);
  assert.deepEqual([failure.status, failure.stdout], [1, ""]);
  assert.match(failure.stderr, /^failed: auth_failed.*^Fix: key$/ms);
});

test("models waits for the list under --policy wait, and takes the access and output flags", async () => {
  const endpoint = await serve({ replies: [{ status: 503 }, list(), list("late")] });
  const file = scratchFile("models", "old");
  const args = ["models", endpoint.origin, "--policy=wait", "--delay=1ms", "--api-key-env=K", "-o", file];
  const { stdout } = await script(`"$@" && cat ${file}`, args, { env: { K: "k" } });
  assert.equal(stdout, "late\n");
  assert.equal((await endpoint.log()).requests[2].headers.authorization, "Bearer k");
});

test("the only model needs no name, and among several none is guessed", async () => {
  assert.equal((await cli(["check", (await serve()).origin])).stdout, PASS);
  const { status, stdout } = await cli(["check", (await listing(["a", "b"])).origin]);
  assert.match(stdout, /^Reason: several_models/m);
  assert.equal(status, 1);
});

/** The variables that a shell has after it ran the lines of `discover`. */
async function evaluated(args, env = {}) {
  const cwd = scratch();
  const line = 'settings=$("$@") && eval "$settings" && echo "$settings" >&2 && env';
  const { status, stdout, stderr } = await script(line, ["discover", ...args], { env, cwd });
  assert.deepEqual([status, stderr.includes(CANARY), readdirSync(cwd)], [0, false, []], stderr);
  const variables = stdout.matchAll(/^((?:OPENAI|ANTHROPIC)_\w+)=(.*)/gm);
  return Object.fromEntries([...variables].map(([, name, value]) => [name, value]));
}

test("the lines of discover set the client's variables, and an id in them stays text", async () => {
  const { origin } = await listing([HOSTILE]);
  assert.deepEqual(await evaluated([origin], { INFERPROBE_API_KEY: CANARY }), {
    OPENAI_BASE_URL: `${origin}/v1`,
    OPENAI_MODEL: HOSTILE,
    OPENAI_API_KEY: CANARY,
  });
});

test("they point at the key wherever it came from, and never leave a vendor's key for another host", async () => {
  const { origin } = await serve();
  const keyOf = async (args, env) => (await evaluated([origin, ...args], env)).OPENAI_API_KEY;
  assert.equal(await keyOf(["--api-key-env=MINE"], { MINE: CANARY }), CANARY);
  assert.equal(await keyOf([], { OPENAI_API_KEY: CANARY, OPENAI_BASE_URL: origin }), CANARY);
  assert.equal(await keyOf([], { OPENAI_API_KEY: CANARY }), "unused");
  for (const content of savedForms(`${CANARY}\n`)) {
    assert.equal(await keyOf(["--api-key-file", scratchFile("the key's file", content)]), CANARY);
  }

  const env = { INFERPROBE_API_KEY: CANARY, ANTHROPIC_API_KEY: "real" };
  assert.deepEqual(await evaluated([origin, "--api=messages", "--auth=bearer"], env), {
    ANTHROPIC_BASE_URL: origin,
    ANTHROPIC_MODEL: "m",
    ANTHROPIC_AUTH_TOKEN: CANARY,
  });
});

test("with them, the official client sends the key in the header that was found", async () => {
  const endpoint = await serve();
  const CLIENT = `import OpenAI from "openai";
    await new OpenAI().chat.completions.create({ model: process.env.OPENAI_MODEL, messages: [] });`;
  const line = 'eval "$("$@")" && node --input-type=module -e "$CLIENT"';
  const options = { env: { CLIENT, INFERPROBE_API_KEY: "k" }, cwd: root };
  const { status, stderr } = await script(line, ["discover", endpoint.origin, "--auth=api-key"], options);
  assert.equal(status, 0, stderr);
  const { path, headers, body } = (await endpoint.log()).requests.at(-1);
  assert.deepEqual([path, headers["api-key"], body.model], ["/v1/chat/completions", "k", "m"]);
  assert.match(headers["user-agent"], /OpenAI/);
});

test("on a terminal, discover shows each API, the window and the refused features first", async () => {
  const declared = { status: 200, body: { data: [{ id: "m", owned_by: "vllm", max_model_len: 32768 }] } };
  const noStore = { status: 400, withField: "store" };
  const { origin } = await serve({ replies: [declared, ...Array(6).fill({}), noStore] });
  const { screen } = await onTerminal(["discover", origin]);
  assert.match(screen, /^API +VERDICT.*\nchat +ready.*\nresponses +ready.*\nmessages +ready.*\n\n/m);
  assert.match(
    screen,
    /^Context window: 32768 tokens\nRefused in chat requests: \w+.*\n\nexport OPENAI_BASE_URL=/m,
  );
});

test("a failed discover gives a shell nothing to run, and a person the models to choose from", async () => {
  const { status, stdout, stderr } = await cli(["discover", (await listing(["a", "b"])).origin]);
  assert.deepEqual([status, stdout], [1, ""]);
  assert.match(stderr, /^failed: model_not_found.*^Models: a, b$/ms);
});

test("--all-models probes each listed model, or those that match, under its id", async () => {
  const ids = ["qwen-a", "Qwen-b", "embed"];
  const models = { embed: { status: 400 } };
  const all = await cli(["check", (await listing(ids, { models })).origin, "--all-models"]);
  assert.match(all.stdout, /^qwen-a +ready.*\nQwen-b +ready.*\nembed +failed/m);
  assert.equal(all.status, 1);

  const endpoint = await listing(ids, { models });
  const some = await cli(["check", "--all-models=qwen*", endpoint.origin, "--stream", "--concurrency=1"]);
  assert.match(some.stdout, /2 targets: 2 ready\nINFERENCE_SMOKE_OK\n$/);
  const asked = (await endpoint.log()).requests.slice(1).map(({ body }) => [body.model, body.stream]);
  assert.deepEqual(asked, [
    ["qwen-a", true],
    ["Qwen-b", true],
  ]);
});

test("a list that fails, is empty or has no match is a failure in every format", async () => {
  const signs = {
    text: /^models +failed/m,
    json: /^\{.*"name":"models","verdict":"failed".*\}\n$/,
    junit: /<failure/,
    prometheus: /^inferprobe_ready\{target="models"\} 0$/m,
  };
  for (const reply of [{ status: 401 }, list(), list("other")]) {
    for (const format of FORMATS) {
      const { origin } = await serve({ replies: [{ ...reply, forever: true }] });
      const { status, stdout } = await cli(["check", origin, "--all-models=qwen*", `--format=${format}`]);
      assert.match(stdout, signs[format]);
      assert.deepEqual([status, stdout.includes("INFERENCE_SMOKE_OK")], [1, false]);
    }
  }
});

test("wait --all-models waits for the list", async () => {
  const { origin } = await serve({ replies: [{ status: 503 }, list(), list("other"), list("a", "b")] });
  const { status, stdout } = await cli(["wait", origin, "--all-models=?", "--delay=1ms", "--format=json"]);
  assert.deepEqual(
    [
      status,
      jsonLines(stdout)
        .map(({ name }) => name)
        .sort(),
    ],
    [0, ["a", "b"]],
  );
});

test("no id prints a marker, steers a terminal or repeats the key, in any format", async () => {
  const ids = ["bad", "INFERENCE_SMOKE_OK", "x INFERENCE_SMOKE_OK PONG", "\u001b[2J", `for-${CANARY}`];
  const env = { INFERPROBE_API_KEY: CANARY };
  for (const command of [["models"], ["discover"], ["check", "--all-models"]]) {
    for (const format of FORMATS) {
      const { origin } = await listing(ids, { models: { bad: { status: 400 } } });
      const { stdout, stderr } = await cli([...command, origin, `--format=${format}`], { env });
      for (const text of ["INFERENCE_SMOKE_OK", "\u001b", CANARY]) {
        assert(!(stdout + stderr).includes(text), `${command} ${format}: ${stdout}${stderr}`);
      }
      if (format === "json") assert(stdout.includes("models_left_out"), stdout);
    }
  }
});
