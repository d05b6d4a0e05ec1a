// Builds the page into dist/explorer or, with --serve, serves it on loopback.
import { context } from "esbuild";

const bundler = await context({
  absWorkingDir: import.meta.dirname,
  entryPoints: ["src/index.html", "src/main.tsx", "src/style.css"],
  outdir: "../../dist/explorer",
  loader: { ".html": "copy" },
  bundle: true,
  minify: true,
  target: "es2022",
});
if (process.argv.includes("--serve")) {
  const { port } = await bundler.serve({ host: "127.0.0.1" });
  console.log(`The explorer is at http://127.0.0.1:${port}/ until Ctrl-C.`);
} else {
  await bundler.rebuild();
  await bundler.dispose();
}
