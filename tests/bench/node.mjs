// The npm package against the `openai` package, as a fresh process and in a long one.
// Both sides open a new connection for each request.
import { serve } from "../support/endpoint.mjs";
import { BODY, CLOSING, median, round, succeed, timeAll } from "./measure.mjs";

const program = (backend, code) => [
  "env",
  `INFERPROBE_BACKEND=${backend}`,
  process.execPath,
  "--input-type=module",
  "-e",
  code,
];

/** Code that defines `once`, which makes one request and checks its answer. */
const clients = (origin) => ({
  ours: `import { probe } from "inferprobe";
    const once = async () => { if (!(await probe({ url: "${origin}", model: "m", apiKey: "k" })).pong) process.exit(1) };`,
  openai: `import OpenAI from "openai"; const client = new OpenAI({ baseURL: "${origin}/v1", apiKey: "k" });
    const once = async () => { if (!(await client.chat.completions.create(${JSON.stringify(BODY)})).choices[0]) process.exit(1) };`,
  // The least that a new connection for each request costs on Node's own client.
  bare: `import { request } from "node:http";
    const once = () => new Promise((end) => request("${origin}/v1/chat/completions", { method: "POST", agent: false },
      (response) => response.resume().on("end", end)).end(JSON.stringify(${JSON.stringify(BODY)})));`,
});

/** Code that makes 1,000 requests, by `once` or as one list. */
const inLoops = (atOnce) =>
  `await Promise.all(Array.from({ length: ${atOnce} }, async () => { for (let n = 0; n < ${1000 / atOnce}; n++) await once() }))`;
const asList = (origin) => `import { probeAll } from "inferprobe";
  const targets = Array.from({ length: 1000 }, (_, at) => ({ name: "t" + at, url: "${origin}", model: "m", apiKeyEnv: "KEY" }));
  if (!(await probeAll({ targets, concurrency: 20, env: { KEY: "k" } })).every(({ pong }) => pong)) process.exit(1)`;

async function perSecond(backend, client, work) {
  const code = `${client} await once(); const began = performance.now();
    ${work}; console.log(1e6 / (performance.now() - began))`;
  const rates = [];
  for (let turn = 0; turn < 5; turn++) rates.push(Number((await succeed(program(backend, code))).stdout));
  return median(rates);
}

async function abortMs(backend) {
  const { origin } = await serve({ replies: [{ fault: "hang" }] });
  const code = `import { probe } from "inferprobe"; const stop = new AbortController(); let at;
    setTimeout(() => { at = performance.now(); stop.abort() }, 100);
    process.on("exit", () => console.log(performance.now() - at));
    await probe({ url: "${origin}", model: "m", signal: stop.signal }).catch(() => {})`;
  return Number((await succeed(program(backend, code))).stdout);
}

export default async function bench() {
  const { origin } = await serve(CLOSING);
  const { ours, openai, bare } = clients(origin);
  const subjects = { openai, napi: ours, wasm: ours, "node:http": bare };
  const programs = Object.entries(subjects).map(([name, client]) => program(name, `${client} await once()`));
  const [idle, ...times] = await timeAll([program("", "await 0"), ...programs], 40);
  const rows = {};
  for (const [index, [name, client]] of Object.entries(subjects).entries()) {
    rows[name] = {
      "added ms": round(times[index].ms - idle.ms),
      "of openai's": round((times[index].ms - idle.ms) / (times[0].ms - idle.ms)),
      "per s, in turn": round(await perSecond(name, client, inLoops(1))),
      "per s, 20 at once": round(await perSecond(name, client, inLoops(20))),
      ...(client === ours && {
        "per s, probeAll": round(await perSecond(name, client, asList(origin))),
        "abort to exit, ms": round(await abortMs(name)),
      }),
    };
  }
  return rows;
}
