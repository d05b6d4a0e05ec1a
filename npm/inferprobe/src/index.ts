import { binding } from "./core.js";

/** Which build of the core is loaded. */
export const backend: "napi" | "wasm" = binding.start ? "napi" : "wasm";

export type { Env, ResponseHeaders } from "./core.js";
export { InputError } from "./errors.js";
export * from "./explain.js";
export { createMachine, type Machine, type MachineStep } from "./machine.js";
export * from "./policy.js";
export * from "./probe.js";
export * from "./sandbox.js";
export type {
  DiscoveryReport,
  FailureReport,
  ModelsReport,
  Policy,
  PolicySpec,
  ReadyReport,
  Report,
  StoredReport,
  TargetSpec,
  Targets,
  Wording,
} from "./shapes.js";
export type * from "./types.js";
