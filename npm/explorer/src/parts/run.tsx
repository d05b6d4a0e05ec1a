// A report: its verdict, its timeline, and each decision with its reason.
import { type Attempt, explainDecision, type Report } from "inferprobe";
import { count, time } from "../format.js";
import { VerdictBadge } from "./labels.js";
import { type Span, Timeline } from "./timeline.js";

const MAX_ROWS = 200;

interface Row {
  first: number;
  last: number;
  startMs: number;
  waitMs: number;
  attempt: Attempt;
}

/** Neighbours with one cause and one decision share a row, once there are too many to read one by one. */
function rowsOf(attempts: Attempt[]): Row[] {
  const rows: Row[] = [];
  let startMs = 0;
  for (const attempt of attempts) {
    const before = rows.at(-1);
    const first = (before?.last ?? 0) + 1;
    const last = first + (attempt.count ?? 1) - 1;
    const repeats = before?.attempt.cause === attempt.cause && before.attempt.decision === attempt.decision;
    if (repeats && attempts.length > 6)
      Object.assign(before, { last, waitMs: before.waitMs + attempt.waitMs });
    else rows.push({ first, last, startMs, waitMs: attempt.waitMs, attempt });
    startMs += attempt.durationMs + attempt.waitMs;
  }
  return rows;
}

/** A folded entry holds sums, which are drawn as an even spread. */
function spansOf({ cause, count = 1, durationMs, waitMs }: Attempt): Span[] {
  const pieces = Math.min(count, 30);
  const pair: Span[] = [
    { kind: cause ? "attempt" : "answer", ms: durationMs / pieces },
    { kind: "sleep", ms: waitMs / pieces },
  ];
  return Array.from({ length: pieces }, () => pair).flat();
}

export function Run({ report, scaleMs = report.elapsedMs }: { report: Report; scaleMs?: number }) {
  const rows = rowsOf(report.attempts);
  return (
    <>
      <p class="outcome">
        <VerdictBadge verdict={report.verdict} /> {report.cause && <code>{report.cause}</code>} after{" "}
        {time(report.elapsedMs)} and {count(rows.at(-1)?.last ?? 0, "request")}
      </p>
      <Timeline spans={report.attempts.flatMap(spansOf)} scaleMs={scaleMs} />
      <ol class="decisions">
        {rows.slice(-MAX_ROWS).map(({ first, last, startMs, waitMs, attempt }) => (
          <li key={first}>
            <span class="when">
              {first === last ? `#${first} at` : `#${first}–${last} from`} {time(startMs)}
            </span>
            <span>
              <code>{attempt.cause ?? "answer"}</code>
              {attempt.httpStatus !== null && ` HTTP ${attempt.httpStatus}`}
              {waitMs > 0 && `, then ${time(waitMs)} of sleep${first === last ? "" : " in all"}`}
              <small>{attempt.decision && explainDecision(attempt.decision)}</small>
            </span>
          </li>
        ))}
      </ol>
      {report.hint && <p class="hint">Next: {report.hint}</p>}
    </>
  );
}
