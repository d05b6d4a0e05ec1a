import { createRequire } from "node:module";

interface Builtins {
  "node:crypto": typeof import("node:crypto");
  "node:fs": typeof import("node:fs");
  "node:http": typeof import("node:http");
  "node:net": typeof import("node:net");
  "node:stream": typeof import("node:stream");
  "node:tls": typeof import("node:tls");
  "node:url": typeof import("node:url");
  "node:zlib": typeof import("node:zlib");
}

/** Loads one of Node's modules when it is first needed; a static import would slow every start. */
export const builtin: <Name extends keyof Builtins>(name: Name) => Builtins[Name] = createRequire(
  process.execPath,
);
