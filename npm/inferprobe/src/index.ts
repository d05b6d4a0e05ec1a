import { binding } from "./core.js";

/** Which build of the core is loaded. */
export const backend: "napi" | "wasm" = binding.start ? "napi" : "wasm";

export type { Env, ResponseHeaders } from "./core.js";
export { InputError } from "./errors.js";
export { createMachine, type Machine, type MachineStep } from "./machine.js";
export * from "./policy.js";
export * from "./probe.js";
export * from "./sandbox.js";
export type * from "./types.js";
