// What the explorer's tests share: one Chromium, and checks that every test ends with.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import axe from "axe-core";
import { openBrowser } from "../support/browser.mjs";
import { covered } from "../support/coverage.mjs";

export const { browser, explorerUrl } = await openBrowser();
after(() => browser.close());

/** Text that would show as an image, and log an error, if the page took it for markup. */
export const MARKUP = '<img src="x" onerror="console.error(1)">';

export async function axeViolations(page) {
  const { violations } = await page.evaluate(`${axe.source}; axe.run({ preload: false })`);
  return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}

function helpersOf(page) {
  const text = (selector) => page.locator(selector).first().innerText();
  return {
    page,
    text,
    field: (label, within = page) => within.getByLabel(label, { exact: true }),
    click: (name) => page.getByRole("button", { name, exact: true }).click(),
    visit: (name) => page.getByRole("link", { name, exact: true }).click(),
    /** Waits for an element with this text. */
    async shows(selector, pattern) {
      try {
        await page.locator(selector).filter({ hasText: pattern }).first().waitFor();
      } catch {
        assert.fail(`no ${selector} shows ${pattern}: ${await page.locator(selector).allTextContents()}`);
      }
    },
    /** What stands beneath a field, once it is marked as invalid. */
    async problemOf(label, within = page) {
      const control = within.getByLabel(label, { exact: true }).and(page.locator('[aria-invalid="true"]'));
      return text(`[id="${await control.getAttribute("aria-describedby")}"]`);
    },
    drop: (name, content) =>
      page.evaluate(
        ([name, content]) => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File([content], name));
          document.querySelector("h2").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
        },
        [name, content],
      ),
    /** Pastes with the keyboard while no field has the focus. */
    async paste(content) {
      await page.locator("h1").click();
      await page.evaluate((content) => navigator.clipboard.writeText(content), content);
      await page.keyboard.press("Control+V");
    },
    async copied(button) {
      await page.getByRole("button", { name: button, exact: true }).click();
      await page.getByRole("button", { name: "Copied" }).waitFor();
      return page.evaluate(() => navigator.clipboard.readText());
    },
  };
}

/** A test on a new page at `hash`, which must then have no console error, no request and no axe violation. */
export function onPage(name, hash, body) {
  test(name, async () => {
    const page = await browser.newPage({ permissions: ["clipboard-read", "clipboard-write"] });
    const faults = [];
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(error.message));
    await page.goto(explorerUrl + hash);
    page.on("request", (request) => faults.push(request.url()));
    try {
      await body(helpersOf(page));
      assert.deepEqual([...faults, ...(await axeViolations(page))], []);
      assert.equal(await page.locator("img").count(), 0);
    } finally {
      await page.close();
    }
    covered("browser", "wasm", ["explorer"]);
  });
}
