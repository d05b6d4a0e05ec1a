// The views "Explain a failure" and "Look up a cause".
import assert from "node:assert/strict";
import { CANARY } from "../conformance/table.mjs";
import { cli, jsonLines } from "../support/cli.mjs";
import { MARKUP, onPage } from "./page.mjs";

const PASTE = "What curl, a client library or a log printed";

onPage("a pasted failure gets the cause that the CLI gives it", "#explain", async (on) => {
  const { page, shows, field, click, drop } = on;
  const examples = {
    "curl -i": "model_loading",
    "curl's error": "connect_failed",
    "A proxy": "proxy_denied",
    Python: "quota_exhausted",
  };
  for (const [example, cause] of Object.entries(examples)) {
    await click(example);
    await shows(".cause", cause);
    const { stdout } = await cli(["explain", "-", "--format=json"], {
      input: await field(PASTE).inputValue(),
    });
    assert.equal(JSON.parse(stdout).cause, cause);
  }
  await field(PASTE).fill("curl: (22) The requested URL returned error: 429");
  await shows("#finding .notice", /body/);
  await field(PASTE).fill(MARKUP);
  await shows("#finding .notice", /No cause can be told/);
  assert.equal(await page.locator(".cause").count(), 0);
  await drop("large.log", "x".repeat(3 << 20));
  await shows("#paste", /larger than 2 MiB/);
});

onPage("a paste is judged by the edited policies, and stays out of the link", "#explain", async (on) => {
  const { page, shows, field, visit, paste } = on;
  await paste(`HTTP/2 429\r\nretry-after: 3\r\n\r\n${MARKUP}${CANARY}`);
  await shows("#finding", /rate_limited.*Next: .*smoke\s*not_ready.*wait\s*tries again in 3 s/);
  await visit("Edit the policies");
  await field("Also retry a cause").selectOption("rate_limited");
  await field("Delay").fill("7s");
  await visit("Explain a failure");
  await shows("#finding", /smoke, edited\s*tries again in 7 s/);
  assert(!page.url().includes(CANARY));

  await visit("rate_limited");
  await shows(".entry dt", "rate_limited");
});

onPage("the filter takes what inferprobe explain takes", "#causes", async ({ page, text, shows, field }) => {
  const everyCause = jsonLines((await cli(["explain", "--format=json"])).stdout);
  const { length } = everyCause.filter(({ kind }) => kind === "cause");
  await shows(".more", `Showing 15 of ${length} entries`);
  await page.getByRole("button", { name: "Show more entries" }).click();
  assert.equal(await page.locator(".entry").count(), length);
  const subjects = {
    429: "rate_limited",
    "curl:56": "connection_lost",
    "Rate Limited": "rate_limited",
    "http:404": "wrong_url",
    " TLS-certificate ": "tls_certificate",
  };
  for (const [subject, cause] of Object.entries(subjects)) {
    await field("Filter").fill(subject);
    await shows("[role=status]", subject.trim());
    assert.equal(await text(".entry dt code"), cause);
  }
  await field("Filter").fill(MARKUP);
  await shows("[role=status]", /Nothing matches/);
});

onPage("it finds reasons, defects, decisions and warnings too", "#causes", async ({ page, shows, field }) => {
  const names = {
    reason: "certificate_expired",
    defect: "not_streamed",
    decision: "attempts_spent",
    warning: "model_differs",
  };
  for (const [kind, name] of Object.entries(names)) {
    await field("Filter").fill("");
    await page.getByRole("button", { name: `${kind}s` }).click();
    await shows(".entry dt small", kind);
    await field("Filter").fill(name.replace("_", " "));
    await shows(".entry:first-child dt", new RegExp(`${name}\\s*${kind}`));
  }
});
