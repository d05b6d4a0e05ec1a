// Node: the addon, else WASM on Node's own sockets.
import { locate } from "./assets.js";
import type { Binding } from "./binding.js";
import { builtin } from "./builtin.js";
import { loadWasm } from "./wasm.js";

export { socketTransports as transports } from "../transport/sockets.js";

function loadAddon(): Binding {
  const addon = { exports: {} };
  process.dlopen(addon, locate(`native/inferprobe.${process.platform}-${process.arch}.node`));
  return addon.exports as Binding;
}

export function load(): Binding {
  const loaders = Object.entries({ napi: loadAddon, wasm: loadWasm });
  const forced = process.env.INFERPROBE_BACKEND?.trim().toLowerCase();
  const errors: unknown[] = [];
  for (const [name, loader] of loaders) {
    try {
      if (!forced || forced === name) return loader();
    } catch (error) {
      errors.push(error);
    }
  }
  if (errors.length === 0) throw new Error("INFERPROBE_BACKEND must be napi or wasm");
  throw new Error(`inferprobe could not load its ${forced || "napi or wasm"} back end`, { cause: errors });
}

export const exists = (path: string): boolean => builtin("node:fs").existsSync(path);
