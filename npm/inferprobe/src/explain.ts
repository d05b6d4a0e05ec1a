// The words for each name that a report may hold.
import { call } from "./core.js";
import type { Wording } from "./shapes.js";
import type { Cause, Decision, Explanation, Reason, Warning } from "./types.js";

/** What a name in a report, a curl exit code or an HTTP status means, and what to try. */
export function explain(
  subject: Cause | Reason | Decision | Warning | `curl:${number}` | `http:${number}`,
  options?: Wording,
): Explanation {
  return call("explain", subject, options?.audience);
}

/** Every entry that fits a text such as `429`, `curl:56` or `rate limited`. */
export function search(text: string, options?: Wording): Explanation[] {
  return call("search", text, options?.audience);
}

/** Every cause, explained. */
export function causes(options?: Wording): Explanation[] {
  return call("explanations", "cause", options?.audience);
}

/** Every reason that refines a cause, but for the defects. */
export function reasons(options?: Wording): Explanation[] {
  return call("explanations", "reason", options?.audience);
}

/** Every departure from an API that breaks a client. */
export function defects(options?: Wording): Explanation[] {
  return call("explanations", "defect", options?.audience);
}

/** Everything that a policy may decide after an attempt. */
export function decisions(options?: Wording): Explanation[] {
  return call("explanations", "decision", options?.audience);
}

/** Every warning, but for the defects. */
export function warnings(options?: Wording): Explanation[] {
  return call("explanations", "warning", options?.audience);
}

/** The reason for a decision, in one line. */
export function explainDecision(decision: Decision): string {
  return call("explainDecision", decision);
}
