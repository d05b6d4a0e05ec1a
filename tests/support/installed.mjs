// The npm package as a user gets it.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { distDir } from "./paths.mjs";
import { run, scratch } from "./run.mjs";

export const tarball = join(distDir, "inferprobe.tgz");

/** The environment for build tools, which need the machine's own set-up to reach their registries. */
export const toolEnv = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/_(API_KEY|BASE_URL|AUTH_TOKEN)$|^NODE_TEST/.test(name)),
);

/** Installs the package in a new folder outside the checkout, and gives that folder. */
export async function install(args = [tarball, "--ignore-scripts", "--offline"], env = {}) {
  const cwd = scratch();
  writeFileSync(join(cwd, "package.json"), "{}");
  const { status, stderr } = await run("npm", ["install", ...args], {
    cwd,
    env: { ...toolEnv, ...env },
    timeout: 1_800_000,
  });
  assert.equal(status, 0, stderr);
  return cwd;
}

/** Probes from `cwd` through `require` or `import`, and gives the back end and the report. */
export async function probeFrom(cwd, style, options, env) {
  const load = style === "require" ? 'Promise.resolve(require("inferprobe"))' : 'import("inferprobe")';
  const code = `${load}.then(async (api) => console.log(JSON.stringify([api.backend, await api.probe(${JSON.stringify(options)})])))`;
  const { status, stdout, stderr } = await run(process.execPath, ["-e", code], { cwd, env });
  assert.deepEqual([status, stderr], [0, ""]);
  return JSON.parse(stdout);
}
