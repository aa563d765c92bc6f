// A design's power, bounds and timeline, and several designs side by side.

import { chart } from "../chart.js";
import { fixed, h, percent, words } from "../dom.js";
import { button, figures, note, table, warnings } from "../parts.js";

/** The endpoint that times the looks. @param {any} design */
const driver = (design) => design.endpoints.find((own) => own.name === design.driven_by) ?? design.endpoints[0];

/** @type {(design: any) => [string, string][]} */
function headline(design) {
  const [own, last] = [driver(design), design.looks.at(-1)];
  return [
    [fixed(design.patients), "Patients"],
    [fixed(own.events.at(-1)), "Events"],
    [percent(own.power, 1), "Power"],
    [percent(own.simulated_power, 1), "Simulated power"],
    [fixed(last?.month, 1), "Months"],
    [percent(design.assurance?.probability), "Assurance"],
  ];
}

/** @param {any} design */
export function results(design) {
  const own = driver(design);
  const byLook = (values) => own.information_fraction.map((share, at) => [100 * share, values[at]]);
  const byMonth = (value) => design.looks.map((look, at) => [look.month, value(look, at)]);
  const curves = design.sensitivity?.curves ?? [];
  const enrolled = [[0, 0], [design.accrual_months, design.patients], ...byMonth((look) => look.enrolled)];
  const looks = design.looks.map((look, at) => [
    at + 1, fixed(look.month, 1), fixed(look.enrolled), fixed(own.events[at] ?? own.patients_analysed[at]),
    fixed(own.efficacy_z[at], 3), fixed(own.futility_z[at], 3), percent(own.cumulative_power[at], 1),
  ]);
  return [
    figures(headline(design).filter(([value]) => value !== "–")),
    warnings(design.warnings),
    h("div", { class: "pair" },
      chart("Power by the true effect, in percent", words(own.effect.scale), curves.map((curve) => ({
        name: curves.length > 1 && `${fixed(curve.delay_months)}-month delay`,
        points: curve.effect.map((effect, at) => [effect, 100 * curve.power[at]]),
      })), false),
      chart("Bounds, as z", "Information, in percent", [
        { name: "Efficacy", points: byLook(own.efficacy_z), marked: true },
        { name: "Futility", points: byLook(own.futility_z), marked: true },
      ]),
      design.accrual_months && chart("Timeline, at the end of accrual and at each look", "Months", [
        { name: "Patients", points: enrolled.sort((a, b) => a[0] - b[0]), marked: true },
        { name: "Events", points: byMonth((_, at) => own.events[at]), marked: true },
      ])),
    table(`The looks at ${own.name}`, ["Look", "Month", "Enrolled", own.events.length ? "Events" : "Analysed", "Efficacy z", "Futility z", "Power so far"], looks),
    design.endpoints.length > 1 && table("Every endpoint", ["Endpoint", "Power", "Simulated"],
      design.endpoints.map((it) => [it.name, percent(it.power, 1), percent(it.simulated_power, 1)])),
    design.single_arm && note("The report gives the responses that each stage needs."),
    note(`The check here simulates ${fixed(design.simulation?.trials)} trials, and the saved report more.`),
  ];
}

/** A file's values by their paths. @type {(value: any, path?: string) => [string, string][]} */
const flat = (value, path = "") =>
  typeof value === "object" && ![value].flat().every((own) => typeof own !== "object")
    ? Object.entries(value).flatMap(([key, own]) => flat(own, value.length === 1 ? path : `${path} ${Array.isArray(value) ? Number(key) + 1 : key}`))
    : [[words(path.trim()), [value].flat().join(", ")]];

/**
 * The assumptions that differ, and what follows from them.
 * @param {{name: string, values: any, design: any}[]} scenarios
 * @param {(scenario: any) => void} open
 * @param {(scenario: any) => void} remove
 */
export function comparison(scenarios, open, remove) {
  const assumed = scenarios.map((own) => new Map(flat(own.values)));
  const keys = [...new Set(assumed.flatMap((own) => [...own.keys()]))];
  const differing = keys.map((key) => [key, ...assumed.map((own) => own.get(key) ?? "–")])
    .filter(([, ...cells]) => new Set(cells).size > 1);
  const figures = scenarios.map((own) => headline(own.design));
  const found = figures[0].map(([, label], at) => [label, ...figures.map((own) => h("strong", {}, own[at][0]))]);
  const actions = scenarios.map((own) => own.text && [
    button("Open", () => open(own), { "aria-label": `Open ${own.name}` }), " ",
    button("Remove", () => remove(own), { "aria-label": `Remove ${own.name}` }),
  ]);
  return table("What differs, and what follows", ["Scenario", ...scenarios.map((own) => own.name)], [...differing, ...found, ["", ...actions]]);
}
