//! One endpoint's power or size, in rpact or gsDesign.

use super::bounds::Endpoint;
use super::{call, check, not_checked, number, vector};
use equipoise_design::model::{Measure, Outcome, Piecewise, Survival};
use equipoise_design::result::DesignResult;
use equipoise_trial::{Method, Test};
use itertools::Itertools;

type Arguments = Vec<(&'static str, String)>;

/// A smooth curve is handed to the peers as this many exponential pieces.
const PIECES: usize = 60;
const PEER_TRIALS: f64 = 10_000.0;

impl Endpoint<'_> {
    /// The power that rpact should find: it knows of no futility on another statistic.
    fn comparable_power(&self) -> f64 {
        let sized = self.result.sized();
        if self.has_futility() { sized.power } else { sized.power_ignoring_futility }
    }

    fn last_look(&self) -> usize {
        self.looks().last().copied().unwrap_or(0)
    }

    pub(super) fn power(&self, design: &DesignResult) -> String {
        let (endpoint, power) = (&self.plan.model.endpoints[self.e], self.comparable_power());
        if self.obstacle().is_some() {
            return String::new();
        }
        let alpha = self.result.sized().alpha_one_sided;
        if !(alpha + 0.05..0.9999).contains(&power) {
            return not_checked("power, which is too near 0 or 1 for rpact");
        }
        let rules = format!("design <- {}\n", self.design(alpha, Some(1.0 - power)));
        match &endpoint.outcome {
            Outcome::Measured { measure, after } => rules + &self.measured(*measure, *after),
            Outcome::TimeToEvent(survival) => match survival.method() {
                Method::Schoenfeld => rules + &self.schoenfeld(design),
                Method::LachinFoulkes if self.plan.model.strata.len() == 1 => {
                    rules + &self.lachin_foulkes()
                }
                _ if survival.test == Test::LogRank && self.plan.model.strata.len() == 1 => {
                    rules + &self.simulated(survival)
                }
                _ => {
                    not_checked("power, since rpact simulates only the unstratified log-rank test")
                }
            },
        }
    }

    /// The patients that rpact needs for our power should be those that we analyse.
    fn measured(&self, measure: Measure, after: f64) -> String {
        let (model, endpoint) = (&self.plan.model, &self.plan.model.endpoints[self.e]);
        let patients = self.plan.timeline().analysed_by_look(self.e)[self.last_look()];
        let fixed = [("alpha", "design$alpha".to_owned()), ("beta", "design$beta".to_owned())];
        let (function, own, tolerance): (_, Arguments, _) = match measure {
            Measure::Binary { control, difference } => (
                "getSampleSizeRates",
                vec![("pi1", number(control + difference)), ("pi2", number(control))],
                0.1,
            ),
            Measure::Continuous { difference, sd } => {
                let own = vec![
                    ("alternative", number(endpoint.sign * difference)),
                    ("stDev", number(sd)),
                    ("normalApproximation", "FALSE".to_owned()),
                ];
                ("getSampleSizeMeans", own, 0.1)
            }
            // rpact rounds each arm of a count design up.
            Measure::Count { control, ratio, overdispersion } => {
                let rates = [
                    ("lambda2", control / after),
                    ("theta", ratio),
                    ("overdispersion", overdispersion),
                    ("fixedExposureTime", after),
                ];
                (
                    "getSampleSizeCounts",
                    rates.map(|(name, value)| (name, number(value))).to_vec(),
                    3.0,
                )
            }
        };
        // rpact sizes a difference in means only where higher is better.
        let turned =
            if matches!(measure, Measure::Continuous { .. }) { endpoint.sign } else { 1.0 };
        let shared = [
            ("thetaH0", number(turned * endpoint.null + 0.0)),
            ("allocationRatioPlanned", number(model.ratio)),
        ];
        let size = call(function, &[&fixed[..], &own, &shared].concat());
        let peer = "size$nFixed * getDesignCharacteristics(design)$inflationFactor";
        format!(
            "size <- {size}\n{}",
            check("patients for this power", &number(patients), peer, tolerance + 1e-4 * patients)
        )
    }

    /// Each arm's hazard in all strata together, on knots that they share, and whether they are
    /// exact.
    fn hazards(&self) -> (Vec<f64>, [Vec<f64>; 2], bool) {
        let (curves, end) =
            (self.plan.curves.pooled(self.e), self.plan.timeline().times[self.last_look()]);
        let own = curves
            .hazards()
            .flat_map(Piecewise::knots)
            .sorted_by(f64::total_cmp)
            .dedup()
            .collect_vec();
        let exact = own.len() <= PIECES && self.plan.model.strata.len() == 1;
        let knots = if exact {
            own
        } else {
            (0..PIECES).map(|i| end * (i as f64 / PIECES as f64).powf(1.5)).collect()
        };
        let hazard = |arm: usize| {
            let ends =
                knots.iter().skip(1).copied().chain([knots[knots.len() - 1] + end / PIECES as f64]);
            let mean = |(&from, to): (&f64, f64)| {
                ((curves.survival(arm, from) / curves.survival(arm, to)).ln() / (to - from))
                    .max(1e-10)
            };
            knots.iter().zip(ends).map(mean).collect()
        };
        let hazards = [hazard(0), hazard(1)];
        (knots, hazards, exact)
    }

    /// The starts and rates of the accrual steps that are used.
    fn accrual(&self) -> (Vec<f64>, Vec<f64>) {
        let enrolment = &self.plan.schedule.enrolment;
        enrolment
            .rate
            .pieces()
            .iter()
            .filter(|piece| piece.start < enrolment.end * (1.0 - 1e-9))
            .map(|piece| (piece.start, piece.value))
            .unzip()
    }

    /// What rpact's power and simulation functions both take.
    fn setting(&self, knots: &[f64], control: &[f64]) -> Arguments {
        let (model, endpoint, (starts, rates)) =
            (&self.plan.model, &self.plan.model.endpoints[self.e], self.accrual());
        let lost = number(1.0 - model.retained(12.0));
        let mut arguments = vec![
            ("design", "design".to_owned()),
            ("directionUpper", (endpoint.sign > 0.0).to_string().to_uppercase()),
            ("thetaH0", number(endpoint.null)),
            ("lambda2", vector(control.iter().copied())),
            ("accrualTime", vector(starts)),
            ("accrualIntensity", vector(rates)),
            ("accrualIntensityType", "\"absolute\"".to_owned()),
            ("maxNumberOfSubjects", number(self.plan.schedule.enrolment.patients)),
            ("dropoutRate1", lost.clone()),
            ("dropoutRate2", lost),
            ("dropoutTime", "12".to_owned()),
        ];
        arguments.extend(
            (knots.len() > 1).then(|| ("piecewiseSurvivalTime", vector(knots.iter().copied()))),
        );
        arguments
    }

    fn schoenfeld(&self, design: &DesignResult) -> String {
        let (knots, [control, _], exact) = self.hazards();
        let mut arguments = self.setting(&knots, &control);
        let events = self.plan.timeline().analysed_by_look(self.e)[self.last_look()];
        arguments.extend([
            ("hazardRatio", number(self.result.effect.value)),
            ("allocationRatioPlanned", number(self.plan.model.ratio)),
            ("maxNumberOfEvents", number(events)),
        ]);
        let months = self.at_looks(&design.looks.iter().map(|look| look.month).collect_vec());
        let tolerance = if exact { 0.01 } else { 0.01 * months[months.len() - 1] };
        let timing = match self.plan.model.strata.len() {
            1 => check("month of look", &vector(months), "power$analysisTime", tolerance),
            _ => not_checked("months of the looks, since rpact has no strata"),
        };
        let power = check("power", &number(self.comparable_power()), "power$overallReject", 1e-4);
        format!("power <- {}\n{power}{timing}", call("getPowerSurvival", &arguments))
    }

    fn lachin_foulkes(&self) -> String {
        let (model, end) = (&self.plan.model, self.plan.timeline().times[self.last_look()]);
        let (enrolment, (knots, [control, _], exact)) =
            (&self.plan.schedule.enrolment, self.hazards());
        let (mut starts, mut rates) = self.accrual();
        let closes = enrolment.end.min(end);
        starts.retain(|&start| start < closes);
        rates.truncate(starts.len());
        let lengths = |starts: &[f64]| vector(starts.windows(2).map(|pair| pair[1] - pair[0]));
        let mut arguments = vec![
            ("lambdaC", vector(control)),
            ("hr", number(self.result.effect.value)),
            ("hr0", number(self.result.effect.null)),
            ("eta", number(model.dropout_hazard())),
            ("gamma", vector(rates)),
            ("R", lengths(&[starts, vec![closes]].concat())),
            ("T", number(end)),
            ("minfup", number(end - closes)),
            ("ratio", number(model.ratio)),
            ("alpha", "design$alpha".to_owned()),
            ("beta", "design$beta".to_owned()),
        ];
        arguments.extend((knots.len() > 1).then(|| ("S", lengths(&knots))));
        let (patients, peer) =
            (enrolment.by(end), "size$n * getDesignCharacteristics(design)$inflationFactor");
        let tolerance = 0.05 + patients * if exact { 1e-4 } else { 0.005 };
        format!(
            "size <- {}\n{}",
            call("gsDesign::nSurv", &arguments),
            check("patients for this power", &number(patients), peer, tolerance)
        )
    }

    /// rpact has no formula for hazards that are not proportional, so it simulates them.
    fn simulated(&self, survival: &Survival) -> String {
        let (knots, [control, experimental], _) = self.hazards();
        let ratio = self.plan.model.ratio;
        let block = (1..=20)
            .map(f64::from)
            .find(|n| (n * ratio - (n * ratio).round()).abs() < 0.01)
            .unwrap_or(20.0);
        let mut arguments = self.setting(&knots, &control);
        arguments.extend([
            ("lambda1", vector(experimental)),
            ("allocation1", number((block * ratio).round())),
            ("allocation2", number(block)),
            (
                "plannedEvents",
                vector(self.looks().into_iter().map(|k| self.result.events[k] as f64)),
            ),
            ("maxNumberOfIterations", number(PEER_TRIALS)),
            ("longTimeSimulationAllowed", "TRUE".to_owned()),
            ("seed", "1".to_owned()),
        ]);
        // Our simulation is the like figure, unless it stops on a statistic that rpact does not
        // see.
        let alike = self.has_futility() || self.plan.rules.futility.iter().all(|z| z.is_infinite());
        let (ours, error) = if alike && self.result.own.alpha_one_sided > 0.0 {
            (self.result.simulated_power, self.result.simulated_power_se)
        } else {
            (self.comparable_power(), 0.003)
        };
        let tolerance = 4.0 * (ours * (1.0 - ours) / PEER_TRIALS + error * error).sqrt();
        let switching = if survival.switching.is_some() {
            "# The control hazards include the effect of switching.\n"
        } else {
            ""
        };
        let tolerance = (tolerance * 1e4).ceil() / 1e4;
        format!(
            "{switching}simulation <- {}\n{}",
            call("getSimulationSurvival", &arguments),
            check("power, simulated", &number(ours), "simulation$overallReject", tolerance)
        )
    }
}
