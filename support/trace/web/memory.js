// The buffers and shared memory as they are after a step, and who wrote each cell.

import { button, fill, make, part, reveal } from "./dom.js";
import { cellAfter, historyOf, trace, upTo } from "./replay.js";
import { blockName, briefly, cellName, counted, inFull, indexName, threadName } from "./words.js";

/** Of one buffer. More would make each step slow. */
const CELLS_A_PAGE = 256;
const MOST_WRITES = 4;
const TAGS = { load: "R", store: "W", atomic: "A" };
/** The cells to scroll to, of which the first kind wins. */
const IN_SIGHT = ["[aria-pressed=true]", ".blamed", ".store, .atomic", ".load"];

/** Of the cells that are known, the page with the one that matters now, and a cell of each page beside it. @param {number} buffer @param {View} view */
function pageOf(buffer, view) {
  const step = trace.steps[view.step];
  const known = new Set([...upTo(trace.buffers[buffer].initial.length), ...historyOf(buffer, step.block).keys()]);
  const cells = [...known].toSorted((a, b) => a - b);
  const isIt = (/** @type {{ buffer: number | null }} */ one) => one.buffer === buffer;
  const latest = trace.steps.findLast((one, at) => at <= view.step && one.accesses.some(isIt));
  const wanted = [view.cell, view.finding].find((one) => one && isIt(one))?.cell ?? latest?.accesses.find(isIt)?.cells[0] ?? 0;
  const start = Math.floor(Math.max(0, cells.indexOf(wanted)) / CELLS_A_PAGE) * CELLS_A_PAGE;
  return { numbers: cells.slice(start, start + CELLS_A_PAGE), earlier: cells[start - 1], later: cells[start + CELLS_A_PAGE] };
}

/** @param {number} buffer @param {number} cell @param {View} view @param {Change} change */
function drawCell(buffer, cell, view, change) {
  const { value, uses } = cellAfter(buffer, cell, view.step);
  const now = uses.filter((use) => use.step === view.step);
  const kind = (now.findLast((use) => use.kind !== "load") ?? now.at(0))?.kind;
  const isChosen = view.cell?.buffer === buffer && view.cell.cell === cell;
  const isBlamed = view.finding?.buffer === buffer && view.finding.cell === cell;
  const classes = ["cell", kind, uses.some((use) => use.kind !== "load") && "written", isBlamed && "blamed"];
  const tag = isBlamed ? "!" : kind && TAGS[kind];
  const element = button(
    `cell ${buffer} ${cell}`,
    classes.filter(Boolean).join(" "),
    () => change({ cell: isChosen ? null : { buffer, cell } }),
    make("small", "", indexName(buffer, cell).replaceAll(/[[\]]/g, "")),
    tag && make("b", "", tag),
    make("span", "", briefly(value)),
  );
  element.title = element.ariaLabel = `${cellName(buffer, cell)}: ${value ?? "never written"}`;
  element.ariaPressed = `${isChosen}`;
  element.tabIndex = -1;
  return element;
}

/** @param {number} buffer @param {number} cell @param {number} now @param {Change} change */
function drawWriters(buffer, cell, now, change) {
  const { value, uses } = cellAfter(buffer, cell, now);
  const writes = uses.filter((use) => use.kind !== "load").toReversed();
  const write = (/** @type {Use} */ use, /** @type {number} */ at) => {
    const { block, line } = trace.steps[use.step];
    const text = `Thread ${threadName(use.thread)} of block ${blockName(block)} wrote ${inFull(use.value)} on line ${line}. `;
    return make("li", "", text, button(`write ${at}`, "link", () => change({ step: use.step }), "Go there"));
  };
  const isFromElsewhere = value !== null && value !== writes[0]?.value;
  const source = trace.left_out.length > 0 ? "the host, an earlier launch or a step that was left out" : "the host";
  const element = make(
    "div",
    "writers",
    make("p", "", make("code", "", cellName(buffer, cell)), value === null ? " was never written: on a GPU it holds garbage." : ` holds ${inFull(value)}.`, isFromElsewhere && ` That came from ${source}.`),
    make("ol", "", ...writes.slice(0, MOST_WRITES).map(write)),
    writes.length > MOST_WRITES && make("p", "quiet", `Before those came ${counted(writes.length - MOST_WRITES, "more write")}.`),
  );
  element.role = "status";
  return element;
}

/** One cell is in the order of the Tab key, and the arrows lead to the rest. @param {KeyboardEvent} event @param {HTMLElement[]} cells */
function moveAmong(event, cells) {
  const columns = cells.filter((cell) => cell.offsetTop === cells[0].offsetTop).length;
  const distance = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
  if (distance === undefined) return;
  cells[cells.findIndex((cell) => cell === event.target) + distance]?.focus();
  event.preventDefault();
}

/** @param {number} buffer @param {View} view @param {Change} change */
function drawBuffer(buffer, view, change) {
  const { name, space, type, type_is_guess, cells: length } = trace.buffers[buffer];
  const { numbers, earlier, later } = pageOf(buffer, view);
  const cells = numbers.map((cell) => drawCell(buffer, cell, view, change));
  if (cells[0]) cells[0].tabIndex = 0;
  const box = make("div", "grid cells", ...cells);
  box.addEventListener("keydown", (event) => moveAmong(event, cells));
  const facts = [
    space === "shared" ? `shared memory of block ${blockName(trace.steps[view.step].block)}` : `${space} memory`,
    type === "b32" || type === "b64" ? "mixed numbers" : type + (type_is_guess ? " (a guess)" : ""),
    (numbers.length < length ? `${numbers.length.toLocaleString("en")} of ` : "") + counted(length, "cell"),
  ];
  const heading = make("h3", "", make("code", "", name), make("small", "", facts.join(" · ")));
  const writers = view.cell?.buffer === buffer && drawWriters(buffer, view.cell.cell, view.step, change);
  const turn = (/** @type {string} */ label, /** @type {number | undefined} */ cell) =>
    cell !== undefined && button(`${label} ${buffer}`, "link", () => change({ cell: { buffer, cell } }), label);
  const pages = make("div", "heading", turn("Earlier cells", earlier), turn("Later cells", later));
  return { box, element: make("div", "buffer", heading, box, pages, writers) };
}

/** @param {HTMLElement} box */
const foremostIn = (box) => IN_SIGHT.map((kind) => box.querySelector(kind)).find(Boolean) ?? null;

/** @param {View} view @param {Change} change */
export function drawMemory(view, change) {
  const scrolled = [...part("memory").querySelectorAll(".cells")].map((box) => box.scrollTop);
  const buffers = trace.buffers.map((_, buffer) => drawBuffer(buffer, view, change));
  fill(part("memory"), ...buffers.map(({ element }) => element), buffers.length === 0 && make("p", "quiet", "The recorded steps use no buffer."));
  for (const [at, { box }] of buffers.entries()) {
    box.scrollTop = scrolled[at] ?? 0;
    reveal(box, foremostIn(box));
  }
  reveal(part("memory"), part("memory").querySelector(".writers"));
  reveal(part("memory"), foremostIn(part("memory")));
}
