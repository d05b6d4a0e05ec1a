// The three reference clients, each a process that stays up for all of a test file's jobs.
// Node's and Vercel's also run in their previous major release, which many agents still use.
import { spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { cacheDir } from "../../support/paths.mjs";
import { cleanEnv } from "../../support/run.mjs";
import { TOOL } from "./task.mjs";

const here = import.meta.dirname;

function worker(command, ...args) {
  const child = spawn(command, args, { cwd: here, env: cleanEnv(), stdio: ["pipe", "pipe", "inherit"] });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  return {
    async run(job) {
      child.stdin.write(`${JSON.stringify(job)}\n`);
      const { value, done } = await lines.next();
      if (done) throw new Error(`${args.join(" ")} ended; tests/real/setup.sh installs what it needs`);
      return JSON.parse(value);
    },
    stop: () => child.stdin.end(),
  };
}

/** Each client has `run({ api, model, baseURL, apiKey? })`, which gives `{ calls, text }` or `{ error }`, and `stop()`. */
export const startClients = () => ({
  node: worker(process.execPath, "worker.mjs", "./official.mjs"),
  python: worker(join(cacheDir, "clients/bin/python"), "official.py"),
  vercel: worker(process.execPath, "worker.mjs", "./vercel.mjs"),
  "previous node": worker(process.execPath, "worker.mjs", "./official.mjs", "--previous"),
  "previous vercel": worker(process.execPath, "worker.mjs", "./vercel.mjs", "--previous"),
});

/** Whether a client got through: it had calls that it could run and answer, and then some text. */
export function completes({ error, calls, text }) {
  const isUsable = ({ id, name, input }) => id && name === TOOL.name && input?.city === "Paris";
  // Node's client turns a piece that is no string into words of its own.
  const hasText = text && !/^(undefined|null|\[object)/.test(text);
  return Boolean(error === undefined && calls.length > 0 && calls.every(isUsable) && hasText);
}
