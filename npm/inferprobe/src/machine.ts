// The probe state machine, for the WASM driver and for callers with a transport of their own.
import { binding, checked, type Env, encode, fields, flatHeaders, type ResponseHeaders } from "./core.js";
import { InputError } from "./errors.js";
import type { RawJob, RawMachine } from "./platform/binding.js";
import type { Report, TargetSpec } from "./shapes.js";
import { encodeTarget } from "./surroundings.js";
import type { Fault, ProbeRequest, Progress, Step } from "./types.js";

/** What to do next. A `send` step holds the whole request. */
export type MachineStep = Exclude<Step, { do: "finished" }> | { do: "finished"; report: Report };

/**
 * One run against one endpoint. `now` is the milliseconds since the run began. Each `handle` method
 * returns the time until which to go on reading, or null once the request is judged.
 */
export class Machine {
  readonly #raw: RawMachine;
  /** The next request, and the way to its server. It holds the key. */
  get request(): ProbeRequest {
    return this.call("request", 0);
  }

  /** @internal */
  constructor(raw: RawMachine) {
    this.#raw = raw;
  }

  /** What to do next. An attempt whose time has run out is judged first. */
  poll(now: number): MachineStep {
    return this.call("poll", now);
  }

  /** The response's head has come; `tunnel` if it is a proxy's refusal of CONNECT. */
  handleHead(now: number, status: number, headers?: ResponseHeaders, tunnel?: boolean): number | null {
    return this.call("head", now, status, flatHeaders(headers), tunnel, Date.now());
  }

  /** More of the body has come. */
  handleBody(now: number, bytes: Uint8Array | string): number | null {
    const data = typeof bytes === "string" ? new TextEncoder().encode(bytes) : bytes;
    if (!ArrayBuffer.isView(data)) throw new InputError("bytes", "expected a Uint8Array or a string");
    return checked(() => this.#raw.body(time(now), data)) ?? null;
  }

  /** The body has ended cleanly. */
  handleEnd(now: number): null {
    return this.call("end", now);
  }

  /** The transport has failed; `atProxy` if that was on the way to the proxy or in opening its tunnel. */
  handleFault(now: number, fault: Fault, atProxy?: boolean): null {
    return this.call("fault", now, fault, atProxy);
  }

  /** The attempt that ended since the last call, if one did. */
  takeAttempt(): Progress | null {
    return this.call("progress", 0);
  }

  /** @internal */
  call<T>(name: string, now: number, ...values: unknown[]): T {
    return JSON.parse(checked(() => this.#raw.call(name, time(now), encode(...values))));
  }

  /** @internal */
  free(): void {
    this.#raw.free?.();
  }
}

/** WASM would coerce what the addon refuses; both refuse NaN alike. */
const time = (now: unknown): number => (typeof now === "number" ? now : Number.NaN);

/** Reads the arguments of the job that the core knows as `name`. */
export const openJob = (name: string, json: string): RawJob => checked(() => binding.open(name, json));

export const machineOf = (job: RawJob, index: number): Machine =>
  new Machine(job.machine(index, Math.floor(Math.random() * 2 ** 32)));

/** A state machine for `options`, to drive with a transport of your own. */
export function createMachine(options: TargetSpec & { env?: Env | undefined }): Machine {
  const { env, ...target } = fields(options);
  const job = openJob("check", encodeTarget(target, env));
  const machine = machineOf(job, 0);
  job.free?.();
  return machine;
}
