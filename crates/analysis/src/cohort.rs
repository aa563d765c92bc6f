//! The rows of one comparison, as numbers. Every list has one entry a row.

use crate::variable::{Factor, Variable, pick};
use equipoise_estimators::Ending;
use equipoise_estimators::cox::FollowUp;
use equipoise_estimators::{Covariates, Failure, Observation, Term};
use equipoise_trial::Kind;
use itertools::Itertools;
use std::borrow::Cow;

/// Two arms' patients. Where the outcome is a time, the rows are in order of it.
#[derive(Clone, Debug)]
pub struct Cohort {
    /// Each row's index in the table that it came from.
    pub source: Vec<usize>,
    pub treated: Vec<bool>,
    pub outcome: Outcome,
    /// These may have missing values; see [`Cohort::complete`].
    pub covariates: Vec<Variable>,
    pub stratum: Option<Factor>,
    pub cluster: Option<Factor>,
    /// Present where a patient may have several rows.
    pub subject: Option<Factor>,
    pub calendar: Option<Calendar>,
    pub audit: Option<Audit>,
    /// The patients of each arm who have no row, for want of an outcome.
    pub unseen: [usize; 2],
}

#[derive(Clone, Debug)]
pub enum Outcome {
    Times(Times),
    Values(Values),
}

/// Times to an event.
#[derive(Clone, Debug)]
pub struct Times {
    pub start: Option<Vec<f64>>,
    pub time: Vec<f64>,
    pub ending: Vec<Ending>,
    /// Whether each ending is the event.
    pub event: Vec<bool>,
}

/// Binary, continuous or count outcomes.
#[derive(Clone, Debug)]
pub struct Values {
    pub kind: Kind,
    pub value: Vec<f64>,
    pub exposure: Option<Vec<f64>>,
    /// Its levels are in order of time.
    pub visit: Option<Factor>,
    pub is_last_visit_known: bool,
}

/// Of a stepped wedge.
pub(crate) const MOST_PERIODS: usize = 60;

/// When patients entered.
#[derive(Clone, Debug)]
pub enum Calendar {
    /// In the unit of the times, since the first entry. A cluster that never crosses over has an
    /// infinite `switch`.
    Entry {
        entry: Vec<f64>,
        switch: Option<Vec<f64>>,
    },
    Period(Factor),
}

/// The adjudication of a sample of the outcomes.
#[derive(Clone, Debug)]
pub struct Audit {
    pub verdict: Vec<Option<bool>>,
    pub stratum: Option<Factor>,
}

impl Times {
    pub fn has_competing(&self) -> bool {
        self.ending.contains(&Ending::Competing)
    }

    /// Whether these rows fix the risk by `horizon`: one of them is followed that long, or the last
    /// of them all have one event or another.
    pub fn reach(&self, rows: &[usize], horizon: f64) -> bool {
        let Some(end) = rows.last().map(|&row| self.time[row]) else { return false };
        let mut last = rows.iter().rev().take_while(|&&row| self.time[row] == end);
        end >= horizon || last.all(|&row| self.ending[row] != Ending::Censored)
    }

    /// The longest follow-up.
    pub fn end(&self) -> f64 {
        self.time.last().copied().unwrap_or(0.0)
    }
}

impl Cohort {
    pub fn rows(&self) -> usize {
        self.treated.len()
    }

    pub fn kind(&self) -> Kind {
        match &self.outcome {
            Outcome::Times(_) => Kind::TimeToEvent,
            Outcome::Values(values) => values.kind,
        }
    }

    pub fn times(&self) -> Result<&Times, Failure> {
        match &self.outcome {
            Outcome::Times(times) => Ok(times),
            Outcome::Values(_) => Err(Failure::TooLittle("the outcome is not a time".to_owned())),
        }
    }

    pub fn values(&self) -> Result<&Values, Failure> {
        match &self.outcome {
            Outcome::Values(values) => Ok(values),
            Outcome::Times(_) => Err(Failure::TooLittle("the outcome is a time".to_owned())),
        }
    }

    /// The rows of each arm, control first.
    pub fn arms(&self) -> [Vec<usize>; 2] {
        [false, true].map(|arm| self.treated.iter().positions(|&own| own == arm).collect())
    }

    /// Whether each arm's risk by `horizon` is fixed by the data. It is, if the outcome is no time.
    pub fn reaches(&self, horizon: f64) -> bool {
        self.times().map_or(true, |times| self.arms().iter().all(|rows| times.reach(rows, horizon)))
    }

    /// The first row of each patient.
    pub fn patient_rows(&self) -> Vec<usize> {
        match &self.subject {
            Some(subject) => (0..self.rows()).unique_by(|&row| subject.codes[row]).collect(),
            None => (0..self.rows()).collect(),
        }
    }

    pub fn patients(&self) -> usize {
        self.subject.as_ref().map_or(self.rows(), |subject| subject.levels.len())
    }

    /// These rows alone, in this order.
    pub fn select(&self, rows: &[usize]) -> Self {
        let numbers = |values: &Option<Vec<f64>>| values.as_ref().map(|values| pick(values, rows));
        let factor = |factor: &Option<Factor>| factor.as_ref().map(|factor| factor.select(rows));
        Self {
            source: pick(&self.source, rows),
            treated: pick(&self.treated, rows),
            outcome: match &self.outcome {
                Outcome::Times(times) => Outcome::Times(Times {
                    start: numbers(&times.start),
                    time: pick(&times.time, rows),
                    ending: pick(&times.ending, rows),
                    event: pick(&times.event, rows),
                }),
                Outcome::Values(values) => Outcome::Values(Values {
                    kind: values.kind,
                    value: pick(&values.value, rows),
                    exposure: numbers(&values.exposure),
                    visit: factor(&values.visit),
                    is_last_visit_known: values.is_last_visit_known,
                }),
            },
            covariates: self.covariates.iter().map(|variable| variable.select(rows)).collect(),
            stratum: factor(&self.stratum),
            cluster: factor(&self.cluster),
            subject: factor(&self.subject),
            calendar: self.calendar.as_ref().map(|calendar| match calendar {
                Calendar::Entry { entry, switch } => {
                    Calendar::Entry { entry: pick(entry, rows), switch: numbers(switch) }
                }
                Calendar::Period(period) => Calendar::Period(period.select(rows)),
            }),
            audit: self.audit.as_ref().map(|audit| Audit {
                verdict: pick(&audit.verdict, rows),
                stratum: factor(&audit.stratum),
            }),
            unseen: self.unseen,
        }
    }

    /// The rows that have every covariate.
    pub fn complete(&self) -> Cow<'_, Self> {
        let whole = |&row: &usize| self.covariates.iter().all(|variable| variable.has(row));
        match (0..self.rows()).all(|row| whole(&row)) {
            true => Cow::Borrowed(self),
            false => Cow::Owned(self.select(&(0..self.rows()).filter(whole).collect_vec())),
        }
    }

    /// The covariates that vary, as terms. None may be missing.
    pub fn terms(&self) -> Covariates {
        let varying = self.covariates.iter().filter(|variable| variable.varies());
        Covariates { terms: varying.map(Variable::term).collect() }
    }

    /// The arm, then these terms.
    pub fn arm_and(&self, mut covariates: Covariates) -> Covariates {
        covariates.terms.insert(0, Term::arm(self.treated.iter().copied()));
        covariates
    }

    /// The times for a Cox model, within the strata if asked.
    pub fn follow_up(&self, stratified: bool) -> Result<FollowUp<'_>, Failure> {
        let times = self.times()?;
        Ok(FollowUp {
            start: times.start.as_deref(),
            time: &times.time,
            event: &times.event,
            stratum: self.stratum.as_ref().filter(|_| stratified).map(|stratum| &stratum.codes[..]),
        })
    }

    /// The times for a curve or a log-rank test: one list, or one for each stratum.
    pub fn observations(&self, stratified: bool) -> Result<Vec<Vec<Observation>>, Failure> {
        let FollowUp { time, event, stratum, .. } = self.follow_up(stratified)?;
        let count = stratum.and(self.stratum.as_ref()).map_or(1, |stratum| stratum.levels.len());
        let mut strata = vec![Vec::new(); count];
        for (row, &experimental) in self.treated.iter().enumerate() {
            let own = stratum.map_or(0, |codes| codes[row] as usize);
            strata[own].push(Observation { time: time[row], event: event[row], experimental });
        }
        Ok(strata)
    }

    /// Each arm's Kaplan-Meier curve.
    pub fn curves(&self) -> Result<[equipoise_estimators::kaplan_meier::Curve; 2], Failure> {
        Ok(equipoise_estimators::kaplan_meier::curves(&self.observations(false)?[0]))
    }
}
