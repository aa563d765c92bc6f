//! Inference after a stop, by the stagewise ordering (Tsiatis, Rosner and Mehta, 1984).

use super::crossing;
use equipoise_numerics::solve;

/// A trial that stopped at its last look here. A stop at an earlier look is the more extreme.
pub struct Stopped<'a> {
    pub information: &'a [f64],
    /// The bounds that the trial had to obey. Those of the last look play no part.
    pub lower: &'a [f64],
    pub upper: &'a [f64],
    pub z: f64,
}

impl Stopped<'_> {
    /// The chance of a result at least this good when the true benefit is `benefit`.
    /// At zero it is the one-sided p-value.
    pub fn p_value(&self, benefit: f64) -> f64 {
        let mean: Vec<f64> = self.information.iter().map(|i| benefit * i.sqrt()).collect();
        let mut upper = self.upper[..self.information.len() - 1].to_vec();
        upper.push(self.z);
        crossing(self.information, &mean, self.lower, &upper).power()
    }

    /// The benefit whose p-value is `p`: median-unbiased at one half, and confidence limits at
    /// alpha and its complement.
    pub fn benefit_at(&self, p: f64) -> Option<f64> {
        let se = self.information.last()?.sqrt().recip();
        let reach = 40.0 + self.z.abs();
        solve::root(|z| self.p_value(z * se) - p, -reach, reach, 1e-9).map(|z| z * se)
    }
}
