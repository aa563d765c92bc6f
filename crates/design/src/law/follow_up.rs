//! Integrals over time since randomisation, for a data cut in a given month.

use crate::model::{Enrolment, Mixture, Model};
use equipoise_numerics::quadrature::{COARSE, FINE};
use itertools::Itertools;

/// The follow-up of all patients at one data cut.
#[derive(Clone, Copy)]
pub struct FollowUp<'a> {
    pub model: &'a Model,
    pub enrolment: &'a Enrolment,
    /// The month of the cut.
    pub time: f64,
}

/// The expected state of a group of patients at one time since randomisation, control arm first.
pub struct Point {
    pub t: f64,
    pub at_risk: [f64; 2],
    /// The events in this node's share of the time axis.
    pub events: [f64; 2],
}

impl FollowUp<'_> {
    /// The patients who, but for their event, would be under observation `t` after randomisation.
    pub fn observed(&self, t: f64) -> f64 {
        self.enrolment.by(self.time - t) * self.model.retained(t)
    }

    /// Quadrature nodes and weights that break at every kink, and at `extra`.
    pub fn nodes(&self, group: &Mixture<'_>, extra: f64) -> Vec<(f64, f64)> {
        let entries = self.enrolment.rate.knots().chain([self.enrolment.end]);
        let mut breaks: Vec<f64> = (group.hazards().flat_map(|hazard| hazard.knots()))
            .chain(entries.map(|entry| self.time - entry))
            .chain([extra])
            .filter(|t| (0.0..=self.time).contains(t))
            .collect();
        breaks.sort_by(f64::total_cmp);
        breaks.dedup();
        let mut nodes = Vec::new();
        for (&start, &end) in breaks.iter().tuple_windows() {
            let fastest = group.hazards().map(|hazard| hazard.at(start)).fold(0.0, f64::max);
            let pace = fastest + self.model.dropout_hazard();
            let rule =
                if breaks.len() > 100 && pace * (end - start) < 0.2 { &COARSE } else { &FINE };
            // Panels widen as the integrand dies away, so a steep hazard needs few of them.
            let (mut from, mut width) = (start, (2.0 / pace).max(1e-12 * end));
            while from < end {
                let to = end.min(from + width);
                nodes.extend(rule.over(from, to, 1));
                (from, width) = (to, 1.5 * width);
            }
        }
        nodes
    }

    fn arm_sizes(&self, group: &Mixture<'_>, t: f64) -> [f64; 2] {
        let observed = self.observed(t) * group.share();
        self.model.allocation().map(|share| share * observed)
    }

    /// A group's expected risk sets and events over follow-up.
    pub fn points(&self, group: &Mixture<'_>, extra: f64) -> Vec<Point> {
        let point = |(t, dt): (f64, f64)| {
            let sizes = self.arm_sizes(group, t);
            let at_risk = [0, 1].map(|arm| sizes[arm] * group.survival(arm, t));
            Point { t, at_risk, events: [0, 1].map(|arm| sizes[arm] * group.density(arm, t) * dt) }
        };
        let points = self.nodes(group, extra).into_iter().map(point);
        points.filter(|point| point.at_risk.iter().all(|&n| n > 1e-100)).collect()
    }

    /// A group's expected events in each arm.
    pub fn events(&self, group: &Mixture<'_>) -> [f64; 2] {
        // Stratum by stratum, so that none is evaluated at the others' knots.
        let mut total = [0.0; 2];
        for stratum in group.0.iter().map(|&part| Mixture(vec![part])) {
            for (t, dt) in self.nodes(&stratum, 0.0) {
                let sizes = self.arm_sizes(&stratum, t);
                total = [0, 1].map(|arm| total[arm] + sizes[arm] * stratum.density(arm, t) * dt);
            }
        }
        total
    }
}
