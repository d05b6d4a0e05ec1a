import { call, initSync, open } from "../../generated/inferprobe_wasm.js";
import { wasmBytes } from "./assets.js";
import type { Binding } from "./binding.js";

export function loadWasm(): Binding {
  initSync({ module: wasmBytes() as BufferSource });
  return { call, open };
}
