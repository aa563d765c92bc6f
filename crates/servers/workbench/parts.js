// The parts that the pages share.

import * as api from "./api.js";
import { fill, h } from "./dom.js";

/** @typedef {import("./dom.js").Child} Child */

/** @type {(title: string, lead: string, left: Child, right: Child) => HTMLElement} */
export const page = (title, lead, left, right) =>
  h("section", {}, h("h1", {}, title), h("p", { class: "lead" }, lead),
    h("div", { class: "columns" }, h("div", {}, left), h("div", {}, right)));

/** @type {(title: string, ...children: Child[]) => HTMLElement} */
export const card = (title, ...children) =>
  h("section", { class: "card", "aria-label": title }, h("h2", {}, title), children);

/** @type {(...children: Child[]) => HTMLElement} */
export const row = (...children) => h("div", { class: "row" }, children);

/** @type {(...children: Child[]) => HTMLElement} */
export const note = (...children) => h("p", { class: "note" }, children);

/** @type {(label: string, click: () => unknown, attributes?: object) => HTMLButtonElement} */
export const button = (label, click, attributes = {}) =>
  h("button", { type: "button", click, ...attributes }, label);

/** @type {(label: string, control: HTMLElement) => HTMLElement} */
export function field(label, control) {
  control.setAttribute("aria-label", label);
  return h("label", { class: "field" }, label, control);
}

/** @type {(label: string, attributes: object) => HTMLElement} */
export const tick = (label, attributes) =>
  h("label", { class: "tick" }, h("input", { type: "checkbox", ...attributes }), label);

/**
 * @param {(string | [string, string])[]} options Each a value, or a value and its label.
 * @param {string | undefined} chosen
 * @param {(value: string) => unknown} change
 * @returns {HTMLSelectElement}
 */
export const select = (options, chosen, change) =>
  h("select", { change: (event) => change(event.target.value) },
    options.map((own) => (Array.isArray(own) ? own : [own, own]))
      .map(([value, label]) => h("option", { value, selected: value === chosen }, label)));

/** @type {(pairs: ([string, string] | false | null)[]) => HTMLElement} Each a value and its label. */
export const figures = (pairs) =>
  h("div", { class: "figures" },
    pairs.filter(Boolean).map(([value, label]) => h("div", {}, h("strong", {}, value), label)));

/** @type {(caption: string, header: Child[], rows: Child[][]) => HTMLElement} */
export const table = (caption, header, rows) =>
  h("div", { class: "scroll", tabindex: 0, role: "group", "aria-label": caption },
    h("table", {}, h("caption", {}, caption),
      h("thead", {}, h("tr", {}, header.map((own) => h("th", { scope: "col" }, own)))),
      h("tbody", {}, rows.map((cells) => h("tr", {}, cells.map((own) => h("td", {}, own)))))));

/** @type {(all: string[]) => HTMLElement[]} */
export const warnings = (all) => all.map((own) => h("p", { class: "warning" }, own));

/** @type {(error: any) => HTMLElement} */
const fault = (error) =>
  h("p", { class: "error", role: "alert" }, h("strong", {}, `${error.message}. `), error.mend);

/** @type {(kinds: string, take: (file: File) => unknown) => HTMLElement & {named: (name: string) => void}} */
export function drop(kinds, take) {
  const name = h("strong");
  const input = h("input", { type: "file", change: () => input.files[0] && take(input.files[0]) });
  const over = (isOver) => (event) => {
    event.preventDefault();
    zone.classList.toggle("over", isOver);
  };
  const zone = h("label", { class: "drop", dragover: over(true), dragleave: over(false), drop: over(false) },
    name, `Drop or choose ${kinds}`, input);
  zone.addEventListener("drop", (event) => event.dataTransfer.files[0] && take(event.dataTransfer.files[0]));
  input.addEventListener("click", () => { input.value = ""; });
  return Object.assign(zone, { named: (own) => fill(name, own) });
}

/** A job's files, and the command that makes them again. @param {any} job */
export const saved = (job) => [
  h("h3", {}, "Files"),
  h("div", { class: "files" },
    job.files.filter((own) => !/^chart-/.test(own))
      .map((name) => h("a", { href: api.address(job, name), download: name }, name))),
  note(`They are in ${job.folder}. To repeat this, run from the server's root:`),
  h("code", {}, job.command?.split(/(?<= )/).map((own) => h("span", {}, own))),
];

/** A job's report, in a frame that can run no script. @param {any} job */
export async function report(job) {
  const srcdoc = await api.read(job, "report.html");
  const frame = h("iframe", { title: "The report", sandbox: "allow-same-origin", srcdoc });
  frame.addEventListener("load", () => {
    const { body } = frame.contentDocument;
    body.querySelector("main").style.padding = "16px 0";
    new ResizeObserver(() => { frame.style.height = `${body.offsetHeight + 8}px`; }).observe(body);
  });
  return frame;
}

/** Where one piece of work shows its progress, and then its result or its fault. */
export class Outlet {
  #status = h("div", { role: "status" });
  #result = h("div");
  #control = new AbortController();
  element = h("div", {}, this.#status, this.#result);

  /** Stops any work, and shows this instead. @param {Child[]} children */
  show(...children) {
    this.#control.abort();
    fill(this.#status);
    fill(this.#result, children);
    this.#result.classList.remove("stale");
    this.element.removeAttribute("aria-busy");
  }

  /**
   * Shows what `work` returns. Until then, and after a fault, the last result is dimmed.
   * @param {(signal: AbortSignal, job: (name: string, request: object) => Promise<any>) => Promise<Child>} work
   */
  async run(work) {
    this.#control.abort();
    const control = new AbortController();
    this.#control = control;
    this.#result.classList.add("stale");
    this.element.setAttribute("aria-busy", "true");
    const bar = h("progress", { "aria-label": "Progress" });
    const watch = ({ progress }) => progress.total && Object.assign(bar, { max: progress.total, value: progress.done });
    const job = (name, request) => {
      control.signal.throwIfAborted();
      fill(this.#status, row(bar, button("Cancel", () => this.show(note("Cancelled.")))));
      return api.job(name, request, control.signal, watch);
    };
    try {
      const result = await work(control.signal, job);
      if (!control.signal.aborted) this.show(result);
    } catch (error) {
      if (control.signal.aborted) return;
      fill(this.#status, fault(error));
      this.element.removeAttribute("aria-busy");
    }
  }
}
