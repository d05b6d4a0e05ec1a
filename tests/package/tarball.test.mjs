import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { serve } from "../support/endpoint.mjs";
import { install, probeFrom, tarball } from "../support/installed.mjs";
import { packageDir, root } from "../support/paths.mjs";
import { run } from "../support/run.mjs";

const cwd = await install();
const tool = async (name, args) => {
  const { status, stdout, stderr } = await run(join(root, "node_modules/.bin", name), args, { cwd });
  assert.equal(status, 0, stdout + stderr);
};
const manifest = (folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));

test("it passes publint and are-the-types-wrong, with no script and no dependency", async () => {
  await tool("publint", ["--strict", tarball]);
  await tool("attw", [tarball]);
  const { scripts, dependencies } = manifest(join(cwd, "node_modules/inferprobe"));
  assert.deepEqual([scripts, dependencies], [undefined, undefined]);
});

test("it type-checks under node16 and bundler resolution, with causes as a union", async () => {
  const source = `
    import { type Cause, budget, probe } from "inferprobe";
    import { classifyCurlExit } from "inferprobe/smoke";
    export const cause: Promise<Cause | null> = probe({ model: "m", policy: { delay: "1s" } }).then((report) => report.cause);
    export const facts: [number, "transient" | "permanent"] = [budget("wait").parentTimeoutMs, classifyCurlExit(7)];
    // @ts-expect-error
    export const unknown: Cause = "no_such_cause";`;
  for (const file of ["use.mts", "use.cts"]) writeFileSync(join(cwd, file), source);
  for (const [module, resolution] of [
    ["node16", "node16"],
    ["preserve", "bundler"],
  ]) {
    await tool("tsc", [
      "--strict",
      "--noEmit",
      "--target",
      "es2022",
      "--module",
      module,
      "--moduleResolution",
      resolution,
      "use.mts",
      "use.cts",
    ]);
  }
});

test("the WASM module is at most 250 KB gzipped", () => {
  assert(gzipSync(readFileSync(join(cwd, "node_modules/inferprobe/dist/inferprobe.wasm"))).length <= 250_000);
});

test("with the addon unloadable or removed it falls back to WASM, with the same reports", async () => {
  const folder = await install();
  const addon = join(
    folder,
    `node_modules/inferprobe/dist/native/inferprobe.${process.platform}-${process.arch}.node`,
  );
  const seen = [];
  for (const damage of [() => {}, () => writeFileSync(addon, "not a library"), () => rmSync(addon)]) {
    damage();
    for (const style of ["require", "import"]) {
      const { origin } = await serve({
        replies: [{ status: 503, body: "Loading model" }, { fault: "reset" }],
      });
      const [backend, report] = await probeFrom(folder, style, {
        url: origin,
        model: "m",
        policy: { delay: "5ms" },
      });
      seen.push([
        backend,
        JSON.stringify(report, (key, value) => (/^(elapsed|duration)Ms$/.test(key) ? 0 : value)),
      ]);
    }
  }
  assert.deepEqual(
    seen.map(([backend]) => backend),
    ["napi", "napi", "wasm", "wasm", "wasm", "wasm"],
  );
  assert.equal(new Set(seen.map(([, report]) => report)).size, 1);

  const load = (backend) =>
    run(process.execPath, ["-e", 'require("inferprobe")'], {
      cwd: folder,
      env: { INFERPROBE_BACKEND: backend },
    });
  assert.match((await load("napi")).stderr, /could not load its napi back end/);
  assert.match((await load("rust")).stderr, /INFERPROBE_BACKEND must be napi or wasm/);
});

test("a bundle for Node carries the WASM build with it", async () => {
  const { origin } = await serve();
  const contents = `import { backend, probe } from "inferprobe"; probe({ url: "${origin}", model: "m" }).then((report) => console.log(backend, report.verdict));`;
  for (const format of ["cjs", "esm"]) {
    const { outputFiles } = await build({
      stdin: { contents, resolveDir: cwd },
      bundle: true,
      platform: "node",
      format,
      write: false,
    });
    const flags = format === "esm" ? ["--input-type=module"] : [];
    assert.equal(
      (await run(process.execPath, flags, { input: outputFiles[0].text, cwd: "/" })).stdout,
      "wasm ready\n",
    );
  }
});

test("the manifest for git installs mirrors the package's, and both have the crates' version", () => {
  const pick = ({ name, version, main, types, typesVersions, exports }) =>
    JSON.stringify([name, version, main, types, typesVersions, exports]);
  assert.equal(
    pick(manifest(root)),
    pick(manifest(packageDir)).replaceAll("./dist", "./npm/inferprobe/dist"),
  );
  assert(readFileSync(join(root, "Cargo.toml"), "utf8").includes(`\nversion = "${manifest(root).version}"`));
});
