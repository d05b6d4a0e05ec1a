// The core's pure functions.
import { call, fields, flatHeaders, type ResponseHeaders } from "./core.js";
import { freeFiles } from "./platform/host.js";
import type * as T from "./types.js";

/** The request that a response answers; by default a plain chat completion. */
export type RequestShape = Omit<T.Scenario, "steps" | "seed">;

/** A response, a transport fault or a curl exit code. */
export interface ResponseInput
  extends RequestShape,
    Pick<T.Reply, "status" | "body" | "tunnel" | "fault" | "curlExit"> {
  headers?: ResponseHeaders;
}

/** A policy's deadline, its parent timeout and its worst case; by default those of `smoke`. */
export function budget(policy?: T.Policy): T.Budget {
  return call("budget", policy);
}

/** The cost of `probeAll` on these targets, under this process's open-file limit. */
export function budgetAll(options: T.Targets & { concurrency?: number }): T.BatchBudget {
  const { concurrency, ...list } = fields(options);
  return call("budgetAll", list, concurrency, freeFiles());
}

/** A response's cause and what each preset does about it. Text is read as `curl -i` prints it, or as curl's exit. */
export function classifyResponse(response: ResponseInput): T.Classification;
export function classifyResponse(text: string, request?: RequestShape): T.Classification;
export function classifyResponse(response: ResponseInput | string, request?: RequestShape): T.Classification {
  if (typeof response === "string") return call("classifyText", response, request);
  const { api, model, stream, tools, expectModel, headers, ...reply } = fields(response);
  return call(
    "classify",
    { ...reply, headers: flatHeaders(headers) },
    { api, model, stream, tools, expectModel },
  );
}

/** What a cause, a curl exit code or an HTTP status means, and what to try. */
export function explain(subject: T.Cause | `curl:${number}` | `http:${number}`): T.Explanation {
  return call("explain", subject);
}

/** Every cause, explained. */
export function causes(): T.Explanation[] {
  return call("causes");
}

/** The reason for a decision, in one line. */
export function explainDecision(decision: T.Decision): string {
  return call("explainDecision", decision);
}

/** The report that `policy` would give on `scenario`, with no network and no waiting. */
export function simulate(policy: T.Policy | undefined, scenario: T.Scenario): T.Report {
  return call("simulate", policy, scenario);
}

/** How `policy` fares when `outage` lasts for each of the ascending lengths. */
export function sweep(policy: T.Policy | undefined, outage: T.Reply, lengthsMs: number[]): T.Recovery[] {
  return call("sweep", policy, outage, lengthsMs);
}

/** Reads and checks one stored JSON report. */
export function parseReport(text: string): T.Report {
  return call("parseReport", text);
}
