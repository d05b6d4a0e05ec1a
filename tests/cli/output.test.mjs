// Results reach their place whole, and no reader or writer holds up a probe, a deadline or a signal.
// Paths in /dev are tested under a private /dev, in tests/real/devices.test.mjs.
import assert from "node:assert/strict";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { CANARY } from "../conformance/table.mjs";
import { cli, jsonLines, startCli, until } from "../support/cli.mjs";
import { covered } from "../support/coverage.mjs";
import { serve } from "../support/endpoint.mjs";
import { run, scratch, scratchFile } from "../support/run.mjs";
import { check, fifo, PASS, script, startScript, targetsFile } from "./support.mjs";

const models = { hang: { fault: "hang" }, denied: { status: 401 }, slow: { delayMs: 20 } };
const read = (path) => fs.readFileSync(path, "utf8");
const requested = (endpoint, count) => until(async () => (await endpoint.log()).requests.length >= count);

/** A pipe that takes no more, and whose reader stays until the tests end. */
function fullPipe() {
  const path = fifo();
  const end = fs.openSync(path, fs.constants.O_RDWR | fs.constants.O_NONBLOCK);
  assert.throws(() => {
    for (;;) fs.writeSync(end, Buffer.alloc(4096));
  }, /EAGAIN/);
  return path;
}

test("--output replaces the file behind a link, and keeps its mode", async () => {
  const file = scratchFile("report.json", "old");
  const link = join(dirname(file), "link");
  fs.symlinkSync(file, link);
  fs.chmodSync(file, 0o640);
  const before = fs.statSync(file).ino;
  assert.equal((await check({}, ["--format", "json", "--output", link])).stdout, "");
  assert.equal(JSON.parse(read(file)).verdict, "ready");
  assert(fs.lstatSync(link).isSymbolicLink());
  assert.equal(fs.statSync(file).mode & 0o777, 0o640);
  assert.notEqual(fs.statSync(file).ino, before);
  assert.equal(fs.readdirSync(dirname(file)).length, 2);
});

test("a dangling link stays a link, and a loop of links is refused", async () => {
  const folder = scratch();
  fs.mkdirSync(join(folder, "sub"));
  fs.symlinkSync("sub/second", join(folder, "first"));
  fs.symlinkSync("report", join(folder, "sub/second"));
  await check({}, ["--output", join(folder, "first")]);
  assert(fs.lstatSync(join(folder, "first")).isSymbolicLink());
  assert.equal(read(join(folder, "sub/report")), PASS);

  fs.symlinkSync("loop", join(folder, "loop"));
  const { status, stderr, connections } = await check({}, ["--output", join(folder, "loop")]);
  assert.match(stderr, /--output: cannot write: Too many levels/);
  assert.deepEqual([status, connections], [2, 0]);
});

test("- is standard output, for the result and then the body", async () => {
  const cwd = scratch();
  const replies = [{ status: 400, body: CANARY }];
  const { stdout } = await check({ replies }, ["--format=json", "-o", "-", "--dump-body", "-"], { cwd });
  const [report, body] = stdout.split("\n");
  assert.deepEqual([JSON.parse(report).verdict, body, fs.readdirSync(cwd)], ["failed", CANARY, []]);
});

test("a named pipe is written to; with no reader, the result is printed at the deadline", async () => {
  const pipe = fifo();
  const [reader] = await Promise.all([run("cat", [pipe]), check({}, ["--output", pipe])]);
  assert.equal(reader.stdout, PASS);

  const { status, stdout, stderr } = await check({}, ["--output", pipe, "--deadline=2s"]);
  assert.match(stderr, /--output: cannot write: the pipe had no reader by the deadline/);
  assert.deepEqual([status, stdout, fs.statSync(pipe).isFIFO()], [2, PASS, true]);
});

test("a slow reader of either stream fails no target and loses no result", async () => {
  const list = Array.from({ length: 400 }, (_, at) => (at % 2 ? "slow" : "denied"));
  for (const format of ["json", "text"]) {
    const endpoint = await serve({ models });
    const pipe = fullPipe();
    const args = ["check", "--targets", targetsFile(endpoint.origin, list), `--format=${format}`];
    const child = startScript(`exec "$@" >${pipe} 2>&1`, args);
    await requested(endpoint, list.length);
    const { stdout } = await run("sh", [
      "-c",
      `exec 3<${pipe}; timeout 50 grep -am 200 -E '"ready"|t[0-9]+ +ready' <&3 | wc -l`,
    ]);
    assert.equal(Number(stdout), 200);
    child.kill();
    await child.done;
  }
});

test("a pipe that its owner made non-blocking takes a large result whole", async () => {
  const { origin } = await serve();
  const parent = `import os, subprocess, sys, time
out, into = os.pipe()
os.set_blocking(into, False)
child = subprocess.Popen(sys.argv[1:], stdout=into)
os.close(into)
os.read(out, 1)
time.sleep(0.5)
print(os.fdopen(out).read().count("inferprobe_ready{"), child.wait())`;
  const args = ["check", "--targets", targetsFile(origin, Array(400).fill("m")), "--format=prometheus"];
  const { stdout } = await script('python3 -c "$PARENT" "$@"', args, { env: { PARENT: parent } });
  assert.equal(stdout, "400 0\n");
});

test("a log that nobody reads holds up neither the retries, the result nor the exit", async () => {
  const { origin } = await serve({ replies: [{ status: 500 }, { status: 408 }, { status: 503 }] });
  const args = ["wait", origin, "-m", "m", "--delay=1ms"];
  const { status, stdout } = await script(`exec "$@" 2>${fullPipe()}`, args);
  assert.deepEqual([status, stdout], [0, PASS]);
});

test("a signal is heard while a result waits for its reader", async () => {
  const blocked = [
    `exec "$@" >${fullPipe()} 2>&1`,
    `exec "$@" -o ${fifo()}`,
    `exec "$@" --dump-body ${fullPipe()}`,
  ];
  for (const line of blocked) {
    const endpoint = await serve();
    const child = startScript(line, ["check", endpoint.origin, "-m", "m"]);
    await requested(endpoint, 1);
    child.kill("SIGTERM");
    assert.equal((await child.done).status, 143, line);
  }
});

test("a pipe that nobody writes to is given up at the deadline, or on a signal", async () => {
  const endpoint = await serve();
  const one = ["check", endpoint.origin, "-m", "m"];
  const uses = {
    "--api-key-file": one,
    "--policy": one,
    "--openclaw-config": one,
    "--cacert": one,
    "--targets": ["check"],
  };
  const refusals = Object.entries(uses).map(async ([flag, args]) => {
    const { status, stderr } = await cli([...args, flag, fifo(), "--deadline=1s"]);
    assert.match(stderr, new RegExp(`^error: ${flag}: `));
    assert.equal(status, 2);
  });
  await Promise.all(refusals);
  assert.equal((await endpoint.log()).connections, 0);

  const pipe = fifo();
  const child = startCli([...one, "--api-key-file", pipe]);
  const silentWriter = await fs.promises.open(pipe, "w");
  child.kill("SIGTERM");
  assert.equal((await child.done).status, 143);
  await silentWriter.close();
});

test("the time that a key's pipe takes comes off the deadline", async () => {
  const { origin } = await serve({ models });
  const args = ["check", origin, "-m", "hang", "--deadline=4s", "--format=json", "--api-key-file"];
  const { cause, elapsedMs } = JSON.parse((await script('"$@" <(sleep 2.5; echo key)', args)).stdout);
  assert.equal(cause, "timeout");
  assert(elapsedMs < 3500, `${elapsedMs} ms`);
});

test("a key can come through a pipe or from standard input", async () => {
  const endpoint = await serve();
  const args = ["check", endpoint.origin, "-m", "m", "--api-key-file"];
  await script('"$@" <(sleep 0.2; echo first) && echo second | "$@" -', args);
  const keys = (await endpoint.log()).requests.map(({ headers }) => headers.authorization);
  assert.deepEqual(keys, ["Bearer first", "Bearer second"]);
});

test("a signal ends a request or a sleep with a report", async () => {
  for (const [signal, exit, reply] of [
    ["SIGINT", 130, { fault: "hang" }],
    ["SIGTERM", 143, { status: 503 }],
  ]) {
    const endpoint = await serve({ replies: [reply] });
    const child = startCli(["check", endpoint.origin, "--model", "m", "--format", "json"]);
    await requested(endpoint, 1);
    child.kill(signal);
    const { status, stdout } = await child.done;
    const { verdict, interrupted } = JSON.parse(stdout);
    assert.deepEqual([status, verdict, interrupted], [exit, "not_ready", true]);
  }
  covered("wire", "native", ["abort"]);
});

/** The result of a run that is interrupted with one target done, one running and one not begun. */
async function interrupted(format, file) {
  const endpoint = await serve({ models });
  const targets = targetsFile(endpoint.origin, ["m", "hang", "m"]);
  const output = file ? ["--output", file] : [];
  const child = startCli(["check", "--targets", targets, "--concurrency=1", `--format=${format}`, ...output]);
  await requested(endpoint, 2);
  if (file) assert.equal(read(file), "old");
  child.kill("SIGINT");
  const { status, stdout } = await child.done;
  assert.equal(status, 130);
  assert.equal((await endpoint.log()).requests.length, 2);
  return file ? read(file) : stdout;
}

test("an interrupted run has every target in every format", async () => {
  for (const file of [() => undefined, () => scratchFile("report", "old")]) {
    const reports = jsonLines(await interrupted("json", file()));
    assert.deepEqual(reports.map((report) => [report.name, report.verdict, report.interrupted]).sort(), [
      ["t0", "ready", undefined],
      ["t1", "not_ready", true],
      ["t2", "not_ready", true],
    ]);

    const metrics = await interrupted("prometheus", file());
    assert.deepEqual(metrics.match(/^inferprobe_ready\{.*/gm), [
      'inferprobe_ready{target="t0"} 1',
      'inferprobe_ready{target="t1"} 0',
      'inferprobe_ready{target="t2"} 0',
    ]);

    assert.match(
      await interrupted("junit", file()),
      /tests="3".*"t0".*"t1"[^>]*>\s*<skipped.*"t2"[^>]*>\s*<skipped/s,
    );

    const table = await interrupted("text", file());
    assert.match(
      table,
      /t0 +ready.*\nt1 +interrupted.*\nt2 +interrupted.*3 targets: 1 ready, 2 interrupted\n$/s,
    );
  }
});

test("the metrics keep the cause apart from readiness, and time the last attempt alone", async () => {
  const replies = [{ status: 503 }, { status: 401 }];
  const { stdout } = await check({ replies }, ["--format=prometheus", "--delay=1s"]);
  const value = (name) =>
    Number(stdout.match(new RegExp(`^inferprobe_${name}\\{target="m"\\} (.*)`, "m"))[1]);
  assert.deepEqual([value("ready"), value("attempts")], [0, 2]);
  assert(value("duration_seconds") - value("last_attempt_duration_seconds") >= 0.999);
  assert.match(
    stdout,
    /^inferprobe_result_info\{target="m",verdict="failed",cause="auth_failed",reason="\w+",fix="key"\} 1$/m,
  );
  assert.match(stdout, /^inferprobe_target_info\{target="m",model="m",api="chat"\} 1$/m);
});
