// What a link holds: the two policies and the scenarios. Pasted text is never part of it.
import { type Draft, FIELDS } from "./policy.js";
import {
  MAX_SECONDS,
  MAX_STEPS,
  OUTAGES,
  type OutageKey,
  REPLIES,
  SCENARIOS,
  type Script,
} from "./replies.js";

export interface State {
  policies: Draft[];
  outage: OutageKey;
  script: Script;
}

const PREFIX = "#v1=";
const MAX_HASH_LENGTH = 16_384;

const FIRST_VIEW: State = {
  policies: [{ preset: "smoke" }, { preset: "wait" }],
  outage: "refused",
  script: { scenario: "noRoute", seconds: 8, steps: ["gateway", "reset"] },
};

/** Chat programs cut a link at a closing bracket or quote, and encodeURIComponent leaves none of those in JSON. */
export const toHash = (state: State) => PREFIX + encodeURIComponent(JSON.stringify(state));

const isKey = (table: object, key: unknown) => typeof key === "string" && Object.hasOwn(table, key);

function isDraft({ preset, ...fields }: Draft): boolean {
  const known = Object.entries(fields).every(
    ([field, text]) => isKey(FIELDS, field) && typeof text === "string",
  );
  return known && (preset === "smoke" || preset === "wait");
}

function isState({ policies, outage, script: { scenario, seconds, steps } }: State): boolean {
  const timed = typeof seconds === "number" && seconds >= 0 && seconds <= MAX_SECONDS;
  const scripted = steps.length <= MAX_STEPS && steps.every((step) => isKey(REPLIES, step));
  return (
    policies.length === 2 &&
    policies.every(isDraft) &&
    isKey(OUTAGES, outage) &&
    isKey(SCENARIOS, scenario) &&
    timed &&
    scripted
  );
}

export function fromHash(hash: string): { state: State; problem?: string } {
  const refuse = (reason: string) => ({
    state: FIRST_VIEW,
    problem: `This link ${reason}, so the presets are shown.`,
  });
  if (!hash) return { state: FIRST_VIEW };
  if (hash.length > MAX_HASH_LENGTH) return refuse("is too long");
  if (/^#v\d+=/.test(hash) && !hash.startsWith(PREFIX)) return refuse("was made by a later version");
  try {
    const state = JSON.parse(decodeURIComponent(hash.slice(PREFIX.length)));
    if (hash.startsWith(PREFIX) && isState(state)) return { state };
  } catch {
    // Text that is no JSON, and JSON of another shape, are both broken links.
  }
  return refuse("is broken or cut short");
}
