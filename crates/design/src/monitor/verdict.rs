//! What the rules say of the results so far, and what may be claimed after a stop.

use super::{Decision, Inference, Observation, Observed, Running};
use crate::model::Endpoint;
use crate::sequential::{Stopped, no_futility};

impl Running<'_> {
    pub(super) fn endpoint(&self) -> &Endpoint {
        &self.plan.model.endpoints[self.sequence.endpoint]
    }

    /// Two benefits as estimates, the lower first.
    fn interval(&self, benefits: [Option<f64>; 2]) -> Option<[f64; 2]> {
        let [a, b] = benefits.map(|benefit| self.endpoint().estimate(benefit?));
        Some([a?.min(b?), a?.max(b?)])
    }

    fn given(&self) -> impl Iterator<Item = (usize, f64)> {
        self.z.iter().enumerate().filter_map(|(k, z)| Some((k, (*z)?)))
    }

    pub(super) fn observations(&self) -> Vec<Observation> {
        let observation = |(k, z): (usize, f64)| {
            let benefit = |z: f64| z / self.sequence.law.information[k].sqrt();
            Observation {
                look: k + 1,
                z: Some(z),
                estimate: self.endpoint().estimate(benefit(z)),
                repeated_interval: self
                    .interval([-1.0, 1.0].map(|side| Some(benefit(z + side * self.efficacy[k])))),
            }
        };
        self.given().map(observation).collect()
    }

    /// The first look at which the trial had to end, with its z and the reason.
    pub(super) fn ended_early(&self) -> Option<(usize, f64, Decision)> {
        self.given().find_map(|(k, z)| match z {
            _ if z >= self.efficacy[k] => Some((k, z, Decision::Reject)),
            _ if self.endpoint().two_sided && -z >= self.efficacy[k] => {
                Some((k, z, Decision::RejectForHarm))
            }
            _ if z <= self.binding()[k] => Some((k, z, Decision::StopForFutility)),
            _ => None,
        })
    }

    /// The futility bounds that must be obeyed.
    pub(super) fn binding(&self) -> Vec<f64> {
        if self.plan.model.binding {
            self.futility.clone()
        } else {
            no_futility(self.futility.len())
        }
    }

    pub(super) fn verdict(&self) -> (Option<Decision>, Option<Inference>) {
        let Some(latest) = self.z[self.now] else { return (None, None) };
        let futile = !self.plan.model.futility_on_log_rank() && latest <= self.futility[self.now];
        let (look, z, decision) = match self.ended_early() {
            Some(end) => end,
            None if self.now + 1 == self.efficacy.len() => {
                (self.now, latest, Decision::NotRejected)
            }
            None if futile => (self.now, latest, Decision::StopForFutility),
            None => return (Some(Decision::Continue), None),
        };
        (Some(decision), self.sequence.law.parts.is_empty().then(|| self.inference(look, z)))
    }

    fn inference(&self, look: usize, z: f64) -> Inference {
        let two_sided = self.endpoint().two_sided;
        let lower = if two_sided {
            self.efficacy.iter().map(|bound| -bound).collect()
        } else {
            self.binding()
        };
        let information = &self.sequence.law.information[..=look];
        let stopped = Stopped { information, lower: &lower, upper: &self.efficacy, z };
        // The tail towards harm is the same sum with the axis turned over, which keeps its digits.
        let [up, down] = [&lower, &self.efficacy]
            .map(|bounds| bounds.iter().map(|bound| -bound).collect::<Vec<_>>());
        let harm = Stopped { information, lower: &down, upper: &up, z: -z }.p_value(0.0);
        let benefit = stopped.p_value(0.0);
        let interval = self.interval([self.alpha, 1.0 - self.alpha].map(|p| stopped.benefit_at(p)));
        Inference {
            look: look + 1,
            one_sided_p: if two_sided { benefit.min(harm) } else { benefit },
            two_sided_p: (2.0 * benefit.min(harm)).min(1.0),
            estimate: stopped.benefit_at(0.5).and_then(|benefit| self.endpoint().estimate(benefit)),
            lower: interval.map(|interval| interval[0]),
            upper: interval.map(|interval| interval[1]),
            level: 1.0 - 2.0 * self.alpha,
        }
    }

    pub(super) fn warnings(&self, observed: &Observed) -> Vec<String> {
        let (mut said, model) = (Vec::new(), &self.plan.model);
        if observed.z.is_empty() && self.z[self.now].is_some() {
            said.push(
                "z is approximated from the estimate and the design's variance. Near a bound, \
                 decide on the planned test's own z."
                    .to_owned(),
            );
        } else if self.endpoint().survival().is_none()
            && observed.information.is_empty()
            && !observed.z.is_empty()
        {
            said.push(
                "Estimates and intervals use the variance that the design assumed. If the data \
                 show another, give --information."
                    .to_owned(),
            );
        }
        if let Some((k, ..)) = self.ended_early().filter(|end| end.0 < self.now) {
            said.push(format!(
                "A bound that ends the trial was already crossed at look {}; the decision and the \
                 inference are those of that look.",
                k + 1
            ));
        }
        if self.endpoint().alpha == 0.0 {
            said.push(format!(
                "{} has no alpha of its own. These bounds hold only once other endpoints have \
                 passed it {}.",
                self.endpoint().name,
                crate::wording::short(self.alpha, 6)
            ));
        }
        if model.futility_on_log_rank() && self.futility[self.now].is_finite() {
            said.push(
                "The futility rule is on the plain log-rank z, not on this test's: compare that z \
                 with the futility bound yourself."
                    .to_owned(),
            );
        }
        if !self.sequence.law.parts.is_empty() {
            said.push(
                "MaxCombo's bound is on its largest z, and the nominal p is that of one z, not \
                 MaxCombo's own. The largest z alone gives neither conditional power nor an \
                 adjusted p-value."
                    .to_owned(),
            );
        }
        if self.endpoint().survival().is_some_and(|s| s.delay() > 0.0)
            && self.z[self.now].is_some()
            && self.now + 1 < self.efficacy.len()
            && self.ended_early().is_none()
        {
            said.push(
                "The design expects a delayed effect, so the trend so far understates it. Do not \
                 stop on the conditional power on trend alone."
                    .to_owned(),
            );
        }
        said
    }
}
