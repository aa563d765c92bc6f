//! What a trial file fixes about an analysis.

use crate::Options;
use crate::data::frame::Frame;
use crate::options::Direction;
use crate::result::Estimand;
use equipoise_table::Table;
use equipoise_trial::{Better, Endpoint, Kind, Problem, Role, Test, Trial, name_key};
use itertools::Itertools;

/// One endpoint of a trial file.
pub struct Plan<'a> {
    pub trial: &'a Trial,
    pub endpoint: &'a Endpoint,
    /// Whether it was one of several, and nothing in the data or the options named it.
    pub by_default: bool,
}

impl<'a> Plan<'a> {
    /// The endpoint that the options name, or that the outcome is named after, or else the one that
    /// drives the looks.
    pub fn choose(trial: &'a Trial, options: &Options, data: &Table) -> Result<Self, Problem> {
        if trial.arms.len() == 1 {
            let cause = "the plan has one arm, and `analyze` compares two";
            return Err(Problem::new("--plan", cause, "Use `equipoise monitor --responses`."));
        }
        let named =
            |name: &str| trial.endpoints.iter().find(|own| name_key(&own.name) == name_key(name));
        if let Some(name) = &options.endpoint {
            let names = trial.endpoints.iter().map(|own| own.name.as_str()).collect_vec();
            let endpoint =
                named(name).ok_or(Problem::unknown("endpoint", name, &names).at("--endpoint"))?;
            return Self { trial, endpoint, by_default: false }.checked();
        }
        let only = data
            .column("PARAMCD")
            .and_then(|codes| codes.levels().names.into_iter().exactly_one().ok());
        let hints = [&options.paramcd, &only, &options.time, &options.outcome, &options.event];
        let hints = hints.into_iter().flatten();
        let mut words =
            hints.flat_map(|hint| [hint.as_str()].into_iter().chain(hint.split(['_', '.', ' '])));
        let hinted = words.find_map(named);
        let driver = trial.looks.driven_by.as_deref().and_then(named).or(trial.endpoints.first());
        let endpoint = hinted.or(driver).ok_or_else(|| {
            Problem::new("endpoint", "the plan has no endpoint", "Add an [[endpoint]] table.")
        })?;
        let is_open = trial.endpoints.len() > 1 || data.column("PARAMCD").is_some();
        Self { trial, endpoint, by_default: hinted.is_none() && is_open }.checked()
    }

    /// Refuses keys that the planned test cannot honour.
    fn checked(self) -> Result<Self, Problem> {
        let index = self.trial.endpoints.iter().position(|own| std::ptr::eq(own, self.endpoint));
        let place = format!("endpoint[{}]", index.unwrap_or(0));
        let refuse = |key: &str, cause: &str, mend: &str| {
            Err(Problem::new(format!("{place}.{key}"), cause, mend))
        };
        self.endpoint.check_direction().map_err(|problem| problem.within(&place))?;
        if self.endpoint.assumes_the_unusual_way() {
            let mend = "Write better = \"lower\" or \"higher\", for the way that is good.";
            return refuse("better", "the assumed effect is a harm, unless this is stated", mend);
        }
        let is_inferior = self.endpoint.noninferiority_margin.is_some();
        let key = if is_inferior { "noninferiority_margin" } else { "superiority_margin" };
        let must_exceed_one = is_inferior == (self.better() == Direction::Lower);
        match (self.margin(), self.test()) {
            (Some(_), test) if *test != Test::LogRank => {
                refuse(key, "a margin needs the log-rank test", "Leave out `test`, or the margin.")
            }
            (Some(ratio), _)
                if self.estimand().is_ratio()
                    && (ratio <= 0.0 || (ratio > 1.0) != must_exceed_one) =>
            {
                refuse(
                    key,
                    "this margin is a ratio, and lies on the wrong side of 1",
                    "Write the ratio to rule out.",
                )
            }
            (_, Test::Rmst { .. } | Test::Milestone { .. })
                if !self.endpoint.covariates.is_empty() =>
            {
                refuse(
                    "covariates",
                    "this test compares plain curves, and has no covariates",
                    "Leave them out, and give --covariates for the checks.",
                )
            }
            _ => Ok(self),
        }
    }

    pub fn arm_names(&self) -> [Option<String>; 2] {
        let name =
            |role| self.trial.arms.iter().find(|arm| arm.role == role).map(|arm| arm.name.clone());
        [Role::Control, Role::Experimental].map(name)
    }

    pub fn test(&self) -> &Test {
        self.endpoint.test.as_ref().unwrap_or(&Test::LogRank)
    }

    /// Whether the planned test is within strata, given whether the user named any.
    pub fn is_stratified(&self, named: bool) -> bool {
        let by_curve = matches!(self.test(), Test::Rmst { .. } | Test::Milestone { .. });
        let usual =
            !self.trial.strata.is_empty() && (named || self.endpoint.kind == Kind::TimeToEvent);
        !by_curve && self.endpoint.stratified.unwrap_or(usual)
    }

    /// Puts any covariates of the plan in place of the user's, and finds the column of its strata.
    pub(crate) fn fill_columns(
        &self,
        frame: &Frame<'_>,
        options: &mut Options,
        warnings: &mut Vec<String>,
    ) -> Result<(), Problem> {
        let planned: Vec<_> = self
            .endpoint
            .covariates
            .iter()
            .map(|name| frame.field("--plan", name))
            .try_collect()?;
        if !planned.is_empty() {
            let is_planned = |name: &String| {
                frame.find(name).is_none_or(|field| planned.iter().any(|own| own.is(field)))
            };
            let others = options.covariates.iter().filter(|name| !is_planned(name));
            if let others @ [_, ..] = &others.map(String::as_str).collect_vec()[..] {
                warnings.push(format!(
                    "The plan names its covariates, so the analysis does without {}.",
                    crate::wording::columns(others.iter().copied())
                ));
            }
            options.categorical.retain(is_planned);
            options.covariates.clone_from(&self.endpoint.covariates);
        }
        if !options.strata.is_empty() || !self.is_stratified(false) {
            return Ok(());
        }
        let holds_strata = |levels: equipoise_table::Levels| {
            let strata = &self.trial.strata;
            levels.names.len() == strata.len()
                && strata.iter().all(|stratum| levels.find(&stratum.name).is_some())
        };
        let field = frame
            .fields()
            .filter(|field| holds_strata(field.column.levels()))
            .unique_by(|field| field.name());
        let field = field.exactly_one().map_err(|_| {
            let mend = "Give --strata with the columns within which patients were randomised.";
            Problem::new(
                "--strata",
                "the planned test is stratified, and no column is named for it",
                mend,
            )
        })?;
        options.strata.push(field.name().to_owned());
        Ok(())
    }

    pub fn estimand(&self) -> Estimand {
        match (self.endpoint.kind, self.test()) {
            (Kind::TimeToEvent, Test::Rmst { .. }) => Estimand::RmstDifference,
            (Kind::TimeToEvent, Test::Milestone { .. }) | (Kind::Binary, _) => {
                Estimand::RiskDifference
            }
            (Kind::TimeToEvent, _) => Estimand::HazardRatio,
            (Kind::Continuous, _) => Estimand::MeanDifference,
            (Kind::Count, _) => Estimand::RateRatio,
        }
    }

    pub fn better(&self) -> Direction {
        match (self.endpoint.better, self.endpoint.kind) {
            (Some(Better::Lower), _) | (None, Kind::TimeToEvent | Kind::Count) => Direction::Lower,
            _ => Direction::Higher,
        }
    }

    /// The effect to be ruled out, if the plan has a margin.
    pub fn margin(&self) -> Option<f64> {
        let (worse, better) =
            (self.endpoint.noninferiority_margin, self.endpoint.superiority_margin);
        let size = worse.or(better)?.value.abs();
        let upward = (self.better() == Direction::Higher) == worse.is_none();
        let is_ratio = matches!(self.endpoint.kind, Kind::TimeToEvent | Kind::Count);
        Some(if is_ratio || upward { size } else { -size })
    }

    /// The endpoint's own one-sided alpha, and that of the whole trial.
    pub fn alphas(&self) -> [f64; 2] {
        let own = |endpoint: &Endpoint| {
            let two_sided = endpoint.alpha_two_sided.map(|alpha| alpha.0 / 2.0);
            endpoint.alpha_one_sided.map(|alpha| alpha.0).or(two_sided).unwrap_or(0.0)
        };
        [own(self.endpoint), self.trial.endpoints.iter().map(own).sum()]
    }

    /// Whether the trial has more than one look.
    pub fn has_interims(&self) -> bool {
        let looks = &self.trial.looks;
        let events = match &looks.events {
            Some(equipoise_trial::Either::Many(events)) => events.len(),
            _ => 0,
        };
        let counts = [
            looks.information.as_ref().map(Vec::len),
            looks.patients.as_ref().map(Vec::len),
            looks.times.as_ref().map(Vec::len),
            looks.dates.as_ref().map(Vec::len),
        ];
        counts.into_iter().flatten().chain([events]).any(|looks| looks > 1)
    }
}
