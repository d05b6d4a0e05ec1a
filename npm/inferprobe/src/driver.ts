// Drives the state machine on WASM: it moves bytes and keeps time, as the native prober does.
import { type Machine, openJob } from "./machine.js";
import { freeFiles } from "./platform/host.js";
import { transports } from "./platform/network.js";
import type { Exchange, Sink, Transport } from "./transport/transport.js";
import type { Outcome, ProbeRequest, Progress } from "./types.js";

/** Hears of a target's attempt or, at its end, of its report. */
export type Listener = (index: number, attempt: Progress | null, report: Outcome | null) => void;

/** The longest that a timer can count. */
const MAX_TIMER_MS = 2 ** 31 - 1;

/** One machine with its clock, which starts at once. */
class Run {
  readonly #began = performance.now();
  #timer: ReturnType<typeof setTimeout> | undefined;
  #wakeMs: number | undefined;
  #exchange: Exchange | undefined;
  #stopped = false;

  constructor(
    private readonly machine: Machine,
    private readonly transport: Transport,
    private readonly tell: (attempt: Progress | null, report: Outcome | null) => void,
  ) {}

  /** Does what the machine says next. No request is under way. */
  advance(): void {
    const step = this.machine.poll(this.#now());
    const attempt = this.machine.takeAttempt();
    if (attempt) this.tell(attempt, null);
    if (this.#stopped) return;
    if (step.do === "finished") this.tell(null, step.report);
    else this.#wakeAt(step.untilMs);
    if (step.do === "send") this.#send(step);
  }

  stop(): void {
    this.#stopped = true;
    this.#close();
  }

  #send(request: ProbeRequest): void {
    const { machine } = this;
    /** Passes an event on, unless its request is over. */
    const pass = (handle: (now: number) => number | null) => {
      if (this.#exchange !== exchange) return;
      const untilMs = handle(this.#now());
      if (untilMs !== null) return this.#wakeAt(untilMs);
      this.#close();
      this.advance();
    };
    const sink: Sink = {
      head: (status, headers, tunnel) => pass((now) => machine.handleHead(now, status, headers, tunnel)),
      body: (bytes) => pass((now) => machine.handleBody(now, bytes)),
      end: () => pass((now) => machine.handleEnd(now)),
      fault: (fault, atProxy) => pass((now) => machine.handleFault(now, fault, atProxy)),
    };
    const exchange = this.transport.send(request, sink);
    this.#exchange = exchange;
  }

  #wakeAt(untilMs: number): void {
    if (untilMs === this.#wakeMs) return;
    clearTimeout(this.#timer);
    this.#wakeMs = untilMs;
    // The machine counts whole milliseconds; one more keeps a sleep from ever being short.
    const delayMs = Math.ceil(Math.max(0, untilMs - this.#now())) + 1;
    this.#timer = setTimeout(() => this.#wake(untilMs), Math.min(delayMs, MAX_TIMER_MS));
  }

  #wake(untilMs: number): void {
    this.#wakeMs = undefined;
    // Node's timers count from the start of a turn, so after a long one they come early.
    if (this.#now() < untilMs) this.#wakeAt(untilMs);
    else if (this.#exchange) this.#exchange.expire();
    else this.advance();
  }

  #close(): void {
    clearTimeout(this.#timer);
    this.#wakeMs = undefined;
    const exchange = this.#exchange;
    this.#exchange = undefined;
    exchange?.close();
  }

  #now(): number {
    return performance.now() - this.#began;
  }
}

/** Each target's machine and transport. It throws for a route that cannot be honoured, before anything is sent. */
function prepare(name: string, json: string) {
  const job = openJob(name, json);
  const machines = Array.from({ length: job.size }, (_, index) => job.machine(index));
  const concurrency = job.size > 1 ? job.concurrency(freeFiles()) : 1;
  job.free();
  try {
    const transportOf = transports();
    const targets = machines.map((machine) => ({ machine, transport: transportOf(machine.request.route) }));
    return { targets, concurrency };
  } catch (error) {
    for (const machine of machines) machine.free();
    throw error;
  }
}

/** Starts the job that `name` and `json` describe, as the addon's `start` does. */
export function start(name: string, json: string, listener: Listener): { size: number; abort(): void } {
  const { targets, concurrency } = prepare(name, json);
  const running = new Set<Run>();
  let next = 0;

  function startNext(): void {
    const index = next++;
    const target = targets[index];
    if (!target) return;
    const { machine, transport } = target;
    if (transport.lacksCaSource) machine.call("warn", 0, "ca_source_unreadable");
    const run = new Run(machine, transport, (attempt, report) => {
      listener(index, attempt, report);
      if (report && running.delete(run)) startNext();
    });
    running.add(run);
    run.advance();
  }

  function abort(): void {
    for (const run of running) run.stop();
    for (const { machine } of targets.splice(0)) machine.free();
  }

  const size = targets.length;
  while (next < Math.min(concurrency, size)) startNext();
  return { size, abort };
}
