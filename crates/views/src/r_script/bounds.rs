//! One endpoint's bounds, in rpact.

use super::{call, check, not_checked, number, vector};
use equipoise_design::Plan;
use equipoise_design::model::Futility;
use equipoise_design::result::{AtAlpha, EndpointResult};
use equipoise_trial::{Method, Spending, Test};
use itertools::Itertools;

/// rpact reads a futility bound this low as none, and gives no efficacy bound much above its
/// mirror.
const FAR: f64 = 6.0;
const MOST_LOOKS: usize = 20;

/// One endpoint of a two-arm design.
pub(super) struct Endpoint<'a> {
    pub plan: &'a Plan,
    pub e: usize,
    pub result: &'a EndpointResult,
}

/// rpact's name for a spending function, and its parameter, if it is in the range that rpact takes.
fn rpact_spending(spending: Spending) -> Option<(&'static str, Option<f64>)> {
    match spending {
        Spending::OBrienFleming => Some(("OF", None)),
        Spending::Pocock => Some(("P", None)),
        Spending::HwangShihDeCani { gamma } => {
            (-10.0..=5.0).contains(&gamma).then_some(("HSD", Some(gamma)))
        }
        Spending::KimDeMets { rho } => (0.4..=8.0).contains(&rho).then_some(("KD", Some(rho))),
    }
}

impl Endpoint<'_> {
    /// The looks at which the endpoint has a statistic.
    pub fn looks(&self) -> Vec<usize> {
        self.result.information_fraction.iter().positions(Option::is_some).collect()
    }

    /// The values at those looks.
    pub fn at_looks(&self, values: &[Option<f64>]) -> Vec<f64> {
        self.looks().into_iter().map(|k| values[k].unwrap_or(f64::NAN)).collect()
    }

    /// Whether the trial's futility bounds are on this endpoint's own statistic.
    pub fn has_futility(&self) -> bool {
        self.result.futility_z.iter().any(Option::is_some)
            && !self.plan.model.futility_on_log_rank()
    }

    /// Why rpact cannot compute these bounds, if it cannot.
    pub fn obstacle(&self) -> Option<&'static str> {
        let model = &self.plan.model;
        if model.endpoints[self.e].survival().is_some_and(|s| matches!(s.test, Test::MaxCombo(_))) {
            Some("bounds and power, since rpact has no MaxCombo test")
        } else if model.stated_bounds.is_some() {
            Some("bounds and power, since the bounds are stated and not derived")
        } else {
            (self.looks().len() > MOST_LOOKS)
                .then_some("bounds and power, since rpact takes at most 20 looks")
        }
    }

    fn futility_bounds(&self) -> Vec<f64> {
        let mut bounds = self.at_looks(&self.result.futility_z);
        bounds.pop();
        bounds
    }

    /// The arguments of rpact's design at one alpha, before any futility.
    fn spending(&self, alpha: f64) -> Vec<(&'static str, String)> {
        let endpoint = &self.plan.model.endpoints[self.e];
        let fractions = vector(self.at_looks(&self.result.information_fraction));
        let mut arguments = vec![
            ("alpha", number(alpha)),
            ("sided", "1".to_owned()),
            ("informationRates", fractions.clone()),
        ];
        let waits = self.looks().iter().any(|k| k < endpoint.looks.start());
        match rpact_spending(endpoint.spending).filter(|_| !waits) {
            _ if self.looks().len() == 1 => {}
            Some((name, parameter)) => {
                arguments.push(("typeOfDesign", format!("\"as{name}\"")));
                arguments.extend(parameter.map(|parameter| ("gammaA", number(parameter))));
            }
            None => {
                let (function, parameter) = match endpoint.spending {
                    Spending::OBrienFleming => ("sfLDOF", String::new()),
                    Spending::Pocock => ("sfLDPocock", String::new()),
                    Spending::HwangShihDeCani { gamma } => ("sfHSD", format!(", {gamma}")),
                    Spending::KimDeMets { rho } => ("sfPower", format!(", {rho}")),
                };
                let tested =
                    vector(self.looks().iter().map(|k| f64::from(k >= endpoint.looks.start())));
                let spent = format!(
                    "pmin({0}, {tested} * gsDesign::{function}({0}, {fractions}{parameter})$spend)",
                    number(alpha)
                );
                arguments.extend([
                    ("typeOfDesign", "\"asUser\"".to_owned()),
                    ("userAlphaSpending", spent),
                ]);
            }
        }
        arguments
    }

    /// rpact's design with our futility bounds, for a type II error of `beta` if that is given.
    pub fn design(&self, alpha: f64, beta: Option<f64>) -> String {
        let mut arguments = self.spending(alpha);
        arguments.extend(beta.map(|beta| ("beta", number(beta))));
        if self.has_futility() {
            arguments.push((
                "futilityBounds",
                vector(self.futility_bounds().into_iter().map(|z| z.max(-FAR))),
            ));
            arguments.push(("bindingFutility", self.plan.model.binding.to_string().to_uppercase()));
        }
        call("getDesignGroupSequential", &arguments)
    }

    pub fn bounds(&self) -> String {
        if let Some(obstacle) = self.obstacle() {
            return not_checked(obstacle);
        }
        let level = |at: &AtAlpha| {
            let ours = vector(
                self.at_looks(&at.efficacy_z)
                    .into_iter()
                    .map(|z| if z < FAR { z } else { f64::NAN }),
            );
            let what = format!("efficacy z at alpha {}, look", number(at.alpha_one_sided));
            format!(
                "design <- {}\n{}",
                self.design(at.alpha_one_sided, None),
                check(&what, &ours, "design$criticalValues", 0.001)
            )
        };
        let levels = [&self.result.own]
            .into_iter()
            .chain(&self.result.recycled)
            .filter(|at| at.alpha_one_sided > 0.0);
        levels.map(level).chain(self.beta_spending()).collect()
    }

    /// rpact spends beta under an effect that is constant over time.
    fn beta_spending(&self) -> Option<String> {
        let (model, alternative) =
            (&self.plan.model, self.plan.rules.alternative.filter(|_| self.has_futility())?);
        let Futility::Spending(spending) = model.futility else { return None };
        let Some((name, parameter)) =
            rpact_spending(spending).filter(|_| self.result.method != Some(Method::Lakatos))
        else {
            return Some(not_checked(
                "futility bounds, which rpact cannot derive for this effect or spending function",
            ));
        };
        let mut arguments = self.spending(model.sizing_alpha(self.e));
        arguments.extend([
            ("beta", number(alternative.beta)),
            ("typeBetaSpending", format!("\"bs{name}\"")),
        ]);
        arguments.extend(parameter.map(|parameter| ("gammaB", number(parameter))));
        arguments.push(("bindingFutility", model.binding.to_string().to_uppercase()));
        let ours =
            vector(self.futility_bounds().into_iter().map(|z| if z > -FAR { z } else { f64::NAN }));
        Some(format!(
            "design <- {}\n{}",
            call("getDesignGroupSequential", &arguments),
            check("futility z, look", &ours, "design$futilityBounds", 0.001)
        ))
    }
}
