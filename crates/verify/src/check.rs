//! Compares what the program gives with what each case expects.

use crate::{Case, CheckedCase, CheckedMethod, CheckedValue, Product, Verification, kinds};
use equipoise_numerics::monte_carlo::{Cancelled, Watcher};
use itertools::Itertools;
use rayon::prelude::*;
use serde_json::Value;

/// The key under which a case lists tied answers.
const TIED: &str = "next_any_of";

/// Whether `got` is within an absolute `tolerance`, one number of which covers a whole array.
fn holds(got: &Value, expected: &Value, tolerance: &Value) -> bool {
    match (got, expected) {
        (Value::Array(got), Value::Array(expected)) => {
            let each = |(i, (got, expected))| {
                holds(got, expected, tolerance.get::<usize>(i).unwrap_or(tolerance))
            };
            got.len() == expected.len() && got.iter().zip(expected).enumerate().all(each)
        }
        _ => match got.as_f64().zip(expected.as_f64()) {
            Some((got, expected)) => (got - expected).abs() <= tolerance.as_f64().unwrap_or(0.0),
            None => got == expected,
        },
    }
}

/// Whether `got` is some of the tied answers. Where there is none to give, both are `null`.
fn is_among(got: &Value, tied: &Value) -> bool {
    match (got.as_array(), tied.as_array()) {
        (Some(got), Some(tied)) => !got.is_empty() && got.iter().all(|own| tied.contains(own)),
        _ => got == tied,
    }
}

fn words(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Object(parts) => parts.values().map(words).join(": "),
        other => other.to_string(),
    }
}

fn check(case: Case, product: &dyn Product) -> CheckedCase {
    let got = match case.expected.is_empty() {
        true => Err("it has no expected values".to_owned()),
        false => kinds::compute(&case, product).map_err(|error| format!("{error:#}")),
    };
    let got = got.and_then(|got| match case.expected.keys().find(|key| got.get(key).is_none()) {
        Some(key) => Err(format!("this kind gives no value `{key}`")),
        None => Ok(got),
    });
    let compare = |(key, expected): (String, Value)| {
        let actual = got.as_ref().ok().and_then(|got| got.get(&key));
        let tolerance = case.tolerance[&key].clone();
        let holds = actual.is_some_and(|actual| match key.as_str() {
            TIED => is_among(actual, &expected),
            _ => holds(actual, &expected, &tolerance),
        });
        CheckedValue { key, expected, actual: actual.cloned().into(), tolerance, holds }
    };
    let values: Vec<CheckedValue> = case.expected.into_iter().map(compare).collect();
    CheckedCase {
        id: words(&case.id),
        kind: case.kind,
        source: words(&case.source),
        holds: got.is_ok() && values.iter().all(|value| value.holds),
        error: got.err(),
        input: case.input,
        values,
    }
}

/// The counts of each kind, in the order of the table of kinds.
fn by_method(cases: &[CheckedCase]) -> Vec<CheckedMethod> {
    let groups = cases.iter().into_group_map_by(|case| case.kind.as_str());
    let place = |kind: &str| kinds::kind_names().position(|own| own == kind);
    let method = |(kind, own): (&str, Vec<&CheckedCase>)| {
        let peers = own.iter().filter_map(|case| case.source.split(": ").next());
        let passed = own.iter().filter(|case| case.holds).count();
        CheckedMethod {
            kind: kind.to_owned(),
            method: kinds::method(kind),
            sources: peers.unique().map(str::to_owned).collect(),
            passed,
            failed: own.len() - passed,
        }
    };
    groups.into_iter().sorted_by_key(|own| (place(own.0), own.0)).map(method).collect()
}

/// Checks every case. One that cannot be computed fails, and the rest still run.
pub fn verify(
    cases: Vec<Case>,
    product: &dyn Product,
    date: String,
    watcher: &dyn Watcher,
) -> Result<Verification, Cancelled> {
    watcher.begin(cases.len() as u64);
    watcher.count_in("cases");
    let each = cases.into_par_iter().with_max_len(1).map(|case| {
        let checked = (!watcher.cancelled()).then(|| check(case, product));
        watcher.advance(1);
        checked
    });
    let cases: Vec<CheckedCase> = each.collect::<Option<_>>().ok_or(Cancelled)?;
    let passed = cases.iter().filter(|case| case.holds).count();
    Ok(Verification {
        passed,
        failed: cases.len() - passed,
        platform: crate::platform(),
        date,
        cases_file: None,
        kinds: Vec::new(),
        methods: by_method(&cases),
        cases,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn a_value_outside_its_tolerance_is_a_miss() {
        assert!(holds(&json!([1.0, null]), &json!([1.05, null]), &json!(0.1)));
        assert!(!holds(&json!([1.0, 2.0]), &json!([1.05, 2.05]), &json!([0.1, 0.01])));
        assert!(!holds(&json!([1.0]), &json!([1.0, 2.0]), &json!(0.1)));
        assert!(!holds(&Value::Null, &json!(0.0), &json!(0.1)));
    }

    #[test]
    fn tied_answers_need_one_of_them_and_no_other() {
        let tied = json!([[1, 2], [2, 1]]);
        assert!(is_among(&json!([[2, 1]]), &tied));
        assert!(!is_among(&json!([]), &tied) && !is_among(&json!([[2, 1], [2, 2]]), &tied));
    }
}
