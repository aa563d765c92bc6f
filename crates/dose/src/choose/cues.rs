//! Facts that a registry record settles in so many words.
//!
//! A record seldom says more than that the trial seeks a dose. What is not there stays unknown, and
//! is asked or marked as assumed.

use super::Basis;
use super::knowledge::Knowledge;
use equipoise_trial::Description;
use itertools::{Itertools, chain};
use regex::{Regex, RegexBuilder};
use serde::Deserialize;

const NUMBERS: [&str; 9] = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
/// The characters that a quote takes in on either side.
const CONTEXT: usize = 40;

#[derive(Default, Deserialize)]
struct Cues {
    cue: Vec<Cue>,
}

#[derive(Deserialize)]
struct Cue {
    key: String,
    answer: String,
    words: String,
    /// Words anywhere in the record that make the cue unsafe.
    unless: Option<String>,
    #[serde(default)]
    in_names: bool,
}

fn cues() -> Vec<Cue> {
    equipoise_patterns::data_file::<Cues>(include_str!("cues.toml")).cue
}

fn pattern(words: &str) -> Option<Regex> {
    RegexBuilder::new(&words.replace(' ', "[ -]")).case_insensitive(true).build().ok()
}

fn first_phase(trial: &Description) -> Option<u8> {
    trial.phase.as_ref()?.numbers().first().copied()
}

/// The titles and the treatments' names; and those with all else but the eligibility criteria,
/// which speak of other treatments.
fn texts(trial: &Description) -> [Vec<String>; 2] {
    let study = &trial.study;
    let names = trial.interventions.iter().map(|own| &own.name);
    let names = chain!(&trial.title, &study.official_title, names).cloned().collect_vec();
    let outcomes = trial.outcomes.iter().flat_map(|own| {
        let timed =
            own.time_frame.iter().map(|time| format!("{}, time frame: {time}", own.measure));
        chain!([own.measure.clone()], timed, own.description.clone())
    });
    let arms = trial.arms.iter().flat_map(|arm| chain([&arm.name], &arm.description));
    let rest = chain!(&study.summary, &study.design_notes, &study.details, arms).cloned();
    // A later trial's prose tells of the phase I trial that came before it.
    let rest = rest.filter(|_| first_phase(trial).is_none_or(|phase| phase < 2));
    let all = chain!(names.clone(), outcomes, rest);
    let all = all.map(|text| text.split_whitespace().join(" ")).collect();
    [names, all]
}

impl Cue {
    /// Each answer that the texts give, with its quote.
    fn answers(&self, texts: &[String]) -> Vec<(String, String)> {
        let unless = self.unless.as_deref().and_then(pattern);
        let is_unsafe = unless.is_some_and(|own| texts.iter().any(|text| own.is_match(text)));
        let Some(words) = pattern(&self.words).filter(|_| !is_unsafe) else { return Vec::new() };
        let mut answers = Vec::new();
        for text in texts {
            for found in words.captures_iter(text) {
                let mut answer = String::new();
                found.expand(&self.answer, &mut answer);
                let spelt = NUMBERS.iter().position(|name| name.eq_ignore_ascii_case(&answer));
                let span = found.get_match().range();
                let from = text.floor_char_boundary(span.start.saturating_sub(CONTEXT));
                let to = text.floor_char_boundary(span.end + CONTEXT);
                let from = text[..from].rfind(' ').map_or(0, |at| at + 1);
                let to = text[to..].find(' ').map_or(text.len(), |at| to + at);
                let answer = spelt.map_or(answer, |index| (index + 2).to_string());
                answers.push((answer, text[from..to].to_owned()));
            }
        }
        answers
    }
}

impl Knowledge {
    /// Adds what a record's words settle, where nothing is known yet.
    pub fn read(&mut self, trial: &Description) {
        let [names, all] = texts(trial);
        let cues = cues();
        for key in cues.iter().map(|cue| &cue.key).unique() {
            let own = cues.iter().filter(|cue| cue.key == *key);
            let answers = own.flat_map(|cue| cue.answers(if cue.in_names { &names } else { &all }));
            let answers = answers.filter_map(|(answer, quote)| {
                Some((Self::default().with(key, &answer).ok()?.stated(key)?, quote))
            });
            match answers.unique_by(|own| own.0.clone()).collect_vec().as_slice() {
                _ if self.known(key).is_some() => {}
                [(answer, quote)] => self.take(key, answer, quote),
                [one, other, ..] => self.warnings.push(format!(
                    "`{key}` is left open: the record gives both {} (\"{}\") and {} (\"{}\").",
                    one.0, one.1, other.0, other.1
                )),
                [] => {}
            }
        }
        match first_phase(trial) {
            _ if self.known("dose_finding").is_some() => {}
            _ if !trial.is_interventional() => {
                self.take("dose_finding", "no", "not interventional")
            }
            Some(phase @ 2..) => self.take("dose_finding", "no", &format!("phase {phase}")),
            _ => self.warnings.push(
                "The record does not speak of escalating doses. If the trial seeks no dose, give \
                 --dose-finding no."
                    .to_owned(),
            ),
        }
    }

    fn take(&mut self, key: &str, answer: &str, quote: &str) {
        if let Ok(with) = self.with(key, answer) {
            *self = with;
            self.quotes.insert(key.to_owned(), (Basis::Read, quote.to_owned()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(summary: &str, key: &str) -> Option<String> {
        let (mut trial, mut knowledge) = (Description::default(), Knowledge::default());
        trial.study.summary = Some(summary.to_owned());
        knowledge.read(&trial);
        knowledge.stated(key)
    }

    #[test]
    fn every_cue_is_sound() {
        let cues = cues();
        let mut patterns = cues.iter().flat_map(|cue| chain([&cue.words], &cue.unless));
        assert!(!cues.is_empty() && patterns.all(|words| pattern(words).is_some()));
    }

    #[test]
    fn only_what_is_said_once_and_plainly_is_read() {
        for (summary, key, answer) in [
            ("DLTs are counted in the first 4 weeks.", "window", Some("28 days")),
            ("DLTs in the first 21 days. The DLT period is 28 days.", "window", None),
            ("There are five dose levels.", "doses", Some("5")),
            ("The dose may be cut by 2 dose levels.", "doses", None),
            ("To find the MTD and the optimal biological dose.", "goal", Some("obd")),
            ("A TITE-CRM design is used.", "waiting", Some("proceeds")),
        ] {
            assert_eq!(read(summary, key).as_deref(), answer, "{summary}");
        }
    }
}
