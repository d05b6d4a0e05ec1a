// Tests note here what they saw hold; docs/coverage.md is drawn from these notes.
import assert from "node:assert/strict";
import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { targetDir } from "./paths.mjs";

export const notesDir = join(targetDir, "coverage");

/** The targets of each tier. `wasm` is WASM on Node's sockets, `fetch` is the web build. */
export const TIERS = {
  conformance: ["native", "napi", "wasm"],
  wire: ["native", "napi", "wasm", "fetch"],
  real: ["native", "napi", "wasm"],
  browser: ["wasm"],
};

export const FEATURES = [
  ...["chat", "responses", "messages", "stream", "tools", "agent", "expect-model"],
  ...["smoke", "wait", "custom-policy", "budget", "server-delay", "bad-input"],
  ...["url-forms", "keys", "tls", "proxy", "secrecy", "abort"],
  ...["denied", "openclaw", "sandbox-command", "targets", "curl-smoke", "explorer"],
];

/** Call after a case's assertions, with the causes it saw and the `FEATURES` it used. */
export function covered(tier, target, items) {
  assert(TIERS[tier]?.includes(target), `unknown column ${tier}/${target}`);
  mkdirSync(notesDir, { recursive: true });
  const note = { tier, target, items: [...new Set(items.filter(Boolean))] };
  appendFileSync(join(notesDir, `${process.pid}.jsonl`), `${JSON.stringify(note)}\n`);
}
