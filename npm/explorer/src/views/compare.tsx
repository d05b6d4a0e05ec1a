import { InputError, type Recovery, sweep } from "inferprobe";
import { useMemo, useState } from "preact/hooks";
import { count, orRefusal, roughly, time } from "../format.js";
import { PolicyName, VerdictBadge } from "../parts/labels.js";
import { Frame, Plot } from "../parts/plot.js";
import { Select } from "../parts/select.js";
import type { Checked } from "../policy.js";
import { OUTAGES, type OutageKey, REPLIES } from "../replies.js";

const POINTS = 200;

interface Curve {
  policy: Checked;
  points: Recovery[];
}

function Summary({ curve: { policy, points }, outage }: { curve: Curve; outage: OutageKey }) {
  // The last outage outlasts every deadline, so it shows when the policy gives up.
  const { elapsedMs, requests } = points.at(-1) as Recovery;
  const lagMs = Math.max(...points.map((point) => point.lagMs ?? 0));
  const { deadlineMs, parentTimeoutMs } = policy.budget;
  const early = elapsedMs < deadlineMs / 2;
  return (
    <div class={`summary ${policy.letter}`}>
      <PolicyName policy={policy} />
      <p>
        {early ? "Gives up on" : "Keeps trying"} {OUTAGES[outage]} {early ? "after" : "for"}{" "}
        <strong>{roughly(elapsedMs)}</strong>, {early ? "although its budget is" : "within a budget of"}{" "}
        <strong>{time(parentTimeoutMs)}</strong>.
      </p>
      <small>
        At most {count(requests, "request")}. {lagMs > 0 && `Longest lag plotted: ${roughly(lagMs)}.`}
      </small>
    </div>
  );
}

function Verdicts({ curve: { policy, points } }: { curve: Curve }) {
  const starts = points.flatMap(({ verdict }, index) =>
    verdict === points[index - 1]?.verdict ? [] : [{ verdict, index }],
  );
  const words = starts.map(({ verdict, index }) => `${verdict} from ${time(points[index]?.outageMs ?? 0)}`);
  return (
    <div class="band" role="img" aria-label={`${policy.name}: ${words.join(", ")}`}>
      <span class={`policy ${policy.letter}`}>
        <b>{policy.letter}</b>
      </span>
      {starts.map(({ verdict, index }, at) => {
        const length = (starts[at + 1]?.index ?? POINTS) - index;
        return (
          <span key={index} class={verdict} style={{ width: `${(100 * length) / POINTS}%` }}>
            {length > POINTS / 4 && verdict}
          </span>
        );
      })}
    </div>
  );
}

function Plots({ curves }: { curves: Curve[] }) {
  const [cursor, setCursor] = useState(30);
  const lengthAt = (index: number) => curves[0]?.points[index]?.outageMs ?? 0;
  const axis = { spanMs: lengthAt(POINTS - 1), cursor: cursor / (POINTS - 1) };
  const series = (field: "lagMs" | "requests") =>
    curves.map(({ policy, points }) => ({
      letter: policy.letter,
      values: points.map((point) => point[field]),
    }));
  return (
    <>
      <div class="plots">
        <Frame title="Verdict, by the outage's length" axis={axis}>
          {curves.map((curve) => (
            <Verdicts key={curve.policy.letter} curve={curve} />
          ))}
        </Frame>
        <Plot title="Lag after recovery, where ready" axis={axis} series={series("lagMs")} label={time} />
        <Plot
          title="Requests sent (log scale)"
          axis={axis}
          series={series("requests")}
          label={String}
          logarithmic
        />
      </div>
      <div class="readout">
        <label>
          If the outage lasts <b>{time(lengthAt(cursor))}</b>
          <input
            type="range"
            max={POINTS - 1}
            value={cursor}
            aria-valuetext={time(lengthAt(cursor))}
            onInput={(event) => setCursor(event.currentTarget.valueAsNumber)}
          />
        </label>
        {curves.map(({ policy, points }) => {
          const { verdict, lagMs, elapsedMs, requests } = points[cursor] as Recovery;
          return (
            <p key={policy.letter}>
              <PolicyName policy={policy} /> <VerdictBadge verdict={verdict} />{" "}
              {lagMs === null ? `at ${time(elapsedMs)}` : `${time(lagMs)} after recovery`},{" "}
              {count(requests, "request")}
            </p>
          );
        })}
      </div>
    </>
  );
}

interface Props {
  policies: Checked[];
  outage: OutageKey;
  onChange: (outage: OutageKey) => void;
}

export function Compare({ policies, outage, onChange }: Props) {
  const curves = useMemo(() => {
    const longestMs = Math.max(...policies.map(({ budget }) => budget.deadlineMs));
    const stepMs = Math.ceil((longestMs * 1.1) / (POINTS - 1) / 10) * 10;
    const lengthsMs = Array.from({ length: POINTS }, (_, index) => index * stepMs);
    return orRefusal(() =>
      policies.map((policy) => ({ policy, points: sweep(policy.spec, REPLIES[outage].reply, lengthsMs) })),
    );
  }, [policies, outage]);
  return (
    <section id="compare" aria-labelledby="compare-title">
      <div class="heading">
        <h2 id="compare-title">Two policies against an outage</h2>
        <Select label="The outage is" value={outage} options={OUTAGES} onChange={onChange} />
      </div>
      {curves instanceof InputError ? (
        <p class="notice">This cannot be plotted: {curves.problem}.</p>
      ) : (
        <>
          <div class="pair">
            {curves.map((curve) => (
              <Summary key={curve.policy.letter} curve={curve} outage={outage} />
            ))}
          </div>
          <Plots curves={curves} />
        </>
      )}
    </section>
  );
}
