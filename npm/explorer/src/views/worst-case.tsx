import type { Budget } from "inferprobe";
import { time } from "../format.js";
import { PolicyName } from "../parts/labels.js";
import { Legend, type Span, Timeline } from "../parts/timeline.js";
import type { Checked } from "../policy.js";

function spansOf({ attemptsMs, delaysMs, spareMs, policy }: Budget): Span[] {
  const run = attemptsMs.flatMap((ms, index): Span[] => [
    { kind: "attempt", ms },
    { kind: "sleep", ms: delaysMs[index] ?? 0 },
  ]);
  return [...run, { kind: "spare", ms: spareMs }, { kind: "overhead", ms: policy.overheadMs }];
}

export function WorstCase({ policies }: { policies: Checked[] }) {
  const scaleMs = Math.max(...policies.map(({ budget }) => budget.parentTimeoutMs));
  return (
    <section id="worst-case" aria-labelledby="worst-case-title">
      <div class="heading">
        <h2 id="worst-case-title">The worst case: every attempt times out</h2>
        <Legend kinds={["attempt", "sleep", "spare", "overhead"]} />
      </div>
      {policies.map((policy) => (
        <div key={policy.letter} class="budget">
          <p>
            <PolicyName policy={policy} /> <code class="sum">{policy.budget.arithmetic}</code>
            <small>
              deadline {time(policy.budget.deadlineMs)}, parent timeout {time(policy.budget.parentTimeoutMs)}
            </small>
          </p>
          <Timeline spans={spansOf(policy.budget)} scaleMs={scaleMs} />
        </div>
      ))}
    </section>
  );
}
