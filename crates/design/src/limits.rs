//! The largest inputs accepted. `docs/limits.md` lists them for users.

pub const PATIENTS: f64 = 1_000_000.0;
pub const ENDPOINTS: usize = 8;
pub const STRATA: usize = 64;
pub const LOOKS: usize = 30;
/// Steps in a ramp, a hazard or a hazard ratio.
pub const PIECES: usize = 500;
pub const SCENARIOS: usize = 1_000;
/// Simulated trials times their patients, over all scenarios.
pub const SIMULATED_PATIENTS: f64 = 1e12;
pub const SINGLE_ARM_PATIENTS: usize = 10_000;
pub const SIMON_PATIENTS: usize = 1_000;
