// The docs' examples run, and their links lead somewhere.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import Ajv from "ajv";
import { parseReport } from "inferprobe";
import { root } from "../support/paths.mjs";
import { cwd, testExamples } from "./examples.mjs";

const pages = [
  "README.md",
  "npm/inferprobe/README.md",
  ...readdirSync(join(root, "docs")).map((name) => `docs/${name}`),
]
  .filter((path) => path.endsWith(".md"))
  .map((path) => ({ path, text: readFileSync(join(root, path), "utf8") }));

for (const page of pages) testExamples(page);

test("the example report is one, and the published schemas take the files that the CLI takes", () => {
  const fits = (name, value) =>
    new Ajv({ strict: false, logger: false }).validate(
      JSON.parse(readFileSync(join(root, `schemas/${name}.schema.json`))),
      value,
    );
  const report = readFileSync(join(cwd, "report.json"), "utf8");
  assert.deepEqual(parseReport(report), JSON.parse(report));
  assert(fits("report", JSON.parse(report)));
  assert(fits("policy", { $schema: "x", attempts: "unlimited", deadline: "5m", delay: 0.5 }));
  const target = {
    name: "a",
    url: "localhost",
    model: "m",
    apiKeyEnv: "K",
    headerEnv: { a: "B" },
    policy: "wait",
  };
  assert(fits("targets", { defaults: { policy: { attempts: 2 } }, targets: [target] }));
  assert(!fits("targets", { targets: [{ ...target, apiKey: "k" }] }));
});

test("every link leads to a file and a heading that exist", () => {
  for (const { path, text } of pages) {
    for (const [, file, anchor] of text.matchAll(/\]\(([^)#]*)(?:#([^)]*))?\)/g)) {
      const target = file ? join(root, dirname(path), file) : join(root, path);
      assert(existsSync(target), `${path}: ${file}`);
      if (!anchor) continue;
      const headings = readFileSync(target, "utf8").match(/^#+ .*/gm);
      const slug = (heading) =>
        heading
          .toLowerCase()
          .replace(/^#+ |[^\w -]/g, "")
          .replaceAll(" ", "-");
      assert(headings.map(slug).includes(anchor), `${path}: ${file}#${anchor}`);
    }
  }
});
