//! The power of one endpoint at given bounds, by formula.

use crate::law::{Law, Statistic};
use crate::model::Kernel;
use crate::rules::Level;
use crate::schedule::Timeline;
use crate::sequential::{crossing, no_futility};
use equipoise_numerics::multinormal::{Interval, any_exceeds, probability};
use equipoise_numerics::normal;
use itertools::Itertools;

/// The lattice points for a multivariate normal probability, where one is needed.
#[derive(Clone, Copy)]
pub enum Precision {
    Bound = 2048,
    Power = 1024,
    /// For one of the many points of a curve or a prior.
    Sketch = 256,
}

/// The chance of a first rejection at each look.
#[derive(Clone, Debug)]
pub struct Power(pub Vec<f64>);

impl Power {
    /// The chance of a rejection at any look.
    pub fn total(&self) -> f64 {
        self.0.iter().sum::<f64>().clamp(0.0, 1.0)
    }

    /// The chance of a rejection by each look.
    pub fn cumulative(&self) -> Vec<f64> {
        (1..=self.0.len()).map(|looks| Self(self.0[..looks].to_vec()).total()).collect()
    }
}

impl Law {
    /// The mean of z at each look, if the benefit is the same throughout.
    pub fn mean_for(&self, benefit: f64) -> Vec<f64> {
        self.information.iter().map(|information| benefit * information.sqrt()).collect()
    }

    /// The mean of z with which to compute power. A one-look formula is carried over by the
    /// design's inflation factor, which itself depends on the power, so the two are iterated.
    fn sharpened_mean(&self, level: &Level, futility: &[f64]) -> Vec<f64> {
        let (Some(fixed), Some(last)) = (self.fixed, self.last()) else { return self.mean.clone() };
        let mean = |drift: f64| self.mean_for(drift / self.information[last].sqrt());
        let mut inflation = 1.0;
        for _ in 0..8 {
            let drift = fixed.drift(level.alpha, inflation);
            let power =
                crossing(&self.information, &mean(drift), futility, &level.efficacy).power();
            let one_look = normal::critical(level.alpha) + normal::quantile(power);
            // The ratio is 0/0 at no effect, and has no digits left at full power.
            let next =
                if one_look > 0.5 && power < 1.0 - 1e-9 { (drift / one_look).powi(2) } else { 1.0 };
            if (next - inflation).abs() < 1e-9 {
                break;
            }
            inflation = next.clamp(0.5, 3.0);
        }
        mean(fixed.drift(level.alpha, inflation))
    }
}

impl Timeline<'_> {
    /// An endpoint's power at one level, when the driving endpoint's futility bounds are obeyed.
    pub fn power(
        &self,
        e: usize,
        law: &Law,
        level: &Level,
        futility: &[f64],
        precision: Precision,
    ) -> Power {
        let none = no_futility(futility.len());
        if level.alpha == 0.0 {
            return Power(vec![0.0; futility.len()]);
        }
        let own = e == self.model.driver && !self.model.futility_on_log_rank();
        let inside = if own { futility } else { &none };
        let mean = law.sharpened_mean(level, inside);
        let mut power = crossing(&law.information, &mean, inside, &level.efficacy).efficacy;
        if law.parts.is_empty() && inside == futility {
            return Power(power);
        }

        // What is left needs the joint distribution of several statistics: MaxCombo's own power,
        // and the wins forgone when a different statistic stops the trial first.
        let mut statistics = self.statistics(e, law);
        let mut tests: Vec<Vec<(usize, f64)>> = vec![Vec::new(); futility.len()];
        for (variable, statistic) in statistics.iter().enumerate() {
            let k = statistic.look;
            let centre = law.parts.get(k).map_or(mean[k], |parts| parts[tests[k].len()]);
            tests[k].push((variable, level.efficacy[k] - centre));
        }
        let mut guards = Vec::new();
        for (statistic, centre) in self.futility_statistics(futility) {
            guards.push((statistic.look, statistics.len(), futility[statistic.look] - centre));
            statistics.push(statistic);
        }
        let correlation = self.correlation(&statistics);
        let points = precision as usize;
        let holds = |intervals: &[Interval]| probability(&correlation, intervals, points);
        let unrejected = |looks: usize| {
            tests[..looks].iter().flatten().map(|&(v, bound)| Interval::below(v, bound))
        };
        if !law.parts.is_empty() {
            for (k, power) in power.iter_mut().enumerate() {
                *power = any_exceeds(&correlation, &tests[k], &unrejected(k).collect_vec(), points);
            }
        }
        for (i, &(look, variable, bound)) in guards.iter().enumerate() {
            let mut stop = vec![Interval::below(variable, bound)];
            stop.extend(guards[..i].iter().map(|&(_, v, bound)| Interval::above(v, bound)));
            let still =
                |looks: usize| holds(&stop.iter().copied().chain(unrejected(looks)).collect_vec());
            for (k, (before, after)) in
                (look + 1..).zip((look + 1..=power.len()).map(still).tuple_windows())
            {
                power[k] = (power[k] - (before - after)).max(0.0);
            }
        }
        Power(power)
    }

    /// The statistic at each look that has a futility bound, and its mean.
    fn futility_statistics(&self, futility: &[f64]) -> Vec<(Statistic, f64)> {
        let endpoint = self.model.driver;
        let looks = (0..futility.len()).filter(|&k| futility[k].is_finite());
        if self.model.futility_on_log_rank() {
            let kernel = Kernel::LOG_RANK;
            let mean = |look: usize| self.moments(endpoint, kernel, self.times[look]).0;
            return looks
                .map(|look| (Statistic { endpoint, look, kernel: Some(kernel) }, mean(look)))
                .collect();
        }
        let law = self.law(endpoint);
        let statistics = self.statistics(endpoint, &law).into_iter();
        statistics.filter(|s| futility[s.look].is_finite()).map(|s| (s, law.mean[s.look])).collect()
    }
}
