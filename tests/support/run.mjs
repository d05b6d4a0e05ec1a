// Child processes for tests, with no ambient key, base-URL, proxy or CA variable.
import { spawn } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const cleanEnv = (extra = {}) => ({ PATH: process.env.PATH, ...extra });

/** Starts a program; `child.done` resolves with `{ status, signal, stdout, stderr, ms }`. */
export function start(command, args, { env, input = "", timeout = 60_000, ...options } = {}) {
  const began = performance.now();
  const child = spawn(command, args, { env: cleanEnv(env), timeout, killSignal: "SIGKILL", ...options });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  // A child may exit without reading its input.
  child.stdin.on("error", () => {}).end(input);
  child.done = new Promise((resolve, reject) => {
    child.on("error", reject);
    child.on("close", (status, signal) =>
      resolve({ status, signal, ...output, ms: performance.now() - began }),
    );
  });
  return child;
}

export const run = (command, args, options) => start(command, args, options).done;

const folders = [];
process.on("exit", () => {
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
});

/** A new folder outside the checkout, removed when this process ends. */
export function scratch() {
  folders.push(mkdtempSync(join(tmpdir(), "inferprobe-")));
  return folders.at(-1);
}

/** Writes a file in a folder of its own, and gives its path. */
export function scratchFile(name, content) {
  const path = join(scratch(), name);
  writeFileSync(path, content);
  return path;
}
