// Bad input names its cause, shows no value and sends nothing.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { CANARY } from "../conformance/table.mjs";
import { FOR_CLIENTS, issue } from "../support/openssl.mjs";
import { scratch, scratchFile } from "../support/run.mjs";
import { playAll, refused } from "./play.mjs";

playAll("bad options", [
  {
    name: "a key of two lines",
    env: { INFERPROBE_API_KEY: `${CANARY}\n${CANARY}` },
    expect: refused(/line break/),
  },
  {
    name: "a URL with no scheme",
    options: { url: `example.test/v1?key=${CANARY}` },
    expect: refused(/scheme/),
  },
  { name: "a misspelled field", policy: { atempts: CANARY }, expect: refused(/unknown field/) },
]);

const { certificate: cert, key } = issue("client", { extensions: FOR_CLIENTS });
const missing = `/${CANARY}`;
const prose = scratchFile("prose.pem", CANARY);
const damaged = scratchFile("damaged.pem", "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n");
const encrypted = scratchFile(
  "encrypted.pem",
  execFileSync("openssl", ["pkey", "-aes128", "-passout", "pass:secret"], { input: readFileSync(key) }),
);
const fifo = join(scratch(), CANARY);
execFileSync("mkfifo", [fifo]);

const BAD_FILES = [
  ["a missing cacert", { cacert: missing }, /cacert: the file is missing or unreadable/],
  ["a folder as cacert", { cacert: scratch() }, /cacert: the file is missing or unreadable/],
  ["an empty cacert", { cacert: scratchFile("empty.pem", "") }, /cacert: the file holds no PEM certificate/],
  ["prose as cacert", { cacert: prose }, /cacert: the file holds no PEM certificate/],
  ["a damaged cacert", { cacert: damaged }, /cacert: the file holds no PEM certificate/],
  ["a cacert that nobody writes", { cacert: fifo }, /cacert: the pipe did not deliver/],
  ["a missing cert", { cert: missing, key }, /cert: the file is missing or unreadable/],
  ["the key as cert", { cert: key, key }, /cert: the file holds no PEM certificate/],
  ["a cert that nobody writes", { cert: fifo, key }, /cert: the pipe did not deliver/],
  ["an API key as key", { cert, key: `sk-${CANARY}` }, /key: the file is missing or unreadable/],
  ["prose as key", { cert, key: prose }, /key: .*private key/],
  ["an encrypted key", { cert, key: encrypted }, /key: .*unencrypted/],
  ["another certificate's key", { cert, key: issue("other").key }, /key: .*does not belong/],
  ["a key that nobody writes", { cert, key: fifo }, /key: the pipe did not deliver/],
];

playAll(
  "bad files",
  BAD_FILES.map(([name, options, message]) => ({
    name,
    script: { tls: "good" },
    options,
    expect: refused(message),
  })),
  { fetch: refused(/the web build cannot/) },
);
