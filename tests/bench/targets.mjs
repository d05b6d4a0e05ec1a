// Many targets, against `curl --parallel` at the same concurrency. Both open a connection for each request.
import { pems, serve } from "../support/endpoint.mjs";
import { scratchFile } from "../support/run.mjs";
import { BODY, CLOSING, peakMb, prober, round, timeAll } from "./measure.mjs";

const SHAPES = [
  { count: 1000, concurrency: 16 },
  { count: 1000, concurrency: 200 },
  { count: 10_000, concurrency: 50 },
  { count: 1000, concurrency: 16, gateways: 5 },
  { count: 1000, concurrency: 16, gateways: 5, tls: "good" },
];

/** The two commands for a list whose gateways take turns. */
async function commands({ count, concurrency, gateways = 1, tls }) {
  const endpoints = await Promise.all(Array.from({ length: gateways }, () => serve({ ...CLOSING, tls })));
  const targets = Array.from({ length: count }, (_, index) => ({
    name: `t${index}`,
    url: `${endpoints[index % gateways].origin}/v1/chat/completions`,
    model: "m",
  }));
  const toml = ({ name, url, model }) =>
    `[[targets]]\nname = "${name}"\nurl = "${url}"\nmodel = "${model}"\n`;
  const transfer = ({ url, model }) =>
    `url = "${url}"\nheader = "content-type: application/json"\ndata = ${JSON.stringify(JSON.stringify({ ...BODY, model }))}\n`;
  const list = scratchFile("targets", targets.map(toml).join(""));
  const config = scratchFile("config", targets.map(transfer).join("next\n"));
  return [
    [prober, "check", "--targets", list, `--concurrency=${concurrency}`, "--format=json"],
    [
      "curl",
      "--no-progress-meter",
      "--parallel",
      "--parallel-immediate",
      "--parallel-max",
      String(concurrency),
      "--config",
      config,
    ],
  ];
}

export default async function bench() {
  const env = { CURL_CA_BUNDLE: (await pems()).ca };
  const rows = {};
  for (const shape of SHAPES) {
    const { count, concurrency, gateways = 1, tls } = shape;
    const [ours, curl] = await commands(shape);
    const [own, peer] = await timeAll([ours, curl], count > 1000 || tls ? 5 : 20, env);
    rows[`${count} on ${gateways} ${tls ? "https" : "http"}, ${concurrency} at once`] = {
      ms: round(own.ms),
      "CPU ms": round(own.cpuMs),
      "curl CPU ms": round(peer.cpuMs),
      "of curl's": round(own.cpuMs / peer.cpuMs),
      MB: await peakMb(ours, env),
    };
  }
  return rows;
}
