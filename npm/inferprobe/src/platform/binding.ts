// What the Rust bindings export. Arguments and results are JSON text.

export interface RawMachine {
  call(name: string, now: number, json: string): string;
  body(now: number, bytes: Uint8Array): number | null | undefined;
  /** WASM only: frees its memory before the garbage collector would. */
  free?(): void;
}

export interface Binding {
  call(name: string, json: string): string;
  open(json: string, many: boolean, seed: number): RawMachine[];
  /** Addon only. */
  start?(
    json: string,
    many: boolean,
    attempts: boolean,
    listener: (event: string) => void,
  ): { abort(): void };
  /** Addon only. */
  probeSync?(json: string, listener: (event: string) => void): void;
}
