// `cargo xtask bench`: each benchmark prints its rows; docs/performance.md has the method.
const NAMES = ["process", "agents", "node", "features", "wait", "targets", "stream", "explorer"];

const asked = process.argv.slice(2);
for (const name of asked.length ? asked : NAMES) {
  if (!NAMES.includes(name)) throw new Error(`expected one of ${NAMES.join(", ")}`);
  console.log(`\n${name}`);
  console.table(await (await import(`./${name}.mjs`)).default());
}
