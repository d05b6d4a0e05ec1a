import { count, time } from "../format.js";
import { TextField } from "../parts/fields.js";
import { PolicyName, VerdictBadge } from "../parts/labels.js";
import type { Comparison, Curve } from "./curve.js";
import { Plots } from "./plot.js";

function Reading({ curve: { policy, chosen } }: { curve: Curve }) {
  if (!chosen) {
    return (
      <p>
        <PolicyName policy={policy} /> was not simulated that far.
      </p>
    );
  }
  const { verdict, lagMs, elapsedMs, requests } = chosen;
  return (
    <p>
      <PolicyName policy={policy} /> <VerdictBadge verdict={verdict} />{" "}
      {lagMs === null ? `at ${time(elapsedMs)}` : `${time(lagMs)} after recovery`},{" "}
      {count(requests, "request")}
    </p>
  );
}

interface Props {
  comparison: Comparison;
  /** The outage's length, as typed. */
  length: string;
  onChange: (length: string) => void;
}

export function ByLength({ comparison: { curves, axis, lengthMs, lengthProblem }, length, onChange }: Props) {
  const isCut = curves.some(({ endurance }) => !endurance.complete);
  const hasJitter = curves.some(({ policy }) => policy.budget.policy.jitter > 0);
  return (
    <section id="by-length" aria-labelledby="by-length-title">
      <div class="heading">
        <h2 id="by-length-title">By the outage's length{axis.isLogarithmic && ", on a log scale"}</h2>
        {hasJitter && <small>These figures are for one draw of the jitter.</small>}
      </div>
      <Plots curves={curves} axis={axis} cursorMs={lengthMs} />
      {isCut && <small>The dashed stretch was not simulated: it takes too many requests.</small>}
      <div class="length">
        <TextField label="If the outage lasts" value={length} problem={lengthProblem} onInput={onChange} />
        <input
          type="range"
          aria-label="The outage's length"
          aria-valuetext={length}
          max={axis.lengthsMs.length - 1}
          value={axis.lengthsMs.findLastIndex((ms) => ms <= (lengthMs ?? 0))}
          onInput={(event) => onChange(time(axis.lengthsMs[event.currentTarget.valueAsNumber] ?? 0))}
        />
      </div>
      <div class="readout pair">
        {lengthMs !== undefined && curves.map((curve) => <Reading key={curve.policy.letter} curve={curve} />)}
      </div>
    </section>
  );
}
