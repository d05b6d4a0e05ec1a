// What the WASM driver needs of a transport, and the faults behind Node's error codes.
import type { ResponseHeaders } from "../core.js";
import type { Machine } from "../machine.js";
import type { Fault } from "../types.js";

export interface Sink {
  head(status: number, headers: ResponseHeaders, tunnel?: boolean): void;
  body(bytes: Uint8Array): void;
  end(): void;
  fault(fault: Fault, atProxy?: boolean): void;
}

/** POSTs one body and tells `sink`, never at once, what comes of it. The result closes the connection. */
export type Transport = (body: string, sink: Sink) => () => void;

/** Gives each machine of one run its transport, and throws for a route that it cannot honour. */
export type Transports = () => (machine: Machine) => Transport;

const FAULTS: [RegExp, Fault][] = [
  [/^(ENOTFOUND|EAI_)/, "dns"],
  [/^ECONNREFUSED$/, "refused"],
  [/^(ENETUNREACH|EHOSTUNREACH|ENETDOWN|EADDRNOTAVAIL|EAFNOSUPPORT)$/, "unreachable"],
  [/^(EACCES|EPERM)$/, "prohibited"],
  [/TIMEDOUT|TIMEOUT/, "timeout"],
  [/^(ECONNRESET|ECONNABORTED|EPIPE|UND_ERR_SOCKET)$/, "lost"],
  [/^(ERR_SSL_|EPROTO$)/, "tls"],
  [/CERT|SELF_SIGNED|UNABLE_TO_|INVALID_CA|INVALID_PURPOSE/, "tls_certificate"],
  [/^HPE_/, "not_http"],
];

export function faultOf(error: unknown): Fault {
  // With several addresses, Node gives an error for each.
  const codes = (error instanceof AggregateError ? error.errors : [error]).map((each) => String(each?.code));
  return FAULTS.find(([pattern]) => codes.some((code) => pattern.test(code)))?.[1] ?? "other";
}
