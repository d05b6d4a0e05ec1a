// Judging long chat streams, in large chunks and a byte at a time.
import { join } from "node:path";
import { targetDir } from "../support/paths.mjs";
import { peakMb, round, succeed } from "./measure.mjs";

// The twin of crates/policy-core/examples/stream.rs.
const inNode = `
  import { createMachine } from "inferprobe";
  const [mib, chunk] = process.argv.slice(1).map(Number);
  const event = 'data: {"id":"c1","object":"chat.completion.chunk","model":"m","choices":[{"index":0,"delta":{"content":"word "}}]}\\n\\n';
  const block = new TextEncoder().encode(event.repeat(1000));
  const machine = createMachine({ url: "localhost", model: "m", stream: true });
  machine.poll(0);
  machine.handleHead(0, 200);
  const began = performance.now();
  for (let left = Math.floor(((mib << 20) - 14) / event.length) * event.length; left > 0; left -= block.length) {
    const end = Math.min(left, block.length);
    for (let at = 0; at < end; at += chunk) machine.handleBody(0, block.subarray(at, Math.min(at + chunk, end)));
  }
  machine.handleBody(0, "data: [DONE]\\n\\n");
  if (machine.poll(0).report.verdict !== "ready") process.exit(1);
  console.log(performance.now() - began);`;

export default async function bench() {
  const node = (backend) => [
    "env",
    `INFERPROBE_BACKEND=${backend}`,
    process.execPath,
    "--input-type=module",
    "-e",
    inNode,
  ];
  const programs = {
    native: [join(targetDir, "release/examples/stream")],
    napi: node("napi"),
    wasm: node("wasm"),
  };
  const rows = {};
  for (const [name, program] of Object.entries(programs)) {
    for (const chunk of ["16384", "1"]) {
      const row = {};
      for (const mib of ["1", "4", "16"])
        row[`${mib} MiB, ms`] = round(Number((await succeed([...program, mib, chunk])).stdout));
      for (const mib of ["1", "16"]) row[`${mib} MiB, MB`] = await peakMb([...program, mib, chunk]);
      rows[`${name}, chunks of ${chunk}`] = row;
    }
  }
  return rows;
}
