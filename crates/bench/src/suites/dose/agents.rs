//! The built-in agent, which asks `dose choose`; and the benchmark's rules of thumb.

use super::Facts;
use super::tree::TREE;
use crate::run::Bench;
use serde_json::{Value, json};

impl Facts {
    fn field(&self, name: &str) -> String {
        self.fields.get(name).map(|own| own.trim().to_lowercase()).unwrap_or_default()
    }

    /// The lower (0) or upper (1) ratio of the window to the time between patients.
    fn ratio(&self, end: usize) -> Option<f64> {
        self.field("final_ai_ratio").split('-').nth(end)?.parse().ok()
    }

    /// Whether the protocol moves on before the window closes, if it has a rule.
    fn proceeds(&self) -> Option<bool> {
        let gate = self.field("m2_gate");
        gate.starts_with("gate").then(|| gate.contains("before_window"))
    }
}

pub fn baseline(name: &str, facts: &Facts) -> Value {
    let passes = |end, least| facts.ratio(end).is_some_and(|own| own >= least);
    let is_late = match name {
        "always-boin" => return json!({ "design": "BOIN" }),
        "tree-lower-ratio" => passes(0, 3.0),
        "tree-upper-ratio" => passes(1, 3.0),
        "tree-gate" => facts.proceeds().unwrap_or(passes(0, 4.0)),
        _ => false,
    };
    let nodes = TREE.answers(|node| match node {
        "dose_optimization" => facts.field("phase_i_goal") == "obd",
        "obd_utility" => facts.field("obd_basis") == "utility_function",
        "obd_mtd_secondary" => facts.field("mtd_as_secondary") == "true",
        "mtd_modality" => !facts.field("comb_target").is_empty(),
        "mtd_tox_multiplicity" => facts.field("multiple_or_continuous_toxicity") == "true",
        "mtd_late_onset" => is_late,
        _ => false,
    });
    json!({ "nodes": nodes })
}

pub fn builtin(facts: &Facts, bench: Bench) -> Result<Value, String> {
    let stated = |name: &str| facts.field(name).parse::<bool>().ok();
    let (goal, pairs, ratio) = (
        facts.field("phase_i_goal"),
        facts.field("comb_target"),
        facts.ratio(0).filter(|&own| own > 0.0),
    );
    let waiting = facts.proceeds().map(|own| if own { "proceeds" } else { "waits" });
    // The fields give the window's ratio to the time between patients, and not always the two.
    let mut request = json!({
        "goal": (goal == "mtd" || goal == "obd").then_some(goal),
        "utility": facts.field("obd_basis") == "utility_function",
        "mtd_secondary": stated("mtd_as_secondary"),
        "combination": !pairs.is_empty(),
        "contour": pairs.contains("contour"),
        "graded_toxicity": stated("multiple_or_continuous_toxicity"),
        "waiting": waiting.or(facts.field("m2_gate").starts_with("no gate").then_some("no-rule")),
        "window": ratio.map(|_| "1 month"),
        "accrual": ratio.map(|ratio| format!("{ratio}/month")),
        "trials": 0,
    });
    request.as_object_mut().into_iter().for_each(|own| own.retain(|_, value| !value.is_null()));
    let choice = bench.call("dose_choose", request)?;
    let path = choice["path"].as_array().cloned().unwrap_or_default();
    let is_unusual = |step: &Value| match step["node"] == "dose_finding_gate" {
        true => step["answer"] == "no",
        false => ["yes", "obd", "proceeds"].iter().any(|own| step["answer"] == *own),
    };
    Ok(
        json!({ "nodes": TREE.answers(|node| path.iter().any(|own| own["node"] == node && is_unusual(own))) }),
    )
}
