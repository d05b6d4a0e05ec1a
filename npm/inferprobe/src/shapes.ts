// What the generated types cannot say: that input may be loose, and what a verdict promises.
import type * as T from "./types.js";

/** `Value` as a caller may give it: any list may be readonly, and any optional field undefined. */
export type Given<Value> = Value extends readonly (infer Item)[]
  ? readonly Given<Item>[]
  : Value extends object
    ? { [Key in keyof Value]: Given<Value[Key]> | (undefined extends Value[Key] ? undefined : never) }
    : Value;

export type PolicySpec = Given<T.PolicySpec>;
export type Policy = T.Preset | PolicySpec;

export interface TargetSpec extends Given<Omit<T.TargetSpec, "url" | "headers">> {
  /** The server, its base URL or the API's full URL. */
  url?: string | URL | undefined;
  /** More headers to send. */
  headers?: Record<string, string | undefined> | undefined;
}

export interface Targets {
  /** The fields that every target has unless it gives its own. */
  defaults?: TargetSpec | undefined;
  /** What to probe. A target's name is by default its model. */
  targets: readonly TargetSpec[];
}

export interface Wording {
  /** Whose terms a hint uses: by default Node's options, or else the CLI's flags or a file's fields. */
  audience?: T.Audience | undefined;
}

/** The endpoint answered. */
export interface ReadyReport extends T.Report {
  verdict: "ready";
  cause: null;
  hint: null;
}

/** The endpoint did not answer, or the prober did not run. */
export interface FailureReport extends T.Report {
  verdict: Exclude<T.Verdict, "ready">;
  cause: T.Cause;
  hint: string;
}

/** The result of a run that went on to its end. */
export type Report = ReadyReport | FailureReport;

type ReadyWith<Field extends keyof T.Report> = ReadyReport & Required<Pick<T.Report, Field>>;

/** The result of `listModels`. */
export type ModelsReport = ReadyWith<"models"> | FailureReport;

/** The result of `discover`. */
export type DiscoveryReport = ReadyWith<"api" | "baseUrl" | "model" | "apis"> | FailureReport;

/** A report as it was stored. One whose run was interrupted may have no cause. */
export type StoredReport = T.Report;
