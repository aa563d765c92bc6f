//! Other truths: the model with one assumption changed.

use super::{Course, Curves, Endpoint, Measure, Model, Outcome, Piecewise, Survival, Switching};
use equipoise_trial::{Problem, Scenario};

impl Endpoint {
    /// Sets the effect: the last hazard ratio, a rate ratio or a difference.
    pub fn set_effect(&mut self, effect: f64) {
        match &mut self.outcome {
            Outcome::TimeToEvent(survival) => survival.set_ratio(effect, survival.delay()),
            Outcome::Measured { measure, .. } => match measure {
                Measure::Binary { control, difference } => {
                    *difference = (*control + effect).clamp(0.0, 1.0) - *control;
                }
                Measure::Continuous { difference, .. } => *difference = effect,
                Measure::Count { ratio, .. } => *ratio = effect,
            },
        }
    }

    /// Makes the null hypothesis true, at its boundary. Switching to a treatment that is inferior
    /// by the margin hides that inferiority, so it is kept; against superiority it has no effect.
    pub fn nullify(&mut self) {
        let dilutes = self.is_noninferiority();
        match &mut self.outcome {
            Outcome::TimeToEvent(survival) => {
                survival.ratio = Piecewise::constant(self.null);
                survival.strata.iter_mut().for_each(|course| course.ratio = survival.ratio.clone());
                (survival.cure.1, survival.average_ratio) = (None, None);
                survival.switching =
                    survival.switching.filter(|_| dilutes).map(|s| Switching { ratio: None, ..s });
            }
            Outcome::Measured { .. } => self.set_effect(self.null),
        }
    }

    /// Whether the null hypothesis holds: no stratum has any benefit at any time.
    pub fn is_null(&self) -> bool {
        let none = |effect: f64| self.benefit(effect) <= 1e-12;
        self.survival().map_or(none(self.outcome.effect()), |survival| {
            let mut pieces = survival.strata.iter().flat_map(|course| course.ratio.pieces());
            let cure_gain =
                survival.cure.1.map_or(0.0, |cure| self.sign * (survival.cure.0 - cure));
            pieces.all(|piece| none(piece.value)) && cure_gain <= 0.0
        })
    }
}

impl Survival {
    /// Sets the [`Survival::effect`], and the delay before the effect. Strata move in proportion.
    pub fn set_ratio(&mut self, last: f64, delay: f64) {
        let (own, shift) = (self.effect(), delay - self.delay());
        let moves_whole = self.average_ratio.is_some();
        self.average_ratio = self.average_ratio.and(Some(last));
        let change = |ratio: &Piecewise| {
            let (waits, pieces) = match ratio.pieces() {
                [first, rest @ ..] if first.value == 1.0 && !rest.is_empty() => {
                    (rest[0].start, rest)
                }
                all => (0.0, all),
            };
            let value = |i: usize| match pieces[i].value {
                value if moves_whole || i + 1 == pieces.len() => last * (value / own),
                value => value,
            };
            let onset = (waits + shift).max(0.0);
            let moved = (0..pieces.len()).map(|i| (pieces[i].start - waits + onset, value(i)));
            Piecewise::new([(0.0, 1.0)].into_iter().chain(moved))
        };
        self.strata.iter_mut().for_each(|course| course.ratio = change(&course.ratio));
        self.ratio = change(&self.ratio);
    }

    /// What a new hazard ratio does not replace, in words.
    pub fn beside_ratio(&self) -> Option<&'static str> {
        let steps = self.ratio.pieces().iter().filter(|piece| piece.value != 1.0).count();
        let is_own = |course: &Course| course.ratio.last().value != self.ratio.last().value;
        if self.cure.1.is_some_and(|cure| cure != self.cure.0) {
            Some("acts on patients who are not cured, and the cure fractions stay")
        } else if self.strata.iter().any(is_own) {
            Some("is the endpoint's own, and those of the strata move in proportion")
        } else if self.average_ratio.is_some() {
            Some("is the average over time, and the whole course moves in proportion")
        } else {
            (steps > usize::from(self.effect() != 1.0))
                .then_some("is the last step's, and the earlier steps stay")
        }
    }

    /// Gives every stratum this control hazard and hazard ratio.
    pub fn set_course(&mut self, [control, ratio]: [Piecewise; 2]) {
        self.strata.fill(Course { uncured: control, ratio: ratio.clone() });
        (self.ratio, self.average_ratio) = (ratio, None);
    }

    /// Makes every control patient's event take `factor` times as long.
    pub fn slow(&mut self, factor: f64) {
        self.strata.iter_mut().for_each(|course| course.uncured = course.uncured.slowed(factor));
    }
}

impl Model {
    /// The index of the endpoint with this name, or the driver's for none.
    pub fn endpoint_named(&self, name: Option<&str>) -> Result<usize, Problem> {
        let names: Vec<&str> = self.endpoints.iter().map(|e| e.name.as_str()).collect();
        name.map_or(Ok(self.driver), |name| crate::read::position("endpoint", name, &names))
    }

    /// The model under a scenario. A problem's key is the scenario's own.
    pub fn under(&self, scenario: &Scenario) -> Result<Self, Problem> {
        let e = self.endpoint_named(scenario.endpoint.as_deref()).map_err(|p| p.at("endpoint"))?;
        let mut left = scenario.clone();
        let mut model = self.clone();
        model.dropout = scenario.dropout.unwrap_or(self.dropout);
        match &mut model.endpoints[e].outcome {
            Outcome::TimeToEvent(survival) => {
                let last = left.hazard_ratio.take().map_or(survival.effect(), |r| r.0);
                survival.set_ratio(last, left.delay.take().map_or(survival.delay(), |d| d.0));
                if let Some(median) = left.control_median.take() {
                    survival.slow(self.stretch_to(e, median.0)?);
                }
                if let Some(switching) = &mut survival.switching {
                    switching.share = left.switching_share.take().map_or(switching.share, |s| s.0);
                }
                if let Some(test) = left.test.take() {
                    survival.test = test;
                }
            }
            Outcome::Measured { measure: Measure::Binary { control, difference }, .. } => {
                let rate = left.experimental_rate.take().map_or(*control + *difference, |r| r.0);
                *control = left.control_rate.take().map_or(*control, |r| r.0);
                *difference = rate - *control;
            }
            Outcome::Measured { measure: Measure::Continuous { difference, sd }, .. } => {
                *difference = left.difference.take().map_or(*difference, |d| d.0);
                *sd = left.sd.take().map_or(*sd, |sd| sd.0);
            }
            Outcome::Measured { measure: Measure::Count { ratio, overdispersion, .. }, .. } => {
                *ratio = left.rate_ratio.take().map_or(*ratio, |r| r.0);
                *overdispersion = left.overdispersion.take().map_or(*overdispersion, |k| k.0);
            }
        }
        (left.accrual_speed, left.dropout) = (None, None);
        crate::read::nothing_left(&left, &self.endpoints[e].name)?;
        crate::read::check_model(&model).map_err(|problem| problem.at(""))?;
        Ok(model)
    }

    /// The model if no patient switched treatment.
    pub fn without_switching(&self) -> Self {
        let mut model = self.clone();
        for endpoint in &mut model.endpoints {
            if let Outcome::TimeToEvent(survival) = &mut endpoint.outcome {
                survival.switching = None;
            }
        }
        model
    }

    /// An endpoint's control median, were none to switch.
    pub fn control_median(&self, endpoint: usize) -> Option<f64> {
        Curves::of(&self.without_switching()).pooled(endpoint).median(0)
    }

    /// The factor on time that gives an endpoint's control arm this median.
    fn stretch_to(&self, endpoint: usize, median: f64) -> Result<f64, Problem> {
        let now = self.control_median(endpoint).filter(|_| median > 0.0);
        now.map(|now| median / now).ok_or_else(|| {
            let mend =
                "Give a median above zero, for a control arm in which over half have the event.";
            Problem::new("control_median", "the control arm cannot have this median", mend)
        })
    }
}
