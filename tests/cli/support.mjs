// What the tests of the command line share.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { cli } from "../support/cli.mjs";
import { serve } from "../support/endpoint.mjs";
import { binary } from "../support/paths.mjs";
import { run, scratch, scratchFile, start } from "../support/run.mjs";

export const PASS = "INFERENCE_SMOKE_OK PONG\n";

/** Probes the model `m` of a new endpoint, and gives the process's result with the endpoint's log. */
export async function check(script, args = [], options = {}, command = "check") {
  const endpoint = await serve(script);
  const result = await cli([command, endpoint.origin, "--model", "m", ...args], options);
  return { ...result, ...(await endpoint.log()) };
}

/** A targets file in which each model is a target, named t0, t1 and so on. */
export function targetsFile(url, models, policy) {
  const targets = models.map((model, at) => ({ name: `t${at}`, model }));
  return scratchFile("targets.json", JSON.stringify({ defaults: { url, policy }, targets }));
}

/** Starts a shell script in a new folder. In it, "$@" is inferprobe with `args`. */
export function startScript(script, args, options) {
  const cwd = options?.cwd ?? scratch();
  return Object.assign(
    start("bash", ["--norc", "-c", script, "bash", binary, ...args], { cwd, ...options }),
    { cwd },
  );
}

export const script = (...args) => startScript(...args).done;

export function fifo() {
  const path = join(scratch(), "pipe");
  execFileSync("mkfifo", [path]);
  return path;
}

const TERMINAL = `import os, pty, sys, termios
columns = int(sys.argv[1])
child, terminal = pty.fork()
if not child:
    termios.tcsetwinsize(0, (40, columns))
    os.execv(sys.argv[2], sys.argv[2:])
try:
    while data := os.read(terminal, 4096):
        sys.stdout.buffer.write(data)
except OSError:
    pass
sys.exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))`;

/** Runs on a terminal. `raw` is all that it was sent, and `screen` the text that stays on it. */
export async function onTerminal(args, { env, columns = 100 } = {}) {
  const argv = ["-c", TERMINAL, String(columns), binary, ...args];
  const { status, stdout: raw } = await run("python3", argv, { env: { TERM: "xterm", ...env } });
  const lastDrawn = (line) => line.split("\r").at(-1);
  const lines = raw.split("\r\n").map(lastDrawn);
  return { status, raw, screen: stripVTControlCharacters(lines.join("\n")) };
}
