// Opening a route on Node's sockets: its first hop, then the proxy's tunnel and TLS where they apply.
import type { IncomingMessage } from "node:http";
import type { LookupFunction, Socket } from "node:net";
import type { PeerCertificate } from "node:tls";
import { call } from "../core.js";
import { builtin } from "../platform/builtin.js";
import type { Fault, ProbeRequest, ProxyHop } from "../types.js";
import { faultOf } from "./faults.js";
import { type Authorities, checkName, type Store } from "./trust.js";

/** Node's own limit is 16 KiB, far below the native prober's. */
export const MAX_HEAD_BYTES = 256 << 10;
/** Node gives up on an address when it tries the next, and by default does so after 250 ms. */
const SHARES_OF_CONNECT_TIME = 4;

/** What a connection is waiting for. `greeting` and `finishing` are the halves of a TLS handshake. */
type Phase = "connecting" | "greeting" | "finishing" | "open";

/** Hears what comes of opening a connection. */
export interface ConnectionListener {
  opened(socket: Socket): void;
  /** The proxy refused CONNECT with `head`; the rest of its reply comes on `socket`. */
  refused(head: IncomingMessage, socket: Socket): void;
  /** Any error of the sockets, also after they were opened. */
  failed(error: NodeJS.ErrnoException): void;
}

export const isTls = (url: URL) => url.protocol === "https:";
const hostOf = (url: URL) => url.hostname.replace(/^\[|\]$/g, "");
const portOf = (url: URL) => Number(url.port || (isTls(url) ? 443 : 80));

export const proxyHeaders = (proxy: ProxyHop | null): Record<string, string> =>
  proxy?.authorization ? { "proxy-authorization": proxy.authorization } : {};

/** The connection of one request. */
export class Connection {
  #sockets: Socket[] = [];
  #phase: Phase = "connecting";
  #hop: "proxy" | "endpoint" = "endpoint";
  /** For each hop, which of the route's stores is being tried. */
  readonly #store = { proxy: 0, endpoint: 0 };

  constructor(
    private readonly request: ProbeRequest,
    private readonly url: URL,
    private readonly authorities: Authorities,
    private readonly listener: ConnectionListener,
  ) {}

  open(): void {
    this.#hopByHop().catch((error) => this.listener.failed(error));
  }

  close(): void {
    for (const socket of this.#sockets.splice(0).reverse()) socket.destroy();
  }

  get atProxy(): boolean {
    return this.#hop === "proxy";
  }

  /** The fault if the time runs out now. */
  get timeoutFault(): Fault {
    if (this.#phase === "open") return "timeout";
    return this.#phase === "connecting" ? "connect_timeout" : "handshake_timeout";
  }

  /** The fault behind an error that came before any response. */
  faultOf(error: unknown): Fault {
    if (this.request.route.everyAddress && error instanceof AggregateError) {
      return call("leastConclusive", error.errors.map(faultOf));
    }
    const fault = faultOf(error);
    const inHandshake = this.#phase === "greeting" || this.#phase === "finishing";
    if (fault === "lost" && inHandshake) return "tls_interrupted";
    // TLS 1.2 has one alert for both.
    if (fault === "no_shared_cipher" && this.#phase !== "greeting") return "client_certificate";
    return fault;
  }

  async #hopByHop(): Promise<void> {
    const { proxy } = this.request.route;
    const first = proxy ? new URL(proxy.origin) : this.url;
    this.#hop = proxy ? "proxy" : "endpoint";
    let socket = await this.#dial(first);
    if (proxy && isTls(first)) socket = await this.#secure(socket, first);
    if (proxy && isTls(this.url)) await this.#tunnel(socket, proxy);
    this.#hop = "endpoint";
    if (isTls(this.url)) socket = await this.#secure(socket, this.url);
    this.#phase = "open";
    this.listener.opened(socket);
  }

  #dial(url: URL): Promise<Socket> {
    this.#phase = "connecting";
    const { route, connectTimeoutMs } = this.request;
    const socket = builtin("node:net").connect({
      host: hostOf(url),
      port: portOf(url),
      noDelay: true,
      autoSelectFamily: true,
      autoSelectFamilyAttemptTimeout: Math.ceil(connectTimeoutMs / SHARES_OF_CONNECT_TIME),
      ...(route.addresses.length > 0 && { lookup: pinnedTo(route.addresses) }),
    });
    return this.#when(socket, "connect");
  }

  #secure(plain: Socket, url: URL): Promise<Socket> {
    this.#phase = "greeting";
    const host = hostOf(url);
    const store = this.authorities.stores[this.#store[this.#hop]]?.() as Store;
    const socket = builtin("node:tls").connect({
      socket: plain,
      host,
      ...(!builtin("node:net").isIP(host) && { servername: host }),
      secureContext: store.context,
      checkServerIdentity: (_: string, certificate: PeerCertificate) => checkName(host, certificate, store),
      // Said outright, so that NODE_TLS_REJECT_UNAUTHORIZED cannot turn the check off.
      rejectUnauthorized: true,
    });
    // There are keys to log once a cipher is agreed.
    socket.once("keylog", () => {
      this.#phase = "finishing";
    });
    return this.#when(socket, "secureConnect");
  }

  /** Resolves once the tunnel is open. A refusal goes to the listener. */
  #tunnel(socket: Socket, proxy: ProxyHop): Promise<void> {
    this.#phase = "connecting";
    const host = `${this.url.hostname}:${portOf(this.url)}`;
    const connect = builtin("node:http").request({
      method: "CONNECT",
      path: host,
      headers: { host, connection: "keep-alive", ...proxyHeaders(proxy) },
      createConnection: () => socket,
      maxHeaderSize: MAX_HEAD_BYTES,
    });
    connect.on("error", (error) => this.#fail(socket, error)).end();
    return new Promise((resolve) => {
      connect.on("connect", (head: IncomingMessage, _: Socket, rest: Buffer) => {
        if (Math.floor((head.statusCode ?? 0) / 100) === 2) return resolve();
        socket.unshift(rest);
        this.listener.refused(head, socket);
      });
    });
  }

  #when(socket: Socket, event: string): Promise<Socket> {
    this.#sockets.push(socket.on("error", (error) => this.#fail(socket, error)));
    return new Promise((resolve) => socket.once(event, () => resolve(socket)));
  }

  #fail(socket: Socket, error: NodeJS.ErrnoException): void {
    if (!this.#sockets.includes(socket)) return;
    const hasAnotherStore = this.#store[this.#hop] + 1 < this.authorities.stores.length;
    if (hasAnotherStore && faultOf(error) === "certificate_issuer") {
      // A handshake has one store, so the next needs a new one. No request has been sent.
      this.#store[this.#hop]++;
      this.close();
      this.open();
    } else {
      this.listener.failed(error);
    }
  }
}

/** A name lookup that gives only these addresses. */
function pinnedTo(addresses: readonly string[]): LookupFunction {
  const found = addresses.map((address) => ({ address, family: builtin("node:net").isIP(address) }));
  return (_name, _options, done) => process.nextTick(done, null, found);
}
