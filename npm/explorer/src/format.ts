// Words for numbers and errors.
import { InputError } from "inferprobe";

export function time(ms: number): string {
  return ms > 0 && ms < 1000 ? `${Math.round(ms)} ms` : `${Math.round(ms) / 1000} s`;
}

/** A time for a sentence, where a millisecond more or less says nothing. */
export function roughly(ms: number): string {
  const unit = ms < 1000 ? 1 : ms < 20_000 ? 100 : 1000;
  return time(Math.round(ms / unit) * unit);
}

export const count = (number: number, noun: string) =>
  `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** What `work` gives, or the core's reason for refusing its input. */
export function orRefusal<T>(work: () => T): T | InputError {
  try {
    return work();
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}
