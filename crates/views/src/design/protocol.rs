//! Text for the protocol's sample-size section, and what is still to settle.

use super::View;
use crate::words::{capitalised, count, method_name, months, percent, series, short};
use equipoise_design::result::Look;
use equipoise_report::Document;
use itertools::Itertools;

/// "approximately 90%", or "over 99%".
fn about(power: f64) -> String {
    if power > 0.995 {
        "over 99%".to_owned()
    } else {
        format!("approximately {}", percent(power, 0))
    }
}

impl View<'_> {
    pub(super) fn protocol(&self, document: &mut Document) {
        let powers = (0..self.result.endpoints.len()).map(|e| self.power_text(e));
        let multiplicity = (self.result.endpoints.len() > 1).then(|| {
            format!("The family-wise type I error is controlled at {}.", self.multiplicity())
        });
        let paragraphs = [self.size_text()]
            .into_iter()
            .chain(powers)
            .chain(multiplicity)
            .chain(self.interim_text());
        document.heading("Protocol text");
        document.quote(&paragraphs.collect_vec());
    }

    /// When some looks take place, such as "after 306 and 408 deaths".
    fn when(&self, looks: &[Look]) -> String {
        let listed = |of: fn(&Look) -> Option<u64>| {
            Some(series(looks.iter().filter_map(of).map(count))).filter(|list| !list.is_empty())
        };
        match (listed(|look| look.after_events), listed(|look| look.after_patients)) {
            (Some(events), _) => format!("after {events} {}", self.events_word()),
            (_, Some(patients)) => format!(
                "once {patients} participants have reached the time at which {} is assessed",
                self.driver().name
            ),
            _ => format!(
                "{} months after enrolment opens",
                series(looks.iter().filter_map(|look| look.month).map(|month| short(month, 1)))
            ),
        }
    }

    fn size_text(&self) -> String {
        let (result, last) = (self.result, &self.result.looks[self.looks() - 1..]);
        let arms = result.arms.iter().rev().map(|arm| &arm.name).join(" or ");
        let strata = self.trial.strata.first().map_or(String::new(), |_| {
            format!(", within the strata {}", series(self.trial.strata.iter().map(|s| &s.name)))
        });
        let over = result
            .accrual_months
            .map_or(String::new(), |time| format!(" over about {}", months(time.round().max(1.0))));
        let expected = last[0]
            .month
            .filter(|_| last[0].after_events.is_some() && self.final_limit().is_none());
        let expected = expected.map_or(String::new(), |month| {
            format!(", expected about {} after enrolment opens", months(month.round().max(1.0)))
        });
        let calendar =
            self.calendar().map_or(String::new(), |limits| format!(" {}.", capitalised(&limits)));
        let dropout = self.dropout().map_or(String::new(), |dropout| {
            format!(" The calculations allow for dropout of {dropout}.")
        });
        format!(
            "Approximately {} participants will be randomised {} to {arms}{over}{strata}. The \
             final analysis will take place {}{expected}.{calendar}{dropout}",
            count(result.patients),
            self.allocation(),
            self.when(last)
        )
    }

    fn power_text(&self, e: usize) -> String {
        let endpoint = &self.result.endpoints[e];
        let two_sided = match self.plan.model.endpoints[e].two_sided {
            true => format!(" (two-sided {})", short(2.0 * endpoint.sized().alpha_one_sided, 6)),
            false => String::new(),
        };
        let (at, recycled) = (endpoint.sized(), endpoint.simulated_power_with_recycling);
        let method = endpoint
            .method
            .map_or(String::new(), |method| format!(" by the method of {}", method_name(method)));
        let passed = match endpoint.own.alpha_one_sided {
            0.0 => ", once that level has been passed to it".to_owned(),
            _ if recycled > endpoint.simulated_power + 0.005 => {
                format!(", and {} allowing for alpha passed from other endpoints", about(recycled))
            }
            _ => String::new(),
        };
        let margin =
            self.margin(e).map_or(String::new(), |margin| format!(" {}.", capitalised(&margin)));
        let switching = self.plan.model.endpoints[e]
            .survival()
            .and_then(|s| s.switching)
            .and(self.links(e).pop());
        let switching =
            switching.map_or(String::new(), |text| format!(" It is assumed that {text}."));
        let last =
            at.efficacy_z.iter().rposition(Option::is_some).filter(|&k| k + 1 < self.looks());
        let last = last
            .map_or(String::new(), |k| format!(" Its last test is at interim analysis {}.", k + 1));
        format!(
            "For {}, assuming {}, the {} has {} power at a one-sided level of \
             {}{two_sided}{method}{passed}.{margin}{switching}{last}",
            endpoint.name,
            self.outcome(e),
            endpoint.test,
            about(at.power),
            short(at.alpha_one_sided, 6)
        )
    }

    fn interim_text(&self) -> Option<String> {
        let interims = self
            .result
            .looks
            .split_last()
            .map(|split| split.1)
            .filter(|interims| !interims.is_empty())?;
        let lead =
            if interims.len() == 1 { "One interim analysis is" } else { "Interim analyses are" };
        let bounds = match self.plan.model.stated_bounds.as_ref() {
            Some(bounds) => format!("The efficacy boundaries are z values of {}.", series(bounds)),
            None => format!(
                "Efficacy boundaries follow {}, and will be recalculated from the information \
                 observed.",
                self.spending()
            ),
        };
        let first =
            self.driver().own.efficacy_z.iter().position(Option::is_some).filter(|&k| k > 0);
        let first = first.map_or(String::new(), |k| {
            format!(" {} is first tested for efficacy at analysis {}.", self.driver().name, k + 1)
        });
        let futility =
            self.futility().map_or(String::new(), |rule| match self.plan.model.binding {
                true => format!(" Under a binding futility rule, the trial will {rule}."),
                false => format!(" Under a non-binding futility rule, the trial may {rule}."),
            });
        Some(format!("{lead} planned {}. {bounds}{first}{futility}", self.when(interims)))
    }

    /// What a protocol needs that the file has not settled.
    pub(super) fn open_points(&self, document: &mut Document) {
        let survivals =
            self.endpoints().filter_map(|(endpoint, _)| endpoint.survival()).collect_vec();
        let open_ended = self.result.looks.last().is_some_and(|look| look.after_events.is_some())
            && self.plan.schedule.cuts.iter().all(|cut| cut.not_after.is_infinite());
        let points = [
            (true, "The estimand, and how intercurrent events are handled (ICH E9(R1))."),
            (
                self.trial.strata.is_empty(),
                "Stratification factors. These calculations are unstratified.",
            ),
            (
                !survivals.is_empty() && survivals.iter().all(|s| s.switching.is_none()),
                "Whether control patients may switch treatment, which would dilute the effect.",
            ),
            (
                survivals.iter().any(|s| s.includes.is_some()),
                "The timing of scans. Progression is taken to be seen when it happens.",
            ),
            (
                survivals.len() < self.result.endpoints.len(),
                "How missing outcomes are handled. Patients who drop out are left out here.",
            ),
            (open_ended, "A latest date for the final look, in case events come slowly."),
            (
                self.result.endpoints.len() > 1,
                "Error rates when only some endpoints have an effect; the simulate command gives \
                 them.",
            ),
            (
                self.result.assurance.is_none(),
                "A prior for the effect, to turn power into a chance of success.",
            ),
        ];
        document.heading("Still to settle");
        document.list(
            &points
                .into_iter()
                .filter(|point| point.0)
                .map(|point| point.1.to_owned())
                .collect_vec(),
        );
    }
}
