// The docs' examples run, against proxies that play every host which they name.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import Ajv from "ajv";
import { parseReport } from "inferprobe";
import { pems, serve } from "../support/endpoint.mjs";
import { install } from "../support/installed.mjs";
import { distDir, root } from "../support/paths.mjs";
import { run } from "../support/run.mjs";

const pages = [
  "README.md",
  "npm/inferprobe/README.md",
  ...readdirSync(join(root, "docs")).map((name) => `docs/${name}`),
]
  .filter((path) => path.endsWith(".md"))
  .map((path) => ({ path, text: readFileSync(join(root, path), "utf8") }));

const cwd = await install();
const [plain, tunnel] = [await serve(), await serve({ tls: "good", proxy: true })];
const denier = await serve({ proxy: true, replies: [{ status: 403, connect: true, forever: true }] });
const env = {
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
  const lines = language === "text" ? [] : [...code.matchAll(/^(?:- run: )?((?:inferprobe|echo) .*)/gm)];
  return [...arrays, ...lines.map(([, line]) => ["sh", "-c", line])];
}

for (const { path, text } of pages) {
  for (const [, language, title, code] of text.matchAll(/^```(\w+)(?: title=(\S+))?\n(.*?)^```/gms)) {
    if (title) writeFileSync(join(cwd, title), code);
    for (const [command, ...args] of commandsOf(language, code)) {
      test(`${path}: ${args.join(" ").slice(0, 90).replaceAll("\n", " ")}`, async () => {
        const route = code.includes("inferprobe denied") ? { HTTPS_PROXY: denier.origin } : {};
        const { status, stdout, stderr } = await run(command, args, { cwd, env: { ...env, ...route } });
        assert.deepEqual([status, stderr], [0, ""], stdout);
      });
    }
  }
}

test("the example report is one, and the published schemas take the files that the CLI takes", () => {
  const fits = (name, value) =>
    new Ajv({ strict: false, logger: false }).validate(
      JSON.parse(readFileSync(join(root, `schemas/${name}.schema.json`))),
      value,
    );
  const report = readFileSync(join(cwd, "report.json"), "utf8");
  assert.deepEqual(parseReport(report), JSON.parse(report));
  assert(fits("report", JSON.parse(report)));
  assert(fits("policy", { $schema: "x", attempts: "unlimited", deadline: "5m", delay: 0.5 }));
  const target = {
    name: "a",
    url: "localhost",
    model: "m",
    apiKeyEnv: "K",
    headerEnv: { a: "B" },
    policy: "wait",
  };
  assert(fits("targets", { defaults: { policy: { attempts: 2 } }, targets: [target] }));
  assert(!fits("targets", { targets: [{ ...target, apiKey: "k" }] }));
});

test("every link leads to a file and a heading that exist", () => {
  for (const { path, text } of pages) {
    for (const [, file, anchor] of text.matchAll(/\]\(([^)#]*)(?:#([^)]*))?\)/g)) {
      const target = file ? join(root, dirname(path), file) : join(root, path);
      assert(existsSync(target), `${path}: ${file}`);
      if (!anchor) continue;
      const headings = readFileSync(target, "utf8").match(/^#+ .*/gm);
      const slug = (heading) =>
        heading
          .toLowerCase()
          .replace(/^#+ |[^\w -]/g, "")
          .replaceAll(" ", "-");
      assert(headings.map(slug).includes(anchor), `${path}: ${file}#${anchor}`);
    }
  }
});
