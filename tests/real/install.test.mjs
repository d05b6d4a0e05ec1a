// Installing from git builds the committed tree, so those tests see a change only once it is committed.
import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { serve } from "../support/endpoint.mjs";
import { install, probeFrom, toolEnv } from "../support/installed.mjs";
import { root, targetDir } from "../support/paths.mjs";
import { run, scratch } from "../support/run.mjs";

const repository = pathToFileURL(root).href.replace(/\/$/, "");
const buildEnv = { CARGO_TARGET_DIR: join(targetDir, "install") };
const { origin } = await serve();

test("cargo install --git gives a working binary", async () => {
  const cwd = scratch();
  const args = ["install", "--locked", "--git", repository, "--root", cwd, "inferprobe"];
  const { status, stderr } = await run("cargo", args, {
    cwd,
    env: { ...toolEnv, ...buildEnv },
    timeout: 1_800_000,
  });
  assert.equal(status, 0, stderr);
  assert.equal(
    (await run(join(cwd, "bin/inferprobe"), ["check", origin, "--model", "m"])).stdout,
    "INFERENCE_SMOKE_OK PONG\n",
  );
});

test("npm install from a git URL gives a working package", async () => {
  const cwd = await install([`git+${repository}`], buildEnv);
  for (const [style, forced] of [
    ["require", "napi"],
    ["import", "wasm"],
  ]) {
    const [backend, report] = await probeFrom(
      cwd,
      style,
      { url: origin, model: "m" },
      { INFERPROBE_BACKEND: forced },
    );
    assert.deepEqual([backend, report.verdict], [forced, "ready"]);
  }
});

test("a release's tarball holds a runnable Linux binary for each architecture, under each of its names", async () => {
  const { binaryPath } = createRequire(join(await install(), "index.js"))("inferprobe");
  const ELF_MACHINES = { x64: 62, x86_64: 62, amd64: 62, arm64: 183, aarch64: 183 };
  for (const [arch, machine] of Object.entries(ELF_MACHINES)) {
    assert.equal(readFileSync(binaryPath(arch)).readUInt16LE(18), machine, arch);
    assert.equal(statSync(binaryPath(arch)).mode & 0o111, 0o111, arch);
  }
});
