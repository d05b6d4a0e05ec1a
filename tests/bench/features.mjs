// Each feature through each interface, on a small input and a large one.
import { serve } from "../support/endpoint.mjs";
import { scratchFile } from "../support/run.mjs";
import { median, prober, round, succeed, timeAll } from "./measure.mjs";

const RUNS = 10;

/** A failure as `curl -v` prints it, after that many lines of a log. */
function paste(logLines) {
  const log = "2027-01-04T10:00:00Z INFO worker 7 took job 81234 from the queue\n".repeat(logLines);
  const reply = '< HTTP/1.1 429 Too Many Requests\n< \n{"error":{"code":"insufficient_quota"}}\n';
  return scratchFile("paste", log + reply);
}

/** The origin of a healthy endpoint that lists that many models. A request for the list names no model. */
async function listing(count) {
  const model = (_, index) => ({
    id: `maker-${index % 97}/model-${index}`,
    object: "model",
    owned_by: "test",
  });
  const list = { status: 200, body: { object: "list", data: Array.from({ length: count }, model) } };
  return (await serve({ quiet: true, models: { "": list } })).origin;
}

/** Each feature as the CLI's arguments, and as an expression that gives a report. */
async function features() {
  const [one, few, many, thousand] = await Promise.all([1, 10, 10_000, 1000].map(listing));
  const check = (flag, option) => ({
    argv: [prober, "check", one, "--model=m", flag],
    code: `api.probe({ url: "${one}", model: "m", ${option} })`,
  });
  const models = (url) => ({ argv: [prober, "models", url], code: `api.listModels({ url: "${url}" })` });
  const allModels = (url) => ({
    argv: [prober, "check", url, "--all-models"],
    code: `api.listModels({ url: "${url}" })
      .then(({ models }) => api.probeAll({ targets: [{ url: "${url}", models: models.map(({ id }) => id) }] }))
      .then((reports) => reports.at(-1))`,
  });
  const explain = (file) => ({
    argv: ["sh", "-c", `exec "$0" explain - < "$1"`, prober, file],
    code: `({ verdict: api.classifyResponse(readFileSync("${file}", "utf8")).cause && "ready" })`,
  });
  return {
    "--agent": check("--agent", "agent: true"),
    "--min-context 4096": check("--min-context=4096", "minContext: 4096"),
    "--min-context 1000000": check("--min-context=1000000", "minContext: 1000000"),
    "models, 10": models(few),
    "models, 10,000": models(many),
    discover: { argv: [prober, "discover", one], code: `api.discover({ url: "${one}" })` },
    "--all-models, 10": allModels(few),
    "--all-models, 1,000": allModels(thousand),
    "explain -, 3 lines": explain(paste(0)),
    "explain -, 1.9 MB": explain(paste(30_000)),
  };
}

/** The median time of a call in a running Node process. */
async function inNode(backend, code) {
  const program = `import { readFileSync } from "node:fs"; import * as api from "inferprobe";
    for (let run = 0; run < ${RUNS}; run++) {
      const began = performance.now();
      if ((await ${code}).verdict !== "ready") process.exit(1);
      console.log(performance.now() - began);
    }`;
  const env = { INFERPROBE_BACKEND: backend };
  const { stdout } = await succeed([process.execPath, "--input-type=module", "-e", program], { env });
  return median(stdout.trim().split("\n").map(Number));
}

export default async function bench() {
  const rows = {};
  for (const [name, { argv, code }] of Object.entries(await features())) {
    const [cli] = await timeAll([argv], RUNS);
    rows[name] = {
      "CLI ms": round(cli.ms),
      "addon ms": round(await inNode("napi", code)),
      "WASM ms": round(await inNode("wasm", code)),
    };
  }
  return rows;
}
