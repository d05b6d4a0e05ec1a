// The probe state machine, for the WASM driver and for callers with a transport of their own.
import { binding, checked, type Env, encode, fields, flatHeaders, type ResponseHeaders } from "./core.js";
import { InputError } from "./errors.js";
import type { RawMachine } from "./platform/binding.js";
import type { Fault, ProbeRequest, Progress, Step, TargetSpec } from "./types.js";

/** A step; `send` comes with the JSON body to POST. */
export type MachineStep = Exclude<Step, { do: "send" }> | (Extract<Step, { do: "send" }> & { body: string });

/**
 * One run against one endpoint. `now` is the milliseconds since the run began. Each `handle` method
 * returns the time until which to go on reading, or null once the attempt is judged.
 */
export class Machine {
  readonly #raw: RawMachine;
  /** What every attempt sends, and by which way. It holds the key. */
  get request(): ProbeRequest {
    return this.call("request", 0);
  }

  /** @internal */
  constructor(raw: RawMachine) {
    this.#raw = raw;
  }

  /** What to do next. An attempt whose time has run out is judged first. */
  poll(now: number): MachineStep {
    const [step, body] = this.call<[MachineStep, string | null]>("poll", now);
    return body === null ? step : Object.assign(step, { body });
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

export function openMachines(json: string, many: boolean): Machine[] {
  const seed = Math.floor(Math.random() * 2 ** 32);
  return checked(() => binding.open(json, many, seed)).map((raw) => new Machine(raw));
}

export function ambientEnv(): Env {
  return { ...globalThis.process?.env };
}

/** A state machine for `options`, to drive with a transport of your own. */
export function createMachine(options: TargetSpec & { env?: Env }): Machine {
  const { env = ambientEnv(), ...spec } = fields(options);
  return openMachines(encode(spec, env), false)[0] as Machine;
}
