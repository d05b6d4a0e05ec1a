// The files that ship beside the JavaScript.
import { builtin } from "./builtin.js";

export function locate(name: string): string {
  return builtin("node:path").join(import.meta.dirname, name);
}

export function wasmBytes(): Uint8Array {
  return builtin("node:fs").readFileSync(locate("inferprobe.wasm"));
}
