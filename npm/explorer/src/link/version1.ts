// Links of version 1, which named a scenario or ready-made replies where an incident now has its own.
import { SECOND, time } from "../format.js";
import { OUTAGES, type OutageKey, REPLIES, type ReplyKey } from "../incident/catalogue.js";
import { MAX_REPLIES, type ReplyDraft } from "../incident/reply.js";
import { arePolicies, keyOf, listOf, objectOf } from "./shape.js";
import { FIRST_STATE, type State } from "./state.js";

interface Script {
  scenario: keyof typeof SCENARIOS;
  seconds: number;
  steps: ReplyKey[];
}

interface Version1 {
  policies: State["policies"];
  outage: OutageKey;
  script: Script;
}

const until = (key: ReplyKey, { seconds }: Script): ReplyDraft[] => [
  { ...REPLIES[key].reply, repeat: "until", until: time(seconds * SECOND) },
];

const SCENARIOS = {
  noRoute: (script: Script): ReplyDraft[] => until("noRoute", script),
  loading: (script: Script): ReplyDraft[] => until("loading", script),
  limited: (): ReplyDraft[] => [REPLIES.limited.reply],
  reasoning: (): ReplyDraft[] => [{ ...REPLIES.reasoning.reply, repeat: "times", times: "2" }],
  certificate: (): ReplyDraft[] => [{ ...REPLIES.certificate.reply, repeat: "forever" }],
  denied: (): ReplyDraft[] => [{ ...REPLIES.denied.reply, repeat: "forever" }],
  custom: (script: Script): ReplyDraft[] => script.steps.map((key) => REPLIES[key].reply),
};

const isVersion1 = objectOf({
  policies: arePolicies,
  outage: keyOf(OUTAGES),
  script: objectOf({
    scenario: keyOf(SCENARIOS),
    seconds: (value) => typeof value === "number" && value >= 0,
    steps: listOf(keyOf(REPLIES), MAX_REPLIES),
  }),
});

export function fromVersion1(json: unknown): State | undefined {
  if (!isVersion1(json)) return undefined;
  const { policies, outage, script } = json as Version1;
  return { ...FIRST_STATE, policies, outage, incident: SCENARIOS[script.scenario](script) };
}
