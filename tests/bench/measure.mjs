// Measuring whole processes, with hyperfine and GNU time.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { distDir, root } from "../support/paths.mjs";
import { run, scratchFile } from "../support/run.mjs";

export const prober = join(distDir, "inferprobe");
/** A healthy endpoint on which no client can use a connection twice for the model `m`. */
export const CLOSING = { quiet: true, models: { m: { headers: { connection: "close" } } } };

export const BODY = {
  model: "m",
  messages: [{ role: "user", content: "Reply with exactly: PONG" }],
  max_tokens: 512,
  stream: false,
};

export const round = (number) => Number(number.toPrecision(3));
export const mean = (numbers) => numbers.reduce((sum, number) => sum + number) / numbers.length;
export const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

export async function succeed([command, ...args], options) {
  const result = await run(command, args, { cwd: root, timeout: 600_000, ...options });
  assert.equal(result.status, 0, result.stdout + result.stderr);
  return result;
}

/** Each command's median wall time and mean CPU time. They take turns, so that drift hits all alike. */
export async function timeAll(commands, runs, env) {
  const file = scratchFile("times.json", "");
  const lines = commands.map((argv) => argv.map((word) => `'${word}'`).join(" "));
  const rounds = [];
  for (let turn = 0; turn < 5; turn++) {
    await succeed(["hyperfine", "-N", "--warmup=1", `--runs=${runs / 5}`, "--export-json", file, ...lines], {
      env,
    });
    rounds.push(JSON.parse(readFileSync(file, "utf8")).results);
  }
  return commands.map((_, index) => ({
    ms: 1000 * median(rounds.flatMap((results) => results[index].times)),
    cpuMs: 1000 * mean(rounds.map((results) => results[index].user + results[index].system)),
  }));
}

/** The median peak of resident memory, in MB. */
export async function peakMb(argv, env) {
  const peaks = [];
  for (let turn = 0; turn < 5; turn++)
    peaks.push(Number((await succeed(["time", "-f", "%M", ...argv], { env })).stderr));
  return round((median(peaks) * 1024) / 1e6);
}
