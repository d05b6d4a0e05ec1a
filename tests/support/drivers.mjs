// One probe through any driver, each in a process of its own with only the environment that it is given.
import { fileURLToPath } from "node:url";
import { binary } from "./paths.mjs";
import { run } from "./run.mjs";

const script = fileURLToPath(new URL("probe-once.mjs", import.meta.url));

function cliArguments({ url, policy, headerEnv = {}, ...options }) {
  const flag = ([name, value]) => {
    const spelled = `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
    return value === true ? [spelled] : value ? [`${spelled}=${value}`] : [];
  };
  const headers = Object.entries(headerEnv).map((pair) => `--header-env=${pair.join("=")}`);
  const policyFlag = policy ? [`--policy=${JSON.stringify(policy)}`] : [];
  return ["check", url, ...Object.entries(options).flatMap(flag), ...headers, ...policyFlag, "--format=json"];
}

const node = (flags, env) => (options) => ({
  argv: [process.execPath, ...flags, script],
  input: JSON.stringify(options),
  env,
});

const DRIVERS = {
  native: (options) => ({ argv: [binary, ...cliArguments(options)] }),
  napi: node([], { INFERPROBE_BACKEND: "napi" }),
  wasm: node([], { INFERPROBE_BACKEND: "wasm" }),
  fetch: node(["--conditions=browser"], {}),
};

/**
 * The process's result, with its `report` if it printed one. A refusal is exit 2 and a line on stderr.
 * `wrapper` is a command that runs the rest of its arguments.
 */
export async function probeWith(driver, options, env = {}, wrapper = []) {
  const launch = DRIVERS[driver](options);
  const [command, ...args] = [...wrapper, ...launch.argv];
  const result = await run(command, args, { input: launch.input, env: { ...env, ...launch.env } });
  return { ...result, report: result.stdout ? JSON.parse(result.stdout) : undefined };
}
