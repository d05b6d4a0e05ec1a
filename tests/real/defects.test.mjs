// Plays every variant of each API's stream to the reference clients and to us, and holds us to this table:
//
//   clients broken   --stream, --tools               --agent
//   none             ready, with no defect           ready
//   one or two       ready with a defect, or fails   fails
//   all three        fails                           fails
//
// A client is broken if either of its releases is, but counts towards all three only if both are.
import assert from "node:assert/strict";
import { test } from "node:test";
import { cli, jsonLines } from "../support/cli.mjs";
import { serve } from "../support/endpoint.mjs";
import { scratchFile } from "../support/run.mjs";
import { ONLY_AN_AGENT_FAILS, STRICTER } from "./clients/exceptions.mjs";
import { completes, startClients } from "./clients/reference.mjs";
import { combine } from "./clients/variants/combined.mjs";
import { allVariants, serveVariants } from "./clients/variants/index.mjs";

const PROBES = {
  text: { stream: true },
  call: { stream: true, tools: true },
  agent: { agent: true, minContext: 0 },
};

/** Gives each variant `broken`, the names of the clients that do not get through its two turns, and `breaksAll`. */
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
  const clients = Object.entries(startClients());
  await Promise.all(clients.map(play));
  for (const variant of variants) variant.breaksAll = variant.broken.length === clients.length;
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

async function play(variants) {
  const { stop } = await serveVariants(variants, healthy.origin);
  await Promise.all([playToClients(variants), playToUs(variants)]).finally(stop);
  return variants;
}

const variants = await play(await allVariants(healthy.origin));

const isReady = (report) => report.verdict === "ready";
const NOTICES = ["model_differs", "unexpected_answer", "tool_result_unused"];
const defectsOf = (report) => report.warnings.filter((warning) => !NOTICES.includes(warning));

/** How our verdicts on a variant stand to the table: "agrees", "stricter", "late" or "passes". */
function standing({ broken, breaksAll, reports: { text, call, agent } }) {
  const fails = !isReady(text) || !isReady(call);
  const objects = fails || [text, call].flatMap(defectsOf).length > 0;
  if (broken.length === 0) return objects || !isReady(agent) ? "stricter" : "agrees";
  if (isReady(agent)) return "passes";
  const isCaught = breaksAll ? fails : objects;
  return isCaught ? "agrees" : "late";
}

function describe({ name, broken, reports }) {
  const told = Object.keys(PROBES)
    .map((probe) => reports[probe])
    .map((report) => `${report.reason ?? report.cause ?? "ready"} [${report.warnings}]`);
  return `${name}: breaks [${broken}]; ${told.join(", ")}`;
}

/** Holds that a variant has this standing only if a listed pattern matches its name, and that each pattern is needed. */
function expectOnly(kind, listed) {
  const found = variants.filter((variant) => standing(variant) === kind);
  assert.deepEqual(
    found.filter(({ name }) => !listed.some((pattern) => pattern.test(name))).map(describe),
    [],
  );
  assert.deepEqual(
    listed.filter((pattern) => !found.some(({ name }) => pattern.test(name))),
    [],
  );
}

test("every client completes the healthy streams", (t) => {
  const sound = variants.filter(({ name }) => name.endsWith(": healthy"));
  assert.deepEqual(
    sound.map(({ broken }) => broken),
    [[], [], [], [], [], []],
  );
  const breaking = variants.filter(({ broken }) => broken.length > 0);
  t.diagnostic(`${variants.length} variants, of which ${breaking.length} break a client`);
});

test("--agent passes no variant that breaks a client", () => expectOnly("passes", []));

test("--agent passes no combination of harmless changes that breaks a client", async () => {
  const harmless = variants.filter(({ broken }) => broken.length === 0);
  const combined = await play(combine(harmless, 600, 20_270_105));
  const breaking = combined.filter(({ broken }) => broken.length > 0);
  assert.notEqual(breaking.length, 0);
  assert.deepEqual(breaking.filter(({ reports }) => isReady(reports.agent)).map(describe), []);
});

test("a variant that breaks no client passes, but for the listed ones", () =>
  expectOnly("stricter", STRICTER));

test("without --agent a defect warns or fails, but for the listed variants", () =>
  expectOnly("late", ONLY_AN_AGENT_FAILS));

test("a variant that fails --agent for good gets a reason", () => {
  const isUnexplained = ({ reports: { agent } }) => agent.verdict === "failed" && !agent.reason;
  assert.deepEqual(variants.filter(isUnexplained).map(describe), []);
});
