//! What columns and values are usually called.

use equipoise_patterns::data_file;
pub use equipoise_trial::names::plain;
use serde::Deserialize;
use std::sync::LazyLock;

/// The lists of `names.toml`.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Names {
    pub subject: Vec<String>,
    subject_stems: Vec<String>,
    subject_endings: Vec<String>,
    pub planned_arm: Vec<String>,
    pub actual_arm: Vec<String>,
    pub population: Vec<String>,
    pub entry: Vec<String>,
    pub cluster: Vec<String>,
    pub baseline: Vec<String>,
    after: Vec<String>,
    after_prefixes: Vec<String>,
    pub modified_populations: Vec<String>,
    pub control: Vec<String>,
    event_stems: Vec<String>,
    pub good_events: Vec<String>,
    censoring_stems: Vec<String>,
    pub affirming: Vec<String>,
    yes: Vec<String>,
    no: Vec<String>,
    pub first_visits: Vec<String>,
    pub last_visits: Vec<String>,
    pub later_visits: Vec<String>,
    pub period: Vec<String>,
    pub days: Vec<String>,
    pub weeks: Vec<String>,
    pub months: Vec<String>,
    pub years: Vec<String>,
}

pub static NAMES: LazyLock<Names> = LazyLock::new(|| data_file(include_str!("names.toml")));

/// Whether a value is in a list, with or without the number that sorts it, as in `1_yes`.
pub fn is_listed(list: &[String], value: &str) -> bool {
    let word = plain(value);
    match value.parse::<f64>() {
        Ok(_) => list.iter().any(|listed| listed == value),
        Err(_) => list.iter().any(|listed| listed == word.trim_start_matches(char::is_numeric)),
    }
}

impl Names {
    /// Whether a value plainly means yes, or no.
    pub fn truth(&self, value: &str) -> Option<bool> {
        let yes = is_listed(&self.yes, value);
        (yes || is_listed(&self.no, value)).then_some(yes)
    }

    /// Whether a name such as `PatNo` or `study_id` may identify patients.
    pub fn is_like_a_subject(&self, column: &str) -> bool {
        let name = plain(column);
        let mut stems = self.subject_endings.iter().filter_map(|ending| name.strip_suffix(ending));
        stems.any(|stem| self.subject_stems.iter().any(|known| known == stem))
    }

    /// Whether a column's name speaks of an event, and not of its absence.
    pub fn is_like_an_event(&self, column: &str) -> bool {
        let has = |stems: &[String]| stems.iter().any(|stem| plain(column).contains(stem));
        has(&self.event_stems) && !has(&self.censoring_stems)
    }

    /// Whether a column records something that happened after randomisation, by its name and unless
    /// the user says that it was known `at_baseline`.
    pub fn is_after_randomisation(&self, column: &str, at_baseline: &[String]) -> bool {
        let name = plain(column);
        if at_baseline.iter().any(|known| plain(known) == name) {
            return false;
        }
        let completer = name.strip_prefix("comp").and_then(|rest| rest.strip_suffix("fl"));
        self.after.contains(&name)
            || self.after_prefixes.iter().any(|prefix| name.starts_with(prefix))
            || completer.is_some_and(|weeks| weeks.parse::<u32>().is_ok())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_known_whatever_their_case_and_punctuation() {
        for name in ["COMP24FL", "Per Protocol", "adherent_80", "PPROTFL"] {
            assert!(NAMES.is_after_randomisation(name, &[]), "{name}");
        }
        // `adhere` is a tumour's adherence to nearby organs in the colon trial.
        assert!(!NAMES.is_after_randomisation("adhere", &[]));
        assert!(!NAMES.is_after_randomisation("Compliant", &["compliant".to_owned()]));
        let truths = ["1_yes", "N", "TRUE", "0", "10", "0.1", "-1"].map(|value| NAMES.truth(value));
        assert_eq!(truths, [Some(true), Some(false), Some(true), Some(false), None, None, None]);
    }
}
