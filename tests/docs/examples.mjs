// Runs the examples in Markdown pages, against proxies that play every host which they name.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pems, serve } from "../support/endpoint.mjs";
import { install } from "../support/installed.mjs";
import { distDir } from "../support/paths.mjs";
import { run } from "../support/run.mjs";

/** A folder with the package installed, where the examples' files are written. */
export const cwd = await install();

const [plain, tunnel] = [await serve(), await serve({ tls: "good", proxy: true })];
const denier = await serve({ proxy: true, replies: [{ status: 403, connect: true, forever: true }] });
export const env = {
  PATH: `${distDir}:${process.env.PATH}`,
  HTTP_PROXY: plain.origin,
  HTTPS_PROXY: tunnel.origin,
  SSL_CERT_FILE: (await pems()).ca,
  OPENAI_BASE_URL: plain.origin,
  GATEWAY_KEY: "key",
};

/** The commands that a block of code holds, less those that build the project. */
function commandsOf(language, code) {
  if (language === "js") return [[process.execPath, "--input-type=module", "-e", code]];
  const arrays = [...code.matchAll(/\["\/inferprobe".*\]/g)].map(([array]) =>
    JSON.parse(array).with(0, "inferprobe"),
  );
  const lines = language === "text" ? [] : [...code.matchAll(/^(?:- run: )?((?:inferprobe|echo|eval) .*)/gm)];
  return [...arrays, ...lines.map(([, line]) => ["sh", "-c", line])];
}

/** Adds a test for each example. A block with `title=NAME` is written to that file. */
export function testExamples({ path, text }) {
  for (const [, language, title, code] of text.matchAll(/^```(\w+)(?: title=(\S+))?\n(.*?)^```/gms)) {
    if (title) writeFileSync(join(cwd, title), code);
    for (const [command, ...args] of commandsOf(language, code)) {
      test(`${path}: ${args.join(" ").slice(0, 90).replaceAll("\n", " ")}`, async () => {
        const route = /inferprobe denied|denied\(/.test(code) ? { HTTPS_PROXY: denier.origin } : {};
        const { status, stdout, stderr } = await run(command, args, { cwd, env: { ...env, ...route } });
        assert.deepEqual([status, stderr], [0, ""], stdout);
      });
    }
  }
}
