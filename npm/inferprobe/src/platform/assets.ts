// The files that ship beside the JavaScript.
import { builtin } from "./builtin.js";

export function locate(name: string): string {
  return builtin("node:url").fileURLToPath(new URL(name, import.meta.url));
}

export function wasmBytes(): Uint8Array {
  return builtin("node:fs").readFileSync(locate("inferprobe.wasm"));
}
