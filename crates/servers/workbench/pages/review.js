// The review page: a protocol's faults, and a redesign whose edits are accepted one by one.

import * as api from "../api.js";
import { h, percent, words } from "../dom.js";
import { button, card, drop, field, figures, note, Outlet, page, report, row, saved, select, warnings } from "../parts.js";

const FAILURES = [["", "The likeliest"], ["enrolment", "Slow enrolment"], ["safety", "Safety"], ["efficacy", "Efficacy"]];

/** @param {any} own */
const finding = (own) =>
  h("article", { class: "item" }, h("span", { class: `tag ${own.severity}` }, words(own.severity)), h("h3", {}, own.title),
    h("p", {}, own.message), own.evidence.map((it) => h("blockquote", {}, it.quote, note(it.place, it.page && `, page ${it.page}`))),
    h("p", {}, h("strong", {}, "Remedy. "), own.remedy));

/** An edit's words: what is added to the end is marked alone. @param {any} edit */
function marked({ before, after }) {
  const kept = before && after?.startsWith(before) ? before : "";
  return h("p", {}, kept, before && !kept && [h("del", {}, before), " "], after && h("ins", {}, after.slice(kept.length)));
}

/** @param {(text: string) => void} openDesign */
export function review(openDesign) {
  const [summary, findings, edits, applied] = Array.from({ length: 4 }, () => new Outlet());
  let [trial, failure] = ["", ""];
  // Without memory a run repeats exactly, so the edits keep their numbers.
  const request = () => ({ trial, failure: failure || null, no_memory: true });

  function choices(result) {
    const rejected = new Set();
    const edit = (own, at) => {
      const choice = (label) => h("label", { class: "tick" }, h("input", {
        type: "radio", name: `edit-${at}`, checked: label === "Accept", "aria-label": `${label} edit ${at + 1}`,
        change: () => {
          rejected[label === "Accept" ? "delete" : "add"](at + 1);
          applied.show();
        },
      }), label);
      return h("article", { class: "item" }, h("span", { class: "tag" }, words(own.part)), h("h3", {}, `${at + 1}. ${own.reason}`), marked(own),
        note(`Safety: ${own.safety.why} `, own.sources.map((it) => `${it.name}. `)), row(["Accept", "Reject"].map(choice)));
    };
    const apply = () => applied.run(async (_, job) => {
      const done = await job("redesign", { ...request(), reject: [...rejected].sort((a, b) => a - b) });
      const onward = async () => openDesign(await api.read(done, "redesigned.toml"));
      return [saved(done), row(button("Open it in Design", onward)), await report(done)];
    });
    return [
      h("p", {}, `It is redesigned against a failure of ${result.diagnosis.failure}. ${result.recommendation}`),
      warnings(result.missing), result.edits.map(edit),
      result.vetoed.length > 0 && h("details", {}, h("summary", {}, `Vetoed for safety: ${result.vetoed.length}`),
        result.vetoed.map((own) => h("article", { class: "item" }, marked(own), note(own.safety.why)))),
      row(button("Apply the accepted edits", apply, { class: "primary" })),
    ];
  }

  const redesign = () => {
    applied.show();
    edits.run(async (_, job) => choices((await job("redesign", request())).result));
  };

  /** @type {(file: Promise<File> | File, isExample: boolean) => void} */
  const take = (file, isExample) => {
    for (const own of [summary, edits, applied]) own.show();
    findings.run(async (_, job) => {
      const own = await file;
      zone.named(isExample ? "Example: an invented protocol" : own.name);
      trial = await api.upload(own.name, own);
      const done = await job("review", { trial });
      const { result } = done;
      if (!result.findings) return warnings(["This file holds many records. Give one trial."]);
      const count = (severity) => [String(result.findings.filter((it) => it.severity === severity).length), `${words(severity)} faults`];
      summary.show(h("h3", {}, result.title),
        figures([...["critical", "major", "minor"].map(count), result.success && [percent(result.success.overall.estimate), "Chance of approval"]]), saved(done));
      redesign();
      return [warnings(result.warnings), note(result.scope.note), result.findings.length ? result.findings.map(finding) : h("p", {}, "No rule found a fault.")];
    });
  };

  const zone = drop("a protocol as PDF, Word or text, a record or a trial file", (file) => take(file, false));
  const aim = field("Failure to guard against", select(FAILURES, failure, (value) => {
    failure = value;
    redesign();
  }));
  take(api.example("invented-protocol.md"), true);
  return page("Review", "Find the faults that a regulator would, and choose among safe edits. Every edit needs a clinician's judgement.",
    card("The protocol", zone, summary.element),
    [card("Findings", findings.element), card("Redesign", h("div", { class: "grid" }, aim), edits.element, applied.element)]);
}
