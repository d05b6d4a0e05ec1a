// The longer examples of docs/node.md, as a user meets them.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { serve } from "../support/endpoint.mjs";
import { root } from "../support/paths.mjs";
import { run } from "../support/run.mjs";

const page = readFileSync(join(root, "docs/node.md"), "utf8");
const [, wizard] = page.match(/^```js title=wizard\.mjs\n(.*?)^```/ms);

/** Runs the wizard with these answers, and gives its questions and its last line. */
async function answer(backend, answers) {
  const options = { cwd: root, input: `${answers.join("\n")}\n`, env: { INFERPROBE_BACKEND: backend } };
  const { stdout, stderr } = await run(process.execPath, ["--input-type=module", "-e", wizard], options);
  assert.equal(stderr, "");
  const questions = stdout.match(/URL\?|Key \(|Model \(.*?\)|Press Enter/g);
  return { questions, settings: JSON.parse(stdout.slice(stdout.lastIndexOf("{"))) };
}

for (const backend of ["napi", "wasm"]) {
  test(`the wizard asks again for whatever has to change, on ${backend}`, async () => {
    const always = async (reply) => (await serve({ replies: [{ ...reply, forever: true }] })).origin;
    const noApi = await always({ status: 404 });
    const noCredit = await always({ status: 429, body: { error: { code: "insufficient_quota" } } });
    const list = { status: 200, body: { data: [{ id: "a" }, { id: "m" }] } };
    const { origin } = await serve({ replies: [...Array(3).fill({ status: 401 }), list, list] });
    const dialogue = [
      ["URL?", noApi],
      ["Key (", "'in quotes'"],
      ["Key (", "wrong"],
      ["URL?", noCredit],
      ["Press Enter", origin],
      ["Key (", "right"],
      ["Model (a, m)", "m"],
    ];
    const { questions, settings } = await answer(
      backend,
      dialogue.map(([, reply]) => reply),
    );
    assert.deepEqual(
      questions,
      dialogue.map(([question]) => question),
    );
    assert.deepEqual(settings, { api: "chat", baseUrl: `${origin}/v1`, auth: "bearer", model: "m" });
  });
}

test("a transport may take the URL and headers from machine.request, once", async () => {
  const { createMachine } = await import("inferprobe");
  const { origin } = await serve({ replies: [{ status: 503 }] });
  const machine = createMachine({ url: origin, model: "m", policy: { delay: 0 }, env: {} });
  const { url, headers } = machine.request;
  let step = machine.poll(0);
  for (; step.do === "send"; step = machine.poll(0)) {
    const response = await fetch(url, { method: "POST", headers, body: step.body });
    machine.handleHead(0, response.status, response.headers);
    machine.handleBody(0, await response.text());
    machine.handleEnd(0);
  }
  assert.deepEqual(
    step.report.attempts.map(({ cause }) => cause),
    ["server_error", null],
  );
});
