//! Composite Gauss-Legendre rules.

use std::f64::consts::PI;
use std::sync::LazyLock;

/// A Gauss-Legendre rule on the unit interval, as (node, weight) pairs in rising order.
pub struct Rule(Vec<(f64, f64)>);

/// Three nodes: for panels over which the integrand barely changes.
pub static COARSE: LazyLock<Rule> = LazyLock::new(|| Rule::new(3));
/// Eight nodes: near machine precision over a panel of two standard deviations or time constants.
pub static FINE: LazyLock<Rule> = LazyLock::new(|| Rule::new(8));

impl Rule {
    /// Finds the roots of the Legendre polynomial by Newton's method.
    fn new(order: usize) -> Self {
        let n = order as f64;
        let legendre = |x: f64| {
            let (value, before) = (1..order).fold((x, 1.0), |(p, q), k| {
                let k = k as f64;
                (((2.0 * k + 1.0) * x * p - k * q) / (k + 1.0), p)
            });
            (value, n * (x * value - before) / (x * x - 1.0))
        };
        let node = |i: usize| {
            let guess = -(PI * (i as f64 + 0.75) / (n + 0.5)).cos();
            let x = (0..8).fold(guess, |x, _| x - legendre(x).0 / legendre(x).1);
            ((x + 1.0) / 2.0, 1.0 / ((1.0 - x * x) * legendre(x).1.powi(2)))
        };
        Self((0..order).map(node).collect())
    }

    /// Nodes and weights over `from..to`, cut into equal panels.
    ///
    /// ```
    /// use equipoise_numerics::quadrature::FINE;
    /// let area: f64 = FINE.over(0.0, 1.0, 1).map(|(x, w)| w * x.exp()).sum();
    /// assert!((area - (1f64.exp() - 1.0)).abs() < 1e-14);
    /// ```
    pub fn over(&self, from: f64, to: f64, panels: usize) -> impl Iterator<Item = (f64, f64)> {
        let width = (to - from) / panels as f64;
        (0..panels).flat_map(move |panel| {
            self.0.iter().map(move |(x, w)| (from + (panel as f64 + x) * width, w * width))
        })
    }
}

/// Nodes and weights for the mean of `f(Z)`, with `Z` standard normal.
///
/// `steepness` is how many of its own standard deviations `f` moves through for one of `Z`.
pub fn standard_normal(steepness: f64) -> impl Iterator<Item = (f64, f64)> {
    let panels = (3.0 * steepness.hypot(1.0)).clamp(4.0, 60.0).ceil() as usize;
    FINE.over(-5.5, 5.5, panels).map(|(z, weight)| (z, weight * crate::normal::density(z)))
}
