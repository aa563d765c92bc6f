//! The recursive integration of Armitage, McPherson and Rowe (1969).
//!
//! It works on z less its mean, so the mean may follow any path, as under a delayed effect.

use equipoise_numerics::{normal, quadrature::FINE};

/// The trials still running after some look: where their centred z lies, and with what mass.
pub(super) struct Running {
    information: f64,
    points: Vec<(f64, f64)>,
    /// The mean and standard deviation of the centred z, had no trial stopped.
    unstopped: (f64, f64),
}

impl Running {
    /// Every trial, before its first look.
    pub fn start() -> Self {
        Self::from(0.0, 0.0)
    }

    /// One trial, whose centred z is known at some information.
    fn from(information: f64, z: f64) -> Self {
        Self { information, points: vec![(z, 1.0)], unstopped: (z, 0.0) }
    }

    /// The regression of the centred z at `information` on the present one: slope and residual.
    fn step(&self, information: f64) -> (f64, f64) {
        let kept = self.information / information;
        (kept.sqrt(), (1.0 - kept).max(1e-6).sqrt())
    }

    /// The chance of running on to `information` and lying above `bound` there.
    pub fn above(&self, information: f64, bound: f64) -> f64 {
        let (slope, sd) = self.step(information);
        self.points.iter().map(|(z, mass)| mass * normal::tail((bound - slope * z) / sd)).sum()
    }

    /// The chance of running on to `information` and lying below `bound` there.
    pub fn below(&self, information: f64, bound: f64) -> f64 {
        let (slope, sd) = self.step(information);
        self.points.iter().map(|(z, mass)| mass * normal::cdf((bound - slope * z) / sd)).sum()
    }

    /// Passes look `k`, keeping the trials between its centred bounds.
    pub fn pass(&mut self, information: &[f64], k: usize, lower: f64, upper: f64) {
        let Some(next) = information[k + 1..].iter().find(|&&later| later > 0.0) else { return };
        let (slope, sd) = self.step(information[k]);
        let (centre, spread) = (slope * self.unstopped.0, (slope * self.unstopped.1).hypot(sd));
        // A finite bound is followed further out, since the next may spend a minute alpha.
        let reach = |bound: f64| spread * if bound.is_finite() { 12.0 } else { 7.5 };
        let (from, to) = (lower.max(centre - reach(lower)), upper.min(centre + reach(upper)));
        let onward = (next / information[k] - 1.0).max(1e-6).sqrt();
        let panels = ((to - from) / (2.5 * sd.min(onward))).ceil().clamp(0.0, 2000.0) as usize;
        let density = |x: f64| -> f64 {
            let near = |limit: f64| self.points.partition_point(|p| slope * p.0 < limit);
            let sources = &self.points[near(x - 13.0 * sd)..near(x + 13.0 * sd)];
            sources.iter().map(|(z, mass)| mass * normal::density((x - slope * z) / sd)).sum()
        };
        let points = FINE.over(from, to, panels).map(|(x, w)| (x, w * density(x) / sd)).collect();
        *self = Self { information: information[k], points, unstopped: (centre, spread) };
    }

    fn run(
        mut self,
        first: usize,
        information: &[f64],
        mean: &[f64],
        bounds: [&[f64]; 2],
    ) -> Crossing {
        let mut crossing = Crossing { efficacy: vec![0.0; information.len()] };
        for k in (first..information.len()).filter(|&k| information[k] > 0.0) {
            let upper = bounds[1][k] - mean[k];
            let lower = upper.min(bounds[0][k] - mean[k]);
            crossing.efficacy[k] = self.above(information[k], upper);
            self.pass(information, k, lower, upper);
        }
        crossing
    }
}

/// The chance of stopping for efficacy at each look.
#[derive(Clone, Debug)]
pub struct Crossing {
    pub efficacy: Vec<f64>,
}

impl Crossing {
    /// The chance of crossing any efficacy bound.
    pub fn power(&self) -> f64 {
        self.efficacy.iter().sum::<f64>().min(1.0)
    }
}

/// Where a trial wins, when z has the given mean at each look.
pub fn crossing(information: &[f64], mean: &[f64], futility: &[f64], efficacy: &[f64]) -> Crossing {
    Running::start().run(0, information, mean, [futility, efficacy])
}

/// The chance of crossing a later efficacy bound, given `z` at look `look`. The futility bounds
/// come first in `bounds`.
pub fn conditional_power(
    information: &[f64],
    mean: &[f64],
    bounds: [&[f64]; 2],
    look: usize,
    z: f64,
) -> f64 {
    let now = Running::from(information[look], z - mean[look]);
    now.run(look + 1, information, mean, bounds).power()
}
