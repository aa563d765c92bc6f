//! Every score of a run, in the tasks as they are and in each resample of them.

use super::{Measure, classification};
use crate::suite::Grade;
use equipoise_estimators::bootstrap;
use equipoise_numerics::random::Random;
use itertools::{Itertools, chain};
use rayon::prelude::*;
use std::collections::BTreeMap;

const DRAWS: u64 = 1000;

/// A way of splitting the tasks, and one part. The whole has two empty names.
pub type Part = (&'static str, String);
pub const WHOLE: Part = ("", String::new());

/// A sum that some score needs.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Cell<'a> {
    Earned(&'a str),
    Possible(&'a str),
    Labelled(&'a str, &'a str, &'a str),
}

/// A score's estimate, followed by its value in each resample.
#[derive(Clone)]
pub struct Draws(Vec<f64>);

impl Draws {
    pub fn less(&self, other: &Self) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(a, b)| a - b).collect())
    }

    pub fn measure(&self, name: &str) -> Option<Measure> {
        let (&estimate, draws) = self.0.split_first().filter(|own| own.0.is_finite())?;
        let [lower, upper] = bootstrap::percentiles(draws.iter().copied())?;
        Some(Measure { name: name.to_owned(), estimate, lower, upper })
    }
}

/// How much each unit counts: once, and then as each resample has it. Every run is scored on the
/// same resamples, so their differences are paired. The weights are those of Rubin's (1981) Bayesian
/// bootstrap, in which no rare label drops out of a resample.
pub struct Resamples(Vec<Vec<f32>>);

impl Resamples {
    pub fn of(units: usize) -> Self {
        let drawn = (0..DRAWS).map(|draw| {
            let mut random = Random::new(1, draw);
            (0..units).map(|_| random.exponential() as f32).collect()
        });
        Self(chain([vec![1.0; units]], drawn).collect())
    }
}

pub type Scores = BTreeMap<String, Draws>;

fn scores_of(cells: &BTreeMap<Cell, Vec<f64>>) -> Scores {
    let mut scores = Scores::new();
    for (cell, earned) in cells {
        if let Cell::Earned(name) = cell {
            let shares = earned.iter().zip(&cells[&Cell::Possible(name)]).map(|(a, b)| a / b);
            scores.insert((*name).to_owned(), Draws(shares.collect()));
        }
    }
    let labelled = cells.iter().filter_map(|(cell, counts)| match cell {
        Cell::Labelled(prefix, truth, given) => Some((*prefix, (*truth, *given, counts))),
        _ => None,
    });
    for (prefix, cells) in labelled.into_group_map() {
        for draw in 0..=DRAWS as usize {
            for (name, value) in
                classification::scores(cells.iter().map(|own| (own.0, own.1, own.2[draw])))
            {
                scores.entry(format!("{prefix}{name}")).or_insert(Draws(Vec::new())).0.push(value);
            }
        }
    }
    scores
}

/// The scores of the whole and of each part. Each grade comes with its unit.
pub fn tally(grades: &[(usize, Grade)], resamples: &Resamples) -> BTreeMap<Part, Scores> {
    let mut parts: BTreeMap<Part, BTreeMap<Cell, Vec<(usize, f64)>>> = BTreeMap::new();
    for (unit, grade) in grades {
        let marks = grade
            .marks
            .iter()
            .flat_map(|own| [(Cell::Earned(&own.0), own.1), (Cell::Possible(&own.0), own.2)]);
        let labels = grade.labels.iter().map(|own| (Cell::Labelled(own.0, &own.1, &own.2), 1.0));
        for part in chain([WHOLE], grade.groups.iter().cloned()) {
            let cells = parts.entry(part).or_default();
            for (cell, amount) in chain(marks.clone(), labels.clone()) {
                cells.entry(cell).or_default().push((*unit, amount));
            }
        }
    }
    let summed = |amounts: Vec<(usize, f64)>| {
        let sum =
            |counts: &Vec<f32>| amounts.iter().map(|own| f64::from(counts[own.0]) * own.1).sum();
        resamples.0.iter().map(sum).collect()
    };
    let each = parts.into_par_iter().map(|(part, cells)| {
        (
            part,
            scores_of(&cells.into_iter().map(|(cell, amounts)| (cell, summed(amounts))).collect()),
        )
    });
    each.collect()
}
