// A report's attempts, as rows that say no more than the report knows.
import type { Attempt } from "inferprobe";

/** Up to so many entries are read one by one. */
const MAX_SINGLE_ROWS = 6;
/** A report lists so many attempts as they came. Later ones share an entry with all others of their cause. */
const LISTED_IN_ORDER = 10;

/** One entry of a report, or neighbours that differ only in their times. */
export interface Row {
  attempt: Attempt;
  count: number;
  waitMs: number;
  /** The number and the start of its first attempt, where the report tells them. */
  place?: { first: number; startMs: number };
}

/** A folded entry holds sums of times, and the other details of its last attempt. */
export const isFolded = ({ count = 1 }: Attempt) => count > 1;

const likenessOf = ({ cause, reason, step, httpStatus, hop, retryAfterMs, decision }: Attempt) =>
  JSON.stringify([cause, reason, step, httpStatus, hop, retryAfterMs, decision]);

/** The entries whose attempts may have taken turns, so that their order is lost. */
function unorderedOf(attempts: Attempt[]): Set<Attempt> {
  const late = attempts.slice(LISTED_IN_ORDER);
  const last = late.at(-1);
  if (last && !isFolded(last)) late.pop();
  return new Set(late.length > 1 && late.some(isFolded) ? late : []);
}

export function rowsOf(attempts: Attempt[]): Row[] {
  const unordered = unorderedOf(attempts);
  const canShare = (attempt: Attempt) => attempts.length > MAX_SINGLE_ROWS && !isFolded(attempt);
  const rows: Row[] = [];
  let first = 1;
  let startMs = 0;
  for (const attempt of attempts) {
    const { count = 1, durationMs, waitMs } = attempt;
    const before = rows.at(-1);
    const isAlike = before && likenessOf(before.attempt) === likenessOf(attempt);
    if (isAlike && canShare(before.attempt) && canShare(attempt) && !unordered.has(attempt)) {
      before.count += 1;
      before.waitMs += waitMs;
    } else {
      rows.push({ attempt, count, waitMs, place: unordered.has(attempt) ? undefined : { first, startMs } });
    }
    first += count;
    startMs += durationMs + waitMs;
  }
  return rows;
}
