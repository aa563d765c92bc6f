//! The standard normal distribution, accurate far into both tails.

use std::f64::consts::{PI, SQRT_2};

/// The density at `z`.
pub fn density(z: f64) -> f64 {
    (-0.5 * z * z).exp() / (2.0 * PI).sqrt()
}

/// `P(Z <= z)`.
pub fn cdf(z: f64) -> f64 {
    tail(-z)
}

/// `P(Z > z)`.
pub fn tail(z: f64) -> f64 {
    0.5 * libm::erfc(z / SQRT_2)
}

/// The `z` with `P(Z <= z) = p`; infinite at 0 and 1.
pub fn quantile(p: f64) -> f64 {
    -critical(p)
}

/// The `z` with `P(Z > z) = p`: the bound of a one-sided test at level `p`.
///
/// ```
/// assert!((equipoise_numerics::normal::critical(0.025) - 1.959964).abs() < 1e-6);
/// ```
pub fn critical(p: f64) -> f64 {
    if p.is_nan() { p } else { SQRT_2 * statrs::function::erf::erfc_inv(2.0 * p) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use approx::assert_relative_eq;

    #[test]
    fn tails_match_r_pnorm_and_qnorm() {
        assert_relative_eq!(tail(3.0), 0.001349898031630095, max_relative = 1e-13);
        assert_relative_eq!(tail(10.0), 7.619853024160527e-24, max_relative = 1e-12);
        assert_relative_eq!(critical(1e-10), 6.361340902404056, max_relative = 1e-13);
        assert_eq!(critical(0.0), f64::INFINITY);
        assert!(critical(f64::NAN).is_nan());
    }
}
