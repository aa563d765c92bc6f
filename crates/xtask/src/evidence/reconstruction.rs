//! Rebuilds curves whose patients are known, and measures the error.

use super::{entries, table};
use anyhow::Context;
use equipoise_evidence::patients::Patients;
use equipoise_evidence::read::{self, Figure};
use equipoise_evidence::rebuild::{Count, Published, rebuild};
use equipoise_numerics::random::Random;
use itertools::Itertools;
use rayon::prelude::*;
use std::path::Path;

const TRACES: [&str; 3] = ["clean", "pixel", "jitter"];
/// The size in pixels of the axes on which the trials of `kmdata` are traced.
const AXES: [f64; 2] = [675.0, 450.0];

/// Two traced arms, each with its true patients.
pub type Panel = [(Published, Patients); 2];

/// What is given beside the trace.
#[derive(Clone, Copy)]
struct Given {
    name: &'static str,
    table: bool,
    total: bool,
    marks: bool,
}

const TABLE: Given = Given { name: "The table", table: true, total: false, marks: false };
const GIVEN: [Given; 6] = [
    TABLE,
    Given { name: "The table and total events", total: true, ..TABLE },
    Given { name: "The table and censoring marks", marks: true, ..TABLE },
    Given { name: "The patients alone", table: false, ..TABLE },
    Given { name: "The patients and total events", table: false, total: true, marks: false },
    Given { name: "The patients and censoring marks", table: false, total: false, marks: true },
];

/// The panels of the drawn figures, with one of their traces.
pub fn drawn(shared: &Path, trace: &str) -> anyhow::Result<Vec<Panel>> {
    let mut panels = Vec::new();
    for folder in entries(&shared.join("figures"))? {
        let figure = Figure {
            curves: vec![table(&folder.join(format!("coords_{trace}.csv")))?],
            at_risk: vec![table(&folder.join("at_risk.csv"))?],
            ..Figure::default()
        };
        let truths = read::patients(&table(&folder.join("truth_ipd.csv"))?, &mut Vec::new())?;
        let with_truth = |(label, curve): (read::Label, Published)| {
            let truth = truths.iter().find(|truth| truth.0.shown() == label.shown());
            anyhow::Ok((curve, truth.context("a curve has no true patients")?.1.clone()))
        };
        let arms: Vec<_> =
            figure.gather(&mut Vec::new())?.into_iter().map(with_truth).try_collect()?;
        panels.extend(arms.into_iter().tuples().map(|(a, b)| [a, b]));
    }
    Ok(panels)
}

/// The first two arms of every trial in `kmdata`, traced here, with eight numbers at risk.
fn traced(shared: &Path, trace: &str) -> anyhow::Result<Vec<Panel>> {
    let mut panels = Vec::new();
    for (file, index) in entries(&shared.join("kmdata/csv"))?.iter().zip(0..) {
        let arms = read::patients(&table(file)?, &mut Vec::new())?;
        let [(_, a), (_, b), ..] = arms.as_slice() else { continue };
        let end = a.iter().chain(b.iter()).map(|patient| patient.time).fold(0.0, f64::max);
        let mut random = Random::new(1, index);
        let mut seen = |value: f64, pixel: f64| match trace {
            "pixel" => (value / pixel).round() * pixel,
            "jitter" => value + pixel * random.normal(),
            _ => (value * 1e5).round() / 1e5,
        };
        panels.push([a, b].map(|patients| {
            let corners = patients.staircase().into_iter();
            let points = corners
                .map(|(time, level)| (seen(time, end / AXES[0]), seen(level, 1.0 / AXES[1])));
            let count = |time: f64| Count { time, at_risk: patients.at_risk(time) as u32 };
            let counts = (0..8).map(|i| count(f64::from(i) * end / 7.3)).collect();
            (
                Published { points: points.dedup().collect(), counts, ..Published::default() },
                patients.clone(),
            )
        }));
    }
    Ok(panels)
}

#[derive(Debug, Default)]
struct Score {
    panels: usize,
    refused: usize,
    /// The curves that meet every number at risk that they were given.
    exact: usize,
    log_ratio_errors: Vec<f64>,
    /// The relative error of the standard error of the log hazard ratio.
    precision_errors: Vec<f64>,
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn score(panels: &[Panel], given: Given) -> Score {
    let arm = |(curve, truth): &(Published, Patients)| {
        let end = curve.points.iter().map(|point| point.0).fold(0.0, f64::max);
        let censored =
            truth.iter().filter(|patient| given.marks && !patient.event && patient.time <= end);
        let published = Published {
            counts: curve.counts[..if given.table { curve.counts.len() } else { 1 }].to_vec(),
            total_events: given.total.then(|| truth.events() as u32),
            marks: censored
                .map(|patient| (patient.time / end * AXES[0]).round() * end / AXES[0])
                .dedup()
                .collect(),
            ..curve.clone()
        };
        let patients = rebuild(&published).ok()?.patients;
        let is_met = |count: &Count| patients.at_risk(count.time) == count.at_risk as usize;
        Some((published.counts.iter().all(is_met), patients))
    };
    let rebuilt: Vec<_> = panels.par_iter().map(|[a, b]| arm(a).zip(arm(b))).collect();
    let mut score = Score { panels: panels.len(), ..Score::default() };
    for ([a, b], rebuilt) in panels.iter().zip(rebuilt) {
        let Some((first, second)) = rebuilt else {
            score.refused += 1;
            continue;
        };
        score.exact += usize::from(first.0) + usize::from(second.0);
        if let Some((ours, truth)) =
            first.1.log_hazard_ratio(&second.1).zip(a.1.log_hazard_ratio(&b.1))
        {
            score.log_ratio_errors.push((ours.estimate - truth.estimate).abs());
            score.precision_errors.push((ours.se / truth.se - 1.0).abs());
        }
    }
    score
}

pub fn print(shared: &Path) -> anyhow::Result<()> {
    println!(
        "| Curves | Trace | Given | Counts met | Refused | Mean error | Largest | Error of the SE |"
    );
    println!("|---|---|---|--:|--:|--:|--:|--:|");

    type Source = fn(&Path, &str) -> anyhow::Result<Vec<Panel>>;
    for ((name, source), trace) in
        [("Drawn", drawn as Source), ("kmdata", traced)].into_iter().cartesian_product(TRACES)
    {
        let panels = source(shared, trace)?;
        for given in GIVEN {
            let score = score(&panels, given);
            println!(
                "| {name} | {trace} | {} | {} of {} | {} | {:.4} | {:.3} | {:.1}% |",
                given.name,
                score.exact,
                2 * (score.panels - score.refused),
                score.refused,
                mean(&score.log_ratio_errors),
                score.log_ratio_errors.iter().copied().fold(0.0, f64::max),
                100.0 * mean(&score.precision_errors),
            );
        }
    }
    Ok(())
}

#[test]
#[ignore = "acceptance: needs the shared reference folder"]
fn the_drawn_figures_give_their_tables_and_hazard_ratios() {
    for (trace, most) in [("clean", 0.005), ("pixel", 0.005), ("jitter", 0.007)] {
        let score = score(&drawn(&super::shared(), trace).unwrap(), TABLE);
        assert_eq!((score.exact, score.log_ratio_errors.len()), (52, 26), "{trace}");
        assert!(mean(&score.log_ratio_errors) <= most, "{trace}: {score:?}");
    }
}
