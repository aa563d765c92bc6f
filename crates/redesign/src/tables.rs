//! The data files: barriers, hazards, tactics, sources and words.

use crate::{Failure, Source};
use equipoise_patterns::data_file;
use equipoise_review::{Pattern, guidance};
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

/// A set of words, normalised.
#[derive(Debug, Default, Deserialize)]
#[serde(from = "String")]
pub struct Vocabulary(pub BTreeSet<String>);

impl From<String> for Vocabulary {
    fn from(text: String) -> Self {
        Self(words(&normal(&text)).map(str::to_owned).collect())
    }
}

/// A text as the patterns read it. Names of drugs are spelt with either letter, so each z is an s.
pub fn normal(text: &str) -> String {
    equipoise_review::normal(text).replace('z', "s")
}

/// The runs of letters in normalised text.
pub fn words(normal: &str) -> impl Iterator<Item = &str> + Clone {
    normal.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| !word.is_empty())
}

/// Whether a pattern, if there is one, is in the text.
pub fn demands(pattern: &Option<Pattern>, text: &str) -> bool {
    pattern.as_ref().is_none_or(|own| own.is_in(text))
}

/// Whether there is a pattern, and it is in the text.
pub fn finds(pattern: &Option<Pattern>, text: &str) -> bool {
    pattern.as_ref().is_some_and(|own| own.is_in(text))
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hazard {
    pub id: String,
    pub name: String,
    pub warning: Pattern,
    pub guard: Pattern,
    pub drugs: Option<Pattern>,
    pub exclusion: Option<String>,
    pub monitoring: Option<String>,
    pub unless_trial: Option<Pattern>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reach {
    #[default]
    Any,
    Cancer,
    CancerOrLabel,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Threshold {
    pub subjects: Vec<String>,
    /// A second scale that the same line may give.
    pub also: Option<String>,
    pub lower: Option<f64>,
    pub upper: Option<f64>,
    pub least: Option<f64>,
    pub most: Option<f64>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Wording {
    pub id: String,
    pub with: Option<Pattern>,
    pub unless: Option<Pattern>,
    /// What some other criterion must say.
    pub beside: Option<Pattern>,
    pub days: Option<[f64; 2]>,
    pub shorten: Option<String>,
    pub at: Option<Pattern>,
    pub insert: String,
    pub append: Option<String>,
    pub inclusion: Option<String>,
    pub exclusion: Option<String>,
    pub delete: bool,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Barrier {
    pub id: String,
    pub name: String,
    pub is: Pattern,
    pub with: Option<Pattern>,
    pub unless: Option<Pattern>,
    pub bars: Option<Pattern>,
    pub words: Vocabulary,
    pub limit: Option<Threshold>,
    pub shortest_days: f64,
    pub unless_longest: Option<Pattern>,
    pub reach: Reach,
    pub needs_label: bool,
    pub clinical: bool,
    pub overlaps: bool,
    pub hazards: Vec<String>,
    pub only_trial: Option<Pattern>,
    pub unless_trial: Option<Pattern>,
    pub unless_beside: Option<Pattern>,
    pub may_delete: bool,
    pub confidence: f64,
    pub reason: String,
    pub sources: Vec<String>,
    pub wording: Vec<Wording>,
}

/// Where a tactic's words go.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Place {
    Inclusion,
    Exclusion,
    Monitoring,
    Analysis,
    Dose,
}

/// Something that is or is not so of a trial.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fact {
    Adult,
    Cancer,
    Chronic,
    Controlled,
    /// Its people are well: they are healthy volunteers, or take a drug to stay so.
    OfTheWell,
    /// It is of phase 1.
    Early,
    Daily,
    /// The drug is given more than once.
    Repeated,
    /// A primary outcome is a response, or a change from baseline.
    OfResponse,
    OfChange,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tactic {
    pub id: String,
    pub failure: Failure,
    pub to: Place,
    #[serde(default)]
    pub when: Vec<Fact>,
    pub trial: Option<Pattern>,
    pub unless_trial: Option<Pattern>,
    pub drugs: Option<Pattern>,
    pub unless_drugs: Option<Pattern>,
    pub unless: Pattern,
    #[serde(default)]
    pub backed: bool,
    pub confidence: f64,
    pub reason: String,
    pub sources: Vec<String>,
    pub wordings: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Tables {
    pub common: Vocabulary,
    pub anchor: Pattern,
    pub barrier: Vec<Barrier>,
    pub hazard: Vec<Hazard>,
    pub tactic: Vec<Tactic>,
}

pub static TABLES: LazyLock<Tables> = LazyLock::new(|| Tables {
    hazard: data_file::<Tables>(include_str!("hazards.toml")).hazard,
    tactic: data_file::<Tables>(include_str!("generator/tactics.toml")).tactic,
    ..data_file(include_str!("barriers.toml"))
});

macro_rules! word_lists {
    ($($name:ident)+) => {
        #[derive(Default, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct Words {
            $(pub $name: Pattern,)+
            pub idle: Vocabulary,
            pub label_sections: Vec<String>,
        }

        #[test]
        fn the_word_lists_compile() {
            $(assert!(WORDS.$name.regex().is_some(), stringify!($name));)+
        }
    };
}

word_lists! {
    consent pregnancy male female vulnerable enrichment binds remark no_remark waiver denial more_drug less_drug
    statistic safety_outcome inert salts daily often repeated response change children had_look
}

pub static WORDS: LazyLock<Words> = LazyLock::new(|| data_file(include_str!("words.toml")));

static PAPERS: LazyLock<BTreeMap<String, Vec<String>>> =
    LazyLock::new(|| data_file(include_str!("sources.toml")));

/// The papers and guidance documents with these keys.
pub fn sources(keys: &[impl AsRef<str>]) -> Vec<Source> {
    let source = |key: &str| match PAPERS.get(key) {
        Some(own) => {
            Some(Source { name: own.first()?.clone(), url: own.get(1).cloned(), quote: None })
        }
        None => guidance(key).map(|own| Source::from(&own)),
    };
    keys.iter().filter_map(|key| source(key.as_ref())).collect()
}

#[test]
fn every_pattern_compiles_and_every_key_is_known() {
    let sound = |own: &Pattern| assert!(own.regex().is_some());
    for own in &TABLES.hazard {
        [&own.warning, &own.guard]
            .into_iter()
            .chain(&own.drugs)
            .chain(&own.unless_trial)
            .for_each(sound);
    }
    for own in &TABLES.barrier {
        let of_trial =
            [&own.only_trial, &own.unless_trial, &own.unless_beside, &own.unless_longest];
        let of_wordings =
            own.wording.iter().flat_map(|own| [&own.with, &own.unless, &own.beside, &own.at]);
        let all =
            [&own.with, &own.unless, &own.bars].into_iter().chain(of_trial).chain(of_wordings);
        all.flatten().chain([&own.is]).for_each(sound);
        assert_eq!(sources(&own.sources).len(), own.sources.len(), "{}", own.id);
        assert!(own.hazards.iter().all(|id| TABLES.hazard.iter().any(|own| own.id == *id)));
    }
    for own in &TABLES.tactic {
        let all = [&own.trial, &own.unless_trial, &own.drugs, &own.unless_drugs];
        all.into_iter().flatten().chain([&own.unless]).for_each(sound);
        assert_eq!(sources(&own.sources).len(), own.sources.len(), "{}", own.id);
    }
}
