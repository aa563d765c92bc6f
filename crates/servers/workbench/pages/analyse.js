// The analyse page: a table of patients, the roles of its columns, and the report.

import * as api from "../api.js";
import { h, words } from "../dom.js";
import { button, card, drop, field, note, Outlet, page, report, row, saved, select, tick } from "../parts.js";

const EXAMPLE = { arm: "arm", control: "Placebo", time: "months", event: "died", covariates: ["age", "stage"] };
const ESTIMANDS = ["hazard-ratio", "rmst-difference", "risk-difference", "risk-ratio", "odds-ratio", "mean-difference", "rate-ratio"];
/** The keys of the request that each kind of outcome takes, with their labels. */
const KINDS = {
  "A time to an event": { time: "Time", event: "Event", censor: "Or censoring, where 0 is the event" },
  "A yes or no, a measure or a count": { outcome: "Outcome", visit: "Visit, if it is repeated", exposure: "Exposure, for a count" },
};
/** Each key whose value is one of another column's values. */
const VALUES = { arm: { control: "Control arm", treated: "Treated arm" }, event: { event_value: "Value that marks the event" }, outcome: { outcome_value: "Value that means yes" } };
const LISTS = ["event_value", "outcome_value"];

/** @param {(text: string) => void} openDesign */
export function analyse(openDesign) {
  const [roles, result] = [new Outlet(), new Outlet()];
  let [request, columns, kind] = [{}, [], Object.keys(KINDS)[0]];

  const run = () => result.run(async (_, job) => {
    const stated = Object.entries(request).filter(([, value]) => value && value.length !== 0);
    const done = await job("analyze", Object.fromEntries(stated.map(([key, value]) => [key, LISTS.includes(key) ? [value] : value])));
    const onward = async () => openDesign(await api.read(done, "trial.toml"));
    return [saved(done), done.result.next_trial && row(button("Open the next trial in Design", onward)), await report(done)];
  });

  /** @type {(key: string, value: unknown) => void} */
  function set(key, value) {
    request[key] = value;
    result.show(note("Press Analyse to see these choices' report."));
  }

  function choice(key, label, options) {
    const control = select([["", "–"], ...options], request[key], (value) => {
      for (const own of Object.keys(VALUES[key] ?? {})) delete request[own];
      set(key, value);
      redraw(`role-${key}`);
    });
    return field(label, Object.assign(control, { id: `role-${key}` }));
  }

  function redraw(focus) {
    roles.show(form());
    document.getElementById(focus)?.focus();
  }

  function form() {
    const names = columns.map((own) => own.name);
    const role = ([key, label]) => {
      const values = columns.find((own) => own.name === request[key])?.values ?? [];
      const dependent = values.length ? Object.entries(VALUES[key] ?? {}) : [];
      return [choice(key, label, names), dependent.map(([own, label]) => choice(own, label, values))];
    };
    const kinds = select(Object.keys(KINDS), kind, (value) => {
      for (const key of [...Object.keys(KINDS[kind]), ...LISTS, "estimand", "horizon"]) set(key, "");
      kind = value;
      redraw("kind");
    });
    const typed = (key, label) => field(label, h("input", { value: request[key], input: (event) => set(key, event.target.value.trim()) }));
    const covariates = h("div", {}, names.map((value) => tick(value, {
      value, checked: request.covariates?.includes(value),
      change: () => set("covariates", [...covariates.querySelectorAll(":checked")].map((own) => own.value)),
    })));
    return [
      h("div", { class: "grid" }, role(["arm", "Arm"])),
      h("fieldset", {}, field("The outcome is", Object.assign(kinds, { id: "kind" }))),
      h("fieldset", { class: "grid" }, Object.entries(KINDS[kind]).map(role)),
      h("fieldset", {}, h("legend", {}, "Covariates, known before treatment"), covariates),
      h("fieldset", {}, h("legend", {}, "The design and the question"),
        h("div", { class: "grid" }, role(["cluster", "Cluster"]), choice("estimand", "Estimand", ESTIMANDS.map((own) => [own, words(own)])),
          typed("horizon", "Horizon"), choice("better", "Better is", ["higher", "lower"]),
          names.includes("PARAMCD") && typed("paramcd", "ADaM parameter")),
        row(tick("Treatment was not randomised", { checked: request.observational, change: (event) => set("observational", event.target.checked) }))),
      note("What is left as – is chosen from the data."),
      row(button("Analyse", run, { class: "primary" })),
    ];
  }

  /** @type {(file: Promise<File> | File, known: object | null) => void} */
  const take = (file, known) => {
    roles.show();
    result.show(note("Pick the columns, and press Analyse."));
    roles.run(async (signal) => {
      const own = await file;
      zone.named(known ? "Example: a simulated trial" : own.name);
      const data = await api.upload(own.name, own);
      const table = await api.call("columns", { data }, signal);
      [request, columns] = [{ data, ...known }, table.columns];
      if (known) run();
      return [note(`${table.rows} rows, read as ${table.kind}.`), form()];
    });
  };

  const zone = drop("a table: CSV, Excel, Parquet, SAS or Dataset-JSON", (file) => take(file, null));
  take(api.example("simulated-trial.csv"), EXAMPLE);
  return page("Analyse", "Compare two arms, by a method that is valid for your data. The patients stay on the machine that serves this page.",
    card("The patients", zone, roles.element), card("The analysis", result.element));
}
