// The source, with the line that is running.

import { button, fill, make, part, reveal } from "./dom.js";
import { chosenSteps, trace } from "./replay.js";

const KEYWORDS = "as|const|do|else|fn|for|if|in|let|loop|match|mut|pub|return|unsafe|void|while|__\\w+__";
const TOKEN = new RegExp(`("(?:[^"\\\\]|\\\\.)*"|//.*|\\b(?:${KEYWORDS})\\b)`);

/** @type {Map<string, HTMLElement>} */
const rows = new Map();
/** @type {HTMLElement[]} */
let marked = [];

/** @param {string} text */
export function highlighted(text) {
  return text.split(TOKEN).map((piece, at) => {
    if (at % 2 === 0 || piece.startsWith('"')) return piece;
    return make("span", piece.startsWith("//") ? "comment" : "keyword", piece);
  });
}

/** A line that ran has a button, which goes to the next time that it does. @param {() => View} view @param {Change} change */
export function buildCode(view, change) {
  const ran = new Set(trace.steps.map(({ file, line }) => `${file} ${line}`));
  const goTo = (/** @type {number} */ file, /** @type {number} */ line) => {
    const steps = chosenSteps(view()).filter((at) => trace.steps[at].file === file && trace.steps[at].line === line);
    change({ step: steps.find((at) => at > view().step) ?? steps[0] ?? view().step });
  };
  const all = trace.files.flatMap(({ name, lines }, file) => [
    make("div", "file", name),
    ...lines.map(([line, text], at) => {
      const key = `${file} ${line}`;
      const number = ran.has(key) ? button(key, "number", () => goTo(file, line), `${line}`) : make("span", "number", `${line}`);
      if (ran.has(key)) number.ariaLabel = `Run to line ${line}`;
      const indent = text.replaceAll("\t", "    ").search(/\S|$/);
      const code = make("code", "", ...highlighted(text.trimStart()));
      code.style.setProperty("--indent", `${Math.min(indent, 32)}`);
      const row = make("div", at > 0 && lines[at - 1][0] !== line - 1 ? "line after-gap" : "line", number, code);
      rows.set(key, row);
      return row;
    }),
  ]);
  fill(part("code"), ...all);
}

/** @param {Step | Part} place */
const rowOf = ({ file, line }) => rows.get(`${file} ${line}`) ?? [];

/** @param {View} view */
export function drawCode(view) {
  for (const row of marked) {
    row.classList.remove("blamed");
    row.ariaCurrent = null;
  }
  const blamed = view.finding?.threads.flatMap(rowOf) ?? [];
  const current = trace.steps.slice(view.step, view.step + 1).flatMap(rowOf);
  for (const row of blamed) row.classList.add("blamed");
  for (const row of current) row.ariaCurrent = "step";
  marked = [...current, ...blamed];
  reveal(part("code"), marked[0] ?? null);
}
