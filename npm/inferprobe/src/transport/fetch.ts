// The transport of the web build. fetch has no say over proxies or trust, so it refuses both.
import { InputError } from "../errors.js";
import type { Fault } from "../types.js";
import { faultOf, type Sink, type Transports } from "./transport.js";

/** A browser hides a redirect's status. */
const ANY_REDIRECT = 302;

export const fetchTransports: Transports = () => (machine) => {
  const { url, headers, route } = machine.request;
  if (route.proxy) {
    throw new InputError(route.proxy.variable, "the web build cannot use a proxy and will not go around one");
  }
  if (route.trust && (route.trust.cacert || route.trust.files.length || route.trust.folders.length)) {
    throw new InputError("cacert", "the web build cannot trust a CA that an option or a variable names");
  }
  return (body, sink) => {
    const stop = new AbortController();
    void exchange(url, { method: "POST", headers, body, redirect: "manual", signal: stop.signal }, sink);
    return () => stop.abort();
  };
};

async function exchange(url: string, init: RequestInit, sink: Sink): Promise<void> {
  let response: Response | undefined;
  try {
    response = await fetch(url, init);
    sink.head(response.type === "opaqueredirect" ? ANY_REDIRECT : response.status, response.headers);
    const reader = response.body?.getReader();
    for (let part = await reader?.read(); part?.value; part = await reader?.read()) sink.body(part.value);
    sink.end();
  } catch (error) {
    sink.fault(
      faultBehind((error as Error).cause as NodeJS.ErrnoException | undefined, response !== undefined),
    );
  }
}

/** Node's fetch gives a cause; a browser's says nothing, not even whether CORS was at fault. */
function faultBehind(cause: NodeJS.ErrnoException | undefined, inBody: boolean): Fault {
  if (inBody) return cause?.code === "ECONNRESET" ? "lost" : "truncated";
  return cause ? faultOf(cause) : "unreachable";
}
