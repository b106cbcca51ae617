// @ts-check
// Marks up what narrow.css needs to keep code and tables wholly in sight.
"use strict";

/**
 * The lines of highlighted code. A highlight that spans lines is repeated on each.
 * @param {Node} parent
 * @returns {Node[][]}
 */
const linesOf = (parent) => {
    /** @type {Node[][]} */
    const lines = [[]];
    for (const child of parent.childNodes) {
        /** @type {Node[]} */
        const pieces =
            child instanceof Element
                ? linesOf(child).map((/** @type {Node[]} */ nodes) => holding(child, nodes))
                : (child.textContent ?? "").split("\n").map((/** @type {string} */ text) => new Text(text));
        lines[lines.length - 1].push(pieces[0]);
        lines.push(...pieces.slice(1).map((/** @type {Node} */ piece) => [piece]));
    }
    return lines;
};

/**
 * @param {Element} model
 * @param {Node[]} nodes
 * @returns {HTMLElement}
 */
const holding = (model, nodes) => {
    const copy = /** @type {HTMLElement} */ (model.cloneNode());
    copy.append(...nodes);
    return copy;
};

/**
 * A line that knows its indentation can wrap under its own start.
 * @param {Node[]} nodes
 * @returns {HTMLElement}
 */
const asLine = (nodes) => {
    /** @type {HTMLElement} */
    const line = holding(document.createElement("span"), nodes);
    /** @type {number} */
    const indent = (line.textContent ?? "").search(/[^ ]|$/);
    line.className = "line";
    line.style.setProperty("--indent", String(indent));
    /** @type {TreeWalker} */
    const texts = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
    for (let /** @type {number} */ left = indent; left > 0 && texts.nextNode(); ) {
        const text = /** @type {Text} */ (texts.currentNode);
        /** @type {number} */
        const taken = Math.min(left, text.length);
        text.deleteData(0, taken);
        left -= taken;
    }
    if (indent > 0) {
        line.prepend(holding(document.createElement("i"), [new Text(" ".repeat(indent))]));
    }
    return line;
};

/**
 * A browser would break the line after any hyphen of `--trace-block`.
 * @param {Node} parent
 */
const keepFlagsWhole = (parent) => {
    for (const child of Array.from(parent.childNodes)) {
        if (!(child instanceof Text)) {
            keepFlagsWhole(child);
            continue;
        }
        /** @type {string[]} */
        const pieces = child.data.split(/(?<![\w-])(--?[a-z][\w-]*|--)/);
        child.replaceWith(...pieces.map((/** @type {string} */ piece, /** @type {number} */ at) => (at % 2 === 0 ? piece : asFlag(piece))));
    }
};

/**
 * @param {string} text
 * @returns {HTMLElement}
 */
const asFlag = (text) => Object.assign(document.createElement("span"), { className: "flag", textContent: text });

/** Those that are too wide as a grid become a card for each row. */
const fitTables = () => {
    /** @type {Element[]} */
    const wrappers = [...document.querySelectorAll(".table-wrapper")];
    wrappers.forEach((/** @type {Element} */ wrapper) => wrapper.classList.remove("cards"));
    wrappers
        .filter((/** @type {Element} */ wrapper) => wrapper.scrollWidth > wrapper.clientWidth)
        .forEach((/** @type {Element} */ wrapper) => wrapper.classList.add("cards"));
};

// A program's output is left alone, since its columns and carets would not survive wrapping.
for (const code of document.querySelectorAll("pre > code[class*=language-]:not(.language-text)")) {
    /** @type {Node[][]} */
    const lines = linesOf(code);
    if (code.textContent?.endsWith("\n")) {
        lines.pop();
    }
    code.replaceChildren(...lines.flatMap((/** @type {Node[]} */ nodes) => [asLine(nodes), "\n"]));
}
document.querySelectorAll("code.language-sh, main :not(pre) > code").forEach(keepFlagsWhole);
for (const cell of document.querySelectorAll("td")) {
    cell.dataset.heading = cell.closest("table")?.rows[0].cells[cell.cellIndex]?.textContent ?? "";
}
document.fonts.ready.then(fitTables);
// A folded answer has no width to measure until it is opened.
document.addEventListener("toggle", fitTables, true);
/** @type {number} */
let fittedWidth = 0;
new ResizeObserver(([/** @type {ResizeObserverEntry} */ page]) => {
    if (page.contentRect.width !== fittedWidth) {
        fittedWidth = page.contentRect.width;
        requestAnimationFrame(fitTables);
    }
}).observe(document.querySelector("main") ?? document.body);
