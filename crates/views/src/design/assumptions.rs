//! The table of assumptions, in the file's own terms.

use super::View;
use crate::words::{
    assumed, capitalised, count, months, percent, scale_name, series, short, significant,
    stated_percent,
};
use equipoise_design::model::{
    Futility, Measure, Outcome, Piecewise, Survival, SwitchMoment, Threshold,
};
use equipoise_report::{Document, Table};
use equipoise_trial::{ControlHazard, Either, Loss, Months, ShareAt};
use itertools::Itertools;

/// "1 for 4 months, then 0.68". Steps from `until` on are left out.
fn steps(function: &Piecewise, until: f64, show: impl Fn(f64) -> String) -> String {
    let pieces =
        &function.pieces()[..function.pieces().partition_point(|piece| piece.start < until).max(1)];
    let last = show(pieces[pieces.len() - 1].value);
    let mut early = pieces.windows(2).map(|pair| {
        format!("{} for {}", show(pair[0].value), months(pair[1].start - pair[0].start))
    });
    match pieces.len() {
        1 => last,
        2..=8 => format!("{}, then {last}", early.join(", ")),
        many => {
            format!("{} at first and {last} at the end, in {many} steps", show(pieces[0].value))
        }
    }
}

fn ratio(function: &Piecewise) -> String {
    steps(function, f64::INFINITY, |value| short(value, 3).to_string())
}

/// The control arm, as one of three keys states it.
fn control(
    median: Option<Months>,
    survival: Option<ShareAt>,
    hazard: Option<&ControlHazard>,
    uncured: &Piecewise,
) -> Option<String> {
    let stepped = || {
        format!(
            "a control hazard of {}",
            steps(uncured, f64::INFINITY, |rate| format!("{}/month", significant(rate, 3)))
        )
    };
    (median.map(|median| format!("a control median of {}", months(median.0))))
        .or(survival.map(|at| {
            format!("{} of controls event-free at {}", stated_percent(at.share), months(at.time.0))
        }))
        .or(hazard.map(|_| stepped()))
}

impl View<'_> {
    pub(super) fn assumptions(&self, document: &mut Document) {
        let (model, result) = (&self.plan.model, self.result);
        let mut table = Table::new("", ["Item", "Assumption"]).of_words();
        let mut row = |item: &str, text: Option<String>| {
            text.into_iter().for_each(|text| table.row([item, &capitalised(&text)]))
        };
        row(
            "Arms",
            Some(
                result
                    .arms
                    .iter()
                    .rev()
                    .map(|arm| format!("{} ({} patients)", arm.name, count(arm.patients)))
                    .join(" against "),
            ),
        );
        let strata = self
            .trial
            .strata
            .iter()
            .map(|stratum| format!("{} ({})", stratum.name, stated_percent(stratum.share.0)));
        row("Strata", self.trial.strata.first().map(|_| series(strata)));
        for (e, endpoint) in result.endpoints.iter().enumerate() {
            let sentences = [
                Some(self.outcome(e)),
                self.consequences(e),
                self.margin(e),
                Some(format!("tested by the {}", endpoint.test)),
            ];
            row(
                &endpoint.name,
                Some(
                    sentences
                        .into_iter()
                        .flatten()
                        .chain(self.links(e))
                        .map(|text| capitalised(&text))
                        .join(". "),
                ),
            );
        }
        let enrolment = &self.plan.schedule.enrolment;
        let rates =
            steps(&enrolment.rate, enrolment.end, |rate| format!("{}/month", significant(rate, 3)));
        let start = self.trial.accrual.start.map_or(String::new(), |date| format!(", from {date}"));
        row(
            "Accrual",
            enrolment.timed.then(|| format!("{rates}; {} in all{start}", months(enrolment.end))),
        );
        row(
            "Dropout",
            Some(
                self.dropout()
                    .map_or("none".to_owned(), |dropout| format!("{dropout}, in both arms")),
            ),
        );
        row(
            if model.endpoints.len() > 1 { "Multiplicity" } else { "Alpha" },
            Some(self.multiplicity()),
        );
        row("Spending", (self.looks() > 1).then(|| self.spending()));
        row(
            "Futility",
            self.futility().map(|rule| {
                format!("{}: {rule}", if model.binding { "binding" } else { "non-binding" })
            }),
        );
        row("Calendar", self.calendar());
        row("Prior", self.prior());
        document.heading("Assumptions");
        document.table(table);
        self.survival_charts(document);
    }

    /// What is assumed of an endpoint, as the object of "assuming".
    pub(super) fn outcome(&self, e: usize) -> String {
        match &self.plan.model.endpoints[e].outcome {
            Outcome::TimeToEvent(survival) => self.survival(e, survival),
            Outcome::Measured { measure, after } => {
                let at =
                    if *after > 0.0 { format!(" at {}", months(*after)) } else { String::new() };
                match *measure {
                    Measure::Binary { control, difference } => {
                        format!(
                            "rates{at} of {} on control and {} on the experimental arm",
                            stated_percent(control),
                            stated_percent(control + difference)
                        )
                    }
                    Measure::Continuous { difference, sd } => format!(
                        "a difference in means{at} of {} and a standard deviation of {sd}",
                        significant(difference, 4)
                    ),
                    Measure::Count { control, ratio, overdispersion } => format!(
                        "{} events for each control patient over {}, a rate ratio of {} and a negative binomial overdispersion of {overdispersion}",
                        significant(control, 3),
                        months(*after),
                        short(ratio, 3)
                    ),
                }
            }
        }
    }

    fn survival(&self, e: usize, survival: &Survival) -> String {
        let raw = &self.trial.endpoints[e];
        let own = |s: usize| {
            raw.strata.iter().find(|own| {
                own.name.trim().to_lowercase() == self.trial.strata[s].name.trim().to_lowercase()
            })
        };
        let plain = (0..self.trial.strata.len())
            .find(|&s| own(s).is_none_or(|own| own.control_hazard.is_none()))
            .unwrap_or(0);
        let shape = match (raw.weibull_shape, &raw.control_hazard) {
            (Some(shape), _) => format!(" (Weibull, shape {})", shape.0),
            (None, Some(Either::Many(_))) => String::new(),
            _ => " (exponential)".to_owned(),
        };
        let common = control(
            raw.control_median,
            raw.control_survival,
            raw.control_hazard.as_ref(),
            &survival.strata[plain].uncured,
        );
        let cure = match survival.cure {
            (0.0, None) => None,
            (control, None) => Some(format!("{} of controls cured", stated_percent(control))),
            (control, Some(other)) => Some(format!(
                "cure fractions of {} on control and {} on the experimental arm",
                stated_percent(control),
                stated_percent(other)
            )),
        };
        let among = if survival.cure.1.is_some() { " among those not cured" } else { "" };
        let effect = format!("a hazard ratio{among} of {}", ratio(&survival.ratio));
        let mut text = series(
            [common.map(|control| control + &shape), cure, Some(effect)].into_iter().flatten(),
        );
        for (s, stratum) in self.trial.strata.iter().enumerate() {
            let (Some(own), course) = (own(s), &survival.strata[s]) else { continue };
            let control = control(
                own.control_median,
                own.control_survival,
                own.control_hazard.as_ref(),
                &course.uncured,
            );
            let effect = own
                .hazard_ratio
                .as_ref()
                .map(|_| format!("a hazard ratio of {}", ratio(&course.ratio)));
            text += &format!(
                "; in the {} stratum, {}",
                stratum.name,
                series(control.into_iter().chain(effect))
            );
        }
        text
    }

    fn consequences(&self, e: usize) -> Option<String> {
        let (survival, effect) =
            (self.plan.model.endpoints[e].survival()?, &self.result.endpoints[e].effect);
        let median = |median: &Option<f64>| median.map_or("not reached".to_owned(), months);
        let average = effect.average_hazard_ratio.filter(|_| !survival.is_proportional());
        let average = average.map_or(String::new(), |ratio| {
            format!(", and the average hazard ratio at the last test is {ratio:.2}")
        });
        let [control, experimental] = [effect.medians.first()?, effect.medians.get(1)?].map(median);
        effect
            .medians
            .iter()
            .any(Option::is_some)
            .then(|| format!("the medians are then {control} and {experimental}{average}"))
    }

    /// The null hypothesis, where it is not that of no difference.
    pub(super) fn margin(&self, e: usize) -> Option<String> {
        let (endpoint, effect) = (&self.plan.model.endpoints[e], &self.result.endpoints[e].effect);
        let kind = if endpoint.is_noninferiority() { "non-inferiority" } else { "superiority" };
        (effect.null != effect.scale.no_effect()).then(|| {
            format!(
                "the {kind} margin is a {} of {}",
                scale_name(effect.scale),
                assumed(effect.scale, effect.null)
            )
        })
    }

    /// How an endpoint is tied to others: included events and switching.
    pub(super) fn links(&self, e: usize) -> Vec<String> {
        let endpoints = &self.plan.model.endpoints;
        let Some(survival) = endpoints[e].survival() else { return Vec::new() };
        let included = survival.includes.map(|inner| {
            format!(
                "an event is the earlier of the {} event and an independent progression",
                endpoints[inner].name
            )
        });
        let switching = survival.switching.map(|switching| {
            let when = match switching.moment {
                SwitchMoment::After(other) => format!("at their {} event", endpoints[other].name),
                SwitchMoment::Steady(hazard) => {
                    format!("at a pace of {} a year", percent(-(-12.0 * hazard).exp_m1(), 0))
                }
            };
            format!(
                "{} of controls switch {when}, which multiplies their hazard by {}",
                stated_percent(switching.share),
                short(survival.ratio_after_switch(0), 3)
            )
        });
        included.into_iter().chain(switching).collect()
    }

    pub(super) fn dropout(&self) -> Option<String> {
        match self.plan.model.dropout {
            Loss::Hazard(rate) if rate.0 > 0.0 => Some(format!(
                "{} by 12 months",
                stated_percent(1.0 - self.plan.model.retained(12.0))
            )),
            Loss::Share(share) if share > 0.0 => Some(stated_percent(share)),
            _ => None,
        }
    }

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
                ". Once rejected, a hypothesis passes its alpha on (Maurer and Bretz, 2013): {passes}"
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

    fn prior(&self) -> Option<String> {
        let (prior, name) =
            (self.trial.assurance.as_ref()?, &self.result.assurance.as_ref()?.endpoint);
        let ratio = prior
            .hazard_ratio
            .map(|p| ("last hazard ratio", p))
            .or(prior.rate_ratio.map(|p| ("rate ratio", p)));
        let parts = [
            ratio.map(|(what, p)| {
                format!("a log-normal {what} with median {} and log SD {}", p.median.0, p.log_sd.0)
            }),
            prior.delay.map(|p| {
                format!("a delay uniform between {} and {}", short(p.from.0, 1), months(p.to.0))
            }),
            prior.experimental_rate.map(|p| {
                format!(
                    "a beta experimental rate with mean {} and SD {}",
                    stated_percent(p.mean.value),
                    stated_percent(p.sd.value)
                )
            }),
            prior.difference.map(|p| {
                format!("a normal difference with mean {} and SD {}", p.mean.value, p.sd.value)
            }),
        ];
        Some(format!("for the assurance of {name}: {}", series(parts.into_iter().flatten())))
    }
}
