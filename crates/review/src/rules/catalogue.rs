//! The rules' texts and cues, from their files.

use crate::dossier::{Cue, Fact, Pattern};
use crate::{Evidence, Finding, Guidance, Severity};
use equipoise_patterns::data_file;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// The trials that a rule is for.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reach {
    /// Every interventional trial.
    Any,
    /// Trials of a drug's efficacy in phase 2 or 3.
    Efficacy,
    #[default]
    Confirmatory,
    /// Confirmatory trials, and supportive studies in phase 3.
    Supportive,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    pub id: String,
    pub title: String,
    pub severity: Severity,
    #[serde(default)]
    pub reach: Reach,
    /// A record's fields decide it alone.
    #[serde(default)]
    pub by_fields: bool,
    /// What to look for in the protocol, to follow "Check".
    pub check: String,
    pub remedy: String,
    pub guidance: Vec<String>,
    /// Each known letter's application, and the number of its passage.
    #[serde(default)]
    pub letters: Vec<(String, u32)>,
    /// The words by which other letters are found.
    pub search: Option<String>,
}

/// How a rule's matter is put in prose.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Cues {
    pub when: Vec<Fact>,
    /// The matter is one of the whole programme, so the background is searched too.
    pub background: bool,
    /// Clears the trial, whatever else it says.
    pub excuse: Vec<Cue>,
    pub fault: Vec<Cue>,
    /// A fault counts only where an occasion is affirmed.
    pub gated: bool,
    /// A fault counts only where no safeguard is affirmed, as it may be of a lesser analysis.
    pub yields: bool,
    /// If there are any, a safeguard is needed only where one is affirmed.
    pub occasion: Vec<Cue>,
    pub safeguard: Vec<Cue>,
    /// The safeguard's name, to follow "no". With none, a denial of it is no finding.
    pub lacks: Option<String>,
    /// A whole protocol must mention the safeguard.
    pub silence: bool,
    /// It must only if this is so too.
    pub silence_when: Option<Fact>,
    /// Words in a heading or a sentence which show that the protocol is not silent.
    pub mention: Option<Pattern>,
}

/// A kind of harm, as a label warns of it and as a trial guards against it.
#[derive(Deserialize)]
pub struct Hazard {
    pub name: String,
    pub warning: Pattern,
    pub guard: Pattern,
}

#[derive(Default, Deserialize)]
pub struct Catalogue {
    pub rule: Vec<Rule>,
    pub hazard: Vec<Hazard>,
    /// Each document's subject, its date, and its number on FDA's site.
    guidance: BTreeMap<String, (String, String, u32)>,
    #[serde(skip)]
    pub cues: BTreeMap<String, Cues>,
}

pub static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(|| Catalogue {
    cues: data_file(include_str!("cues.toml")),
    ..data_file(include_str!("catalogue.toml"))
});

impl Catalogue {
    pub fn get(&self, id: &str) -> Option<&Rule> {
        self.rule.iter().find(|rule| rule.id == id)
    }
}

/// The title of the rule with this id.
pub fn title_of(id: &str) -> &str {
    CATALOGUE.get(id).map_or(id, |rule| &rule.title)
}

/// The guidance document with this key in the catalogue.
pub fn guidance(key: &str) -> Option<Guidance> {
    let (subject, issued, number) = CATALOGUE.guidance.get(key)?.clone();
    Some(Guidance { subject, issued, url: format!("https://www.fda.gov/media/{number}/download") })
}

impl Rule {
    pub fn finding(&self, message: String, evidence: Vec<Evidence>, from_silence: bool) -> Finding {
        Finding {
            rule: self.id.clone(),
            title: self.title.clone(),
            severity: self.severity,
            message,
            from_silence,
            evidence,
            remedy: self.remedy.clone(),
            price: None,
            gain: None,
            guidance: self.guidance.iter().filter_map(|key| guidance(key)).collect(),
            precedents: Vec::new(),
            letters_to_fetch: self.letters.iter().map(|own| own.0.clone()).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_files_are_sound_and_agree() {
        let own: Catalogue = toml::from_str(include_str!("catalogue.toml")).unwrap();
        let cues: BTreeMap<String, Cues> = toml::from_str(include_str!("cues.toml")).unwrap();
        assert_eq!(own.rule.len(), 39);
        assert!(
            own.rule
                .iter()
                .flat_map(|rule| &rule.guidance)
                .all(|key| own.guidance.contains_key(key))
        );
        assert!(own.hazard.iter().all(|own| own.warning.regex().and(own.guard.regex()).is_some()));
        for (id, cues) in &cues {
            assert!(
                own.get(id).is_some() && cues.fault.iter().all(|cue| cue.says.is_some()),
                "{id}"
            );
            for cue in
                [&cues.excuse, &cues.fault, &cues.occasion, &cues.safeguard].into_iter().flatten()
            {
                let mut patterns = [&cue.words].into_iter().chain(&cue.with).chain(&cue.unless);
                assert!(patterns.all(|pattern| pattern.regex().is_some()), "{id}: {cue:?}");
            }
        }
    }
}
