// Typed text, as the core reads it.
import { budget, InputError } from "inferprobe";

/** What `work` gives, or the core's reason for refusing its input. */
export function orRefusal<T>(work: () => T): T | InputError {
  try {
    return work();
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}

/** A duration in milliseconds. It is read as a policy's delay, so the page takes what a policy file takes. */
export function readDuration(text: string): number | InputError {
  return orRefusal(() => budget({ attempts: 1, delay: text }).policy.delayMs);
}

export const isBareNumber = (text: string) => /^-?\d*\.?\d+$/.test(text);
