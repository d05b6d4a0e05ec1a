// Drives the state machine on WASM: it moves bytes and keeps time, as the native prober does.
import { type Machine, openMachines } from "./machine.js";
import { transports } from "./platform/host.js";
import { budgetAll } from "./policy.js";
import type { Transport } from "./transport/transport.js";
import type { Progress, Report } from "./types.js";

/** Hears of a target's attempt or, at its end, of its report. */
export type Listener = (index: number, attempt: Progress | null, report: Report | null) => void;

/** The longest that a timer can count. */
const MAX_TIMER_MS = 2 ** 31 - 1;

/** Runs one machine to its end. The result stops it. */
function drive(
  machine: Machine,
  send: Transport,
  tell: (attempt: Progress | null, report: Report | null) => void,
) {
  const began = performance.now();
  const now = () => performance.now() - began;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let wakeMs: number | undefined;
  let open: { close?: () => void } | undefined;
  let stopped = false;

  function wakeAt(untilMs: number): void {
    if (untilMs === wakeMs) return;
    clearTimeout(timer);
    wakeMs = untilMs;
    // The machine counts whole milliseconds; one more keeps a sleep from ever being short.
    timer = setTimeout(advance, Math.min(Math.ceil(untilMs - now()) + 1, MAX_TIMER_MS));
  }

  function close(): void {
    clearTimeout(timer);
    const attempt = open;
    open = wakeMs = undefined;
    attempt?.close?.();
  }

  function advance(): void {
    const step = machine.poll(now());
    wakeMs = undefined;
    if (step.do !== "read") close();
    const attempt = machine.takeAttempt();
    if (attempt) tell(attempt, null);
    if (stopped) return;
    if (step.do === "finished") tell(null, step.report);
    else wakeAt(step.untilMs);
    if (step.do === "send") begin(step.body);
  }

  function begin(body: string): void {
    const attempt: typeof open = {};
    open = attempt;
    /** Passes an event on, unless its attempt is over. */
    const pass = (handle: () => number | null) => {
      if (open !== attempt) return;
      const untilMs = handle();
      if (untilMs === null) advance();
      else wakeAt(untilMs);
    };
    attempt.close = send(body, {
      head: (status, headers, tunnel) => pass(() => machine.handleHead(now(), status, headers, tunnel)),
      body: (bytes) => pass(() => machine.handleBody(now(), bytes)),
      end: () => pass(() => machine.handleEnd(now())),
      fault: (fault, atProxy) => pass(() => machine.handleFault(now(), fault, atProxy)),
    });
  }

  advance();
  return () => {
    stopped = true;
    close();
  };
}

/** Starts the targets that `json` describes, as the addon's `start` does. */
export function start(json: string, many: boolean, listener: Listener): { abort(): void } {
  const machines = openMachines(json, many);
  const stops = new Map<number, () => void>();
  let [next, aborted] = [0, false];
  const abort = () => {
    if (aborted) return;
    aborted = true;
    for (const stop of stops.values()) stop();
    for (const machine of machines) machine.free();
  };
  try {
    const senders = machines.map(transports());
    const startNext = () => {
      const index = next++;
      const [machine, send] = [machines[index], senders[index]];
      if (aborted || !machine || !send) return;
      const tell = (attempt: Progress | null, report: Report | null) => {
        listener(index, attempt, report);
        if (report && stops.delete(index)) startNext();
      };
      stops.set(index, drive(machine, send, tell));
    };
    const [list, , asked] = many ? JSON.parse(json) : [];
    const concurrency = many ? budgetAll({ ...list, concurrency: asked }).concurrency : 1;
    while (next < Math.min(concurrency, machines.length)) startNext();
  } catch (error) {
    abort();
    throw error;
  }
  return { abort };
}
