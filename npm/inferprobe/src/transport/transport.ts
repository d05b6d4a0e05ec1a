// What the WASM driver needs of a transport.
import type { ResponseHeaders } from "../core.js";
import type { Fault, ProbeRequest, Route } from "../types.js";

/** Hears what comes of one request. */
export interface Sink {
  /** `tunnel` if this is a proxy's refusal of CONNECT. */
  head(status: number, headers: ResponseHeaders, tunnel?: boolean): void;
  body(bytes: Uint8Array): void;
  end(): void;
  fault(fault: Fault, atProxy?: boolean): void;
}

/** A request under way. */
export interface Exchange {
  /** Its time is up. It tells the sink so, with the fault that says what it was waiting for. */
  expire(): void;
  close(): void;
}

/** Sends the requests of one target. */
export interface Transport {
  /** Sends on a new connection, and tells `sink`, never at once, what comes of it. */
  send(request: ProbeRequest, sink: Sink): Exchange;
  /** A variable names a source of CAs that is not there. */
  lacksCaSource: boolean;
}

/** Gives each route of one job its transport, and throws for a route that it cannot honour. */
export type Transports = () => (route: Route) => Transport;
