// The page of a trace. Each expected value follows from the sums in its comment.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { PHONE, desk, faintTexts, open, overhang, repo, warpwise } from "./browser.js";

const lesson = (words) => warpwise(["trace", ...words.split(" ")]).files[0];
const mistake = (words) => warpwise(["launch", path.join(repo, "tests/kernels/ptx/c/mistakes.ptx"), ...words.split(" "), "--trace"], 1).files[0];
const launch = (file, words) => warpwise(["launch", path.join(repo, file), ...words.split(" "), "--trace"]).files[0];

const matrices = (type) =>
  ["", `${type}[2,3]=ramp(1,1)`, "u64=6", `${type}[3,2]=ramp(7,1)`, "u64=6", "u32=3", "f32[2,2]", "u64=4", "u32=2", "u32=2"].join(" --arg ").trim();

const text = (page, selector) => page.locator(selector).innerText();
const texts = (page, selector) => page.locator(selector).allInnerTexts();
const buffer = (page, name) => page.locator(".buffer", { has: page.locator(`h3 code:text-is("${name}")`) });
const cells = async (page, name) => (await buffer(page, name).locator(".cell span").allInnerTexts()).join(" ");
const lanes = async (page) => (await texts(page, ".lane")).map((lane) => lane.at(-1)).join("");

/** The text of each that is scrolled away, or lies under something else. */
const outOfSight = (page, selector) =>
  page.$$eval(selector, (all) =>
    all.flatMap((one) => {
      const { x, y, width, height } = one.getBoundingClientRect();
      return one.contains(document.elementFromPoint(x + width / 2, y + height / 2)) ? [] : [one.textContent];
    }),
  );

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/** Steps on until the story has these words. */
async function stepUntil(page, words) {
  for (let steps = 0; !(await text(page, "#story")).includes(words); steps++) {
    assert.ok(steps < 40, `no step says "${words}"`);
    await press(page, "ArrowRight");
  }
}

// With a[i] = i and b[i] = 2i, the products are 0 2 8 18 32 50 72 98 in block 0, and 128 162 200 242 in block 1.
for (const language of ["rust", "c"]) {
  test(`a tree of sums in ${language}, by keyboard`, async (t) => {
    const page = await open(t, lesson(`dot --variant shared --language ${language} --size 12 --block 8`));
    assert.equal(await cells(page, "sums"), "? ? ? ? ? ? ? ?");
    await press(page, "Shift+ArrowRight");
    assert.equal(await cells(page, "sums"), "0 2 8 18 32 50 72 98");
    assert.equal(await lanes(page), "≡≡≡≡≡≡≡≡");
    assert.match(await text(page, ".line[aria-current]"), /sync/);

    await stepUntil(page, "write sums[0] to sums[3]");
    assert.match(await text(page, ".line[aria-current]"), /\+=/);
    assert.equal(await lanes(page), "▶▶▶▶…………");
    assert.deepEqual(await texts(page, ".chip.store span"), ["32", "52", "80", "116"]);
    assert.equal(await cells(page, "sums"), "32 52 80 116 32 50 72 98");
    await press(page, "ArrowLeft");
    assert.equal(await cells(page, "sums"), "0 2 8 18 32 50 72 98");

    await press(page, "Shift+ArrowRight", "Shift+ArrowRight");
    assert.equal(await cells(page, "sums"), "112 168 80 116 32 50 72 98");
    await buffer(page, "sums").locator(".cell").first().focus();
    await press(page, "ArrowRight", "Enter");
    assert.match(await text(page, ".writers"), /sums\[1\] holds 168[^]*Thread 1 of block 0 wrote 168[^]*wrote 52[^]*wrote 2 /);

    await press(page, "End");
    assert.equal(await cells(page, "partials"), "280 732");
    await page.selectOption("#block", "0");
    await page.click("#last");
    assert.equal(await cells(page, "partials"), "280 NaN");
  });
}

// A column of a 32 × 32 matrix of words has 32 sectors, where a row has 4; and it lies in one bank.
test("sectors and banks, and choosing a warp", async (t) => {
  const naive = await open(t, lesson("transpose --variant naive --width 32 --height 32"));
  await stepUntil(naive, "32 cells of");
  assert.match(await text(naive, "#accesses"), /32 sectors of 32 bytes, where 4 could/);
  assert.equal(await naive.locator("figure:has(.alarm) .sector").count(), 32);

  const tiled = await open(t, lesson("transpose --variant tiled --width 32 --height 32"));
  await tiled.selectOption("#warp", "3");
  await tiled.click("#barrier-next");
  assert.match(await text(tiled, "#story"), /warp 3.*wait at the barrier for the rest/);
  await stepUntil(tiled, "32 cells of");
  assert.match(await text(tiled, "#accesses"), /31 bank conflicts/);
  assert.deepEqual(await texts(tiled, ".banks .used"), ["32"]);
  assert.deepEqual((await texts(tiled, ".chip.load span")).slice(0, 3), ["3", "35", "67"]);

  await buffer(tiled, "input").getByText("Earlier cells").click();
  assert.match(await text(tiled, ".writers"), /input\[767\] holds 767\. That came from the host\./);
});

// Block 0 reads partials[1], which is 7, before block 1 writes 1 there. Only block 9 was asked for.
test("a race between two blocks, by touch on a phone, in both themes", async (t) => {
  const file = mistake("barrier_across_blocks --grid 10 --arg u32[10]=7 --arg u32[1] --trace-block 9");
  const page = await open(t, file, PHONE);
  await page.getByText("Show me").tap();
  const [earlier, later] = await texts(page, ".part");
  assert.match(earlier, /Thread 0 of block 0 reads partials\[1\]\. The value is 7\.[^]*@read-partial/);
  assert.match(later, /Thread 0 of block 1 writes partials\[1\]\. The value is 1\.[^]*@write-partial/);
  assert.equal(await page.locator(".line.blamed").count(), 2);
  await page.getByText("Go to this step").tap();
  assert.match(await text(page, "#story"), /^Block 0/);
  assert.match(await text(page, "#left-out"), /Of the grid's 10 blocks, 3 are recorded/);

  await page.locator(".cell.blamed").tap();
  await page.locator("summary").tap();
  assert.equal(await overhang(page), 0);
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    assert.deepEqual(await faintTexts(page), [], colorScheme);
  }
});

// Rows 1 2 3 and 4 5 6 meet the column 7 9 11 of b, in six loads of one line.
test("a line of many loads names each buffer once, and a phone shows the cells that change", async (t) => {
  const page = await open(t, launch("ptx/rust/matmul.ptx", `matmul_naive --block 32,32 ${matrices("f32")}`), PHONE);
  await stepUntil(page, " read ");
  assert.match(await text(page, "#story"), /read a\[0\] to a\[5\], and also b\[0\], b\[2\] and b\[4\]\./);
  await page.locator("#next").tap();
  assert.deepEqual(await texts(page, ".cell.store span"), ["58", "139"]);
  assert.deepEqual(await outOfSight(page, "#next, .line[aria-current], .cell.store"), []);
});

test("halves are shown as numbers", async (t) => {
  const page = await open(t, launch("ptx/rust/tensor-cores.ptx", `tensor_mma --block 32 ${matrices("f16")}`));
  assert.match(await buffer(page, "b").locator("h3").innerText(), /· f16 ·/);
  assert.equal(await cells(page, "b"), "7 8 9 10 11 12");
});

test("playing runs to the end, and every step has contrast", async (t) => {
  const page = await open(t, lesson("shared-memory --size 4"), PHONE);
  await page.clock.install();
  await page.getByText("Play", { exact: true }).tap();
  const last = Number(await page.getAttribute("#slider", "max"));
  for (let step = 1; step < last; step++) {
    await page.emulateMedia({ colorScheme: step % 2 === 0 ? "light" : "dark" });
    assert.deepEqual(await faintTexts(page), []);
    await page.clock.runFor(800);
  }
  assert.equal(await text(page, "#position"), `Step ${last} of ${last}`);
  assert.equal(await text(page, "#play"), "Play");
  assert.equal(await cells(page, "values"), "3 2 1 0");
});

test("an endless loop that takes no step shows its finding, and no empty panels", async (t) => {
  fs.writeFileSync(path.join(desk, "spin.ptx"), ".version 7.0\n.target sm_70\n.address_size 64\n.entry spin() {\nagain:\nbra again;\n}");
  const page = await open(t, warpwise(["launch", "spin.ptx", "spin", "--trace"], 1).files[0]);
  assert.match(await text(page, "body"), /No step was recorded[^]*hang/);
  assert.equal(await page.locator(".memory").isVisible(), false);
});

test("markup in sources, names and output stays text", async (t) => {
  const markup = `</script><!--<script><img src=x onerror=alert(1)>&amp; /* SCRIPT */ /* RECORD */`;
  const name = "<b>&lt;<!--.cu";
  fs.writeFileSync(path.join(desk, name), `__global__ void mark(int *out) {\n    *out = 5; // ${markup}\n}\n`);
  fs.writeFileSync(
    path.join(desk, "mark.ptx"),
    `.version 7.0\n.target sm_70\n.address_size 64\n.file 1 "${name}"
     .extern .func (.param .b32 count) vprintf(.param .b64 format, .param .b64 values);
     .global .b8 said[] = {${[...Buffer.from(markup), 0].join(",")}};
     .entry mark(.param .u64 out) {
       .reg .u64 address;
       .param .b64 format;
       .param .b64 values;
       .param .b32 count;
       .loc 1 2 0
       ld.param.u64 address, [out];
       st.global.u32 [address], 5;
       cvta.global.u64 address, said;
       st.param.b64 [format], address;
       st.param.b64 [values], 0;
       call (count), vprintf, (format, values);
     }`,
  );
  const page = await open(t, warpwise(["launch", "mark.ptx", "mark", "--arg", "i32[1]", "--trace"]).files[0]);
  assert.equal(await text(page, ".file"), name);
  assert.equal(await text(page, ".line[aria-current] code"), `*out = 5; // ${markup}`);
  assert.equal(await text(page, "#printed"), markup);
  assert.equal(await cells(page, "out"), "5");
  assert.equal(await page.locator("img").count(), 0);
  assert.equal(await page.locator("script").count(), 2);
});
