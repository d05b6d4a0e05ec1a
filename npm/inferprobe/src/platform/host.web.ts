// Browsers and other web runtimes: WASM, and no files.
export { loadWasm as load } from "./wasm.js";

export const exists = (_path: string): boolean => false;

export const readKeyFile = (_path: string): string | undefined => undefined;

export const freeFiles = (): number | undefined => undefined;
