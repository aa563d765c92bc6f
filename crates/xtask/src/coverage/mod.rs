//! How often the intervals of `analyze` cover a known truth: the table of `docs/validation.md`.
//!
//! Each trial goes in as CSV text, through the reader, the checks and the choice of method.

mod series;

use equipoise_numerics::random::Random;

use equipoise_analysis::result::{Analysis, Estimate};
use equipoise_analysis::{Options, Tables, analyze};
use equipoise_bench::suites::analysis::series::{Scenario, Series, Series::*};
use itertools::Itertools;
use rayon::prelude::*;

/// Each study's name, series and severity.
const STUDIES: [(&str, Series, f64); 15] = [
    ("S01 effect changes with time", ChangingEffect, 1.0),
    ("S02 dropout tied to prognosis", TiedDropout, 1.0),
    ("S03 switching and poor adherence", Nonadherence, 1.0),
    ("S04 dependent dropout", PragmaticDropout { recorded: true }, 1.0),
    ("S05 curved prognosis", CurvedPrognosis, 1.0),
    ("S06 misclassified endpoint", Misclassified { all_validated: true }, 1.0),
    ("S07 clusters and dropout", Clusters, 1.0),
    ("S08 stepped wedge with a trend", SteppedWedge, 1.0),
    ("S09 interim looks", InterimLooks, 1.0),
    ("S04 with an unrecorded cause", PragmaticDropout { recorded: false }, 1.0),
    ("S06 with an unvalidated stratum", Misclassified { all_validated: false }, 1.0),
    ("S02 with a weak tie", TiedDropout, 0.15),
    ("S05 with a slight curve", CurvedPrognosis, 0.2),
    ("S04 with no tie", PragmaticDropout { recorded: true }, 0.0),
    ("S05 with no curve", CurvedPrognosis, 0.0),
];

/// What a study found.
struct Coverage {
    chosen: f64,
    default: f64,
    /// The mean estimate less the truth, in standard deviations of the estimate.
    bias: Option<f64>,
    /// The commonest method, and its share of the trials.
    method: (String, f64),
}

fn analysis(
    scenario: Scenario,
    patients: usize,
    seed: u64,
    trial: u64,
) -> anyhow::Result<Analysis> {
    let rows = series::lines(&scenario.rows(&mut Random::new(seed, trial), patients));
    let options: Options = serde_json::from_value(series::request(scenario))?;
    let run = |rows: &[String], options: &Options| -> anyhow::Result<Analysis> {
        let data =
            equipoise_table::read("trial.csv", rows.join("\n").as_bytes(), &Default::default())?;
        Ok(analyze(&Tables::of(data), options, None)?)
    };
    if scenario.series != InterimLooks {
        return run(&rows, &options);
    }
    let shares = [0.5, 0.75, 1.0];
    let mut look = 0;
    loop {
        let options = Options {
            information: shares[..=look].to_vec(),
            covariates: Vec::new(),
            ..options.clone()
        };
        let result = run(&rows[..=(shares[look] * patients as f64) as usize], &options)?;
        look += 1;
        if look == shares.len() || !covers(&result.primary.estimate, 0.0) {
            return Ok(result);
        }
    }
}

/// An analysis with no interval covers nothing.
fn covers(estimate: &Estimate, truth: f64) -> bool {
    estimate
        .lower
        .zip(estimate.upper)
        .is_some_and(|(lower, upper)| (lower..=upper).contains(&truth))
}

fn study(
    scenario: Scenario,
    patients: usize,
    truth: f64,
    trials: u64,
    seed: u64,
) -> anyhow::Result<Coverage> {
    let one = |trial: u64| {
        let result = analysis(scenario, patients, seed, trial)?;
        let default = result
            .sensitivity
            .iter()
            .find(|other| other.label.starts_with(series::default_label(scenario)));
        let default =
            covers(default.map_or(&result.primary.estimate, |other| &other.estimate), truth);
        Ok((result.primary.estimate, default))
    };
    let results: Vec<(Estimate, bool)> =
        (0..trials).into_par_iter().map(one).collect::<anyhow::Result<_>>()?;
    let share = |count: usize| count as f64 / trials as f64;
    let estimates = results.iter().filter_map(|result| result.0.estimate).collect_vec();
    let (mean, sd) = equipoise_analysis::variable::mean_and_sd(&estimates);
    let methods = results.iter().filter_map(|result| {
        Some(serde_json::to_value(result.0.method).ok()?.as_str()?.to_owned())
    });
    let commonest = methods
        .counts()
        .into_iter()
        .map(|(method, count)| (count, method))
        .max()
        .unwrap_or_default();
    Ok(Coverage {
        chosen: share(results.iter().filter(|result| covers(&result.0, truth)).count()),
        default: share(results.iter().filter(|result| result.1).count()),
        bias: Some((mean - truth) / sd).filter(|bias| bias.is_finite()),
        method: (commonest.1, share(commonest.0)),
    })
}

pub fn print(trials: u64, seed: u64, names: &[String]) -> anyhow::Result<()> {
    println!(
        "| Study | Patients | Truth | Chosen method | Bias, in SDs | Its coverage | \
         The default's |\n|---|--:|--:|---|--:|--:|--:|"
    );
    let wanted = |name: &str| names.is_empty() || names.iter().any(|start| name.starts_with(start));
    for (name, series, severity) in STUDIES.into_iter().filter(|study| wanted(study.0)) {
        let scenario = Scenario { series, severity, strength: 1.0 };
        let (patients, truth) = (scenario.patients(), series::truth(scenario, 4_000_000));
        let Coverage { chosen, default, bias, method: (method, share) } =
            study(scenario, patients, truth, trials, seed)?;
        let bias = bias.map_or(String::new(), |bias| format!("{bias:.2}"));
        let [share, chosen, default] = [share, chosen, default].map(|share| 100.0 * share);
        println!(
            "| {name} | {patients} | {truth:.3} | `{method}` ({share:.0}%) | {bias} | \
             {chosen:.1}% | {default:.1}% |"
        );
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// With 40 trials, a true coverage of 95% gives fewer than 33 hits once in a thousand runs.
    #[test]
    fn small_studies_cover_the_truth_where_the_default_does_not() {
        let (mut chosen, mut default) = (0.0, 0.0);
        for (name, series, severity) in &STUDIES[..11] {
            let scenario = Scenario { series: *series, severity: *severity, strength: 1.0 };
            let found =
                study(scenario, scenario.patients() / 3, series::truth(scenario, 100_000), 40, 1)
                    .unwrap();
            assert!(found.chosen >= 33.0 / 40.0, "{name}: {}", found.chosen);
            assert!(found.bias.is_none_or(|bias| bias.abs() < 0.6), "{name}: {:?}", found.bias);
            (chosen, default) = (chosen + found.chosen / 11.0, default + found.default / 11.0);
        }
        assert!(chosen > 0.92 && default < 0.8, "{chosen} against {default}");
    }
}
