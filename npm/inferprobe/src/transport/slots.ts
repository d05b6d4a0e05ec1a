// Living within the process's limit on open files: past a third of it, connections wait their turn.
import { fileLimit } from "../platform/host.js";

/** Where the system does not say. Node raises its limit to at least this on macOS. */
const USUAL_LIMIT = 10_240;

let free: number | undefined;
const waiting = new Set<() => void>();

/** Calls `open` once another connection may be opened. Call the result once, to give up the place. */
export function takeSlot(open: () => void): () => void {
  free ??= Math.ceil((fileLimit() ?? USUAL_LIMIT) / 3);
  if (free > 0) {
    free--;
    open();
  } else {
    waiting.add(open);
  }
  return () => {
    if (!waiting.delete(open)) passOn();
  };
}

function passOn(): void {
  const [next] = waiting;
  if (next) {
    waiting.delete(next);
    next();
  } else {
    free = (free ?? 0) + 1;
  }
}
