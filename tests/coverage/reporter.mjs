// Notes the files in which a test passed, fails a run that skipped one, and prints the closing count.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { notesDir } from "../support/coverage.mjs";

export default async function* reporter(events) {
  const files = new Set();
  const counts = { passed: 0, failed: 0, skipped: 0 };
  // A test's own `file` is that of the helper which declared it. Files run one at a time.
  let running;
  for await (const { type, data } of events) {
    if (type === "test:dequeue" && data.name.endsWith(".test.mjs")) running = data.file;
    if (type === "test:fail") counts.failed++;
    // A file with no test in it passes under its own name.
    if (type !== "test:pass" || data.name === data.file) continue;
    counts[data.skip || data.todo ? "skipped" : "passed"]++;
    files.add(running);
  }
  mkdirSync(notesDir, { recursive: true });
  writeFileSync(join(notesDir, "files.json"), JSON.stringify([...files]));
  if (counts.skipped) process.exitCode = 1;
  yield `${counts.passed} passed, ${counts.failed} failed, ${counts.skipped} skipped\n`;
}
