import assert from "node:assert/strict";
import { test } from "node:test";
import { CANARY } from "../conformance/table.mjs";
import { covered } from "../support/coverage.mjs";
import { probeWith } from "../support/drivers.mjs";
import { serve } from "../support/endpoint.mjs";
import { scratchFile } from "../support/run.mjs";

const REFUSALS = [
  [/line break/, {}, { INFERPROBE_API_KEY: `${CANARY}\n${CANARY}` }],
  [/scheme/, { url: `example.test/v1?key=${CANARY}` }],
  [/cacert: the file is missing or unreadable/, { cacert: `/${CANARY}` }],
  [/cacert: the file holds no PEM certificate/, { cacert: scratchFile("key.pem", CANARY) }],
  [/all_proxy: SOCKS is not supported/, {}, { all_proxy: `socks5://u:${CANARY}@127.0.0.1:1` }],
  [/atempts: unknown field/, { policy: { atempts: CANARY } }],
];

for (const driver of ["native", "napi", "wasm"]) {
  test(`${driver}: bad input names its cause, shows no value and sends nothing`, async () => {
    const endpoint = await serve();
    for (const [message, options, env] of REFUSALS) {
      const { status, stdout, stderr } = await probeWith(
        driver,
        { url: endpoint.origin, model: "m", ...options },
        env,
      );
      assert.deepEqual([status, stdout], [2, ""]);
      assert.match(stderr, message);
      assert(!stderr.includes(CANARY), stderr);
    }
    assert.equal((await endpoint.log()).connections, 0);
    covered("wire", driver, ["bad-input", "secrecy"]);
  });
}
