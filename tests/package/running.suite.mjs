// How probes start, run side by side and end.
import assert from "node:assert/strict";
import { getEventListeners } from "node:events";
import { readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import * as api from "inferprobe";
import { until } from "../support/cli.mjs";
import { covered } from "../support/coverage.mjs";
import { serve } from "../support/endpoint.mjs";
import { root } from "../support/paths.mjs";
import { run } from "../support/run.mjs";

const { backend, probe, probeAll, probeSync } = api;
const target = async (script) => ({ url: (await serve(script)).origin, model: "m" });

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

test("a worker's probes end with it, and other threads' go on", async () => {
  const [failing, slow] = [
    await serve({ replies: [{ status: 503, forever: true }] }),
    await serve({ replies: [{ delayMs: 1000 }] }),
  ];
  const options = {
    url: failing.origin,
    model: "m",
    policy: { attempts: "unlimited", deadline: "1m", backoff: "constant", delay: "10ms" },
  };
  const requests = async () => (await failing.log()).requests.length;
  const own = probe({ url: slow.origin, model: "m" });
  for (const name of backend === "napi" ? ["probe", "probeSync"] : ["probe"]) {
    const before = await requests();
    const worker = new Worker(`require(${JSON.stringify(root)}).${name}(${JSON.stringify(options)})`, {
      eval: true,
      execArgv: [],
    });
    await until(async () => (await requests()) > before + 2);
    await worker.terminate();
    const atEnd = await requests();
    await sleep(500);
    // One request may have been on its way.
    assert((await requests()) <= atEnd + 1, name);
  }
  assert.equal((await own).verdict, "ready");
});

test("a probe goes on through a garbage collection", async () => {
  const running = probe(await target({ replies: [{ delayMs: 200 }] }));
  globalThis.gc();
  await sleep(50);
  globalThis.gc();
  assert.equal((await running).verdict, "ready");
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
    await sleep(100);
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
