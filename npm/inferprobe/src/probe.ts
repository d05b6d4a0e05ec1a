// Probing: on the native prober where the addon is loaded, else on the WASM driver.
import { binding, checked, type Env, encode, fields } from "./core.js";
import { type Listener, start } from "./driver.js";
import { abortError, InputError } from "./errors.js";
import { ambientEnv } from "./machine.js";
import type { Progress, Report, TargetSpec, Targets } from "./types.js";

export interface ProbeOptions extends TargetSpec {
  model: string;
  /** The variables to read in place of the process's own. */
  env?: Env;
  /** Ends the probe, which then rejects with an `AbortError`. */
  signal?: AbortSignal;
  /** Called as each attempt ends. An error that it throws ends the probe. */
  onAttempt?: (attempt: Progress) => void;
}

export interface ProbeAllOptions extends Targets {
  /** How many targets are probed at once. */
  concurrency?: number;
  /** The variables to read in place of the process's own. */
  env?: Env;
  /** Ends the run, which then rejects with an `AbortError`. */
  signal?: AbortSignal;
  /** Called as each target finishes. An error that it throws ends the run. */
  onReport?: (report: Report, index: number) => void;
}

function checkControls(signal: unknown, name: string, callback: unknown): void {
  if (signal != null && typeof (signal as AbortSignal).addEventListener !== "function") {
    throw new InputError("signal", "expected an AbortSignal");
  }
  if (callback != null && typeof callback !== "function") throw new InputError(name, "expected a function");
  if ((signal as AbortSignal | undefined)?.aborted) throw abortError(signal as AbortSignal);
}

const fromJson = (listener: Listener) => (event: string) =>
  listener(...(JSON.parse(event) as Parameters<Listener>));

/** `count` is the length of a list of targets, or null for a single one. */
function run(
  json: string,
  count: number | null,
  signal: AbortSignal | undefined,
  attempts: boolean,
  watch: Listener,
) {
  return new Promise<Report[]>((resolve, reject) => {
    const reports = new Array<Report>(count ?? 1);
    let left = reports.length;
    const end = (settle: () => void) => {
      left = 0;
      signal?.removeEventListener("abort", onAbort);
      running.abort();
      settle();
    };
    const onAbort = () => end(() => reject(abortError(signal as AbortSignal)));
    const listener: Listener = (index, attempt, report) => {
      try {
        if (left > 0) watch(index, attempt, report);
      } catch (error) {
        end(() => reject(error));
      }
      if (report) reports[index] = report;
      if (report && --left === 0) end(() => resolve(reports));
    };
    const many = count !== null;
    const running =
      checked(() => binding.start?.(json, many, attempts, fromJson(listener))) ?? start(json, many, listener);
    signal?.addEventListener("abort", onAbort);
  });
}

/** Probes one endpoint. A failed probe resolves with its report; only bad options and an abort reject. */
export async function probe(options: ProbeOptions): Promise<Report> {
  const { env = ambientEnv(), signal, onAttempt, ...spec } = fields(options);
  checkControls(signal, "onAttempt", onAttempt);
  const watch: Listener = (_, attempt) => attempt && onAttempt?.(attempt);
  const [report] = await run(encode(spec, env), null, signal, onAttempt != null, watch);
  return report as Report;
}

/** Probes many endpoints at once, and resolves with their reports in the order of `targets`. */
export async function probeAll(options: ProbeAllOptions): Promise<Report[]> {
  const { env = ambientEnv(), signal, onReport, concurrency, ...list } = fields(options);
  checkControls(signal, "onReport", onReport);
  const watch: Listener = (index, _, report) => report && onReport?.(report, index);
  return run(
    encode(list, env, concurrency),
    Array.isArray(list.targets) ? list.targets.length : 0,
    signal,
    false,
    watch,
  );
}

/** Probes one endpoint and blocks until it is done. It needs the addon. */
export function probeSync(options: Omit<ProbeOptions, "signal">): Report {
  const { env = ambientEnv(), signal, onAttempt, ...spec } = fields<ProbeOptions>(options);
  checkControls(signal, "onAttempt", onAttempt);
  const { probeSync: native } = binding;
  if (!native) throw new Error("probeSync needs the native addon, and the back end is WASM; use probe");
  let last: Report | null = null;
  const listener: Listener = (_, attempt, report) => {
    if (attempt) onAttempt?.(attempt);
    last = report;
  };
  checked(() => native(encode(spec, env), fromJson(listener)));
  return last as unknown as Report;
}
