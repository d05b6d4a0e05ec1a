// The package's web build in Chromium: the conformance table, and probes on the browser's own fetch.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { build } from "esbuild";
import { readTopics } from "../conformance/conform.mjs";
import { coverage, expand, fault } from "../conformance/table.mjs";
import { openBrowser } from "../support/browser.mjs";
import { covered } from "../support/coverage.mjs";
import { serve } from "../support/endpoint.mjs";
import { root } from "../support/paths.mjs";

const { browser } = await openBrowser();
after(() => browser.close());

const contents = 'export * as api from "inferprobe"; export * from "./tests/conformance/table.mjs";';
const bundle = await build({
  stdin: { contents, resolveDir: root },
  bundle: true,
  globalName: "bundle",
  write: false,
});

/** A page of the endpoint's own origin, so that it may probe it. */
async function pageOn(replies) {
  const endpoint = await serve({
    replies: [{ status: 200, body: '<link rel="icon" href="data:,">' }, ...replies],
  });
  const page = await browser.newPage();
  await page.goto(endpoint.origin);
  await page.addScriptTag({ content: bundle.outputFiles[0].text });
  return page;
}

test("the conformance table passes in the browser", async () => {
  const topics = readTopics();
  const answer = (topics) =>
    JSON.stringify(bundle.expand(JSON.parse(topics)).map((one) => bundle.callPackage(bundle.api, one)));
  const results = JSON.parse(await (await pageOn([])).evaluate(answer, JSON.stringify(topics)));
  for (const [index, one] of expand(topics).entries()) {
    assert.equal(fault(one, results[index]), undefined, `${one.topic}: ${one.name}`);
    covered("browser", "wasm", coverage(one, results[index]));
  }
});

test("a probe retries, follows no redirect, and can be aborted", async () => {
  const probe = async (replies, abortMs = 20_000) => {
    const inPage = (abortMs) =>
      bundle.api
        .probe({
          url: location.origin,
          model: "m",
          stream: true,
          policy: { delay: 0 },
          signal: AbortSignal.timeout(abortMs),
        })
        .then(
          (report) => report.attempts.map(({ cause }) => cause),
          (error) => error.name,
        );
    return (await pageOn(replies)).evaluate(inPage, abortMs);
  };
  assert.deepEqual(await probe([{ status: 503 }]), ["server_error", null]);
  assert.deepEqual(await probe([{ status: 307, headers: { location: "/v1/chat/completions" } }]), [
    "redirect",
  ]);
  assert.equal(await probe([{ fault: "hang" }], 100), "AbortError");
  covered("browser", "wasm", ["abort"]);
});
