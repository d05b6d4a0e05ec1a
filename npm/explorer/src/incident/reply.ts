// A scripted reply as it is typed into the form, and as the simulator takes it.
import { InputError, type Reply, simulate } from "inferprobe";
import { SECOND } from "../format.js";
import { orRefusal, readDuration } from "../input.js";

export const MAX_REPLIES = 30;

/** What may happen to a request. Links hold these keys. */
export const KINDS = {
  response: { label: "an HTTP response", reply: {} },
  proxy: { label: "a proxy refuses", reply: { tunnel: true } },
  refused: { label: "the port refuses", reply: { fault: "refused" } },
  dns: { label: "the host is unknown", reply: { fault: "dns" } },
  silence: { label: "silence", reply: { fault: "timeout" } },
  reset: { label: "a connection reset", reply: { fault: "lost" } },
  certificate: { label: "a bad certificate", reply: { fault: "tls_certificate" } },
} satisfies Record<string, { label: string; reply: Reply }>;

export const REPEATS = { once: "once", times: "several times", until: "until a time", forever: "for ever" };

type TypedField = "status" | "retryAfter" | "body" | "takes" | "times" | "until";

export type ReplyDraft = { kind: keyof typeof KINDS; repeat: keyof typeof REPEATS } & Partial<
  Record<TypedField, string>
>;

export interface CheckedReply {
  /** Complete only if there is no problem. */
  reply: Reply;
  problems: Partial<Record<TypedField, string>>;
}

export const hasStatus = ({ kind }: ReplyDraft) => kind === "response" || kind === "proxy";

export function checkReply(draft: ReplyDraft): CheckedReply {
  const reply: Reply = { ...KINDS[draft.kind].reply };
  const problems: CheckedReply["problems"] = {};

  function wholeNumber(field: TypedField, example: number): number | undefined {
    const text = draft[field]?.trim() ?? "";
    if (/^\d{1,9}$/.test(text)) return Number(text);
    problems[field] = `expected a whole number, such as ${example}`;
    return undefined;
  }
  function duration(field: TypedField): number | undefined {
    const ms = readDuration(draft[field] ?? "");
    if (typeof ms === "number") return ms;
    problems[field] = ms.problem;
    return undefined;
  }

  if (hasStatus(draft)) {
    reply.status = wholeNumber("status", 503);
    const refusal = orRefusal(() => simulate({ attempts: 1 }, { steps: [{ status: reply.status }] }));
    if (refusal instanceof InputError) problems.status = refusal.problem;

    const retryAfterMs = draft.retryAfter?.trim() ? duration("retryAfter") : undefined;
    if (retryAfterMs !== undefined) reply.headers = { "retry-after": String(retryAfterMs / SECOND) };
    reply.body = draft.body;
  }
  if (draft.kind !== "silence" && draft.takes?.trim()) reply.takesMs = duration("takes");
  if (draft.repeat === "times") reply.times = wholeNumber("times", 3);
  if (draft.repeat === "until") reply.untilMs = duration("until");
  if (draft.repeat === "forever") reply.forever = true;
  return { reply, problems };
}
