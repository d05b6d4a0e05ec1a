// The packaged binary as a child process.
import assert from "node:assert/strict";
import { execFile, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import * as api from "inferprobe";
import { covered } from "../support/coverage.mjs";
import { serve } from "../support/endpoint.mjs";
import { cleanEnv, scratch } from "../support/run.mjs";

/** The report of what `execFile` resolves or rejects with. */
const reportOf = ([file, ...args], options) =>
  promisify(execFile)(file, args, { env: cleanEnv(), ...options }).then(api.readReport, api.readReport);

async function argvFor(script, options) {
  const { origin } = await serve(script);
  return api.sandboxCommand({ binary: api.binaryPath(), url: origin, ...options }).argv;
}

test("a model's name arrives intact through sandboxCommand, and runs nothing", async () => {
  const [endpoint, cwd] = [await serve(), scratch()];
  const model = `-rf 'a' "b" \`touch ran\` $(touch ran); touch ran`;
  const { argv, timeoutMs } = api.sandboxCommand({
    binary: api.binaryPath(),
    url: endpoint.origin,
    model,
    policy: { attempts: 1 },
  });
  const report = api.readReport(
    spawnSync(argv[0], argv.slice(1), { cwd, timeout: timeoutMs, env: cleanEnv() }),
  );
  assert.deepEqual(
    [report.verdict, timeoutMs, (await endpoint.log()).requests[0].body.model],
    ["ready", 90_000, model],
  );
  assert(!existsSync(join(cwd, "ran")));
  assert.throws(() => api.binaryPath("../x"), { name: "InputError", field: "arch" });
});

test("readReport tells a prober that could not run from a verdict", async () => {
  const { argv } = api.sandboxCommand({
    binary: api.binaryPath(),
    url: (await serve({ replies: [{ fault: "hang" }] })).origin,
    model: "m",
  });
  const results = {
    prober_missing: spawnSync("/nonexistent"),
    prober_timed_out: spawnSync(argv[0], argv.slice(1), { timeout: 200, env: cleanEnv() }),
    prober_killed: spawnSync("sh", ["-c", "kill -9 $$"]),
    prober_failed: spawnSync(argv[0], ["check", "--nonsense"]),
  };
  for (const [cause, result] of Object.entries(results)) {
    const report = api.readReport(result);
    assert.deepEqual([report.verdict, report.cause], ["not_run", cause]);
  }
  covered("wire", api.backend, ["sandbox-command", ...Object.keys(results)]);
});

test("readReport takes what execFile resolves or rejects with", async () => {
  const answering = (...replies) => argvFor({ replies }, { model: "m" });
  const reports = [
    await reportOf(await answering()),
    await reportOf(await answering(), { encoding: "buffer" }),
    await reportOf(await answering({ status: 401 })),
    await reportOf(await answering({ fault: "hang" }), { timeout: 200 }),
    await reportOf(["/nonexistent"]),
    await reportOf(["sh", "-c", "kill -9 $$"]),
    await reportOf(["true"]),
  ];
  assert.deepEqual(
    reports.map(({ cause }) => cause),
    [null, null, "auth_failed", "prober_timed_out", "prober_missing", "prober_killed", "prober_failed"],
  );
});

test("a list of models and a discovery come out of a sandbox whole", async () => {
  const listed = await reportOf(await argvFor({}, { command: "models" }));
  assert.deepEqual(listed.models, [{ id: "m" }]);
  const found = await reportOf(await argvFor({}, { command: "discover", policy: "wait" }));
  assert.deepEqual([found.verdict, found.model, found.apis.messages.verdict], ["ready", "m", "ready"]);
});
