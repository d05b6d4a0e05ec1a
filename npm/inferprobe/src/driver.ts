// Drives the state machine on WASM: it moves bytes and keeps time, as the native prober does.
import { type Machine, machineOf, openJob } from "./machine.js";
import type { Running, WasmJob } from "./platform/binding.js";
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
    this.machine.free();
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

/** Each target's transport. It throws for a route that cannot be honoured, before anything is sent. */
function transportsOf(job: WasmJob): Transport[] {
  try {
    const transportOf = transports();
    return Array.from({ length: job.size() }, (_, index) => transportOf(JSON.parse(job.route(index))));
  } catch (error) {
    job.free?.();
    throw error;
  }
}

/** Starts the job that `name` and `json` describe, as the addon's `start` does. Call `abort` once, also at its end. */
export function start(name: string, json: string, listener: Listener): Running {
  const job = openJob(name, json) as WasmJob;
  const waiting = transportsOf(job).entries();
  const size = job.size();
  const running = new Set<Run>();

  function startNext(): void {
    const { value: next } = waiting.next();
    if (!next) return;
    const [index, transport] = next;
    const machine = machineOf(job, index);
    if (transport.lacksCaSource) machine.call("warn", 0, "ca_source_unreadable");
    const run = new Run(machine, transport, (attempt, report) => {
      listener(index, attempt, report);
      if (!report || !running.delete(run)) return;
      run.stop();
      startNext();
    });
    running.add(run);
    run.advance();
  }

  function abort(): void {
    for (const run of running) run.stop();
    running.clear();
    job.free?.();
  }

  const concurrency = size > 1 ? Math.min(size, job.concurrency(freeFiles())) : 1;
  for (let started = 0; started < concurrency; started++) startNext();
  return { size, abort };
}
