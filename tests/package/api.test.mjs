// Runs each suite on each back end, since a process loads only one.
import assert from "node:assert/strict";
import { test } from "node:test";
import { run } from "../support/run.mjs";

// V8 would double its young generation under load, which the memory test would take for a leak.
const flags = ["--expose-gc", "--max-semi-space-size=2", "--test-reporter=tap"];

for (const name of ["running", "exports", "sandbox"]) {
  for (const backend of ["napi", "wasm"]) {
    test(`the ${name} suite on ${backend}`, async () => {
      const suite = `${import.meta.dirname}/${name}.suite.mjs`;
      const env = { INFERPROBE_BACKEND: backend, CARGO_TARGET_DIR: process.env.CARGO_TARGET_DIR };
      const { status, stdout, stderr } = await run(process.execPath, [...flags, suite], {
        env,
        timeout: 180_000,
      });
      assert.equal(status, 0, stdout + stderr);
      assert.match(stdout, /# pass [1-9]\d*\n# fail 0\n# cancelled 0\n# skipped 0/);
    });
  }
}
