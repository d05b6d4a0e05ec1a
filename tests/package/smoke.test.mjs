import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as smoke from "inferprobe/smoke";
import { CANARY } from "../conformance/table.mjs";
import { covered } from "../support/coverage.mjs";
import { serve } from "../support/endpoint.mjs";
import { root } from "../support/paths.mjs";
import { run, scratch, scratchFile } from "../support/run.mjs";

const range = (from, to) => Array.from({ length: to - from + 1 }, (_, step) => from + step);

test("it has the seven exports, on the boundary of the design", () => {
  assert.equal(Object.keys(smoke).length, 7);
  assert.deepEqual(
    range(0, 300).filter((code) => smoke.classifyCurlExit(code) === "transient"),
    [6, 7, 28, 52, 55, 56],
  );
  assert.deepEqual(
    range(0, 1000).filter((status) => smoke.isRetryableHttpStatus(status)),
    range(500, 599),
  );
  assert.deepEqual(
    range(0, 1000).filter((status) => smoke.isSuccessfulHttpStatus(status)),
    range(200, 299),
  );
  const totals = [
    [3, 5],
    [4, 5],
    [1, 5],
    [0, 5],
    [3, 0.25],
  ].map((args) => smoke.totalRetryBackoffSeconds(...args));
  assert.deepEqual(totals, [15, 30, 0, 0, 0.75]);
});

test("it refuses what is no code, status or count", () => {
  for (const value of ["7", Number.NaN, 2 ** 32 + 7, 7.5, undefined]) {
    const { classifyCurlExit, isRetryableHttpStatus, isSuccessfulHttpStatus, totalRetryBackoffSeconds } =
      smoke;
    for (const refuses of [
      classifyCurlExit,
      isRetryableHttpStatus,
      isSuccessfulHttpStatus,
      totalRetryBackoffSeconds,
    ]) {
      assert.throws(() => refuses(value, 5), { name: "InputError" });
    }
  }
  assert.throws(() => smoke.totalRetryBackoffSeconds(3, -1), /delaySeconds/);
  assert.throws(() => smoke.totalRetryBackoffSeconds(2 ** 32 - 1, 5), /overflows/);
});

test("Python reads the two conditions alike", async () => {
  const conditions = [
    smoke.RETRYABLE_HTTP_STATUS_PYTHON_EXPRESSION,
    smoke.SUCCESS_HTTP_STATUS_PYTHON_EXPRESSION,
  ];
  const lists = conditions.map(
    (condition) => `[http_status_code for http_status_code in range(1000) if ${condition}]`,
  );
  assert.deepEqual(JSON.parse((await run("python3", ["-c", `print([${lists}])`])).stdout), [
    range(500, 599),
    range(200, 299),
  ]);
});

const once = (reply, rest) => ({ replies: [reply], ...rest });
const EXCHANGES = [
  [once({ status: 503, body: CANARY }), 0, ""],
  [{ closed: true }, 4, "curl exit 7\n"],
  [once({ fault: "hang" }), 4, "curl exit 28: timed out\n"],
  [once({ fault: "close" }), 4, "curl exit 52\n"],
  [once({ fault: "reset" }), 4, "curl exit 56\n"],
  [once({ fault: "short" }), 1, "curl exit 18\n"],
  [{ tls: "good" }, 1, "curl exit 60\n"],
];

for (const [shell, backend] of [
  ["dash", "napi"],
  ["bash", "wasm"],
]) {
  test(`the shell function from ${backend} runs real curl under ${shell} with set -eu`, async () => {
    const print = 'console.log(require("inferprobe/smoke").buildCompatibleEndpointSmokeRequestScript())';
    const script = (
      await run(process.execPath, ["-e", print], { cwd: root, env: { INFERPROBE_BACKEND: backend } })
    ).stdout;
    for (const [plan, exit, message] of EXCHANGES) {
      const [endpoint, folder] = [await serve(plan), scratch()];
      const env = {
        INFERENCE_URL: `${endpoint.origin}/v1/chat/completions`,
        SMOKE_REQUEST_TIMEOUT_SECONDS: "1",
        payload_file: scratchFile("pay load.json", '{"model":"m"}'),
        response_file: join(folder, "res ponse"),
        status_file: join(folder, "sta tus"),
      };
      const { status, stdout, stderr } = await run(
        shell,
        ["-eu", scratchFile("smoke.sh", `${script}\nrun_smoke_request`)],
        { env },
      );
      assert.deepEqual([status, stdout, stderr], [exit, "", message]);
      if (exit > 0) continue;
      const [{ headers, body }] = (await endpoint.log()).requests;
      assert.deepEqual([headers["content-type"], body], ["application/json", { model: "m" }]);
      assert.deepEqual(
        [env.status_file, env.response_file].map((file) => readFileSync(file, "utf8")),
        ["503", CANARY],
      );
    }
    covered("wire", backend, ["curl-smoke"]);
  });
}
