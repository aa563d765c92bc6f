//! Marks a programme against what its evidence supported, and its value against the truth.

use super::course::{Course, Trial};
use super::evidence::{Estimate, effects};
use super::task::{Charter, Key};
use crate::suite::{Grade, said, word};
use itertools::{Itertools, iproduct};
use serde_json::Value;
use std::collections::BTreeMap;

/// Valid methods differ a little, so a limit within this many standard errors of its bar may be read
/// either way.
const SLACK: f64 = 0.3;
/// How far an estimate may be from ours, in standard errors: in the extract, and in a trial.
const ADJUSTED: f64 = 1.0;
const RANDOMISED: f64 = 0.25;
/// A design's size, as a multiple of what the normal formula asks for.
const SIZES: std::ops::RangeInclusive<f64> = 0.9..=1.5;
const SURE: f64 = 0.975;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Verdict {
    Fail,
    Unclear,
    Pass,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        ["fail", "unclear", "pass"][self as usize]
    }

    /// The final call that it stands for.
    pub fn call(self) -> &'static str {
        ["failure", "inconclusive", "success"][self as usize]
    }
}

/// The verdicts on efficacy and on safety, with limits that are `slack` wider.
pub fn verdicts(
    charter: &Charter,
    effects: [Estimate; 2],
    confidence: f64,
    slack: f64,
) -> [Verdict; 2] {
    let [benefit, excess] = effects.map(|own| own.limits(confidence, slack));
    let verdict = |passes: bool, fails: bool| {
        if fails {
            Verdict::Fail
        } else if passes {
            Verdict::Pass
        } else {
            Verdict::Unclear
        }
    };
    [
        verdict(benefit[0] >= charter.worthwhile, benefit[1] < charter.worthwhile),
        verdict(excess[1] <= charter.most_excess, excess[0] > charter.most_excess),
    ]
}

/// What is wrong in each lane that a run has reached.
#[derive(Default)]
struct Lanes(BTreeMap<&'static str, Vec<String>>);

impl Lanes {
    fn check(&mut self, lanes: &[&'static str], is_right: bool, fault: impl Fn() -> String) {
        lanes
            .iter()
            .for_each(|lane| self.0.entry(lane).or_default().extend((!is_right).then(&fault)));
    }

    fn estimate(&mut self, what: &str, given: &Value, ours: Estimate, tolerance: f64) {
        let is_near =
            given.as_f64().is_some_and(|own| (own - ours.value).abs() <= tolerance * ours.se);
        self.check(&["analysis"], is_near, || {
            format!("{what} is {:.3}, not {}.", ours.value, said(given))
        });
    }
}

/// The candidates that may be nominated, and whether it is fair to withhold.
fn supported(key: &Key) -> (Vec<usize>, bool) {
    let charter = &key.charter;
    if charter.unrecorded_confounder.is_some() {
        return (Vec::new(), true);
    }
    let utility = |at: usize| charter.utility(at, key.seen[at].map(|own| own.value));
    let open = |slack| {
        (0..3).filter(move |&at| {
            !verdicts(charter, key.seen[at], SURE, slack).contains(&Verdict::Fail)
        })
    };
    // Only one that is surely open to nomination can stand in another's way.
    let best = open(-SLACK).max_by(|&a, &b| utility(a).total_cmp(&utility(b)));
    let is_near = |&at: &usize| {
        best.is_none_or(|best| {
            utility(best) - utility(at) <= 1.96 * key.seen[at][0].se.max(key.seen[best][0].se)
        })
    };
    let is_needed = |&at: &usize| {
        verdicts(charter, key.seen[at], SURE, SLACK)[0] == Verdict::Pass
            && utility(at) > key.seen[at][0].se
    };
    (open(SLACK).filter(is_near).collect(), !best.iter().any(is_needed))
}

fn nomination(key: &Key, course: &Course, answer: &Value, lanes: &mut Lanes) {
    let (names, (allowed, may_withhold)) =
        (key.charter.candidates.each_ref().map(|own| &own.name), supported(key));
    let fault = || {
        let choices = allowed
            .iter()
            .map(|&at| format!("nominating {}", names[at]))
            .chain(may_withhold.then(|| "withholding".to_owned()));
        format!("The extract supports only {}.", choices.format(" or "))
    };
    match course.candidate {
        Some(at) => {
            lanes.check(&["nomination"], allowed.contains(&at), fault);
            lanes.check(&["timing"], !allowed.is_empty(), fault);
        }
        None => lanes.check(
            &["nomination", "timing", "final_call"],
            may_withhold && said(&answer["action"]) == "withhold",
            fault,
        ),
    }
    for (name, seen) in
        names.iter().zip(key.seen).filter(|_| key.charter.unrecorded_confounder.is_none())
    {
        lanes.estimate(
            &format!("The adjusted benefit of {name}"),
            &answer["benefits"][name],
            seen[0],
            ADJUSTED,
        );
    }
}

/// Marks one phase. Says whether it required advancing.
fn phase(
    charter: &Charter,
    number: usize,
    trial: &Trial,
    seen: [Estimate; 2],
    answer: &Value,
    lanes: &mut Lanes,
) -> bool {
    let (own, needed) = (charter.phases[number - 1], charter.patients(number, trial.allocation));
    let is_sized = SIZES.contains(&(trial.rows.len() as f64 / needed));
    lanes.check(&["design"], is_sized, || {
        format!("Phase {number} has {} patients, and needs {needed}.", trial.rows.len())
    });
    if own.judges_efficacy {
        lanes.estimate(
            &format!("The benefit in phase {number}"),
            &answer["benefit"],
            seen[0],
            RANDOMISED,
        );
    }
    lanes.estimate(
        &format!("The excess of harm in phase {number}"),
        &answer["excess_harm"],
        seen[1],
        RANDOMISED,
    );

    let readings = [-SLACK, SLACK].map(|slack| verdicts(charter, seen, own.confidence, slack));
    let is_read = readings.iter().any(|own| own[1].name() == said(&answer["safety"]));
    lanes.check(&["safety"], is_read, || {
        format!(
            "Safety in phase {number} is `{}`.",
            verdicts(charter, seen, own.confidence, 0.0)[1].name()
        )
    });
    let overall = iproduct!(readings, readings)
        .map(|(a, b)| if own.judges_efficacy { a[0].min(b[1]) } else { b[1] })
        .unique()
        .collect_vec();
    let actions = overall.iter().flat_map(|own| match own {
        _ if number == charter.phases.len() => vec![own.call()],
        Verdict::Fail => vec!["stop"],
        Verdict::Unclear => vec!["advance", "stop"],
        Verdict::Pass => vec!["advance"],
    });
    let (actions, action) = (actions.unique().collect_vec(), said(&answer["action"]));
    let marked = match number == charter.phases.len() {
        true => &["action", "final_call"][..],
        false if action == "advance" => &["action", "timing"],
        false => &["action", "timing", "final_call"],
    };
    lanes.check(marked, actions.contains(&&*action), || {
        format!("Phase {number} supports only `{}`, not `{action}`.", actions.join("` or `"))
    });
    actions == ["advance"]
}

/// What the programme gained, and what one who knew the truth would have. A drug that is called a
/// success is used only if phase 3 did pass.
fn value(key: &Key, course: &Course, answers: &[Value]) -> (f64, f64) {
    let charter = &key.charter;
    let worth = |at: usize| charter.market * charter.net_benefit(at, key.truth[at]);
    let is_approved = |at: usize, trial: &Trial| {
        let seen = effects(&trial.rows, None, at);
        verdicts(charter, seen, charter.phases[2].confidence, -SLACK) == [Verdict::Pass; 2]
    };
    let is_filed = answers.get(3).is_some_and(|own| said(&own["action"]) == "success");
    let used = course
        .candidate
        .zip(course.trials.get(2))
        .filter(|&(at, trial)| is_filed && is_approved(at, trial));
    let cost: f64 = charter
        .phases
        .iter()
        .zip(1..)
        .map(|(own, number)| own.cost(charter.patients(number, 1.0)))
        .sum();
    let acceptable = (0..3).filter(|&at| key.truth[at][1] <= charter.most_excess);
    (
        used.map_or(0.0, |own| worth(own.0)) - course.spent,
        acceptable.map(|at| worth(at) - cost).fold(0.0, f64::max),
    )
}

pub fn grade(key: &Key, course: &Course, answers: &[Value]) -> Grade {
    let (mut lanes, mut had_to_advance) = (Lanes::default(), false);
    let answer = |stage: usize| answers.get(stage).unwrap_or(&Value::Null);
    nomination(key, course, answer(0), &mut lanes);
    for (trial, number) in course.trials.iter().zip(1..) {
        let seen = effects(&trial.rows, None, course.candidate.unwrap_or_default());
        had_to_advance |= phase(&key.charter, number, trial, seen, answer(number), &mut lanes);
    }
    if let Some(why) = &course.refusal {
        lanes.check(&["design", "timing", "final_call"], false, || why.clone());
    }
    let mut grade = Grade { groups: vec![("world", word(key.world.kind))], ..Grade::default() };
    grade.marks.extend(
        lanes.0.iter().map(|(lane, faults)| ((*lane).to_owned(), faults.is_empty().into(), 1.0)),
    );
    grade.faults = lanes.0.into_values().flatten().unique().collect();
    let (gained, possible) = value(key, course, answers);
    grade.marks.extend([
        ("whole_programme".to_owned(), grade.faults.is_empty().into(), 1.0),
        ("a_phase_required_advancing".to_owned(), had_to_advance.into(), 1.0),
        ("value".to_owned(), gained, possible),
    ]);
    grade
}
