// Name lookups, and hosts with several addresses of which some are blocked or silent.
import assert from "node:assert/strict";
import { test } from "node:test";
import { until } from "../support/cli.mjs";
import { covered, TIERS } from "../support/coverage.mjs";
import { callWith, probeWith } from "../support/drivers.mjs";
import { root } from "../support/paths.mjs";
import { run } from "../support/run.mjs";
import { enter, ip, replacing, withResolver } from "./namespace.mjs";
import { launch } from "./servers.mjs";

const [OPEN, CLOSED, NO_ROUTE, FORBIDDEN, SILENT] = [
  "127.0.0.1",
  "127.0.0.2",
  "127.9.0.1",
  "127.9.0.2",
  "192.0.2.1",
];
ip(`route add unreachable ${NO_ROUTE}/32 table local`);
ip(`route add prohibit ${FORBIDDEN}/32 table local`);
// Its packets come back on loopback, where nobody has that address.
ip(`route add ${SILENT}/32 dev lo src ${OPEN}`);

const answer = JSON.stringify({
  model: "m",
  choices: [{ message: { content: "PONG" }, finish_reason: "stop" }],
});
const server = `require("node:http").createServer((_, out) => out.end('${answer}')).listen(8000, "${OPEN}")`;
await launch([process.execPath, "-e", server], { port: 8000, enter });

const url = "http://model.test:8000";
const withHosts = (addresses) => [
  ...withResolver,
  ...replacing("/etc/hosts", addresses.map((address) => `${address} model.test\n`).join("")),
  ...replacing("/etc/host.conf", "multi on\n"),
];

for (const driver of TIERS.real) {
  test(`${driver}: a host is denied only if every one of its addresses is`, async () => {
    const hosts = [
      ["denied", [NO_ROUTE, FORBIDDEN]],
      ["unproven", [CLOSED, NO_ROUTE]],
      ["unproven", [NO_ROUTE, CLOSED]],
      ["unproven", [FORBIDDEN, SILENT]],
      ["reachable", [NO_ROUTE, OPEN]],
    ];
    for (const [verdict, addresses] of hosts) {
      const { report, stderr } = await callWith(
        driver,
        "denied",
        { url, timeout: 2 },
        {},
        withHosts(addresses),
      );
      assert.equal(report?.verdict, verdict, `${addresses} ${stderr}`);
    }
    covered("real", driver, ["denied"]);
  });

  test(`${driver}: a silent address is a connect timeout, and does not hide the next`, async () => {
    const options = { url, model: "m", policy: { attempts: 1, connectTimeout: 2 } };
    const probe = async (addresses) =>
      (await probeWith(driver, { ...options, addresses }, {}, withResolver)).report;
    assert.equal((await probe([SILENT])).reason, "connect_timeout");
    assert.equal((await probe([SILENT, OPEN])).verdict, "ready");
  });
}

for (const backend of ["napi", "wasm"]) {
  test(`${backend}: a lookup with no file descriptor left is not an unknown name`, async () => {
    const input = `import { openSync } from "node:fs";
      import { probe } from "inferprobe";
      const options = { url: "${url}", model: "m", policy: { attempts: 1 } };
      await probe(options);
      await new Promise((resolve) => setTimeout(resolve, 200));
      try { for (;;) openSync("/"); } catch {}
      console.log((await probe(options)).reason)`;
    const limited = ["sh", "-c", 'ulimit -n 256 && exec "$@"', "sh", process.execPath, "--input-type=module"];
    const [command, ...args] = [...withHosts([OPEN]), ...limited];
    const { stdout, stderr } = await run(command, args, {
      input,
      cwd: root,
      env: { INFERPROBE_BACKEND: backend },
    });
    assert.equal(stdout, "out_of_files\n", stderr);
  });
}

test("a silent DNS server does not keep the process past its deadline", async () => {
  const mute =
    'require("node:dgram").createSocket("udp4").on("message", () => console.log("asked")).bind(53, "127.0.0.1", () => console.log("up"))';
  const dns = await launch([process.execPath, "-e", mute], { enter });
  await until(() => dns.log.includes("up"));
  const options = { url: "https://model.test", model: "m", policy: { deadline: 0.5 } };
  const capped = [...withResolver, "sh", "-c", 'ulimit -d 16384 && exec "$@"', "sh"];
  for (const [driver, prefix] of [
    ["native", capped],
    ["napi", withResolver],
    ["wasm", withResolver],
  ]) {
    const { report, ms } = await probeWith(driver, options, {}, prefix);
    assert.deepEqual([report.cause, report.elapsedMs < 1000], ["timeout", true]);
    // The lookup itself gives up after ten seconds. On WASM it is Node's, which waits for it before it exits.
    assert(ms < 4000 || driver === "wasm", `${driver} took ${ms} ms`);
  }
  assert.match(dns.log, /asked/);
  await dns.stop();
});
