// Runs cases on every target, and finds each result that is wrong or that differs between them.
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { binary, root } from "../support/paths.mjs";
import { run } from "../support/run.mjs";
import { randomRuns } from "./random.mjs";
import { expand, fault, requestResult } from "./table.mjs";

const here = join(root, "tests/conformance");

export function readTopics() {
  const read = (file) => [
    basename(file, ".json"),
    JSON.parse(readFileSync(join(here, "cases", file), "utf8")),
  ];
  return Object.fromEntries(readdirSync(join(here, "cases")).map(read));
}

export function allCases() {
  const table = expand(readTopics());
  return [...table, ...randomRuns(table, 10_000, 20_270_102)];
}

export const nativeTarget = (program) => async (cases) => {
  const input = cases.map(({ call, args }) => `${call} ${JSON.stringify(args)}\n`).join("");
  const { stdout } = await run(program, ["call"], { input });
  return stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line))
    .map((result, index) => {
      if (result.error) return { error: result.error };
      return cases[index].call === "request" ? requestResult(result) : result;
    });
};

const packageTarget = (backend) => async (cases) => {
  const options = { input: JSON.stringify(cases), env: { INFERPROBE_BACKEND: backend } };
  const { status, stdout, stderr } = await run(process.execPath, [join(here, "adapter.mjs")], options);
  if (status !== 0) throw new Error(stderr);
  return JSON.parse(stdout);
};

export const TARGETS = {
  native: nativeTarget(binary),
  napi: packageTarget("napi"),
  wasm: packageTarget("wasm"),
};

/** Gives a row for each case on each target, with its `result` and, if it failed, its `problem`. */
export async function conform(cases, targets = TARGETS) {
  const names = Object.keys(TARGETS);
  const ask = async (name) => targets[name](cases);
  const answers = await Promise.allSettled(names.map(ask));
  return cases.flatMap((one, index) => {
    const results = answers.map(({ value }) => value?.[index]);
    return names.map((target, column) => {
      const result = results[column];
      const others = results.filter((other, at) => at !== column && other !== undefined);
      let problem;
      if (result === undefined) problem = `the target gave no answer: ${answers[column].reason?.message}`;
      else if (one.expect || one.error) problem = fault(one, result);
      if (!problem && !others.some((other) => isDeepStrictEqual(other, result))) {
        problem = `no other target gave ${JSON.stringify(result).slice(0, 300)}`;
      }
      return { one, target, result, problem };
    });
  });
}

export const describe = ({ one, target, problem }) => `${target}: ${one.topic}: ${one.name}: ${problem}`;
