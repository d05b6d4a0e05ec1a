// For onboarding code that still runs curl in its sandbox. All of it comes from the core's `smoke` policy.
import { call } from "./core.js";
import type { CurlBoundary } from "./types.js";

const boundary = call<CurlBoundary>("curlBoundary");

/** Whether `smoke` retries after curl exits with `code`. */
export function classifyCurlExit(code: number): "transient" | "permanent" {
  return call("retriesCurlExit", code) ? "transient" : "permanent";
}

/** Whether `smoke` retries this status. */
export function isRetryableHttpStatus(status: number): boolean {
  return call("retriesStatus", status);
}

/** Whether a body under this status may count as an answer. */
export function isSuccessfulHttpStatus(status: number): boolean {
  return call("isSuccess", status);
}

/** The sum of the linear sleeps between `attempts`. */
export function totalRetryBackoffSeconds(attempts: number, delaySeconds: number): number {
  return call("totalBackoff", attempts, delaySeconds);
}

/** `isRetryableHttpStatus` as a Python condition on `http_status_code`. */
export const RETRYABLE_HTTP_STATUS_PYTHON_EXPRESSION: string = boundary.retryablePython;

/** `isSuccessfulHttpStatus` as a Python condition on `http_status_code`. */
export const SUCCESS_HTTP_STATUS_PYTHON_EXPRESSION: string = boundary.successfulPython;

/**
 * POSIX shell that defines `run_smoke_request`. It POSTs `$payload_file` to `$INFERENCE_URL` within
 * `$SMOKE_REQUEST_TIMEOUT_SECONDS`, fills `$response_file` and `$status_file`, and returns 0, or 4 for a
 * transient curl exit, or 1 for a permanent one.
 */
export function buildCompatibleEndpointSmokeRequestScript(): string {
  return boundary.script;
}
