//! Regular expressions that are kept in data files, and compiled when they are first used.
//!
//! Internal to Equipoise: only the `equipoise` crate is a public interface.

use itertools::Itertools;
use regex::{Captures, Match, Regex, Replacer};
use serde::Deserialize;
use std::borrow::Cow;
use std::marker::PhantomData;
use std::ops::Range;
use std::sync::OnceLock;

/// One of a crate's own data files. A fault in one fails every test.
pub fn data_file<T: serde::de::DeserializeOwned + Default>(text: &str) -> T {
    let read = toml::from_str(text);
    debug_assert!(read.is_ok(), "{:?}", read.err());
    read.unwrap_or_default()
}

/// How one crate writes its patterns.
pub trait Dialect: Sync {
    /// The whole expression, given a pattern whose lists are filled in.
    fn finished(source: &str) -> String;

    /// What `{{name}}` stands for.
    fn list(_name: &str) -> Option<String> {
        None
    }
}

/// A regular expression in which `{{name}}` stands for a list of its dialect. A line break and the
/// indent after it are no part of it.
#[derive(Debug, Default, Deserialize)]
#[serde(from = "String", bound = "")]
pub struct Pattern<D> {
    source: Cow<'static, str>,
    compiled: OnceLock<Option<Regex>>,
    dialect: PhantomData<D>,
}

impl<D> From<String> for Pattern<D> {
    fn from(source: String) -> Self {
        Self { source: source.into(), compiled: OnceLock::new(), dialect: PhantomData }
    }
}

fn expanded<D: Dialect>(source: &str) -> String {
    let list = source.split_once("{{").and_then(|(a, rest)| Some((a, rest.split_once("}}")?)));
    let Some((before, (name, after))) = list else { return source.to_owned() };
    let entry = D::list(name);
    debug_assert!(entry.is_some(), "there is no list {name}");
    format!("{before}(?:{}){}", expanded::<D>(&entry.unwrap_or_default()), expanded::<D>(after))
}

impl<D: Dialect> Pattern<D> {
    pub const fn new(source: &'static str) -> Self {
        Self { source: Cow::Borrowed(source), compiled: OnceLock::new(), dialect: PhantomData }
    }

    /// `None` if it is unsound, which the tests rule out.
    pub fn regex(&self) -> Option<&Regex> {
        let compile = || {
            let source = expanded::<D>(&self.source);
            let mut lines = source.split('\n');
            let joined: String =
                lines.next().into_iter().chain(lines.map(str::trim_start)).collect();
            // ASCII classes compile and run many times faster than Unicode's.
            let ascii = D::finished(&joined).replace(r"\b", r"(?-u:\b)").replace(r"\d", "[0-9]");
            let regex = Regex::new(&ascii);
            debug_assert!(regex.is_ok(), "{regex:?}");
            regex.ok()
        };
        self.compiled.get_or_init(compile).as_ref()
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.regex().is_some_and(|regex| regex.is_match(text))
    }

    pub fn find<'t>(&self, text: &'t str) -> Option<Match<'t>> {
        self.regex()?.find(text)
    }

    pub fn first<'t>(&self, text: &'t str) -> Option<Captures<'t>> {
        self.regex()?.captures(text)
    }

    pub fn all<'t>(&self, text: &'t str) -> impl Iterator<Item = Captures<'t>> {
        self.regex().into_iter().flat_map(move |regex| regex.captures_iter(text))
    }

    /// The first group of the first match.
    pub fn group<'t>(&self, text: &'t str) -> Option<&'t str> {
        groups(&self.first(text)?).next().map(|group| group.as_str())
    }

    /// Where each match lies.
    pub fn all_in<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        self.regex().into_iter().flat_map(|own| own.find_iter(text).map(|found| found.range()))
    }

    pub fn replaced(&self, text: &str, with: impl Replacer) -> String {
        self.regex().map_or(text.into(), |regex| regex.replace_all(text, with)).into_owned()
    }

    /// The text without its matches.
    pub fn removed(&self, text: &str) -> String {
        self.replaced(text, "")
    }

    /// The parts of a text between the matches that are outside brackets. There is at least one.
    pub fn split_outside_brackets<'t>(&self, text: &'t str) -> Vec<&'t str> {
        let is_outside =
            |at: usize| text[..at].matches('(').count() <= text[..at].matches(')').count();
        let cuts = self.all(text).map(|own| own.get_match()).filter(|own| is_outside(own.start()));
        let edges = [0]
            .into_iter()
            .chain(cuts.flat_map(|own| [own.start(), own.end()]))
            .chain([text.len()]);
        edges.tuples().map(|(start, end)| text[start..end].trim()).collect()
    }

    /// The first group of each match.
    pub fn each<'t>(&self, text: &'t str) -> impl Iterator<Item = Match<'t>> {
        self.all(text).filter_map(|found| groups(&found).next())
    }
}

/// The groups that took part in a match, so that each alternative can have its own.
pub fn groups<'t>(found: &Captures<'t>) -> impl Iterator<Item = Match<'t>> {
    found.iter().skip(1).flatten()
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Doses;

    impl Dialect for Doses {
        fn finished(source: &str) -> String {
            format!("(?i){source}")
        }

        fn list(name: &str) -> Option<String> {
            let lists = [("dose", r"\d+ {{unit}}"), ("unit", "mg|g")];
            lists.iter().find(|own| own.0 == name).map(|own| own.1.to_owned())
        }
    }

    #[test]
    fn lists_nest_and_a_broken_line_is_joined() {
        let pattern = Pattern::<Doses>::new("({{dose}}) \n    daily");
        assert_eq!(pattern.group("Give 20 MG daily."), Some("20 MG"));
        assert!(!pattern.is_in("Give 20 mg weekly, or g daily."));
    }
}
