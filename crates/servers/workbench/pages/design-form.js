// A trial file's usual assumptions, as a form.

import { h, words } from "../dom.js";
import { field, note } from "../parts.js";

/** Each key, with an example of how it is written. */
const BY_TYPE = {
  "time-to-event": { control_median: "12 months", hazard_ratio: "0.7", delay: "3 months" },
  binary: { control_rate: "30%", experimental_rate: "45%" },
  continuous: { difference: "5", sd: "12" },
  count: { control_event_rate: "1.4 per year", rate_ratio: "0.7", overdispersion: "0.5" },
};
const ACCRUAL = { patients: "500", rate: "25/month", duration: "20 months", follow_up: "12 months", dropout: "5% a year" };
const LOOKS = { information: "0.5, 1", spending: "obrien-fleming" };
const LABELS = { sd: "Standard deviation", rate: "Accrual rate", duration: "Accrual time", information: "Information at each" };

/** What is typed, as a value of the file. @type {(key: string, text: string) => unknown} */
function typed(key, text) {
  const one = (own) => (own.trim() !== "" && Number.isFinite(Number(own)) ? Number(own) : own.trim());
  if (text.trim() === "") return null;
  return key === "information" ? text.split(",").filter((own) => own.trim()).map(one) : one(text);
}

/**
 * @param {any} trial The file's values.
 * @param {(path: string, value: unknown) => void} change
 */
export function form(trial, change) {
  const group = (legend, path, values, examples) =>
    h("fieldset", {}, h("legend", {}, legend),
      h("div", { class: "grid" }, Object.entries(examples).map(([key, example]) => {
        const value = [values?.[key] ?? ""].flat();
        const isPlain = value.every((own) => typeof own !== "object");
        return field(LABELS[key] ?? words(key), h("input", {
          value: isPlain ? value.join(", ") : "in steps: see the file",
          disabled: !isPlain,
          placeholder: `e.g. ${example}`,
          input: (event) => change(`${path}.${key}`, typed(key, event.target.value)),
        }));
      })));
  const endpoints = (Array.isArray(trial.endpoint) ? trial.endpoint : []).map((own, at) => {
    const alpha = "alpha_two_sided" in own ? { alpha_two_sided: "0.05" } : { alpha_one_sided: "0.025" };
    const effect = own.historical_rate ? { historical_rate: "20%", experimental_rate: "40%" } : BY_TYPE[own.type];
    return group(`Endpoint: ${own.name}`, `endpoint.${at}`, own, { ...effect, power: "0.9", ...alpha });
  });
  return [
    endpoints,
    group("Accrual", "accrual", trial.accrual, ACCRUAL),
    trial.accrual?.ramp && note("The file's ramp sets the pace of accrual."),
    group("Interim looks", "looks", trial.looks, LOOKS),
    note("Empty the patients, the power or the effect, and it is solved for. The trial file has every other key."),
  ];
}
