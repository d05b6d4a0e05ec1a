// Chromium and Firefox, and a static host for the built explorer.
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
import { chromium } from "playwright-core";
import puppeteer from "puppeteer-core";
import { distDir } from "./paths.mjs";
import { cleanEnv, scratch } from "./run.mjs";

const TYPES = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript" };
const SUB_PATH = "/some/sub/path/";

function onPath(program) {
  const candidates = process.env.PATH.split(delimiter).map((folder) => join(folder, program));
  return candidates.find(existsSync);
}

async function listen(server) {
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return server.address().port;
}

async function hostExplorer() {
  const host = createServer(({ url }, response) => {
    const file = join(distDir, "explorer", url.slice(SUB_PATH.length) || "index.html");
    if (!url.startsWith(SUB_PATH) || !existsSync(file)) return response.writeHead(404).end();
    response.writeHead(200, { "content-type": TYPES[extname(file)] }).end(readFileSync(file));
  });
  return `http://127.0.0.1:${await listen(host)}${SUB_PATH}`;
}

/** Chromium, driven by Playwright. */
export async function openBrowser() {
  // No name resolves, so the browser's own traffic cannot leave loopback.
  const args = [
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
    "--disable-quic",
  ];
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath("chromium"), args });
  return { browser, explorerUrl: await hostExplorer() };
}

/** Debian's Firefox, driven by Puppeteer over WebDriver BiDi, since Playwright needs a patched build. */
export async function openFirefox() {
  // All but loopback goes to a proxy that hangs up, and no name resolves, so its own traffic stays here too.
  const deadEnd = await listen(createServer().on("connection", (socket) => socket.destroy()));
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX ?? onPath("firefox-esr"),
    env: cleanEnv({ HOME: scratch(), MOZ_DISABLE_NONLOCAL_CONNECTIONS: "1" }),
    timeout: 120_000,
    extraPrefsFirefox: {
      "network.proxy.type": 1,
      "network.proxy.http": "127.0.0.1",
      "network.proxy.http_port": deadEnd,
      "network.proxy.ssl": "127.0.0.1",
      "network.proxy.ssl_port": deadEnd,
      "network.proxy.allow_bypass": false,
      "network.proxy.failover_direct": false,
      "network.dns.forceResolve": "127.0.0.1",
      "network.dns.native_https_query": false,
      "network.trr.mode": 5,
      "network.connectivity-service.enabled": false,
      "network.captive-portal-service.enabled": false,
    },
  });
  return { browser, explorerUrl: await hostExplorer() };
}
