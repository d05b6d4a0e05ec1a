#!/usr/bin/env node
// `npx inferprobe`: runs the static binary that the package holds.
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { constants } from "node:os";
import { locate } from "./platform/assets.js";

/** What a shell gives for a program that it cannot start. */
const CANNOT_START = 127;

function fail(problem: string): never {
  console.error(`inferprobe: ${problem}`);
  process.exit(CANNOT_START);
}

const platform = `${process.platform}-${process.arch}`;
const binary = locate(`native/inferprobe-${platform}`);
if (!existsSync(binary)) {
  fail(
    `this package holds no binary for ${platform}. Build one with \`cargo install\`, or call probe() from Node.`,
  );
}

const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });
// The prober reports on its unfinished targets when it is stopped, so it must hear the signal.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) process.on(signal, () => child.kill(signal));
child.on("error", (error: NodeJS.ErrnoException) => fail(`the binary could not be started (${error.code})`));
child.on("exit", (status, signal) => process.exit(signal ? 128 + constants.signals[signal] : status));
