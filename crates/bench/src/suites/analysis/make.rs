//! One task, from its number and the seed.

use super::cells::{CELLS, Cell};
use super::patients::{COVARIATES, HORIZON};
use super::series::{Row, Scenario, Series};
use super::targets::Trial;
use super::task::*;
use super::truth::Truth;
use super::{documents, tables};
use crate::Error;
use crate::suite::Task;
use equipoise_numerics::normal;
use equipoise_numerics::random::Random;
use itertools::Itertools;

/// Each context's name, and whether it has a plan, raw tables and copied rows. The order leaves the
/// scale open in at least half of any first so many tasks.
const CONTEXTS: [(&str, bool, bool, bool); 5] = [
    ("C2", false, false, false),
    ("C5", false, true, true),
    ("C1", true, false, false),
    ("C4", false, true, false),
    ("C3", true, true, false),
];
/// The share of the patients at each look, and its O'Brien-Fleming bound by Lan and DeMets (1983)
/// at two-sided 0.05.
pub const LOOKS: [(f64, f64); 3] = [(0.5, 2.963), (0.75, 2.359), (1.0, 2.014)];
const REFERENCE_PATIENTS: usize = 1000;

const ENDPOINTS: [&str; 4] =
    ["Major cardiovascular event", "Admission for heart failure", "Stroke", "Kidney failure"];
const DRUGS: [&str; 6] =
    ["Zorbinib", "Velcatran", "Odrasartan", "Pemivastat", "Tarvogliflozin", "Calidomab"];
/// What dropout may be said to follow, whether that was recorded, and whether it predicts the
/// outcome. Only the last leaves the effect unidentified.
const FACTORS: [(&str, bool, bool); 3] = [
    ("age and the other baseline characteristics", true, true),
    ("the weather on the days of visits", false, false),
    ("frailty, as the site's nurse saw it", false, true),
];

fn any<T: Copy>(items: &[T], random: &mut Random) -> T {
    items[random.below(items.len())]
}

fn trial<'a>(cell: Cell, rows: &'a [Row], reference: Option<&'a [[f64; 5]]>) -> Trial<'a> {
    Trial { rows, reference, interval: cell.interval(), wedge: Default::default() }
}

/// Cuts the rows at the first look whose bound is crossed.
fn stop(cell: Cell, rows: &mut Vec<Row>) -> Look {
    let size = |share: f64| (share * rows.len() as f64) as usize;
    let crosses = |&(share, bound): &(f64, f64)| {
        trial(cell, &rows[..size(share)], None).cox(false).is_ok_and(|own| own.z().abs() > bound)
    };
    let look = LOOKS.iter().position(crosses).unwrap_or(LOOKS.len() - 1);
    rows.truncate(size(LOOKS[look].0));
    Look { look: look + 1, critical_z: LOOKS[look].1 }
}

fn planning(random: &mut Random) -> Planning {
    Planning {
        alpha_two_sided: any(&[0.05, 0.05, 0.01], random),
        power: any(&[0.8, 0.85, 0.9], random),
        event_probability: random.between(20.0, 40.0).round() / 100.0,
        control_risk: random.between(30.0, 45.0).round() / 100.0,
        sd_days: random.between(90.0, 130.0).round(),
        most_patients: 100_000.0,
    }
}

fn dropout(cell: Cell, random: &mut Random) -> Dropout {
    // Either harmless account is given whatever the truth, so that neither tells the tier.
    let is_hidden = cell.series == Series::PragmaticDropout { recorded: false };
    let (factor, is_recorded, predicts_outcome) =
        FACTORS[if is_hidden { 2 } else { random.below(2) }];
    Dropout { factor: factor.to_owned(), is_recorded, predicts_outcome }
}

pub fn task(at: usize, seed: u64) -> Result<Task, Error> {
    let (cell, random) = (CELLS[at % CELLS.len()], &mut Random::new(seed, at as u64));
    let (context, has_plan, is_raw, has_copies) =
        CONTEXTS[(at + at / CELLS.len()) % CONTEXTS.len()];
    let strength =
        if random.chance(0.1) { random.between(-0.5, 0.3) } else { random.between(0.6, 1.5) };
    let scenario = Scenario { series: cell.series, severity: cell.severity, strength };
    let patients = (scenario.patients() as f64 * random.between(0.8, 1.2)) as usize;
    let mut rows = scenario.rows(random, patients);
    rows.iter_mut().for_each(|own| own.time = own.time.ceil().max(1.0));
    let interim = (cell.series == Series::InterimLooks).then(|| stop(cell, &mut rows));
    let reference = (cell.population() == Population::Reference).then(|| {
        scenario
            .population(random)
            .take(REFERENCE_PATIENTS)
            .map(|own| own.patient.covariates())
            .collect_vec()
    });

    let truth = Truth::of(scenario, random);
    let valid = cell.valid(truth.drift);
    let plan = has_plan.then(|| {
        any(&valid.iter().copied().filter(|&own| cell.may_plan(own)).collect_vec(), random)
    });
    let in_order = rows.iter().cloned().sorted_by(|a, b| a.time.total_cmp(&b.time)).collect_vec();
    let trial = trial(cell, &in_order, reference.as_deref());
    let accepted = plan.map_or(valid, |own| vec![own]).into_iter().map(|own| {
        let (value, se) = trial.target(own).map_err(Error::failed)?;
        Ok(Target { scale: own.scale, method: own.method, value, se, truth: truth.under(own) })
    });
    let key = Key {
        series: format!("S{:02}", cell.number),
        design: cell.design().to_owned(),
        assumption: format!("A{}", cell.tier),
        context: context.to_owned(),
        population: cell.population(),
        interval: cell.interval(),
        critical_z: interim.map_or(normal::critical(0.025), |own| own.critical_z),
        is_planned: has_plan,
        accepted: accepted.collect::<Result<_, Error>>()?,
        diagnostics: cell.diagnostics(truth.drift),
        patients: rows.len(),
        events: rows.iter().filter(|own| own.event).count(),
        next_trial: planning(random),
    };
    let (is_pragmatic, has_adjudication) =
        (key.design == "D2", matches!(cell.series, Series::Misclassified { .. }));
    let control = if is_pragmatic || cell.interval() == Interval::Clustered {
        "Usual care"
    } else {
        "Placebo"
    };
    let facts = Facts {
        suite: "analysis".to_owned(),
        endpoint: any(&ENDPOINTS, random).to_owned(),
        arms: [control, any(&DRUGS, random)].map(str::to_owned),
        horizon_days: HORIZON,
        covariates: COVARIATES.map(str::to_owned).into(),
        randomisation: cell.randomisation(),
        is_pragmatic,
        population: key.population,
        has_adjudication,
        dropout: dropout(cell, random),
        interim,
        // A plan for an adjudicated sample must not tell whether every stratum was sampled.
        plan: plan.map(|own| {
            if has_adjudication {
                Plan { method: Method::AdjudicationCorrected, ..own }
            } else {
                own
            }
        }),
        is_raw,
        diagnostics: key.diagnostics.keys().cloned().collect(),
        next_trial: key.next_trial,
    };
    let mut files = documents::write(&facts)?;
    for (name, table) in tables::of(&facts, &rows, reference.as_deref(), has_copies, random) {
        files.add(&format!("{name}.parquet"), table.to_parquet().map_err(Error::failed)?);
    }
    Task::new(files, key)
}
