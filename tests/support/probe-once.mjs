// Calls the package's function of the given name with the options on standard input, and ends as the CLI would.
import { readFileSync } from "node:fs";
import { inspect } from "node:util";

const inferprobe = await import("inferprobe");
const EXITS = { ready: 0, denied: 0, failed: 1, reachable: 1, not_ready: 3, unproven: 3 };

try {
  const reports = [await inferprobe[process.argv[2]](JSON.parse(readFileSync(0, "utf8")))].flat();
  console.log(reports.map((report) => JSON.stringify(report)).join("\n"));
  const exits = new Set(reports.map(({ verdict }) => EXITS[verdict]));
  process.exitCode = [1, 3, 0].find((worst) => exits.has(worst));
} catch (error) {
  console.error(inspect(error, { depth: null }));
  process.exitCode = 2;
}
