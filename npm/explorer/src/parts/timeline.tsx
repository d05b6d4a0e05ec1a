import { count, roughly, sum, time } from "../format.js";

const KINDS = {
  attempt: "failed attempt",
  answer: "answer",
  sleep: "sleep",
  folded: "many attempts",
  unlisted: "further attempts",
  spare: "unused",
  overhead: "overhead",
};

export interface Span {
  kind: keyof typeof KINDS;
  ms: number;
  /** What a folded span stands for. */
  holds?: { attempts: number; sleepMs: number };
}

/** More would be narrower than a pixel each. */
const MAX_SPANS = 60;

const attemptsIn = ({ kind, holds }: Span) => holds?.attempts ?? (kind === "attempt" ? 1 : 0);
const sleepIn = ({ kind, ms, holds }: Span) => holds?.sleepMs ?? (kind === "sleep" ? ms : 0);
const sleepPercent = (span: Span) => Math.round((100 * sleepIn(span)) / (span.ms || 1));

/** Folds the failed attempts and sleeps past the first few into one span. */
function foldTail(spans: Span[]): Span[] {
  const end = spans.findLastIndex((span) => attemptsIn(span) > 0 || span.kind === "sleep") + 1;
  const tail = spans.slice(MAX_SPANS, end);
  if (tail.length < 4) return spans;
  const holds = { attempts: sum(tail.map(attemptsIn)), sleepMs: sum(tail.map(sleepIn)) };
  const folded: Span = { kind: "folded", ms: sum(tail.map(({ ms }) => ms)), holds };
  return [...spans.slice(0, MAX_SPANS), folded, ...spans.slice(end)];
}

function describe(span: Span): string {
  if (!span.holds) return `${KINDS[span.kind]} ${time(span.ms)}`;
  return `${count(span.holds.attempts, "attempt")} in ${roughly(span.ms)} (${sleepPercent(span)}% sleep)`;
}

function Length({ ms }: { ms: number }) {
  const words = roughly(ms);
  return <span class={words.length > 5 ? "long" : undefined}>{words}</span>;
}

/** Spans on one time axis, which `scaleMs` fills; timelines with one scale can be compared. */
export function Timeline({ spans, scaleMs }: { spans: Span[]; scaleMs: number }) {
  const drawn = foldTail(
    spans.filter((span) => span.ms > 0 || attemptsIn(span) > 0 || span.kind === "answer"),
  );
  const folded = drawn.filter(({ holds }) => holds);
  return (
    <>
      <div class="timeline" role="img" aria-label={drawn.map(describe).join(", ")}>
        {drawn.map((span, index) => (
          <span
            key={index}
            class={span.kind}
            title={describe(span)}
            style={{ width: `${(100 * span.ms) / (scaleMs || 1)}%`, "--sleep": `${sleepPercent(span)}%` }}
          >
            {!span.holds && span.ms > scaleMs / 30 && <Length ms={span.ms} />}
          </span>
        ))}
      </div>
      {folded.length > 0 && <small>Striped: {folded.map(describe).join("; ")}.</small>}
    </>
  );
}

export function Legend({ kinds }: { kinds: Span["kind"][] }) {
  return (
    <ul class="legend">
      {kinds.map((kind) => (
        <li key={kind}>
          <i class={kind} /> {KINDS[kind]}
        </li>
      ))}
    </ul>
  );
}
