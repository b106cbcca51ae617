// The value that each thread reads or writes in a step.

import { drawCost } from "./costs.js";
import { fill, make, part } from "./dom.js";
import { threadsOf, trace, usesOf } from "./replay.js";
import { VERBS, briefly, cellName, inFull, indexName, threadLabel, threadName } from "./words.js";

/** @param {number} step @param {Access} access */
function drawAccess(step, access) {
  const [verb, , heading] = VERBS[access.kind];
  const chip = (/** @type {Use[]} */ uses) => {
    const [{ thread, cell }] = uses;
    const shown = uses.map((use) => make("span", "", use.kind === "atomic" && `${briefly(use.before)}→`, briefly(use.value)));
    const element = make("li", `chip ${access.kind}`, make("b", "", threadLabel(thread)), make("small", "", indexName(access.buffer, cell)), ...shown);
    const values = uses.map((use) => inFull(use.value)).join(", ");
    element.title = element.ariaLabel = `Thread ${threadName(thread)} ${verb} ${cellName(access.buffer, cell)}: ${values}`;
    return element;
  };
  return make(
    "div",
    "access",
    make("h3", "", `${heading} `, make("code", "", trace.buffers[access.buffer].name), make("small", "", "thread, index, value")),
    make("ol", "grid", ...usesOf(step, access).map(chip)),
    ...drawCost(access),
  );
}

/** @param {Step} step @param {Value[]} received */
function drawExchange(step, received) {
  const chip = (/** @type {number} */ thread, /** @type {number} */ at) => {
    const element = make("li", "chip load", make("b", "", threadLabel(thread)), make("span", "", briefly(received[at])));
    element.title = element.ariaLabel = `Thread ${threadName(thread)} gets ${inFull(received[at])}`;
    return element;
  };
  const heading = make("h3", "", "Got from the warp", make("small", "", "thread, value"));
  return make("div", "access", heading, make("ol", "grid", ...threadsOf(step, step.active).map(chip)));
}

/** @param {View} view */
export function drawAccesses({ step: now }) {
  const step = trace.steps[now];
  const all = step.accesses.map((access) => drawAccess(now, access));
  if (step.received?.length) all.push(drawExchange(step, step.received));
  fill(part("accesses"), ...all, all.length === 0 && make("p", "quiet", "This step uses no buffer and no shared memory."));
}
