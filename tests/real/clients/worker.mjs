// Keeps the client of the module that it is given loaded, and answers each job on standard input with a line.
import { createInterface } from "node:readline";

const { twoTurns } = await import(process.argv[2]);

// The AI SDK rejects promises that nobody asked for, besides reporting the error in its stream.
process.on("unhandledRejection", () => {});

for await (const line of createInterface(process.stdin)) {
  const { api, model, baseURL, apiKey = "none" } = JSON.parse(line);
  const done = await twoTurns(api, model, { baseURL, apiKey, logLevel: "off" }).catch((error) => ({
    error: String(error?.message ?? JSON.stringify(error)),
  }));
  console.log(JSON.stringify(done));
}
