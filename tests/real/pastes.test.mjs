// What real curl and the official clients print must get the cause that the CLI finds at the same endpoint.
import assert from "node:assert/strict";
import { test } from "node:test";
import { classifyResponse, InputError } from "inferprobe";
import { cli } from "../support/cli.mjs";
import { binary } from "../support/paths.mjs";
import { clientPastes, curlPastes, runClient, stage } from "./pastes/make.mjs";
import { SITUATIONS } from "./pastes/situations.mjs";

async function causeFromCli(request) {
  const { url, api, body, seconds } = request;
  const flags = [
    "--model=m",
    `--api=${api}`,
    "--attempts=1",
    `--attempt-timeout=${seconds}`,
    "--format=json",
  ];
  if (body.stream) flags.push("--stream");
  const { stdout } = await runClient([binary, "check", url, ...flags], request);
  return JSON.parse(stdout).cause;
}

function reading(text) {
  try {
    return classifyResponse(text);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { missing: error.problem };
  }
}

/** Whether a paste of this form holds enough to name the cause of this situation. */
function decides(form, text, situation) {
  if (situation.hiddenFrom?.test(form)) return false;
  // The clients keep every fault but a timeout in the error's cause, which their message leaves out.
  return !/Connection error\./.test(text) || /inspected|traceback/.test(form);
}

const staged = [];
for (const [name, situation] of Object.entries(SITUATIONS)) {
  staged.push({ name, situation, request: await stage(situation), pastes: {} });
}

// A client takes a second or more to start, so one process makes all the requests of a network.
for (const language of ["node", "python"]) {
  for (const offline of [true, undefined]) {
    const group = staged.filter(({ situation }) => !situation.onlyCurl && situation.offline === offline);
    const requests = group.map(({ request }) => request);
    for (const [at, forms] of (await clientPastes(language, requests)).entries()) {
      for (const [form, text] of Object.entries(forms)) group[at].pastes[`${language} ${form}`] = text;
    }
  }
}

for (const { name, situation, request, pastes } of staged) {
  test(`every paste of ${name} has the CLI's cause, or says what is missing`, async () => {
    const cause = await causeFromCli(request);
    if (cause && !situation.onlyCurl) assert(pastes["node message"] && pastes["python message"]);
    Object.assign(pastes, await curlPastes(request));
    for (const [form, text] of Object.entries(pastes)) {
      const read = reading(text);
      const isExcused = read.missing && !decides(form, text, situation);
      if (!isExcused) assert.equal(read.cause, cause, `${form}: ${read.missing}\n${text}`);
    }
    const explained = await cli(["explain", "-", "--format=json"], {
      input: pastes["curl -v, with prompts"],
    });
    assert.equal(JSON.parse(explained.stdout).cause, cause);
  });
}
