//! Group sequential theory for a statistic with independent increments.
//!
//! Everything here takes one entry a look. A look with zero information has no statistic: its
//! bounds are infinite and it is stepped over.

mod bounds;
mod inference;
mod recursion;
mod spending;

pub use bounds::{BetaSpending, efficacy_bounds};
pub use inference::Stopped;
pub use recursion::{conditional_power, crossing};
pub use spending::spent;

/// The z bounds at each look: infinite where there is no test.
#[derive(Clone, Debug)]
pub struct Bounds {
    pub efficacy: Vec<f64>,
    pub futility: Vec<f64>,
}

/// No futility bound at any of `looks` looks.
pub fn no_futility(looks: usize) -> Vec<f64> {
    vec![f64::NEG_INFINITY; looks]
}

/// Looks closer than this ratio of information are one look for any practical purpose.
pub const LEAST_GROWTH: f64 = 1.001;
