// Other people's tools read what inferprobe writes.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { cli } from "../support/cli.mjs";
import { covered } from "../support/coverage.mjs";
import { serve } from "../support/endpoint.mjs";
import { cacheDir, root } from "../support/paths.mjs";
import { run, scratchFile } from "../support/run.mjs";

const names = [
  'a "quote" \'s',
  "<b>&amp;</b> ]]>",
  "two\nlines\r\tend",
  "back\\slash\\n",
  "nul\u0000 esc\u001b[0m \uffff",
  "nul esc",
  "модель 🦀",
];
const { origin } = await serve({ models: { bad: { status: 401 } } });
const targets = names.map((name, at) => ({ name, url: origin, model: at % 2 ? "bad" : "m", stream: true }));
const output = async (format) =>
  (
    await cli([
      "check",
      "--targets",
      scratchFile("targets.json", JSON.stringify({ targets })),
      "--format",
      format,
    ])
  ).stdout;

test("promtool accepts the metrics", async () => {
  const input = await output("prometheus");
  const { status, stdout, stderr } = await run("promtool", ["check", "metrics"], { input });
  assert.deepEqual([status, stdout + stderr], [0, ""]);
  assert.equal(input.match(/^inferprobe_ready\{/gm).length, names.length);
  assert(
    input.includes(
      String.raw`inferprobe_ready{target="back\\slash\\n",verdict="failed",cause="auth_failed"} 0`,
    ),
  );
  covered("real", "native", ["targets"]);
});

test("junitparser reads every name and failure", async () => {
  const read = `import json, sys, junitparser
print(json.dumps([[case.name, [r.type for r in case.result]] for suite in junitparser.JUnitXml.fromfile(sys.argv[1]) for case in suite]))`;
  const file = scratchFile("report.xml", await output("junit"));
  const { stdout, stderr } = await run(join(cacheDir, "python/bin/python"), ["-c", read, file]);
  assert.equal(stderr, "");
  // XML cannot hold most control characters, so all are written as escapes.
  const shown = names
    .with(2, String.raw`two\nlines\r\tend`)
    .with(4, String.raw`nul\u{0} esc\u{1b}[0m \u{ffff}`);
  assert.deepEqual(
    JSON.parse(stdout),
    shown.map((name, at) => [name, at % 2 ? ["auth_failed"] : []]),
  );
});

test("actionlint accepts the workflows", async () => {
  const { status, stdout } = await run(join(cacheDir, "actionlint/bin/actionlint"), [], { cwd: root });
  assert.deepEqual([status, stdout], [0, ""]);
});
