//! From what no record states to the target, the overdose control and the scenarios.
//!
//! The values are conventions of this program, in the range that phase I trials commonly use.

use super::knowledge::{Knowledge, word};
use super::result::{Basis, Consequence, Determinant, Question, Settings};
use super::tree::question;
use crate::plan::{Scale, weighs_responses};
use crate::simulate::generated::odds_ratio;
use crate::simulate::scenario::{mean_score, usual_grades};
use clap::ValueEnum;
use equipoise_patterns::data_file;
use equipoise_trial::dose::{Design, DrugClass, Steepness, Tolerance, Width};
use equipoise_trial::wording::short;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::sync::LazyLock;

const KEYS: [&str; 3] = ["therapeutic_window", "steepness", "risk_tolerance"];

#[derive(Deserialize)]
struct Suggestion {
    therapeutic_window: Width,
    steepness: Steepness,
    why: String,
}

static CLASSES: LazyLock<BTreeMap<String, Suggestion>> =
    LazyLock::new(|| data_file(include_str!("drug_classes.toml")));

fn suggestion(knowledge: &Knowledge) -> Option<&'static Suggestion> {
    CLASSES.get(&knowledge.stated("drug_class")?)
}

fn words<T: ValueEnum>() -> Vec<String> {
    T::value_variants().iter().cloned().map(word).collect()
}

/// The answers of one of this file's keys.
pub fn answers(key: &str) -> Vec<String> {
    match key {
        "drug_class" => words::<DrugClass>(),
        "therapeutic_window" => words::<Width>(),
        "steepness" => words::<Steepness>(),
        "risk_tolerance" => words::<Tolerance>(),
        _ => Vec::new(),
    }
}

/// Each fact as it is stated, or as the drug class suggests, or else moderate.
pub fn profile(knowledge: &Knowledge) -> (Width, Steepness, Tolerance) {
    let (facts, class) = (knowledge.facts(), suggestion(knowledge));
    (
        facts
            .therapeutic_window
            .or(class.map(|own| own.therapeutic_window))
            .unwrap_or(Width::Moderate),
        facts.steepness.or(class.map(|own| own.steepness)).unwrap_or(Steepness::Moderate),
        facts.risk_tolerance.unwrap_or(Tolerance::Moderate),
    )
}

pub fn settings(
    knowledge: &Knowledge,
    design: Design,
) -> Result<Settings, equipoise_trial::Problem> {
    let ((width, steepness, tolerance), dose) = (profile(knowledge), &knowledge.dose);
    let rate = match tolerance {
        Tolerance::Low => 0.2,
        Tolerance::Moderate => 0.25,
        Tolerance::High => 0.3,
    };
    let rate = if width == Width::Narrow { rate - 0.05 } else { rate };
    let target = match Scale::read(dose, design)? {
        scale @ Scale::Graded(_) => mean_score(usual_grades(rate), scale),
        // Their target is a ceiling, and not an aim.
        _ if weighs_responses(design) => rate + 0.05,
        _ => rate,
    };
    let cautions =
        [width == Width::Narrow, steepness == Steepness::Steep, tolerance == Tolerance::Low];
    let cautions = cautions.into_iter().filter(|&holds| holds).count();
    let (elimination, overdose_limit) = if cautions >= 2 { (0.9, 0.2) } else { (0.95, 0.25) };
    Ok(Settings {
        target: dose.target.map_or(short(target, 2), |own| own.value),
        elimination: dose.elimination.map_or(elimination, |own| own.0),
        extra_safe: dose.extra_safe.map(|own| own.0).or((cautions == 1).then_some(0.9)),
        bound_mtd: dose.bound_mtd.unwrap_or(cautions >= 1),
        overdose_limit: dose.overdose_limit.map_or(overdose_limit, |own| own.0),
        scenario_odds_ratio: odds_ratio(steepness),
    })
}

pub fn determinants(knowledge: &Knowledge) -> Vec<Determinant> {
    let (width, steepness, tolerance) = profile(knowledge);
    let each = KEYS.into_iter().zip([word(width), word(steepness), word(tolerance)]);
    each.map(|(key, assumed)| {
        let why =
            suggestion(knowledge).filter(|_| key != "risk_tolerance").map(|own| own.why.clone());
        let (answer, basis, because) =
            knowledge.known(key).unwrap_or((assumed, Basis::Assumed, why));
        Determinant {
            node: None,
            key: key.to_owned(),
            question: question(key),
            answer,
            basis,
            because,
        }
    })
    .collect()
}

/// What these settings come to, as far as `key` bears on them.
fn leads_to(key: &str, settings: &Settings) -> String {
    let control =
        match (settings.elimination < 0.95, settings.extra_safe.is_some() || settings.bound_mtd) {
            (true, _) => "strict",
            (_, true) => "tighter",
            _ => "usual",
        };
    match key {
        "steepness" => format!(
            "scenarios with {} times the odds at each dose, {control} overdose control",
            settings.scenario_odds_ratio
        ),
        _ => format!("target {}, {control} overdose control", settings.target),
    }
}

/// The open questions that set the design up. `asks_doses` adds that of the doses.
pub fn questions(knowledge: &Knowledge, design: Design, asks_doses: bool) -> Vec<Question> {
    let is_open = |key: &str| knowledge.known(key).is_none();
    let open = |key: &str, assumed: Option<String>| {
        let consequence = |answer: String| {
            let knowledge = knowledge.with(key, &answer).ok()?;
            let leads_to = match suggestion(&knowledge) {
                _ if key != "drug_class" => leads_to(key, &settings(&knowledge, design).ok()?),
                Some(own) => format!(
                    "suggests a {} window and a {} rise",
                    word(own.therapeutic_window),
                    word(own.steepness)
                ),
                None => "suggests nothing".to_owned(),
            };
            Some(Consequence { answer, designs: Vec::new(), leads_to })
        };
        let answers = answers(key).into_iter().filter_map(consequence).collect();
        Question {
            key: key.to_owned(),
            question: question(key),
            changes_design: false,
            only_if: Vec::new(),
            answers,
            assumed,
        }
    };
    let class = (is_open("drug_class") && KEYS[..2].iter().any(|key| is_open(key)))
        .then(|| open("drug_class", None));
    let assumed = determinants(knowledge).into_iter().filter(|own| own.basis == Basis::Assumed);
    let doses = asks_doses.then(|| open("doses", Some(super::usual_doses(design).to_owned())));
    doses
        .into_iter()
        .chain(class)
        .chain(assumed.map(|own| open(&own.key, Some(own.answer))))
        .collect()
}
