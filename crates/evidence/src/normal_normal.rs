//! The normal-normal hierarchical model of some estimates, by integration over the heterogeneity.
//!
//! Each estimate is normal around its trial's effect, and those effects are normal around `mu`
//! with standard deviation `tau`. Given `tau` everything is normal, so one integral is left.

use crate::interval::Interval;
use equipoise_estimators::Wald;
use equipoise_numerics::{normal, quadrature, solve};
use itertools::Itertools;

/// One value of `tau`, and the posterior of `mu` there.
struct Node {
    tau: f64,
    weight: f64,
    mean: f64,
    variance: f64,
}

/// The posterior, as a mixture over `tau`.
pub struct NormalNormal(Vec<Node>);

impl NormalNormal {
    /// The priors are Normal(0, `mu_sd`) and half-normal(`tau_scale`).
    ///
    /// ```
    /// use equipoise_estimators::Wald;
    /// use equipoise_evidence::normal_normal::NormalNormal;
    /// let estimates = [Wald::normal(-0.5294, 0.1439), Wald::normal(-0.2885, 0.0993)];
    /// let fit = NormalNormal::fit(&estimates, 1.0, 0.5);
    /// assert!((fit.mean_and_sd()[0] + 0.369).abs() < 0.001);
    /// ```
    pub fn fit(estimates: &[Wald], mu_sd: f64, tau_scale: f64) -> Self {
        let node = |(log_tau, width): (f64, f64)| {
            let tau = log_tau.exp();
            let precisions =
                || estimates.iter().map(|y| (y.estimate, 1.0 / (y.se * y.se + tau * tau)));
            let variance = 1.0 / (mu_sd.powi(-2) + precisions().map(|(_, w)| w).sum::<f64>());
            let mean = variance * precisions().map(|(y, w)| w * y).sum::<f64>();
            let misfit = precisions().map(|(y, w)| w * (y - mean).powi(2) - w.ln()).sum::<f64>();
            let deviance =
                misfit + (mean / mu_sd).powi(2) - variance.ln() + (tau / tau_scale).powi(2);
            Node { tau, weight: (width * tau).ln() - deviance / 2.0, mean, variance }
        };
        let least = estimates.iter().map(|y| y.se).fold(tau_scale, f64::min);
        let most = estimates.iter().map(|y| y.estimate.abs()).fold(tau_scale, f64::max);
        let points = quadrature::FINE.over((1e-6 * least).ln(), (10.0 * most).ln(), 400);
        let mut nodes = points.map(node).sorted_by(|a, b| a.tau.total_cmp(&b.tau)).collect_vec();
        let top = nodes.iter().map(|node| node.weight).fold(f64::MIN, f64::max);
        let total: f64 = nodes.iter().map(|node| (node.weight - top).exp()).sum();
        nodes.iter_mut().for_each(|node| node.weight = (node.weight - top).exp() / total);
        Self(nodes)
    }

    fn expected(&self, value: impl Fn(&Node) -> f64) -> f64 {
        self.0.iter().map(|node| node.weight * value(node)).sum()
    }

    /// The posterior mean and standard deviation of `mu`.
    pub fn mean_and_sd(&self) -> [f64; 2] {
        let mean = self.expected(|node| node.mean);
        [mean, self.expected(|node| node.variance + (node.mean - mean).powi(2)).sqrt()]
    }

    fn interval(&self, variance: impl Fn(&Node) -> f64) -> Interval {
        let ([centre, sd], total) = (self.mean_and_sd(), self.expected(&variance).sqrt());
        let below = |x: f64| self.expected(|n| normal::cdf((x - n.mean) / variance(n).sqrt()));
        let reach = 10.0 * (sd + total);
        Interval::of_quantiles(|share| {
            solve::root(|x| below(x) - share, centre - reach, centre + reach, 1e-9)
                .unwrap_or(f64::NAN)
        })
    }

    /// `mu`, the average effect.
    pub fn average(&self) -> Interval {
        self.interval(|node| node.variance)
    }

    /// A new trial's true effect.
    pub fn new_trial(&self) -> Interval {
        self.interval(|node| node.variance + node.tau * node.tau)
    }

    /// `tau`.
    pub fn heterogeneity(&self) -> Interval {
        let middles = self.0.iter().scan(0.0, |sum, node| {
            *sum += node.weight;
            Some((*sum - node.weight / 2.0, node.tau))
        });
        Interval::of_quantiles(|share| {
            let around = middles.clone().tuple_windows().find(|(_, above)| above.0 >= share);
            around.map_or(f64::NAN, |(a, b)| a.1 + (b.1 - a.1) * (share - a.0) / (b.0 - a.0))
        })
    }
}
