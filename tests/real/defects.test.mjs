// Plays every variant of each API's stream to the reference clients and to us, and holds us to this table:
//
//   clients broken   --stream, --tools               --agent
//   none             ready, with no defect           ready
//   one or two       ready with a defect, or fails   fails
//   all three        fails                           fails
import assert from "node:assert/strict";
import { test } from "node:test";
import { cli, jsonLines } from "../support/cli.mjs";
import { serve } from "../support/endpoint.mjs";
import { scratchFile } from "../support/run.mjs";
import { ONLY_AN_AGENT_SEES, STRICTER } from "./clients/exceptions.mjs";
import { completes, startClients } from "./clients/reference.mjs";
import { serveVariants } from "./clients/variants/index.mjs";

const PROBES = {
  text: { stream: true },
  call: { stream: true, tools: true },
  agent: { agent: true, minContext: 0 },
};

/** Gives each variant `broken`, the names of the clients that do not get through its two turns. */
async function playToClients(variants) {
  for (const variant of variants) variant.broken = [];
  const play = async ([name, client]) => {
    try {
      for (const variant of variants) {
        if (!completes(await client.run(variant))) variant.broken.push(name);
      }
    } finally {
      client.stop();
    }
  };
  await Promise.all(Object.entries(startClients()).map(play));
}

/** Gives each variant `reports`, with one for each of `PROBES`. */
async function playToUs(variants) {
  const targets = variants.flatMap(({ api, model, baseURL }, number) =>
    Object.entries(PROBES).map(([probe, checks]) => ({
      name: `${number} ${probe}`,
      url: baseURL,
      api,
      model,
      ...checks,
    })),
  );
  const file = scratchFile(
    "targets.json",
    JSON.stringify({ defaults: { policy: { attempts: 1 } }, targets }),
  );
  const { stdout, stderr } = await cli(["check", "--targets", file, "--format", "json"], {
    timeout: 900_000,
  });
  assert(stdout, stderr);
  for (const variant of variants) variant.reports = {};
  for (const report of jsonLines(stdout)) {
    const [number, probe] = report.name.split(" ");
    variants[number].reports[probe] = report;
  }
}

const healthy = await serve({ quiet: true });
const { variants, stop } = await serveVariants(healthy.origin);
await Promise.all([playToClients(variants), playToUs(variants)]).finally(stop);

const isReady = (report) => report.verdict === "ready";
const NOTICES = ["model_differs", "unexpected_answer", "tool_result_unused"];
const defectsOf = (report) => report.warnings.filter((warning) => !NOTICES.includes(warning));

/** How our verdicts on a variant stand to the table: "agrees", "stricter", "late" or "passes". */
function standing({ broken, reports: { text, call, agent } }) {
  const fails = !isReady(text) || !isReady(call);
  const objects = fails || [text, call].flatMap(defectsOf).length > 0;
  if (broken.length === 0) return objects || !isReady(agent) ? "stricter" : "agrees";
  if (isReady(agent)) return "passes";
  const isCaught = broken.length === 3 ? fails : objects;
  return isCaught ? "agrees" : "late";
}

function describe({ name, broken, reports }) {
  const told = Object.keys(PROBES)
    .map((probe) => reports[probe])
    .map((report) => `${report.reason ?? report.cause ?? "ready"} [${report.warnings}]`);
  return `${name}: breaks [${broken}]; ${told.join(", ")}`;
}

/** Holds that just the listed variants have this standing. */
function expectOnly(kind, listed) {
  const found = variants.filter((variant) => standing(variant) === kind);
  assert.deepEqual(found.filter(({ name }) => !listed.includes(name)).map(describe), []);
  assert.deepEqual(
    listed.filter((name) => !found.some((variant) => variant.name === name)),
    [],
  );
}

test("every client completes the healthy streams", (t) => {
  const sound = variants.filter(({ name }) => name.endsWith(": healthy"));
  assert.deepEqual(
    sound.map(({ broken }) => broken),
    [[], [], [], [], [], []],
  );
  const counts = [0, 1, 2, 3].map((count) => variants.filter(({ broken }) => broken.length === count).length);
  t.diagnostic(`${variants.length} variants, of which ${counts.join(", ")} break 0, 1, 2 and 3 clients`);
});

test("--agent passes no variant that breaks a client", () => expectOnly("passes", []));

test("a variant that breaks no client passes, but for the listed ones", () =>
  expectOnly("stricter", STRICTER));

test("without --agent a defect warns or fails, unless it follows the closing event", () =>
  expectOnly("late", ONLY_AN_AGENT_SEES));

test("a variant that fails --agent for good gets a reason", () => {
  const isUnexplained = ({ reports: { agent } }) => agent.verdict === "failed" && !agent.reason;
  assert.deepEqual(variants.filter(isUnexplained).map(describe), []);
});
