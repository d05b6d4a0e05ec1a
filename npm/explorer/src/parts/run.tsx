// A run: its verdict, its timeline, and each decision with its reason.
import { type Attempt, explainDecision, type StoredReport } from "inferprobe";
import { count, number, sum, time } from "../format.js";
import { VerdictBadge } from "./labels.js";
import { Term } from "./link.js";
import { Paged } from "./paged.js";
import { isFolded, type Row, rowsOf } from "./rows.js";
import { type Span, Timeline } from "./timeline.js";

function spansOf({ cause, count = 1, durationMs, waitMs }: Attempt): Span[] {
  if (count > 1)
    return [{ kind: "folded", ms: durationMs + waitMs, holds: { attempts: count, sleepMs: waitMs } }];
  return [
    { kind: cause ? "attempt" : "answer", ms: durationMs },
    { kind: "sleep", ms: waitMs },
  ];
}

function When({ row }: { row: Row }) {
  if (!row.place) {
    return (
      <span class="when">
        <b>{count(row.count, "later attempt")}</b>
      </span>
    );
  }
  const { first, startMs } = row.place;
  const isSingle = row.count === 1;
  return (
    <span class="when">
      <b>#{isSingle ? number(first) : `${number(first)}–${number(first + row.count - 1)}`}</b>{" "}
      {isSingle ? "at" : "from"} {time(startMs)}
    </span>
  );
}

function detailsOf(row: Row): string {
  const { httpStatus, reason, hop, step, retryAfterMs, durationMs, firstTokenMs } = row.attempt;
  const isSingle = row.count === 1;
  const details = [
    httpStatus !== null && `HTTP ${httpStatus}`,
    reason,
    hop && `at the ${hop}`,
    step && `in the step ${step}`,
    isSingle && durationMs > 0 && `took ${time(durationMs)}`,
    isSingle && firstTokenMs !== undefined && `first token in ${time(firstTokenMs)}`,
    retryAfterMs !== undefined && `the server asked for ${time(retryAfterMs)}`,
  ];
  const words = details.filter(Boolean).join(", ");
  return words && isFolded(row.attempt) ? `(the last: ${words})` : words;
}

function AttemptRow({ row }: { row: Row }) {
  const { cause, decision } = row.attempt;
  return (
    <li>
      <When row={row} />
      <span>
        <code>{cause ?? "answer"}</code> {detailsOf(row)}
        <small>
          {decision && explainDecision(decision)}
          {row.waitMs > 0 && ` Slept ${time(row.waitMs)}${row.count > 1 ? " in all" : ""}.`}
        </small>
      </span>
    </li>
  );
}

export function RunOutcome({ report }: { report: StoredReport }) {
  const requests = sum(report.attempts.map((attempt) => attempt.requests ?? attempt.count ?? 1));
  return (
    <p class="outcome">
      <VerdictBadge verdict={report.verdict} /> {report.cause && <Term name={report.cause} />} after{" "}
      {time(report.elapsedMs)} and {count(requests, "request")}
    </p>
  );
}

export function Attempts({ report, scaleMs = report.elapsedMs }: { report: StoredReport; scaleMs?: number }) {
  if (report.attempts.length === 0) return null;
  // One attempt that fills its own scale would be a bar that says nothing.
  const hasTimeline = report.attempts.length > 1 || scaleMs > report.elapsedMs;
  const rows = rowsOf(report.attempts);
  return (
    <>
      {hasTimeline && <Timeline spans={report.attempts.flatMap(spansOf)} scaleMs={scaleMs} />}
      <Paged items={rows} pageSize={50} noun="rows">
        {(shown) => (
          <ol class="decisions">
            {shown.map((row, index) => (
              <AttemptRow key={index} row={row} />
            ))}
          </ol>
        )}
      </Paged>
      {rows.some(({ place }) => !place) && (
        <small>Past the tenth, a report groups attempts by their cause, and does not keep their order.</small>
      )}
    </>
  );
}
