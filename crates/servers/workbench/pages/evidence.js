// The evidence page: a paper's curves are traced and mended, pooled, and taken on to a design.

import * as api from "../api.js";
import { fixed, h, latest, percent } from "../dom.js";
import { button, card, drop, field, figures, note, Outlet, page, report, row, saved, select, table, warnings } from "../parts.js";
import { overlay } from "./overlay.js";

const UNITS = ["months", "years", "weeks", "days"];
const OPENING = `format = 1
endpoint = "OS"

[predict]
treatment = "new treatment"
control = "control"
gain = "3 months"

[design]
power = 0.9
alpha_one_sided = 0.025
accrual = "24 months"
`;

/** A string of JSON is one of TOML too. */
const quoted = JSON.stringify;

/** @param {(text: string) => void} openDesign */
export function evidence(openDesign) {
  const [traced, arms, predicted] = [new Outlet(), new Outlet(), new Outlet()];
  const source = h("textarea", { rows: 16, spellcheck: "false", "aria-label": "The evidence file", input: () => predicted.show() }, OPENING);
  /** The paper, its figure file with the changes yet to be written, and the panel that is shown. */
  let paper = { name: "", path: "", layout: "", changes: {}, at: 0, isExample: true };
  let holdsExample = false;

  /** @type {(path: string, value: unknown) => void} */
  function change(path, value) {
    paper.changes = { ...paper.changes, [`panel.${paper.at}.${path}`]: value };
    arms.show();
    retrace();
  }

  function counts(panel) {
    const times = [...new Set(panel.arm.flatMap((arm) => arm.at_risk.map((own) => own[0])))].sort((a, b) => a - b);
    const rows = panel.arm.map((arm, at) => [arm.name, ...times.map((time) => {
      const own = arm.at_risk.find((it) => it[0] === time);
      return own && h("input", {
        type: "number", min: 0, value: own[1], id: `count-${at}-${time}`, "aria-label": `${arm.name} at ${time}`,
        change: (event) => {
          own[1] = Math.max(0, Math.round(Number(event.target.value)));
          change(`arm.${at}.at_risk`, arm.at_risk);
        },
      });
    }), !arm.at_risk.length && field("Patients", h("input", {
      type: "number", min: 1, value: arm.patients,
      change: (event) => change(`arm.${at}.patients`, Math.round(Number(event.target.value)) || null),
    }))].filter((own) => own !== false));
    return table("Numbers at risk", ["Arm", ...times], rows);
  }

  function ticks(panel) {
    return h("div", { class: "grid" }, ["x", "y"].flatMap((axis) => [0, 1].map((end) =>
      field(`${axis === "x" ? "Time" : "Height"} at the ${end ? "second" : "first"} line`, h("input", {
        type: "number", step: "any", value: panel[axis].values[end], id: `value-${axis}${end}`,
        change: (event) => {
          panel[axis].values[end] = Number(event.target.value);
          change(`${axis}.values`, panel[axis].values);
        },
      })))));
  }

  /** The choice of two arms, which adds the panel's patients to the evidence file. */
  function adding(done, found) {
    if (!found.rebuilt) return warnings([`No patients could be rebuilt: ${found.not_rebuilt}`]);
    const names = found.arms.map((own) => own.name);
    const own = { treatment: names[0], control: names.at(-1), unit: found.time_unit ?? UNITS[0] };
    const choice = (label, key, options) => field(label, select(options, own[key], (value) => { own[key] = value; }));
    const add = () => {
      if (holdsExample) source.value = OPENING;
      const name = `name = ${quoted(`${paper.name}, panel ${found.name}`)}`;
      // A panel that is added again replaces itself, so that its patients do not count twice.
      const others = source.value.split(/\n(?=\[)/).filter((it) => !it.includes(`\n${name}\n`)).join("\n");
      source.value = `${others.trimEnd()}\n\n[[trial]]\n${name}\npatients = ${quoted(`../${done.id}/patients.csv`)}
panel = ${quoted(found.name)}\ntime_unit = "${own.unit}"
arms = { ${quoted(own.treatment)} = "new treatment", ${quoted(own.control)} = "control" }\n`;
      holdsExample = paper.isExample;
      predicted.show(note(`${paper.name} is in the evidence file.`));
    };
    if (paper.isExample) add();
    return [
      h("div", { class: "grid" }, choice("The new treatment", "treatment", names), choice("The control", "control", names), choice("Unit of time", "unit", UNITS)),
      row(button("Add to the evidence", add)),
    ];
  }

  function panel(done, values) {
    const [found, own] = [done.result.panels[paper.at], values.panel[paper.at]];
    const names = done.result.panels.map((it, at) => [String(at), [it.name, it.title ?? it.caption].filter(Boolean).join(": ")]);
    arms.show(adding(done, found));
    return [
      names.length > 1 && field("Panel", select(names, String(paper.at), (at) => {
        paper.at = Number(at);
        traced.show(panel(done, values));
      })),
      figures([[percent(found.confidence), "Score of the checks"], ...found.arms.map((it) => [fixed(it.median, 1), `Median: ${it.name}`])]),
      warnings(found.doubts),
      overlay(api.address(done, `overlay-${paper.at + 1}.png`), found.overlay, own, (axis, places) => change(`${axis}.places`, places)),
      note("Each orange line must lie on a tick of its axis. Drag it, or focus it and use the arrow keys."),
      ticks(own), counts(own), saved(done),
    ];
  }

  const retrace = latest(async () => {
    const own = paper;
    await traced.run(async (_, job) => {
      const { text, values } = await api.toml(own.layout, own.changes);
      const done = await job("evidence_digitize", { figure: own.path, corrections: await api.upload("figure.toml", text) });
      own.focus = document.activeElement.id;
      return panel(done, values);
    });
    document.getElementById(own.focus)?.focus();
  }, 400);

  /** @type {(file: Promise<File> | File, isExample: boolean) => void} */
  const take = (file, isExample) => traced.run(async (_, job) => {
    const own = await file;
    zone.named(isExample ? "Example: a simulated trial" : own.name);
    arms.show();
    if (holdsExample) {
      [source.value, holdsExample] = [OPENING, false];
      predicted.show();
    }
    const path = await api.upload(own.name, own);
    const done = await job("evidence_digitize", { figure: path });
    paper = { name: own.name, path, layout: await api.read(done, "figure.toml"), changes: {}, at: 0, isExample };
    return panel(done, (await api.toml(paper.layout)).values);
  });

  const predict = () => predicted.run(async (_, job) => {
    const done = await job("evidence_predict", { evidence: await api.upload("evidence.toml", source.value) });
    const onward = async () => openDesign((await api.read(done, "trial.toml")).replace('"prior.json"', quoted(`../${done.id}/prior.json`)));
    return [done.result.next_trial && row(button("Open the sized trial in Design", onward, { class: "primary" })), saved(done), await report(done)];
  });

  const zone = drop("a paper or a figure: PDF, PNG or JPEG", (file) => take(file, false));
  take(api.example("simulated-figure.pdf"), true);
  return page("Evidence", "Rebuild the patients behind published survival curves, and predict a new trial from them.",
    [
      card("1. The paper", zone, arms.element),
      card("2. The evidence", note("Add each past trial, and say what is to be predicted."), source, row(button("Predict the new trial", predict, { class: "primary" }))),
    ],
    [card("The traced curves", traced.element), card("The prediction", predicted.element)]);
}
