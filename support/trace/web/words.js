// What the page calls things.

import { trace } from "./replay.js";

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** As many coordinates as `shape` has. @param {Triple} index @param {Triple} shape */
export function coordinates(index, shape) {
  const used = index.slice(0, 1 + shape.findLastIndex((side) => side > 1));
  return used.length > 1 ? `(${used.join(", ")})` : `${index[0]}`;
}

/** @param {Triple} shape @param {string} noun */
export function shapeOf(shape, noun) {
  const sides = shape.slice(0, 1 + shape.findLastIndex((side) => side > 1));
  return sides.length > 1 ? `${sides.join(" × ")} ${noun}s` : counted(shape[0], noun);
}

/** @param {number} block */
export const blockName = (block) => coordinates(trace.blocks[block].index, trace.grid);

/** @param {number} thread */
export function threadName(thread) {
  const [width, height] = trace.block;
  const row = Math.floor(thread / width);
  return coordinates([thread % width, row % height, Math.floor(row / height)], trace.block);
}

/** For a small box. @param {number} thread */
export const threadLabel = (thread) => threadName(thread).replaceAll(/[() ]/g, "");

/** "0 to 3 and 8", or `null` if that would be long. @param {number[]} numbers @param {(number: number) => string} name */
export function runsOf(numbers, name) {
  /** @type {number[][]} */
  const runs = [];
  for (const number of [...new Set(numbers)].toSorted((a, b) => a - b)) {
    const run = runs.at(-1);
    if (run && run.at(-1) === number - 1) run.push(number);
    else runs.push([number]);
  }
  const names = runs.flatMap((run) => (run.length > 2 ? `${name(run[0])} to ${name(Math.max(...run))}` : run.map(name)));
  return names.length > 4 ? null : listed(names);
}

/** @param {string[]} items */
export const listed = (items) => new Intl.ListFormat("en-GB").format(items);

/** A subject, with the one of its two verbs that fits. @param {number[]} threads @param {string} one @param {string} many */
export function who(threads, one, many) {
  if (threads.length === 1) return `Thread ${threadName(threads[0])} ${one}`;
  const runs = runsOf(threads, threadName);
  return `${runs ? `Threads ${runs}` : counted(threads.length, "thread")} ${many}`;
}

/** `[3]`, or `[3].1` for the second number of a larger element. @param {number} buffer @param {number} cell */
export function indexName(buffer, cell) {
  const parts = trace.buffers[buffer].cells_an_element;
  return parts > 1 ? `[${Math.floor(cell / parts)}].${cell % parts}` : `[${cell}]`;
}

/** @param {number} buffer @param {number} cell */
export const cellName = (buffer, cell) => trace.buffers[buffer].name + indexName(buffer, cell);

/** @param {Value} value */
export const inFull = (value) => `${value ?? "garbage"}`;

/** In about six characters. @param {Value} value */
export function briefly(value) {
  if (value === 0xffff_ffff) return "max";
  const text = `${value ?? "?"}`;
  const number = Number(text);
  if (text.length <= 6 || !Number.isFinite(number)) return text;
  const size = Math.abs(number);
  if (size >= 1e5 || size < 1e-3) return number.toExponential(1).replace("+", "");
  return number.toFixed(Math.max(0, (number < 0 ? 3 : 4) - `${Math.trunc(size)}`.length));
}

/** The word for each kind of access: with one thread, with many, and as a heading. */
export const VERBS = {
  load: ["reads", "read", "Read from"],
  store: ["writes", "write", "Written to"],
  atomic: ["atomically updates", "atomically update", "Atomic update of"],
};
