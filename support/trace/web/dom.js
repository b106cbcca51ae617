// Building elements. Strings only ever become text, never markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} classes
 * @param {Child[]} children
 */
export function make(tag, classes, ...children) {
  const element = document.createElement(tag);
  if (classes) element.className = classes;
  fill(element, ...children);
  return element;
}

/** @param {Element} element @param {Child[]} children */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
}

/**
 * A button that keeps the focus when the page is drawn again, by its `key`.
 * @param {string} key @param {string} classes @param {() => void} act @param {Child[]} children
 */
export function button(key, classes, act, ...children) {
  const element = make("button", classes, ...children);
  element.dataset.key = key;
  element.addEventListener("click", act);
  return element;
}

/** @template {Element} Kind @param {string} id @param {new () => Kind} kind */
export function byId(id, kind) {
  const element = document.getElementById(id);
  if (element instanceof kind) return element;
  throw new Error(`the page has no ${id}`);
}

/** @param {string} id */
export const part = (id) => byId(id, HTMLElement);

/** Text in which backticks mark code. @param {string} text */
export function prose(text) {
  return text.split("`").map((piece, at) => (at % 2 === 1 ? make("code", "", piece) : piece));
}

/** Scrolls `box` alone, so that the page stays still. @param {HTMLElement} box @param {Element | null} inner */
export function reveal(box, inner) {
  if (!inner) return;
  const [outside, inside] = [box.getBoundingClientRect(), inner.getBoundingClientRect()];
  if (inside.top < outside.top || inside.bottom > outside.bottom) {
    box.scrollTop += inside.top - outside.top - (outside.height - inside.height) / 2;
  }
}
