// What the tests share: the program, a folder to run it in, and one Chromium.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const repo = path.resolve(import.meta.dirname, "../..");
export const target = process.env.CARGO_TARGET_DIR ?? path.join(repo, "target");
export const desk = fs.mkdtempSync(path.join(os.tmpdir(), "warpwise-browser-"));
export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true };

const program = process.env.WARPWISE_BIN ?? path.join(target, "debug/warpwise");
const folders = (process.env.PATH ?? "").split(path.delimiter);
const executablePath = process.env.CHROMIUM ?? folders.map((folder) => path.join(folder, "chromium")).find(fs.existsSync);
assert.ok(executablePath, "install chromium, or name it in CHROMIUM");
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });

after(async () => {
  await browser.close();
  fs.rmSync(desk, { recursive: true });
});

/** Runs `warpwise` in the desk, and gives its JSON. */
export function warpwise(words, status = 0) {
  const ran = spawnSync(program, [...words, "--json"], { cwd: desk, encoding: "utf8" });
  assert.equal(ran.status, status, ran.error?.message ?? ran.stderr);
  return JSON.parse(ran.stdout);
}

/** Opens a file for one test, which fails if the page throws or reaches for the network. */
export async function open(test, file, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 }, offline: true, ...options });
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("request", (request) => request.url().startsWith("file:") || problems.push(request.url()));
  test.after(async () => {
    await page.close();
    assert.deepEqual(problems, []);
  });
  await page.goto(pathToFileURL(path.resolve(desk, file)).href);
  return page;
}

/** The visible texts whose contrast with their ground is below 4.5:1, by WCAG 2's formula. */
export function faintTexts(page) {
  return page.evaluate(() => {
    const faint = [];
    for (const element of document.body.querySelectorAll("*")) {
      const texts = [...element.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
      if (texts.length === 0 || !element.checkVisibility()) continue;
      let ground = element;
      while (ground.parentElement && getComputedStyle(ground).backgroundColor === "rgba(0, 0, 0, 0)") ground = ground.parentElement;
      const lights = [getComputedStyle(element).color, getComputedStyle(ground).backgroundColor].map((colour) => {
        const parts = colour.match(/[\d.]+/g).map((part) => part / 255);
        const [red, green, blue] = parts.map((part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4));
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
      });
      if (Math.max(...lights) / Math.min(...lights) < 4.5) faint.push(texts[0].data);
    }
    return faint;
  });
}

/** How many pixels of the page lie beyond the window's right edge. */
export const overhang = (page) => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
