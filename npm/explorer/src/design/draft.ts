// A policy as it is typed into the form, and what the core makes of it.
import { type Budget, budget, InputError, type PolicySpec, type Preset } from "inferprobe";
import { time } from "../format.js";
import { isBareNumber, orRefusal } from "../input.js";

/** The fields that hold one value, in the order of the form. */
export const FIELDS = {
  attempts: { label: "Attempts", type: "number" },
  deadline: { label: "Deadline", type: "duration" },
  attemptTimeout: { label: "Attempt timeout", type: "duration" },
  connectTimeout: { label: "Connect timeout", type: "duration" },
  doubleTimeout: { label: "After a timeout", type: "boolean" },
  overhead: { label: "Overhead", type: "duration" },
  backoff: { label: "Backoff", type: "name" },
  delay: { label: "Delay", type: "duration" },
  maxDelay: { label: "Longest delay", type: "duration" },
  jitter: { label: "Jitter (0 to 1)", type: "number" },
  factor: { label: "Exponential factor", type: "number" },
} as const;

export const CAUSE_LISTS = {
  retry: { label: "Retry" },
  alsoRetry: { label: "Also retry" },
} as const;

export type Field = keyof typeof FIELDS;
export type CauseList = keyof typeof CAUSE_LISTS;
type AnyField = Field | CauseList;

const ALL_FIELDS = { ...FIELDS, ...CAUSE_LISTS };

/** A blank or absent field keeps the preset's value. */
export type Draft = { preset: Preset } & Partial<Record<Field, string> & Record<CauseList, string[]>>;

export interface Checked {
  letter: "A" | "B";
  name: string;
  /** The fields that the core accepts. */
  spec: PolicySpec;
  budget: Budget;
  problems: Partial<Record<AnyField, string>>;
  /** The labels of the fields that were typed, but are not in `spec`. */
  leftOut: string[];
}

type Values = Partial<Record<AnyField, unknown>>;

function typedValue(field: Field, text: string): string | number | boolean {
  const { type } = FIELDS[field];
  if (type === "boolean") return text === "true";
  if (!isBareNumber(text)) return text;
  // A bare duration means seconds. An export says so, since a reader of JavaScript expects milliseconds.
  return type === "duration" ? `${text}s` : Number(text);
}

function valuesOf(draft: Draft): Values {
  const values: Values = {};
  for (const field of Object.keys(FIELDS) as Field[]) {
    const text = draft[field]?.trim();
    if (text) values[field] = typedValue(field, text);
  }
  if (draft.retry) values.retry = draft.retry;
  if (draft.alsoRetry?.length) values.alsoRetry = draft.alsoRetry;
  return values;
}

/** The field that an error names, out of a path such as `policy.retry[2]`. */
const fieldOf = (error: InputError) => error.field.replace(/^policy\.|\W\d+\W?$/g, "") as AnyField;

/** Sets aside each field that the core refuses, so that all problems show and the rest can still be drawn. */
export function checkDraft(draft: Draft, letter: Checked["letter"]): Checked {
  const { preset } = draft;
  const specOf = (values: Values) => ({ preset, ...values }) as PolicySpec;
  const check = (values: Values) => orRefusal(() => budget(specOf(values)));

  const values = valuesOf(draft);
  const name = Object.keys(values).length > 0 ? `${preset}, edited` : preset;
  const problems: Checked["problems"] = {};

  /** The core may name a blank field for what others add up to. This is the one without which it would not. */
  function culpritOf(error: InputError): AnyField {
    const given = Object.keys(values) as AnyField[];
    const mends = (field: AnyField) => {
      const without = check({ ...values, [field]: undefined });
      return !(without instanceof InputError) || without.message !== error.message;
    };
    return given.findLast(mends) ?? (given[0] as AnyField);
  }

  let result = check(values);
  while (result instanceof InputError) {
    const named = fieldOf(result);
    if (named in values) {
      problems[named] ??= result.problem;
      delete values[named];
    } else if (named === "deadline" && problems.deadline) {
      // Unlimited attempts need some deadline, so the preset's stands in for the mistyped one.
      values.deadline = time(budget(preset).deadlineMs);
    } else {
      const culprit = culpritOf(result);
      const subject = result.problem.startsWith("is ") ? `${ALL_FIELDS[named].label} ` : "";
      problems[culprit] = subject + result.problem;
      delete values[culprit];
    }
    result = check(values);
  }
  const leftOut = (Object.keys(problems) as AnyField[]).map((field) => ALL_FIELDS[field].label);
  return { letter, name, spec: specOf(values), budget: result, problems, leftOut };
}
