//! One `[[trial]]` of the file, read into a study.

use super::{Arm, Evidence, Opener, Origin, Study, summary};
use crate::file::{Paths, TrialEntry};
use crate::limits;
use crate::patients::Patients;
use crate::read::{self, Figure};
use crate::reconstruct::reconstruct;
use equipoise_table::Table;
use equipoise_trial::wording::series;
use equipoise_trial::{Either, Problem, name_key};
use itertools::Itertools;
use std::collections::BTreeMap;

/// Each arm's label and patients.
type Labelled = Vec<(String, Patients)>;

impl TrialEntry {
    /// What the entry gives, if its keys agree on that.
    fn origin(&self) -> Result<Origin, Problem> {
        let given = [
            ("patients", self.patients.is_some(), Origin::Patients),
            ("curves", self.curves.is_some(), Origin::Curves),
            ("arm", !self.summaries.is_empty(), Origin::Simulated),
        ];
        let origin = match given.iter().filter(|given| given.1).collect_vec()[..] {
            [] if self.hazard_ratio.is_some() => Origin::HazardRatio,
            [] => {
                let mend =
                    "Give `patients`, `curves`, a [[trial.arm]] for each arm, or `hazard_ratio`.";
                return Err(Problem::value(format!("{} has no results", self.name), mend));
            }
            [only] => only.2,
            [first, second, ..] => {
                let cause = format!("`{}` is given beside `{}`", second.0, first.0);
                return Err(Problem::new(second.0, cause, "Keep one of them."));
            }
        };
        let (traced, tabled) = (origin == Origin::Curves, self.patients.is_some());
        let companions = [
            ("at_risk", self.at_risk.is_some() && !traced, "`curves`"),
            ("censored", self.censored.is_some() && !traced, "`curves`"),
            ("randomised", !self.randomised.is_empty() && !traced, "`curves`"),
            ("events", !self.events.is_empty() && !traced, "`curves`"),
            ("scale", self.scale.is_some() && !traced, "`curves`"),
            ("panel", self.panel.is_some() && !traced && !tabled, "`curves` or `patients`"),
            ("follow_up", self.follow_up.is_some() && origin != Origin::Simulated, "[[trial.arm]]"),
        ];
        match companions.into_iter().find(|companion| companion.1) {
            Some((key, _, needed)) => {
                Err(Problem::new(key, format!("`{key}` has no use without {needed}"), "Remove it."))
            }
            None => Ok(origin),
        }
    }

    /// The class of an arm's label, if the entry gives it one.
    pub(super) fn class_of(&self, label: &str) -> Option<&str> {
        let is_it = |name: &str| name_key(name) == name_key(label);
        let own = self.summaries.iter().find(|arm| is_it(&arm.name)).and_then(|a| a.class.as_ref());
        own.or(self.arms.iter().find(|arm| is_it(arm.0)).map(|arm| arm.1)).map(String::as_str)
    }
}

fn one_panel(panels: Vec<&str>) -> Result<(), Problem> {
    match panels[..] {
        [first, _, ..] => Err(Problem::new(
            "panel",
            format!("the tables hold the panels {}", series(&panels)),
            format!("Name one, as in panel = \"{first}\"."),
        )),
        _ => Ok(()),
    }
}

impl Evidence {
    pub(super) fn add(
        &mut self,
        index: usize,
        entry: &TrialEntry,
        open: Opener<'_>,
    ) -> Result<(), Problem> {
        let origin = entry.origin()?;
        let months = || {
            let mend = "Add time_unit = \"months\", or years, weeks or days.";
            let unit = entry.time_unit.map(|unit| unit.0);
            unit.ok_or(Problem::value(format!("the times of {} have no unit", entry.name), mend))
        };
        let (labelled, unit) = match (&entry.patients, origin) {
            (Some(path), _) => (self.tabled(entry, path, open)?, months()?),
            (_, Origin::Curves) => (self.traced(entry, open)?, months()?),
            (_, Origin::Simulated) => (summary::simulate(entry)?, 1.0),
            _ => (Vec::new(), 1.0),
        };
        let labelled = labelled.into_iter().map(|arm| (arm.0, arm.1.scaled(unit))).collect_vec();
        let ratios = self.published(entry, &labelled)?;
        let arms = self.pooled(entry, labelled)?;
        let (name, profile) = (entry.name.trim().to_owned(), entry.baseline.clone());
        self.studies.push(Study { name, index, origin, arms, ratios, profile });
        Ok(())
    }

    fn tabled(
        &mut self,
        entry: &TrialEntry,
        path: &str,
        open: Opener<'_>,
    ) -> Result<Labelled, Problem> {
        let table = open(path).map_err(|problem| problem.at("patients"))?;
        self.notes.extend(table.notes().iter().map(|note| format!("{}: {note}", entry.name)));
        let mut arms =
            read::patients(&table, &mut self.notes).map_err(|problem| problem.at("patients"))?;
        entry.time_unit.map_or(Ok(()), |unit| read::check_unit(&table, unit))?;
        read::only_panel(&mut arms, entry.panel.as_deref())
            .map_err(|problem| problem.at("panel"))?;
        one_panel(arms.iter().filter_map(|arm| arm.0.panel.as_deref()).unique().collect())?;
        Ok(arms.into_iter().map(|(label, patients)| (label.name(), patients)).collect())
    }

    fn traced(&mut self, entry: &TrialEntry, open: Opener<'_>) -> Result<Labelled, Problem> {
        let tables = |key: &str, paths: &Option<Paths>| -> Result<Vec<Table>, Problem> {
            let paths = match paths {
                Some(Either::One(path)) => std::slice::from_ref(path),
                Some(Either::Many(paths)) => paths,
                None => &[],
            };
            limits::at_most(paths.len(), limits::ARMS, "files")
                .map_err(|problem| problem.at(key))?;
            paths.iter().map(|path| open(path).map_err(|problem| problem.at(key))).collect()
        };
        let by_arm = |numbers: &BTreeMap<String, u32>| {
            numbers.iter().map(|(arm, &number)| (Some(arm.clone()), number)).collect()
        };
        let figure = Figure {
            curves: tables("curves", &entry.curves)?,
            at_risk: tables("at_risk", &entry.at_risk)?,
            marks: tables("censored", &entry.censored)?,
            panel: entry.panel.clone(),
            randomised: ("randomised", by_arm(&entry.randomised)),
            events: ("events", by_arm(&entry.events)),
            scale: entry.scale,
        };
        let rebuilt = reconstruct(&figure, None).map_err(|problem| {
            if problem.key.is_empty() { problem.at("curves") } else { problem }
        })?;
        for (table, unit) in figure.curves.iter().cartesian_product(entry.time_unit) {
            read::check_unit(table, unit)?;
        }
        one_panel(rebuilt.panels.iter().map(|panel| panel.name.as_str()).collect())?;
        let named = |said: &String| format!("{}: {said}", entry.name);
        self.notes.extend(rebuilt.notes.iter().map(named));
        self.warnings.extend(rebuilt.warnings.iter().map(named));
        let arms = rebuilt.panels.into_iter().flat_map(|panel| panel.arms).collect_vec();
        if let Some(arm) = arms.iter().find(|arm| arm.patients_inferred) {
            return Err(Problem::new(
                "curves",
                format!("nothing gives the size of {}, so its weight is unknown", arm.name),
                format!("Add `at_risk`, or randomised = {{ \"{}\" = 120 }}.", arm.name),
            ));
        }
        Ok(arms.into_iter().map(|arm| (arm.name, arm.rebuilt.patients)).collect())
    }

    /// The patients of each class.
    fn pooled(&mut self, entry: &TrialEntry, labelled: Labelled) -> Result<Vec<Arm>, Problem> {
        let labels = labelled.iter().map(|arm| arm.0.as_str()).collect_vec();
        let is_known = |name: &&String| labels.iter().any(|own| name_key(own) == name_key(name));
        if let Some(name) = entry.arms.keys().find(|name| !labels.is_empty() && !is_known(name)) {
            return Err(Problem::unknown("arm", name, &labels).at(format!("arms.{name}")));
        }
        let mut arms: Vec<Arm> = Vec::new();
        for (label, patients) in labelled {
            let is_own_class = entry.arms.is_empty() || !entry.summaries.is_empty();
            let Some(class) = entry.class_of(&label).or(is_own_class.then_some(&label)) else {
                let name = &entry.name;
                self.warnings.push(format!(
                    "{name}: the arm {label} is left out, as `arms` gives it no class."
                ));
                continue;
            };
            let class = self.class(class);
            match arms.iter_mut().find(|arm| arm.class == class) {
                Some(arm) => {
                    arm.patients = arm.patients.iter().chain(patients.iter()).copied().collect();
                    arm.labels.push(label);
                }
                None => arms.push(Arm { class, labels: vec![label], patients }),
            }
            limits::at_most(arms.len(), limits::ARMS, "arms")?;
        }
        self.notes.extend(arms.iter().filter(|arm| arm.labels.len() > 1).map(|arm| {
            format!(
                "{}: the arms {} are pooled, as they are of one class.",
                entry.name,
                series(&arm.labels)
            )
        }));
        let has_events = |arm: &Arm| arm.patients.event_times().any(|time| time > 0.0);
        if !arms.is_empty() && !arms.iter().any(has_events) {
            let mend = "Check that the column `event` is 1 for an event, or remove the trial.";
            return Err(Problem::value(format!("{} has no events after time 0", entry.name), mend));
        }
        Ok(arms)
    }
}
