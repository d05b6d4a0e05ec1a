import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import axe from "axe-core";
import { transform } from "esbuild";
import { CANARY } from "../conformance/table.mjs";
import { openBrowser } from "../support/browser.mjs";
import { cli, until } from "../support/cli.mjs";
import { covered } from "../support/coverage.mjs";
import { serve } from "../support/endpoint.mjs";
import { binary, distDir, root } from "../support/paths.mjs";
import { run, scratchFile, start } from "../support/run.mjs";

const { browser, explorerUrl } = await openBrowser();
after(() => browser.close());
const MARKUP = '<img src="x" onerror="console.error(1)">';

/** A test on a new page, which must then have no console error, no request and no serious axe violation. */
function onPage(name, body, options) {
  test(name, async () => {
    const page = await browser.newPage({ permissions: ["clipboard-read", "clipboard-write"], ...options });
    const faults = [];
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(error.message));
    await page.goto(explorerUrl);
    page.on("request", (request) => faults.push(request.url()));
    page.setDefaultTimeout(10_000);

    const text = (selector) => page.locator(selector).first().innerText();
    const shows = (selector, pattern) =>
      page.locator(selector).filter({ hasText: pattern }).first().waitFor();
    await body({ page, text, shows, field: (label) => page.getByLabel(label, { exact: true }) });

    const { violations } = await page.evaluate(`${axe.source}; axe.run({ preload: false })`);
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    assert.deepEqual([...faults, ...serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)], []);
    assert.equal(await page.locator("img").count(), 0);
    await page.close();
    covered("browser", "wasm", ["explorer"]);
  });
}

onPage("the first view shows where smoke gives up, and what wait does", async ({ page, shows }) => {
  await shows(".summary.A", /Gives up on a refusing port after 15 s, although its budget is 225 s/);
  await shows(".summary.B", /Keeps trying a refusing port for 195 s/);
  await shows("#worst-case", "3 × 60 + 5 + 10 + 30 = 225 s");
  assert.equal((await page.locator("path.B").last().getAttribute("d")).match(/[ML]/g).length, 200);
  assert.match(
    await page.locator(".timeline").first().getAttribute("aria-label"),
    /^failed attempt 60 s, sleep 5 s, .*overhead 30 s$/,
  );
});

onPage(
  "an edit redraws, and each invalid value is explained beside its field",
  async ({ page, shows, field }) => {
    await field("Attempts").fill("4");
    await shows("#worst-case", "4 × 60 + 5 + 10 + 15 + 30 = 300 s");
    await shows(".summary.A", /after 30 s/);
    await field("Delay").fill(MARKUP);
    await field("Jitter (0 to 1)").fill("2");
    await shows("#delay-problem", /expected a duration/);
    await shows("#jitter-problem", /from 0 to 1/);
    assert.equal(await page.locator('[aria-invalid="true"]').count(), 2);
    await field("Start from").selectOption("wait");
    await field("Attempts").fill("unlimited");
    await field("Deadline").fill("unlimited");
    await shows("#deadline-problem", /no bound/);
    await field("Deadline").fill("20d");
    await shows("#compare", /cannot be plotted/);
  },
);

onPage("each scenario plays, with a reason for each decision", async ({ page, shows, field }) => {
  const scenarios = {
    loading: /ready\s+after 15 s.*model_loading.*may heal/s,
    limited: /not_ready.*does not retry it.*ready\s+after 8 s.*named a delay/s,
    reasoning: /reasoning_exhausted.*higher token cap/s,
    certificate: /failed\s+tls_certificate.*Waiting will not help/s,
    denied: /failed\s+proxy_denied/,
    noRoute: /route_not_ready/,
  };
  for (const [scenario, pattern] of Object.entries(scenarios)) {
    await field("Scenario").selectOption(scenario);
    await shows("#play", pattern);
  }
  await field("Healthy after (seconds)").fill("soon");
  await shows("#seconds-problem", /expected a number/);
  await field("Healthy after (seconds)").fill("16");
  await shows("#play .run", /not_ready.*No attempt is left/s);
  await field("Scenario").selectOption("custom");
  await page.getByRole("button", { name: "Add an attempt" }).click();
  await field("Attempt 3").selectOption("badKey");
  await field("Remove attempt 1").click();
  await shows("#play .run", /#1 at 0 s\s*connection_lost.*#2 at 5 s\s*auth_failed/s);
  await field("The outage is").selectOption("limited");
  await shows(".summary.A", /Gives up on a rate limit after 0 s/);
});

onPage(
  "a pasted response or exit code gets its cause, and stays text and out of the link",
  async ({ page, shows, field }) => {
    const pasted = page.locator("#pasted");
    await pasted.fill(`HTTP/2 429\r\nretry-after: 3\r\n\r\n${MARKUP}${CANARY}`);
    await shows(".finding", /rate_limited.*smoke\s*not_ready.*wait\s*tries again in 3 s.*Next: /s);
    await field("Attempts").fill("2");
    await until(() => page.url().includes("#v1="));
    assert(!page.url().includes(CANARY));
    await pasted.fill("curl: (60) SSL certificate problem");
    await shows(".finding", /tls_certificate/);
    await pasted.fill(MARKUP);
    await shows(".finding", /cannot be read/);
    await pasted.evaluate((area) => {
      area.value = "xxxxxxxxxxxxxxx\n".repeat(140_000);
      area.dispatchEvent(new Event("input"));
    });
    await shows(".finding", /larger than 2 MiB/);
    await pasted.fill("");

    assert.equal(
      await page.locator("#causes tbody tr").count(),
      (await cli(["explain", "--format=json"])).stdout.trim().split("\n").length,
    );
    await field("Filter").fill("CERTIFICATE");
    await shows("#causes tbody tr:first-child", /tls_certificate/);
  },
);

onPage("a report from the CLI opens, alone or among many", async ({ page, shows, field }) => {
  const open = (content) => page.locator("#report-file").setInputFiles(scratchFile("report.json", content));
  const { origin } = await serve({ replies: [{ status: 504 }], models: { bad: { status: 401 } } });
  const { stdout } = await cli(["check", origin, "-m", "m", "--delay=50ms", "--format=json"]);
  await open(Buffer.from(`\ufeff${JSON.stringify(JSON.parse(stdout), null, 2)}`, "utf16le"));
  await shows("#report", /ready.*2 requests.*server_error HTTP 504, then 50 ms/s);
  assert.equal(await page.locator("#report .timeline").count(), 1);

  const targets = [
    { name: "a", url: origin, model: "m" },
    { name: MARKUP, url: origin, model: "bad" },
  ];
  await open(
    (
      await cli([
        "check",
        "--targets",
        scratchFile("t", JSON.stringify({ targets })),
        "--concurrency=1",
        "--format=json",
      ])
    ).stdout,
  );
  await field("Target").selectOption({ label: `${MARKUP}: failed` });
  await shows("#report", /auth_failed/);
  await open(MARKUP);
  await shows("#report [role=alert]", /not valid JSON/);
  await open(" ".repeat(9 << 20));
  await shows("#report [role=alert]", /larger than 8 MiB/);
});

onPage("each export gives the CLI the figures that the page shows", async ({ page, text, shows, field }) => {
  const edits = {
    Attempts: "5",
    "Attempt timeout": "1 min 5 s",
    Delay: "0.5",
    "Exponential factor": "2.5",
    Overhead: "7s",
  };
  await field("Backoff").selectOption("exponential");
  await field("After a timeout").selectOption("true");
  for (const [label, value] of Object.entries(edits)) await field(label).fill(value);
  await shows(".sum", /\+ 7 = /);
  const budgetOf = async (flags) =>
    JSON.parse((await run("sh", ["-c", `"$0" budget --format json ${flags}`, binary])).stdout).arithmetic;

  const exports = [];
  for (const form of ["toml", "json", "typescript"]) {
    await field("Export as").selectOption(form);
    await shows(".export a", `.${form.replace("typescript", "ts")}`);
    const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Download").click()]);
    exports.push(await download.path());
  }
  const { code } = await transform(readFileSync(exports.pop(), "utf8"), { loader: "ts" });
  const { policy } = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  await field("Export as").selectOption("flags");
  await shows(".export pre", "--policy");
  await page.getByRole("button", { name: "Copy", exact: true }).click();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  for (const flags of [
    ...exports.map((path) => `--policy ${path}`),
    `--policy '${JSON.stringify(policy)}'`,
    copied,
  ]) {
    assert.equal(await budgetOf(flags), await text(".sum"));
  }
});

onPage(
  "a link holds both policies and the scenario; a broken one gets a message",
  async ({ page, shows, field }) => {
    await page.getByRole("button", { name: "B wait" }).click();
    await field("Deadline").fill("10m");
    await field("Scenario").selectOption("denied");
    await shows("#play", /proxy_denied/);
    await page.getByRole("button", { name: "Copy link" }).click();
    const other = await browser.newPage();
    await other.goto(await page.evaluate(() => navigator.clipboard.readText()));
    assert.match(await other.locator("main").innerText(), /parent timeout 630 s.*proxy_denied HTTP 403/s);
    await other.close();

    // A link of version 1, which every later release must open.
    const stored =
      '{"policies":[{"preset":"smoke","attempts":"2"},{"preset":"wait"}],"outage":"loading","script":{"scenario":"custom","seconds":8,"steps":["noCredit"]}}';
    await page.goto(`${explorerUrl}#v1=${encodeURIComponent(stored)}`);
    await shows("main", /a loading model after 5 s.*#1 at 0 s\s*quota_exhausted/s);
    const broken = [
      [/later version/, "#v2=x"],
      [/broken/, `#v1=${encodeURIComponent(stored).slice(0, -9)}`],
      [/too long/, `#v1=${"x".repeat(20_000)}`],
      [/broken/, `#v1=${encodeURIComponent(stored.replace("loading", "__proto__"))}`],
    ];
    for (const [message, hash] of broken) {
      await page.goto(explorerUrl + hash);
      await shows("main > [role=alert]", message);
      await shows(".summary.A", /after 15 s/);
    }
  },
);

onPage("the keyboard reaches and works the controls", async ({ page, shows }) => {
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press("Tab", "Tab", "ArrowDown");
  await shows(".summary.A", /a route that is not up/);
  await press("Tab", "Home");
  await shows(".readout", /lasts 0 s/);
  await press("Tab", "Tab", "Enter", "Tab", "Tab", "2");
  await shows(".summary.B", /wait, edited.*At most 2 requests/s);
});

for (const colorScheme of ["light", "dark"]) {
  const fits = async ({ page, field }) => {
    await field("Scenario").selectOption("custom");
    await field("Delay").fill("x");
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    const [red] = (await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).match(/\d+/);
    assert.equal(red > 128, colorScheme === "light");
  };
  onPage(`it fits a phone, in ${colorScheme}`, fits, { colorScheme, viewport: { width: 360, height: 740 } });
}

test("the page is at most 300 KB gzipped", () => {
  const folder = join(distDir, "explorer");
  const sizes = readdirSync(folder).map((file) => gzipSync(readFileSync(join(folder, file))).length);
  assert(sizes.reduce((sum, size) => sum + size) <= 300_000);
});

test("the development server serves it on loopback", async () => {
  const server = start(process.execPath, [join(root, "npm/explorer/build.mjs"), "--serve"]);
  const [url] = (await new Promise((resolve) => server.stdout.once("data", resolve))).match(
    /http:\/\/127\.0\.0\.1\S+/,
  );
  const page = await browser.newPage();
  await page.goto(url);
  assert.match(await page.locator(".sum").first().innerText(), /= 225 s/);
  server.kill();
  await server.done;
});
