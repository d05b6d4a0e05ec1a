import assert from "node:assert/strict";
import { test } from "node:test";
import { CANARY } from "../conformance/table.mjs";
import { cli, jsonLines, savedForms } from "../support/cli.mjs";
import { covered } from "../support/coverage.mjs";
import { serve } from "../support/endpoint.mjs";
import { binary } from "../support/paths.mjs";
import { run, scratchFile } from "../support/run.mjs";
import { script, targetsFile } from "./support.mjs";

const models = {
  hang: { fault: "hang" },
  denied: { status: 401 },
  busy: { status: 429 },
  slow: { delayMs: 30 },
  rude: { fault: "hangUp" },
};

test("a TOML file as people save it: defaults apply, and a key goes only where it is named", async () => {
  for (const form of [0, 1, 2, 3]) {
    const [gateway, other] = [await serve(), await serve()];
    const text = `[defaults]\nurl = "${gateway.origin}"\napiKeyEnv = "GATEWAY_KEY"\nstream = true\n
[[targets]]\nname = " модель 一 "\nmodel = "a"\n
[[targets]]\nname = "own"\nmodel = "b"\napi = "Messages"\napi_key_env = "OWN_KEY"\nstream = false\n
[[targets]]\nname = "elsewhere"\nmodel = "c"\nurl = "${other.origin}"\n`;
    const env = {
      GATEWAY_KEY: "g",
      OWN_KEY: "o",
      INFERPROBE_API_KEY: CANARY,
      OPENAI_API_KEY: CANARY,
      OPENAI_BASE_URL: other.origin,
    };
    const { status, stdout, stderr } = await cli(
      ["check", "--targets", scratchFile("t", savedForms(text)[form]), "--concurrency=1"],
      { env },
    );
    assert.deepEqual([status, stderr], [0, ""]);
    assert.match(stdout, /^TARGET +VERDICT.*\nмодель 一 +ready.*3 targets: 3 ready\nINFERENCE_SMOKE_OK\n$/s);
    const sent = [...(await gateway.log()).requests, ...(await other.log()).requests];
    assert.deepEqual(
      sent.map(({ body, headers }) => [body.model, body.stream, headers.authorization, headers["x-api-key"]]),
      [
        ["a", true, "Bearer g", undefined],
        ["b", false, undefined, "o"],
        ["c", true, undefined, undefined],
      ],
    );
  }
});

test("an error gives the line and the field, and nothing is sent", async () => {
  const endpoint = await serve();
  const toml = (second) =>
    `[defaults]\nurl = "${endpoint.origin}"\nmodel = "m"\n[[targets]]\nname = "a"\n[[targets]]\n${second}`;
  const errors = [
    [/line 8: targets\[1\].url: the port/, toml(`name = "b"\nurl = "http://h:x/?${CANARY}"`)],
    [/line 7: targets\[1\].name: repeats that of targets\[0\]/, toml('name = "a "')],
    [
      /line 8: targets\[2\].name: repeats that of targets\[1\]/,
      toml('model = "x"\n[[targets]]\nmodel = "x"'),
    ],
    [/line 7: targets\[1\].name: holds the marker/, toml('name = "INFERENCE_SMOKE_OK"')],
    [/line 8: targets\[1\].apiKey: a file must not hold a key/, toml(`name = "b"\napiKey = "${CANARY}"`)],
    [/line 8: targets\[1\].apiKeyEnv: the variable UNSET/, toml('name = "b"\napiKeyEnv = "UNSET"')],
    [/line 8: targets\[1\].cacert: the file is missing/, toml('name = "b"\ncacert = "/nonexistent"')],
    [
      /line 9: targets\[1\].policy.attemptTimeout: expected a duration/,
      toml('name = "b"\n[targets.policy]\nattempt-timeout = "x"'),
    ],
    [
      /line 2: defaults.url: has no scheme/,
      '[defaults]\nurl = "h.test"\n[[targets]]\nname = "a"\nmodel = "m"',
    ],
    [/line 3: targets\[0\].modle: unknown field/, '{"targets": [\n{"name": "a",\n"modle": "m"}]}'],
    [/not valid JSON, at line 2/, `{"targets": [\n${CANARY}]}`],
    [/the file is empty/, "\ufeff\n"],
    [/targets: is required/, "[defaults]"],
    [/no comments or trailing commas, at line 1/, "// list\n{}"],
    [/no comments or trailing commas, at line 2/, '{"targets": [],\n}'],
    [/larger than 32 MiB/, " ".repeat(33 << 20)],
  ];
  for (const [message, content] of errors) {
    const { status, stderr } = await cli(["check", "--targets", scratchFile("targets", content)]);
    assert.match(stderr, message);
    assert.deepEqual([status, stderr.includes(CANARY)], [2, false]);
  }
  assert.equal((await endpoint.log()).connections, 0);
});

test("with a third hanging or failing, each target is reported once, within the budget", async () => {
  const { origin } = await serve({ models });
  const list = Array.from({ length: 300 }, (_, at) => ["hang", "m", "m", "denied", "m", "m"][at % 6]);
  const flags = [
    "--targets",
    targetsFile(origin, list, { attempts: 1, attemptTimeout: 1 }),
    "--concurrency=40",
    "--format=json",
  ];
  const budget = JSON.parse((await cli(["budget", ...flags])).stdout);
  assert.deepEqual([budget.rounds, budget.deadlineMs, budget.parentTimeoutMs], [8, 8000, 38_000]);

  const { status, stdout, ms } = await cli(["check", ...flags]);
  const reports = jsonLines(stdout).sort((a, b) => a.name.slice(1) - b.name.slice(1));
  const causes = { hang: "timeout", denied: "auth_failed", m: null };
  assert.deepEqual(
    reports.map(({ name, cause }) => [name, cause]),
    list.map((model, at) => [`t${at}`, causes[model]]),
  );
  assert.equal(status, 1);
  assert(ms < budget.deadlineMs);
  covered("wire", "native", ["targets", "budget"]);
});

test("the exit code is the worst verdict, and only a full pass prints the marker", async () => {
  const { origin } = await serve({ models });
  for (const [list, exit] of [
    [["m", "busy"], 3],
    [["busy", "denied", "m"], 1],
  ]) {
    const { status, stdout, stderr } = await cli(["check", "--targets", targetsFile(origin, list)]);
    assert.deepEqual([status, stdout.includes("INFERENCE_SMOKE_OK")], [exit, false]);
    assert.match(stdout, /not_ready +rate_limited.*\nrate_limited \(too_many_requests\): /s);
    assert.match(stderr, /^t\d: attempt 1\/3: rate_limited/m);
  }
});

test("the bound on concurrency holds, also under a low open-file limit", async () => {
  for (const [limit, concurrency, most] of [
    [1024, 5, 5],
    [48, 500, 16],
  ]) {
    const endpoint = await serve({ models });
    const args = [
      "check",
      "--targets",
      targetsFile(endpoint.origin, Array(100).fill("slow")),
      `--concurrency=${concurrency}`,
      "--attempts=1",
    ];
    const { status } = await run("sh", ["-c", `ulimit -n ${limit} && exec "$@"`, "sh", binary, ...args]);
    const { mostAtOnce } = await endpoint.log();
    assert.equal(status, 0);
    assert(mostAtOnce > 1 && mostAtOnce <= most, `${mostAtOnce} at once`);
  }
});

test("a server that closes a connection it offered to keep fails no target", async () => {
  const { origin } = await serve({ models });
  assert.equal(
    (await cli(["check", "--targets", targetsFile(origin, Array(300).fill("rude")), "--attempts=1"])).status,
    0,
  );
});

test("gateways that take turns in the list each get their own targets", async () => {
  const gateways = await Promise.all([serve(), serve(), serve()]);
  const targets = Array.from({ length: 90 }, (_, at) => ({
    name: `t${at}`,
    url: gateways[at % 3].origin,
    model: `m${at}`,
    headers: { "x-target": `m${at}` },
  }));
  const list = scratchFile("t.json", JSON.stringify({ targets }));
  const check = async (concurrency) =>
    jsonLines(
      (await cli(["check", "--targets", list, "--format=json", "--concurrency", concurrency])).stdout,
    ).map(({ name }) => name);
  const names = targets.map(({ name }) => name);

  assert.deepEqual((await check("2")).sort(), names.toSorted());
  for (const gateway of gateways) {
    const { connections, requests } = await gateway.log();
    const own = targets.filter(({ url }) => url === gateway.origin).map(({ model }) => [model, model]);
    assert.deepEqual(
      requests.map(({ body, headers }) => [body.model, headers["x-target"]]).sort(),
      own.sort(),
    );
    assert.equal(connections, own.length);
  }
  assert.deepEqual(await check("1"), names);
});

test("a server that serves one connection at a time fails no target", async () => {
  const { origin } = await serve({ models, serial: true });
  const list = targetsFile(origin, Array(200).fill("slow"), { attempts: 1, attemptTimeout: 5 });
  assert.equal((await cli(["check", "--targets", list, "--concurrency=2"])).status, 0);
});

test("a name cannot steer a terminal", async () => {
  const targets = [{ name: "a\u001b[2J\nb", url: (await serve({ models })).origin, model: "denied" }];
  const { stdout, stderr } = await cli([
    "check",
    "--targets",
    scratchFile("t.json", JSON.stringify({ targets })),
  ]);
  for (const text of [stdout, stderr]) assert(text.includes(String.raw`a\u{1b}[2J\nb`), text);
});

test("--targets - reads standard input, and a target's name defaults to its model", async () => {
  const { origin } = await serve();
  const input = `[[targets]]\nurl = "${origin}"\nmodels = ["a", "b"]\n[[targets]]\nurl = "${origin}"\nmodel = "c"`;
  const { stdout } = await cli(["check", "--targets", "-", "--format=json", "--concurrency=1"], { input });
  assert.deepEqual(
    jsonLines(stdout).map(({ name }) => name),
    ["a", "b", "c"],
  );
  assert.match((await cli(["budget", "--targets=-"], { input })).stdout, /3 targets/);
  assert.match((await cli(["check", "--targets=-"])).stderr, /--targets: standard input is empty/);
});

test("apiKeyFile reads a mounted secret, and a missing one is blamed on its line", async () => {
  const endpoint = await serve();
  const list = (path) =>
    `[defaults]\nurl = "${endpoint.origin}"\napiKeyFile = "${path}"\n[[targets]]\nmodels = ["a", "b"]`;
  for (const content of savedForms("mounted\n")) {
    await cli(["check", "--targets=-"], { input: list(scratchFile("key", content)) });
  }
  const keys = (await endpoint.log()).requests.map(({ headers }) => headers.authorization);
  assert.deepEqual(keys, Array(8).fill("Bearer mounted"));

  const { status, stderr } = await cli(["check", "--targets=-"], { input: list(CANARY) });
  assert.match(stderr, /line 3: defaults.apiKeyFile: the file is missing/);
  assert.deepEqual([status, stderr.includes(CANARY)], [2, false]);
});

test("too many targets are refused in little memory, in both syntaxes", async () => {
  const lists = [
    `{"targets":[${"{},".repeat(5_000_000)}{}]}`,
    `targets = [${"{},".repeat(5_000_000)}]`,
    "[[targets]]\n".repeat(2_000_000),
  ];
  for (const list of lists) {
    const { status, stderr } = await script('ulimit -v 600000; exec "$@"', [
      "check",
      "--targets",
      scratchFile("t", list),
    ]);
    assert.match(stderr, /100,?000/);
    assert.equal(status, 2);
  }
});

test("an error is blamed on the flag, the policy or the default that set the value", async () => {
  const { origin } = await serve();
  const list = (policy) => ["--targets", targetsFile(origin, ["m"], policy)];
  const blames = [
    [/^error: --deadline: /, [...list(), "--deadline=0"]],
    [/^error: --cacert: /, [...list(), "--cacert=missing"]],
    [/^error: --policy: line 2: jitter: /, [...list(), "--policy", scratchFile("p", "\njitter = 2")]],
    [/^error: --targets: line 1: defaults.policy.jitter: /, list({ jitter: 2 })],
    [/^error: https?_proxy: /, list(), { http_proxy: "ftp://localhost" }],
  ];
  for (const [message, args, env] of blames) {
    assert.match((await cli(["check", ...args], { env })).stderr, message);
  }
});
