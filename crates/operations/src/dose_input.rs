//! What the `dose` commands share: a trial file's `[dose]` table, with flags laid over it.

use crate::input::{Input, TrialFile};
use crate::response::{Answer, Shown};
use crate::{Context, Error};
use equipoise_dose::simulate::{Method, Study};
use equipoise_dose::{Brief, OwnTable, Protocol, Purpose};
use equipoise_report::Document;
use equipoise_trial::dose::{Design, Dose};
use equipoise_trial::{Description, Problem};

pub struct DoseInput {
    pub dose: Dose,
    file: Option<TrialFile>,
    /// The keys that flags gave.
    flagged: Vec<&'static str>,
    table: Option<OwnTable>,
}

/// A study of the stated scenarios, or else the usual ones.
pub fn study(method: Method, seed: u64, context: &Context) -> Study<'_> {
    Study { method, random: 0, late: None, odds_ratio: None, seed, watcher: context.watcher() }
}

impl DoseInput {
    pub fn read(trial: Option<&Input>, flags: Dose, context: &Context) -> Result<Self, Error> {
        let file = trial.map(|trial| trial.trial(context)).transpose()?;
        let mut under = file.as_ref().and_then(|file| file.trial.dose.clone()).unwrap_or_default();
        // A flag also replaces the file's other way of saying the same.
        if flags.cohorts.is_some() || flags.patients.is_some() {
            (under.cohorts, under.patients) = (None, None);
        }
        if flags.prior_mtd.is_some() || flags.halfwidth.is_some() {
            under.skeleton = None;
        }
        let flagged =
            [flags.stated(), flags.facts.iter().flat_map(|facts| facts.stated()).collect()]
                .concat();
        let facts =
            flags.facts.clone().unwrap_or_default().over(under.facts.take().unwrap_or_default());
        Ok(Self {
            dose: Dose { facts: Some(facts), ..flags.over(under) },
            file,
            flagged,
            table: None,
        })
    }

    /// Adds a decision table of the user's own to the designs.
    pub fn with_table(mut self, table: Option<&Input>, context: &Context) -> Result<Self, Error> {
        let Some(table) = table else { return Ok(self) };
        self.table = Some(OwnTable::read(&table.table("table", &Default::default(), context)?)?);
        let mut designs = self
            .dose
            .design
            .take()
            .filter(|_| self.flagged.contains(&"design"))
            .unwrap_or_default();
        designs.extend((!designs.contains(&Design::Table)).then_some(Design::Table));
        self.dose.design = Some(designs);
        Ok(self)
    }

    /// A fault, at its flag or at its line of the file.
    pub fn blame(&self, error: impl Into<equipoise_dose::Error>) -> Error {
        let problem = match error.into() {
            equipoise_dose::Error::Input(problem) => problem,
            equipoise_dose::Error::Cancelled(_) => return Error::Cancelled,
        };
        if problem.key.is_empty() || problem.key.starts_with("--") {
            return problem.into();
        }
        let key = problem.key.trim_start_matches("facts.");
        let (table, last) =
            (key.split('[').next().unwrap_or(key), key.rsplit('.').next().unwrap_or(key));
        match &self.file {
            Some(file) if !self.flagged.contains(&table) => {
                file.source.locate(problem.within("dose")).into()
            }
            _ => {
                let of_truth = if table == "scenario" && last != "late" { "true-" } else { "" };
                let flag = format!("--{of_truth}{}", last.replace('_', "-"));
                problem.at(flag).into()
            }
        }
    }

    pub fn protocols(&self, purpose: Purpose) -> Result<Vec<Protocol>, Error> {
        let brief = Brief { dose: &self.dose, table: self.table.as_ref(), purpose };
        let mend = "Name one, such as boin. `dose choose` helps to choose.";
        let designs = self
            .dose
            .design
            .as_ref()
            .filter(|designs| (1..=Design::all().len()).contains(&designs.len()));
        let designs = designs
            .ok_or_else(|| self.blame(Problem::new("design", "the design is missing", mend)))?;
        designs
            .iter()
            .map(|&design| Protocol::new(design, &brief).map_err(|problem| self.blame(problem)))
            .collect()
    }

    /// The one design. A file may list others after it, for `dose simulate` to compare.
    pub fn protocol(&mut self, purpose: Purpose) -> Result<Protocol, Error> {
        let several = Problem::new("design", "this command takes one design", "Name just one.");
        let all = self.dose.design.clone();
        if all.as_ref().is_some_and(|designs| designs.len() > 1) && self.flagged.contains(&"design")
        {
            return Err(self.blame(several));
        }
        self.dose.design.iter_mut().for_each(|designs| designs.truncate(1));
        let first = self.protocols(purpose)?.pop().ok_or(several);
        self.dose.design = all;
        Ok(first?)
    }

    /// Warnings of settings that may not do what was meant. Those of a file count only against
    /// its own designs.
    pub fn doubts(&self) -> impl Iterator<Item = String> {
        let own = self.file.as_ref().and_then(|file| file.trial.dose.as_ref()?.design.clone());
        let mut designs = self.dose.design.clone().unwrap_or_default();
        let others: Vec<Design> =
            own.into_iter().flatten().filter(|own| !designs.contains(own)).collect();
        designs.extend(others);
        equipoise_dose::doubts(&self.dose, &designs)
    }

    /// What a file that was made from a registry record says in words.
    pub fn record(&self) -> Option<Description> {
        let trial = &self.file.as_ref()?.trial;
        trial.registry.nct_id.is_some().then(|| trial.description())
    }

    pub fn title(&self) -> Option<&str> {
        self.file.as_ref()?.trial.title.as_deref()
    }

    pub fn answer<R>(
        self,
        result: R,
        document: Document,
        warnings: Vec<String>,
        seed: Option<u64>,
    ) -> Answer<R> {
        let source = self.file.map(|file| file.source);
        Answer { source, seed, warnings, ..Answer::new(result, Shown::Report(document)) }
    }
}
