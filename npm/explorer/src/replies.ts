// What an endpoint may do, as the raw replies that the core is asked to judge. Links hold these keys.
import type { Reply } from "inferprobe";

const error = (fields: object) => ({ error: fields });

export const REPLIES = {
  refused: { label: "The port refuses", reply: { fault: "refused" } },
  noRoute: {
    label: "The route is not up yet (503)",
    reply: { status: 503, body: { error: "cluster inference is not configured" } },
  },
  loading: {
    label: "The model is loading (503)",
    reply: { status: 503, body: error({ message: "Loading model" }) },
  },
  gateway: { label: "A gateway's error (502)", reply: { status: 502 } },
  silence: { label: "No answer at all", reply: { fault: "timeout" } },
  reset: { label: "The connection is reset", reply: { fault: "lost" } },
  limited: {
    label: "A rate limit, retry after 8 s (429)",
    reply: { status: 429, headers: { "retry-after": "8" } },
  },
  limitedBlind: { label: "A rate limit with no delay (429)", reply: { status: 429 } },
  busy: { label: "An error inside a 200", reply: { status: 200, body: error({ code: 502 }) } },
  reasoning: {
    label: "Reasoning fills the token cap",
    reply: {
      status: 200,
      takesMs: 4000,
      body: { choices: [{ message: { reasoning: "Hmm" }, finish_reason: "length" }] },
    },
  },
  tokenField: {
    label: "max_tokens is rejected (400)",
    reply: { status: 400, body: error({ code: "unsupported_parameter", param: "max_tokens" }) },
  },
  noCredit: { label: "No credit (429)", reply: { status: 429, body: error({ code: "insufficient_quota" }) } },
  badKey: { label: "A bad key (401)", reply: { status: 401 } },
  certificate: { label: "A bad certificate", reply: { fault: "tls_certificate" } },
  denied: { label: "The proxy denies it (403)", reply: { status: 403, tunnel: true } },
} satisfies Record<string, { label: string; reply: Reply }>;

export type ReplyKey = keyof typeof REPLIES;

/** The replies that a comparison may last for, each as the object of a sentence. */
export const OUTAGES = {
  refused: "a refusing port",
  noRoute: "a route that is not up",
  loading: "a loading model",
  silence: "a silent server",
  limited: "a rate limit",
} satisfies Partial<Record<ReplyKey, string>>;

export type OutageKey = keyof typeof OUTAGES;

/** The ready-made scenarios. A `timed` one lasts for a chosen time; any other, for `times` attempts or for ever. */
export const SCENARIOS = {
  noRoute: { label: "The route comes up after a while", timed: true },
  loading: { label: "A model is loading", timed: true },
  limited: { label: "A rate limit", times: 1 },
  reasoning: { label: "A reasoning model", times: 2 },
  certificate: { label: "A bad certificate" },
  denied: { label: "A proxy denial" },
  custom: { label: "Attempts scripted one by one" },
} satisfies Record<string, { label: string; timed?: true; times?: number }>;

export interface Script {
  scenario: keyof typeof SCENARIOS;
  seconds: number;
  steps: ReplyKey[];
}

export const MAX_SECONDS = 86_400;
export const MAX_STEPS = 30;

export function stepsOf({ scenario, seconds, steps }: Script): Reply[] {
  if (scenario === "custom") return steps.map((key) => REPLIES[key].reply);
  const shape = SCENARIOS[scenario];
  const lasting =
    "timed" in shape
      ? { untilMs: Math.round(seconds * 1000) }
      : "times" in shape
        ? { times: shape.times }
        : { forever: true };
  return [{ ...REPLIES[scenario].reply, ...lasting }];
}
