// What each export takes and gives.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { inspect } from "node:util";
import * as api from "inferprobe";
import { CANARY } from "../conformance/table.mjs";
import { savedForms } from "../support/cli.mjs";
import { covered } from "../support/coverage.mjs";
import { serve } from "../support/endpoint.mjs";
import { run, scratch, scratchFile } from "../support/run.mjs";

const { backend, probe, probeAll } = api;
const refused = (field) => ({ name: "InputError", code: "ERR_INFERPROBE_INPUT", field });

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

test("a bare number that was meant as milliseconds is refused with both spellings", async () => {
  const problem = { ...refused("policy.attemptTimeout"), message: /"30000ms".*"30000s"|"30000s".*"30000ms"/ };
  const policy = { attemptTimeout: 30_000 };
  await assert.rejects(probe({ url: "localhost", model: "m", policy }), problem);
  assert.throws(() => api.budget(policy), problem);
  assert.throws(() => api.sandboxCommand({ url: "localhost", model: "m", policy }), problem);
  assert.throws(() => api.budget({ deadline: 1000 }), refused("policy.deadline"));
  assert.equal(api.budget({ attempts: 1, attemptTimeout: 999 }).deadlineMs, 999_000);
});

test("the process's variables are read afresh for each probe", async (t) => {
  const endpoint = await serve();
  t.after(() => {
    for (const name of ["OPENAI_BASE_URL", "OPENAI_API_KEY", "MY_KEY"]) delete process.env[name];
  });
  Object.assign(process.env, {
    OPENAI_BASE_URL: `${endpoint.origin}/v1`,
    OPENAI_API_KEY: "one",
    MY_KEY: "named",
  });
  await probe({ model: "m" });
  process.env.OPENAI_API_KEY = "two";
  await probe({ model: "m" });
  await probeAll({ defaults: { url: endpoint.origin, apiKeyEnv: "MY_KEY" }, targets: [{ model: "m" }] });
  const sent = (await endpoint.log()).requests.map(({ headers }) => headers.authorization);
  assert.deepEqual(sent, ["Bearer one", "Bearer two", "Bearer named"]);
});

test("apiKeyFile is read as editors save it, and never from a pipe", async () => {
  const endpoint = await serve();
  const options = { url: endpoint.origin, model: "m" };
  const files = savedForms("sk-1\n").map((text) => scratchFile("key", text));
  for (const apiKeyFile of files) await probe({ ...options, apiKeyFile });
  await probeAll({ defaults: { ...options, apiKeyFile: files[0] }, targets: [{}] });
  const sent = (await endpoint.log()).requests.map(({ headers }) => headers.authorization);
  assert.deepEqual(sent, Array(files.length + 1).fill("Bearer sk-1"));

  const pipe = join(scratch(), "pipe");
  assert.equal((await run("mkfifo", [pipe])).status, 0);
  for (const apiKeyFile of [pipe, CANARY]) {
    const error = await probe({ ...options, apiKeyFile }).catch((error) => error);
    assert.equal(error.field, "apiKeyFile");
    assert(!inspect(error).includes(CANARY));
  }
  covered("wire", backend, ["keys"]);
});

test("listModels and discover need only a URL", async () => {
  const url = `127.0.0.1:${(await serve()).port}`;
  assert.deepEqual((await api.listModels({ url })).models, [{ id: "m" }]);
  const found = await api.discover({ url });
  assert.deepEqual(
    [found.verdict, found.api, found.model, found.baseUrl],
    ["ready", "chat", "m", `http://${url}/v1`],
  );
  assert.deepEqual(api.parseReport(JSON.stringify(found)), found);

  const refusing = await serve({ replies: [{ status: 401, forever: true }] });
  for (const find of [api.listModels, api.discover]) {
    assert.equal((await find({ url: refusing.origin, apiKey: "wrong" })).fix, "key");
  }
});

test("a target is named by its model, and a list of models is a target each", async () => {
  const { origin } = await serve();
  const reports = await probeAll({
    defaults: { url: origin },
    targets: [{ model: "a" }, { models: ["b", "c"] }],
  });
  assert.deepEqual(
    reports.map(({ name }) => name),
    ["a", "b", "c"],
  );
});

test("denied tells a proxy's block from an answer", async () => {
  const proxy = await serve({ proxy: true, replies: [{ status: 403, connect: true, forever: true }] });
  const blocked = await api.denied({ url: "https://blocked.test", env: { HTTPS_PROXY: proxy.origin } });
  assert.deepEqual([blocked.verdict, blocked.route], ["denied", "proxy"]);
  assert.deepEqual(api.parseReport(JSON.stringify(blocked)), blocked);
  assert.equal((await api.denied({ url: (await serve()).origin })).verdict, "reachable");
  covered("wire", backend, ["denied"]);
});

test("every name is listed, explained and found", () => {
  for (const list of [api.causes, api.reasons, api.defects, api.decisions, api.warnings]) {
    const [first] = list();
    assert(api.search(first.name).some(({ kind, name }) => kind === first.kind && name === first.name));
  }
  assert.match(api.explain("auth_failed", { audience: "cli" }).hint, /--/);
  assert.doesNotMatch(api.explain("auth_failed").hint, /--/);
});

test("a response is judged by the caller's own policy too", () => {
  const policy = api.readPolicy({ alsoRetry: ["auth_failed"], delay: 2 });
  for (const response of [{ status: 401 }, "401 Incorrect API key provided"]) {
    const { smoke, policy: own } = api.classifyResponse(response, { policy });
    assert.deepEqual([smoke.verdict, own.verdict, own.waitMs], ["failed", null, 2000]);
  }
  assert.throws(() => api.readPolicy({ delay: "5 mns" }), refused("policy.delay"));
});
