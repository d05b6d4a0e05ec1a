// Bundles src/ for each kind of consumer. `cargo xtask package` runs this after it has built the WASM module.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const here = import.meta.dirname;
const entries = ["index", "smoke"];

/** Takes `name.variant.ts` in place of `name.ts`. */
const swap = (name, variant) => ({
  name,
  setup: (bundler) =>
    bundler.onResolve({ filter: new RegExp(`/${name}\\.js$`) }, () => ({
      path: join(here, `src/platform/${name}.${variant}.ts`),
    })),
});

const bundle = (outdir, format, options) =>
  build({
    absWorkingDir: here,
    entryPoints: entries.map((entry) => `src/${entry}.ts`),
    outExtension: { ".js": format === "cjs" ? ".cjs" : ".mjs" },
    loader: { ".wasm": "binary" },
    platform: "node",
    target: "node26",
    bundle: true,
    outdir,
    format,
    ...options,
  });

await Promise.all([
  bundle("dist", "esm", { entryPoints: ["src/cli.ts"] }),
  bundle("dist", "esm"),
  bundle("dist", "cjs", {
    banner: { js: '"use strict";' },
    define: { "import.meta.dirname": "__dirname" },
  }),
  bundle("dist/bundler", "esm", { splitting: true, plugins: [swap("assets", "inline")] }),
  bundle("dist/web", "esm", {
    splitting: true,
    platform: "browser",
    target: "es2022",
    plugins: [swap("assets", "inline"), swap("host", "web"), swap("network", "web")],
  }),
]);

for (const entry of entries) {
  writeFileSync(join(here, `dist/types/${entry}.d.mts`), `export * from "./${entry}.js";\n`);
}
