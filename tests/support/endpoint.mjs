// The scripted endpoint of tests/endpoint, as one child process for all the tests of a file.
import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { endpointBinary } from "./paths.mjs";
import { scratch } from "./run.mjs";

const child = spawn(endpointBinary, { stdio: ["pipe", "pipe", "inherit"] });
const waiting = [];
createInterface(child.stdout).on("line", (line) => {
  waiting.shift().resolve(JSON.parse(line));
  if (waiting.length === 0) child.stdout.unref();
});
child.on("exit", () => {
  for (const { reject } of waiting.splice(0)) reject(new Error("the scripted endpoint ended"));
});
// It ends with its input, so it must not keep this process alive.
for (const handle of [child, child.stdin, child.stdout]) handle.unref();

const ask = (command) =>
  new Promise((resolve, reject) => {
    waiting.push({ resolve, reject });
    child.stdout.ref();
    child.stdin.write(`${JSON.stringify(command)}\n`);
  });

/** Starts a script; see tests/endpoint/src/script.rs for its fields. */
export async function serve(script = {}) {
  const { port } = await ask({ start: script });
  return {
    port,
    origin: `${script.tls && !script.proxy ? "https" : "http"}://127.0.0.1:${port}`,
    open: () => ask({ open: port }),
    log: () => ask({ log: port }),
  };
}

/** The paths of the test CA's PEM, and of a leaf's certificate and key. */
export async function pems(leaf = "good") {
  const folder = scratch();
  const write = ([name, text]) => {
    writeFileSync(join(folder, `${name}.pem`), text);
    return [name, join(folder, `${name}.pem`)];
  };
  return Object.fromEntries(Object.entries(await ask({ leaf })).map(write));
}
