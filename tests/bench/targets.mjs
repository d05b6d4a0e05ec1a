// Many targets, against `curl --parallel` at the same concurrency.
import { serve } from "../support/endpoint.mjs";
import { scratchFile } from "../support/run.mjs";
import { BODY, peakMb, prober, round, timeAll } from "./measure.mjs";

export default async function bench() {
  const url = `${(await serve({ quiet: true })).origin}/v1/chat/completions`;
  const rows = {};
  for (const [count, concurrency] of [
    [1000, 16],
    [1000, 50],
    [1000, 200],
    [10_000, 50],
  ]) {
    const targets = Array.from({ length: count }, (_, index) => ({
      name: `t${index}`,
      url,
      model: `m${index}`,
    }));
    const toml = (target) =>
      `[[targets]]\nname = "${target.name}"\nurl = "${url}"\nmodel = "${target.model}"\n`;
    const list = scratchFile("targets", targets.map(toml).join(""));
    const transfer = ({ model }) =>
      `url = "${url}"\nheader = "content-type: application/json"\ndata = ${JSON.stringify(JSON.stringify({ ...BODY, model }))}\n`;
    const config = scratchFile("config", targets.map(transfer).join("next\n"));
    const ours = [
      prober,
      "check",
      "--targets",
      list,
      "--concurrency",
      String(concurrency),
      "--format",
      "json",
    ];
    const curl = [
      "curl",
      "--no-progress-meter",
      "--parallel",
      "--parallel-max",
      String(concurrency),
      "--config",
      config,
    ];
    const [own, peer] = await timeAll([ours, curl], count > 1000 ? 5 : 30);
    rows[`${count}, ${concurrency} at once`] = {
      ms: round(own.ms),
      "CPU ms": round(own.cpuMs),
      "curl CPU ms": round(peer.cpuMs),
      "of curl's": round(own.cpuMs / peer.cpuMs),
      MB: await peakMb(ours),
    };
  }
  return rows;
}
