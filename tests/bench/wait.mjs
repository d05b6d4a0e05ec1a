// How soon each tool sees a recovery that comes at a random time within 15 s.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { serve } from "../support/endpoint.mjs";
import { root } from "../support/paths.mjs";
import { seeded } from "../support/seeded.mjs";
import { BODY, mean, prober, round, succeed } from "./measure.mjs";

const TRIALS = 60;

/** One time from each equal slice of the 15 s. The trials overlap, but start apart so as not to crowd the CPU. */
function trials(trial) {
  const next = seeded(15);
  const outages = Array.from({ length: TRIALS }, (_, slice) =>
    Math.round(((slice + next()) * 15_000) / TRIALS),
  );
  return Promise.all(outages.map((outageMs, index) => sleep(index * 400).then(() => trial(outageMs))));
}

const portOpens = (command) => async (outageMs) => {
  const endpoint = await serve({ closed: true });
  const ended = succeed(command(endpoint)).then(() => performance.now());
  const opened = await sleep(outageMs)
    .then(endpoint.open)
    .then(() => performance.now());
  return { lagMs: (await ended) - opened };
};

const statusClears = (command) => async (outageMs) => {
  const endpoint = await serve({ replies: [{ status: 503, untilMs: outageMs }] });
  await succeed(command(endpoint));
  const { requests } = await endpoint.log();
  return { lagMs: requests.at(-1).atMs - outageMs, requests: requests.length };
};

export default async function bench() {
  const ours =
    (verb) =>
    ({ origin }) => [prober, verb, origin, "--model", "m"];
  const subjects = {
    "port opens: wait": portOpens(ours("wait")),
    "port opens: wait-on": portOpens(({ port }) => [
      join(root, "tests/bench/node_modules/.bin/wait-on"),
      "--window",
      "0",
      `tcp:127.0.0.1:${port}`,
    ]),
    "503 clears: wait": statusClears(ours("wait")),
    "503 clears: check": statusClears(ours("check")),
    "503 clears: curl --retry": statusClears(({ origin }) => [
      "curl",
      "-sf",
      "--retry",
      "9",
      "-d",
      JSON.stringify(BODY),
      origin,
    ]),
  };
  const rows = {};
  for (const [name, trial] of Object.entries(subjects)) {
    const results = await trials(trial);
    rows[name] = { "mean lag ms": round(mean(results.map(({ lagMs }) => lagMs))) };
    if (results[0].requests)
      rows[name]["mean requests"] = round(mean(results.map(({ requests }) => requests)));
  }
  return rows;
}
