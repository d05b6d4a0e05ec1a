// Ends a full test run: fails it if a test file never ran, or if docs/coverage.md was stale, which it mends.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { notesDir } from "../support/coverage.mjs";
import { root } from "../support/paths.mjs";
import { drawMap } from "./map.mjs";

const read = (name) => readFileSync(join(notesDir, name), "utf8");
const ran = JSON.parse(read("files.json"));
const listing = ["ls-files", "--cached", "--others", "--exclude-standard", "*.test.*"];
const files = execFileSync("git", listing, { cwd: root, encoding: "utf8" }).trim().split("\n");
assert.deepEqual(
  files.filter((file) => !ran.includes(join(root, file))),
  [],
  "these test files never ran",
);

const lines = readdirSync(notesDir)
  .filter((name) => name.endsWith(".jsonl"))
  .flatMap((name) => read(name).trim().split("\n"));
const [path, map] = [join(root, "docs/coverage.md"), drawMap(lines.map((line) => JSON.parse(line)))];
if (!existsSync(path) || readFileSync(path, "utf8") !== map) {
  writeFileSync(path, map);
  console.error("docs/coverage.md was stale, and has been rewritten; commit it.");
  process.exitCode = 1;
}
