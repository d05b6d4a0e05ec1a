// What the Rust bindings export. Arguments and results are JSON text.

/** WASM's objects can free their memory before the garbage collector would. */
interface Freeable {
  free?(): void;
}

export interface RawMachine extends Freeable {
  call(name: string, now: number, json: string): string;
  body(now: number, bytes: Uint8Array): number | null | undefined;
}

export interface RawJob extends Freeable {
  machine(index: number, seed: number): RawMachine;
}

/** What the WASM driver also needs of a job. The addon runs its own. */
export interface WasmJob extends RawJob {
  size(): number;
  concurrency(freeFiles?: number): number;
  route(index: number): string;
}

/** Targets that are being probed. */
export interface Running {
  readonly size: number;
  abort(): void;
}

export interface Binding {
  call(name: string, json: string): string;
  open(name: string, json: string): RawJob;
  /** Addon only. */
  start?(name: string, json: string, tellsAttempts: boolean, listener: (event: string) => void): Running;
  /** Addon only. */
  probeSync?(json: string, listener: (event: string) => void): void;
}
