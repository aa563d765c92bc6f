//! Runs chains of the No-U-Turn sampler until they pass their checks.

use super::density::{Density, Work};
use super::{Diagnostics, Hierarchy, Spread};
use crate::Error;
use equipoise_numerics::monte_carlo::{Cancelled, Watcher};
use equipoise_numerics::random::Random;
use itertools::Itertools;
use nuts_rs::rand::{Rng, SeedableRng};
use nuts_rs::{Chain, CpuLogpFunc, CpuMath, CpuMathError, DiagNutsSettings, HasDims, Settings};
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;
use std::collections::HashMap;

const CHAINS: usize = 4;
const TUNING: u64 = 300;
/// Each attempt's multiple of the draws, and the share of steps that it means to accept.
const ATTEMPTS: [(usize, f64); 5] = [(1, 0.85), (2, 0.92), (3, 0.97), (6, 0.99), (6, 0.998)];

/// How hard a fit tries.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// The draws of each chain, at the first attempt.
    pub draws: usize,
    /// Whether a later attempt may take more.
    pub may_grow: bool,
    /// The least effective size of a converged fit.
    pub effective_size: f64,
    pub seed: u64,
}

/// Draws from the posterior of a [`Hierarchy`].
pub(crate) struct Draws {
    /// Each draw's scales, and then its coefficients.
    rows: Vec<Vec<f64>>,
    /// Where each block's coefficients start, and where the last block's end.
    bounds: Vec<usize>,
    pub diagnostics: Diagnostics,
}

impl Draws {
    pub fn count(&self) -> usize {
        self.rows.len()
    }

    pub fn scale(&self, draw: usize, block: usize) -> f64 {
        self.rows[draw][block]
    }

    pub fn coefficients(&self, draw: usize, block: usize) -> &[f64] {
        &self.rows[draw][self.bounds[block]..self.bounds[block + 1]]
    }
}

struct Target<'a>(&'a Density<'a>, Work);

/// The sampler counts this as a divergence.
#[derive(Debug, thiserror::Error)]
#[error("the density is not finite")]
struct NotFinite;

impl nuts_rs::LogpError for NotFinite {
    fn is_recoverable(&self) -> bool {
        true
    }
}

impl HasDims for Target<'_> {
    fn dim_sizes(&self) -> HashMap<String, u64> {
        HashMap::from([("unconstrained_parameter".to_owned(), self.dim() as u64)])
    }
}

impl CpuLogpFunc for Target<'_> {
    type LogpError = NotFinite;
    type FlowParameters = ();
    type ExpandedVector = Vec<f64>;

    fn dim(&self) -> usize {
        self.0.dimension()
    }

    fn logp(&mut self, position: &[f64], gradient: &mut [f64]) -> Result<f64, NotFinite> {
        Some(self.0.at(position, gradient, &mut self.1)).filter(|x| x.is_finite()).ok_or(NotFinite)
    }

    fn expand_vector<R: Rng + ?Sized>(
        &mut self,
        _: &mut R,
        position: &[f64],
    ) -> Result<Vec<f64>, CpuMathError> {
        Ok(position.to_vec())
    }
}

fn stuck(error: impl std::fmt::Display) -> Error {
    Error::Unconverged(format!("the sampler stopped: {error}"))
}

/// One chain's parameters at each draw, and its divergences.
fn chain(
    density: &Density<'_>,
    settings: &DiagNutsSettings,
    number: u64,
    watcher: &dyn Watcher,
) -> Result<(Vec<Vec<f64>>, usize), Error> {
    let mut random = Random::new(settings.seed, u64::MAX - number);
    let mut generator = Xoshiro256PlusPlus::seed_from_u64(random.uniform().to_bits());
    let math = CpuMath::new(Target(density, density.work()));
    let mut chain = settings.new_chain(number, math, &mut generator).map_err(stuck)?;
    let start = (0..density.dimension()).map(|_| 4.0 * random.uniform() - 2.0).collect_vec();
    chain.set_position(&start).map_err(stuck)?;
    let (mut rows, mut divergences, mut work) = (Vec::new(), 0, density.work());
    for draw in 0..settings.num_tune + settings.num_draws {
        if watcher.cancelled() {
            return Err(Cancelled.into());
        }
        let (position, progress) = chain.draw().map_err(stuck)?;
        if draw >= settings.num_tune {
            rows.push(density.parameters(&position, &mut work));
            divergences += usize::from(progress.diverging);
        }
    }
    Ok((rows, divergences))
}

/// Draws that have converged, or an error that says how they fell short.
pub(crate) fn sample(
    hierarchy: &Hierarchy,
    effort: Effort,
    watcher: &dyn Watcher,
) -> Result<Draws, Error> {
    let density = Density::new(hierarchy).ok_or_else(|| stuck("the data are too extreme"))?;
    let blocks = &hierarchy.blocks;
    let mut bounds = vec![blocks.len()];
    blocks.iter().for_each(|block| bounds.push(bounds[bounds.len() - 1] + block.columns.ncols()));
    let varies = |&i: &usize| !blocks.get(i).is_some_and(|b| matches!(b.spread, Spread::Unit));
    let mut shortfall = String::new();
    for (attempt, (growth, target_accept)) in (0..).zip(ATTEMPTS) {
        let draws = effort.draws.next_multiple_of(2) * if effort.may_grow { growth } else { 1 };
        let mut settings = DiagNutsSettings {
            num_tune: TUNING * (attempt + 1),
            num_draws: draws as u64,
            seed: effort.seed,
            ..DiagNutsSettings::default()
        };
        settings.adapt_options.step_size_settings.target_accept = target_accept;
        let run =
            |i: usize| chain(&density, &settings, attempt * CHAINS as u64 + i as u64, watcher);
        let chains: Vec<_> = (0..CHAINS).into_par_iter().map(run).collect::<Result<_, _>>()?;
        let divergences = chains.iter().map(|chain| chain.1).sum();
        let rows = chains.into_iter().flat_map(|chain| chain.0).collect_vec();
        let parameters = (0..bounds[blocks.len()]).filter(varies);
        let parameters = parameters.map(|i| rows.iter().map(|row| row[i]).collect());
        let diagnostics = Diagnostics::of(parameters, CHAINS, rows.len(), divergences);
        if diagnostics.passes(effort.effective_size) {
            return Ok(Draws { rows, bounds, diagnostics });
        }
        shortfall = format!(
            "after {} draws R-hat is {:.3} (at most 1.01 is needed), the effective size is {} (at \
             least {}) and {divergences} diverged (none may)",
            rows.len(),
            diagnostics.r_hat,
            diagnostics.bulk_effective_size.min(diagnostics.tail_effective_size),
            effort.effective_size
        );
    }
    Err(Error::Unconverged(shortfall))
}
