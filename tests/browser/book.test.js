// The book as `cargo xtask book` last built it.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { PHONE, faintTexts, open, target } from "./browser.js";

const file = (name) => path.join(target, `book/${name}.html`);
const html = (name) => fs.readFileSync(file(name), "utf8");

async function read(context, name, options) {
  const page = await open(context, file(name), options);
  await page.evaluate(() => document.fonts.ready.then(() => new Promise(requestAnimationFrame)));
  return page;
}

/** The start of each code block or table that is partly out of sight. */
const cutOff = (page) =>
  page.$$eval(".content, .table-wrapper, pre > code:not(.language-text)", (all) =>
    all.filter((one) => one.scrollWidth > one.clientWidth).map((one) => one.textContent.slice(0, 60)),
  );

test("a phone shows all of a lesson's code and its picture's labels, and copies the code as it was written", async (context) => {
  const page = await read(context, "lessons/histogram", PHONE);
  assert.deepEqual(await cutOff(page), []);
  const label = await page.locator("main img").first().evaluate((picture) => (14 * picture.width) / picture.naturalWidth);
  assert.ok(label > 9.5, `a label is ${label} pixels high`);
  const written = await page.evaluate(
    (text) => [...new DOMParser().parseFromString(text, "text/html").querySelectorAll("pre > code")].map((code) => code.textContent.trimEnd()),
    html("lessons/histogram"),
  );
  const copied = await page.locator("pre > code").allInnerTexts();
  assert.ok(written.some((code) => code.startsWith("cargo run -p host -- ")));
  assert.deepEqual(copied.map((code) => code.trimEnd()), written);
});

test("on a laptop no signature wraps, and each theme can be read", async (context) => {
  const page = await read(context, "lessons/convolution");
  const rows = await page.$$eval(".twins .line", (lines) =>
    lines.filter((line) => /^(pub |extern )/.test(line.textContent)).map((line) => Math.round(line.offsetHeight / line.parentElement.firstChild.offsetHeight)),
  );
  assert.deepEqual([...new Set(rows)], [1]);

  await page.addStyleTag({ content: "* { transition: none !important }" });
  for (const theme of ["rust", "coal", "navy", "ayu", "light"]) {
    await page.locator(`#mdbook-theme-${theme}`).dispatchEvent("click");
    await page.waitForFunction((name) => document.documentElement.classList.contains(name) && getComputedStyle(document.querySelector("pre > code")).backgroundColor !== "rgba(0, 0, 0, 0)", theme);
    assert.deepEqual(await faintTexts(page), [], theme);
  }
});

test("a phone breaks no line inside a flag", async (context) => {
  const page = await read(context, "lessons/transpose", PHONE);
  const rows = await page.$$eval("main code:not(.language-text)", (all) =>
    all.flatMap((code) => {
      const walker = document.createTreeWalker(code, NodeFilter.SHOW_TEXT);
      const counts = [];
      while (walker.nextNode()) {
        for (const { index, 0: flag } of walker.currentNode.data.matchAll(/--[a-z-]+/g)) {
          const range = new Range();
          range.setStart(walker.currentNode, index);
          range.setEnd(walker.currentNode, index + flag.length);
          counts.push(range.getClientRects().length);
        }
      }
      return counts;
    }),
  );
  assert.equal(Math.max(...rows), 1);
});

test("a frame is as high as its trace", async (context) => {
  const page = await read(context, "lessons/hello", { viewport: { width: 1366, height: 1000 } });
  await page.locator("iframe").scrollIntoViewIfNeeded();
  await page.locator("iframe[style*=height]").waitFor();
  const needed = await page.frameLocator("iframe").locator("body").evaluate((body) => body.offsetHeight);
  assert.ok(Math.abs((await page.locator("iframe").evaluate((frame) => frame.clientHeight)) - needed) < 20);
});

test("a ladder leads to the chart of its case, and heat moves under a caption", () => {
  assert.match(html("lessons/convolution"), /bench\.html#convolution-5x5"/);
  assert.match(html("results/bench"), /id="convolution-5x5".*\n.*bench-convolution-5x5\.png/);
  assert.match(html("lessons/heat"), /src="[^"]*heat\.gif" alt="([^"]+)".*\n<p><sub>\1/);
});

test("a phone shows all of the phrase book, and search finds names in code", async (context) => {
  const page = await read(context, "phrase-book", PHONE);
  assert.deepEqual(await cutOff(page), []);
  await page.locator("#mdbook-search-toggle").click();
  for (const word of ["fetch_add", "shuffle_down", "syncthreads", "__syncwarp"]) {
    await page.locator("#mdbook-searchbar").fill(word);
    await page.keyboard.press("End");
    await page.locator("#mdbook-searchresults-header", { hasText: word }).waitFor();
    assert.ok(await page.locator('#mdbook-searchresults a[href*="phrase-book"]').count(), word);
  }
});
