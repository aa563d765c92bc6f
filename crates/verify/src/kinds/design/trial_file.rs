//! Writes a design case as the trial file that a user would write for it.

use crate::kinds::Input;
use anyhow::Context;
use equipoise_trial::{Source, Trial};
use serde_json::{Value, json};

impl Input<'_> {
    pub fn optional(self, key: &str) -> Option<f64> {
        self[key].as_f64()
    }

    pub fn number(self, key: &str) -> anyhow::Result<f64> {
        self.optional(key).with_context(|| format!("`{key}` is not a number"))
    }

    /// A list, or a lone number as a list of one. A `null` entry is left as `None`.
    pub fn sparse(self, key: &str) -> Vec<Option<f64>> {
        match &self[key] {
            Value::Array(items) => items.iter().map(Value::as_f64).collect(),
            lone => lone.as_f64().into_iter().map(Some).collect(),
        }
    }

    pub fn list(self, key: &str) -> Vec<f64> {
        self.sparse(key).into_iter().flatten().collect()
    }

    pub fn counts(self, key: &str) -> Vec<u64> {
        self.list(key).into_iter().map(|count| count.round() as u64).collect()
    }

    /// A spending function by the name that the trial file gives it.
    pub fn spending(self, key: &str) -> Option<String> {
        let (family, parameter) = (self[key]["type"].as_str()?, &self[key]["param"]);
        let name = family.trim_start_matches("ld_");
        Some(if family.starts_with("ld_") {
            name.to_owned()
        } else {
            format!("{name}({parameter})")
        })
    }

    /// Steps that start at the times under `starts`, each with one of `values` under `name`.
    pub fn steps(self, starts: &str, name: &str, values: Vec<Value>) -> Value {
        let starts = self.list(starts);
        let length = |i: usize| Some(months(starts.get(i + 1)? - starts[i]));
        values
            .into_iter()
            .enumerate()
            .map(|(i, value)| json!({ name: value, "for": length(i) }))
            .collect()
    }

    /// The `[accrual]` table.
    pub fn accrual(self) -> Value {
        let ramp = match self.list("accrual_relative_rate").as_slice() {
            [] => self.steps(
                "accrual_start",
                "rate",
                self.list("accrual_rate").into_iter().map(monthly).collect(),
            ),
            weights => self.steps(
                "accrual_start",
                "relative",
                weights.iter().map(|weight| json!(weight)).collect(),
            ),
        };
        let dropout = self.optional("dropout_prob").zip(self.optional("dropout_time"));
        json!({
            "ramp": ramp,
            "patients": self.counts("n").first(),
            "duration": self.optional("accrual_end").map(months),
            "follow_up": self.optional("min_followup").map(months),
            "dropout": dropout.map(|(share, time)| format!("{share} by {}", months(time))),
        })
    }

    /// A time-to-event endpoint's hazards.
    pub fn hazards(self) -> Value {
        let ratios = self.list("hr");
        let ratio = match ratios.as_slice() {
            [only] => json!(only),
            _ => self.steps(
                "hazard_start",
                "value",
                ratios.iter().map(|ratio| json!(ratio)).collect(),
            ),
        };
        let control = self.steps(
            "hazard_start",
            "rate",
            self.list("control_hazard").into_iter().map(monthly).collect(),
        );
        json!({ "type": "time-to-event", "control_hazard": control, "hazard_ratio": ratio })
    }

    /// The `[looks]` table of a case that gives information fractions.
    pub fn looks(self) -> Value {
        let futility =
            self.spending("beta_spending").filter(|_| self.list("info_fractions").len() > 1);
        json!({
            "information": Some(self.list("info_fractions")).filter(|fractions| !fractions.is_empty()),
            "spending": self.spending("alpha_spending"),
            "binding": futility.as_ref().and(self["binding"].as_bool()),
            "futility_spending": futility,
        })
    }

    /// A two-arm trial file with this case's alpha, power and allocation, and the tables given.
    pub fn file(self, mut tables: Value) -> Value {
        let ratio = self.optional("ratio").unwrap_or(1.0);
        tables["format"] = json!(1);
        tables["arm"] = json!([
            { "name": "C", "role": "control" },
            { "name": "E", "role": "experimental", "allocation": ratio },
        ]);
        let usual = json!({
            "name": "Y",
            "alpha_one_sided": self.optional("alpha").unwrap_or(0.025),
            "power": self.optional("beta").map(|beta| 1.0 - beta),
        });
        tables["endpoint"] = json!([merged(usual, tables["endpoint"].take())]);
        tables
    }
}

pub fn months(time: f64) -> String {
    format!("{time} months")
}

pub fn monthly(rate: f64) -> Value {
    json!(format!("{rate}/month"))
}

/// One table with the keys of two.
pub fn merged(mut table: Value, more: Value) -> Value {
    more.as_object().into_iter().flatten().for_each(|(key, value)| table[key] = value.clone());
    table
}

/// The keys that say which way is good and what the null is, from an effect and its null value.
pub fn hypothesis(effect: f64, null: f64, is_ratio: bool) -> Value {
    let (higher, none) = (effect > null, if is_ratio { 1.0 } else { 0.0 });
    let key = if (null < none) == higher { "noninferiority_margin" } else { "superiority_margin" };
    json!({
        "better": if higher { "higher" } else { "lower" },
        key: (null != none).then_some(null.abs()),
    })
}

/// TOML has no null: what is not stated is left out.
fn stated(value: &Value) -> Value {
    match value {
        Value::Object(table) => table
            .iter()
            .filter(|entry| !entry.1.is_null())
            .map(|(key, value)| (key.clone(), stated(value)))
            .collect(),
        Value::Array(items) => items.iter().map(stated).collect(),
        other => other.clone(),
    }
}

/// The file's text.
pub fn text(file: &Value) -> anyhow::Result<String> {
    Ok(toml::to_string(&stated(file))?)
}

/// The file, read as a user's would be.
pub fn read(file: &Value) -> anyhow::Result<Trial> {
    Ok(Trial::read(&Source::new("case.toml", text(file)?))?)
}
