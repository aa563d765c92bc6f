//! The decision rules of a design: every bound, at every alpha that an endpoint may be given.

use crate::law::{Law, Statistic};
use crate::model::{Futility, Threshold};
use crate::power::Precision;
use crate::schedule::Timeline;
use crate::sequential::{self, BetaSpending, Bounds, no_futility, spent};
use equipoise_numerics::multinormal::{self, Interval};
use equipoise_numerics::{normal, solve};
use equipoise_trial::Spending;

/// The bounds of a whole design.
#[derive(Clone, Debug)]
pub struct Rules {
    /// The driving endpoint's futility bounds, which stop the trial.
    pub futility: Vec<f64>,
    /// For each endpoint, its bounds at each alpha, its own first.
    pub levels: Vec<Vec<Level>>,
    /// With beta spending, the alternative under which it is spent.
    pub alternative: Option<Alternative>,
}

/// One endpoint's efficacy bounds at one alpha.
#[derive(Clone, Debug)]
pub struct Level {
    pub alpha: f64,
    pub efficacy: Vec<f64>,
}

/// The alternative of a beta-spending design: the assumed mean of z times `factor` has power
/// `1 - beta` exactly.
#[derive(Clone, Copy, Debug)]
pub struct Alternative {
    pub beta: f64,
    pub factor: f64,
}

impl Rules {
    /// The bounds at every alpha.
    pub fn of(timeline: &Timeline<'_>) -> Self {
        Self::at(timeline, |endpoint| timeline.model.alpha_levels(endpoint))
    }

    /// The bounds at some alphas only.
    pub fn at(timeline: &Timeline<'_>, alphas: impl Fn(usize) -> Vec<f64>) -> Self {
        let model = timeline.model;
        let driver = Sequence::planned(timeline, model.driver);
        let alternative = driver.alternative();
        let futility = driver.futility(alternative);
        let levels = |e: usize| {
            let alphas = alphas(e);
            let other =
                (e != model.driver && !alphas.is_empty()).then(|| Sequence::planned(timeline, e));
            let sequence = other.as_ref().unwrap_or(&driver);
            let level = |alpha: f64| Level { alpha, efficacy: sequence.efficacy(alpha, &futility) };
            alphas.into_iter().map(level).collect()
        };
        Self { levels: (0..model.endpoints.len()).map(levels).collect(), futility, alternative }
    }

    /// An endpoint's bounds at the level nearest to `alpha`.
    pub fn level(&self, endpoint: usize, alpha: f64) -> &Level {
        let levels = &self.levels[endpoint];
        &levels[levels.partition_point(|level| level.alpha < alpha - 1e-9).min(levels.len() - 1)]
    }
}

/// One endpoint's statistics in turn, with the spending time of each.
#[derive(Clone)]
pub struct Sequence<'a> {
    pub timeline: &'a Timeline<'a>,
    pub endpoint: usize,
    pub law: Law,
    pub spending_time: Vec<f64>,
    /// The planned look whose rules each look follows; `None` for an unplanned one.
    pub planned_as: Vec<Option<usize>>,
    /// The information of each planned look.
    pub planned_information: Vec<f64>,
}

impl<'a> Sequence<'a> {
    /// As planned: each look spends by its share of the endpoint's own final information.
    pub fn planned(timeline: &'a Timeline<'a>, endpoint: usize) -> Self {
        let law = timeline.law(endpoint);
        let planned_as = (0..law.information.len()).map(Some).collect();
        let (spending_time, planned_information) = (law.fractions(), law.information.clone());
        Self { timeline, endpoint, law, spending_time, planned_as, planned_information }
    }

    /// The alpha spent by each look.
    pub fn alpha_spent(&self, alpha: f64) -> Vec<f64> {
        let endpoint = &self.timeline.model.endpoints[self.endpoint];
        let first = match *endpoint.looks.start() {
            0 => 0,
            first => self.planned_as.iter().take_while(|&&look| look < Some(first)).count(),
        };
        let by = |(k, &t): (usize, &f64)| match k < first {
            true => 0.0,
            false => spent(endpoint.spending, alpha, t),
        };
        self.spending_time.iter().enumerate().map(by).collect()
    }

    /// The efficacy bounds at `alpha`. The driver's `futility` matters only if it binds.
    pub fn efficacy(&self, alpha: f64, futility: &[f64]) -> Vec<f64> {
        let model = self.timeline.model;
        let drives = self.endpoint == model.driver;
        if let Some(bounds) = model.stated_bounds.as_ref().filter(|_| drives) {
            return bounds.clone();
        }
        if !self.law.parts.is_empty() {
            return self.maxcombo_bounds(alpha);
        }
        let none = no_futility(self.spending_time.len());
        let binding = if drives && model.binding { futility } else { &none };
        sequential::efficacy_bounds(&self.law.information, &self.alpha_spent(alpha), binding)
    }

    /// Bounds on the largest z, from the joint distribution of all weights at all looks.
    fn maxcombo_bounds(&self, alpha: f64) -> Vec<f64> {
        let statistics = self.timeline.statistics(self.endpoint, &self.law);
        let correlation = self.timeline.correlation(&statistics);
        let mut bounds = vec![f64::INFINITY; self.spending_time.len()];
        let (mut passed, mut before) = (Vec::new(), 0.0);
        for (k, total) in self.alpha_spent(alpha).into_iter().enumerate() {
            let parts: Vec<usize> =
                (0..statistics.len()).filter(|&v| statistics[v].look == k).collect();
            if parts.is_empty() || total - before < 1e-300 {
                continue;
            }
            let gap = |z: f64| {
                let at: Vec<_> = parts.iter().map(|&v| (v, z)).collect();
                let chance =
                    multinormal::any_exceeds(&correlation, &at, &passed, Precision::Bound as usize);
                normal::critical(chance.max(1e-305)) - normal::critical(total - before)
            };
            let bonferroni = normal::critical((total - before) / parts.len() as f64);
            let lowest = normal::critical(total) - 0.1;
            bounds[k] = solve::root(gap, lowest, bonferroni + 0.01, 1e-5).unwrap_or(bonferroni);
            passed.extend(parts.iter().map(|&v| Interval::below(v, bounds[k])));
            before = total;
        }
        bounds
    }

    fn own_alpha(&self) -> f64 {
        self.timeline.model.sizing_alpha(self.endpoint)
    }

    fn ignoring_futility(&self) -> Vec<f64> {
        self.efficacy(self.own_alpha(), &no_futility(self.spending_time.len()))
    }

    fn with_beta<T>(&self, spending: Spending, beta: f64, f: impl Fn(&BetaSpending<'_>) -> T) -> T {
        let beta: Vec<f64> = self.spending_time.iter().map(|&t| spent(spending, beta, t)).collect();
        let efficacy = (!self.timeline.model.binding).then(|| self.ignoring_futility());
        f(&BetaSpending {
            information: &self.law.information,
            alpha: &self.alpha_spent(self.own_alpha()),
            beta: &beta,
            shape: &self.law.mean,
            efficacy: efficacy.as_deref(),
        })
    }

    /// Beta is that of the wanted power or, with none stated, the one that the design turns out
    /// to have.
    fn alternative(&self) -> Option<Alternative> {
        let model = self.timeline.model;
        let Futility::Spending(spending) = model.futility else { return None };
        let design = |beta: f64| {
            self.with_beta(spending, beta, |design| design.factor().map(|f| (f, design.bounds(f))))
        };
        let excess = |z: f64| {
            design(normal::tail(z)).map_or(f64::NAN, |(_, Bounds { efficacy, futility })| {
                let level = Level { alpha: self.own_alpha(), efficacy };
                let power = self.timeline.power(
                    self.endpoint,
                    &self.law,
                    &level,
                    &futility,
                    Precision::Power,
                );
                power.total() - normal::cdf(z)
            })
        };
        let beta = model.endpoints[self.endpoint].wanted_power.map_or_else(
            || {
                let (low, high) = (0.5 - normal::critical(self.own_alpha()), 4.0);
                let end = || if excess(high) > 0.0 { high } else { low };
                normal::tail(solve::root(excess, low, high, 1e-7).unwrap_or_else(end))
            },
            |power| 1.0 - power,
        );
        design(beta).map(|(factor, _)| Alternative { beta, factor })
    }

    /// The driving endpoint's futility bounds.
    pub fn futility(&self, alternative: Option<Alternative>) -> Vec<f64> {
        let mut bounds = no_futility(self.spending_time.len());
        match (&self.timeline.model.futility, alternative) {
            (Futility::Spending(spending), Some(Alternative { beta, factor })) => {
                bounds = self.with_beta(*spending, beta, |design| design.bounds(factor).futility);
            }
            (Futility::Spending(_), None) => {}
            (Futility::Rules(rules), _) => {
                for &(look, threshold) in rules {
                    let held = self.planned_as.iter().position(|&planned| planned == Some(look));
                    if let Some(k) = held.filter(|&k| {
                        Some(k) < self.law.last() && self.futility_information(k) > 0.0
                    }) {
                        bounds[k] = self.z_of(threshold, k);
                    }
                }
            }
        }
        bounds
    }

    /// The information of the statistic on which futility is judged at look `k`.
    pub fn futility_information(&self, k: usize) -> f64 {
        match self.timeline.model.futility_on_log_rank() {
            true => self.law.analysed[k] * self.timeline.model.information_per_event(),
            false => self.law.information[k],
        }
    }

    /// The looks up to `k`, and then the planned ones: what was known when look `k` was made.
    fn as_known_at(&self, k: usize) -> Self {
        let mut known = self.clone();
        known.law.information.truncate(k + 1);
        known.spending_time.truncate(k + 1);
        known.planned_as.truncate(k + 1);
        let total = self.planned_information.iter().copied().fold(0.0, f64::max);
        let later = self
            .planned_information
            .iter()
            .enumerate()
            .filter(|(look, _)| Some(*look) > self.planned_as[k]);
        for (look, &information) in later {
            let adds = information > self.law.information[k];
            known.law.information.push(if adds { information } else { 0.0 });
            known.spending_time.push(self.spending_time[k].max(information / total));
            known.planned_as.push(Some(look));
        }
        known
    }

    fn z_of(&self, threshold: Threshold, k: usize) -> f64 {
        match threshold {
            Threshold::Z(z) => z,
            Threshold::Effect(effect) => {
                let benefit = self.timeline.model.endpoints[self.endpoint].benefit(effect);
                // Adding zero turns a bound of -0 into 0.
                benefit * self.futility_information(k).sqrt() + 0.0
            }
            Threshold::ConditionalPower(least) => {
                let known = self.as_known_at(k);
                let (information, efficacy) = (&known.law.information, known.ignoring_futility());
                let bounds: [&[f64]; 2] = [&no_futility(efficacy.len()), &efficacy];
                let trend = |z: f64| known.law.mean_for(z / information[k].sqrt());
                let gap = |z: f64| {
                    sequential::conditional_power(information, &trend(z), bounds, k, z) - least
                };
                solve::root(gap, -10.0, 10.0, 1e-8).unwrap_or(f64::NEG_INFINITY)
            }
        }
    }
}

impl Timeline<'_> {
    /// Every z of an endpoint's test, look by look.
    pub(crate) fn statistics(&self, endpoint: usize, law: &Law) -> Vec<Statistic> {
        let kernels = match self.model.endpoints[endpoint].survival() {
            Some(survival) => survival.kernels().into_iter().map(Some).collect(),
            None => vec![None],
        };
        let looks = (0..law.information.len()).filter(|&look| law.information[look] > 0.0);
        looks
            .flat_map(|look| {
                kernels.iter().map(move |&kernel| Statistic { endpoint, look, kernel })
            })
            .collect()
    }
}
