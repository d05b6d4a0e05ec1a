// A healthy probe as a whole process, against one bare curl POST.
import { readFileSync } from "node:fs";
import { rootCertificates } from "node:tls";
import { pems, serve } from "../support/endpoint.mjs";
import { scratchFile } from "../support/run.mjs";
import { BODY, peakMb, prober, round, timeAll } from "./measure.mjs";

export default async function bench() {
  const bundle = scratchFile("bundle.pem", [...rootCertificates, readFileSync((await pems()).ca)].join("\n"));
  const env = { SSL_CERT_FILE: bundle };
  const rows = {};
  for (const [name, tls] of [["http"], ["https", "good"]]) {
    const url = `${(await serve({ tls, quiet: true })).origin}/v1/chat/completions`;
    const ours = [prober, "check", url, "--model", "m"];
    const curl = ["curl", "-sf", "-H", "content-type: application/json", "-d", JSON.stringify(BODY), url];
    const [own, peer] = await timeAll([ours, curl], 200, env);
    const memory = { MB: await peakMb(ours, env), "curl MB": await peakMb(curl, env) };
    rows[name] = {
      ms: round(own.ms),
      "curl ms": round(peer.ms),
      "times as fast": round(peer.ms / own.ms),
      ...memory,
    };
  }
  return rows;
}
