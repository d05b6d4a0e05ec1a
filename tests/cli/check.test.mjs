import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { createServer } from "node:https";
import { test } from "node:test";
import { CANARY } from "../conformance/table.mjs";
import { cli, savedForms, startCli } from "../support/cli.mjs";
import { pems, serve } from "../support/endpoint.mjs";
import { binary } from "../support/paths.mjs";
import { run, scratch, scratchFile } from "../support/run.mjs";
import { check, targetsFile } from "./support.mjs";

test("a first-try pass prints the marker and nothing else", async () => {
  const { status, stdout, stderr } = await check();
  assert.deepEqual([status, stdout, stderr], [0, "INFERENCE_SMOKE_OK PONG\n", ""]);
  const other = await check({
    replies: [{ status: 200, body: { model: CANARY, choices: [{ message: { content: CANARY } }] } }],
  });
  assert.deepEqual([other.status, other.stdout], [0, "INFERENCE_SMOKE_OK\n"]);
  assert.match(other.stderr, /^warning: unexpected_answer: /m);
  assert(!other.stderr.includes(CANARY));
});

test("a failure tells what happened and what to try", async () => {
  const { status, stdout, stderr } = await check(
    { replies: [{ status: 500, body: "<p>" }, { status: 401 }] },
    ["--delay", "10ms"],
  );
  assert.equal(status, 1);
  assert.equal(
    stderr,
    "attempt 1/3: server_error (unexplained), HTTP 500, 3 bytes; next in 10 ms\nattempt 2/3: auth_failed (no_key_sent), HTTP 401, 0 bytes\n",
  );
  assert.match(
    stdout,
    /^failed: auth_failed \(HTTP 401\), after 2 attempts in .*\nThe key is .*\nReason: no_key_sent\. .*\nWaiting will not help.\nFix: key\nNext: .*INFERPROBE_API_KEY.*\n$/,
  );
});

test("wait ends ready soon after a port opens", async () => {
  const endpoint = await serve({ closed: true });
  const child = startCli(["wait", endpoint.origin, "--model", "m"]);
  await new Promise((resolve) => child.stderr.once("data", resolve));
  await endpoint.open();
  assert.equal((await child.done).stdout, "INFERENCE_SMOKE_OK PONG\n");
});

test("the URL and the vendor's key come from the environment, and that key goes nowhere else", async () => {
  const [named, other] = [await serve(), await serve()];
  const env = { OPENAI_BASE_URL: named.origin, OPENAI_API_KEY: "k" };
  await cli(["check", "--model", "m"], { env });
  await cli(["check", other.origin, "--model", "m"], { env });
  assert.equal((await named.log()).requests[0].headers.authorization, "Bearer k");
  assert.equal((await other.log()).requests[0].headers.authorization, undefined);
});

test("key, policy and CA files are read as people save them", async () => {
  for (const content of savedForms("sk-key\n")) {
    const { requests } = await check({}, [
      "--api-key-file",
      scratchFile("key", content),
      "--auth",
      "API-KEY",
    ]);
    assert.equal(requests[0].headers["api-key"], "sk-key");
  }
  const policies = [
    '# политика\nattempts = 2\nattempt_timeout = "1.5 S"\ndelay = 0.25\n',
    '{\n"Attempts": 2,\n"attemptTimeout": 1.5, "delay": "250ms"\n}',
  ];
  for (const content of policies.flatMap(savedForms)) {
    const { stdout } = await cli(["budget", "--policy", scratchFile("policy", content), "--format", "json"]);
    assert.equal(JSON.parse(stdout).deadlineMs, 3250);
  }
  const ca = readFileSync((await pems()).ca, "utf8");
  const { status } = await check({ tls: "good" }, [
    "--cacert",
    scratchFile("ca.crt", `\ufeff${ca.replaceAll("\n", "\r\n")}`),
  ]);
  assert.equal(status, 0);
});

test("bad usage exits 2, names the cause, repeats no value and sends nothing", async () => {
  const policy = (text) => ["--policy", scratchFile("policy.toml", text)];
  const usages = [
    [/--deadline: must be more than zero/, ["--deadline", "0"]],
    [/--attempts.*1 to 10000/, ["--attempts", "-1"]],
    [/--header-env.*a variable's name/, ["--header-env", `Authorization: Bearer ${CANARY}`]],
    [/--header-env: names no variable/, ["--header-env", `a=${CANARY}`]],
    [/--api-key-env: the variable MY_KEY is not set/, ["--api-key-env", "MY_KEY"]],
    [/--api-key-file: cannot read the file: No such file/, ["--api-key-file", CANARY]],
    [
      /--api-key-file: the key has a line break inside/,
      ["--api-key-file", scratchFile("key", `${CANARY}\n${CANARY}`)],
    ],
    [
      /--api-key-file: the file is larger than 1 MiB/,
      ["--api-key-file", scratchFile("key", "k".repeat(2 << 20))],
    ],
    [/--policy: is not smoke, wait/, ["--policy", "smoek"]],
    [/--policy: line 2: jitter: expected a number from 0 to 1/, policy("delay = 1\njitter = 2")],
    [/--policy: line 3: delay: expected a duration/, policy(`\n\ndelay = "${CANARY}"`)],
    [/--policy: not valid TOML, at line 2/, policy(`\ndelay = ${CANARY}`)],
    [/--policy: not valid TOML/, policy(`a = ${"[".repeat(100_000)}`)],
    [/--policy: the file is not UTF-8/, policy(Buffer.from("# é", "latin1"))],
    [/--output: cannot write/, ["--output", "/nonexistent/report"]],
    [/--dump-body: cannot write: is a directory/, ["--dump-body", scratch()]],
  ];
  for (const [message, args] of usages) {
    const { status, stdout, stderr, connections } = await check({}, args);
    assert.match(stderr, message);
    assert.deepEqual([status, stdout, connections, stderr.includes(CANARY)], [2, "", 0, false], stderr);
  }
});

test("no format shows a secret or the server's text; only --dump-body does, to its owner", async () => {
  const replies = [
    { status: 500, body: "first" },
    { status: 400, headers: { "retry-after": CANARY }, body: CANARY },
  ];
  for (const format of ["text", "json", "junit", "prometheus"]) {
    const endpoint = await serve({ replies });
    const dump = scratchFile("body", "old");
    const env = {
      INFERPROBE_API_KEY: CANARY,
      V: CANARY,
      http_proxy: `http://u:${CANARY}@127.0.0.1:${endpoint.port}`,
    };
    const args = ["--format", format, "--delay", "0", "--header-env", "a=V", "--dump-body", dump];
    const { status, stdout, stderr } = await cli(
      ["check", `http://u:${CANARY}@model.test?k=${CANARY}`, "-m", "m", ...args],
      { env },
    );
    assert.match(stdout, /request_rejected/);
    assert.deepEqual([status, `${stdout}${stderr}`.includes(CANARY)], [1, false]);
    assert.deepEqual([readFileSync(dump, "utf8"), statSync(dump).mode & 0o777], [CANARY, 0o600]);
  }
});

test("a dripping reply and an endless one end by the deadline under a memory cap", async () => {
  for (const [fault, cause] of [
    ["drip", "timeout"],
    ["endless", "response_too_large"],
  ]) {
    const { origin } = await serve({ replies: [{ status: 200, body: ": x\n", fault }] });
    const command = [binary, "check", origin, "-m", "m", "--deadline", "1", "--format", "json"];
    const report = JSON.parse(
      (await run("sh", ["-c", 'ulimit -d 8192 && exec "$@"', "sh", ...command])).stdout,
    );
    assert.equal(report.cause, cause);
    assert(report.elapsedMs < 1500);
  }
});

test("the table and JUnit give the reason and the fix too", async () => {
  const { origin } = await serve({ models: { m: { status: 401 } } });
  const args = ["check", "--targets", targetsFile(origin, ["m"])];
  const table = (await cli(args)).stdout;
  assert.match(table, /^t0 +failed +auth_failed +no_key_sent +key +1 /m);
  assert.match(table, /^auth_failed \(no_key_sent\): .*apiKeyEnv/m);
  assert.match(
    (await cli([...args, "--format=junit"])).stdout,
    /message="failed: auth_failed, reason: no_key_sent, fix: key"/,
  );
});

test("--max-tokens and --extra-body reach both turns of --agent, and --min-context adds a long prompt", async () => {
  const flags = ["--agent", "--max-tokens=32000", '--extra-body={"seed":7}'];
  const { status, requests } = await check({}, [...flags, "--min-context=0"]);
  assert.deepEqual(
    requests.map(({ body }) => [body.max_tokens, body.seed, body.stream]),
    Array(2).fill([32000, 7, true]),
  );
  assert.equal(status, 0);

  const long = await check({}, ["--min-context", "3000"]);
  assert(JSON.stringify(long.requests.at(-1).body).length > 3000);
  assert.match(
    (await check({}, ['--extra-body={"model":"x"}'])).stderr,
    /^error: --extra-body: cannot set model/,
  );
});

test("--tolerate turns the defect that --agent names into a warning", async () => {
  const chunk = (delta, finish_reason = null) =>
    `data: ${JSON.stringify({ id: "c", object: "chat.completion.chunk", created: 1, model: "m", choices: [{ index: 0, delta, finish_reason }] })}\n\n`;
  const withoutIndex = {
    id: "c1",
    type: "function",
    function: { name: "get_weather", arguments: '{"city":"Paris"}' },
  };
  const body = `${chunk({ role: "assistant", tool_calls: [withoutIndex] })}${chunk({}, "tool_calls")}data: [DONE]\n\n`;
  const script = { replies: [{ status: 200, headers: { "content-type": "text/event-stream" }, body }] };
  const flags = ["--agent", "--min-context=0"];

  const { verdict, reason } = JSON.parse((await check(script, [...flags, "--format=json"])).stdout);
  assert.equal(verdict, "failed");
  const { status, stderr } = await check(script, [...flags, `--tolerate=${reason},${reason}`]);
  assert.match(stderr, new RegExp(`^warning: ${reason}: `));
  assert.equal(status, 0);
});

test("--also-retry adds causes to the policy", async () => {
  const replies = [{ status: 429 }, { status: 401 }];
  const { status, requests } = await check({ replies }, [
    "--also-retry=rate_limited,auth_failed",
    "--delay=1ms",
  ]);
  assert.deepEqual([status, requests.length], [0, 3]);
});

test("--address keeps the URL's name, and is bad usage behind a proxy", async () => {
  const endpoint = await serve();
  const args = ["check", `http://localhost:${endpoint.port}`, "-m", "m", "--attempts=1"];
  assert.equal((await cli([...args, "--address=127.0.0.1"])).status, 0);
  assert.equal((await endpoint.log()).requests[0].headers.host, `localhost:${endpoint.port}`);
  assert.match((await cli([...args, "--address=127.0.0.2"])).stdout, /connect_failed/);
  const proxied = await cli([...args, "--address=127.0.0.1"], { env: { http_proxy: endpoint.origin } });
  assert.match(proxied.stderr, /^error: --address: .*proxy/);
});

test("--cert and --key present a client certificate", async (t) => {
  const files = await pems();
  const [cert, key] = [files.certificate, files.key].map((path) => readFileSync(path));
  const presented = [];
  const server = createServer(
    { cert, key, requestCert: true, rejectUnauthorized: false },
    (request, response) => {
      presented.push(Boolean(request.socket.getPeerCertificate().raw));
      response.end(JSON.stringify({ choices: [{ message: { content: "PONG" } }] }));
    },
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  const args = ["check", `https://127.0.0.1:${server.address().port}`, "-m", "m", "--cacert", files.ca];
  await cli(args);
  await cli([...args, "--cert", files.certificate, "--key", files.key]);
  assert.deepEqual(presented, [false, true]);

  const { stderr } = await cli([...args, "--cert", files.certificate, "--key", `sk-${CANARY}`]);
  assert.match(stderr, /^error: --key: .*INFERPROBE_API_KEY/s);
  assert(!stderr.includes(CANARY));
});

test("a key that was pasted with more around it is refused by name", async () => {
  for (const [key, cause] of [
    [`"${CANARY}"`, /quotes/],
    [`Bearer ${CANARY}`, /Bearer/],
    [`API_KEY=${CANARY}`, /NAME=/],
  ]) {
    const { status, stderr } = await check({}, [], { env: { INFERPROBE_API_KEY: key } });
    assert.match(stderr, cause);
    assert.deepEqual([status, stderr.includes(CANARY)], [2, false]);
  }
});
