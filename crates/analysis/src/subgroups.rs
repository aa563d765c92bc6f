//! The primary analysis again, within each value of a column.

use crate::data::{self, Data};
use crate::methods::Recipe;
use crate::result::{Sensitivity, Subgroups};
use crate::study::{Setting, Study};
use crate::variable::{Factor, Variable};
use crate::wording::significant;
use equipoise_numerics::chi_square;
use equipoise_numerics::sample::quantile;
use equipoise_table::MISSING;
use equipoise_trial::Problem;
use itertools::Itertools;

const MOST_GROUPS: usize = 30;

/// A continuous variable on each side of its median.
fn halves(name: &str, values: &[f64]) -> Factor {
    let sorted = values
        .iter()
        .copied()
        .filter(|value| !value.is_nan())
        .sorted_by(f64::total_cmp)
        .collect_vec();
    let median = significant(quantile(&sorted, 0.5), 3);
    let code = |value: &f64| if value.is_nan() { MISSING } else { u32::from(*value >= median) };
    Factor::new(
        name,
        &[format!("under {median}"), format!("{median} or more")],
        values.iter().map(code).collect(),
    )
}

/// Cochran's Q over the groups that have an estimate.
fn heterogeneity(groups: &[Sensitivity]) -> Option<f64> {
    let scaled = |group: &Sensitivity| {
        let (value, se) = group.estimate.estimate.zip(group.estimate.se)?;
        Some((if group.estimate.estimand.is_ratio() { value.ln() } else { value }, se.powi(-2)))
    };
    let estimates = groups.iter().filter_map(scaled).collect_vec();
    let mean = estimates.iter().map(|(value, weight)| value * weight).sum::<f64>()
        / estimates.iter().map(|pair| pair.1).sum::<f64>();
    let q = estimates.iter().map(|(value, weight)| weight * (value - mean).powi(2)).sum();
    (estimates.len() > 1).then(|| chi_square::tail(q, (estimates.len() - 1) as f64))
}

pub fn run(
    data: &Data<'_>,
    recipe: Recipe,
    setting: Setting<'_>,
) -> Result<Vec<Subgroups>, Problem> {
    let by = |name: &String| {
        let (field, rows) = (data.frame.field("--subgroups", name)?, &data.cohort.source);
        data::refuse_if_later("--subgroups", field.name(), &data.options)?;
        let factor = match &data::variable(&data.frame, &data.options, field, rows)? {
            Variable::Labels(factor) => factor.clone(),
            numbers => numbers
                .continuous()
                .map_or_else(|| field.factor(rows), |values| halves(field.name(), values)),
        };
        if factor.levels.len() > MOST_GROUPS {
            let cause = format!("`{}` has {} values", factor.name, factor.levels.len());
            return Err(Problem::new(
                "--subgroups",
                cause,
                format!("Group them into at most {MOST_GROUPS}."),
            ));
        }
        let within = |(label, rows): (&String, Vec<usize>)| {
            let cohort = crate::cohort::Cohort { unseen: [0; 2], ..data.cohort.select(&rows) };
            let study = Study::new(&cohort, Setting { reference: None, ..setting });
            Sensitivity { label: label.clone(), estimate: recipe.run(&study).estimate }
        };
        let groups = factor.levels.iter().zip(factor.rows_by_level()).map(within).collect_vec();
        Ok(Subgroups { column: factor.name, heterogeneity_p: heterogeneity(&groups), groups })
    };
    data.options.subgroups.iter().map(by).collect()
}
