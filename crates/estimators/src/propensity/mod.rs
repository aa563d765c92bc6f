//! Treatment effects under measured confounding, from a logistic propensity score: inverse
//! probability weights (Lunceford and Davidian, 2004) and overlap weights (Li, Morgan and
//! Zaslavsky, 2018).
//!
//! An M-estimation error allows for every fitted model, through each row's influence.

mod augmented;
mod balance;
mod multinomial;
#[cfg(test)]
mod tests;

pub use augmented::Augmented;
pub use balance::Balance;
pub use multinomial::Multinomial;

use crate::glm::{Family, Fit, Model};
use crate::{Covariates, Failure, Wald, require};
use nalgebra::DVector;

/// The population that the weights make both arms resemble.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// Inverse probability weights, for the average treatment effect.
    Everyone,
    /// Overlap weights, for the patients who could have had either arm.
    Overlap,
}

/// The fitted chance of treatment.
#[derive(Clone, Debug)]
pub struct Propensity<'a> {
    treated: &'a [bool],
    covariates: &'a Covariates,
    model: Fit,
}

/// Each arm's mean outcome, and treated minus control.
#[derive(Clone, Copy, Debug)]
pub struct Effect {
    pub means: [Wald; 2],
    pub difference: Wald,
}

/// The comparison of weighted means, with each arm's weights scaled to sum to one.
#[derive(Clone, Debug)]
pub struct Weighted {
    /// With M-estimation errors.
    pub effect: Effect,
    /// The HC0 error that takes the weights as known.
    pub se_weights_fixed: f64,
    /// Kish's effective sample size.
    pub effective_sizes: [f64; 2],
}

/// An estimate, and each row's first-order share of its error.
struct Linearised {
    estimate: f64,
    influence: DVector<f64>,
}

impl Effect {
    fn new([control, treated]: [Linearised; 2]) -> Result<Self, Failure> {
        let se = (&treated.influence - &control.influence).norm();
        let rounding = 1e-14 * control.estimate.hypot(treated.estimate);
        require::that(se > rounding && se.is_finite(), "the outcome has no usable variation")?;
        Ok(Self {
            difference: Wald::normal(treated.estimate - control.estimate, se),
            means: [control, treated]
                .map(|mean| Wald::normal(mean.estimate, mean.influence.norm())),
        })
    }
}

impl<'a> Propensity<'a> {
    /// Fits `arm ~ covariates`. A covariate that separates the arms is [`Failure::Infinite`].
    pub fn fit(treated: &'a [bool], covariates: &'a Covariates) -> Result<Self, Failure> {
        require::both_arms(treated, treated.len())?;
        let arm: Vec<f64> = treated.iter().copied().map(f64::from).collect();
        let model = Model::new(Family::Binomial, &arm, covariates).fit()?;
        let possible = model.scores.iter().all(|other_arm| other_arm.abs() < 1.0 - 1e-12);
        require::that(possible, "a patient had next to no chance of the arm they were given")?;
        Ok(Self { treated, covariates, model })
    }

    /// Each row's chance of treatment.
    pub fn scores(&self) -> &[f64] {
        &self.model.fitted
    }

    /// Compares the arms' weighted means of an outcome, which may be 0 or 1.
    pub fn weighted(&self, outcome: &[f64], target: Target) -> Result<Weighted, Failure> {
        require::numbers("outcome", outcome, self.treated.len())?;
        let outcome = DVector::from_column_slice(outcome);
        let weights = [false, true].map(|arm| self.weights(arm, target).normalised());
        let means = weights.each_ref().map(|weights| self.mean(&outcome, weights));
        let [control, treated] = [0, 1].map(|arm| {
            outcome.add_scalar(-means[arm].estimate).component_mul(&weights[arm].values).norm()
        });
        Ok(Weighted {
            effect: Effect::new(means)?,
            se_weights_fixed: control.hypot(treated),
            effective_sizes: weights.map(|weights| weights.values.norm_squared().recip()),
        })
    }

    /// One arm's weights, which are zero in the other arm.
    fn weights(&self, arm: bool, target: Target) -> Weights {
        let sign = if arm { -1.0 } else { 1.0 };
        let weight = |(&treated, residual): (&bool, &f64)| {
            let (own, other) = (1.0 - residual.abs(), residual.abs());
            match target {
                _ if treated != arm => (0.0, 0.0),
                Target::Everyone => (own.recip(), sign * other),
                Target::Overlap => (other, sign * own),
            }
        };
        let (values, log_slopes) = self.treated.iter().zip(&self.model.scores).map(weight).unzip();
        Weights { values: DVector::from_vec(values), log_slopes: DVector::from_vec(log_slopes) }
    }

    /// A weighted mean, whose influence allows for the fitting of the weights.
    fn mean(&self, values: &DVector<f64>, weights: &Weights) -> Linearised {
        let estimate = values.dot(&weights.values);
        let fixed = values.add_scalar(-estimate).component_mul(&weights.values);
        let gradient = self.model.matrix.basis.tr_mul(&fixed.component_mul(&weights.log_slopes));
        Linearised { estimate, influence: fixed + self.model.influence(&gradient) }
    }
}

struct Weights {
    values: DVector<f64>,
    /// The derivative of each weight's log in the log odds of treatment.
    log_slopes: DVector<f64>,
}

impl Weights {
    fn normalised(self) -> Self {
        Self { values: &self.values / self.values.sum(), ..self }
    }
}
