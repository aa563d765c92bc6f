//! The rules for alpha, futility and the calendar, in words.

use super::View;
use crate::words::{assumed, scale_name, series, short, stated_percent};
use equipoise_design::model::{Futility, Threshold};
use itertools::Itertools;

impl View<'_> {
    pub(super) fn multiplicity(&self) -> String {
        let model = &self.plan.model;
        let total = short(model.total_alpha(), 6);
        let level = if model.endpoints.iter().all(|e| e.two_sided) {
            format!("two-sided {} (one-sided {total})", 2.0 * total)
        } else {
            format!("one-sided {total}")
        };
        if model.endpoints.len() == 1 {
            return level;
        }
        let shares = model
            .endpoints
            .iter()
            .map(|endpoint| format!("{} to {}", endpoint.alpha, endpoint.name));
        let passes = model.endpoints.iter().filter_map(|endpoint| {
            let to =
                endpoint.passes.iter().zip(&model.endpoints).filter(|(share, _)| **share > 0.0);
            let to = series(to.map(|(&share, other)| {
                format!(
                    "{} to {}",
                    if share == 1.0 { "all".to_owned() } else { stated_percent(share) },
                    other.name
                )
            }));
            (!to.is_empty()).then(|| format!("{} passes {to}", endpoint.name))
        });
        let passes = passes.collect_vec().join("; ");
        let passes = if passes.is_empty() {
            passes
        } else {
            format!(
                ". Once rejected, a hypothesis passes its alpha on (Maurer and Bretz, 2013): \
                 {passes}"
            )
        };
        format!("{level}, divided as {}{passes}", series(shares))
    }

    pub(super) fn spending(&self) -> String {
        let endpoints = &self.plan.model.endpoints;
        match endpoints.iter().map(|endpoint| endpoint.spending).all_equal_value() {
            _ if self.plan.model.stated_bounds.is_some() => "bounds stated as z values".to_owned(),
            Ok(spending) => format!("the {spending} spending function"),
            Err(_) => series(endpoints.iter().map(|endpoint| {
                format!("the {} spending function for {}", endpoint.spending, endpoint.name)
            })),
        }
    }

    /// The futility rule, if there is one.
    pub(super) fn futility(&self) -> Option<String> {
        let (model, driver) = (&self.plan.model, self.driver());
        let worse = if model.endpoints[model.driver].sign > 0.0 { "less" } else { "more" };
        let rule = |&(look, threshold): &(usize, Threshold)| {
            let (name, scale) = (&driver.name, driver.effect.scale);
            let condition = match threshold {
                Threshold::Z(z) => format!(
                    "the {name} {}z is {z} or less",
                    if model.futility_on_log_rank() { "log-rank " } else { "" }
                ),
                Threshold::Effect(effect) => format!(
                    "the {name} {} is {} or {worse}",
                    scale_name(scale),
                    assumed(scale, effect)
                ),
                Threshold::ConditionalPower(power) => format!(
                    "the conditional power for {name} on its trend is {} or less",
                    stated_percent(power)
                ),
            };
            format!("at interim {} if {condition}", look + 1)
        };
        match &model.futility {
            Futility::Rules(rules) => {
                rules.first().map(|_| format!("stop {}", series(rules.iter().map(rule))))
            }
            Futility::Spending(spending) => self.plan.rules.alternative.map(|alternative| {
                format!(
                    "stop at bounds that spend a type II error of {} by the {spending} function",
                    short(alternative.beta, 3)
                )
            }),
        }
    }

    pub(super) fn calendar(&self) -> Option<String> {
        let limits = self.plan.schedule.cuts.iter().enumerate().filter_map(|(k, cut)| {
            let early = (cut.not_before > 0.0)
                .then(|| format!("no earlier than month {}", short(cut.not_before, 1)));
            let late = cut
                .not_after
                .is_finite()
                .then(|| format!("no later than month {}", short(cut.not_after, 1)));
            let limits = series(early.into_iter().chain(late));
            (!limits.is_empty()).then(|| format!("look {} takes place {limits}", k + 1))
        });
        Some(limits.collect_vec().join("; ")).filter(|text| !text.is_empty())
    }
}
