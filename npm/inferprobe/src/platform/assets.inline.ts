// A bundle has no files beside it, so the WASM module travels inside the JavaScript.
// @ts-expect-error: the bundler turns this file into bytes.
import bytes from "../../dist/inferprobe.wasm";

export function locate(_name: string): string {
  throw new Error(
    "inferprobe was bundled, and its native files are not part of a bundle; mark it as external",
  );
}

export function wasmBytes(): Uint8Array {
  return bytes;
}
