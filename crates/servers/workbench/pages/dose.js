// The dose page: choose a phase I design, compare it with others, and run it cohort by cohort.

import * as api from "../api.js";
import { fill, fixed, h, latest, percent, words } from "../dom.js";
import { button, card, field, figures, note, Outlet, page, report, row, saved, select, table, tick, warnings } from "../parts.js";

const YES_OR_NO = ["no", "yes"];
/** The answers that are offered for each key. Any other key is typed. */
const ANSWERS = {
  dose_finding: YES_OR_NO, utility: YES_OR_NO, mtd_secondary: YES_OR_NO, combination: YES_OR_NO,
  contour: YES_OR_NO, prior_information: YES_OR_NO, graded_toxicity: YES_OR_NO,
  goal: ["mtd", "obd"], waiting: ["waits", "proceeds", "no-rule"],
  therapeutic_window: ["narrow", "moderate", "wide"], steepness: ["shallow", "moderate", "steep"],
  risk_tolerance: ["low", "moderate", "high"],
};
const SETTINGS = { doses: "Doses", target: "Target DLT rate", patients: "Most patients", window: "DLT window", accrual: "Accrual rate" };
/** What a click makes of a patient's outcome, in the notation of `dose next`. */
const OUTCOMES = { N: "No DLT", T: "DLT", E: "Response", B: "Both" };
const WEIGH_RESPONSES = /boin12|boin-et|u-boin|efftox/;

/** @type {(design: string) => string} */
const named = (design) => design.toUpperCase().replace("KEYBOARD", "Keyboard").replace("EFFTOX", "EffTox").replace("WATERFALL", "Waterfall");

export function dose() {
  const [chosen, compared, advice, recorded, kept] = Array.from({ length: 5 }, () => new Outlet());
  const [questions, rivals, running, log] = [h("div", { class: "stack" }), row(), h("div"), h("div")];
  const facts = { dose_finding: "yes", goal: "mtd", combination: "no", prior_information: "no", graded_toxicity: "no", waiting: "waits" };
  const settings = { doses: "5", target: "0.3", patients: "30", window: "", accrual: "" };
  const cohorts = [{ dose: "1", patients: [..."NNN"] }, { dose: "2", patients: [..."NTN"] }];
  let [design, next, suggested] = ["boin", null, {}];

  const stated = () => {
    const own = Object.fromEntries(Object.entries(settings).filter(([, value]) => value.trim()));
    return own.patients ? { ...own, patients: Number(own.patients) } : own;
  };
  const choice = () => {
    const value = (own) => (YES_OR_NO.includes(own) ? own === "yes" : own);
    return { ...stated(), ...Object.fromEntries(Object.entries(facts).filter(([, own]) => own).map(([key, own]) => [key, value(own)])) };
  };
  /** The settings, with the safety rules that the answers call for. */
  const protocol = () => ({ ...suggested, ...stated() });
  const conduct = () => ({ design, ...protocol(), outcomes: cohorts.map((own) => own.dose + own.patients.join("")).join(" ") });

  const ask = latest(() => advice.run(async (signal) => {
    next = null;
    next = await api.call("dose_next", conduct(), signal);
    const doses = next.doses.map((own) => [
      own.label, own.patients, own.dlts,
      own.patients ? `${percent(own.toxicity)} (${percent(own.lower)} to ${percent(own.upper)})` : "–", own.eliminated ? "eliminated" : "open",
    ]);
    const selected = next.doses[next.selected_dose - 1];
    return [
      figures([[words(next.decision), "Decision"], [next.doses[next.next_dose - 1]?.label ?? "None", "Next dose"], selected && [selected.label, "Selected dose"]]),
      h("p", {}, next.reason), warnings(next.warnings),
      table("Each dose", ["Dose", "Patients", "DLTs", "DLT rate", "State"], doses),
    ];
  }), 0);
  /** The saved advice goes at once: a later clearing could hit advice that was saved meanwhile. */
  const advise = () => {
    recorded.show();
    ask();
  };

  /** Draws the cohorts again. @param {string} [focus] The id of what is to keep the focus. */
  function enter(focus) {
    const letters = Object.keys(OUTCOMES).slice(0, WEIGH_RESPONSES.test(design) ? 4 : 2);
    const changing = (id, work) => (event) => {
      work(event);
      enter(id);
    };
    fill(log, cohorts.map((cohort, at) => row(
      field(`Dose of cohort ${at + 1}`, h("input", { value: cohort.dose, size: 3, input: (event) => {
        cohort.dose = event.target.value.trim();
        advise();
      } })),
      cohort.patients.map((letter, place) => button(OUTCOMES[letter], changing(`patient-${at}-${place}`, () => {
        cohort.patients[place] = letters[(letters.indexOf(letter) + 1) % letters.length];
      }), { class: "patient", id: `patient-${at}-${place}`, "aria-pressed": String("TB".includes(letter)), "aria-label": `Cohort ${at + 1}, patient ${place + 1}: ${OUTCOMES[letter]}` })),
      button("+", changing(`more-${at}`, () => cohort.patients.push("N")), { id: `more-${at}`, "aria-label": `Add a patient to cohort ${at + 1}` }),
      button("−", changing(`fewer-${at}`, () => {
        cohort.patients.pop();
        if (!cohort.patients.length) cohorts.splice(at, 1);
      }), { id: `fewer-${at}`, "aria-label": `Remove a patient from cohort ${at + 1}` }))));
    document.getElementById(focus)?.focus();
    advise();
  }

  function addCohort() {
    const dose = next?.doses[next.next_dose - 1];
    const level = /^\d+\.\d+$/.test(dose?.label) && settings.doses.includes("x") ? dose.label : dose?.dose;
    cohorts.push({ dose: String(level ?? cohorts.at(-1)?.dose ?? 1), patients: Array(next?.next_patients || 3).fill("N") });
    enter(`patient-${cohorts.length - 1}-0`);
  }

  const choose = latest(() => chosen.run(async (signal) => {
    compared.show();
    kept.show();
    enter();
    const own = await api.call("dose_choose", { ...choice(), trials: 0 }, signal);
    const focus = document.activeElement.id;
    fill(questions, [...own.path, ...own.risk].filter(({ key }) => key in ANSWERS).map(({ key, question, answer }) => {
      const options = [["", facts[key] ? "Not sure" : `Not sure (taken as ${answer})`], ...ANSWERS[key]];
      const control = select(options, facts[key], (value) => {
        facts[key] = value;
        choose();
      });
      return field(question, Object.assign(control, { id: `question-${key}` }));
    }));
    document.getElementById(focus)?.focus();
    if (!own.provisional_choice) return warnings(["This study does no dose finding, so it needs none of these designs."]);
    const designs = [own.provisional_choice, ...own.acceptable];
    const { target, elimination, extra_safe, bound_mtd } = own.settings;
    [design, suggested] = [designs[0], { target, elimination, extra_safe, bound_mtd: bound_mtd || null }];
    fill(rivals, designs.map((value) => tick(named(value), { value, checked: true })));
    fill(running, field("Design", select(designs.map((it) => [it, named(it)]), design, (value) => {
      design = value;
      enter();
    })));
    enter();
    return [
      figures([[named(design), own.settled ? "First choice" : "Provisional choice"], [percent(target), "Target DLT rate"], [fixed(own.acceptable.length), "Acceptable others"]]),
      h("p", {}, `It finds ${own.purpose}.`), warnings(own.warnings),
    ];
  }));

  const saving = (outlet, name, request) => () => outlet.run(async (_, job) => {
    const done = await job(name, request());
    return [saved(done), await report(done)];
  });
  const picked = () => [...rivals.querySelectorAll(":checked")].map((own) => own.value).join(",");
  const inputs = Object.entries(SETTINGS).map(([key, label]) => field(label, h("input", {
    value: settings[key], placeholder: { window: "e.g. 28 days", accrual: "e.g. 2/month" }[key],
    input: (event) => {
      settings[key] = event.target.value;
      choose();
    },
  })));

  choose();
  return page("Dose", "Choose a phase I design, compare it with the others, and get the next dose as cohorts come in.",
    card("1. The questions", h("div", { class: "grid" }, inputs), h("h3", {}, "What decides the design"), questions),
    [
      card("The choice", chosen.element, row(button("Save the choice", saving(kept, "dose_choose", choice))), kept.element),
      card("2. Compare designs", rivals,
        row(button("Simulate them", saving(compared, "dose_simulate", () => ({ design: picked(), ...protocol() })), { class: "primary" })), compared.element),
      card("3. Run the trial", h("div", { class: "grid" }, running), note("Press a patient to change their outcome. These cohorts begin as an example."), log,
        row(button("Add a cohort", addCohort), button("Save the advice", saving(recorded, "dose_next", conduct))), advice.element, recorded.element),
    ]);
}
