//! The terms that a log hazard and a log hazard ratio are both made of.
//!
//! Each is a level, a shape over the periods and a slope on each characteristic of the population,
//! and then a trial's own level and shape. A shape is a sum of cosines whose weights fall as those
//! of a random walk do, so it is smooth but can take any course.

use crate::sampler::{Block, Draws, Hierarchy, Likelihood, Spread};
use equipoise_numerics::random::Random;
use equipoise_numerics::sample::dot;
use itertools::{Itertools, iproduct};
use nalgebra::DMatrix;
use std::f64::consts::PI;

/// The cosines in a trial's own shape.
const TRIAL_WAVES: usize = 3;

/// The blocks of coefficients, the most local first.
#[derive(Clone, Copy, Debug)]
pub enum Part {
    Trial,
    TrialShape,
    Slope,
    Shape,
    Level,
}

/// The half-normal scale of each part's standard deviation; for the level, that deviation itself.
#[derive(Clone, Copy, Debug)]
pub struct Scales {
    pub trial: f64,
    pub trial_shape: f64,
    pub slope: f64,
    pub shape: f64,
    pub level: f64,
}

/// Loadings for `count` things, such that independent standard normal coefficients give any two of
/// them a difference with a standard deviation of 1. They are Helmert's contrasts, scaled.
pub fn contrasts(count: usize) -> Vec<Vec<f64>> {
    let loading = |thing: usize, j: usize| {
        let sign = if thing < j { 1.0 } else { -(j as f64) * f64::from(thing == j) };
        sign / ((2 * j * (j + 1)) as f64).sqrt()
    };
    (0..count).map(|thing| (1..count).map(|j| loading(thing, j)).collect()).collect()
}

/// Each period's loadings on the first `waves` cosines. Their mean square over the periods is 1.
fn cosines(periods: usize, waves: usize) -> Vec<Vec<f64>> {
    let angles = (1..periods.min(waves + 1)).map(|m| PI * m as f64 / periods as f64).collect_vec();
    let total: f64 = angles.iter().map(|angle| (angle / 2.0).sin().powi(-2)).sum();
    let loading = |k: usize, angle: f64| {
        (2.0 / total).sqrt() * (angle * (k as f64 + 0.5)).cos() / (angle / 2.0).sin()
    };
    (0..periods).map(|k| angles.iter().map(|&angle| loading(k, angle)).collect()).collect()
}

/// One linear predictor, by its loadings.
pub struct Cell<'a> {
    /// On all the trials' own coefficients.
    pub trial: Vec<f64>,
    pub class: Vec<f64>,
    /// `None` for the mean over the periods.
    pub period: Option<usize>,
    pub population: &'a [f64],
}

pub struct Terms {
    scales: Scales,
    shape: Vec<Vec<f64>>,
    trial_shape: Vec<Vec<f64>>,
}

fn products(outer: &[f64], inner: &[f64]) -> Vec<f64> {
    iproduct!(outer, inner).map(|(a, b)| a * b).collect()
}

impl Terms {
    pub fn new(periods: usize, scales: Scales) -> Self {
        Self {
            scales,
            shape: cosines(periods, periods),
            trial_shape: cosines(periods, TRIAL_WAVES),
        }
    }

    /// A cell's row of each block.
    fn rows(&self, cell: &Cell<'_>) -> [Vec<f64>; 5] {
        let waves = |shape: &[Vec<f64>]| {
            cell.period.map_or(vec![0.0; shape[0].len()], |k| shape[k].clone())
        };
        [
            cell.trial.clone(),
            products(&cell.trial, &waves(&self.trial_shape)),
            products(&cell.class, cell.population),
            products(&cell.class, &waves(&self.shape)),
            products(&cell.class, &[self.scales.level]),
        ]
    }

    /// The model of these cells. `blank` gives the blocks their widths.
    pub fn hierarchy(
        &self,
        blank: &Cell<'_>,
        cells: &[Cell<'_>],
        likelihood: Likelihood,
    ) -> Hierarchy {
        let Scales { trial, trial_shape, slope, shape, .. } = self.scales;
        let spreads = [trial, trial_shape, slope, shape].map(Spread::HalfNormal);
        let rows = cells.iter().map(|cell| self.rows(cell)).collect_vec();
        let widths = self.rows(blank).map(|row| row.len());
        let block = |(part, spread): (usize, Spread)| Block {
            columns: DMatrix::from_fn(rows.len(), widths[part], |i, j| rows[i][part][j]),
            spread,
        };
        let blocks = spreads.into_iter().chain([Spread::Unit]).enumerate().map(block).collect();
        Hierarchy { blocks, likelihood }
    }
}

/// Terms, with draws of their coefficients.
pub struct Fitted {
    pub terms: Terms,
    pub draws: Draws,
}

impl Fitted {
    /// A class's predictor in each period. With `new` a new trial's own part is drawn and added,
    /// times a factor.
    pub fn course(
        &self,
        draw: usize,
        class: &[f64],
        population: &[f64],
        new: Option<(&mut Random, f64)>,
    ) -> Vec<f64> {
        let Terms { scales, shape, trial_shape } = &self.terms;
        let summed = |part: Part, inner: &[f64]| {
            let each = self.draws.coefficients(draw, part as usize).chunks(inner.len().max(1));
            each.zip(class).map(|(own, loading)| loading * dot(own, inner)).sum::<f64>()
        };
        let mut level = summed(Part::Level, &[scales.level]) + summed(Part::Slope, population);
        let mut waves = [0.0; TRIAL_WAVES];
        if let Some((random, factor)) = new {
            let mut own =
                |part: Part| factor * self.draws.scale(draw, part as usize) * random.normal();
            level += own(Part::Trial);
            waves = waves.map(|_| own(Part::TrialShape));
        }
        let periods = shape.iter().zip(trial_shape);
        periods
            .map(|(shared, own)| level + summed(Part::Shape, shared) + dot(own, &waves))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use approx::assert_relative_eq;

    #[test]
    fn any_two_things_differ_by_a_standard_deviation_of_one() {
        for (a, b) in contrasts(5).iter().tuple_combinations() {
            assert_relative_eq!(dot(a, a) + dot(b, b) - 2.0 * dot(a, b), 1.0, epsilon = 1e-12);
        }
    }

    #[test]
    fn a_full_shape_is_a_random_walk_around_its_mean() {
        let shape = cosines(7, 7);
        let steps = shape.iter().tuple_windows();
        let steps =
            steps.map(|(a, b)| a.iter().zip(b).map(|(a, b)| b - a).collect_vec()).collect_vec();
        for (i, j) in iproduct!(0..6, 0..6) {
            // A centred walk of n points with steps of variance 1 has a mean square of (n² - 1) / 6n.
            let expected = if i == j { 6.0 * 7.0 / 48.0 } else { 0.0 };
            assert_relative_eq!(dot(&steps[i], &steps[j]), expected, epsilon = 1e-12);
        }
    }
}
