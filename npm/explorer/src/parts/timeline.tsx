import { time } from "../format.js";

export interface Span {
  kind: "attempt" | "answer" | "sleep" | "spare" | "overhead";
  ms: number;
}

const KINDS = {
  attempt: "failed attempt",
  answer: "answer",
  sleep: "sleep",
  spare: "unused",
  overhead: "overhead",
};
/** More would be narrower than a pixel each. */
const MAX_SPANS = 120;

/** Spans on one time axis, which `scaleMs` fills; timelines with one scale can be compared. */
export function Timeline({ spans, scaleMs }: { spans: Span[]; scaleMs: number }) {
  const drawn = spans.filter(({ kind, ms }) => ms > 0 || kind === "attempt" || kind === "answer");
  const cut = drawn.splice(MAX_SPANS, drawn.length - MAX_SPANS - 2);
  if (cut.length)
    drawn.splice(MAX_SPANS, 0, { kind: "attempt", ms: cut.reduce((sum, { ms }) => sum + ms, 0) });
  const words = drawn.map(({ kind, ms }) => `${KINDS[kind]} ${time(ms)}`);
  return (
    <div class="timeline" role="img" aria-label={words.slice(0, 24).join(", ")}>
      {drawn.map(({ kind, ms }, index) => (
        <span
          key={index}
          class={kind}
          title={words[index]}
          style={{ width: `${(100 * ms) / (scaleMs || 1)}%` }}
        >
          {ms > 0.12 * scaleMs && time(ms)}
        </span>
      ))}
    </div>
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
