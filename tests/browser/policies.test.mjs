// The view "Design a policy".
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { transform } from "esbuild";
import { cli, jsonLines, savedForms } from "../support/cli.mjs";
import { binary, root } from "../support/paths.mjs";
import { run, scratchFile } from "../support/run.mjs";
import { MARKUP, onPage } from "./page.mjs";

const budgetOf = async (flags) =>
  JSON.parse((await run("sh", ["-c", `"$0" budget --format json ${flags}`, binary])).stdout);

/** The CLI's simulated reports, one for each of 200 seeds of the jitter. */
async function overSeeds(policy, step) {
  const lines = Array.from({ length: 200 }, (_, seed) =>
    JSON.stringify({ policy, scenario: { steps: [step], seed } }),
  );
  return jsonLines((await cli(["simulate"], { input: lines.join("\n") })).stdout);
}

const EVERY_FIELD = `
preset = "wait"
attempts = 5
deadline = 3600          # A bare number is seconds.
attempt_timeout = "1m5s"
connect-timeout = "3s"
doubleTimeout = false
overhead = 7
backoff = "exponential"
delay = 0.5
maxDelay = "20s"
jitter = 0.1
factor = 2.5
retry = ["timeout", "server_error"]
alsoRetry = ["model_not_found", "auth_failed"]
`;

onPage("the first view shows where smoke gives up, and what wait does", "", async ({ page, shows }) => {
  await shows(".summary.A", "Outlasts a refusing port for up to 15 s, although its deadline is 3 min 15 s");
  await shows(".summary.B", "Outlasts a refusing port for at least 3 min 14 s");
  await shows("#worst-case", "3 × 60 + 5 + 10 + 30 = 225 s");
  assert.equal((await page.locator("path.B").last().getAttribute("d")).match(/[ML]/g).length, 201);
  assert.match(
    await page.locator(".timeline").first().getAttribute("aria-label"),
    /^failed attempt 60 s, sleep 5 s, .*overhead 30 s$/,
  );
});

onPage("a policy file opens with every field, and each export is that policy", "#design", async (on) => {
  const { page, text, shows, field, copied } = on;
  const file = scratchFile("ours.toml", EVERY_FIELD);
  const expected = await budgetOf(`--policy ${file}`);
  await field("Open a file").setInputFiles(file);
  await shows("#editor [role=status]", "ours.toml is open.");
  assert.equal(await text(".sum"), expected.arithmetic);
  assert.equal(await field("Deadline").inputValue(), "1 h");

  const downloads = {};
  for (const [form, name] of Object.entries({
    toml: "policy.toml",
    json: "policy.json",
    typescript: "policy.ts",
  })) {
    await field("Export as").selectOption(form);
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByText(`Download ${name}`).click(),
    ]);
    downloads[form] = await download.path();
  }
  const { code } = await transform(readFileSync(downloads.typescript, "utf8"), { loader: "ts" });
  const { policy } = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  await field("Export as").selectOption("flags");
  await shows("#export pre", "--also-retry");
  const exports = [downloads.toml, downloads.json, `'${JSON.stringify(policy)}'`].map(
    (each) => `--policy ${each}`,
  );
  for (const flags of [...exports, await copied("Copy")]) assert.deepEqual(await budgetOf(flags), expected);

  const schema = JSON.parse(readFileSync(`${root}/schemas/policy.schema.json`, "utf8"));
  const fields = Object.keys(schema.properties).filter((name) => name !== "$schema");
  assert.deepEqual(Object.keys(policy).sort(), fields.sort());
});

onPage("a policy can be dropped or pasted, as people save it", "#design", async (on) => {
  const { shows, field, click, drop, paste } = on;
  for (const [index, saved] of savedForms("attempts = 2\noverhead = SECONDS\n").entries()) {
    const encoding = typeof saved === "string" ? "utf8" : "utf16le";
    const content = Buffer.from(saved.toString(encoding).replace("SECONDS", index + 1), encoding);
    await field("Open a file").setInputFiles(scratchFile("policy", content));
    await shows(".sum", `2 × 60 + 5 + ${index + 1} =`);
  }
  await shows("#editor [role=status]", "It names no preset, so it starts from smoke.");
  await drop("policy.json", '{"preset": "wait", "deadline": 7200}');
  await shows(".summary.A", /wait, edited.*deadline of 2 h/);
  await paste('preset = "smoke"\nattempts = 4');
  await shows(".sum", "4 × 60");

  await click("Paste");
  const refusals = {
    "attempts = 4\ndelay = ": /not valid TOML, at line 2/,
    '{"attempts": 4,}': /not valid JSON/,
    'delay = "5 mns"': /delay.*expected a duration/,
    "atempts = 4": /attempts/,
    [MARKUP]: /not valid TOML, at line 1/,
  };
  for (const [text, message] of Object.entries(refusals)) {
    await field("A policy in TOML or JSON").fill(text);
    await click("Use this policy");
    await shows("#editor [role=alert]", message);
  }
  await shows(".sum", "4 × 60");
  await field("A policy in TOML or JSON").fill('{"attempts": 6}');
  await click("Use this policy");
  await shows(".sum", "6 × 60");
  await drop("large.toml", "#".repeat(2 << 20));
  await shows("#editor [role=alert]", "large.toml is larger than 1 MiB");
});

onPage("the causes to retry can be edited", "#design", async ({ shows, field, click }) => {
  await field("Causes to retry").selectOption("own");
  await click("Remove connect_failed from Retry");
  await shows(".summary.A", "Gives up on a refusing port after one request");
  await field("Retry a cause").selectOption("connect_failed");
  await shows(".summary.A", "up to 15 s");

  await field("The outage is").selectOption("badKey");
  await shows(".summary.A", "Gives up on a refused key after one request");
  await field("Also retry a cause").selectOption("auth_failed");
  await shows(".summary.A", "Outlasts a refused key for up to 15 s");
  await shows("#export pre", 'alsoRetry = ["auth_failed"]');
});

onPage("the outage's length is typed, and stays put through an edit", "#design", async (on) => {
  const { page, shows, field, click, problemOf } = on;
  await field("If the outage lasts").fill("12.5s");
  await shows(".readout", "A smoke ready 2.5 s after recovery, 3 requests");
  await click("B wait");
  await field("Deadline").fill("1h");
  await shows(".summary.B", "deadline of 1 h");
  await shows(".readout", "A smoke ready 2.5 s after recovery");
  assert.equal(await field("If the outage lasts").inputValue(), "12.5s");

  await field("If the outage lasts").fill("soon");
  assert.match(await problemOf("If the outage lasts"), /expected a duration/);
  await page.getByRole("slider").press("End");
  await shows(".readout", /not_ready at 15 s.*not_ready at 59 min/);
});

onPage("what a summary says holds for every seed of the jitter", "#design", async (on) => {
  const { text, shows, field, paste } = on;
  const policy = { preset: "wait", backoff: "constant", delay: "10s", jitter: 0.9, deadline: "110s" };
  await paste(JSON.stringify(policy));
  await shows(".summary.A", "deadline of 110 s");
  const [, seconds, most] = (await text(".summary.A")).match(/at least (\d+) s.*At most (\d+) requests/s);
  const requestsOf = ({ attempts }) => attempts.reduce((sum, { count = 1 }) => sum + count, 0);
  const endless = (await overSeeds(policy, { fault: "refused", forever: true })).map(requestsOf);
  assert(new Set(endless).size > 1 && Math.max(...endless) <= most);
  const healing = await overSeeds(policy, { fault: "refused", untilMs: 1000 * seconds });
  assert.deepEqual(new Set(healing.map(({ verdict }) => verdict)), new Set(["ready"]));

  // The last attempt starts long before the deadline, and hangs for the rest of it.
  await paste('preset = "wait"\ndeadline = 300');
  await field("The outage is").selectOption("silence");
  await shows(".summary.A", "Outlasts a silent server for at least 3 min 3 s, within a deadline of 5 min");
});

onPage(
  "a timeline's folded tail shows how much of it is sleep",
  "#design",
  async ({ page, shows, paste }) => {
    await paste('attempts = 200\nattemptTimeout = "1s"\nbackoff = "constant"\ndelay = "10s"');
    await shows("#worst-case", "Striped: 170 attempts in 31 min (91% sleep)");
    assert.equal(await page.locator(".timeline .folded").count(), 1);
  },
);

onPage("an error stands by its field, and the valid fields still count", "#design", async (on) => {
  const { page, shows, field, problemOf } = on;
  const invalid = () => page.locator('[aria-invalid="true"]').count();
  await field("Attempts").fill("4");
  await field("Delay").fill(MARKUP);
  await field("Jitter (0 to 1)").fill("2");
  assert.match(await problemOf("Delay"), /expected a duration/);
  assert.match(await problemOf("Jitter (0 to 1)"), /from 0 to 1/);
  await shows(".sum", "4 × 60 + 5 + 10 + 15 + 30 = 300 s");
  await shows("#export", /first mend/);

  await field("Jitter (0 to 1)").fill("");
  await field("Delay").fill("1s");
  await field("Attempts").fill("unlimited");
  assert.match(await problemOf("Attempts"), /Deadline is needed/);
  await field("Deadline").fill("5 mns");
  assert.match(await problemOf("Deadline"), /expected a duration/);
  await shows(".summary.A", /At most 20 requests.*without what is invalid: Deadline\.$/);
  assert.equal(await invalid(), 1);

  await field("Start from").selectOption("smoke");
  await field("Attempt timeout").fill("20d");
  assert.match(await problemOf("Attempt timeout"), /overflows/);
  assert.equal(await invalid(), 1);
});

onPage(
  "a policy of very many attempts is still plotted",
  "#design",
  async ({ page, shows, field, click }) => {
    const lengthOf = async (letter) =>
      (await page.locator(`path.${letter}`).last().getAttribute("d")).match(/[ML]/g).length;
    await click("B wait");
    await field("Deadline").fill("1d");
    await shows(".summary.B", /at least 1 h \d+ min, within a deadline of 1 d.*the simulation stops there/);
    assert((await lengthOf("A")) > 150 && (await lengthOf("B")) > 100);

    await field("Backoff").selectOption("constant");
    await field("Delay").fill("0");
    await field("Deadline").fill("5m");
    await shows(".summary.B", /at least (19|20)[.\d]* s, within a deadline of 5 min/);
    await shows(".band", "not simulated");
    assert((await lengthOf("A")) > 150 && (await lengthOf("B")) > 10);
  },
);

onPage("the keyboard reaches and works the controls", "#design", async ({ page, shows, field }) => {
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await page.getByRole("button", { name: "Copy link" }).focus();
  await press("Tab", "ArrowDown");
  await shows(".summary.A", "an unknown host name");
  await press("Tab", "Tab", "Enter", "Tab", "Tab", "Tab", "Tab", "2");
  await shows(".summary.B", /wait, edited.*At most 2 requests/);
  await page.getByText("What the fields mean").focus();
  await press("Tab", "Tab", "Home");
  await shows(".readout", "ready 0 s after recovery, 1 request");
  assert.equal(await field("If the outage lasts").inputValue(), "0 s");
});
