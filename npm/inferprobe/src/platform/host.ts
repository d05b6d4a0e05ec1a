// Node: the addon, else WASM, and the files of this machine.
import { locate } from "./assets.js";
import type { Binding } from "./binding.js";
import { builtin } from "./builtin.js";
import { loadWasm } from "./wasm.js";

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

/** No key is longer, even in UTF-16. */
const MAX_KEY_FILE_BYTES = 64 << 10;

/** A key file's text, or undefined. A pipe or a device is not read, since it could block the event loop. */
export function readKeyFile(path: string): string | undefined {
  const fs = builtin("node:fs");
  try {
    const file = fs.statSync(path);
    if (!file.isFile() || file.size > MAX_KEY_FILE_BYTES) return undefined;
    const bytes = fs.readFileSync(path);
    // PowerShell's `>` writes UTF-16.
    return new TextDecoder(bytes[0] === 0xff ? "utf-16le" : "utf-8").decode(bytes);
  } catch {
    // The error would quote the path, which may be a key in the wrong place.
    return undefined;
  }
}

/** This process's limit on open files, where the system says. Node has raised it already. */
export function fileLimit(): number | undefined {
  try {
    const limits = builtin("node:fs").readFileSync("/proc/self/limits", "utf8");
    return Number(limits.match(/open files +(\d+)/)?.[1]) || undefined;
  } catch {
    return undefined;
  }
}

/** How many more files this process may open, where the system says. */
export function freeFiles(): number | undefined {
  const limit = fileLimit();
  return limit && Math.max(0, limit - builtin("node:fs").readdirSync("/proc/self/fd").length);
}
