// From an edit in the explorer to the finished layout of the whole page.
import { openBrowser } from "../support/browser.mjs";
import { median, round } from "./measure.mjs";

async function editInPage([id, values]) {
  const [field, times] = [document.getElementById(id), []];
  for (const value of values) {
    await new Promise(requestAnimationFrame);
    const redrawn = new Promise((resolve) =>
      new MutationObserver(resolve).observe(document.querySelector("#compare"), {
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

export default async function bench() {
  const { browser, explorerUrl } = await openBrowser();
  const series = (value) => Array.from({ length: 20 }, (_, index) => String(value(index)));
  const edits = {
    "smoke's attempts, 4 to 23": ["A smoke", "attempts", series((index) => 4 + index)],
    "wait's deadline, near 5 min": ["B wait", "deadline", series((index) => 300 + 5 * index)],
    "wait's deadline, near 1 h": ["B wait", "deadline", series((index) => 3600 + 50 * index)],
  };
  const rows = {};
  for (const [name, [tab, ...edit]] of Object.entries(edits)) {
    const page = await browser.newPage();
    await page.goto(explorerUrl);
    await page.getByRole("button", { name: tab }).click();
    const times = await page.evaluate(editInPage, edit);
    rows[name] = { "median ms": round(median(times)), "worst ms": round(Math.max(...times)) };
    await page.close();
  }
  await browser.close();
  return rows;
}
