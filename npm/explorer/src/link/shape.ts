// Checks that a link's JSON has the shape of the state. What its text means is for the core to judge.
import { CAUSE_LISTS, FIELDS } from "../design/draft.js";
import { OUTAGES } from "../incident/catalogue.js";
import { KINDS, MAX_REPLIES, REPEATS } from "../incident/reply.js";

export type Check = (value: unknown) => boolean;

export const isText: Check = (value) => typeof value === "string";

export const keyOf =
  (table: object): Check =>
  (value) =>
    typeof value === "string" && Object.hasOwn(table, value);

export const listOf =
  (isItem: Check, most: number): Check =>
  (value) =>
    Array.isArray(value) && value.length <= most && value.every(isItem);

/** An object with all of the `required` fields, and with no others but the `optional` ones. */
export const objectOf =
  (required: Record<string, Check>, optional: Record<string, Check> = {}): Check =>
  (value) => {
    if (typeof value !== "object" || value === null || Array.isArray(value)) return false;
    const checks = new Map(Object.entries({ ...required, ...optional }));
    return (
      Object.keys(required).every((name) => name in value) &&
      Object.entries(value).every(([name, field]) => checks.get(name)?.(field))
    );
  };

const each = (table: object, check: Check) =>
  Object.fromEntries(Object.keys(table).map((name) => [name, check]));

const isDraft = objectOf(
  { preset: (value) => value === "smoke" || value === "wait" },
  { ...each(FIELDS, isText), ...each(CAUSE_LISTS, listOf(isText, 200)) },
);

export const arePolicies: Check = (value) =>
  Array.isArray(value) && value.length === 2 && value.every(isDraft);

const isReply = objectOf(
  { kind: keyOf(KINDS), repeat: keyOf(REPEATS) },
  { status: isText, retryAfter: isText, body: isText, takes: isText, times: isText, until: isText },
);

export const isPartOfState = objectOf(
  {},
  {
    policies: arePolicies,
    editing: (value) => value === 0 || value === 1,
    outage: keyOf(OUTAGES),
    outageLength: isText,
    incident: listOf(isReply, MAX_REPLIES),
    find: isText,
  },
);
