// Other people's tools read what inferprobe writes.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { cli } from "../support/cli.mjs";
import { covered } from "../support/coverage.mjs";
import { serve } from "../support/endpoint.mjs";
import { cacheDir, root } from "../support/paths.mjs";
import { run, scratch, scratchFile } from "../support/run.mjs";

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
  assert(input.includes(String.raw`inferprobe_ready{target="back\\slash\\n"} 0`));
  covered("real", "native", ["targets"]);
});

/** The series of one real run for each reply, a minute apart. A series that a run lacks goes stale. */
async function scraped(replies) {
  const { origin } = await serve({ replies });
  const series = new Map();
  for (const minute of replies.keys()) {
    const { stdout } = await cli(["check", origin, "-m", "m", "--attempts=1", "--format=prometheus"]);
    for (const [, name, value] of stdout.matchAll(/^(inferprobe_.*) (\S+)$/gm)) {
      if (!series.has(name)) series.set(name, Array(replies.length).fill("stale"));
      series.get(name)[minute] = name.includes("timestamp") ? minute * 60 : value;
    }
  }
  return [...series].map(([name, values]) => ({ series: name, values: values.join(" ") }));
}

test("the documented alerts fire while the cause keeps changing, and when the runs stop", async () => {
  const page = readFileSync(join(root, "docs/targets.md"), "utf8");
  const cwd = scratch();
  writeFileSync(join(cwd, "alerts.yml"), page.match(/^```yaml title=alerts.yml\n(.*?)^```/ms)[1]);

  const outage = Array.from({ length: 18 }, (_, at) => ({ status: [500, 429, 401][at % 3] }));
  const firing = (eval_time, ...names) => ({
    expr: 'count by (alertname) (ALERTS{alertstate="firing"})',
    eval_time,
    exp_samples: names.map((name) => ({ labels: `{alertname="${name}"}`, value: 1 })),
  });
  const tests = [
    {
      interval: "1m",
      input_series: await scraped([{}, ...outage, {}]),
      promql_expr_test: [firing("10m"), firing("17m", "EndpointNotReady"), firing("19m")],
    },
    {
      interval: "1m",
      input_series: [{ series: "inferprobe_last_run_timestamp_seconds", values: "0+0x60" }],
      promql_expr_test: [firing("10m"), firing("45m", "ProbesStopped")],
    },
  ];
  assert(tests[0].input_series.some(({ series }) => series === tests[1].input_series[0].series));
  writeFileSync(join(cwd, "test.yml"), JSON.stringify({ rule_files: ["alerts.yml"], tests }));
  const { status, stdout, stderr } = await run("promtool", ["test", "rules", "test.yml"], { cwd });
  assert.equal(status, 0, stdout + stderr);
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
