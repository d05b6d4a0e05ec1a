import assert from "node:assert/strict";
import { test } from "node:test";
import { CANARY } from "../conformance/table.mjs";
import { cli, jsonLines } from "../support/cli.mjs";
import { binary } from "../support/paths.mjs";
import { run, scratchFile } from "../support/run.mjs";

test("budget shows its arithmetic, with flags laid over a policy", async () => {
  assert.match((await cli(["budget"])).stdout, /parent timeout +225 s\n.*3 × 60 \+ 5 \+ 10 \+ 30 = 225 s/s);
  const { stdout } = await cli([
    "budget",
    "--policy",
    '{"attempts":9,"delay":1}',
    "--attempts",
    "4",
    "--format",
    "JSON",
  ]);
  assert.deepEqual(JSON.parse(stdout).delaysMs, [1000, 2000, 3000]);
  const overflow = await cli(["budget", "--attempts", "10000"]);
  assert.equal(overflow.status, 2);
  assert.match(overflow.stderr, /--attempts: the budget overflows/);
});

test("explain takes a cause, an exit or a status, and lists every cause without one", async () => {
  assert.match(
    (await cli(["explain", "curl:56"])).stdout,
    /^connection_lost \(transient\)\n.*\nsmoke retries; wait retries.\nFix: \w+\nNext: /,
  );
  assert.equal(
    JSON.parse((await cli(["explain", "http:429", "--format", "json"])).stdout).cause,
    "rate_limited",
  );
  assert.match((await cli(["explain"])).stdout, /dns_failure.*config_mismatch/s);
  assert.equal((await cli(["explain", "nothing"])).status, 2);
});

test("explain takes every name that a report may hold, as people type it", async () => {
  for (const kind of ["cause", "reason", "defect", "decision", "warning"]) {
    const listed = jsonLines((await cli(["explain", `${kind}s`, "--format=json"])).stdout);
    assert(listed.every((one) => one.kind === kind));
    const { name, meaning } = listed.at(-1);
    const { stdout } = await cli(["explain", ...name.toUpperCase().split("_")]);
    assert(stdout.startsWith(`${name} (`) && stdout.includes(meaning), stdout);
  }
  assert.match((await cli(["explain", "jinja"])).stderr, /these mention it: \w+/);
});

test("explain - reads a pasted failure, and repeats none of it", async () => {
  const input = `HTTP/1.1 429 Too Many Requests\nretry-after: 8\n\n{"error":{"message":"${CANARY}"}}\n`;
  const { status, stdout } = await cli(["explain", "-"], { input });
  assert.match(stdout, /^rate_limited .*a delay of 8 s\.\n.*wait retries after .*\nFix: wait\nNext: /s);
  assert.deepEqual([status, stdout.includes(CANARY)], [0, false]);

  const strayByte = Buffer.from("curl: (7) Failed to connect to caf\xe9 port 1\r\n", "latin1");
  const json = await cli(["explain", "-", "--format=json"], { input: strayByte });
  assert.equal(JSON.parse(json.stdout).cause, "connect_failed");

  const hidden = { input: "curl: (22) The requested URL returned error: 429" };
  const { missing } = JSON.parse((await cli(["explain", "-", "--format=json"], hidden)).stdout);
  assert(missing && (await cli(["explain", "-"], hidden)).stdout.includes(missing));

  for (const undecided of ["", CANARY]) {
    const refusal = await cli(["explain", "-"], { input: undecided });
    assert.deepEqual([refusal.status, refusal.stdout, refusal.stderr.includes(CANARY)], [2, "", false]);
  }
});

test("simulate answers each line, and a bad one loses no other", async () => {
  const input =
    '\ufeff{"scenario":{"steps":[{"status":503}]}}\r\n\r\n{"policy":{"attempts":0}}\n{"policy":"wait"}';
  for (const { status, stdout, stderr } of [
    await cli(["simulate"], { input }),
    await cli(["simulate", scratchFile("runs.jsonl", input)]),
  ]) {
    const [first, second, third] = jsonLines(stdout);
    assert.deepEqual([status, first.elapsedMs, second.line, third.verdict], [2, 5000, 3, "ready"]);
    assert.match(stderr, /line 3: policy.attempts/);
  }
});

test("completions work in bash", async () => {
  const complete =
    'eval "$("$0" completions bash)"; COMP_WORDS=(inferprobe check --api re); COMP_CWORD=3; _inferprobe inferprobe re --api; echo $COMPREPLY';
  assert.equal((await run("bash", ["--norc", "-c", complete, binary])).stdout, "responses\n");
});

test("a reader that leaves ends the command, and is no error", async () => {
  const { stderr } = await run("sh", [
    "-c",
    'yes {} 2>/dev/null | ("$0" simulate; echo $? >&2) | head -n 1',
    binary,
  ]);
  assert.equal(stderr, "0\n");
});
