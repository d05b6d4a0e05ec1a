/** Options that were refused before anything was sent. It never repeats a value. */
export class InputError extends TypeError {
  override readonly name = "InputError";
  readonly code = "ERR_INFERPROBE_INPUT";
  /** A path such as `policy.delay`, a variable's name, or empty. */
  readonly field: string;
  /** What is wrong. */
  readonly problem: string;

  constructor(field: string, problem: string) {
    super(field ? `${field}: ${problem}` : problem);
    this.field = field;
    this.problem = problem;
  }
}

export function abortError(signal: AbortSignal): Error {
  const error = new Error("The probe was aborted", { cause: signal.reason });
  return Object.assign(error, { name: "AbortError", code: "ABORT_ERR" });
}
