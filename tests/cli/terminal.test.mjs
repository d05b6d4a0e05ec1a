// What a person meets: slips, help, colour and progress.
import assert from "node:assert/strict";
import { test } from "node:test";
import { CANARY } from "../conformance/table.mjs";
import { cli } from "../support/cli.mjs";
import { serve } from "../support/endpoint.mjs";
import { scratchFile } from "../support/run.mjs";
import { check, onTerminal, PASS, targetsFile } from "./support.mjs";

const endpoint = await serve();
const url = endpoint.origin;
const SECRET = `sk-${CANARY}`;

const SLIPS = [
  [[`http://u:${CANARY}@localhost:8080`], /inferprobe check URL --model MODEL/],
  [["localhost:8080"], /inferprobe discover URL/],
  [["--model", CANARY, url], /must be a command/],
  [["hunter"], /inferprobe discover URL/],
  [["chek", url], /did you mean 'check'/],
  [["list", url], /inferprobe models URL/],
  [["-v"], /inferprobe --version/],
  [["check", url, CANARY], /--model MODEL/],
  [["check", url, "hunter"], /--model MODEL/],
  [["check", url, SECRET], /INFERPROBE_API_KEY/],
  [["check", url, `https://${CANARY}.test`], /--targets FILE/],
  [["check", url, "--all-models", "hunter*"], /--all-models='qwen\*'/],
  [["models", url, "hunter"], /one URL, and no model/],
  [["check", url, "--api", "Anthropic"], /--api messages/],
  [["check", url, "--api", "openai"], /--api chat/],
  [["check", url, "--api", "response"], /did you mean 'responses'/],
  [["check", url, "--api", CANARY], /chat, responses, messages/],
  [["check", url, "--auth", `Bearer ${SECRET}`], /INFERPROBE_API_KEY/],
  [["check", url, "--format", "xml"], /--format junit/],
  [["check", url, "--model"], /'--model <MODEL>' needs a value/],
  [["check", url, "--modle=hunter"], /did you mean '--model'/],
  [["check", url, "--timeout", "5"], /--deadline TIME.*--attempt-timeout TIME/],
  [["wait", url, "--retries=5"], /--attempts N/],
  [["check", url, "--json"], /--format json/],
  [["denied", url, "--json"], /--format json/],
  [["check", url, "-v"], /--dump-body/],
  [["check", url, "-k"], /--cacert FILE/],
  [["discover", url, "--insecure"], /--cacert FILE/],
  [["check", url, "-H", `Authorization: Bearer ${SECRET}`], /--header-env NAME=VAR/],
  [["check", "--base-url", url], /URL needs no flag/],
  [["check", url, `--api-key=${SECRET}`], /INFERPROBE_API_KEY/],
  [["check", url, "--key", SECRET], /INFERPROBE_API_KEY/],
  [["models", url, `--key=${SECRET}`], /INFERPROBE_API_KEY/],
  [["check", url, "--cert", scratchFile("cert", ""), "--key", SECRET], /^error: --(cert|key): /],
  [["check", url, "--api-key-file", SECRET], /--api-key-file: cannot read the file/],
  [["check", url, `--${CANARY}`], /unexpected argument/],
  [["check", url, `--stream=${CANARY}`], /'--stream' takes no value/],
  [["check", url, "--delay", CANARY], /--delay.*a duration such as/],
  [["check", url, "--address", CANARY], /--address.*IP address/],
  [["check", url, "--min-context", CANARY], /--min-context.*number/],
  [["check", url, "--tolerate", CANARY], /--tolerate/],
  [["check", url, "--also-retry", CANARY], /--also-retry/],
  [["check", url, "--extra-body", `{"key": ${CANARY}}`], /--extra-body.*JSON/],
  [["completions", CANARY], /bash/],
];

test("a slip gets the way forward, repeats no stray word, and sends nothing", async (t) => {
  for (const [args, advice] of SLIPS) {
    await t.test(args.join(" "), async () => {
      const { status, stdout, stderr } = await cli(args);
      assert.match(stderr, advice);
      assert.doesNotMatch(stderr, new RegExp(`${CANARY}|hunter|not shown`));
      assert.deepEqual([status, stdout], [2, ""]);
    });
  }
  assert.equal((await endpoint.log()).connections, 0);
});

test("a tip names no flag that the command lacks", async () => {
  assert.doesNotMatch((await cli(["explain", "-k"])).stderr, /--cacert/);
});

test("help has examples, fits the terminal, and never prints the marker of a pass", async () => {
  const commands = ["check", "wait", "models", "discover", "denied", "budget", "explain", "simulate"];
  for (const command of [[], ...commands.map((name) => [name])]) {
    const { status, screen } = await onTerminal([...command, "--help"], { columns: 64 });
    assert.match(screen, /Examples?:/);
    assert.doesNotMatch(screen, /INFERENCE_SMOKE_OK|^.{65}/m);
    assert.equal(status, 0);
  }
});

test("verdicts have colour on a terminal, under the usual variables", async () => {
  const { origin } = await serve({ models: { denied: { status: 401 } } });
  const [GREEN, RED] = ["\u001b[32m", "\u001b[31m"];
  const failing = ["check", origin, "-m", "denied"];
  const isRed = async (env) => (await onTerminal(failing, { env })).raw.includes(`${RED}failed`);
  const settings = [{}, { NO_COLOR: "" }, { NO_COLOR: "1" }, { TERM: "dumb" }, { CLICOLOR: "0" }];
  assert.deepEqual(await Promise.all(settings.map(isRed)), [true, true, false, false, false]);

  const table = await onTerminal(["check", "--targets", targetsFile(origin, ["m", "denied"])]);
  assert(table.raw.includes(`${GREEN}ready`) && table.raw.includes(`${RED}failed`));

  const env = { CLICOLOR_FORCE: "1" };
  assert(!(await cli(failing)).stdout.includes("\u001b"));
  assert((await cli(failing, { env })).stdout.includes(`${RED}failed`));
  assert.equal((await cli(["check", origin, "-m", "m"], { env })).stdout, PASS);
});

test("on a terminal, wait shows the time left and leaves one line for a repeated cause", async () => {
  const { origin } = await serve({ replies: Array(12).fill({ status: 500 }) });
  const args = ["wait", origin, "-m", "m", "--backoff=constant", "--delay=50ms", "--deadline=10m"];
  const { raw, screen } = await onTerminal(args);
  assert.match(raw, /(10 min|9 min \d+ s) left, attempts 1-\d+: server_error/);
  assert.deepEqual(screen.match(/^attempts? \S+/gm), ["attempts 1-12:"]);
  assert(screen.endsWith(`\n${PASS}`));
});

test("in a log, a cause is told at once and its repeats are summed up", async () => {
  const replies = [...Array(13).fill({ status: 500 }), { status: 408 }];
  const { status, stderr } = await check({ replies }, ["--backoff=constant", "--delay=1ms"], {}, "wait");
  assert.deepEqual(stderr.match(/^[^:]+: \w+/gm), [
    "attempt 1: server_error",
    "attempts 2-13: server_error",
    "attempt 14: provider_busy",
  ]);
  assert.equal(status, 0);
});

test("nothing happens in 0 s", async () => {
  const { origin } = await serve({ closed: true });
  const config = ["--openclaw-config", scratchFile("openclaw.json", "{}")];
  for (const args of [["--delay=0"], ["--attempts=1"], config]) {
    const { stdout, stderr } = await cli(["check", origin, "-m", "m", ...args]);
    assert.match(stdout, /^(not_ready|failed): /);
    assert.doesNotMatch(stdout + stderr, /\b0 (s|ms|attempts)\b/);
  }
});

test("a terminal gets each step with its times, and a pipe gets the bare marker", async () => {
  const { origin } = await serve();
  const args = ["check", origin, "-m", "m", "--agent", "--min-context=0"];
  const { screen } = await onTerminal(args);
  assert.equal(screen.match(/^✓ \w+ +\S+ m?s +first token \S+ m?s$/gm).length, 2, screen);
  assert.match((await cli(args)).stdout, /^INFERENCE_SMOKE_OK( PONG)?\n$/);

  const failing = await serve({ replies: [{}, { status: 400 }] });
  assert.match((await onTerminal(args.with(1, failing.origin))).screen, /^✓ .*\n✗ .*\nfailed: /m);
});

test("text prints warnings on standard error, also into a pipe", async () => {
  const body = { model: "other", choices: [{ message: { content: "PONG" } }] };
  const script = { replies: [{ status: 200, body, forever: true }] };
  const { stdout, stderr } = await check(script);
  assert.equal(stdout, PASS);
  assert.match(stderr, /^warning: model_differs: The reply names another model.*\n$/);

  const many = await cli([
    "check",
    "--targets",
    targetsFile((await serve(script)).origin, Array(9).fill("m")),
  ]);
  assert.match(many.stderr, /^warning: model_differs \(t0, t1, t2 and 6 more\): .*\n$/);
});
