// The static binary as an unprivileged user, in a read-only chroot that holds only itself and a CA file,
// in a network namespace whose one interface is loopback. Making these needs root.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { chmodSync, copyFileSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { readReport, sandboxCommand } from "inferprobe";
import { covered, TIERS } from "../support/coverage.mjs";
import { probeWith } from "../support/drivers.mjs";
import { pems, serve } from "../support/endpoint.mjs";
import { distDir } from "../support/paths.mjs";
import { run, scratch } from "../support/run.mjs";
import { enter, ip, withResolver } from "./namespace.mjs";
import { KEY, llama, nginx, squid } from "./servers.mjs";

const tls = await pems();
const jail = scratch();
chmodSync(jail, 0o755);
copyFileSync(join(distDir, "inferprobe"), join(jail, "inferprobe"));
copyFileSync(tls.ca, join(jail, "ca.pem"));

const model = await llama({ port: 8080, enter });
await nginx(model.origin, { port: 8443, tls, enter });
await squid({ port: 3128, enter });

const proxy = (password = "password") => `http://user:${password}@127.0.0.1:3128`;
const sandboxEnv = {
  HTTPS_PROXY: proxy(),
  HTTP_PROXY: proxy(),
  SSL_CERT_FILE: "/ca.pem",
  INFERPROBE_API_KEY: KEY,
};

/** `ip netns exec` gives each command mounts of its own, so the read-only one ends with it. */
function jailed(argv, env = sandboxEnv) {
  const script = 'mount --bind -o ro "$0" "$0" && exec chroot --userspec=65534:65534 "$0" "$@"';
  return run(enter[0], [...enter.slice(1), "sh", "-c", script, jail, ...argv], { env });
}

async function probeJailed(url, env, policy = { attempts: 1 }) {
  return readReport(
    await jailed(sandboxCommand({ binary: "/inferprobe", url, model: "smol", policy }).argv, env),
  );
}

test("the jail is read-only, and its user unprivileged", async () => {
  const { status, stderr } = await jailed([
    "/inferprobe",
    "check",
    "localhost:8080",
    "-m",
    "smol",
    "-o",
    "/report",
  ]);
  assert.match(stderr, /--output: cannot write: read-only/);
  assert.equal(status, 2);
});

test("through Squid it reaches llama.cpp behind nginx TLS, by a name that only the proxy knows", async () => {
  const { status, stdout } = await jailed([
    "/inferprobe",
    "check",
    "https://model.test:8443",
    "--model",
    "smol",
  ]);
  assert.deepEqual([status, stdout], [0, "INFERENCE_SMOKE_OK PONG\n"]);
  assert.equal((await probeJailed("https://model.test:8443", {})).cause, "dns_failure");
  covered("real", "native", ["sandbox-command", "tls"]);
});

test("localhost works with no hosts file", async () => {
  assert.equal(
    (await probeJailed("https://localhost:8443", { ...sandboxEnv, NO_PROXY: "localhost" })).verdict,
    "ready",
  );
});

const HOPS = [
  [null, "https://model.test:8443", {}],
  ...["https", "http"].flatMap((scheme) => [
    ["proxy_denied", `${scheme}://blocked.test:8443`, {}],
    [
      "proxy_auth",
      `${scheme}://model.test:8443`,
      { HTTPS_PROXY: proxy("wrong"), HTTP_PROXY: proxy("wrong") },
    ],
    ["proxy_failed", `${scheme}://model.test:9`, {}],
  ]),
  ["auth_failed", "https://model.test:8443", { INFERPROBE_API_KEY: "wrong" }],
  ["dns_failure", "https://model.test:8443", { HTTPS_PROXY: "" }],
  ["transport_failed", "https://model.test:8443", { HTTPS_PROXY: "http://proxy.test:3128" }],
];

for (const driver of TIERS.real) {
  test(`${driver}: each hop's failure gets its cause`, async () => {
    for (const [cause, url, changes] of HOPS) {
      const env = { ...sandboxEnv, ...changes };
      const options = { url, model: "smol", policy: { attempts: 1 } };
      const report =
        driver === "native"
          ? await probeJailed(url, env)
          : (await probeWith(driver, options, { ...env, SSL_CERT_FILE: tls.ca }, withResolver)).report;
      assert.equal(report.cause, cause, url);
      assert.equal(report.hop === "proxy", /^(proxy|transport)_/.test(cause));
      assert(!/password@|wrong"/.test(JSON.stringify(report)));
      covered("real", driver, [cause, "proxy", "tls"]);
    }
  });
}

test("denied gives its three exits", async () => {
  ip(`route add unreachable 127.9.0.1/32 table local`);
  ip(`route add prohibit 127.9.0.2/32 table local`);
  const checks = [
    [0, /policy_denial.*\nRoute: through the proxy/, ["https://blocked.test:8443"]],
    [0, /policy_denial/, ["http://blocked.test:8080"]],
    [0, /no_route\nRoute: direct/, ["https://127.9.0.1", "--direct"]],
    [0, /prohibited/, ["https://127.9.0.2", "--direct"]],
    [1, /answered/, ["https://model.test:8443"]],
    [1, /answered/, ["https://localhost:8443", "--direct"]],
    [3, /proxy_error/, ["https://model.test:9"]],
    [3, /dns_failure/, ["https://model.test:8443", "--direct"]],
    [3, /refused/, ["https://localhost:9", "--direct"]],
  ];
  for (const [exit, message, args] of checks) {
    const { status, stdout } = await jailed(["/inferprobe", "denied", ...args]);
    assert.match(stdout, message);
    assert.equal(status, exit);
  }
  covered("real", "native", ["denied"]);
});

test("the aarch64 binary passes a TLS probe under qemu", async () => {
  const { origin } = await serve({ tls: "good" });
  const binary = join(distDir, "inferprobe-aarch64-unknown-linux-gnu");
  const { stdout } = await run("qemu-aarch64", [binary, "check", origin, "--model", "m", "--cacert", tls.ca]);
  assert.equal(stdout, "INFERENCE_SMOKE_OK PONG\n");
});

test("both binaries are at most 8 MB, and their checksums hold", () => {
  const sums = readFileSync(join(distDir, "SHA256SUMS"), "utf8");
  for (const name of ["inferprobe", "inferprobe-aarch64-unknown-linux-gnu"]) {
    assert(statSync(join(distDir, name)).size <= 8_000_000);
    assert(
      sums.includes(
        `${createHash("sha256")
          .update(readFileSync(join(distDir, name)))
          .digest("hex")}  ${name}\n`,
      ),
    );
  }
});
