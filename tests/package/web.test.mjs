// The web build, on Node's fetch.
import assert from "node:assert/strict";
import { test } from "node:test";
import { budgetAll, probe, probeAll } from "../../npm/inferprobe/dist/web/index.mjs";
import { covered } from "../support/coverage.mjs";
import { serve } from "../support/endpoint.mjs";

const { origin } = await serve({ models: { hang: { fault: "hang" }, bad: { status: 401 } } });

test("probeAll gives each target its own deadline", async () => {
  const targets = ["hang", "m", "bad"].map((model) => ({ name: model, model }));
  const list = { defaults: { url: origin, policy: { deadline: 1 } }, targets, concurrency: 1 };
  assert.deepEqual(
    (await probeAll({ ...list, env: {} })).map(({ cause }) => cause),
    ["timeout", null, "auth_failed"],
  );
  assert.equal(budgetAll(list).deadlineMs, 3000);
  covered("wire", "fetch", ["targets", "budget"]);
});

test("an abort rejects", async () => {
  const options = { url: origin, model: "hang", env: {}, signal: AbortSignal.timeout(50) };
  await assert.rejects(probe(options), { name: "AbortError" });
  covered("wire", "fetch", ["abort"]);
});
