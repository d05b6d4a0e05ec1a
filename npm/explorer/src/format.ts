// Words for numbers and names.

import type { Wording } from "inferprobe";

/** Hints name the CLI's flags, since most who come here have run it. */
export const FOR_CLI: Wording = { audience: "cli" };

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** A time to the millisecond, such as `250 ms`, `90 s` or `3 min 15 s`. The core reads it back. */
export function time(exactMs: number): string {
  const ms = Math.round(exactMs);
  if (ms > 0 && ms < SECOND) return `${ms} ms`;
  if (ms < 2 * MINUTE) return `${ms / SECOND} s`;
  const parts = [
    { amount: Math.floor(ms / DAY), unit: "d" },
    { amount: Math.floor((ms % DAY) / HOUR), unit: "h" },
    { amount: Math.floor((ms % HOUR) / MINUTE), unit: "min" },
    { amount: (ms % MINUTE) / SECOND, unit: "s" },
  ];
  return parts
    .filter(({ amount }) => amount > 0)
    .map(({ amount, unit }) => `${amount} ${unit}`)
    .join(" ");
}

function precisionOf(ms: number): number {
  if (ms < SECOND) return 1;
  if (ms < 20 * SECOND) return 100;
  return ms < HOUR ? SECOND : MINUTE;
}

/** A time for a sentence. A bound stays true if it is rounded with `Math.floor` or `Math.ceil`. */
export function roughly(ms: number, round = Math.round): string {
  const precision = precisionOf(ms);
  return time(round(ms / precision) * precision);
}

export const number = (amount: number) => amount.toLocaleString("en");

export const count = (amount: number, noun: string) => `${number(amount)} ${noun}${amount === 1 ? "" : "s"}`;

export const sum = (amounts: number[]) => amounts.reduce((total, amount) => total + amount, 0);
