//! Published hazard ratios: a trial's whole evidence, or a check on its patients.

use super::{Evidence, Ratio};
use crate::file::{PublishedRatio, TrialEntry};
use crate::interval::LEVEL;
use crate::limits;
use crate::patients::Patients;
use equipoise_estimators::Wald;
use equipoise_numerics::normal;
use equipoise_trial::{Problem, name_key};
use itertools::Itertools;

/// The gap in the log hazard ratio that stratification seldom explains.
const WIDE_GAP: f64 = 0.1;

impl PublishedRatio {
    fn log(&self) -> Result<Wald, Problem> {
        let [estimate, lower, upper] = [self.estimate, self.lower, self.upper].map(|x| x.0.ln());
        let level = self.level.map_or(LEVEL, |level| level.0);
        if !(0.5..0.99999).contains(&level) {
            return Err(Problem::new(
                "level",
                "the level is out of range",
                "Write one such as \"95%\".",
            ));
        }
        let width = upper - lower;
        // Limits that were rounded to two decimals may be this far from symmetric.
        let slack = 0.1 * width + 0.01 / self.lower.0;
        let is_sound = (lower..=upper).contains(&estimate)
            && width > 1e-3
            && ((lower + upper) / 2.0 - estimate).abs() <= slack;
        if !is_sound || lower < -7.0 || upper > 7.0 {
            let [estimate, lower, upper] = [self.estimate.0, self.lower.0, self.upper.0];
            return Err(Problem::value(
                format!(
                    "{lower} to {upper} is no confidence interval of a hazard ratio of {estimate}"
                ),
                "Check the three numbers: the estimate should be near the limits' geometric mean.",
            ));
        }
        Ok(Wald::normal(estimate, width / 2.0 / normal::quantile(0.5 + level / 2.0)))
    }
}

impl Evidence {
    /// The entry's hazard ratios if it has no patients. If it has, they are checked by them.
    pub(super) fn published(
        &mut self,
        entry: &TrialEntry,
        arms: &[(String, Patients)],
    ) -> Result<Vec<Ratio>, Problem> {
        let Some(stated) = &entry.hazard_ratio else { return Ok(Vec::new()) };
        limits::at_most(stated.0.len(), limits::ARMS, "hazard ratios")?;
        if stated.0.is_empty() && arms.is_empty() {
            return Err(Problem::new("hazard_ratio", "the list is empty", "Give at least one."));
        }
        let mut ratios = Vec::new();
        for (place, ratio) in stated.0.iter().enumerate() {
            let read = match arms {
                [] => self.ratio(entry, ratio, &ratios).map(|ratio| ratios.push(ratio)),
                _ => self.check(entry, ratio, arms),
            };
            let index = if stated.0.len() > 1 { format!("[{place}]") } else { String::new() };
            read.map_err(|problem| problem.within(&format!("hazard_ratio{index}")))?;
        }
        Ok(ratios)
    }

    fn ratio(
        &mut self,
        entry: &TrialEntry,
        stated: &PublishedRatio,
        earlier: &[Ratio],
    ) -> Result<Ratio, Problem> {
        let names = [&stated.treatment, &stated.control];
        let classes = names.map(|name| self.class(entry.class_of(name).unwrap_or(name)));
        if classes[0] == classes[1] {
            let mend = "Give each arm its own class, or remove this ratio.";
            return Err(Problem::value("both arms are of one class", mend));
        }
        let labels = names.map(|name| name_key(name));
        let mut joined = vec![&labels[0]];
        for ratio in earlier.iter().cycle().take(earlier.len().pow(2)) {
            if ratio.labels.iter().any(|label| joined.contains(&label)) {
                joined.extend(&ratio.labels);
            }
        }
        if joined.contains(&&labels[1]) {
            let mend = "Remove it. Give each arm once, against the trial's control.";
            return Err(Problem::value("this hazard ratio follows from the trial's others", mend));
        }
        Ok(Ratio { labels, classes, log: stated.log()? })
    }

    fn check(
        &mut self,
        entry: &TrialEntry,
        stated: &PublishedRatio,
        arms: &[(String, Patients)],
    ) -> Result<(), Problem> {
        let patients = |key: &str, name: &str| {
            let is_it = |own: &str| name_key(own) == name_key(name);
            let by_label = arms.iter().any(|arm| is_it(&arm.0));
            let is_meant = |label: &str| match by_label {
                true => is_it(label),
                false => entry.class_of(label).is_some_and(is_it),
            };
            let meant = arms.iter().filter(|arm| is_meant(&arm.0));
            let patients: Patients = meant.flat_map(|arm| arm.1.iter().copied()).collect();
            let labels = arms.iter().map(|arm| arm.0.as_str()).collect_vec();
            Some(patients)
                .filter(|patients| !patients.is_empty())
                .ok_or_else(|| Problem::unknown("arm", name, &labels).at(key))
        };
        let (treated, control) =
            (patients("treatment", &stated.treatment)?, patients("control", &stated.control)?);
        let published = stated.log()?.estimate;
        let Some(own) = treated.log_hazard_ratio(&control) else { return Ok(()) };
        let said = format!(
            "{}: the patients give a hazard ratio of {:.2} for {} against {}, and the paper {:.2}.",
            entry.name,
            own.estimate.exp(),
            stated.treatment,
            stated.control,
            stated.estimate.0
        );
        match (own.estimate - published).abs() > WIDE_GAP {
            true => {
                self.warnings.push(said + " Check the arms' labels, the curves and the data cut.")
            }
            false => self.notes.push(said),
        }
        Ok(())
    }
}
