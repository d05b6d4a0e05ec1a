import { binary } from "./paths.mjs";
import { run, start } from "./run.mjs";

export const cli = (args, options) => run(binary, args, options);
export const startCli = (args, options) => start(binary, args, options);

export const jsonLines = (text) =>
  text
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

/** Resolves once `holds` does, which must be within a minute. */
export async function until(holds) {
  const deadline = performance.now() + 60_000;
  while (!(await holds())) {
    if (performance.now() > deadline) throw new Error(`never came true: ${holds}`);
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
}

/** A text as people's editors and shells really save it. */
export const savedForms = (text) => [
  text,
  `\ufeff${text}`,
  `\r\n\r\n${text.replaceAll("\n", " \t\r\n\r\n  ")}\r\n`,
  Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le"),
];
