// The transport of WASM in Node. Node's fetch would not do: it ignores proxies and the system's CAs,
// hides a 407, bars ports such as 6000, and after an abort keeps a connecting socket alive.
import type { IncomingMessage, RequestOptions } from "node:http";
import type { Socket } from "node:net";
import type { SecureContext } from "node:tls";
import { builtin } from "../platform/builtin.js";
import type { ProbeRequest } from "../types.js";
import { faultOf, type Sink, type Transports } from "./transport.js";
import { type Authorities, loadAuthorities } from "./trust.js";

export const socketTransports: Transports = () => {
  const known = new Map<string, Authorities>();
  return (machine) => {
    const { request } = machine;
    const { trust } = request.route;
    const key = JSON.stringify(trust);
    const authorities = known.get(key) ?? (trust && loadAuthorities(trust, machine));
    if (authorities) known.set(key, authorities);
    if (authorities?.incomplete) machine.call("unreadableCa", 0);
    return (body, sink) => new Exchange(request, authorities?.context, sink).start(body);
  };
};

const isTls = (url: URL) => url.protocol === "https:";
const hostOf = (url: URL) => url.hostname.replace(/^\[|\]$/g, "");
const portOf = (url: URL) => Number(url.port || (isTls(url) ? 443 : 80));

/** One request on a connection of its own. */
class Exchange {
  readonly #sockets: Socket[] = [];
  #connectTimer: NodeJS.Timeout | undefined;
  #stage: "handshake" | "request" | "body" = "request";
  #atProxy = false;

  constructor(
    private readonly request: ProbeRequest,
    private readonly context: SecureContext | undefined,
    private readonly sink: Sink,
  ) {}

  start(body: string): () => void {
    this.#connectTimer = setTimeout(() => this.sink.fault("timeout"), this.request.connectTimeoutMs);
    this.#send(body).catch(this.#fail);
    return () => {
      clearTimeout(this.#connectTimer);
      for (const socket of this.#sockets.reverse()) socket.destroy();
    };
  }

  readonly #fail = (error: NodeJS.ErrnoException): void => {
    const fault = faultOf(error);
    if (this.#stage === "handshake" && fault === "lost") this.sink.fault("tls_interrupted", this.#atProxy);
    // An early close, unlike a reset, is not the error of a system call.
    else if (this.#stage === "body")
      this.sink.fault(fault === "lost" && !error.syscall ? "truncated" : "lost");
    else this.sink.fault(fault, this.#atProxy);
  };

  async #send(body: string): Promise<void> {
    const url = new URL(this.request.url);
    const { proxy } = this.request.route;
    const credentials = proxy?.authorization ? { "proxy-authorization": proxy.authorization } : {};
    const first = proxy ? new URL(proxy.origin) : url;
    const headers = { host: url.host, ...Object.fromEntries(this.request.headers) };
    const forwarded = proxy !== null && !isTls(url);

    this.#atProxy = proxy !== null;
    const address = { host: hostOf(first), port: portOf(first), noDelay: true };
    let socket = await this.#opened(builtin("node:net").connect(address), "connect");
    if (proxy && isTls(first)) socket = await this.#secure(socket, first);
    if (proxy && isTls(url)) await this.#tunnel(socket, `${url.hostname}:${portOf(url)}`, credentials);
    this.#atProxy = false;
    if (isTls(url)) socket = await this.#secure(socket, url);
    clearTimeout(this.#connectTimer);

    const path = `${forwarded ? url.origin : ""}${url.pathname}${url.search}`;
    this.#http(socket, {
      method: "POST",
      path,
      headers: forwarded ? { ...credentials, ...headers } : headers,
    })
      .on("response", (response) => this.#relay(response, response, false))
      .on("upgrade", (response, rest) => this.#relay(response, rest, false))
      .end(body);
  }

  #opened(socket: Socket, event: string): Promise<Socket> {
    this.#sockets.push(socket.on("error", this.#fail));
    return new Promise((resolve) => socket.once(event, () => resolve(socket)));
  }

  #secure(socket: Socket, url: URL): Promise<Socket> {
    this.#stage = "handshake";
    const host = hostOf(url);
    const servername = builtin("node:net").isIP(host) ? undefined : host;
    // Said outright, so that NODE_TLS_REJECT_UNAUTHORIZED cannot turn the check off.
    const options = { socket, host, servername, secureContext: this.context, rejectUnauthorized: true };
    return this.#opened(builtin("node:tls").connect(options), "secureConnect");
  }

  #http(socket: Socket, options: RequestOptions) {
    this.#stage = "request";
    const all = { ...options, createConnection: () => socket, maxHeaderSize: 256 << 10 };
    return builtin("node:http").request(all).on("error", this.#fail);
  }

  /** Resolves once the tunnel is open. A refusal goes to the sink, and ends the attempt. */
  #tunnel(socket: Socket, host: string, credentials: object): Promise<void> {
    return new Promise((resolve) => {
      const opened = (response: IncomingMessage, _: Socket, start: Buffer) => {
        if (Math.floor((response.statusCode ?? 0) / 100) === 2) return resolve();
        socket.unshift(start);
        this.#relay(response, socket, true);
      };
      const headers = { host, connection: "keep-alive", ...credentials };
      this.#http(socket, { method: "CONNECT", path: host, headers }).on("connect", opened).end();
    });
  }

  #relay(head: IncomingMessage, body: NodeJS.ReadableStream, tunnel: boolean): void {
    this.#stage = "body";
    this.sink.head(head.statusCode ?? 0, head.headers, tunnel);
    body.on("data", this.sink.body).on("end", this.sink.end).on("error", this.#fail);
  }
}
