// Lines over the outage's length. The drawing stretches, and its labels are HTML so that they do not.
import type { ComponentChildren } from "preact";
import { time } from "../format.js";

/** The least of 1, 2, 5, 10, 20, ... that is at least `value`. */
export function roundUp(value: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(value, 1)));
  return power * ([1, 2, 5].find((step) => step * power >= value) ?? 10);
}

export interface Axis {
  spanMs: number;
  /** Where the cursor stands, from 0 to 1. */
  cursor: number;
}

export function Frame({ title, axis, children }: { title: string; axis: Axis; children: ComponentChildren }) {
  const step = roundUp(axis.spanMs / 5);
  const ticks = Array.from({ length: Math.floor(axis.spanMs / step) + 1 }, (_, index) => index * step);
  return (
    <figure>
      <figcaption>{title}</figcaption>
      <div class="plot">
        {children}
        <i class="cursor" style={{ left: `${100 * axis.cursor}%` }} />
        {ticks.map((ms) => (
          <span key={ms} class="x" style={{ left: `${(100 * ms) / axis.spanMs}%` }}>
            {time(ms)}
          </span>
        ))}
      </div>
    </figure>
  );
}

interface Props {
  title: string;
  axis: Axis;
  /** Evenly spaced values; null leaves a gap. */
  series: { letter: string; values: (number | null)[] }[];
  label: (value: number) => string;
  logarithmic?: boolean;
}

export function Plot({ title, axis, series, label, logarithmic }: Props) {
  const most = Math.max(1, ...series.flatMap(({ values }) => values.map((value) => value ?? 0)));
  const top = logarithmic ? 100 ** Math.max(1, Math.ceil(Math.log10(most) / 2)) : roundUp(most);
  const height = (value: number) => 100 * (logarithmic ? Math.log(value) / Math.log(top) : value / top);
  const ticks = logarithmic ? [1, Math.sqrt(top), top] : [0, top / 2, top];
  const path = (values: (number | null)[]) =>
    values
      .map((value, index) => {
        const move = (values[index - 1] ?? null) === null ? "M" : "L";
        return value === null
          ? ""
          : `${move}${((100 * index) / (values.length - 1)).toFixed(2)},${(100 - height(value)).toFixed(2)}h0`;
      })
      .join("");
  return (
    <Frame title={title} axis={axis}>
      {ticks.map((value) => (
        <span key={value} class="y" style={{ bottom: `${height(value)}%` }}>
          <span>{label(value)}</span>
        </span>
      ))}
      <svg
        viewBox="0 0 100 100"
        preserveAspectRatio="none"
        role="img"
        aria-label={`${title}; the slider below reads out each point`}
      >
        {series.map(({ letter, values }) => (
          <path key={letter} class={letter} d={path(values)} />
        ))}
      </svg>
    </Frame>
  );
}
