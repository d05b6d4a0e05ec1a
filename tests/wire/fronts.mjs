// Servers to put before the scripted endpoint. Each passes on the connections that get through.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { createServer as createTlsServer } from "node:tls";

async function listen(server) {
  server.on("connection", (socket) => socket.on("error", () => {}));
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { port: server.address().port, stop: () => server.close() };
}

function relay(client, port) {
  const upstream = connect(port, "127.0.0.1").on("error", () => client.destroy());
  client.on("error", () => upstream.destroy());
  client.pipe(upstream).pipe(client);
}

/** TLS as OpenSSL speaks it. `chain` is what `issue` gave: the server's own certificate, then any others to send. */
export const tlsFront = (chain, options) => (port) => {
  const cert = chain.map(({ certificate }) => readFileSync(certificate, "utf8")).join("");
  const server = createTlsServer({ cert, key: readFileSync(chain[0].key), ...options });
  // The endpoint hears only of a client that sends something.
  server.on("secureConnection", (client) => {
    client.on("error", () => {});
    client.once("data", (start) => {
      client.pause().unshift(start);
      relay(client, port);
    });
  });
  return listen(server);
};

const SOCKS4_GRANTED = 90;
const SOCKS4_REJECTED = 91;
const SOCKS5_METHODS = { none: 0, password: 2, unacceptable: 255 };

/**
 * A SOCKS proxy that takes every host for the endpoint. It wants `login`, if given, and answers a request
 * with the SOCKS5 code `refusal`, if given. Each request's bytes go to `heard`.
 */
export const socksFront =
  ({ login, refusal = 0, heard = [] } = {}) =>
  (port) => {
    async function serve(client) {
      const next = async () => (await once(client, "data"))[0];
      const say = (...bytes) => client.write(Buffer.from(bytes));
      const hello = await next();
      if (hello[0] === 4) {
        heard.push(hello);
        say(0, refusal ? SOCKS4_REJECTED : SOCKS4_GRANTED, 0, 0, 0, 0, 0, 0);
      } else {
        const method = login ? SOCKS5_METHODS.password : SOCKS5_METHODS.none;
        if (!hello.subarray(2).includes(method)) return say(5, SOCKS5_METHODS.unacceptable);
        say(5, method);
        if (login) {
          const expected = `\x01${login.map((part) => String.fromCharCode(part.length) + part).join("")}`;
          if ((await next()).toString() !== expected) return say(1, 1);
          say(1, 0);
        }
        heard.push(await next());
        say(5, refusal, 0, 1, 0, 0, 0, 0, 0, 0);
      }
      if (!refusal) relay(client, port);
    }
    return listen(createServer((client) => serve(client).catch(() => client.destroy())));
  };

/** Reads what comes, and does only `then` with the socket. */
export const deafFront =
  (then = () => {}) =>
  () =>
    listen(createServer((client) => client.once("data", () => then(client))));
