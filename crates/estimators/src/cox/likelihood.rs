//! The partial likelihood: one pass over the risk sets, which every other calculation shares.

use super::model::Model;
use super::{ChiSquare, Ties};
use crate::Failure;
use equipoise_numerics::sample::dot;
use nalgebra::{DMatrix, DVector};
use std::ops::Range;

/// Weighted sums of 1, `x` and the lower triangle of `x x'`, in one flat list.
#[derive(Clone)]
pub(super) struct Moments {
    pub values: Vec<f64>,
    width: usize,
}

const fn length(width: usize) -> usize {
    1 + width + width * (width + 1) / 2
}

impl Moments {
    pub fn zero(width: usize) -> Self {
        Self { values: vec![0.0; length(width)], width }
    }

    #[inline(always)]
    fn add(&mut self, weight: f64, x: &[f64]) {
        let (first, second) = self.values[..length(x.len())].split_at_mut(1 + x.len());
        first[0] += weight;
        for j in 0..x.len() {
            let weighted = weight * x[j];
            first[1 + j] += weighted;
            for k in 0..=j {
                second[j * (j + 1) / 2 + k] += weighted * x[k];
            }
        }
    }

    pub fn add_scaled(&mut self, weight: f64, other: &Self) {
        self.values.iter_mut().zip(&other.values).for_each(|(sum, value)| *sum += weight * value);
    }

    pub fn first(&self) -> &[f64] {
        &self.values[1..=self.width]
    }

    pub fn second(&self) -> DMatrix<f64> {
        let lower = &self.values[1 + self.width..];
        let at = |i: usize, j: usize| lower[i.max(j) * (i.max(j) + 1) / 2 + i.min(j)];
        DMatrix::from_fn(self.width, self.width, at)
    }
}

/// One event's view of its risk set. With Efron's rule, each of several tied events sees a set
/// from which a growing share of them all has gone.
pub(super) struct Draw<'a> {
    /// The index of the stratum.
    pub stratum: usize,
    /// The place of the event, and those of every row that ends at its time.
    pub place: usize,
    pub tied: Range<usize>,
    /// The share of each tied event that has left the set.
    pub gone: f64,
    /// The sums over the set, weighted by relative hazard.
    pub set: &'a Moments,
}

impl Draw<'_> {
    /// Adds this event's score and information to `sums`, as its first and second moments.
    #[inline(always)]
    pub fn add_to(&self, sums: &mut Moments, x: &[f64]) {
        let (width, inverse) = (x.len(), self.set.values[0].recip());
        let (totals, squares) = self.set.values[1..length(width)].split_at(width);
        let (score, information) = sums.values[1..length(width)].split_at_mut(width);
        for j in 0..width {
            let mean = totals[j] * inverse;
            score[j] += x[j] - mean;
            for (at, total) in (j * (j + 1) / 2..).zip(&totals[..=j]) {
                information[at] += inverse * (squares[at] - mean * total);
            }
        }
    }
}

/// The log-likelihood with its gradient and its curvature.
pub(super) struct Likelihood {
    pub value: f64,
    pub score: DVector<f64>,
    pub information: DMatrix<f64>,
}

impl Model {
    /// Visits every event, stratum by stratum and latest first. With `width` zero the sets hold
    /// their total hazard alone.
    #[inline(always)]
    pub(super) fn sweep(&self, hazards: &[f64], width: usize, mut visit: impl FnMut(Draw<'_>)) {
        let row = |place: usize| &self.row(place)[..width];
        let (mut dying, mut thinned) = (Moments::zero(width), Moments::zero(width));
        for (stratum, (_, places)) in self.strata.iter().enumerate() {
            let mut set = Moments::zero(width);
            let (mut end, mut entered) = (places.end, places.end);
            for same in self.time[places.clone()].chunk_by(|a, b| a == b).rev() {
                let tied = end - same.len()..end;
                end = tied.start;
                if let Some((start, by_start)) = &self.entry {
                    while entered > places.start && start[by_start[entered - 1]] >= same[0] {
                        entered -= 1;
                        set.add(-hazards[by_start[entered]], row(by_start[entered]));
                    }
                }
                for place in tied.clone() {
                    set.add(hazards[place], &self.row(place)[..width]);
                }
                let events = tied.clone().filter(|&place| self.event[place]);
                let count = events.clone().count();
                let thins = self.ties == Ties::Efron && count > 1;
                if thins {
                    dying.values.fill(0.0);
                    events.clone().for_each(|place| dying.add(hazards[place], row(place)));
                    thinned.values.copy_from_slice(&set.values);
                }
                for (k, place) in events.enumerate() {
                    let gone = if thins { k as f64 / count as f64 } else { 0.0 };
                    let seen = if thins { &thinned } else { &set };
                    visit(Draw { stratum, place, tied: tied.clone(), gone, set: seen });
                    if thins {
                        thinned.add_scaled(-1.0 / count as f64, &dying);
                    }
                }
            }
        }
    }

    /// A width that is known when compiling lets the small triangular loops unroll.
    pub(super) fn likelihood(&self, beta: &DVector<f64>) -> Likelihood {
        macro_rules! unrolled {
            ($($width:literal)*) => {
                match self.width {
                    $($width => self.evaluate::<$width>(beta.as_slice()),)*
                    _ => self.evaluate::<0>(beta.as_slice()),
                }
            };
        }
        unrolled!(1 2 3 4 5 6 7 8 9 10 11)
    }

    fn evaluate<const KNOWN: usize>(&self, beta: &[f64]) -> Likelihood {
        let width = if KNOWN == 0 { self.width } else { KNOWN };
        let (mut value, mut sums) = (0.0, Moments::zero(width));
        self.sweep(&self.relative_hazards(beta), width, |draw| {
            let x = &self.row(draw.place)[..width];
            value += dot(x, &beta[..width]) - draw.set.values[0].ln();
            draw.add_to(&mut sums, x);
        });
        let score = DVector::from_column_slice(sums.first());
        Likelihood { value, score, information: sums.second() }
    }
}

impl Likelihood {
    /// The columns that carry information beyond those before them.
    pub fn independent_columns(&self) -> Vec<usize> {
        let mut left = self.information.clone();
        let least = 1e-10 * left.diagonal().iter().copied().fold(1.0, f64::max);
        let independent = |&j: &usize| {
            let (pivot, column) = (left[(j, j)], left.column(j).into_owned());
            if pivot > least {
                left -= &column * column.transpose() / pivot;
            }
            pivot > least
        };
        (0..self.score.len()).filter(independent).collect()
    }

    /// The inverse of the information in the `kept` columns, with zeros elsewhere.
    pub fn inverse(&self, kept: &[usize]) -> Result<DMatrix<f64>, Failure> {
        let part = self.information.select_rows(kept).select_columns(kept);
        let part = part.cholesky().ok_or(Failure::NotConverged)?.inverse();
        let mut whole = DMatrix::zeros(self.score.len(), self.score.len());
        for ((a, &i), (b, &j)) in
            itertools::iproduct!(kept.iter().enumerate(), kept.iter().enumerate())
        {
            whole[(i, j)] = part[(a, b)];
        }
        Ok(whole)
    }

    /// The score test in the `kept` columns.
    pub fn score_test(&self, kept: &[usize]) -> Result<ChiSquare, Failure> {
        let statistic = (self.inverse(kept)? * &self.score).dot(&self.score);
        Ok(ChiSquare { statistic, df: kept.len() })
    }
}
