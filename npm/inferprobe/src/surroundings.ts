// What the core is told of this process, since it reads no variable and no file itself.
import { call, type Env, encode } from "./core.js";
import { readKeyFile } from "./platform/host.js";
import type { TargetSpec } from "./shapes.js";

/** A target that has not been checked yet; the core refuses whatever is no target. */
type Unchecked = TargetSpec | null | undefined;

let usualVariables: string[] | undefined;

/** The variables that the core may read. Copying the others would take longer than a probe's set-up. */
export function ambientEnv(targets: readonly Unchecked[]): Env {
  const env = globalThis.process?.env ?? {};
  // The core needs every value to tell a variable's name from a key that stands in its place.
  if (targets.some((target) => target?.apiKeyEnv != null || target?.headerEnv != null)) return { ...env };
  usualVariables ??= call<string[]>("variables");
  const found: Env = {};
  for (const name of usualVariables) {
    const value = env[name];
    if (value !== undefined) found[name] = value;
  }
  return found;
}

/** The text of each `apiKeyFile`, by its path. The core refuses a target whose file is not among them. */
export function keyFiles(targets: readonly Unchecked[]): Map<string, string | undefined> {
  const files = new Map<string, string | undefined>();
  for (const target of targets) {
    const path = target?.apiKeyFile;
    if (typeof path === "string" && !files.has(path)) files.set(path, readKeyFile(path));
  }
  return files;
}

/** One target as the core's arguments, with the variables and the key file that it may read. */
export const encodeTarget = (target: TargetSpec, env: Env | undefined): string =>
  encode(target, env ?? ambientEnv([target]), keyFiles([target]));
