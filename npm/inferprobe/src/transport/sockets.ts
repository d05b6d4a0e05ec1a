// The transport of WASM in Node. Node's fetch would not do: it ignores proxies and the system's CAs,
// hides a 407, bars ports such as 6000, and after an abort keeps a connecting socket alive.
import type { IncomingMessage, RequestOptions } from "node:http";
import type { Socket } from "node:net";
import type { Duplex } from "node:stream";
import type { Gunzip } from "node:zlib";
import { InputError } from "../errors.js";
import { builtin } from "../platform/builtin.js";
import type { Fault, ProbeRequest } from "../types.js";
import { Connection, type ConnectionListener, isTls, MAX_HEAD_BYTES, proxyHeaders } from "./connection.js";
import { faultOf } from "./faults.js";
import { takeSlot } from "./slots.js";
import type { Exchange, Sink, Transports } from "./transport.js";
import { type Authorities, authoritiesOfJob } from "./trust.js";

const NO_SOCKS = "SOCKS is not supported on WASM; name an HTTP proxy, or exempt the host in NO_PROXY";

export const socketTransports: Transports = () => {
  const authoritiesOf = authoritiesOfJob();
  return (route) => {
    if (route.proxy?.origin.startsWith("socks")) throw new InputError(route.proxy.variable, NO_SOCKS);
    const authorities = authoritiesOf(route);
    return {
      send: (request, sink) => new SocketExchange(request, authorities, sink),
      lacksCaSource: authorities.incomplete,
    };
  };
};

/** One request on a connection of its own. */
class SocketExchange implements Exchange, ConnectionListener {
  readonly #url: URL;
  readonly #connection: Connection;
  readonly #releaseSlot: () => void;
  /** Set once the connection has its turn. */
  #connectTimer: NodeJS.Timeout | undefined;
  #inBody = false;
  #inflater: Gunzip | undefined;
  /** What broke the body off, while the inflater works through what came before. */
  #pendingFault: Fault | undefined;

  constructor(
    private readonly request: ProbeRequest,
    authorities: Authorities,
    private readonly sink: Sink,
  ) {
    this.#url = new URL(request.url);
    this.#connection = new Connection(request, this.#url, authorities, this);
    this.#releaseSlot = takeSlot(() => {
      this.#connectTimer = setTimeout(() => this.expire(), request.connectTimeoutMs);
      this.#connection.open();
    });
  }

  expire(): void {
    if (this.#inBody) this.sink.fault("timeout");
    else if (this.#connectTimer) this.sink.fault(this.#connection.timeoutFault, this.#connection.atProxy);
    else this.sink.fault("out_of_files");
  }

  close(): void {
    clearTimeout(this.#connectTimer);
    this.#connection.close();
    this.#inflater?.destroy();
    this.#releaseSlot();
  }

  opened(socket: Socket): void {
    const { method, route, body } = this.request;
    const url = this.#url;
    // Outside a tunnel the request itself goes to the proxy, and names the whole URL.
    const forwarder = isTls(url) ? null : route.proxy;
    const path = `${forwarder ? url.origin : ""}${url.pathname}${url.search}`;
    const headers: Record<string, string> = {
      host: url.host,
      "accept-encoding": "gzip",
      ...proxyHeaders(forwarder),
    };
    for (const [name, value] of this.request.headers) headers[name] = value;
    this.#ask(socket, { method, path, headers }, false).end(body ?? undefined);
  }

  /** Node leaves the body of a reply to CONNECT unparsed, so the reply is played to it as an ordinary one. */
  refused({ statusCode, rawHeaders }: IncomingMessage, socket: Socket): void {
    const lines = rawHeaders.map((text, index) => (index % 2 === 0 ? `${text}: ` : `${text}\r\n`));
    socket.unshift(Buffer.from(`HTTP/1.1 ${statusCode} \r\n${lines.join("")}\r\n`, "latin1"));
    const { Duplex, Writable } = builtin("node:stream");
    const nowhere = new Writable({ write: (_bytes, _encoding, done) => done() });
    // @ts-expect-error: Node takes a pair of its own streams too, and its types know only the web's.
    const replay = Duplex.from({ readable: socket, writable: nowhere });
    this.#ask(replay, {}, true).end();
  }

  failed(error: NodeJS.ErrnoException): void {
    if (!this.#inBody) {
      this.sink.fault(this.#connection.faultOf(error), this.#connection.atProxy);
      return;
    }
    // An early close, unlike a reset, is not the error of a system call.
    const fault = faultOf(error) === "lost" && !error.syscall ? "truncated" : "lost";
    this.#pendingFault ??= fault;
    if (this.#inflater) this.#inflater.end();
    else this.sink.fault(fault);
  }

  #ask(stream: Duplex, options: RequestOptions, tunnel: boolean) {
    clearTimeout(this.#connectTimer);
    return builtin("node:http")
      .request({ ...options, createConnection: () => stream, maxHeaderSize: MAX_HEAD_BYTES })
      .on("error", (error) => this.failed(error))
      .on("response", (response) => this.#relay(response, response, tunnel))
      .on("upgrade", (response, rest) => this.#relay(response, rest, tunnel));
  }

  #relay(head: IncomingMessage, body: NodeJS.ReadableStream, tunnel: boolean): void {
    const { sink } = this;
    this.#inBody = true;
    body.on("error", (error) => this.failed(error));
    if (/gzip/i.test(head.headers["content-encoding"] ?? "")) this.#inflate(body);
    else body.on("data", sink.body).on("end", sink.end);
    sink.head(head.statusCode ?? 0, head.headers, tunnel);
  }

  /** A piece at a time, so that the machine's read limits stop a body that inflates without end. */
  #inflate(body: NodeJS.ReadableStream): void {
    const { sink } = this;
    this.#inflater = body
      .pipe(builtin("node:zlib").createGunzip())
      .on("data", sink.body)
      .on("end", () => (this.#pendingFault ? sink.fault(this.#pendingFault) : sink.end()))
      .on("error", (error) => sink.fault(this.#pendingFault ?? faultOf(error)));
  }
}
