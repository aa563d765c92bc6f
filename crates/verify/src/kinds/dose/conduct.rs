//! Cases that `dose next` answers.

use super::{Input, call, each, items, number};
use anyhow::ensure;
use itertools::Itertools;
use serde_json::{Value, json};

/// Far more than a log may hold.
const MOST_PATIENTS: f64 = 10_000.0;

/// Each dose's label, patients and DLTs.
fn counts(input: Input<'_>) -> Vec<(String, f64, f64)> {
    let rows = (1..).zip(items(&input["n"]).iter().zip(items(&input["dlt"])));
    let of_row = |(a, (n, dlt)): (u32, (&Value, &Value))| match n.is_array() {
        true => (1..)
            .zip(items(n).iter().zip(items(dlt)))
            .map(|(b, own): (u32, _)| (format!("{a}.{b}"), number(own.0), number(own.1)))
            .collect(),
        false => vec![(a.to_string(), number(n), number(dlt))],
    };
    rows.flat_map(of_row).collect()
}

/// The counts as one cohort at each dose, with the `current` one last.
fn cohorts(input: Input<'_>, current: &str) -> String {
    let used =
        counts(input).into_iter().filter(|own| own.1 > 0.0).sorted_by_key(|own| own.0 == current);
    used.map(|(label, n, dlt)| format!("{label}:{dlt}/{n}")).join(" ")
}

fn combination(
    input: Input<'_>,
    is_final: bool,
) -> anyhow::Result<(Value, impl Fn(&Value) -> Value + use<>)> {
    let (rows, columns) = (items(&input["n"]).len(), items(&input["n"][0]).len().max(1) as u64);
    let outcomes = cohorts(input, &items(&input["current"]).iter().join("."));
    let own =
        json!({ "doses": format!("{rows}x{columns}"), "outcomes": outcomes, "final": is_final });
    let pair = move |dose: &Value| {
        json!(dose.as_u64().map(|dose| [(dose - 1) / columns + 1, (dose - 1) % columns + 1]))
    };
    Ok((call("next", "boin-comb", input, own)?, pair))
}

pub fn combination_next(input: Input<'_>) -> anyhow::Result<Value> {
    let (result, pair) = combination(input, false)?;
    let pairs: Vec<Value> = items(&result["next_any_of"]).iter().map(pair).collect();
    Ok(json!({ "next_any_of": (!pairs.is_empty()).then_some(pairs) }))
}

pub fn combination_select(input: Input<'_>) -> anyhow::Result<Value> {
    let (result, pair) = combination(input, true)?;
    Ok(json!({ "mtd": pair(&result["selected_dose"]) }))
}

pub fn boin_select(input: Input<'_>) -> anyhow::Result<Value> {
    let own =
        json!({ "doses": items(&input["n"]).len(), "outcomes": cohorts(input, ""), "final": true });
    let result = call("next", "boin", input, own)?;
    Ok(json!({ "mtd": result["selected_dose"], "p_iso_2dp": each(&result["doses"], "toxicity") }))
}

pub fn blrm(input: Input<'_>) -> anyhow::Result<Value> {
    let [a, b] = [0, 1].map(|i| number(&input["prior_cov"][i][i]).sqrt());
    let interval = &input["target_interval"];
    let own = json!({
        "target": number(&interval[0]).midpoint(number(&interval[1])),
        "target_interval": interval,
        "blrm_prior_mean": input["prior_mean"],
        "blrm_prior_sd": [a, b],
        "blrm_prior_correlation": number(&input["prior_cov"][0][1]) / (a * b),
        "outcomes": cohorts(input, ""),
    });
    let result = call("next", "blrm", input, own)?;
    Ok(json!({
        "mean_tox": each(&result["doses"], "toxicity"),
        "pr_target": each(&result["doses"], "chance_on_target"),
        "pr_overdose": each(&result["doses"], "chance_too_toxic"),
        "next_dose_value": result["model_dose"].as_u64().map(|dose| &input["doses"][dose as usize - 1]),
    }))
}

fn posterior(design: &str, input: Input<'_>, mut own: Value) -> anyhow::Result<Value> {
    (own["doses"], own["crm_prior_sd"]) =
        (items(&input["skeleton"]).len().into(), input["prior_sd"].clone());
    let result = call("next", design, input, own)?;
    Ok(json!({
        "beta_mean": result["parameter"]["mean"],
        "beta_var": result["parameter"]["variance"],
        "p_tox_plugin": each(&result["doses"], "toxicity"),
        "lower90": each(&result["doses"], "lower"),
        "upper90": each(&result["doses"], "upper"),
        "model_dose": result["model_dose"],
    }))
}

pub fn crm(input: Input<'_>) -> anyhow::Result<Value> {
    posterior("crm", input, json!({ "outcomes": cohorts(input, "") }))
}

/// A request with a log of these rows.
fn logged(input: Input<'_>, mut rows: impl Iterator<Item = String>) -> Value {
    let text = format!("dose,dlt,follow_up,cohort\n{}\n", rows.join("\n"));
    json!({ "window": format!("{} days", input["window"]), "log": { "text": text }, "cohort_size": 1 })
}

pub fn tite_crm(input: Input<'_>) -> anyhow::Result<Value> {
    let row =
        |i: usize| format!("{},{},{},{i}", input["dose"][i], input["dlt"][i], input["followup"][i]);
    posterior("tite-crm", input, logged(input, (0..items(&input["dose"]).len()).map(row)))
}

pub fn tite_boin(input: Input<'_>) -> anyhow::Result<Value> {
    let (current, window) = (input["current"].to_string(), &input["window"]);
    let mut rows = Vec::new();
    for (dose, n, dlt) in counts(input).into_iter().sorted_by_key(|own| own.0 == current) {
        let pending =
            if dose == current { items(&input["pending_followup_at_current"]) } else { &[] };
        ensure!(n <= MOST_PATIENTS, "dose {dose} has over {MOST_PATIENTS} patients");
        let known = (pending.len()..n as usize)
            .enumerate()
            .map(|(i, _)| (u8::from(i < dlt as usize), window));
        rows.extend(
            known
                .chain(pending.iter().map(|days| (0, days)))
                .map(|(dlt, days)| format!("{dose},{dlt},{days},{dose}")),
        );
    }
    let mut own = logged(input, rows.into_iter());
    own["doses"] = items(&input["n"]).len().into();
    // The peer's next-dose function goes on enrolling at a lowest dose that looks too toxic.
    own["wait_at_lowest"] = false.into();
    let result = call("next", "tite-boin", input, own)?;
    let eliminated: Vec<u8> =
        items(&result["doses"]).iter().map(|own| u8::from(own["eliminated"] == true)).collect();
    Ok(
        json!({ "next_dose": result["next_dose"], "suspend": result["decision"] == "wait", "eliminated": eliminated }),
    )
}

pub fn boin12(input: Input<'_>) -> anyhow::Result<Value> {
    let utilities =
        ["u_eff_notox", "u_noeff_notox", "u_eff_tox", "u_noeff_tox"].map(|key| &input[key]);
    let own = json!({
        "target": input["phi_t"],
        "min_response": input["phi_e"],
        "utilities": utilities,
        "elimination": input["c_t"],
        "futility": input["c_e"],
    });
    let result = call("next", "boin12", input, own)?;
    Ok(
        json!({ "next_dose": result["next_dose"], "pr_utility_above_benchmark": each(&result["doses"], "chance_desirable") }),
    )
}

pub fn efftox(input: Input<'_>) -> anyhow::Result<Value> {
    const ORDER: [&str; 6] = [
        "tox_intercept",
        "tox_slope",
        "eff_intercept",
        "eff_slope",
        "eff_quadratic",
        "association",
    ];
    let at = |i: usize| {
        items(&input["prior_order"]).iter().position(|name| name == ORDER[i]).unwrap_or(i)
    };
    let ordered = |key: &str| (0..6).map(|i| input[key][at(i)].clone()).collect::<Value>();
    let trade_off = ["eff0", "tox1", "eff_star", "tox_star"].map(|key| &input[key]);
    let own = json!({
        "target": input["tox_hurdle"],
        "min_response": input["eff_hurdle"],
        "trade_off": trade_off,
        "efftox_prior_mean": ordered("prior_mean"),
        "efftox_prior_sd": ordered("prior_sd"),
    });
    let doses = &call("next", "efftox", input, own)?["doses"];
    let not =
        |key: &str| items(doses).iter().map(|own| 1.0 - number(&own[key])).collect::<Vec<_>>();
    Ok(json!({
        "p_eff": each(doses, "response"),
        "p_tox": each(doses, "toxicity"),
        "utility": each(doses, "utility"),
        "pr_acceptable_eff": not("chance_futile"),
        "pr_acceptable_tox": not("chance_too_toxic"),
    }))
}
