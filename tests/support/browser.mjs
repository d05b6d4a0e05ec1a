// Chromium, and a static host for the built explorer.
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
import { chromium } from "playwright-core";
import { distDir } from "./paths.mjs";

const TYPES = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript" };
const SUB_PATH = "/some/sub/path/";

export async function openBrowser() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  // No name resolves, so the browser's own traffic cannot leave loopback.
  const args = [
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
    "--disable-quic",
  ];
  const browser = await chromium.launch({ executablePath, args });

  const host = createServer(({ url }, response) => {
    const file = join(distDir, "explorer", url.slice(SUB_PATH.length) || "index.html");
    if (!url.startsWith(SUB_PATH) || !existsSync(file)) return response.writeHead(404).end();
    response.writeHead(200, { "content-type": TYPES[extname(file)] }).end(readFileSync(file));
  });
  await once(host.listen(0, "127.0.0.1").unref(), "listening");
  return { browser, explorerUrl: `http://127.0.0.1:${host.address().port}${SUB_PATH}` };
}
