// One call through any driver, each in a process of its own with only the environment that it is given.
import { binary } from "./paths.mjs";
import { run, scratchFile } from "./run.mjs";

const script = `${import.meta.dirname}/probe-once.mjs`;

/** The command for each of the package's functions. */
const COMMANDS = { probe: "check", listModels: "models", discover: "discover", denied: "denied" };

function flag([name, value]) {
  const spelled = `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
  if (value === undefined || value === false) return [];
  if (value === true) return [spelled];
  const isObject = typeof value === "object" && !Array.isArray(value);
  return [`${spelled}=${isObject ? JSON.stringify(value) : value}`];
}

function cliArguments(name, options) {
  if (name === "probeAll") {
    const { concurrency, ...list } = options;
    return [
      "check",
      ...Object.entries({ targets: scratchFile("targets.json", JSON.stringify(list)), concurrency }).flatMap(
        flag,
      ),
    ];
  }
  const { url, headerEnv = {}, addresses = [], ...others } = options;
  return [
    COMMANDS[name],
    url,
    ...Object.entries(others).flatMap(flag),
    ...Object.entries(headerEnv).map((pair) => `--header-env=${pair.join("=")}`),
    ...addresses.map((address) => `--address=${address}`),
  ];
}

const node = (flags, env) => (name, options) => ({
  argv: [process.execPath, ...flags, script, name],
  input: JSON.stringify(options),
  env,
});

const DRIVERS = {
  native: (name, options) => ({ argv: [binary, ...cliArguments(name, options), "--format=json"] }),
  napi: node([], { INFERPROBE_BACKEND: "napi" }),
  wasm: node([], { INFERPROBE_BACKEND: "wasm" }),
  fetch: node(["--conditions=browser"], {}),
};

/**
 * Calls the package's function `name`, or the command that does the same. Gives the process's result,
 * with the `reports` that it printed and the first as `report`. A refusal is exit 2 and a line on stderr.
 * `wrapper` is a command that runs the rest of its arguments.
 */
export async function callWith(driver, name, options, env = {}, wrapper = []) {
  const launch = DRIVERS[driver](name, options);
  const [command, ...args] = [...wrapper, ...launch.argv];
  const result = await run(command, args, { input: launch.input, env: { ...env, ...launch.env } });
  const lines = result.stdout.split("\n").filter(Boolean);
  const reports = lines.map((line) => JSON.parse(line));
  return { ...result, reports, report: reports[0] };
}

export const probeWith = (driver, options, env, wrapper) => callWith(driver, "probe", options, env, wrapper);
