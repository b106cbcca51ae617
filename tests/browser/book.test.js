// The book as `cargo xtask book` last built it.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { PHONE, faintTexts, open, target } from "./browser.js";

const file = (name) => path.join(target, `book/${name}.html`);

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

test("a phone shows all of a lesson's code, and copies it as it was written", async (context) => {
  const page = await read(context, "lessons/histogram", PHONE);
  assert.deepEqual(await cutOff(page), []);
  const written = await page.evaluate(
    (html) => [...new DOMParser().parseFromString(html, "text/html").querySelectorAll("pre > code")].map((code) => code.textContent.trimEnd()),
    fs.readFileSync(file("lessons/histogram"), "utf8"),
  );
  const copied = await page.locator("pre > code").allInnerTexts();
  assert.ok(written.some((code) => code.startsWith("cargo run -p host -- ")));
  assert.deepEqual(copied.map((code) => code.trimEnd()), written);
});

test("a phone shows all of each table, and a chart's labels are about 10 pixels high", async (context) => {
  assert.deepEqual(await cutOff(await read(context, "phrase-book", PHONE)), []);
  const page = await read(context, "results/bench", PHONE);
  assert.deepEqual(await cutOff(page), []);
  const heights = await page.$$eval("main img", (all) => all.filter((one) => one.checkVisibility()).map((one) => (14 * one.width) / one.naturalWidth));
  assert.ok(heights.length > 0 && Math.min(...heights) > 9.5, `${heights}`);
});

test("on a laptop no signature wraps, each theme can be read, and a ladder leads to its chart", async (context) => {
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

  await page.getByText("All measured times").click();
  assert.match(await page.locator(":target + p img").first().getAttribute("src"), /convolution-5x5/);
});

test("heat moves, its caption says what it shows, and search finds names in code", async (context) => {
  const page = await read(context, "lessons/heat");
  const picture = page.locator("main img").first();
  assert.match(await picture.getAttribute("src"), /heat\.gif$/);
  assert.ok((await page.locator("main sub").first().innerText()).startsWith(await picture.getAttribute("alt")));

  await page.locator("#mdbook-search-toggle").click();
  for (const word of ["fetch_add", "shuffle_down", "syncthreads", "__syncwarp"]) {
    await page.locator("#mdbook-searchbar").fill(word);
    await page.keyboard.press("End");
    await page.locator("#mdbook-searchresults-header", { hasText: word }).waitFor();
    assert.ok(await page.locator('#mdbook-searchresults a[href*="phrase-book"]').count(), word);
  }
});
