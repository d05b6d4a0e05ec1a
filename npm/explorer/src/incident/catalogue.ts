// Ready-made replies, outages and incidents. Links hold the keys of the first two, so none may change its meaning.
import type { ReplyDraft } from "./reply.js";

const fault = (kind: ReplyDraft["kind"]): ReplyDraft => ({ kind, repeat: "once" });

const response = (status: number, body?: object): ReplyDraft => ({
  kind: "response",
  repeat: "once",
  status: String(status),
  ...(body && { body: JSON.stringify(body) }),
});

export const REPLIES = {
  gateway: { label: "A gateway's error (502)", reply: response(502) },
  gatewayTimeout: { label: "A gateway's timeout (504)", reply: { ...response(504), takes: "30 s" } },
  loading: {
    label: "The model is loading (503)",
    reply: response(503, { error: { message: "Loading model" } }),
  },
  noRoute: {
    label: "The route is not up yet (503)",
    reply: response(503, { error: "cluster inference is not configured" }),
  },
  limited: { label: "A rate limit with a delay (429)", reply: { ...response(429), retryAfter: "8 s" } },
  limitedBlind: { label: "A rate limit with no delay (429)", reply: response(429) },
  noCredit: { label: "No credit (429)", reply: response(429, { error: { code: "insufficient_quota" } }) },
  badKey: { label: "A bad key (401)", reply: response(401) },
  noModel: { label: "An unknown model (404)", reply: response(404, { error: { code: "model_not_found" } }) },
  tokenField: {
    label: "max_tokens is rejected (400)",
    reply: response(400, { error: { code: "unsupported_parameter", param: "max_tokens" } }),
  },
  busy: { label: "An error inside a 200", reply: response(200, { error: { code: 502 } }) },
  reasoning: {
    label: "Reasoning fills the token cap",
    reply: {
      ...response(200, { choices: [{ message: { reasoning: "Hmm" }, finish_reason: "length" }] }),
      takes: "4 s",
    },
  },
  denied: { label: "The proxy denies it (403)", reply: { ...response(403), kind: "proxy" } },
  refused: { label: "The port refuses", reply: fault("refused") },
  dns: { label: "The name does not resolve", reply: fault("dns") },
  silence: { label: "No answer at all", reply: fault("silence") },
  reset: { label: "The connection is reset", reply: fault("reset") },
  certificate: { label: "A bad certificate", reply: fault("certificate") },
} satisfies Record<string, { label: string; reply: ReplyDraft }>;

export type ReplyKey = keyof typeof REPLIES;

/** The replies that a comparison may last for, each as the object of a sentence. */
export const OUTAGES = {
  refused: "a refusing port",
  dns: "an unknown host name",
  noRoute: "a route that is not up",
  loading: "a loading model",
  silence: "a silent server",
  gateway: "a gateway's 502",
  gatewayTimeout: "a 504 that takes 30 s",
  limited: "a 429 that asks for 8 s",
  limitedBlind: "a 429 with no delay",
  noModel: "an unknown model",
  badKey: "a refused key",
} satisfies Partial<Record<ReplyKey, string>>;

export type OutageKey = keyof typeof OUTAGES;

const until = (key: ReplyKey, time: string): ReplyDraft => ({
  ...REPLIES[key].reply,
  repeat: "until",
  until: time,
});
const times = (key: ReplyKey, times: string): ReplyDraft => ({
  ...REPLIES[key].reply,
  repeat: "times",
  times,
});

export const EXAMPLES = {
  restart: { label: "A server restarts", replies: [until("refused", "4 s"), until("loading", "40 s")] },
  noRoute: { label: "A route comes up late", replies: [until("noRoute", "8 s")] },
  overload: {
    label: "An overloaded gateway",
    replies: [REPLIES.gatewayTimeout.reply, REPLIES.gateway.reply, { ...response(503), retryAfter: "20 s" }],
  },
  limited: { label: "A rate limit", replies: [REPLIES.limited.reply] },
  reasoning: { label: "A reasoning model", replies: [times("reasoning", "2")] },
  denied: { label: "A proxy's denial", replies: [{ ...REPLIES.denied.reply, repeat: "forever" }] },
} satisfies Record<string, { label: string; replies: ReplyDraft[] }>;
