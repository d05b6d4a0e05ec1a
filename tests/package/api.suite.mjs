import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { getEventListeners, once } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { Worker } from "node:worker_threads";
import * as api from "inferprobe";
import { until } from "../support/cli.mjs";
import { covered } from "../support/coverage.mjs";
import { serve } from "../support/endpoint.mjs";
import { root } from "../support/paths.mjs";
import { cleanEnv, run, scratch } from "../support/run.mjs";

const { backend, probe, probeAll, probeSync } = api;
const target = async (script) => ({ url: (await serve(script)).origin, model: "m" });
const refused = (field) => ({ name: "InputError", code: "ERR_INFERPROBE_INPUT", field });

test("the forced back end is the one loaded", () => assert.equal(backend, process.env.INFERPROBE_BACKEND));

test("the entry points load side by side, as ESM and as CommonJS", async () => {
  const required = createRequire(import.meta.url)("inferprobe");
  assert.equal((await import("inferprobe/smoke")).classifyCurlExit(7), "transient");
  for (const each of [required, api]) assert.equal((await each.probe(await target())).verdict, "ready");
});

test("onAttempt hears of each attempt, and the event loop runs meanwhile", async () => {
  const [attempts, { signal }] = [[], new AbortController()];
  let ticks = 0;
  const timer = setInterval(() => ticks++, 5);
  const options = await target({ replies: [{ status: 503, delayMs: 200 }] });
  const report = await probe({
    ...options,
    url: new URL(options.url),
    policy: { delay: "10ms" },
    signal,
    onAttempt: (attempt) => attempts.push(attempt),
  });
  clearInterval(timer);
  assert.deepEqual(
    attempts,
    report.attempts.map((attempt, at) => ({ number: at + 1, ...attempt })),
  );
  assert.deepEqual(
    [report.verdict, attempts.length, getEventListeners(signal, "abort").length],
    ["ready", 2, 0],
  );
  assert(ticks > 3);
});

test("an error from onAttempt ends the probe", async () => {
  const onAttempt = () => assert.fail("mine");
  const options = { ...(await target({ replies: [{ status: 503, forever: true }] })), onAttempt };
  await assert.rejects(probe(options), /mine/);
  if (backend === "napi") assert.throws(() => probeSync(options), /mine/);
});

test("probeSync blocks on the addon, and says that WASM cannot", async () => {
  const options = { ...(await target({ replies: [{ status: 503 }] })), policy: { delay: 0 } };
  if (backend === "wasm") assert.throws(() => probeSync(options), /needs the native addon/);
  else
    assert.deepEqual(
      probeSync(options).attempts.map(({ cause }) => cause),
      ["server_error", null],
    );
});

test("values that JSON or a binding would bend are refused", async () => {
  for (const value of [
    "429",
    Number.NaN,
    Number.POSITIVE_INFINITY,
    2 ** 32 + 429,
    429n,
    () => 429,
    Symbol("429"),
    {},
  ]) {
    assert.throws(() => api.classifyResponse({ status: value }), refused("status"));
    assert.throws(() => api.budget({ jitter: value }), refused("policy.jitter"));
    assert.throws(() => api.createMachine({ url: "localhost", model: "m" }).poll(value), refused("now"));
  }
  for (const options of [undefined, null, "localhost", []]) await assert.rejects(probe(options), refused(""));
  await assert.rejects(probe({ url: "localhost", model: "m", signal: true }), refused("signal"));
  await assert.rejects(probe({ url: "localhost", model: "m", onAttempt: 1 }), refused("onAttempt"));
  await assert.rejects(probeAll({ targets: [{ name: "a", model: "m" }] }), refused("targets[0].url"));
});

test("headers and bodies are taken as fetch and Node give them", () => {
  const body = Buffer.from('{"error":{"code":"insufficient_quota"}}');
  assert.equal(api.classifyResponse({ status: 429, body }).cause, "quota_exhausted");
  for (const headers of [
    new Headers({ "Retry-After": "2" }),
    { "retry-after": "2", "set-cookie": ["a", "b"], none: undefined },
  ]) {
    assert.equal(api.classifyResponse({ status: 429, headers }).retryAfterMs, 2000);
  }
});

test("a caller's own transport drives the machine", () => {
  const machine = api.createMachine({ url: "localhost", model: "m", apiKey: "k", policy: { attempts: 4 } });
  assert.deepEqual(machine.request.headers.at(-1), ["authorization", "Bearer k"]);
  assert.equal(JSON.parse(machine.poll(0).body).model, "m");
  assert.deepEqual(machine.poll(1), { do: "read", untilMs: 60_000 });
  machine.handleFault(10, "refused");
  assert.equal(machine.takeAttempt().cause, "connect_failed");
  assert.deepEqual(machine.poll(10), { do: "sleep", untilMs: 5010 });
  assert.equal(machine.poll(5010).do, "send");
  assert.equal(machine.handleHead(5020, 200, {}), 65_010);
  assert.equal(machine.handleBody(5020, '{"choices":[{"message":{"content":"PONG"}}]}'), 65_010);
  machine.handleEnd(5030);
  assert.equal(machine.poll(5030).report.pong, true);
});

test("an abort ends a request, a handshake or a sleep before any timer, and nothing keeps Node alive", async () => {
  await assert.rejects(probe({ url: "localhost", model: "m", signal: AbortSignal.abort() }), {
    name: "AbortError",
  });
  const child = `
    import { probe } from "inferprobe";
    const stop = new AbortController();
    let late = false;
    setTimeout(() => (stop.abort(), setTimeout(() => (late = true))), 300);
    await probe({ url: process.argv[1], model: "m", signal: stop.signal }).catch((error) => console.log(error.name, late));`;
  const hang = await serve({ replies: [{ fault: "hang" }] });
  const mute = await serve({ replies: [{ fault: "banner", body: "" }] });
  for (const url of [
    hang.origin,
    mute.origin.replace("http", "https"),
    (await serve({ closed: true })).origin,
  ]) {
    const options = { cwd: root, env: { INFERPROBE_BACKEND: backend }, timeout: 4000 };
    const { status, stdout } = await run(
      process.execPath,
      ["--input-type=module", "-e", child, url],
      options,
    );
    assert.deepEqual([status, stdout], [0, "AbortError false\n"]);
  }
  covered("wire", backend, ["abort"]);
});

test("probeAll keeps the order, the bound and each target's own deadline", async () => {
  const endpoint = await serve({
    models: { slow: { delayMs: 40 }, bad: { status: 401 }, hang: { fault: "hang" } },
  });
  const models = ["hang", ...Array(40).fill("slow"), "bad"];
  const list = {
    defaults: { url: endpoint.origin, policy: { deadline: 0.5 } },
    targets: models.map((model, at) => ({ name: `t${at}`, model })),
    concurrency: 3,
  };
  const heard = [];
  const reports = await probeAll({
    ...list,
    env: { INFERPROBE_API_KEY: "k" },
    onReport: (report) => heard.push(report.name),
  });
  const causes = { hang: "timeout", slow: null, bad: "auth_failed" };
  assert.deepEqual(
    reports.map(({ name, cause }) => [name, cause]),
    models.map((model, at) => [`t${at}`, causes[model]]),
  );
  const { mostAtOnce, requests } = await endpoint.log();
  assert.deepEqual([new Set(heard).size, heard.length, api.budgetAll(list).deadlineMs], [42, 42, 7000]);
  assert(mostAtOnce <= 3 && requests.every(({ headers }) => !headers.authorization));
  covered("wire", backend, ["targets", "budget"]);
});

test("probeAll stays under a low open-file limit", async () => {
  const { origin } = await serve({ models: { slow: { delayMs: 20 } } });
  const code = `const targets = Array.from({ length: 150 }, (_, at) => ({ name: "t" + at, url: "${origin}", model: "slow" }));
    require("inferprobe").probeAll({ targets, concurrency: 150 }).then((all) => console.log(all.every(({ pong }) => pong)))`;
  const limited = ["-c", 'ulimit -n 80 && exec "$@"', "sh", process.execPath, "-e", code];
  assert.equal(
    (await run("sh", limited, { cwd: root, env: { INFERPROBE_BACKEND: backend } })).stdout,
    "true\n",
  );
});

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
  assert.throws(() => api.binaryPath("../x"), refused("arch"));
});

test("readReport tells a prober that could not run from a verdict", async () => {
  const { argv } = api.sandboxCommand({
    binary: api.binaryPath(),
    ...(await target({ replies: [{ fault: "hang" }] })),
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
  covered("wire", backend, ["sandbox-command", ...Object.keys(results)]);
});

test("a worker may end in the middle of a probe", async () => {
  const endpoint = await serve({ replies: [{ delayMs: 100 }] });
  const code = `require(${JSON.stringify(root)}).probe({ url: "${endpoint.origin}", model: "m" })`;
  const worker = new Worker(code, { eval: true, execArgv: [] });
  await until(async () => (await endpoint.log()).requests.length > 0);
  await Promise.all([worker.terminate(), once(worker, "exit")]);
  assert.equal((await probe(await target({ replies: [{ delayMs: 200 }] }))).verdict, "ready");
});

test("10,000 probes leave memory and open files flat", async () => {
  const options = await target({ quiet: true, models: { bad: { status: 401 } } });
  const probeMany = async (count) => {
    for (let done = 0; done < count; done += 20) {
      const reports = await Promise.all(
        Array.from({ length: 20 }, (_, at) => probe({ ...options, model: at ? "m" : "bad" })),
      );
      assert.equal(reports.filter(({ verdict }) => verdict === "ready").length, 19);
    }
    await new Promise((resolve) => setTimeout(resolve, 100));
    globalThis.gc();
    return { files: readdirSync("/dev/fd").length, ...process.memoryUsage() };
  };
  const [before, after] = [await probeMany(4000), await probeMany(10_000)];
  assert.equal(after.files, before.files);
  assert(
    after.heapUsed + after.external - before.heapUsed - before.external < 1.5e6,
    JSON.stringify([before, after]),
  );
  assert(after.rss - before.rss < 25e6, JSON.stringify([before, after]));
});
