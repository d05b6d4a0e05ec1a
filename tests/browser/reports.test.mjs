// The view "Open a report", on what the CLI really writes.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { cli, savedForms, startCli, until } from "../support/cli.mjs";
import { serve } from "../support/endpoint.mjs";
import { scratchFile } from "../support/run.mjs";
import { MARKUP, onPage } from "./page.mjs";

const json = async (...args) => (await cli([...args, "--format=json"])).stdout;
const simulated = async (policy, steps) =>
  (await cli(["simulate"], { input: JSON.stringify({ policy, scenario: { steps } }) })).stdout;

const onReports = (name, body) =>
  onPage(name, "#report", (on) => {
    const open = (content) => on.field("Open a file").setInputFiles(scratchFile("report.json", content));
    return body({ ...on, open });
  });

onReports("500 targets open on a tally, with the 6 failures first", async (on) => {
  const { page, shows, field, click, visit, open } = on;
  const { origin } = await serve({ models: { bad: { status: 401 }, busy: { status: 503 } } });
  const models = { 70: "busy", 140: "bad", 210: "busy", 280: "bad", 350: "bad", 499: "bad" };
  const targets = Array.from({ length: 500 }, (_, index) => ({
    name: index === 499 ? MARKUP : `host-${index}`,
    url: origin,
    model: models[index] ?? "m",
  }));
  await open(await json("check", "--attempts=1", "--targets", scratchFile("t", JSON.stringify({ targets }))));
  const verdicts = () => page.locator("summary .badge").allInnerTexts();

  await shows(".headline", "6 of 500 targets did not pass");
  await shows(".tally", /4 failed\s*2 not_ready\s*494 ready/);
  assert.equal(
    (await verdicts()).slice(0, 7).join(),
    "failed,failed,failed,failed,not_ready,not_ready,ready",
  );
  await shows("details[open]", /auth_failed.*Next: .*HTTP 401/);
  await shows("summary", MARKUP);
  await shows(".more", "Showing 25 of 500 targets");
  await click("Show more targets");
  assert.equal((await verdicts()).length, 100);

  await click("494 ready");
  await field("Filter").fill("HOST-21");
  await shows("[role=status]", "10 of 500 match");
  await click("2 × server_error");
  assert.deepEqual(await verdicts(), ["not_ready"]);

  await visit("Look up a cause");
  await page.goBack();
  await shows(".headline", "6 of 500");
  assert.equal(new URL(page.url()).hash, "#report");
});

onReports("jq's output, an array and a cut line open, and the right line is named", async (on) => {
  const { page, shows, open, drop, paste } = on;
  const report = JSON.parse(await simulated("smoke", [{ status: 401 }]));
  const named = (count) => Array.from({ length: count }, (_, index) => ({ ...report, name: `"}\\${index}` }));
  const lines = (count) => named(count).map((each) => JSON.stringify(each));
  const spread = (count) => named(count).map((each) => JSON.stringify(each, null, 2));
  const coloured = (text) => text.replaceAll("{\n", "\u001b[1;39m{\u001b[0m\n");
  const whole = [
    spread(2).join("\n"),
    JSON.stringify(named(3)),
    JSON.stringify(named(4), null, 2),
    coloured(spread(5).join("\n")),
    ...[0, 1, 2, 3].map((form) => savedForms(lines(6 + form).join("\n"))[form]),
  ];
  for (const [index, content] of whole.entries()) {
    await open(content);
    await shows(".headline", `of ${index + 2} targets`);
    assert.equal(await page.getByRole("alert").count(), 0);
  }

  await drop("cut.jsonl", lines(4).join("\n").slice(0, -20));
  await shows("[role=alert]", "The JSON that starts on line 4 is cut short.");
  await shows(".headline", "3 of 3 targets");
  await paste(spread(3).join("\n").slice(0, -20));
  await shows("[role=alert]", `on line ${2 * spread(1)[0].split("\n").length + 1} is cut short`);
  const [line] = lines(1);
  await open([line, line.slice(0, 19), line, "[info] done", "", '{"verdict": "fine"}', line].join("\n"));
  await shows("[role=alert]", /line 2 is cut short.*Line 4 is not a JSON report.*line 6 is no report/);
  await shows(".headline", "3 of 3 targets");
  await open(`${spread(1)[0].split("\n").slice(0, 3).join("\n")}\n${spread(2).join("\n")}`);
  await shows(".headline", "2 of 2 targets");
  await shows("[role=alert]", /line 1 is cut short/);
  await open(`\n[${line},`);
  await shows("[role=alert]", /line 2 is cut short/);

  await open(MARKUP);
  await shows("[role=alert]", /report.json gave no report.*Line 1/);
  await open(" ".repeat(9 << 20));
  await shows("[role=alert]", /larger than 8 MiB/);
});

onReports("choosing the same file again reads it again", async ({ shows, field }) => {
  const file = scratchFile("report.json", await simulated("smoke", [{ status: 401 }]));
  await field("Open a file").setInputFiles(file);
  await shows(".outcome", "auth_failed");
  // A browser reports no change if the control still holds this file.
  assert.equal(await field("Open a file").inputValue(), "");
  writeFileSync(file, await simulated("smoke", []));
  await field("Open a file").setInputFiles(file);
  await shows(".outcome", /^ready/);
});

onReports(
  "rows fold only where they are alike, and none is dropped",
  async ({ page, shows, click, open }) => {
    const steps = [500, 500, 502, 502, 504, 503, 503].map((status) => ({ status }));
    await open(await simulated({ attempts: 9 }, steps));
    await shows(
      ".decisions",
      /#1–2 .*HTTP 500.*#3–4 .*HTTP 502.*#5 .*HTTP 504.*#6–7 .*HTTP 503.*#8 .*answer/,
    );

    await open(await simulated("wait", [{ status: 500, times: 20 }, { status: 504 }]));
    await shows(".decisions li", /#11–21 .*the last: .*HTTP 504/);

    const turns = Array(10)
      .fill([{ status: 500 }, { fault: "lost" }])
      .flat();
    await open(await simulated("wait", turns));
    await shows(
      "#reports",
      /5 later attempts.*server_error.*5 later attempts.*#21 at .*does not keep their order/,
    );

    const report = JSON.parse(await simulated("smoke", [{ status: 500 }, { fault: "lost" }]));
    const [one, other, answer] = report.attempts;
    await open(JSON.stringify({ ...report, attempts: [...Array(150).fill([one, other]).flat(), answer] }));
    await shows(".more", "Showing 50 of 301 rows");
    await click("Show more rows");
    await click("Show more rows");
    assert.equal(await page.locator(".decisions li").count(), 301);
  },
);

onReports("an interruption, the server's delay, a reason and a warning show", async ({ shows, open }) => {
  const slow = await serve({
    replies: [{ status: 503, headers: { "retry-after": "1" } }, { fault: "hang" }],
  });
  const child = startCli(["wait", slow.origin, "-m", "m", "--format=json"]);
  await until(async () => (await slow.log()).requests.length === 2);
  child.kill("SIGINT");
  await open((await child.done).stdout);
  await shows("#reports", /was interrupted.*HTTP 503.*the server asked for 1 s/);

  const expired = await simulated("smoke", [{ fault: "certificate_expired" }]);
  await open(expired);
  await shows(".facts", /certificate_expired.*The certificate has expired/);

  const body = JSON.stringify({
    model: "m",
    choices: [{ message: { content: "Hello" }, finish_reason: "stop" }],
  });
  await open(await simulated("smoke", [{ status: 200, body }]));
  await shows(".facts", /unexpected_answer.*not with PONG/);
});

onReports("the steps of --agent, and the results of discover, models and denied show", async (on) => {
  const { shows, open } = on;
  const { origin } = await serve();
  await open(await json("check", origin, "-m", "m", "--agent"));
  await shows(".steps", /passed.*passed.*passed/);

  const discovered = await json("discover", origin, "-m", "m");
  await open(discovered);
  await shows(".facts", `Base URL${JSON.parse(discovered).baseUrl}`);
  await shows(".facts", /developerRole/);
  await shows("summary", /ready\s*responses/);

  const listed = await json("models", origin);
  await open(listed);
  await shows(".models", JSON.parse(listed).models[0].id);

  await open(await json("denied", origin));
  await shows("#reports", /reachable.*answered/);
});
