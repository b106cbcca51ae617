// What happens in a step, in words, and what each thread of the block is doing.

import { button, fill, make, part, prose } from "./dom.js";
import { LANES, has, lanesAfter, latestSteps, threadsInBlock, threadsOf, trace, upTo, usesOf, warpsInBlock } from "./replay.js";
import { VERBS, blockName, cellName, counted, inFull, listed, runsOf, threadLabel, who } from "./words.js";

const STATES = {
  active: ["▶", "runs this line"],
  barrier: ["≡", "waits at the barrier"],
  waiting: ["…", "waits for its turn"],
  done: ["✓", "has finished"],
};

/** @param {Step} step @param {number} lane @returns {keyof typeof STATES} */
function stateOf(step, lane) {
  if (has(step.active, lane)) return step.ending === "barrier" ? "barrier" : "active";
  if (has(step.at_barrier, lane)) return "barrier";
  return has(step.live, lane) ? "waiting" : "done";
}

/** All the cells that a step's `accesses` of one buffer use. @param {number} now @param {Access[]} accesses */
function cellsUsed(now, accesses) {
  const { buffer } = accesses[0];
  const uses = accesses.flatMap((access) => usesOf(now, access).flat());
  const name = (/** @type {number} */ cell) => `\`${cellName(buffer, cell)}\``;
  const cells = [...new Set(uses.map((use) => use.cell))];
  if (uses.length <= 2 && uses.length === cells.length && uses.every((use) => use.thread === uses[0].thread)) {
    return listed(uses.map((use) => `${name(use.cell)} (${inFull(use.value)})`));
  }
  return runsOf(cells, name) ?? `${counted(cells.length, "cell")} of \`${trace.buffers[buffer].name}\``;
}

/** @template Item @param {Item[]} items @param {(item: Item) => string} keyOf */
function grouped(items, keyOf) {
  const keys = items.map(keyOf);
  return [...new Set(keys)].map((key) => items.filter((_, at) => keys[at] === key));
}

/** A buffer is named once for its reads and once for its writes, however many the line has. @param {number} now */
function accessSentences(now) {
  const step = trace.steps[now];
  const deeds = grouped(step.accesses, ({ kind, buffer }) => `${kind} ${buffer}`).map((accesses) => ({
    kind: accesses[0].kind,
    lanes: accesses.reduce((all, access) => all | access.lanes, 0),
    cells: cellsUsed(now, accesses),
  }));
  return grouped(deeds, ({ kind, lanes }) => `${kind} ${lanes}`).map((alike) => {
    const [one, many] = VERBS[alike[0].kind];
    const objects = alike.map((deed) => deed.cells);
    const hasList = objects.some((object) => object.includes(" and "));
    return `${who(threadsOf(step, alike[0].lanes), one, many)} ${hasList ? objects.join(", and also ") : listed(objects)}.`;
  });
}

/** @param {number} now */
function endingSentence(now) {
  const step = trace.steps[now];
  const active = threadsOf(step, step.active);
  const isThere = (/** @type {Step | undefined} */ other) => {
    if (!other) return false;
    const { waiting, left } = lanesAfter(other);
    return left === 0 || (waiting === left && other.barriers >= step.barriers);
  };
  switch (step.ending) {
    case "barrier":
      return latestSteps(now).every(isThere)
        ? `${who(active, "comes", "come")} to the barrier. No thread of the block is missing, so all may go on.`
        : `${who(active, "waits", "wait")} at the barrier for the rest of the block.`;
    case "exchange":
      return step.received?.length ? `${who(active, "gets a value from the warp", "pass values between their registers")}.` : `${who(active, "meets", "meet")} the rest of the warp.`;
    case "print":
      return `${who(active, "prints", "print")}.`;
    case "exit":
      return `${who(active, "finishes", "finish")}.`;
    default:
      return step.accesses.length > 0 ? "" : `${who(active, "runs", "run")} this line.`;
  }
}

/** @param {View} view */
export function drawStory({ step: now }) {
  const step = trace.steps[now];
  const idle = threadsOf(step, step.live & ~step.active & ~step.at_barrier);
  const isLast = trace.steps.findLastIndex((other) => other.block === step.block && !other.isolated) === now;
  const blamed = trace.findings.find((finding) => finding.threads.some((one) => one.step === now));
  const sentences = [
    ...accessSentences(now),
    endingSentence(now),
    idle.length > 0 && `${who(idle, "waits", "wait")}.`,
    now === 0 && trace.steps.length > 1 && "Press Next to go on.",
    step.isolated && "The steps just before this one were not recorded.",
    isLast && trace.blocks[step.block].cut_after !== null && "The record of this block stops here.",
  ];
  const warp = warpsInBlock > 1 ? `, warp ${step.warp}` : "";
  fill(
    part("story"),
    make("strong", "", `Block ${blockName(step.block)}${warp}, line ${step.line}. `),
    ...prose(sentences.filter(Boolean).join(" ")),
    blamed && make("strong", "alarm", ` ⚠ ${blamed.kind}`),
  );
}

/** @param {Step | undefined} step @param {Step} now */
function warpStatus(step, now) {
  if (!step) return "not started";
  const { waiting, left } = lanesAfter(step);
  if (left === 0) return "✓ finished";
  if (waiting === left && now.barriers > step.barriers) return "past the barrier";
  return waiting === left ? `≡ barrier, line ${step.line}` : `line ${step.line}`;
}

/** @param {View} view @param {Change} change */
export function drawThreads(view, change) {
  const step = trace.steps[view.step];
  const lanes = upTo(Math.min(LANES, threadsInBlock - step.warp * LANES));
  const lane = (/** @type {number} */ number) => {
    const state = stateOf(step, number);
    const element = make("li", `lane ${state}`, make("small", "", threadLabel(step.warp * LANES + number)), STATES[state][0]);
    element.title = element.ariaLabel = who([step.warp * LANES + number], STATES[state][1], "");
    return element;
  };
  fill(part("lanes"), ...lanes.map(lane));
  fill(part("threads-heading"), `Threads of ${warpsInBlock > 1 ? `warp ${step.warp} in ` : ""}block ${blockName(step.block)}`);
  fill(part("lane-key"), ...Object.values(STATES).map(([sign, meaning]) => make("span", "", `${sign} ${meaning}`)));

  const warp = (/** @type {Step | undefined} */ latest, /** @type {number} */ number) => {
    const choose = () => change({ warp: view.warp === number ? null : number });
    const element = button(`warp ${number}`, number === step.warp ? "warp now" : "warp", choose, make("small", "", `warp ${number}`), warpStatus(latest, step));
    element.ariaPressed = `${view.warp === number}`;
    return element;
  };
  fill(part("warps"), ...(warpsInBlock > 1 ? latestSteps(view.step).map(warp) : []));
}
