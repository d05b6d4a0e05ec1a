// The explorer as files: their size, and the development server.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { distDir, root } from "../support/paths.mjs";
import { start } from "../support/run.mjs";
import { browser } from "./page.mjs";

test("the page is at most 400 KB gzipped", () => {
  const folder = join(distDir, "explorer");
  const sizes = readdirSync(folder).map((file) => gzipSync(readFileSync(join(folder, file))).length);
  const total = sizes.reduce((sum, size) => sum + size);
  assert(total <= 400_000, `${total} bytes`);
});

test("the development server serves it on loopback", async (t) => {
  const server = start(process.execPath, [join(root, "npm/explorer/build.mjs"), "--serve"], {
    detached: true,
  });
  // The whole group, as Ctrl-C does: esbuild's own process may outlive its parent.
  t.after(() => process.kill(-server.pid, "SIGINT"));
  const [greeting] = await once(server.stdout, "data");
  const page = await browser.newPage();
  await page.goto(greeting.match(/http:\/\/127\.0\.0\.1\S+/)[0]);
  assert.match(await page.locator(".sum").first().innerText(), /= 225 s/);
});
