// Keeps the client of the module that it is given loaded, and answers each job on standard input with a line.
// With `--previous`, that module gets each package in the major release before the newest.
import { registerHooks } from "node:module";
import { createInterface } from "node:readline";
import manifest from "./package.json" with { type: "json" };

const client = import.meta.resolve(process.argv[2]);

function resolve(name, context, next) {
  const hasPrevious = context.parentURL === client && `${name}-previous` in manifest.dependencies;
  return next(hasPrevious ? `${name}-previous` : name, context);
}

if (process.argv.includes("--previous")) registerHooks({ resolve });
const { twoTurns } = await import(client);

// The AI SDK rejects promises that nobody asked for, besides reporting the error in its stream.
process.on("unhandledRejection", () => {});

for await (const line of createInterface(process.stdin)) {
  const { api, model, baseURL, apiKey = "none" } = JSON.parse(line);
  const done = await twoTurns(api, model, { baseURL, apiKey, logLevel: "off" }).catch((error) => ({
    error: String(error?.message ?? JSON.stringify(error)),
  }));
  console.log(JSON.stringify(done));
}
