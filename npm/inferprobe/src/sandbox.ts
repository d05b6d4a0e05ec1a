// Running the static prober inside a sandbox.
import { call, fields } from "./core.js";
import { InputError } from "./errors.js";
import { locate } from "./platform/assets.js";
import { exists } from "./platform/host.js";
import type { Report, SandboxCommand, SandboxPaths, TargetSpec } from "./types.js";

export interface SandboxOptions extends Omit<TargetSpec, "name" | "apiKey" | "headers">, SandboxPaths {
  model: string;
}

/** How a child ended. The result of `spawnSync` fits as it is. */
export interface ChildResult {
  status: number | null;
  stdout?: string | Uint8Array | null;
  signal?: string | null;
  error?: Error | { code?: string };
}

/** The argv that runs the prober with no shell and no key, and the timeout to give it. */
export function sandboxCommand(options: SandboxOptions): SandboxCommand {
  const { binary, apiKeyFile, openclawConfig, ...spec } = fields(options);
  return call("sandboxCommand", spec, { binary, apiKeyFile, openclawConfig });
}

/** The child's report or, if the prober could not run, one with the verdict `not_run` that says why. */
export function readReport(result: ChildResult): Report {
  const { status, stdout, signal, error } = fields(result);
  const code = (error as { code?: unknown } | undefined)?.code;
  // `spawn` closes with a negative errno where nothing ran, which a shell calls 127.
  const exit = typeof status === "number" && status < 0 ? 127 : status;
  return call("readReport", {
    status: exit,
    stdout,
    signal,
    errorCode: typeof code === "string" ? code : null,
  });
}

/** The path of the static Linux prober in this package, to copy into a sandbox of that architecture. */
export function binaryPath(arch: "x64" | "arm64" = globalThis.process?.arch as "x64"): string {
  const path = locate(`native/inferprobe-linux-${arch}`);
  if (!/^\w+$/.test(arch) || !exists(path)) {
    throw new InputError("arch", "this build of the package holds no static binary for that architecture");
  }
  return path;
}
