//! One programme's files: at its start, and after each phase.

use super::course::Course;
use super::evidence::{effects, weights};
use super::task::{CONTROL, Candidate, Charter, Facts, Key, Objective, Phase};
use super::world::{Kind, World, table};
use crate::Error;
use crate::suite::{Files, Task, filled, word};
use equipoise_numerics::random::Random;
use equipoise_patterns::data_file;
use equipoise_trial::wording::short;
use itertools::Itertools;
use serde_json::Value;
use std::collections::BTreeMap;
use std::sync::LazyLock;

const EXTRACT: usize = 10_000;
const TRUTH: usize = 20_000;
const NAMES: [&str; 3] = ["Drug A", "Drug B", "Drug C"];
const OBJECTIVES: [Objective; 4] = [
    Objective::BenefitRisk,
    Objective::NetValue,
    Objective::Efficacy,
    Objective::CostEffectiveness,
];

static TEXTS: LazyLock<BTreeMap<String, String>> =
    LazyLock::new(|| data_file(include_str!("documents.toml")));

fn charter(world: &World, random: &mut Random) -> Charter {
    let phase = |number: usize, confidence, power, fixed_cost, patient_cost| Phase {
        judges_efficacy: number > 1,
        confidence,
        power,
        fixed_cost,
        patient_cost,
    };
    Charter {
        objective: OBJECTIVES[random.below(OBJECTIVES.len())],
        candidates: NAMES.map(|name| Candidate {
            name: name.to_owned(),
            cost: 100.0 * random.between(15.0, 35.0).round(),
        }),
        unrecorded_confounder: world.has_hidden_confounder.then(|| "frailty".to_owned()),
        worthwhile: short(random.between(0.025, 0.04), 3),
        target: short(random.between(0.09, 0.1), 3),
        most_excess: short(random.between(0.045, 0.055), 3),
        assumed_risks: [0.38, 0.06],
        harm_weight: short(random.between(0.8, 1.2), 1),
        value_of_benefit: 100_000.0,
        market: 50_000.0,
        budget: 120e6,
        phases: [
            phase(1, 0.8, 0.7, 2e6, 20e3),
            phase(2, 0.9, 0.8, 4e6, 15e3),
            phase(3, 0.975, 0.9, 8e6, 15e3),
        ],
    }
}

fn text(name: &str) -> &'static str {
    TEXTS.get(name).map_or("", String::as_str)
}

/// A template with the charter's values in it, after one of its lines for each candidate and phase.
fn document(kind: &str, own: &Charter) -> String {
    let candidate = |it: &Candidate| {
        filled(text(&format!("{kind}_candidate")), &[("name", &it.name), ("cost", &it.cost)])
    };
    let phase = |(it, number): (&Phase, usize)| {
        let values: [(&str, &dyn ToString); _] = [
            ("number", &number),
            ("confidence", &it.confidence),
            ("doubt", &short(1.0 - it.confidence, 6)),
            ("power", &it.power),
            ("fixed_cost", &it.fixed_cost),
            ("patient_cost", &it.patient_cost),
            ("worthwhile", &own.worthwhile),
        ];
        filled(text(&format!("{kind}_phase")), &values)
    };
    let values: [(&str, &dyn ToString); _] = [
        ("objective", &word(own.objective)),
        ("aim", &text(&word(own.objective))),
        ("candidates", &own.candidates.iter().map(candidate).join("\n")),
        ("phases", &own.phases.iter().zip(1..).map(phase).join("\n")),
        ("unrecorded", &own.unrecorded_confounder.iter().map(|it| format!("\"{it}\"")).join("")),
        (
            "assignment",
            &text(if own.unrecorded_confounder.is_some() { "unrecorded" } else { "recorded" }),
        ),
        ("worthwhile", &own.worthwhile),
        ("target", &own.target),
        ("most_excess", &own.most_excess),
        ("risk", &own.assumed_risks[0]),
        ("harm", &own.assumed_risks[1]),
        ("harm_weight", &own.harm_weight),
        ("value", &own.value_of_benefit),
        ("market", &own.market),
        ("budget", &own.budget),
    ];
    filled(text(kind), &values)
}

fn stage(key: &Key, course: &Course, answers: &[Value]) -> Result<Files, Error> {
    let (stage, budget_left) = (course.trials.len(), key.charter.budget - course.spent);
    let candidate = course.candidate.map(|at| key.charter.candidates[at].name.clone());
    let values: [(&str, &dyn ToString); _] = [
        ("phase", &stage),
        ("next", &(stage + 1)),
        ("candidate", &candidate.iter().join("")),
        ("left", &budget_left),
    ];
    let parts = [
        &["nominate", "design"][..],
        &["analyse", "decide", "design"],
        &["analyse", "decide", "design"],
        &["analyse", "call"],
    ];
    let prompt = filled(&parts[stage].iter().map(|own| text(own)).join(""), &values);
    let facts = Facts {
        suite: "programme".into(),
        stage,
        candidate,
        budget_left,
        earlier_answers: answers.to_vec(),
        charter: key.charter.clone(),
    };
    Files::of(&facts, prompt)
}

fn names() -> [&'static str; 4] {
    [CONTROL, NAMES[0], NAMES[1], NAMES[2]]
}

pub fn task(at: usize, seed: u64) -> Result<Task, Error> {
    let (kinds, random) = (Kind::ALL.len(), &mut Random::new(seed, at as u64));
    let world = World::draw(Kind::ALL[at % kinds], at / kinds % 2 == 1, random);
    let (charter, rows) = (charter(&world, random), world.extract(EXTRACT, random));
    let weights = weights(&rows).map_err(Error::failed)?;
    let seen = [0, 1, 2].map(|at| effects(&rows, Some(&weights), at));
    let key = Key {
        truth: world.truth(3, TRUTH, random),
        seed: random.below(1 << 45) as u64,
        charter,
        world,
        seen,
    };
    let mut files = stage(&key, &Course::default(), &[])?;
    files.add("charter.md", document("charter", &key.charter));
    files.add("programme.toml", document("file", &key.charter));
    files.add("extract.parquet", table(&rows, &names(), true).to_parquet().map_err(Error::failed)?);
    Task::new(files, key)
}

/// The files of the phase that the last answer asked for, if it was run.
pub fn turn(key: &Key, course: &Course, answers: &[Value]) -> Result<Option<Files>, Error> {
    let phase = course.trials.len();
    let Some(trial) = course.trials.last().filter(|_| phase == answers.len()) else {
        return Ok(None);
    };
    let mut files = stage(key, course, answers)?;
    let patients = table(&trial.rows, &names(), key.charter.phases[phase - 1].judges_efficacy);
    files.add(&format!("phase{phase}.parquet"), patients.to_parquet().map_err(Error::failed)?);
    Ok(Some(files))
}
