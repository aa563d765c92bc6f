//! What to check before acting on a look.

use super::looks::Course;
use super::matching::counts_trigger;
use super::{Observed, Running};
use equipoise_trial::wording::short;
use itertools::Itertools;

/// A z this far on the side of harm is as often a slip of its sign.
const STRIKING: f64 = 1.0;
/// A z this many standard deviations from where it was expected is more often mistyped than real.
const LEAP: f64 = 5.0;

impl Running<'_> {
    pub(super) fn warnings(&self, course: &Course, observed: &Observed) -> Vec<String> {
        [
            self.of_matching(course, observed),
            self.of_counts(course, observed),
            self.of_leaps(),
            self.of_results(observed),
        ]
        .concat()
    }

    fn of_matching(&self, course: &Course, observed: &Observed) -> Vec<String> {
        let (mut said, so_far) = (Vec::new(), &course.planned_as[..course.observed]);
        let in_turn = so_far.iter().copied().eq(course
            .intended
            .iter()
            .take(so_far.len())
            .map(|look| Some(look.0)));
        let guessed = !counts_trigger(self.plan, course.endpoint) && course.intended.len() > 1;
        if observed.looks.is_empty() && (guessed || !in_turn) {
            let name = |k: &Option<usize>| {
                k.map_or("an unplanned look".to_owned(), |k| format!("planned look {}", k + 1))
            };
            said.push(format!(
                "The looks so far are taken as: {}. If that is wrong, number them with --looks.",
                so_far.iter().map(name).join("; ")
            ));
        }
        let last_interim = course.intended.iter().rev().nth(1).map(|look| look.0);
        let past_interims = |&k: &usize| {
            so_far[k].is_none() && so_far[..k].iter().flatten().last().copied() == last_interim
        };
        if let Some(k) = (0..self.now).find(past_interims) {
            said.push(format!(
                "Look {} is taken as an interim one, since another follows it. That is valid only \
                 if it was held as one, and not as the final look.",
                k + 1
            ));
        }
        let times = &self.sequence.spending_time;
        if let Some(k) = times[..times.len() - 1].iter().position(|&time| time >= 1.0) {
            said.push(format!(
                "Look {} spends all the alpha, so no later look can reject. If the protocol keeps \
                 some for later, give its --spending-time.",
                k + 1
            ));
        }
        said
    }

    fn of_counts(&self, course: &Course, observed: &Observed) -> Vec<String> {
        let (mut said, patients) = (Vec::new(), self.plan.schedule.enrolment.patients);
        let (latest, most) =
            (course.counts[self.now], course.intended.last().map_or(0.0, |look| look.1));
        if self.now + 1 == course.counts.len() && latest < 0.95 * most {
            said.push(format!(
                "The final look has {latest} of the {most} planned, and spends all the alpha that \
                 is left. That is valid only if the choice to end here did not depend on the \
                 results; if a look is still to come, add --interim."
            ));
        }
        if latest > observed.enrolled.map_or(patients, |enrolled| enrolled as f64) {
            said.push(format!(
                "{latest} is more than the {patients} patients of the design. Check the count."
            ));
        }
        match self.endpoint().survival() {
            None if most < patients => said.push(format!(
                "Counts here are of patients with an outcome, of whom the design expects {most} \
                 at the last look."
            )),
            Some(survival) if !survival.informed_by_events() && observed.information.is_empty() => {
                said.push(
                    "This test's information is taken from the design's assumptions. Give \
                     --information, from the observed variance, for the bounds that decide."
                        .to_owned(),
                );
            }
            _ => {}
        }
        said
    }

    /// Each z is held against the one before it, and the design's drift since.
    fn of_leaps(&self) -> Vec<String> {
        let law = &self.sequence.law;
        let leap = |(before, (k, z)): (Option<(usize, f64)>, (usize, f64))| {
            let (correlation, excess) = before.map_or((0.0, 0.0), |(j, z)| {
                ((law.information[j] / law.information[k]).sqrt(), z - law.mean[j])
            });
            let expected = law.mean[k] + correlation * excess;
            ((z - expected).abs() > LEAP * (1.0 - correlation.powi(2)).sqrt()).then(|| {
                format!(
                    "At look {}, z = {} is far from the {} that the design and any earlier look \
                     lead one to expect. Check the figures before acting.",
                    k + 1,
                    short(z, 2),
                    short(expected, 2)
                )
            })
        };
        let before = std::iter::once(None).chain(self.given().map(Some));
        before.zip(self.given()).find_map(leap).into_iter().collect()
    }

    fn of_results(&self, observed: &Observed) -> Vec<String> {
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
        let harmful =
            self.given().find(|own| own.1 <= -STRIKING).filter(|_| !observed.z.is_empty());
        said.extend(harmful.map(|(_, z)| {
            format!(
                "z = {z} means that the experimental arm did worse. A Cox model gives a negative z \
                 for benefit: if this one is such, change its sign."
            )
        }));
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
                short(self.alpha, 6)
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
        if let Some((k, _)) = self
            .given()
            .find(|&(k, z)| k < self.now && z <= self.futility[k])
            .filter(|_| !model.binding && !model.futility_on_log_rank())
        {
            said.push(format!(
                "The non-binding futility rule was met at look {}, and the trial went on.",
                k + 1
            ));
        }
        said
    }
}
