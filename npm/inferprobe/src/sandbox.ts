// Running the static prober inside a sandbox.
import { call, fields } from "./core.js";
import { InputError } from "./errors.js";
import { locate } from "./platform/assets.js";
import { exists } from "./platform/host.js";
import type { Given, Report, TargetSpec } from "./shapes.js";
import type { SandboxCommand, SandboxPaths } from "./types.js";

/** Every path and variable here is one inside the sandbox. */
export interface SandboxOptions
  extends Omit<TargetSpec, "name" | "models" | "apiKey" | "headers">,
    Given<SandboxPaths> {}

/** How a child ended: what `spawnSync` returns, or what the promise of `execFile` resolves or rejects with. */
export interface ChildResult {
  stdout?: string | Uint8Array | null | undefined;
  /** The exit code, as `spawnSync` gives it. */
  status?: number | null | undefined;
  /** The exit code or an error's name, as `execFile` gives it. */
  code?: number | string | null | undefined;
  signal?: string | null | undefined;
  /** Whether the parent sent the signal, as `execFile` does at its timeout. */
  killed?: boolean | undefined;
  error?: Error | { code?: string | undefined } | undefined;
}

/** What a shell gives for a program that it cannot find. */
const NOT_FOUND = 127;

/** Node's name for each architecture, by the names that Node, `uname -m` and Docker give it. */
const ARCHITECTURES = { x64: "x64", x86_64: "x64", amd64: "x64", arm64: "arm64", aarch64: "arm64" } as const;

export type Architecture = keyof typeof ARCHITECTURES;

/** The argv that runs the prober with no shell and no key, and the timeout to give it. */
export function sandboxCommand(options: SandboxOptions): SandboxCommand {
  const { binary, command, openclawConfig, ...target } = fields(options);
  return call("sandboxCommand", target, { binary, command, openclawConfig });
}

/** The child's report or, if the prober could not run, one with the verdict `not_run` that says why. */
export function readReport(result: ChildResult): Report {
  const { stdout, signal } = fields(result);
  return call("readReport", { status: exitCode(result), stdout, signal, errorCode: errorCode(result) });
}

function exitCode(result: ChildResult): number | null {
  // `execFile` resolves, with the output alone, only if the child exited with 0.
  const hasResolved =
    "stdout" in result && !("status" in result || "code" in result || result instanceof Error);
  if (hasResolved) return 0;
  const code = result.status ?? (typeof result.code === "number" ? result.code : null);
  // `spawn` closes with a negative errno where nothing ran.
  return typeof code === "number" && code < 0 ? NOT_FOUND : code;
}

function errorCode({ code, error, killed }: ChildResult): string | null {
  const name = (error as { code?: unknown } | undefined)?.code ?? code;
  if (typeof name === "string") return name;
  return killed ? "ETIMEDOUT" : null;
}

/** The path of a static Linux prober in this package, to copy into a sandbox. By default it fits this machine. */
export function binaryPath(arch: Architecture = globalThis.process?.arch as Architecture): string {
  if (!Object.hasOwn(ARCHITECTURES, arch)) throw new InputError("arch", "expected x64 or arm64");
  const path = locate(`native/inferprobe-linux-${ARCHITECTURES[arch]}`);
  if (exists(path)) return path;
  throw new InputError("arch", "this build holds no static binary for it; a release's tarball holds both");
}
