// Figures over the outage's length. The drawing stretches, and its labels are HTML so that they do not.
import type { Recovery } from "inferprobe";
import type { ComponentChildren } from "preact";
import { number, roughly, time } from "../format.js";
import { toneOf } from "../parts/labels.js";
import { type Axis, roundTimeUp } from "./axis.js";
import type { Curve } from "./curve.js";

interface Props {
  curves: Curve[];
  axis: Axis;
  cursorMs: number | undefined;
}

function Frame({ title, axis, cursorMs, children }: Props & { title: string; children: ComponentChildren }) {
  const at = (ms: number) => ({ left: `${axis.percentOf(ms)}%` });
  return (
    <figure>
      <figcaption>{title}</figcaption>
      <div class="plot">
        {children}
        {cursorMs !== undefined && <i class="cursor" style={at(cursorMs)} />}
        {axis.ticksMs.map((ms) => (
          <span key={ms} class="x" style={at(ms)}>
            {ms === 60_000 ? "1 min" : time(ms)}
          </span>
        ))}
      </div>
    </figure>
  );
}

/** One policy's verdicts. Each stretch ends at the last length that was seen to give its verdict. */
function Band({ curve: { policy, points }, axis }: { curve: Curve; axis: Axis }) {
  const stretches = points
    .filter(({ verdict }, index) => verdict !== points[index + 1]?.verdict)
    .map(({ verdict, outageMs }) => ({ words: verdict as string, tone: toneOf(verdict), endMs: outageMs }));
  if (points.length < axis.lengthsMs.length) {
    stretches.push({ words: "not simulated", tone: "unlisted", endMs: axis.lengthsMs.at(-1) ?? 0 });
  }
  const description = stretches.map(({ words, endMs }) => `${words} up to ${roughly(endMs)}`).join(", ");
  return (
    <div class="band" role="img" aria-label={`${policy.name}: ${description}`}>
      <span class={`policy ${policy.letter}`}>
        <b>{policy.letter}</b>
      </span>
      {stretches.map(({ words, tone, endMs }, index) => {
        const width = axis.percentOf(endMs) - axis.percentOf(stretches[index - 1]?.endMs ?? 0);
        return (
          <span key={endMs} class={`stretch ${tone}`} style={{ width: `${width}%` }} title={words}>
            {width > 4 * words.length && words}
          </span>
        );
      })}
    </div>
  );
}

/** The vertical scale of a plot. */
interface Scale {
  /** Null leaves a gap in the line. */
  valueOf: (point: Recovery) => number | null;
  ticks: number[];
  label: (value: number) => string;
  percentOf: (value: number) => number;
}

function lagScale(points: Recovery[]): Scale {
  const top = roundTimeUp(Math.max(...points.map(({ lagMs }) => lagMs ?? 0)));
  return {
    valueOf: ({ lagMs }) => lagMs,
    ticks: [0, top / 2, top],
    label: time,
    percentOf: (ms) => (100 * ms) / top,
  };
}

function requestScale(points: Recovery[]): Scale {
  const most = Math.max(...points.map(({ requests }) => requests));
  const top = 100 ** Math.max(1, Math.ceil(Math.log10(most) / 2));
  return {
    valueOf: ({ requests }) => requests,
    ticks: [1, Math.sqrt(top), top],
    label: (requests) => (requests < 1e6 ? number(requests) : "1 M"),
    percentOf: (requests) => (100 * Math.log(requests)) / Math.log(top),
  };
}

function pathOf(points: Recovery[], axis: Axis, scale: Scale): string {
  let path = "";
  let command = "M";
  for (const point of points) {
    const value = scale.valueOf(point);
    if (value !== null) {
      const [x, y] = [axis.percentOf(point.outageMs), 100 - scale.percentOf(value)];
      // A line of no length makes a dot of a point that has no neighbour.
      path += `${command}${x.toFixed(2)},${y.toFixed(2)}h0`;
    }
    command = value === null ? "M" : "L";
  }
  return path;
}

function Lines({ scale, ...props }: Props & { title: string; scale: Scale }) {
  const label = `${props.title}; the slider below reads out each point`;
  return (
    <Frame {...props}>
      {scale.ticks.map((value) => (
        <span key={value} class="y" style={{ bottom: `${scale.percentOf(value)}%` }}>
          <span>{scale.label(value)}</span>
        </span>
      ))}
      <svg viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label={label}>
        {props.curves.map(({ policy: { letter }, points }) => (
          <path key={letter} class={letter} d={pathOf(points, props.axis, scale)} />
        ))}
      </svg>
    </Frame>
  );
}

export function Plots(props: Props) {
  const points = props.curves.flatMap((curve) => curve.points);
  return (
    <div class="plots">
      <Frame {...props} title="Verdict">
        {props.curves.map((curve) => (
          <Band key={curve.policy.letter} curve={curve} axis={props.axis} />
        ))}
      </Frame>
      <Lines {...props} title="Lag from recovery to ready" scale={lagScale(points)} />
      <Lines {...props} title="Requests sent (log scale)" scale={requestScale(points)} />
    </div>
  );
}
