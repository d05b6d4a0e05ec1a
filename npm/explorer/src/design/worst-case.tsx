import type { Budget } from "inferprobe";
import { time } from "../format.js";
import { PolicyName } from "../parts/labels.js";
import { Legend, type Span, Timeline } from "../parts/timeline.js";
import type { Checked } from "./draft.js";

/** A budget lists no more attempts than this, and counts the time of the rest as spare. */
const MAX_LISTED = 10_000;

function spansOf({ attemptsMs, delaysMs, spareMs, policy }: Budget): Span[] {
  const run = attemptsMs.flatMap((ms, index): Span[] => [
    { kind: "attempt", ms },
    { kind: "sleep", ms: delaysMs[index] ?? 0 },
  ]);
  const goesOn = policy.attempts === null && attemptsMs.length === MAX_LISTED;
  return [
    ...run,
    { kind: goesOn ? "unlisted" : "spare", ms: spareMs },
    { kind: "overhead", ms: policy.overheadMs },
  ];
}

export function WorstCase({ policies }: { policies: Checked[] }) {
  const scaleMs = Math.max(...policies.map(({ budget }) => budget.parentTimeoutMs));
  const runs = policies.map((policy) => ({ policy, spans: spansOf(policy.budget) }));
  const kinds = new Set(
    runs.flatMap(({ spans }) => spans.filter(({ ms }) => ms > 0).map(({ kind }) => kind)),
  );
  return (
    <section id="worst-case" aria-labelledby="worst-case-title">
      <div class="heading">
        <h2 id="worst-case-title">The worst case: every attempt times out</h2>
        <Legend kinds={[...kinds]} />
      </div>
      {runs.map(({ policy, spans }) => (
        <div key={policy.letter} class="budget stack tight">
          <p>
            <PolicyName policy={policy} /> <code class="sum">{policy.budget.arithmetic}</code>
            <small>
              <span>deadline {time(policy.budget.deadlineMs)},</span>{" "}
              <span>parent timeout {time(policy.budget.parentTimeoutMs)}</span>
            </small>
          </p>
          <Timeline spans={spans} scaleMs={scaleMs} />
        </div>
      ))}
      <small>
        The parent timeout is the time to allow the prober's process: its deadline plus the overhead.
      </small>
    </section>
  );
}
