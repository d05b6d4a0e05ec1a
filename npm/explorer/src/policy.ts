// A policy as it is typed into the form, and what the core makes of it.
import { type Budget, budget, InputError, type PolicySpec, type Preset } from "inferprobe";
import { orRefusal } from "./format.js";

export const FIELDS = {
  attempts: "Attempts",
  deadline: "Deadline",
  attemptTimeout: "Attempt timeout",
  doubleTimeout: "After a timeout",
  backoff: "Backoff",
  delay: "Delay",
  maxDelay: "Longest delay",
  jitter: "Jitter (0 to 1)",
  factor: "Exponential factor",
  overhead: "Overhead",
} as const;

export type Field = keyof typeof FIELDS;

/** A blank field keeps the preset's value. */
export type Draft = { preset: Preset } & Partial<Record<Field, string>>;

export interface Checked {
  letter: string;
  name: string;
  /** The fields that the core accepts. */
  spec: PolicySpec;
  budget: Budget;
  problems: Partial<Record<Field, string>>;
}

function typed(field: string, text: string): string | number | boolean {
  if (field === "doubleTimeout") return text === "true";
  return /^-?\d*\.?\d+$/.test(text) ? Number(text) : text;
}

/** Sets aside each field that the core refuses, so that all problems show and the rest can still be drawn. */
export function checkDraft({ preset, ...fields }: Draft, index: number): Checked {
  let given = Object.entries(fields).filter(([, text]) => text.trim());
  const problems: Checked["problems"] = {};
  for (;;) {
    const spec = {
      preset,
      ...Object.fromEntries(given.map(([field, text]) => [field, typed(field, text.trim())])),
    };
    const result = orRefusal(() => budget(spec));
    if (!(result instanceof InputError)) {
      const name = given.length ? `${preset}, edited` : preset;
      return { letter: "AB".charAt(index), name, spec, budget: result, problems };
    }
    const field = result.field.replace("policy.", "") as Field;
    problems[field] = result.problem;
    // The core may blame a blank field for what the others add up to.
    given = given.some(([name]) => name === field) ? given.filter(([name]) => name !== field) : [];
  }
}
