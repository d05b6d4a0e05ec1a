import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import Ajv from "ajv";
import { covered } from "../support/coverage.mjs";
import { allCases, conform, describe, nativeTarget, readTopics, TARGETS } from "./conform.mjs";
import { RANDOM_TOPIC } from "./random.mjs";
import { coverage } from "./table.mjs";

const cases = allCases();
const failures = (rows) => rows.filter((row) => row.problem);
const validator = (path) =>
  new Ajv({ strict: false, logger: false }).compile(JSON.parse(readFileSync(new URL(path, import.meta.url))));

test("every file of the table fits its schema, and no name repeats", () => {
  const valid = validator("schema.json");
  for (const [topic, file] of Object.entries(readTopics())) {
    assert(valid(file), `${topic}: ${JSON.stringify(valid.errors)}`);
    assert.equal(new Set(file.cases.map(({ name }) => name)).size, file.cases.length, topic);
  }
});

test("the table holds every curl exit to 99 and every status", () => {
  const seen = (topic, field) =>
    new Set(cases.filter((one) => one.topic === topic).map(({ args }) => args[0][field]));
  const [exits, statuses] = [seen("curl-exits", "curlExit"), seen("statuses", "status")];
  for (let exit = 0; exit < 100; exit++) assert(exits.has(exit), `curl exit ${exit}`);
  for (let status = 100; status < 600; status++) assert(statuses.has(status), `status ${status}`);
});

const rows = await conform(cases);
const rowsByCase = new Map();
for (const row of rows) {
  const title = row.one.topic === RANDOM_TOPIC ? RANDOM_TOPIC : `${row.one.topic}: ${row.one.title}`;
  if (!rowsByCase.has(title)) rowsByCase.set(title, []);
  rowsByCase.get(title).push(row);
}

for (const [title, own] of rowsByCase) {
  test(`native, napi and WASM: ${title}`, () => {
    assert.deepEqual(failures(own).slice(0, 6).map(describe), []);
    for (const target of Object.keys(TARGETS)) {
      const shown = own.filter((row) => row.target === target && row.one.covers);
      covered(
        "conformance",
        target,
        shown.flatMap(({ one, result }) => coverage(one, result)),
      );
    }
  });
}

test("every simulated report fits its schema", () => {
  const reports = rows.filter(
    ({ one, target, result }) => one.call === "simulate" && target === "native" && !result.error,
  );
  assert(reports.length > 9000, "most random runs must be valid input");
  const [report, denial] = ["report", "denial"].map((name) => validator(`../../schemas/${name}.schema.json`));
  for (const { result } of reports) {
    const valid = result.route ? denial : report;
    assert(valid(result), JSON.stringify(valid.errors));
  }
});

test("one wrong answer fails the run, in the table or in a random run", async () => {
  const few = [cases.find((one) => one.topic === "runs"), cases.at(-1)];
  const late = async (asked) =>
    (await TARGETS.wasm(asked)).map((report) => ({ ...report, elapsedMs: report.elapsedMs + 1 }));
  const failed = failures(await conform(few, { ...TARGETS, wasm: late }));
  assert.deepEqual(
    failed.map(({ one, target }) => [one.topic, target]),
    [
      ["runs", "wasm"],
      ["random runs", "wasm"],
    ],
  );
});

test("a missing target fails the run", async () => {
  const failed = failures(
    await conform(cases.slice(0, 1), { ...TARGETS, native: nativeTarget("/nonexistent") }),
  );
  assert.deepEqual(
    failed.map(({ target }) => target),
    ["native"],
  );
});
