// `check --agent` and `discover` as whole processes, against what people run to learn the same.
import { join } from "node:path";
import { serve } from "../support/endpoint.mjs";
import { root } from "../support/paths.mjs";
import { prober, round, succeed, timeAll } from "./measure.mjs";

const officialClient = [process.execPath, join(root, "tests/real/clients/official.mjs")];
const llmprobe = [process.execPath, join(root, "tests/bench/node_modules/llmprobe/bin/dist/llmprobe.mjs")];

function pairs(origin) {
  const agent = (api) => [
    [prober, "check", origin, "--model=m", `--api=${api}`, "--agent"],
    ["env", `OPENAI_BASE_URL=${origin}/v1`, `ANTHROPIC_BASE_URL=${origin}`, ...officialClient, api, "m"],
  ];
  return {
    "--agent, chat": agent("chat"),
    "--agent, responses": agent("responses"),
    "--agent, messages": agent("messages"),
    discover: [
      [prober, "discover", origin],
      // Its exit code grades the model, which is not what is measured here.
      ["sh", "-c", '"$@" || true', "sh", ...llmprobe, origin, "--quick", "--no-bench", "--no-save"],
    ],
  };
}

export default async function bench() {
  const env = { OPENAI_API_KEY: "k", ANTHROPIC_API_KEY: "k" };
  const [timed, counted] = [await serve({ quiet: true }), await serve()];
  async function requestsOf(command) {
    const before = (await counted.log()).requests.length;
    await succeed(command, { env });
    return (await counted.log()).requests.length - before;
  }
  const rows = {};
  for (const [name, commands] of Object.entries(pairs(timed.origin))) {
    const [own, peer] = await timeAll(commands, 20, env);
    const [ours, theirs] = pairs(counted.origin)[name];
    rows[name] = {
      ms: round(own.ms),
      "peer ms": round(peer.ms),
      "times as fast": round(peer.ms / own.ms),
      requests: await requestsOf(ours),
      "peer requests": await requestsOf(theirs),
    };
  }
  return rows;
}
