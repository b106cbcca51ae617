// The mistakes. One that is open shows the parts of all its threads together.

import { highlighted } from "./code.js";
import { button, fill, make, part, prose } from "./dom.js";
import { threadAt, trace, usesOf } from "./replay.js";
import { coordinates, counted, inFull } from "./words.js";

/** @param {string} text */
const sentence = (text) => `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;

/** What a thread read from the finding's cell, or wrote to it. @param {Finding} finding @param {Part} one */
function valueIn(finding, { step, thread, action }) {
  if (step === null) return "";
  const kind = action.startsWith("reads") ? "load" : action.startsWith("writes") ? "store" : "atomic";
  const accesses = trace.steps[step].accesses.filter((access) => access.buffer === finding.buffer && access.kind === kind);
  const uses = accesses.flatMap((access) => usesOf(step, access).flat());
  const use = uses.find((other) => other.thread === threadAt(thread) && other.cell === finding.cell);
  return use ? ` The value is ${inFull(use.value)}.` : "";
}

/** @param {Finding} finding @param {Part} one @param {number} at @param {View} view @param {Change} change */
function drawPart(finding, one, at, view, change) {
  const { step, file, line } = one;
  const text = trace.files[file].lines.find(([number]) => number === line)?.[1] ?? "";
  const thread = `Thread ${coordinates(one.thread, trace.block)} of block ${coordinates(one.block, trace.grid)}`;
  return make(
    "li",
    step === view.step ? "part now" : "part",
    make("p", "", make("strong", "", thread), ...prose(` ${one.action}.${valueIn(finding, one)}`)),
    make("p", "quote", make("span", "number", `${line}`), make("code", "", ...highlighted(text.trim()))),
    step === null
      ? make("p", "quiet", trace.checked ? "This step was not recorded." : "This step was not recorded. Add --check to have it.")
      : button(`part ${at}`, "link", () => change({ step }), step === view.step ? "▶ You are at this step" : "Go to this step"),
  );
}

/** @param {Finding} finding @param {Change} change */
export function jumpTo(finding, change) {
  const step = finding.threads.find((one) => one.step !== null)?.step ?? null;
  change(step === null ? { finding } : { finding, step });
  part("findings").scrollIntoView({ block: "nearest" });
}

/** @param {View} view @param {Change} change */
export function drawFindings(view, change) {
  const draw = (/** @type {Finding} */ finding, /** @type {number} */ number) => {
    const isOpen = finding === view.finding;
    const toggle = button(`finding ${number}`, "", () => (isOpen ? change({ finding: null }) : jumpTo(finding, change)), isOpen ? "Close" : "Show me");
    toggle.ariaExpanded = `${isOpen}`;
    const summary = make("p", "", make("strong", "alarm", `⚠ ${finding.kind}: `), ...prose(`${finding.message}.`));
    // The checker names the later access first.
    const parts = isOpen ? finding.threads.toReversed().map((one, at) => drawPart(finding, one, at, view, change)) : [];
    const repeats = finding.repeats > 0 ? ` The same mistake is made ${counted(finding.repeats, "more time")}.` : "";
    return make(
      "div",
      "finding",
      make("div", "summary", summary, toggle),
      isOpen && make("ol", "parts", ...parts),
      isOpen && make("p", "", make("strong", "", "What helps: "), ...prose(sentence(finding.cure) + repeats)),
    );
  };
  fill(part("findings"), ...trace.findings.map(draw));
  part("findings").hidden = trace.findings.length === 0;
}
