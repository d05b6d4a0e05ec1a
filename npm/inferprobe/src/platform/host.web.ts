// Browsers and other web runtimes: WASM on fetch.
export { fetchTransports as transports } from "../transport/fetch.js";
export { loadWasm as load } from "./wasm.js";

export const exists = (_path: string): boolean => false;

export const freeFiles = (): number | undefined => undefined;
