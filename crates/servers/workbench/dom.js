// Elements and numbers. A string only ever becomes a text node or an attribute, so no text is markup.

/** @typedef {Node | string | number | null | undefined | false | Child[]} Child */

/** @param {Child[]} children */
const nodes = (children) =>
  children.flat(Infinity).filter((own) => own !== null && own !== undefined && own !== false);

/**
 * @template {Element} E
 * @param {E} element
 * @param {Record<string, any>} attributes A function listens to the event of its name.
 * @param {Child[]} children
 */
function made(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value !== null && value !== undefined) {
      element.setAttribute(name, value === true ? "" : value);
    }
  }
  element.append(...nodes(children));
  return element;
}

/** @type {(tag: string, attributes?: Record<string, any>, ...children: Child[]) => any} */
export const h = (tag, attributes = {}, ...children) =>
  made(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes?: Record<string, any>, ...children: Child[]) => SVGElement} */
export const s = (tag, attributes = {}, ...children) =>
  made(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @type {(parent: Element, ...children: Child[]) => void} */
export const fill = (parent, ...children) => parent.replaceChildren(...nodes(children));

/** @type {(value: number | null | undefined, digits?: number) => string} */
export const fixed = (value, digits = 0) =>
  typeof value === "number"
    ? value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits })
    : "–";

/** @type {(share: number | null | undefined, digits?: number) => string} */
export const percent = (share, digits = 0) =>
  typeof share === "number" ? `${fixed(100 * share, digits)}%` : "–";

/** @type {(name: string) => string} */
export const words = (name) => name.replace(/[-_]/g, " ").replace(/^./, (own) => own.toUpperCase());

/**
 * Runs `work` once the calls have paused, with a signal that the next call aborts.
 * @param {(signal: AbortSignal) => unknown} work
 * @param {number} [pause]
 */
export function latest(work, pause = 150) {
  let control = new AbortController();
  return () => {
    control.abort();
    control = new AbortController();
    const { signal } = control;
    setTimeout(() => signal.aborted || work(signal), pause);
  };
}
