// The design page: a trial file, edited as a form or as text, and solved at each change.

import * as api from "../api.js";
import { fill, h, latest } from "../dom.js";
import { button, card, drop, field, note, Outlet, page, report, row, saved, select } from "../parts.js";
import { form } from "./design-form.js";
import { comparison, results } from "./design-results.js";

/** Enough to check the formula while someone types. */
const QUICK_TRIALS = 2000;

/** A saved file lies in a folder beside the one that holds its prior; a text is read from the root. */
const fromRoot = (text) => text.replace(/^(prediction\s*=\s*")\.\.\//m, "$1equipoise-out/");

export function design() {
  const [live, full] = [new Outlet(), new Outlet()];
  const [fields, compared, templates] = [h("div"), h("div"), h("div")];
  const source = h("textarea", { rows: 30, spellcheck: "false", hidden: true, "aria-label": "The trial file", input: () => edit({}, true) });
  let scenarios = [];
  let [current, pending, isFormStale, kept] = [null, {}, true, 0];

  const compare = () => {
    const remove = (own) => {
      scenarios = scenarios.filter((it) => it !== own);
      compare();
    };
    const all = [...scenarios, ...(current ? [{ ...current, name: "Now", text: null }] : [])];
    fill(compared, scenarios.length ? comparison(all, (own) => open(own.text), remove) : note("Keep this design, change it, and see them side by side."));
  };

  const solve = latest(() => live.run(async (signal) => {
    const changes = pending;
    current = null;
    const { text, values } = await api.toml(source.value, changes, signal);
    signal.throwIfAborted();
    if (pending !== changes) return null;
    if (Object.keys(changes).length) source.value = text;
    if (isFormStale) fill(fields, form(values, (path, value) => edit({ [path]: value }, false)));
    [pending, isFormStale] = [{}, false];
    const design = await api.call("design", { trial: { text: fromRoot(text) }, trials: QUICK_TRIALS }, signal);
    current = { text, values, design };
    compare();
    return results(design);
  }));

  /** @type {(changes: object, isOfText: boolean) => void} */
  function edit(changes, isOfText) {
    pending = isOfText ? {} : { ...pending, ...changes };
    isFormStale ||= isOfText;
    full.show();
    solve();
  }

  /** @param {string} text */
  function open(text) {
    source.value = text;
    edit({}, true);
  }

  const tabs = ["Form", "Trial file"].map((label, at) => button(label, () => {
    [fields.hidden, source.hidden] = [at !== 0, at !== 1];
    for (const own of tabs) own.ariaPressed = String(own === tabs[at]);
  }, { "aria-pressed": String(at === 0) }));
  const zone = drop("a trial file", async (file) => {
    zone.named(file.name);
    open(await file.text());
  });
  const keep = () => {
    if (current) scenarios.push({ ...current, name: `Scenario ${++kept}` });
    compare();
  };
  const save = () => full.run(async (_, job) => {
    const done = await job("design", { trial: await api.upload("trial.toml", source.value) });
    const own = h("a", { href: `data:application/toml;charset=utf-8,${encodeURIComponent(source.value)}`, download: "trial.toml" }, "Download trial.toml");
    return [row(own), saved(done), await report(done)];
  });

  live.run(async () => {
    const first = await api.call("init", {});
    const names = first.templates.filter((own) => own.command === "design").map((own) => own.name);
    fill(templates, field("Start from", select(names, first.template, async (template) => open((await api.call("init", { template })).text))));
    if (!source.value) open(first.text);
  });
  const element = page("Design", "Size a phase II or III trial. Its power, bounds and timeline follow as you type.",
    card("Assumptions", templates, zone, row(tabs), fields, source),
    [
      card("The design", live.element),
      card("Scenarios", row(button("Keep as a scenario", keep)), compared),
      card("The report", row(button("Save the report", save, { class: "primary" })), full.element),
    ]);
  element.addEventListener("trial", (event) => open(event.detail));
  return element;
}
