//! The posterior density, in coordinates in which it is nearly a standard normal.
//!
//! With a few large trials, neither the centred nor the non-centred form of a hierarchy samples
//! well: each has a funnel. So every block is standardised by the normal distribution that it would
//! have, given its scale and the blocks before it, were the likelihood quadratic. That changes the
//! coordinates alone, and the density stays exact.

use super::{Hierarchy, Likelihood, Spread};
use equipoise_numerics::odds::expit;
use nalgebra::{DMatrix, DVector};
use std::ops::Range;

/// The median of a half-normal, over its scale.
const TYPICAL: f64 = 0.674;

/// One block's coordinates.
struct Frame {
    range: Range<usize>,
    spread: Spread,
    /// From the axes of its information back to its coefficients.
    rotation: DMatrix<f64>,
    /// How the earlier blocks take away from the data's pull on it.
    coupling: DMatrix<f64>,
}

pub struct Density<'a> {
    likelihood: &'a Likelihood,
    frames: Vec<Frame>,
    /// The columns of all the blocks, rotated.
    design: DMatrix<f64>,
    /// The data's information along each axis, and their pull on it at zero.
    information: DVector<f64>,
    pull: DVector<f64>,
}

/// Room for one evaluation.
pub struct Work {
    scales: Vec<f64>,
    /// Along each axis: the value, the same over its scale, the pull, and the shrinkage of its SD.
    value: DVector<f64>,
    unit: Vec<f64>,
    pull: DVector<f64>,
    width: Vec<f64>,
    back: DVector<f64>,
    predictors: DVector<f64>,
    ratios: Vec<f64>,
    slope: DVector<f64>,
}

/// The quadratic that touches the log likelihood at the posterior mode, by its information and its
/// gradient at zero. `precision` is the prior's.
fn quadratic(
    likelihood: &Likelihood,
    design: &DMatrix<f64>,
    precision: &DVector<f64>,
) -> Option<(DMatrix<f64>, DVector<f64>)> {
    let mut mode = DVector::zeros(design.ncols());
    let (mut ratios, mut slope) = (vec![0.0; design.nrows()], DVector::zeros(design.nrows()));
    let transposed = design.transpose();
    for round in 0.. {
        likelihood.at((design * &mode).as_slice(), &mut ratios, slope.as_mut_slice());
        let information = &transposed * likelihood.information(&ratios) * design;
        let gradient = &transposed * &slope;
        let curvature = (&information + DMatrix::from_diagonal(precision)).cholesky()?;
        let step = curvature.solve(&(&gradient - precision.component_mul(&mode)));
        let reach = (design * &step).amax();
        if reach < 1e-3 || round == 60 {
            let pull = gradient + &information * &mode;
            return Some((information, pull));
        }
        // An exponential punishes a long step, so no predictor moves by more than 1.
        mode += step
            / if likelihood.counts.len() + likelihood.risk_sets.len() > 0 {
                reach.max(1.0)
            } else {
                1.0
            };
    }
    None
}

fn softplus(x: f64) -> f64 {
    x.max(0.0) + (-x.abs()).exp().ln_1p()
}

impl<'a> Density<'a> {
    /// `None` if the numbers are too extreme to factor.
    pub fn new(Hierarchy { blocks, likelihood }: &'a Hierarchy) -> Option<Self> {
        let (rows, mut precision, mut ranges) = (blocks.first()?.columns.nrows(), vec![], vec![]);
        for block in blocks {
            let sd = match block.spread {
                Spread::Unit => 1.0,
                Spread::HalfNormal(scale) => TYPICAL * scale,
            };
            ranges.push(precision.len()..precision.len() + block.columns.ncols());
            precision.resize(precision.len() + block.columns.ncols(), sd.powi(-2));
        }
        let (size, precision) = (precision.len(), DVector::from(precision));
        let entries = blocks.iter().flat_map(|block| block.columns.iter().copied());
        let mut design = DMatrix::from_iterator(rows, size, entries);
        let (mut joint, mut pull) = quadratic(likelihood, &design, &precision)?;

        // From the last block back, each is integrated out of what the earlier ones see.
        let (mut information, mut frames) = (DVector::zeros(size), Vec::new());
        for (block, range) in blocks.iter().zip(ranges).rev() {
            let (start, count) = (range.start, range.len());
            let (mut rotation, mut coupling) = (DMatrix::zeros(0, 0), DMatrix::zeros(0, start));
            if count > 0 {
                let own = joint.view((start, start), (count, count)).into_owned();
                let axes = own.try_symmetric_eigen(1e-12, 100_000)?;
                rotation = axes.eigenvectors;
                coupling = rotation.transpose() * joint.view((start, 0), (count, start));
                let own_pull = rotation.tr_mul(&pull.rows(start, count));
                let known = axes.eigenvalues.map(|value| value.max(0.0));
                let variance = known.map(|value| 1.0 / (value + precision[start]));
                let passed = coupling.transpose() * DMatrix::from_diagonal(&variance);
                joint = joint.view((0, 0), (start, start)) - &passed * &coupling;
                pull.rows_mut(0, start).gemv(-1.0, &passed, &own_pull, 1.0);
                pull.rows_mut(start, count).copy_from(&own_pull);
                information.rows_mut(start, count).copy_from(&known);
                design.columns_mut(start, count).copy_from(&(&block.columns * &rotation));
            }
            frames.insert(0, Frame { range, spread: block.spread, rotation, coupling });
        }
        for earlier in 0..frames.len() {
            let (done, later) = frames.split_at_mut(earlier + 1);
            let Frame { range, rotation, .. } = &done[earlier];
            for frame in later {
                let rotated = frame.coupling.columns_range(range.clone()) * rotation;
                frame.coupling.columns_range_mut(range.clone()).copy_from(&rotated);
            }
        }
        Some(Self { likelihood, frames, design, information, pull })
    }

    /// The coordinates: one for each coefficient, and then one for each unknown scale.
    pub fn dimension(&self) -> usize {
        let is_unknown = |frame: &&Frame| matches!(frame.spread, Spread::HalfNormal(_));
        self.design.ncols() + self.frames.iter().filter(is_unknown).count()
    }

    pub fn work(&self) -> Work {
        let (rows, size) = self.design.shape();
        Work {
            scales: vec![1.0; self.frames.len()],
            value: DVector::zeros(size),
            unit: vec![0.0; size],
            pull: DVector::zeros(size),
            width: vec![0.0; size],
            back: DVector::zeros(size),
            predictors: DVector::zeros(rows),
            ratios: vec![0.0; rows],
            slope: DVector::zeros(rows),
        }
    }

    /// Finds the scales and the values, and returns their log prior with its Jacobian.
    fn place(&self, position: &[f64], work: &mut Work) -> f64 {
        let (mut total, mut next) = (0.0, self.design.ncols());
        work.pull.copy_from(&self.pull);
        for (frame, scale) in self.frames.iter().zip(&mut work.scales) {
            if let Spread::HalfNormal(prior) = frame.spread {
                let free = position[next];
                *scale = prior * softplus(free);
                total -= softplus(free).powi(2) / 2.0 + softplus(-free);
                next += 1;
            }
            let (start, s) = (frame.range.start, *scale);
            let mut own = work.pull.rows_range_mut(frame.range.clone());
            own.gemv(-1.0, &frame.coupling, &work.value.rows(0, start), 1.0);
            for i in frame.range.clone() {
                let width = (1.0 + self.information[i] * s * s).sqrt().recip();
                let unit = (s * work.pull[i] * width + position[i]) * width;
                (work.width[i], work.unit[i], work.value[i]) = (width, unit, s * unit);
                total -= unit * unit / 2.0;
            }
        }
        // Eight widths at a time share a logarithm, and their product cannot underflow.
        total + work.width.chunks(8).map(|some| some.iter().product::<f64>().ln()).sum::<f64>()
    }

    /// The log density, and its gradient.
    pub fn at(&self, position: &[f64], gradient: &mut [f64], work: &mut Work) -> f64 {
        let prior = self.place(position, work);
        work.predictors.gemv(1.0, &self.design, &work.value, 0.0);
        let (predictors, slope) = (work.predictors.as_slice(), work.slope.as_mut_slice());
        let fit = self.likelihood.at(predictors, &mut work.ratios, slope);
        work.back.gemv_tr(1.0, &self.design, &work.slope, 0.0);
        let mut next = position.len();
        for (frame, &s) in self.frames.iter().zip(&work.scales).rev() {
            let mut by_scale = 0.0;
            for i in frame.range.clone() {
                let (width, unit, pull) = (work.width[i], work.unit[i], work.pull[i]);
                let by_unit = s * work.back[i] - unit;
                let by_log_width = 1.0 + by_unit * (unit + s * pull * width * width);
                by_scale += work.back[i] * unit
                    + (by_unit * pull - by_log_width * self.information[i] * s) * width * width;
                gradient[i] = by_unit * width;
                // From here on, this holds the derivative by the pull.
                work.pull[i] = by_unit * s * width * width;
            }
            let by_pull = work.pull.rows_range(frame.range.clone());
            work.back.rows_mut(0, frame.range.start).gemv_tr(-1.0, &frame.coupling, &by_pull, 1.0);
            if let Spread::HalfNormal(prior) = frame.spread {
                next -= 1;
                let free = position[next];
                gradient[next] = (by_scale * prior - softplus(free)) * expit(free) + expit(-free);
            }
        }
        prior + fit
    }

    /// Each block's scale, and then each block's coefficients, at a position.
    pub fn parameters(&self, position: &[f64], work: &mut Work) -> Vec<f64> {
        self.place(position, work);
        let mut parameters = work.scales.clone();
        for frame in &self.frames {
            parameters.extend(&(&frame.rotation * work.value.rows_range(frame.range.clone())));
        }
        parameters
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Block, RiskSet};
    use super::*;
    use equipoise_numerics::random::Random;

    #[test]
    fn the_gradient_is_the_slope_of_the_density() {
        let mut random = Random::new(1, 0);
        let mut block = |count: usize, spread: Spread| Block {
            columns: DMatrix::from_fn(6, count, |_, _| 0.5 * random.normal()),
            spread,
        };
        let spreads = [Spread::HalfNormal(0.3), Spread::HalfNormal(0.2), Spread::HalfNormal(1.0)];
        let mut blocks: Vec<_> =
            [4, 0, 3].into_iter().zip(spreads).map(|b| block(b.0, b.1)).collect();
        blocks.push(block(2, Spread::Unit));
        let set = RiskSet { row: 0, shares: vec![0.2, 0.3, 0.5], events: vec![9.0, 4.0, 20.0] };
        let likelihood = Likelihood {
            risk_sets: vec![set],
            counts: vec![(3, 12.0, 7.0), (4, 0.0, 3.0)],
            estimates: vec![(5, -1.5)],
        };
        let hierarchy = Hierarchy { blocks, likelihood };
        let density = Density::new(&hierarchy).unwrap();
        let position: Vec<f64> = (0..density.dimension()).map(|_| random.normal()).collect();
        let (mut gradient, mut work) = (position.clone(), density.work());
        density.at(&position, &mut gradient, &mut work);
        for (i, slope) in gradient.iter().enumerate() {
            let [below, above] = [-1e-6, 1e-6].map(|step| {
                let mut moved = position.clone();
                moved[i] += step;
                density.at(&moved, &mut position.clone(), &mut work)
            });
            approx::assert_abs_diff_eq!(*slope, (above - below) / 2e-6, epsilon = 1e-6);
        }
    }
}
