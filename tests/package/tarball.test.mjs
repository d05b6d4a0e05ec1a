import assert from "node:assert/strict";
import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { until } from "../support/cli.mjs";
import { serve } from "../support/endpoint.mjs";
import { install, probeFrom, tarball } from "../support/installed.mjs";
import { packageDir, root } from "../support/paths.mjs";
import { run, start } from "../support/run.mjs";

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

test("a consumer type-checks under the strictest settings, with node16 and bundler resolution", async () => {
  const files = ["use.mts", "use.cts"];
  for (const file of files) copyFileSync(join(root, "tests/package/consumer.ts"), join(cwd, file));
  const strict = ["--strict", "--exactOptionalPropertyTypes", "--noUncheckedIndexedAccess", "--noEmit"];
  for (const [module, resolution] of Object.entries({ node16: "node16", preserve: "bundler" })) {
    const settings = ["--target", "es2022", "--module", module, "--moduleResolution", resolution];
    await tool("tsc", [...strict, ...settings, ...files]);
  }
});

test("npx runs the packaged binary, and gives its exit code", async () => {
  const { origin } = await serve({ replies: [{}, { status: 401 }] });
  const check = () =>
    run("npx", ["--offline", "inferprobe", "check", origin, "--model", "m"], { cwd, env: { HOME: cwd } });
  assert.equal((await check()).stdout, "INFERENCE_SMOKE_OK PONG\n");
  assert.equal((await check()).status, 1);
});

test("the command passes a signal on to the binary", async () => {
  const endpoint = await serve({ replies: [{ fault: "hang" }] });
  const child = start(join(cwd, "node_modules/.bin/inferprobe"), [
    "check",
    endpoint.origin,
    "--model=m",
    "--format=json",
  ]);
  await until(async () => (await endpoint.log()).requests.length > 0);
  child.kill("SIGTERM");
  const { status, stdout } = await child.done;
  assert.deepEqual([status, JSON.parse(stdout).interrupted], [143, true]);
});

test("with no binary for the platform, the command says so", async () => {
  const folder = await install();
  rmSync(join(folder, "node_modules/inferprobe/dist/native"), { recursive: true });
  const { status, stderr } = await run(join(folder, "node_modules/.bin/inferprobe"), ["--help"]);
  assert.equal(status, 127);
  assert.match(stderr, /^inferprobe: this package holds no binary for \w+-\w+\./);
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
  const pick = ({ name, version, engines, bin, main, types, typesVersions, exports }) =>
    JSON.stringify([name, version, engines, bin, main, types, typesVersions, exports]);
  assert.equal(pick(manifest(root)), pick(manifest(packageDir)).replaceAll("dist/", "npm/inferprobe/dist/"));
  assert(readFileSync(join(root, "Cargo.toml"), "utf8").includes(`\nversion = "${manifest(root).version}"`));
});
