// Every view at every size, in Chromium and in Firefox: no control is covered, and nothing sticks out.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openFirefox } from "../support/browser.mjs";
import { covered } from "../support/coverage.mjs";
import { axeViolations, browser, explorerUrl } from "./page.mjs";

/** 961 is the narrowest window with two columns. */
const WIDTHS = [320, 390, 961, 1440, 1920];
const HEIGHTS = [720, 820, 900, 1080];

const CROWDED = encodeURIComponent(
  JSON.stringify({
    policies: [
      {
        preset: "smoke",
        delay: "5 mns",
        retry: ["timeout", "response_truncated"],
        alsoRetry: ["auth_failed"],
      },
      { preset: "wait", deadline: "1d", attemptTimeout: "1s", doubleTimeout: "false" },
    ],
    outage: "gatewayTimeout",
    find: "certificate",
  }),
);

/** Each scene is a link, and the button to press there, if any. */
const SCENES = [
  { hash: "#design" },
  { hash: `#design?v2=${CROWDED}`, press: "Paste" },
  { hash: `#incident?v2=${CROWDED}` },
  { hash: "#explain", press: "curl -i" },
  { hash: "#report" },
  { hash: "#report", press: "Show an example" },
  { hash: "#causes" },
  { hash: `#causes?v2=${CROWDED}` },
];

/** Runs in the page. */
async function enter({ hash, press }) {
  const drawn = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  if (location.hash !== hash) {
    location.hash = hash;
    await new Promise((resolve) => addEventListener("hashchange", resolve, { once: true }));
  }
  await drawn();
  if (press) [...document.querySelectorAll("button")].find((button) => button.textContent === press).click();
  await drawn();
}

/** Runs in the page. It scrolls each control to the top, middle and bottom of the window, and aims at it. */
function layoutFaults() {
  const faults = [];
  const { scrollWidth, clientWidth } = document.documentElement;
  if (scrollWidth > clientWidth) faults.push(`the page is ${scrollWidth} px wide`);

  const controls = [...document.querySelectorAll("a, button, input, select, textarea, summary")];
  if (controls.length < 8) faults.push("the view is not drawn");
  for (const control of controls) {
    const isReached = (block) => {
      control.scrollIntoView({ block });
      const { left, top, width, height } = control.getClientRects()[0];
      const aim = (share) => document.elementFromPoint(left + share * width, top + height / 2);
      return [0.1, 0.5, 0.9].every((share) => control.contains(aim(share)));
    };
    if (!["start", "center", "end"].every(isReached))
      faults.push(`covered: ${control.outerHTML.slice(0, 100)}`);
  }
  for (const section of document.querySelectorAll("section")) {
    if (section.scrollWidth > section.clientWidth) faults.push(`something sticks out of #${section.id}`);
  }
  return faults;
}

async function checkLayout(page, resize) {
  const faults = [];
  for (const scene of SCENES) {
    await page.evaluate(enter, scene);
    for (const width of WIDTHS) {
      for (const height of HEIGHTS) {
        await resize({ width, height });
        const found = await page.evaluate(layoutFaults);
        faults.push(...found.map((fault) => `${scene.hash.slice(0, 12)} at ${width}×${height}: ${fault}`));
      }
    }
  }
  assert.deepEqual(faults, []);
  covered("browser", "wasm", ["explorer"]);
}

test("no control is covered in Chromium", async () => {
  const page = await browser.newPage();
  await page.goto(explorerUrl);
  await checkLayout(page, (size) => page.setViewportSize(size));

  // The check itself must see a cover.
  await page.evaluate(() => {
    Object.assign(document.querySelector("footer").style, { position: "fixed", inset: "0 0 auto" });
  });
  assert.match((await page.evaluate(layoutFaults)).join(), /covered/);
});

test("no control is covered in Firefox", async (t) => {
  const firefox = await openFirefox();
  t.after(() => firefox.browser.close());
  const page = await firefox.browser.newPage();
  await page.goto(firefox.explorerUrl);
  await checkLayout(page, (size) => page.setViewport(size));
});

for (const [colorScheme, width] of Object.entries({ light: 320, dark: 1440 })) {
  test(`axe finds nothing in any view, in ${colorScheme} at ${width} px`, async () => {
    const page = await browser.newPage({ colorScheme, viewport: { width, height: 900 } });
    await page.goto(explorerUrl);
    const [red] = (await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).match(/\d+/);
    assert.equal(red > 128, colorScheme === "light");
    for (const scene of SCENES) {
      await page.evaluate(enter, scene);
      assert.deepEqual(await axeViolations(page), [], scene.hash);
    }
  });
}
