// What a policy would do, worked out with no network and no waiting.
import { call, fields, flatHeaders, type ResponseHeaders } from "./core.js";
import { freeFiles } from "./platform/host.js";
import type { Given, Policy, Report, StoredReport, Targets, Wording } from "./shapes.js";
import type * as T from "./types.js";

/** The request that a response answers, and how to judge it. By default it is a plain chat completion. */
export interface RequestShape extends Given<Omit<T.Scenario, "steps" | "seed">>, Wording {
  /** A policy of your own, whose reaction is given beside the presets'. */
  policy?: Policy | undefined;
}

/** A response, a transport fault or a curl exit code. */
export interface ResponseInput
  extends RequestShape,
    Given<Pick<T.Reply, "status" | "body" | "tunnel" | "fault" | "curlExit">> {
  headers?: ResponseHeaders | undefined;
}

/** A policy's deadline, its parent timeout and its worst case; by default those of `smoke`. */
export function budget(policy?: Policy): T.Budget {
  return call("budget", policy);
}

/** The cost of `probeAll` on these targets, under this process's open-file limit. */
export function budgetAll(options: Targets & { concurrency?: number | undefined }): T.BatchBudget {
  const { concurrency, ...list } = fields(options);
  return call("budgetAll", list, concurrency, freeFiles());
}

/** Checks a policy, such as one from a file, and gives its fields in their usual spelling. */
export function readPolicy(policy: unknown): T.PolicySpec {
  const read = call<T.Policy>("readPolicy", policy);
  return typeof read === "string" ? { preset: read } : read;
}

/**
 * The cause of a response, and what each policy does about it. Text is read as people paste it: curl's
 * output, a client's error or a line of a log. Text that cannot decide throws an `InputError`.
 */
export function classifyResponse(response: ResponseInput | string, request?: RequestShape): T.Classification {
  if (typeof response === "string") {
    const { policy, audience, ...scenario } = fields(request ?? {});
    return call("classifyText", response, scenario, policy, audience);
  }
  const all: ResponseInput = { ...fields(request ?? {}), ...fields(response) };
  const { status, headers, body, tunnel, fault, curlExit, policy, audience, ...scenario } = all;
  const reply = { status, headers: flatHeaders(headers), body, tunnel, fault, curlExit };
  return call("classify", reply, scenario, policy, audience);
}

/** The report that `policy` would give on `scenario`. */
export function simulate(policy: Policy | undefined, scenario: Given<T.Scenario>, options?: Wording): Report {
  return call("simulate", policy, scenario, options?.audience);
}

/** How `policy` fares when `outage` lasts for each of the ascending lengths. */
export function sweep(
  policy: Policy | undefined,
  outage: Given<T.Reply>,
  lengthsMs: readonly number[],
): T.Recovery[] {
  return call("sweep", policy, outage, lengthsMs);
}

/** Bounds on how `policy` fares against `outage`, for every seed of its jitter, from runs of at most `maxRequests`. */
export function endurance(
  policy: Policy | undefined,
  outage: Given<T.Reply>,
  maxRequests: number,
): T.Endurance {
  return call("endurance", policy, outage, maxRequests);
}

/** Reads and checks one stored JSON report: of a probe, a list of models, a discovery or a denial. */
export function parseReport(text: string, options?: Wording): StoredReport | T.DenialReport {
  return call("parseReport", text, options?.audience);
}
