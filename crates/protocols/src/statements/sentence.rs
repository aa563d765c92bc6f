//! A sentence with its place, and in the plain form that the patterns read.

use crate::pattern::{Pattern, groups, patterns};
use crate::text::{shortened, tidy};
use crate::{Passage, Protocol, Quoted, Section};
use itertools::Itertools;
use regex::Captures;

patterns!("sentence.toml": label, citation, elsewhere, partial, partial_heading, spelled, decimal_comma, thousands, percent, joined;
    units: Vec<String>, tens: Vec<String>);

/// Longer than any sentence of prose. The rules read no further into one.
const LONGEST: usize = 1500;

/// A sentence of a section that tells of the trial as it now stands.
#[derive(Clone)]
pub struct Sentence<'a> {
    pub passage: &'a Passage,
    /// Its place among the document's sentences.
    pub order: usize,
    /// The document's words.
    pub text: &'a str,
    /// The same with numbers in figures, hyphens for dashes, and "%" for "per cent".
    pub plain: String,
    /// What its row or field is labelled, as in "Label | value" and "Label: value".
    pub label: &'a str,
    /// Whether it tells of another trial or an earlier version.
    pub is_elsewhere: bool,
    /// Whether it, or its heading, is about a cohort, a part or a substudy.
    pub is_partial: bool,
}

/// A value and the sentence that states it.
#[derive(Clone, Copy)]
pub struct Stated<'a, T> {
    pub value: T,
    pub at: &'a Sentence<'a>,
}

/// The label of a row or field, if any, and the rest.
pub fn labelled(text: &str) -> (&str, &str) {
    let found =
        SAYS.label.first(text).and_then(|own| Some((own.get(1)?.as_str(), own.get(0)?.end())));
    found.map_or(("", text), |(label, end)| (label, &text[end..]))
}

/// The sentences outside the background, the history and the references.
pub fn sentences(protocol: &Protocol) -> Vec<Sentence<'_>> {
    let mut all = Vec::new();
    let passages = protocol.passages.iter().filter(|own| own.section.is_current());
    for passage in passages.filter(|own| !SAYS.citation.is_in(&own.text)) {
        let label = labelled(&passage.text).0;
        let headings = passage.parents.iter().chain([&passage.heading]).map(String::as_str);
        let is_in_part = headings.chain([label]).any(heads_part);
        all.extend(passage.sentences().into_iter().zip(all.len()..).map(|(text, order)| {
            let text = shortened(text, LONGEST);
            let plain = plain(text);
            let is_elsewhere = SAYS.elsewhere.is_in(&plain);
            let is_partial = is_in_part || confines(&plain);
            Sentence { passage, order, text, plain, label, is_elsewhere, is_partial }
        }));
    }
    all
}

/// Whether some words confine a statement to some of the trial.
pub fn confines(text: &str) -> bool {
    SAYS.partial.is_in(text)
}

/// The same, for a heading or a label.
pub fn heads_part(text: &str) -> bool {
    confines(text) || SAYS.partial_heading.is_in(text)
}

fn plain(text: &str) -> String {
    let text =
        text.replace(['–', '—'], "-").replace('·', ".").replace(">=", "≥").replace("<=", "≤");
    let text = SAYS
        .joined
        .replaced(&text, |found: &Captures| groups(found).map(|own| own.as_str()).join(" "));
    let text = SAYS.spelled.replaced(&text, |found: &Captures| figures(&found[0]));
    let text =
        SAYS.decimal_comma.replaced(&text, |found: &Captures| found[0].replacen(',', ".", 1));
    let text = SAYS.thousands.replaced(&text, |found: &Captures| found[0].replace([',', ' '], ""));
    SAYS.percent.replaced(&text, "%")
}

/// A number in words, such as "three hundred and twenty", in figures.
fn figures(words: &str) -> String {
    let (mut thousands, mut rest) = (0_usize, 0_usize);
    for word in words.to_lowercase().split([' ', '-']) {
        let place = |list: &[String]| list.iter().position(|own| own == word);
        match (word, place(&SAYS.units), place(&SAYS.tens)) {
            ("hundred", ..) => rest = rest.saturating_mul(100),
            ("thousand", ..) => (thousands, rest) = (rest.saturating_mul(1000), 0),
            (_, Some(unit), _) => rest = rest.saturating_add(unit),
            (_, _, Some(ten)) => rest = rest.saturating_add(20 + 10 * ten),
            _ => {}
        }
    }
    thousands.saturating_add(rest).to_string()
}

impl<'a> Sentence<'a> {
    pub fn says(&self, pattern: &Pattern) -> bool {
        pattern.is_in(&self.plain)
    }

    /// Whether its label or its nearest heading matches.
    pub fn is_under(&self, pattern: &Pattern) -> bool {
        pattern.is_in(self.label) || pattern.is_in(&self.passage.heading)
    }

    /// The headings above it, the outermost first.
    pub fn headings(&self) -> impl DoubleEndedIterator<Item = &'a str> {
        self.passage.parents.iter().chain([&self.passage.heading]).map(String::as_str)
    }

    pub fn is_in(&self, sections: &[Section]) -> bool {
        sections.contains(&self.passage.section)
    }

    /// Whether it is about all of this trial.
    pub fn is_general(&self) -> bool {
        !self.is_elsewhere && !self.is_partial
    }

    pub fn shares_passage(&self, other: &Self) -> bool {
        std::ptr::eq(self.passage, other.passage)
    }

    pub fn shares_heading(&self, other: &Self) -> bool {
        let (own, other) = (self.passage, other.passage);
        own.section == other.section && own.heading == other.heading
    }

    pub fn states<T>(&'a self, value: T) -> Stated<'a, T> {
        Stated { value, at: self }
    }

    pub fn quoted(&self, key: &str, value: String) -> Quoted {
        Quoted {
            key: key.to_owned(),
            value,
            page: self.passage.page,
            heading: self.passage.heading.clone(),
            quote: tidy(self.text),
        }
    }
}

impl<'a, T> Stated<'a, T> {
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Stated<'a, U> {
        Stated { value: change(self.value), at: self.at }
    }
}
