//! What the rules say of the results so far, and what may be claimed after a stop.

use super::{Decision, Inference, Observation, Running};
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

    pub(super) fn given(&self) -> impl Iterator<Item = (usize, f64)> {
        self.z.iter().enumerate().filter_map(|(k, z)| Some((k, (*z)?)))
    }

    pub(super) fn observations(&self) -> Vec<Observation> {
        let observation = |(k, z): (usize, f64)| {
            let benefit = |z: f64| z / self.sequence.law.information[k].sqrt();
            let repeated =
                self.interval([-1.0, 1.0].map(|side| Some(benefit(z + side * self.efficacy[k]))));
            Observation {
                look: k + 1,
                z: Some(z),
                estimate: self.endpoint().estimate(benefit(z)),
                repeated_lower: repeated.map(|ends| ends[0]),
                repeated_upper: repeated.map(|ends| ends[1]),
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
            p_one_sided: if two_sided { benefit.min(harm) } else { benefit },
            p_value: (2.0 * benefit.min(harm)).min(1.0),
            estimate: stopped.benefit_at(0.5).and_then(|benefit| self.endpoint().estimate(benefit)),
            lower: interval.map(|interval| interval[0]),
            upper: interval.map(|interval| interval[1]),
            level: 1.0 - 2.0 * self.alpha,
        }
    }
}
