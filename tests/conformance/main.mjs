// `cargo xtask conformance`.
import { allCases, conform, describe } from "./conform.mjs";

const rows = await conform(allCases());
const failures = rows.filter((row) => row.problem);

const counts = {};
for (const { one, target, problem } of rows) {
  counts[one.topic] ??= { cases: 0, native: 0, napi: 0, wasm: 0 };
  counts[one.topic].cases += Number(target === "native");
  counts[one.topic][target] += Number(!problem);
}
console.table(counts);
for (const failure of failures.slice(0, 90)) console.log(`FAIL ${describe(failure)}`);
console.log(`${rows.length - failures.length} passed, ${failures.length} failed`);
process.exitCode = failures.length ? 1 : 0;
