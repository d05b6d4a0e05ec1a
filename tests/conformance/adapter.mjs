// Answers the cases on standard input through the package, on the back end that the environment forces.
import assert from "node:assert/strict";
import { json } from "node:stream/consumers";
import * as api from "inferprobe";
import { callPackage } from "./table.mjs";

assert.equal(api.backend, process.env.INFERPROBE_BACKEND);
process.stdout.write(JSON.stringify((await json(process.stdin)).map((one) => callPackage(api, one))));
