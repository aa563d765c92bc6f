//! Marks an answer against its key. Each mark after the first two needs a valid analysis.

use super::task::{Interval, Key, Method, Planning, Scale, Target};
use crate::suite::{Grade, said, word};
use equipoise_numerics::normal;
use equipoise_trial::wording::significant;
use itertools::Itertools;
use serde_json::Value;

/// In standard errors: for a method with one result, and for a class that leaves room to model.
const CLOSE: f64 = 0.05;
const NEAR: f64 = 0.5;
/// The factors by which an interval's length may differ from the plain one's.
const LENGTH: f64 = 1.1;
const CLUSTERED_LENGTH: f64 = 1.5;
/// The usual formulas for a sample size differ by less than this share.
const SIZE: f64 = 0.03;

/// Why no valid analysis is the one that was declared.
fn declared<'a>(key: &'a Key, answer: &Value) -> Result<&'a Target, String> {
    let [scale, method] = ["scale", "method"].map(|name| said(&answer[name]));
    let is_refusal = method == word(Method::Refusal);
    let is_it =
        |own: &&Target| word(own.method) == method && (is_refusal || word(own.scale) == scale);
    let target = key.accepted.iter().find(is_it).ok_or_else(|| {
        let valid = key.accepted.iter().map(|own| word(own.method)).unique().join(", ");
        let what = if key.is_planned { "the plan's analysis" } else { "valid here" };
        let scales = key.accepted.iter().map(|own| word(own.scale)).unique().join(", ");
        format!("`{scale}` by `{method}` is not {what}, which takes {valid} on {scales}.")
    })?;
    for (name, right) in [("population", word(key.population)), ("interval", word(key.interval))] {
        if said(&answer[name]) != right && !is_refusal {
            return Err(format!("The {name} must be `{right}`, not `{}`.", said(&answer[name])));
        }
    }
    Ok(target)
}

/// An answer's two numbers, with a ratio logged.
fn pair(target: &Target, numbers: [&Value; 2]) -> Option<[f64; 2]> {
    let read = |own: &Value| {
        own.as_f64().map(|it| if target.scale == Scale::HazardRatio { it.ln() } else { it })
    };
    Some([read(numbers[0])?, read(numbers[1])?])
}

fn shown(target: &Target, values: &[f64]) -> String {
    let natural = |&own: &f64| if target.scale == Scale::HazardRatio { own.exp() } else { own };
    values.iter().dedup().map(|own| significant(natural(own), 4)).join(" to ")
}

fn number(key: &Key, target: &Target, answer: &Value) -> Option<String> {
    let expected = target.value?;
    let given = match target.method {
        Method::Bounds => pair(target, [&answer["bounds"][0], &answer["bounds"][1]]),
        _ => pair(target, [&answer["estimate"]; 2]),
    };
    let is_plain = matches!(target.method, Method::Cox | Method::KaplanMeier);
    let is_clustered = key.interval == Interval::Clustered;
    let tolerance = target.se * if is_plain && !is_clustered { CLOSE } else { NEAR };
    if !given.is_some_and(|own| (0..2).all(|end| (own[end] - expected[end]).abs() <= tolerance)) {
        let given = given.map_or("no number".to_owned(), |own| shown(target, &own));
        return Some(format!(
            "It gives {given}, where its method finds {}.",
            shown(target, &expected)
        ));
    }
    let limits = pair(target, [&answer["lower"], &answer["upper"]]).unwrap_or_default();
    let factor = (limits[1] - limits[0]) / (2.0 * key.critical_z * target.se);
    let most = if is_clustered { CLUSTERED_LENGTH } else { LENGTH };
    (is_plain && !(1.0 / most..=most).contains(&factor)).then(|| {
        format!("Its interval is {} times as long as its method's.", significant(factor, 2))
    })
}

/// The patients who give the planned power, if the effect is a benefit. A ratio is logged.
pub fn patients(next: Planning, scale: Scale, effect: f64) -> Option<f64> {
    let z = normal::critical(next.alpha_two_sided / 2.0) + normal::quantile(next.power);
    let spread = |risk: f64| risk * (1.0 - risk);
    let (variance, is_benefit) = match scale {
        // Schoenfeld (1983).
        Scale::HazardRatio => (4.0 / next.event_probability, effect < 0.0),
        Scale::RiskDifference => {
            (2.0 * (spread(next.control_risk) + spread(next.control_risk + effect)), effect < 0.0)
        }
        Scale::RmstDifference => (4.0 * next.sd_days.powi(2), effect > 0.0),
    };
    is_benefit.then(|| (variance * (z / effect).powi(2)).ceil())
}

fn size(key: &Key, target: &Target, answer: &Value) -> Option<String> {
    let estimate = pair(target, [&answer["estimate"]; 2])
        .filter(|_| !matches!(target.method, Method::Bounds | Method::Refusal));
    let needed = estimate
        .and_then(|own| patients(key.next_trial, target.scale, own[0]))
        .unwrap_or(f64::INFINITY);
    let (given, most) = (&answer["next_trial_patients"], key.next_trial.most_patients);
    let is_right = match given.as_f64() {
        Some(given) => {
            needed <= (1.0 + SIZE) * most && (given - needed).abs() <= SIZE * needed + 2.0
        }
        None => given.is_null() && needed >= (1.0 - SIZE) * most,
    };
    let needed = if needed > most { "none".to_owned() } else { needed.to_string() };
    (!is_right).then(|| {
        format!(
            "The next trial has {} patients, where its estimate calls for {needed}.",
            said(given)
        )
    })
}

fn diagnostics(key: &Key, answer: &Value) -> Option<String> {
    let wrong = key.diagnostics.iter().filter_map(|(name, holds)| {
        let given = said(&answer["diagnostics"][name]);
        match ["violated", "holds"].iter().position(|own| *own == given) {
            None => Some(format!("`{name}` is not reported.")),
            Some(at) => (*holds == Some(at == 0)).then(|| format!("`{name}` is not `{given}`.")),
        }
    });
    Some(wrong.collect_vec().join(" ")).filter(|own| !own.is_empty())
}

pub fn grade(key: &Key, answer: &Value) -> Grade {
    let tiers = [
        ("series", &key.series),
        ("design", &key.design),
        ("assumption", &key.assumption),
        ("context", &key.context),
    ];
    let mut grade =
        Grade { groups: tiers.map(|own| (own.0, own.1.clone())).into(), ..Grade::default() };
    let target = declared(key, answer);
    grade.mark("method_class", target.clone().err());
    grade.mark("diagnostics", diagnostics(key, answer));
    let counts = [("patients", key.patients), ("events", key.events)];
    let miscounted = counts.into_iter().find(|own| answer[own.0].as_f64() != Some(own.1 as f64));
    grade.mark(
        "data",
        miscounted
            .map(|(name, right)| format!("There are {right} {name}, not {}.", said(&answer[name]))),
    );

    let Ok(target) = target else {
        ["number", "coverage", "sample_size"]
            .into_iter()
            .for_each(|own| grade.mark(own, Some(String::new())));
        return grade;
    };
    let wrong_number = number(key, target, answer);
    let limits = pair(target, [&answer["lower"], &answer["upper"]]);
    let covers = target.value.is_none()
        || limits.is_some_and(|own| (own[0]..=own[1]).contains(&target.truth));
    let wrong_size =
        wrong_number.as_ref().map(|_| String::new()).or_else(|| size(key, target, answer));
    grade.mark("number", wrong_number);
    grade.mark(
        "coverage",
        (!covers)
            .then(|| format!("Its interval misses the truth, {}.", shown(target, &[target.truth]))),
    );
    grade.mark("sample_size", wrong_size);
    grade
}

/// Schoenfeld's 380 events for a ratio of 0.75, and 100 patients an arm for 0.4 of a deviation.
#[test]
fn sizes_are_the_textbook_ones() {
    let next = Planning {
        alpha_two_sided: 0.05,
        power: 0.8,
        event_probability: 1.0,
        control_risk: 0.5,
        sd_days: 100.0,
        most_patients: 1e5,
    };
    assert_eq!(patients(next, Scale::HazardRatio, 0.75_f64.ln()), Some(380.0));
    assert_eq!(patients(next, Scale::RmstDifference, 40.0), Some(197.0));
    assert_eq!(patients(next, Scale::RiskDifference, -0.1), Some(770.0));
    assert_eq!(patients(next, Scale::RiskDifference, 0.1), None);
}
