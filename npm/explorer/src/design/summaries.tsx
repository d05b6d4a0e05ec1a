import { count, roughly, time } from "../format.js";
import { OUTAGES, type OutageKey } from "../incident/catalogue.js";
import { Select } from "../parts/fields.js";
import { LeftOut, PolicyName } from "../parts/labels.js";
import type { Curve } from "./curve.js";

/** Every figure here is a bound from the core, and so holds whatever the jitter draws. */
function Summary({ curve: { policy, endurance }, outage }: { curve: Curve; outage: string }) {
  const { outlastsMs, mostRequests, complete } = endurance;
  const { deadlineMs, jitter } = policy.budget.policy;
  const isExact = complete && jitter === 0;
  const endsEarly = complete && outlastsMs < deadlineMs / 2;
  return (
    <div class={`summary ${policy.letter}`}>
      <PolicyName policy={policy} />
      {complete && mostRequests === 1 ? (
        <p>
          Gives up on {outage} after <strong>one request</strong>.
        </p>
      ) : (
        <p>
          Outlasts {outage} for {isExact ? "up to" : "at least"}{" "}
          <strong>{roughly(outlastsMs, Math.floor)}</strong>
          {endsEarly ? ", although its deadline is " : ", within a deadline of "}
          <strong>{time(deadlineMs)}</strong>.
        </p>
      )}
      <small>
        {complete
          ? `At most ${count(mostRequests, "request")}${jitter > 0 ? ", whatever its jitter" : ""}.`
          : `It may send ${count(mostRequests, "request")} by then, and the simulation stops there.`}
      </small>
      <LeftOut policy={policy} />
    </div>
  );
}

interface Props {
  curves: Curve[];
  outage: OutageKey;
  onChange: (outage: OutageKey) => void;
}

export function Summaries({ curves, outage, onChange }: Props) {
  return (
    <section id="summaries" aria-labelledby="summaries-title">
      <div class="heading">
        <h2 id="summaries-title">Two retry policies against an outage</h2>
        <Select label="The outage is" value={outage} options={OUTAGES} onChange={onChange} />
      </div>
      <div class="pair">
        {curves.map((curve) => (
          <Summary key={curve.policy.letter} curve={curve} outage={OUTAGES[outage]} />
        ))}
      </div>
    </section>
  );
}
