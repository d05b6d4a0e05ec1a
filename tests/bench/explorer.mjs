// From an edit in the explorer to the finished layout of the whole page.
import { openBrowser } from "../support/browser.mjs";
import { median, round } from "./measure.mjs";

async function editInPage(field, values) {
  const times = [];
  for (const value of values) {
    await new Promise(requestAnimationFrame);
    const redrawn = new Promise((resolve) =>
      new MutationObserver(resolve).observe(document.querySelector("main"), {
        subtree: true,
        attributes: true,
        characterData: true,
      }),
    );
    const began = performance.now();
    field.value = value;
    field.dispatchEvent(new Event("input"));
    await redrawn;
    document.body.getBoundingClientRect();
    times.push(performance.now() - began);
  }
  return times;
}

/** Each edit types 20 numbers into a field, from `first` upwards. */
const EDITS = {
  "smoke's attempts, 4 to 23": { label: "Attempts", first: 4 },
  "wait's deadline, near 5 min": { tab: "B wait", label: "Deadline", first: 300 },
  "wait's deadline, near 1 h": { tab: "B wait", label: "Deadline", first: 3600 },
  "wait's deadline, near 1 d": { tab: "B wait", label: "Deadline", first: 86_400 },
  "the outage's length": { label: "If the outage lasts", first: 170 },
  "an incident's Retry-After": { hash: "#incident", label: "Retry-After", first: 1 },
};

export default async function bench() {
  const { browser, explorerUrl } = await openBrowser();
  const rows = {};
  for (const [name, { hash = "#design", tab, label, first }] of Object.entries(EDITS)) {
    const page = await browser.newPage();
    await page.goto(explorerUrl + hash);
    if (tab) await page.getByRole("button", { name: tab }).click();
    const values = Array.from({ length: 20 }, (_, index) => String(first + index));
    const times = await page.getByLabel(label, { exact: true }).evaluate(editInPage, values);
    rows[name] = { "median ms": round(median(times)), "worst ms": round(Math.max(...times)) };
    await page.close();
  }
  await browser.close();
  return rows;
}
