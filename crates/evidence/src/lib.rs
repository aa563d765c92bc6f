//! Published survival curves to patients, and patients to a prediction of the next trial.
//!
//! Internal to Equipoise: only the `equipoise` crate is a public interface.

pub mod file;
pub mod interval;
pub mod limits;
pub mod model;
pub mod normal_normal;
pub mod patients;
pub mod populations;
pub mod predict;
pub mod read;
pub mod rebuild;
pub mod reconstruct;
mod robust;
pub mod sampler;
pub mod trials;

use equipoise_numerics::monte_carlo::Cancelled;
use equipoise_trial::Problem;

/// Why there is no prediction.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Input(#[from] Problem),
    #[error("the fit did not converge: {0}")]
    Unconverged(String),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}
