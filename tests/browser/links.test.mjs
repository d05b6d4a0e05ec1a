// Views that a link can name, the browser's history, and links of every version.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { until } from "../support/cli.mjs";
import { browser, explorerUrl, onPage } from "./page.mjs";

const VIEWS = {
  design: "Design a policy",
  incident: "Replay an incident",
  explain: "Explain a failure",
  report: "Open a report",
  causes: "Look up a cause",
};

onPage("a link names each view, and Back returns through them", "", async ({ page, shows, visit }) => {
  for (const [view, title] of Object.entries(VIEWS)) {
    await visit(title);
    await shows("nav [aria-current]", title);
    assert.equal(new URL(page.url()).hash, `#${view}`);
    assert.equal(await page.getByRole("alert").count(), 0);
    await until(async () => (await page.title()).startsWith(title));
  }
  for (const title of Object.values(VIEWS).reverse().slice(1)) {
    await page.goBack();
    await shows("nav [aria-current]", title);
  }
});

onPage(
  "Back undoes a choice, or all that was typed into a field",
  "#design",
  async ({ page, shows, field }) => {
    await field("Attempts").pressSequentially("12");
    await field("Overhead").pressSequentially("45s");
    await field("Start from").selectOption("wait");
    await shows(".summary.A", /A wait/);
    await page.goBack();
    await shows(".sum", /^12 × 60.* \+ 45 =/);
    await page.goBack();
    await shows(".sum", /^12 × 60.* \+ 30 =/);
    await page.goBack();
    await shows(".sum", /^3 × 60/);
    await page.goForward();
    await shows(".sum", /^12 × 60/);
  },
);

onPage("a link gives another window the same readout", "#design", async (on) => {
  const { page, text, shows, field, click, visit, copied } = on;
  await click("B wait");
  await field("Deadline").fill("10m");
  await field("Also retry a cause").selectOption("auth_failed");
  await field("The outage is").selectOption("loading");
  await field("If the outage lasts").fill("4m 7s");
  await visit("Replay an incident");
  await field("Body").fill("Can't load it (yet) * 模型");
  await shows(".run.A", "server_error");
  const replay = await text("main");
  await visit("Design a policy");
  await shows(".readout", /not_ready at 15 s, 3 requests.*ready .* after recovery/);
  const link = await copied("Copy link");
  assert.equal(link, page.url());
  assert.doesNotMatch(link, /[\s"'()*[\]{}]/);

  const other = await browser.newPage();
  await other.goto(link);
  assert.equal(await other.locator("main").innerText(), await text("main"));
  await other.getByRole("link", { name: "Replay an incident" }).click();
  assert.equal(await field("Body", other).inputValue(), "Can't load it (yet) * 模型");
  assert.equal(await other.locator("main").innerText(), replay);
  await other.close();
});

/** Made with the release that wrote version 1, beside what it showed for each. */
const VERSION_1 = JSON.parse(readFileSync(new URL("links-v1.json", import.meta.url), "utf8"));

onPage("links of version 1 open whole", "", async ({ page, text, shows, field, visit }) => {
  const inSeconds = (words) =>
    words.replace(/(\d+) min ([\d.]+) s/, (_, min, s) => `${60 * min + Number(s)} s`);
  for (const { hash, budgets, runs } of VERSION_1) {
    await page.goto(explorerUrl + hash);
    await shows(".sum", budgets[0]);
    assert.deepEqual(await page.locator(".sum").allInnerTexts(), budgets);
    assert.equal(
      await field("The outage is").inputValue(),
      JSON.parse(decodeURIComponent(hash.slice(4))).outage,
    );
    await visit("Replay an incident");
    assert.deepEqual([await text(".run.A .outcome"), await text(".run.B .outcome")].map(inSeconds), runs);
  }
});

onPage("a link of version 2 takes what it leaves out from fixed values", "", async (on) => {
  const { page, shows, field, visit } = on;
  const stored =
    '{"policies":[{"preset":"smoke","attempts":"2","retry":["connect_failed"]},{"preset":"wait"}]}';
  await page.goto(`${explorerUrl}#incident?v2=${encodeURIComponent(stored)}`);
  await shows(".run.A", /not_ready\s+model_loading after 5 s and 2 requests.*does not retry it/);
  await shows(".run.B", /ready\s+after 4[01]/);
  await visit("Design a policy");
  await shows(".summary.A", "a refusing port for up to 5 s");
  assert.equal(await field("If the outage lasts").inputValue(), "30 s");
});

onPage("a broken link gets a message and the presets", "", async ({ page, shows }) => {
  const { hash } = VERSION_1[0];
  const version2 = (state) => `#design?v2=${encodeURIComponent(JSON.stringify(state))}`;
  const broken = {
    "#design?v3=x": /later version/,
    [hash.slice(0, -9)]: /broken/,
    [`#v1=${"x".repeat(300_000)}`]: /too long/,
    [hash.replace("loading", "__proto__")]: /broken/,
    [version2({ policies: [{ preset: "wait" }] })]: /broken/,
    [version2({ incident: [{ kind: "response", repeat: "once", status: 503 }] })]: /broken/,
    [version2({ constructor: 1 })]: /broken/,
    "#nowhere": /broken/,
  };
  for (const [hash, message] of Object.entries(broken)) {
    await page.goto(`${explorerUrl}#causes`);
    await page.getByRole("alert").waitFor({ state: "detached" });
    await page.goto(explorerUrl + hash);
    await shows("main > [role=alert]", message);
    await shows(".summary.A", /up to 15 s/);
  }
});

onPage("an incident that no link can hold says so", "#incident", async ({ shows, field }) => {
  await field("Body").fill("{} ".repeat(30_000));
  await shows("main > [role=alert]", /no longer fits in a link/);
});
