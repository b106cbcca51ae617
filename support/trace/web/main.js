// The controls, and drawing the page whenever they change the view.

import { drawAccesses } from "./accesses.js";
import { buildCode, drawCode } from "./code.js";
import { byId, fill, make, part } from "./dom.js";
import { drawFindings, jumpTo } from "./findings.js";
import { drawMemory } from "./memory.js";
import { barrierSteps, chosenSteps, trace, upTo, warpsInBlock } from "./replay.js";
import { drawStory, drawThreads } from "./threads.js";
import { blockName, shapeOf } from "./words.js";

const PLAY_MILLISECONDS = 800;

/** @type {View} */
const shown = { step: 0, block: null, warp: null, cell: null, finding: null };
const slider = byId("slider", HTMLInputElement);
const menus = { block: byId("block", HTMLSelectElement), warp: byId("warp", HTMLSelectElement) };
/** @type {number | undefined} */
let timer;

/** Where each button leads. Past the last barrier comes the end. @returns {Record<string, number | undefined>} */
function targets() {
  const steps = chosenSteps(shown);
  const barriers = barrierSteps(steps);
  return {
    first: steps[0],
    "barrier-back": barriers.findLast((step) => step < shown.step) ?? steps[0],
    back: steps.findLast((step) => step < shown.step),
    next: steps.find((step) => step > shown.step),
    "barrier-next": barriers.find((step) => step > shown.step) ?? steps.at(-1),
    last: steps.at(-1),
  };
}

/** @param {string} name */
const go = (name) => update({ step: targets()[name] ?? shown.step });

/** @type {Change} */
function update(change) {
  Object.assign(shown, change);
  const steps = chosenSteps(shown);
  if (trace.steps.length > 0 && !steps.includes(shown.step)) {
    // A jump takes the menus along, and a choice in a menu takes the step along.
    const { block, warp } = trace.steps[shown.step];
    if ("step" in change || steps.length === 0) {
      shown.block = shown.block === null ? null : block;
      shown.warp = shown.warp === null ? null : warp;
    } else {
      shown.step = steps.find((step) => trace.steps[step].block === block) ?? steps[0];
    }
  }
  drawPage();
}

function drawPage() {
  const focused = document.activeElement instanceof HTMLElement ? document.activeElement.dataset.key : undefined;
  drawFindings(shown, update);
  if (trace.steps.length > 0) {
    drawControls();
    drawStory(shown);
    drawThreads(shown, update);
    drawMemory(shown, update);
    drawAccesses(shown);
  }
  drawCode(shown);
  const again = document.querySelector(`[data-key="${focused}"]`);
  if (again instanceof HTMLElement) again.focus({ preventScroll: true });
}

function drawControls() {
  const steps = chosenSteps(shown);
  const position = steps.indexOf(shown.step) + 1;
  slider.max = `${steps.length}`;
  slider.value = `${position}`;
  fill(part("position"), `Step ${position} of ${steps.length}`);
  menus.block.value = `${shown.block ?? ""}`;
  menus.warp.value = `${shown.warp ?? ""}`;
  for (const [name, step] of Object.entries(targets())) {
    part(name).ariaDisabled = `${step === undefined || step === shown.step}`;
  }
}

function pause() {
  clearInterval(timer);
  timer = undefined;
  fill(part("play"), "Play");
  part("story").ariaLive = "polite";
}

function playOrPause() {
  if (timer !== undefined) return pause();
  if (targets().next === undefined) go("first");
  fill(part("play"), "Pause");
  part("story").ariaLive = "off";
  timer = setInterval(() => {
    go("next");
    if (targets().next === undefined) pause();
  }, PLAY_MILLISECONDS);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const isTaken = event.target instanceof HTMLSelectElement || (event.target === slider && event.key.length > 1);
  if (isTaken || event.defaultPrevented || event.ctrlKey || event.altKey || event.metaKey) return;
  const [back, next] = event.shiftKey ? ["barrier-back", "barrier-next"] : ["back", "next"];
  const name = { ArrowLeft: back, ArrowRight: next, Home: "first", End: "last", p: "play" }[event.key];
  const finding = trace.findings[(trace.findings.findIndex((one) => one === shown.finding) + 1) % trace.findings.length];
  if (name) part(name).click();
  else if (event.key === "f" && finding) jumpTo(finding, update);
  else return;
  event.preventDefault();
}

function connectControls() {
  for (const name of Object.keys(targets())) {
    part(name).addEventListener("click", () => {
      pause();
      go(name);
    });
  }
  for (const name of ["barrier-back", "barrier-next"]) {
    part(name).hidden = !trace.steps.some((step) => step.ending === "barrier");
  }
  part("play").addEventListener("click", playOrPause);
  slider.addEventListener("input", () => update({ step: chosenSteps(shown)[slider.valueAsNumber - 1] }));
  menus.block.append(...trace.blocks.map((_, block) => new Option(blockName(block), `${block}`)));
  menus.warp.append(...upTo(warpsInBlock).map((warp) => new Option(`${warp}`, `${warp}`)));
  for (const [name, menu] of Object.entries(menus)) {
    menu.addEventListener("change", () => update({ [name]: menu.value === "" ? null : Number(menu.value) }));
  }
  document.addEventListener("keydown", onKey);
}

/** Tells a page that has this one in a frame how much room it needs. That only grows, so that the text below stays still. */
function reportHeight() {
  let [width, height] = [0, 0];
  const report = () => {
    [width, height] = [innerWidth, Math.max(width === innerWidth ? height : 0, document.body.offsetHeight + 1)];
    parent.postMessage({ traceHeight: height }, "*");
  };
  new ResizeObserver(report).observe(document.body);
  addEventListener("message", report);
}

document.title = `${trace.title}: a trace`;
fill(part("title"), trace.title);
const verdict = trace.checked && trace.findings.length === 0 ? " The checker found no mistake." : "";
fill(part("launch"), make("code", "", trace.kernel), ` on the emulator, in ${shapeOf(trace.grid, "block")} of ${shapeOf(trace.block, "thread")}.${verdict}`);
fill(part("left-out"), ...trace.left_out.map((text) => make("li", "", text)));
part("limits").hidden = trace.left_out.length === 0;
fill(part("printed"), trace.printed);
part("output").hidden = trace.printed === "";
// A loop that the compiler has emptied takes no step.
for (const panel of document.querySelectorAll("nav, .column > section:not(.source)")) panel.toggleAttribute("hidden", trace.steps.length === 0);
part("no-steps").hidden = trace.steps.length > 0;
buildCode(() => shown, update);
connectControls();
drawPage();
if (parent !== window) reportHeight();
