//! Estimators and two-arm tests: slices in, numbers out.
//!
//! Internal to Equipoise: only the `equipoise` crate is a public interface. These are the plain,
//! double-precision definitions, with ties handled as in R's `survival`. In a survival test a
//! positive z means that the experimental arm has fewer or later events.

pub mod balance;
pub mod bootstrap;
pub mod clustered;
pub mod competing_risks;
mod covariates;
pub mod cox;
mod failure;
pub mod gee;
pub mod glm;
mod groups;
pub mod kaplan_meier;
pub mod linear;
pub mod log_rank;
pub mod mmrm;
mod model_matrix;
pub mod negative_binomial;
mod newton;
pub mod propensity;
pub mod proportions;
mod require;
mod risk_set;
pub mod spline;
pub mod standardised;
mod wald;
pub mod weighted_curve;

pub use covariates::{Column, Covariates, Term};
pub use failure::Failure;
pub use risk_set::{Ending, Observation, merge_near_ties};
pub use wald::Wald;

#[cfg(test)]
mod tests;
