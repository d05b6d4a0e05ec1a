// The axis of the outage's length, which all plots and the slider share.
import { DAY, HOUR, MINUTE, SECOND } from "../format.js";

const STEPS = 200;
/** Past this, a linear axis would squeeze the first seconds, where short policies differ, into a pixel. */
const LONGEST_LINEAR_MS = 15 * MINUTE;

export interface Axis {
  isLogarithmic: boolean;
  /** The lengths that are simulated, ascending from 0. */
  lengthsMs: number[];
  ticksMs: number[];
  /** Where a length stands, from 0 to 100. */
  percentOf: (ms: number) => number;
}

const ROUND_TIMES = [
  ...[2, 10, 20, 50, 100, 200, 500],
  ...[1, 2, 5, 10, 20, 30].map((seconds) => seconds * SECOND),
  ...[1, 2, 4, 10, 20, 30].map((minutes) => minutes * MINUTE),
  ...[1, 2, 4, 12].map((hours) => hours * HOUR),
  ...[1, 2, 4, 10].map((days) => days * DAY),
];

/** The least round time that is at least `ms`. */
export const roundTimeUp = (ms: number) => ROUND_TIMES.find((round) => round >= ms) ?? 30 * DAY;

const twoDigits = (value: number) => Math.ceil(Number(value.toPrecision(2)));
const steps = Array.from({ length: STEPS + 1 }, (_, step) => step);

function linear(spanMs: number): Axis {
  const stepMs = twoDigits(spanMs / STEPS);
  const endMs = STEPS * stepMs;
  const tickMs = roundTimeUp(endMs / 4);
  return {
    isLogarithmic: false,
    lengthsMs: steps.map((step) => step * stepMs),
    ticksMs: [0, 1, 2, 3, 4].map((tick) => tick * tickMs).filter((ms) => ms <= endMs),
    percentOf: (ms) => 100 * Math.min(1, ms / endMs),
  };
}

function logarithmic(spanMs: number): Axis {
  const scaled = (ms: number) => Math.log1p(ms / SECOND);
  const lengthAt = (step: number) => twoDigits(SECOND * Math.expm1((step / STEPS) * scaled(spanMs)));
  const ticksMs = spanMs < DAY ? [0, 10 * SECOND, 2 * MINUTE, HOUR] : [0, MINUTE, HOUR, DAY];
  return {
    isLogarithmic: true,
    lengthsMs: [...new Set(steps.map(lengthAt))],
    ticksMs: ticksMs.filter((ms) => ms <= spanMs),
    percentOf: (ms) => 100 * Math.min(1, scaled(ms) / scaled(spanMs)),
  };
}

/** An axis that reaches a little past the longest deadline. */
export function axisFor(longestDeadlineMs: number): Axis {
  const spanMs = 1.1 * longestDeadlineMs;
  return longestDeadlineMs > LONGEST_LINEAR_MS ? logarithmic(spanMs) : linear(spanMs);
}
