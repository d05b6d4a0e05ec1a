// Probes with the options on standard input, and ends as the CLI would.
import { readFileSync } from "node:fs";
import { inspect } from "node:util";
import { probe } from "inferprobe";

try {
  const report = await probe(JSON.parse(readFileSync(0, "utf8")));
  console.log(JSON.stringify(report));
  process.exitCode = { ready: 0, failed: 1, not_ready: 3 }[report.verdict];
} catch (error) {
  console.error(inspect(error, { depth: null }));
  process.exitCode = 2;
}
