//! Digitises figures whose patients are known, and measures the error.

use super::{entries, table};
use anyhow::{Context, ensure};
use equipoise_evidence::patients::Patients;
use equipoise_evidence::read;
use equipoise_figures::result::{Arm, Panel};
use equipoise_numerics::monte_carlo::Unwatched;
use itertools::Itertools;
use rayon::prelude::*;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The times at which two curves are compared.
const GRID: u32 = 1000;

/// The two forms of each figure, and the error under which a panel counts as read.
#[derive(Clone, Copy)]
pub struct Form(pub &'static str, &'static [&'static str], f64);
pub const VECTOR: Form = Form("PDF", &["pdf"], 0.003);
pub const IMAGE: Form = Form("Image", &["png", "jpg"], 0.01);

impl Form {
    pub fn file(self, folder: &Path) -> anyhow::Result<PathBuf> {
        let mut files = self.1.iter().map(|ending| folder.join("figure").with_extension(ending));
        files.find(|file| file.exists()).context("a folder has no figure")
    }
}

#[derive(Debug)]
struct Score {
    name: String,
    /// The root mean square error of survival, in the worst arm; 1 if an arm is missing.
    error: f64,
    is_table_exact: bool,
    flagged: bool,
    log_ratio_error: Option<f64>,
}

fn error(arm: &Arm, truth: &Patients, until: f64) -> f64 {
    let truth = truth.staircase();
    let at = |points: &[(f64, f64)], time: f64| {
        points[..points.partition_point(|point| point.0 <= time)].last().map_or(1.0, |own| own.1)
    };
    let end = truth.last().map_or(0.0, |last| last.0).min(until);
    // The offset keeps the grid off the round times at which curves step.
    let times = (0..GRID).map(|i| end * (f64::from(i) + 0.437) / f64::from(GRID));
    let squares: f64 = times.map(|time| (at(&arm.points, time) - at(&truth, time)).powi(2)).sum();
    (squares / f64::from(GRID)).sqrt()
}

/// Arms are paired by name, so a curve under another arm's name is an error.
fn score(
    name: String,
    panel: Option<&Panel>,
    truths: &[(String, Patients)],
    times: &[f64],
    until: f64,
) -> Score {
    let mut score =
        Score { name, error: 1.0, is_table_exact: false, flagged: true, log_ratio_error: None };
    let Some(panel) = panel else { return score };
    score.flagged = panel.flagged;
    let unlike = |(&place, (name, truth)): (&usize, &(String, Patients))| {
        let arm = &panel.arms[place];
        let is_named = !arm.name.starts_with("Curve");
        error(arm, truth, until) + f64::from(is_named) * strsim::levenshtein(name, &arm.name) as f64
    };
    let cost = |places: &Vec<usize>| places.iter().zip(truths).map(unlike).sum::<f64>();
    let orders = (0..truths.len()).permutations(truths.len());
    let orders = orders.filter(|_| panel.arms.len() == truths.len());
    let Some(places) = orders.min_by(|a, b| cost(a).total_cmp(&cost(b))) else { return score };
    let pairs = || places.iter().zip(truths).map(|(&place, truth)| (&panel.arms[place], &truth.1));
    score.error = pairs().map(|(arm, truth)| error(arm, truth, until)).fold(0.0, f64::max);
    // Some tools print nothing where no one is at risk.
    score.is_table_exact = pairs().all(|(arm, truth)| {
        let read = arm.at_risk.iter().map(|count| (count.time, count.n_risk as usize));
        let truth = times.iter().map(|&time| (time, truth.at_risk(time)));
        read.filter(|count| count.1 > 0).eq(truth.filter(|count| count.1 > 0))
    });
    if let (Some(rebuilt), [a, b, ..]) = (&panel.rebuilt, &places[..]) {
        let [a, b] = [a, b].map(|&place| &rebuilt.arms[place].rebuilt.patients);
        let ratios = a.log_hazard_ratio(b).zip(truths[0].1.log_hazard_ratio(&truths[1].1));
        score.log_ratio_error = ratios.map(|(ours, truth)| (ours.estimate - truth.estimate).abs());
    }
    score
}

fn scores(folder: &Path, form: Form) -> anyhow::Result<Vec<Score>> {
    let read = equipoise_figures::digitize(&std::fs::read(form.file(folder)?)?, None, &Unwatched);
    if let Err(equipoise_figures::Error::Tesseract(error)) = read {
        return Err(error.into());
    }
    let panels = read.map(|read| read.panels).unwrap_or_default();
    let stated: serde_json::Value =
        serde_json::from_slice(&std::fs::read(folder.join("truth.json"))?)?;
    let truths = read::patients(&table(&folder.join("truth_ipd.csv"))?, &mut Vec::new())?;
    let of_panel = |stated: &serde_json::Value| {
        let name = stated["panel"].as_str();
        let own = truths.iter().filter(|truth| truth.0.panel.as_deref() == name);
        let own =
            own.map(|(label, patients)| (label.arm.clone().unwrap_or_default(), patients.clone()));
        let times: Vec<f64> = serde_json::from_value(stated["at_risk_times"].clone())?;
        let until = stated["x_range"][1].as_f64().context("a panel has no range")?;
        let panel = panels.iter().find(|panel| Some(panel.name.as_str()) == name);
        let name = format!(
            "{} {}",
            folder.file_name().unwrap_or_default().display(),
            name.unwrap_or_default()
        );
        anyhow::Ok(score(name, panel, &own.collect_vec(), &times, until))
    };
    stated["panels"].as_array().into_iter().flatten().map(of_panel).collect()
}

fn all_scores(figures: &Path, form: Form) -> anyhow::Result<Vec<Score>> {
    let each: Vec<_> = entries(figures)?.par_iter().map(|folder| scores(folder, form)).collect();
    each.into_iter().flatten_ok().collect()
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let sorted = values.sorted_by(f64::total_cmp).collect_vec();
    sorted.get(sorted.len() / 2).copied().unwrap_or(f64::NAN)
}

/// Scores the shared figures or, with a seed, so many that are drawn afresh.
pub fn print(seed: Option<u64>, figures: u32) -> anyhow::Result<()> {
    let (drawn, mut folder) = (tempfile::tempdir()?, super::shared().join("figures"));
    if let Some(seed) = seed {
        folder = drawn.path().to_owned();
        let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("peers/draw_figures.R");
        let numbers = [figures.to_string(), seed.to_string()];
        let status = Command::new("Rscript").args([&script, &folder]).args(numbers).status()?;
        ensure!(status.success(), "the figures were not drawn");
    }
    println!(
        "| Form | Panels | Within the limit | Exact tables | Flagged | Wrong and not flagged | Median RMSE | Median error of the log hazard ratio |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    for form in [VECTOR, IMAGE] {
        let scores = all_scores(&folder, form)?;
        let is_wrong = |own: &Score| own.error >= form.2 || !own.is_table_exact;
        scores
            .iter()
            .filter(|own| is_wrong(own))
            .for_each(|own| eprintln!("{}: {own:.4?}", own.name));
        let count = |test: &dyn Fn(&Score) -> bool| scores.iter().filter(|own| test(own)).count();
        println!(
            "| {} | {} | {} | {} | {} | {} | {:.4} | {:.4} |",
            form.0,
            scores.len(),
            count(&|own| own.error < form.2),
            count(&|own| own.is_table_exact),
            count(&|own| own.flagged),
            count(&|own| is_wrong(own) && !own.flagged),
            median(scores.iter().map(|own| own.error)),
            median(scores.iter().filter_map(|own| own.log_ratio_error)),
        );
    }
    Ok(())
}

#[test]
#[ignore = "acceptance: needs the shared reference folder"]
fn every_vector_figure_is_read_exactly() {
    let scores = all_scores(&super::shared().join("figures"), VECTOR).unwrap();
    assert_eq!(scores.len(), 26);
    for score in scores {
        assert!(score.error < 0.003 && score.is_table_exact && !score.flagged, "{score:?}");
    }
}

#[test]
#[ignore = "acceptance: needs the shared reference folder"]
fn images_are_traced_within_a_point_or_flagged() {
    let scores = all_scores(&super::shared().join("figures"), IMAGE).unwrap();
    let (good, poor): (Vec<_>, Vec<_>) = scores.iter().partition(|score| score.error < 0.01);
    assert!(good.len() >= 23 && poor.iter().all(|score| score.flagged), "{poor:?}");
}
