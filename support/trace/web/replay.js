// The record, and what follows from it at any step.

import { part } from "./dom.js";

export const LANES = 32;

/** @type {Trace} */
export const trace = JSON.parse(part("record").textContent ?? "");
export const threadsInBlock = trace.block[0] * trace.block[1] * trace.block[2];
export const warpsInBlock = Math.ceil(threadsInBlock / LANES);

/** @param {number} mask @param {number} lane */
export const has = (mask, lane) => ((mask >>> lane) & 1) === 1;

/** @param {number} count */
export const upTo = (count) => Array.from({ length: count }, (_, number) => number);

/** The threads behind a mask of a step's lanes. @param {Step} step @param {number} mask */
export function threadsOf(step, mask) {
  return upTo(LANES).flatMap((lane) => (has(mask, lane) ? [step.warp * LANES + lane] : []));
}

/** @param {Triple} index */
export const threadAt = ([x, y, z]) => x + trace.block[0] * (y + trace.block[1] * z);

/** For each thread of an access, the cells that it uses. @param {number} step @param {Access} access @returns {Use[][]} */
export function usesOf(step, access) {
  return threadsOf(trace.steps[step], access.lanes).map((thread, position) =>
    upTo(access.width).map((within) => {
      const at = position * access.width + within;
      const [value, before] = [access.values[at], (access.before ?? access.values)[at]];
      return { step, thread, cell: access.cells[position] + within, kind: access.kind, before, value };
    }),
  );
}

/** @type {Map<string, Map<number, Use[]>>} */
const histories = new Map();

/** The uses of each cell of a buffer, in order. A block has shared memory of its own. @param {number} buffer @param {number} block */
export function historyOf(buffer, block) {
  const key = trace.buffers[buffer].space === "shared" ? `${buffer} ${block}` : `${buffer}`;
  const history = histories.get(key) ?? new Map();
  histories.set(key, history);
  return /** @type {Map<number, Use[]>} */ (history);
}

for (const [number, step] of trace.steps.entries()) {
  for (const access of step.accesses) {
    const history = historyOf(access.buffer, step.block);
    for (const use of usesOf(number, access).flat()) {
      const uses = history.get(use.cell) ?? [];
      history.set(use.cell, uses);
      uses.push(use);
    }
  }
}

/** What a cell holds once `step` is done, and its uses until then. @param {number} buffer @param {number} cell @param {number} step */
export function cellAfter(buffer, cell, step) {
  const all = historyOf(buffer, trace.steps[step].block).get(cell) ?? [];
  const uses = all.filter((use) => use.step <= step);
  const { initial, space } = trace.buffers[buffer];
  const first = cell < initial.length ? initial[cell] : space === "shared" ? null : all[0]?.before;
  const last = uses.at(-1);
  return { value: last ? last.value : (first ?? null), uses };
}

/** The steps of the chosen block and warp. @param {View} view */
export function chosenSteps({ block, warp }) {
  const isChosen = (/** @type {Step} */ step) => (block ?? step.block) === step.block && (warp ?? step.warp) === step.warp;
  return upTo(trace.steps.length).filter((number) => isChosen(trace.steps[number]));
}

/** Of `steps`, those at which the last warp comes to each barrier. @param {number[]} steps */
export function barrierSteps(steps) {
  /** @type {Map<string, number>} */
  const last = new Map();
  for (const number of steps) {
    const { block, barriers, ending } = trace.steps[number];
    if (ending === "barrier") last.set(`${block} ${barriers}`, number);
  }
  return [...last.values()].toSorted((a, b) => a - b);
}

/** The latest step of each warp of the block that takes step `now`. @param {number} now */
export function latestSteps(now) {
  /** @type {(Step | undefined)[]} */
  const latest = upTo(warpsInBlock).map(() => undefined);
  for (const step of trace.steps.slice(0, now + 1)) {
    if (step.block === trace.steps[now].block) latest[step.warp] = step;
  }
  return latest;
}

/** The lanes that a step leaves at a barrier, and those that it leaves alive. @param {Step} step */
export function lanesAfter({ active, live, at_barrier, ending }) {
  return {
    waiting: ending === "barrier" ? at_barrier | active : at_barrier,
    left: ending === "exit" ? live & ~active : live | 0,
  };
}
