// Many probes in one process: none depends on another, and their cost grows with their number.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { covered, TIERS } from "../support/coverage.mjs";
import { callWith, probeWith } from "../support/drivers.mjs";
import { pems, serve } from "../support/endpoint.mjs";
import { root } from "../support/paths.mjs";
import { run, scratch } from "../support/run.mjs";
import { error } from "./play.mjs";

const ONE_ATTEMPT = { attempts: 1 };
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

function tally(values) {
  const counts = {};
  for (const value of values) counts[value] = (counts[value] ?? 0) + 1;
  return counts;
}

async function probeEach(driver, url, targets, more) {
  const named = targets.map((target, index) => ({ name: `t${index}`, url, model: "m", ...target }));
  const list = { defaults: { policy: ONE_ATTEMPT }, targets: named, ...more };
  const { reports, stderr, ms } = await callWith(driver, "probeAll", list);
  assert.equal(reports.length, targets.length, stderr);
  return { causes: tally(reports.map(({ cause }) => cause)), ms };
}

for (const driver of TIERS.wire) {
  test(`${driver}: a request that the server read and dropped is not sent again unseen`, async () => {
    const endpoint = await serve({ replies: [{}, { fault: "close" }] });
    const { causes } = await probeEach(driver, endpoint.origin, [{}, {}, {}], { concurrency: 1 });
    assert.deepEqual(causes, { null: 2, connection_lost: 1 });
    const { connections, requests } = await endpoint.log();
    assert.deepEqual([connections, requests.length], [3, 3]);
    covered("wire", driver, ["targets"]);
  });

  test(`${driver}: a stray second 200 is no answer to another target`, async () => {
    const unknown = error(404, { code: "model_not_found" });
    const endpoint = await serve({ models: { m: { fault: "stray" }, unknown } });
    const targets = times(32, (index) => ({ model: index % 2 === 0 ? "m" : "unknown" }));
    const { causes } = await probeEach(driver, endpoint.origin, targets, { concurrency: 2 });
    assert.deepEqual(causes, { null: 16, model_not_found: 16 });
    const { connections, requests } = await endpoint.log();
    assert.deepEqual([connections, requests.length], [32, 32]);
  });

  // Whether the bytes or the request come first is a race, which only a server on this machine can win.
  test(`${driver}: a reply at the very moment of connecting is retried, and never passes`, async () => {
    const body = "HTTP/1.1 503 Busy\r\ncontent-length: 0\r\n\r\n";
    const { origin } = await serve({ replies: [{ fault: "banner", body }] });
    const { report } = await probeWith(driver, { url: origin, model: "m", policy: { delay: "20ms" } });
    assert.match(report.attempts[0].cause, /^(server_error|connection_lost)$/);
    assert.deepEqual([report.verdict, report.attempts.length], ["ready", 2]);
  });
}

/** As many files as there are targets, each with the CA and a line of its own. */
function cacerts(count, ca) {
  const [folder, pem] = [scratch(), readFileSync(ca, "utf8")];
  return times(count, (index) => {
    const cacert = join(folder, `${index}.pem`);
    writeFileSync(cacert, `# ${index}\n${pem}`);
    return { cacert };
  });
}

/** Runs a module that imports the package, and gives the JSON that it prints. */
async function inNode(backend, code, { openFiles = 4096, env } = {}) {
  const limited = [
    "-c",
    `ulimit -n ${openFiles} && exec "$@"`,
    "sh",
    process.execPath,
    "--input-type=module",
  ];
  const options = { input: code, cwd: root, env: { INFERPROBE_BACKEND: backend, ...env }, timeout: 120_000 };
  const { stdout, stderr } = await run("sh", limited, options);
  assert.equal(stderr, "");
  return JSON.parse(stdout);
}

test("native: ten times the cacerts cost about ten times the CPU", async (t) => {
  const { ca } = await pems();
  const { origin } = await serve({ closed: true, tls: "good" });
  const all = cacerts(30_000, ca);
  async function cpuSeconds(count) {
    const targets = all.slice(0, count).map((target, index) => ({ name: `t${index}`, ...target }));
    const list = { defaults: { url: origin, model: "m", policy: ONE_ATTEMPT }, targets };
    const timed = ["bash", "--norc", "-c", 'TIMEFORMAT=%U; time "$@" 2>/dev/null', "bash"];
    const { reports, stderr } = await callWith("native", "probeAll", list, {}, timed);
    assert.equal(reports.length, count);
    return Number(stderr);
  }
  const [few, many] = [await cpuSeconds(3000), await cpuSeconds(30_000)];
  assert(many < 25 * few, `${few} s, then ${many} s`);
  t.diagnostic(`${few} s, then ${many} s`);
});

test("wasm: a cacert for each of 300 targets costs little more than one for all", async (t) => {
  const { ca } = await pems();
  const { origin } = await serve({ tls: "good", quiet: true });
  async function cpuMs(files) {
    const targets = files.map((file, index) => ({ name: `t${index}`, url: origin, model: "m", ...file }));
    const [passed, used] = await inNode(
      "wasm",
      `import { probeAll } from "inferprobe";
      const reports = await probeAll({ targets: ${JSON.stringify(targets)} });
      console.log(JSON.stringify([reports.filter(({ pong }) => pong).length, process.cpuUsage().user / 1000]))`,
    );
    assert.equal(passed, 300);
    return used;
  }
  const [shared, own] = [await cpuMs(times(300, () => ({ cacert: ca }))), await cpuMs(cacerts(300, ca))];
  assert(own < 2.5 * shared, `${shared} ms, then ${own} ms`);
  t.diagnostic(`${shared} ms, then ${own} ms`);
});

for (const backend of ["napi", "wasm"]) {
  test(`${backend}: 2,000 probes at once pass under a limit of 1,024 files`, async () => {
    const endpoint = await serve({ replies: [{ delayMs: 300, forever: true }], quiet: true });
    const options = { url: `localhost:${endpoint.port}`, model: "m", policy: ONE_ATTEMPT };
    const causes = await inNode(
      backend,
      `import { probe } from "inferprobe";
      const reports = await Promise.all(Array.from({ length: 2000 }, () => probe(${JSON.stringify(options)})));
      console.log(JSON.stringify(reports.map(({ cause }) => cause)))`,
      { openFiles: 1024 },
    );
    assert.deepEqual(tally(causes), { null: 2000 });
    assert.equal((await endpoint.log()).connections, 2000);
  });

  test(`${backend}: a program that has used up its files is told so, and the probe passes once it frees some`, async () => {
    const { origin } = await serve();
    const options = { url: origin, model: "m", policy: { delay: "200ms" } };
    const { verdict, attempts } = await inNode(
      backend,
      `import { closeSync, openSync } from "node:fs";
      import { probe } from "inferprobe";
      await probe(${JSON.stringify(options)});
      await new Promise((resolve) => setTimeout(resolve, 200));
      const held = [];
      try { for (;;) held.push(openSync("/")); } catch {}
      const onAttempt = () => held.splice(0).forEach((file) => closeSync(file));
      console.log(JSON.stringify(await probe({ ...${JSON.stringify(options)}, onAttempt })))`,
      { openFiles: 256 },
    );
    assert.deepEqual([attempts[0].reason, verdict], ["out_of_files", "ready"]);
  });
}

for (const driver of TIERS.real) {
  test(`${driver}: a pipe that delivers is read, and one that a variable names holds nothing up`, async () => {
    const { ca } = await pems();
    const { origin } = await serve({ tls: "good" });
    const [cacert, silent] = ["cacert", "silent"].map((name) => join(scratch(), name));
    execFileSync("mkfifo", [cacert, silent]);
    const writer = run("cp", [ca, cacert]);
    const { report } = await probeWith(
      driver,
      { url: origin, model: "m", cacert },
      { SSL_CERT_FILE: silent },
    );
    assert.deepEqual([report.verdict, report.warnings], ["ready", ["ca_source_unreadable"]]);
    await writer;

    const inFolder = await probeWith(
      driver,
      { url: origin, model: "m" },
      { SSL_CERT_DIR: join(silent, "..") },
    );
    assert.equal(inFolder.report.cause, "tls_certificate");
  });
}
