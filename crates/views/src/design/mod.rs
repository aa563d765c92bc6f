//! The design report: the decision first, then what it rests on.

mod assumptions;
mod bounds;
mod characteristics;
mod charts;
mod decision;
mod outcomes;
mod protocol;
mod rules;
mod sensitivity;
mod single_arm;

use crate::words::{self, method_name};
use equipoise_design::model::Endpoint;
use equipoise_design::result::{DesignResult, EndpointResult};
use equipoise_design::{Basis, Design, Plan};
use equipoise_report::Document;
use equipoise_trial::Trial;
use itertools::Itertools;

/// A two-arm design, with the file that states it.
struct View<'a> {
    trial: &'a Trial,
    plan: &'a Plan,
    result: &'a DesignResult,
}

/// The report of a design that was checked from `seed`.
pub fn design(trial: &Trial, design: &Design, seed: u64) -> Document {
    let (mut document, result) =
        (words::document(trial, "Statistical design synopsis"), &design.result);
    match &design.basis {
        Basis::SingleArm(basis) => single_arm::report(&mut document, basis, result),
        Basis::TwoArm(plan) => {
            let view = View { trial, plan, result };
            view.decision(&mut document);
            view.assumptions(&mut document);
            view.bounds(&mut document);
            view.characteristics(&mut document);
            sensitivity::section(&mut document, result, view.driver());
            view.protocol(&mut document);
            view.open_points(&mut document);
            view.methods(&mut document);
        }
    }
    document.note(words::seed_note(seed));
    document
}

impl View<'_> {
    fn driver(&self) -> &EndpointResult {
        &self.result.endpoints[self.plan.model.driver]
    }

    fn endpoints(&self) -> impl Iterator<Item = (&Endpoint, &EndpointResult)> {
        self.plan.model.endpoints.iter().zip(&self.result.endpoints)
    }

    fn looks(&self) -> usize {
        self.result.looks.len()
    }

    /// The calendar limit that is expected to time the final look in place of its events, if any.
    fn final_limit(&self) -> Option<&'static str> {
        let (cut, look) = self.plan.schedule.cuts.last().zip(self.result.looks.last())?;
        let month = look.after_events.and(look.month)?;
        let limits = [(cut.not_after, "no later than"), (cut.not_before, "at least until")];
        limits.into_iter().find(|limit| limit.0 == month).map(|limit| limit.1)
    }

    /// "1:1", or "2:1" with the experimental arm first.
    fn allocation(&self) -> String {
        let ratio = self.plan.model.ratio;
        let control = (1..=10)
            .map(f64::from)
            .find(|n| (n * ratio - (n * ratio).round()).abs() < 1e-6)
            .unwrap_or(1.0);
        format!("{}:{control}", words::short(ratio * control, 2))
    }

    /// What the driving endpoint's events are called.
    fn events_word(&self) -> String {
        let name = &self.driver().name;
        let deaths = ["os", "overall survival"].contains(&name.to_lowercase().as_str());
        let events = if deaths { "deaths".to_owned() } else { format!("{name} events") };
        match self.plan.model.counted_stratum {
            Some(s) => format!("{events} in the {} stratum", self.trial.strata[s].name),
            None => events,
        }
    }

    fn methods(&self, document: &mut Document) {
        let methods = self
            .result
            .endpoints
            .iter()
            .filter_map(|endpoint| endpoint.method)
            .map(method_name)
            .unique()
            .collect_vec();
        let power = if methods.is_empty() {
            String::new()
        } else {
            format!("Time-to-event power by the method of {}. ", words::series(methods))
        };
        document.note(format!(
            "{power}Bounds by numerical integration of the large-sample distribution. Each \
             simulated trial draws every patient and applies the tests and rules above. The R \
             script written with this report reproduces the design in rpact and gsDesign."
        ));
    }
}
