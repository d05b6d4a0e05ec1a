// The one way into Rust: values go in as JSON, so that both back ends accept and refuse the same.
import { InputError } from "./errors.js";
import type { Binding } from "./platform/binding.js";
import { load } from "./platform/host.js";

export const binding: Binding = load();

/** JSON would turn these into null or drop them; no field takes a list of lists. */
const UNFIT = [[]];

function replacer(this: Record<string, unknown>, key: string, value: unknown): unknown {
  if (typeof value === "string" || typeof value === "boolean" || value == null) return value;
  if (typeof value === "number") return Number.isFinite(value) ? value : UNFIT;
  if (typeof value !== "object") return UNFIT;
  const original = this[key];
  if (original instanceof Uint8Array) return new TextDecoder().decode(original);
  // A Map or Headers would otherwise pass as an empty object.
  const pairs = !Array.isArray(value) && Symbol.iterator in value;
  return pairs ? Object.fromEntries(value as Iterable<[string, unknown]>) : value;
}

export function encode(...values: unknown[]): string {
  return JSON.stringify(values, replacer);
}

/** Runs a call of the binding, whose own errors are the JSON of a field and a problem. */
export function checked<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof Error && error.message.startsWith('["'))) throw error;
    throw new InputError(...(JSON.parse(error.message) as [string, string]));
  }
}

export function call<T>(name: string, ...values: unknown[]): T {
  return JSON.parse(checked(() => binding.call(name, encode(...values))));
}

/** Lets glue take its own fields off an options object, and leaves any other value for Rust to refuse. */
export function fields<T extends object>(value: T): T {
  if (typeof value === "object" && value !== null && !Array.isArray(value)) return value;
  throw new InputError("", "expected an object");
}

export type Env = Record<string, string | undefined>;

/** Response headers as fetch or Node gives them. */
export type ResponseHeaders =
  Iterable<readonly [string, string]> | Record<string, string | readonly string[] | undefined>;

export function flatHeaders(headers: ResponseHeaders | undefined): unknown {
  if (typeof headers !== "object" || headers === null) return headers;
  const pairs = Symbol.iterator in headers ? [...headers] : Object.entries(headers);
  return Object.fromEntries(
    pairs.map(([name, value]) => [name, Array.isArray(value) ? value.join(", ") : value]),
  );
}
