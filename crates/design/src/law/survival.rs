//! The mean and information of the time-to-event tests.

use super::follow_up::{FollowUp, Point};
use super::{Fixed, Law};
use crate::model::{Kernel, Mixture, Survival};
use crate::schedule::Timeline;
use equipoise_trial::{Method, Months, Test};

/// A Kaplan-Meier test is made only if each arm would have this many patients followed to its
/// horizon, were there no events.
const LEAST_FOLLOWED: f64 = 10.0;

impl Kernel {
    /// The time since randomisation at which the statistic's weight has a kink.
    pub(super) fn kink(self) -> f64 {
        match self {
            Self::Weighted(weight) => weight.level_from(),
            Self::Rmst(horizon) | Self::Milestone(horizon) => horizon,
        }
    }

    /// The statistic's weight on an event, seen as a weighted log-rank test. The Kaplan-Meier
    /// tests take that form when the arms are alike, which is close enough for a correlation.
    pub(super) fn weight(self, group: &Mixture<'_>, cut: FollowUp<'_>, t: f64) -> f64 {
        let shares = cut.model.allocation();
        let pooled = |f: &dyn Fn(usize) -> f64| shares[0] * f(0) + shares[1] * f(1);
        let survival = |t: f64| pooled(&|arm| group.survival(arm, t));
        match self {
            Self::Weighted(weight) => weight.at(survival(t), survival(t.min(weight.level_from()))),
            _ if t >= self.kink() => 0.0,
            _ => pooled(&|arm| self.influence(group, arm, t)) / (cut.observed(t) * survival(t)),
        }
    }

    /// How much a Kaplan-Meier summary falls for each unit of hazard at `t`.
    fn influence(self, group: &Mixture<'_>, arm: usize, t: f64) -> f64 {
        match self {
            Self::Rmst(horizon) => {
                group.restricted_mean(arm, horizon) - group.restricted_mean(arm, t)
            }
            _ => group.survival(arm, self.kink()),
        }
    }
}

impl Point {
    /// The experimental arm's share of the risk set, weighted by the null hazard ratio.
    fn share(&self, null: f64) -> f64 {
        null * self.at_risk[1] / (self.at_risk[0] + null * self.at_risk[1])
    }

    /// These events' part of the log-rank variance.
    pub(super) fn variance(&self, null: f64) -> f64 {
        (self.events[0] + self.events[1]) * self.share(null) * (1.0 - self.share(null))
    }
}

impl Timeline<'_> {
    /// The groups of patients within which a statistic compares the arms.
    pub(crate) fn groups(&self, endpoint: usize, kernel: Kernel) -> Vec<Mixture<'_>> {
        let stratified = self.model.endpoints[endpoint].survival().is_some_and(|s| s.stratified);
        match kernel {
            Kernel::Weighted(_) if stratified => self.curves.by_stratum(endpoint),
            _ => vec![self.curves.pooled(endpoint)],
        }
    }

    /// The first month in which a statistic can be used.
    fn ready(&self, kernel: Kernel) -> f64 {
        let (Kernel::Rmst(horizon) | Kernel::Milestone(horizon)) = kernel else { return 0.0 };
        let [control, experimental] = self.model.allocation();
        let needed = LEAST_FOLLOWED / (control.min(experimental) * self.model.retained(horizon));
        let enrolment = &self.schedule.enrolment;
        if needed > enrolment.patients {
            Months::LONGEST
        } else {
            horizon + enrolment.rate.reaching(needed)
        }
    }

    /// The mean of a statistic's z at a cut in month `time`, and its information.
    pub(crate) fn moments(&self, endpoint: usize, kernel: Kernel, time: f64) -> (f64, f64) {
        let (null, sign) =
            (self.model.endpoints[endpoint].null, self.model.endpoints[endpoint].sign);
        let cut = self.follow_up(time);
        let (mut total, mut variance) = (0.0, 0.0);
        let groups = self.groups(endpoint, kernel);
        if let Kernel::Weighted(_) = kernel {
            // Lakatos (1988), with the integrals in place of his Markov chain.
            for group in &groups {
                for point in cut.points(group, kernel.kink()) {
                    let weight = kernel.weight(group, cut, point.t);
                    let expected = (point.events[0] + point.events[1]) * point.share(null);
                    total += weight * (expected - point.events[1]);
                    variance += weight * weight * point.variance(null);
                }
            }
            return if variance > 0.0 {
                (-sign * total / variance.sqrt(), variance)
            } else {
                (0.0, 0.0)
            };
        }
        let (group, horizon) = (&groups[0], kernel.kink());
        for point in cut.points(group, horizon).iter().filter(|point| point.t < horizon) {
            let greenwood = |arm: usize| {
                (kernel.influence(group, arm, point.t) / point.at_risk[arm]).powi(2)
                    * point.events[arm]
            };
            variance += greenwood(0) + greenwood(1);
        }
        let difference = kernel.influence(group, 1, 0.0) - kernel.influence(group, 0, 0.0);
        if variance > 0.0 {
            (-sign * difference / variance.sqrt(), 1.0 / variance)
        } else {
            (0.0, 0.0)
        }
    }

    pub(super) fn survival_law(&self, e: usize, survival: &Survival) -> Law {
        let endpoint = &self.model.endpoints[e];
        let analysed = self.analysed_by_look(e);
        let by_events: Vec<f64> =
            analysed.iter().map(|events| events * self.model.information_per_event()).collect();
        if survival.method() != Method::Lakatos {
            // Schoenfeld (1981).
            let benefit = endpoint.benefit(endpoint.outcome.effect());
            let mean = by_events.iter().map(|information| benefit * information.sqrt()).collect();
            let last = self.times[(*endpoint.looks.end()).min(self.times.len() - 1)];
            let fixed =
                (survival.method() == Method::LachinFoulkes).then(|| self.lachin_foulkes(e, last));
            return Law {
                early: vec![false; analysed.len()],
                analysed,
                information: by_events,
                mean,
                fixed,
                parts: Vec::new(),
            };
        }
        let kernels = survival.kernels();
        let ready = self.ready(kernels[0]);
        let moments: Vec<Vec<(f64, f64)>> = (self.times.iter())
            .map(|&time| {
                kernels.iter().map(|&kernel| self.moments(e, kernel, time.max(ready))).collect()
            })
            .collect();
        let (mean, own): (Vec<f64>, Vec<f64>) = moments.iter().map(|look| look[0]).unzip();
        let information = if survival.informed_by_events() { by_events } else { own };
        let parts = match survival.test {
            Test::MaxCombo(_) => {
                moments.iter().map(|look| look.iter().map(|m| m.0).collect()).collect()
            }
            _ => Vec::new(),
        };
        let early =
            self.times.iter().map(|&time| time < ready || ready == Months::LONGEST).collect();
        Law { analysed, information, mean, early, fixed: None, parts }
    }

    /// Lachin and Foulkes (1986): the log hazard ratio has the variance `1/d0 + 1/d1`, with the
    /// null's events those of hazards that have the alternative's average.
    fn lachin_foulkes(&self, e: usize, time: f64) -> Fixed {
        let (endpoint, ratio) = (&self.model.endpoints[e], self.model.ratio);
        let effect = endpoint.outcome.effect();
        let averaged = (1.0 + effect * ratio) / (1.0 + endpoint.null * ratio);
        let error = |factors: [f64; 2]| {
            let information = |&(share, arms): &(f64, &[crate::model::Piecewise; 2])| {
                let scaled = factors.map(|factor| arms[0].scaled(factor));
                let events = self.follow_up(time).events(&Mixture(vec![(share, &scaled)]));
                1.0 / (1.0 / events[0] + 1.0 / events[1])
            };
            self.curves.pooled(e).0.iter().map(information).sum::<f64>().sqrt().recip()
        };
        Fixed::TwoErrors {
            benefit: endpoint.benefit(effect),
            null: error([averaged, averaged * endpoint.null]),
            alternative: error([1.0, effect]),
        }
    }
}
