// Probing: on the native prober where the addon is loaded, else on the WASM driver.
import { binding, checked, type Env, encode, fields } from "./core.js";
import { type Listener, start } from "./driver.js";
import { abortError, InputError } from "./errors.js";
import type { DiscoveryReport, Given, ModelsReport, Report, TargetSpec, Targets } from "./shapes.js";
import { ambientEnv, encodeTarget, keyFiles } from "./surroundings.js";
import type { DenialReport, DenialSpec, Progress } from "./types.js";

export interface RunOptions {
  /** The variables to read in place of the process's own. */
  env?: Env | undefined;
  /** Ends the run, which then rejects with an `AbortError`. */
  signal?: AbortSignal | undefined;
}

export interface ProbeOptions extends Omit<TargetSpec, "models">, RunOptions {
  /** Called as each attempt ends. An error that it throws ends the run. */
  onAttempt?: ((attempt: Progress) => void) | undefined;
}

export interface ProbeAllOptions extends Targets, RunOptions {
  /** How many targets are probed at once. */
  concurrency?: number | undefined;
  /** Called as each target finishes. An error that it throws ends the run. */
  onReport?: ((report: Report, index: number) => void) | undefined;
}

export interface DeniedOptions extends Given<DenialSpec>, RunOptions {}

type Controls = Pick<ProbeOptions, "signal" | "onAttempt"> & Pick<ProbeAllOptions, "onReport">;

function checkControls({ signal, ...callbacks }: Controls): void {
  if (signal != null && typeof signal.addEventListener !== "function") {
    throw new InputError("signal", "expected an AbortSignal");
  }
  for (const [name, callback] of Object.entries(callbacks)) {
    if (callback != null && typeof callback !== "function") throw new InputError(name, "expected a function");
  }
  if (signal?.aborted) throw abortError(signal);
}

const fromJson = (listener: Listener) => (event: string) =>
  listener(...(JSON.parse(event) as Parameters<Listener>));

/** Runs the job that the core knows as `name`, and gives a result for each of its targets. */
function run<Result>(name: string, json: string, controls: Controls): Promise<Result[]> {
  checkControls(controls);
  const { signal, onAttempt, onReport } = controls;
  return new Promise((resolve, reject) => {
    const results: Result[] = [];
    let finished = 0;
    let isSettled = false;

    function settle(): void {
      if (isSettled) return;
      isSettled = true;
      signal?.removeEventListener("abort", onAbort);
      running.abort();
    }

    function fail(error: unknown): void {
      settle();
      reject(error);
    }

    const onAbort = () => fail(abortError(signal as AbortSignal));
    const listener: Listener = (index, attempt, report) => {
      if (isSettled) return;
      try {
        if (attempt) onAttempt?.(attempt);
        if (report) onReport?.(report as Report, index);
      } catch (error) {
        fail(error);
      }
      if (!report) return;
      results[index] = report as Result;
      if (++finished < running.size) return;
      settle();
      resolve(results);
    };
    const native = checked(() => binding.start?.(name, json, onAttempt != null, fromJson(listener)));
    const running = native ?? start(name, json, listener);
    signal?.addEventListener("abort", onAbort);
  });
}

async function runOne<Result>(name: string, options: ProbeOptions): Promise<Result> {
  const { env, signal, onAttempt, ...target } = fields(options);
  const [result] = await run<Result>(name, encodeTarget(target, env), { signal, onAttempt });
  return result as Result;
}

/** Probes one endpoint. A failed probe resolves with its report; only bad options and an abort reject. */
export function probe(options: ProbeOptions): Promise<Report> {
  return runOne("check", options);
}

/** Lists an endpoint's models, at no cost in tokens. */
export function listModels(options: ProbeOptions): Promise<ModelsReport> {
  return runOne("models", options);
}

/** Finds the base URL, API and key header under which an agent works at an endpoint. */
export function discover(options: ProbeOptions): Promise<DiscoveryReport> {
  return runOne("discover", options);
}

/** Finds out whether a URL is blocked from here, with one GET that carries no key. */
export async function denied(options: DeniedOptions): Promise<DenialReport> {
  const { env, signal, ...spec } = fields(options);
  const [report] = await run<DenialReport>("denied", encode(spec, env ?? ambientEnv([])), { signal });
  return report as DenialReport;
}

/** Probes many endpoints at once, and resolves with their reports in the order of `targets`. */
export async function probeAll(options: ProbeAllOptions): Promise<Report[]> {
  const { env, signal, onReport, concurrency, ...list } = fields(options);
  const targets = [list.defaults, list.targets].flat();
  const json = encode(list, env ?? ambientEnv(targets), keyFiles(targets), concurrency);
  return run("checkAll", json, { signal, onReport });
}

/** Probes one endpoint and blocks until it is done. It needs the addon. */
export function probeSync(options: Omit<ProbeOptions, "signal">): Report {
  const { env, signal, onAttempt, ...target } = fields<ProbeOptions>(options);
  checkControls({ signal, onAttempt });
  const { probeSync: native } = binding;
  if (!native) throw new Error("probeSync needs the native addon, and the back end is WASM; use probe");
  let result: unknown;
  const listener: Listener = (_, attempt, report) => {
    if (attempt) onAttempt?.(attempt);
    result = report;
  };
  checked(() => native(encodeTarget(target, env), fromJson(listener)));
  return result as Report;
}
