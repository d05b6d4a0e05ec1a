// What release 0.1.0 showed and wrote still works. The explorer's tests pin its links.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { parseReport } from "inferprobe";
import { cli, jsonLines } from "../support/cli.mjs";
import { root } from "../support/paths.mjs";
import { env, testExamples } from "./examples.mjs";

const pathOf = (name) => join(root, "tests/docs/released", name);
const read = (name) => readFileSync(pathOf(name), "utf8");

testExamples({ path: "0.1.0", text: read("0.1.0.md") });

for (const name of ["folded", "proxy", "denial"]) {
  test(`a stored ${name} report opens whole`, () => {
    const text = read(`${name}.report.json`);
    // Advice is made afresh.
    const facts = ({ hint, fix, ...rest }) => rest;
    assert.deepEqual(facts(parseReport(text)), facts(JSON.parse(text)));
  });
}

test("a stored policy file means what it did", async () => {
  const { stdout } = await cli(["budget", "--policy", pathOf("policy.json"), "--format=json"]);
  const { policy, parentTimeoutMs, delaysMs } = JSON.parse(stdout);
  assert.deepEqual([parentTimeoutMs, delaysMs], [3_610_000, [500, 750]]);
  assert.deepEqual(
    [policy.preset, policy.attempts, policy.attemptTimeoutMs, policy.connectTimeoutMs, policy.maxDelayMs],
    ["wait", null, 1_200_000, 2000, 150_000],
  );
  assert.deepEqual(policy.retry, ["timeout", "server_error"]);
});

test("a stored targets file runs", async () => {
  const { status, stdout } = await cli(["check", "--targets", pathOf("targets.json"), "--format=json"], {
    env,
  });
  const names = jsonLines(stdout).map(({ name }) => name);
  assert.deepEqual([status, names.sort()], [0, ["every check", "headers"]]);
});
