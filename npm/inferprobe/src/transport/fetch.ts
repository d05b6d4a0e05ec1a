// The transport of the web build. fetch has no say over the way to a host, so it refuses a route
// that asks for one.
import { InputError } from "../errors.js";
import type { Fault, ProbeRequest, Route } from "../types.js";
import { faultOf } from "./faults.js";
import type { Exchange, Sink, Transports } from "./transport.js";

/** A browser hides a redirect's status. */
const ANY_REDIRECT = 302;

export const fetchTransports: Transports = () => (route) => {
  refuseUnlessPlain(route);
  return { send, lacksCaSource: false };
};

function refuseUnlessPlain({ proxy, trust, identity, addresses, everyAddress }: Route): void {
  const cannot = (field: string, what: string) => new InputError(field, `the web build cannot ${what}`);
  if (proxy) throw cannot(proxy.variable, "use a proxy and will not go around one");
  if (trust && (trust.cacert || trust.files.length > 0 || trust.folders.length > 0)) {
    throw cannot("cacert", "trust a CA that an option or a variable names");
  }
  if (identity) throw cannot("cert", "show a client certificate");
  if (addresses.length > 0) throw cannot("addresses", "choose the address that it connects to");
  if (everyAddress) throw cannot("", "tell a blocked connection from any other failure");
}

function send(request: ProbeRequest, sink: Sink): Exchange {
  const stop = new AbortController();
  void exchange(request, stop.signal, sink);
  return { expire: () => sink.fault("timeout"), close: () => stop.abort() };
}

async function exchange(request: ProbeRequest, signal: AbortSignal, sink: Sink): Promise<void> {
  const { method, url, body } = request;
  // A server-side fetch then keeps no connection. A browser ignores this header.
  const headers: [string, string][] = [...request.headers, ["connection", "close"]];
  let response: Response | undefined;
  try {
    response = await fetch(url, { method, headers, body, signal, redirect: "manual", cache: "no-store" });
    sink.head(response.type === "opaqueredirect" ? ANY_REDIRECT : response.status, response.headers);
    const reader = response.body?.getReader();
    for (let part = await reader?.read(); part?.value; part = await reader?.read()) sink.body(part.value);
    sink.end();
  } catch (error) {
    // Node's fetch gives a cause; a browser's says nothing, not even whether CORS was at fault.
    const cause = (error as Error).cause as NodeJS.ErrnoException | undefined;
    if (response) sink.fault(faultInBody(cause));
    else sink.fault(cause ? faultOf(cause) : "unreachable");
  }
}

function faultInBody(cause: NodeJS.ErrnoException | undefined): Fault {
  if (cause?.code === "ECONNRESET") return "lost";
  return faultOf(cause) === "bad_encoding" ? "bad_encoding" : "truncated";
}
