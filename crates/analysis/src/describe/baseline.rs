//! The table of baseline characteristics.

use crate::data::names::NAMES;
use crate::data::{self, Data};
use crate::result::{Characteristic, Spread, Tally};
use crate::variable::{Variable, mean_and_sd};
use equipoise_numerics::sample::quantile;
use itertools::Itertools;

const MOST_LEVELS: usize = 20;

fn spread(mut values: Vec<f64>) -> Option<Spread> {
    values.first()?;
    let (mean, sd) = mean_and_sd(&values);
    values.sort_unstable_by(f64::total_cmp);
    Some(Spread { mean, sd, quartiles: [0.25, 0.5, 0.75].map(|share| quantile(&values, share)) })
}

fn standardised([control, treated]: [(f64, f64); 2]) -> Option<f64> {
    Some((treated.0 - control.0) / ((control.1 + treated.1) / 2.0).sqrt())
        .filter(|value| value.is_finite())
}

fn describe(variable: &Variable, label: Option<String>, arms: &[Vec<usize>; 2]) -> Characteristic {
    let seen = arms.each_ref().map(|rows| rows.iter().copied().filter(|&row| variable.has(row)));
    let sizes = seen.clone().map(Iterator::count);
    let missing = [0, 1].map(|arm| arms[arm].len() - sizes[arm]);
    let blank = Characteristic {
        column: variable.name().to_owned(),
        label,
        spread: None,
        levels: Vec::new(),
        missing,
        standardised_difference: None,
    };
    let levels = match (variable, variable.continuous()) {
        (_, Some(values)) => {
            let [control, treated] = seen.map(|rows| spread(rows.map(|row| values[row]).collect()));
            let spread = control.zip(treated).map(<[Spread; 2]>::from);
            let difference = spread
                .and_then(|spread| standardised(spread.map(|arm| (arm.mean, arm.sd * arm.sd))));
            return Characteristic { spread, standardised_difference: difference, ..blank };
        }
        (Variable::Numbers { values, .. }, None) => {
            let distinct = seen.iter().cloned().flatten().map(|row| values[row]).fold(
                Vec::new(),
                |mut known, value| {
                    known.extend((!known.contains(&value)).then_some(value));
                    known
                },
            );
            let tally = |level: f64| Tally {
                name: level.to_string(),
                patients: seen.clone().map(|rows| rows.filter(|&row| values[row] == level).count()),
            };
            distinct.into_iter().sorted_by(f64::total_cmp).map(tally).collect_vec()
        }
        (Variable::Labels(factor), None) => {
            let mut tallies = factor
                .levels
                .iter()
                .map(|name| Tally { name: name.clone(), patients: [0; 2] })
                .collect_vec();
            for (arm, rows) in seen.into_iter().enumerate() {
                rows.for_each(|row| tallies[factor.codes[row] as usize].patients[arm] += 1);
            }
            tallies
        }
    };
    let moments = |tally: &Tally| {
        [0, 1]
            .map(|arm| tally.patients[arm] as f64 / sizes[arm] as f64)
            .map(|share| (share, share * (1.0 - share)))
    };
    let difference = levels
        .iter()
        .filter_map(|tally| standardised(moments(tally)))
        .map(f64::abs)
        .reduce(f64::max);
    Characteristic { levels, standardised_difference: difference, ..blank }
}

/// The covariates, strata and subgroups, after any columns that are named like demographics.
pub fn baseline(data: &Data<'_>) -> Vec<Characteristic> {
    let (cohort, options) = (&data.cohort, &data.options);
    let patients = cohort.patient_rows();
    let arms = [false, true].map(|arm| {
        patients.iter().copied().filter(|&row| cohort.treated[row] == arm).collect_vec()
    });
    let covariates = cohort.covariates.iter().map(Variable::name);
    let named =
        covariates.chain(options.strata.iter().chain(&options.subgroups).map(String::as_str));
    let fields =
        data.frame.all_of(&NAMES.baseline).chain(named.filter_map(|name| data.frame.find(name)));
    let described = fields.unique_by(|field| field.name()).filter_map(|field| {
        let label = field.column.label().map(str::to_owned);
        match cohort.covariates.iter().find(|variable| variable.name() == field.name()) {
            Some(variable) => Some(describe(variable, label, &arms)),
            None => Some(describe(
                &data::variable(&data.frame, options, field, &cohort.source).ok()?,
                label,
                &arms,
            )),
        }
    });
    described
        .filter(|row| row.spread.is_some() || (1..=MOST_LEVELS).contains(&row.levels.len()))
        .collect()
}
