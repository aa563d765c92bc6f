//! The patterns of the data files. All ignore case, and `{{name}}` is an entry of `words.toml`.

use equipoise_patterns::Dialect;
pub use equipoise_patterns::{data_file, groups};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::sync::LazyLock;

static WORDS: LazyLock<BTreeMap<String, String>> =
    LazyLock::new(|| data_file(include_str!("words.toml")));

pub type Pattern = equipoise_patterns::Pattern<Words>;

#[derive(Debug, Default)]
pub struct Words;

impl Dialect for Words {
    fn finished(source: &str) -> String {
        format!("(?i){}", source.replace(r"\w", "[a-z0-9]"))
    }

    fn list(name: &str) -> Option<String> {
        WORDS.get(name).cloned()
    }
}

/// Declares `SAYS`, which holds the patterns of a data file under their names.
macro_rules! patterns {
    ($file:literal: $($name:ident),+ $(; $($table:ident: $kind:ty),+)?) => {
        #[derive(Debug, Default, serde::Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Patterns {
            $($name: $crate::pattern::Pattern,)+
            $($($table: $kind,)+)?
        }

        static SAYS: std::sync::LazyLock<Patterns> =
            std::sync::LazyLock::new(|| $crate::pattern::data_file(include_str!($file)));

        #[test]
        fn the_patterns_compile() {
            $(SAYS.$name.is_in("");)+
        }
    };
}
pub(crate) use patterns;

/// Names, each with the pattern that tells it. The first that matches wins.
#[derive(Debug, Deserialize)]
#[serde(transparent)]
pub struct Names<T = String>(pub Vec<(T, Pattern)>);

impl<T> Default for Names<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Names<T> {
    /// The first name whose pattern is in the text.
    pub fn of(&self, text: &str) -> Option<&T> {
        self.all(text).next()
    }

    /// Every name whose pattern is in the text.
    pub fn all(&self, text: &str) -> impl Iterator<Item = &T> {
        self.0.iter().filter(move |(_, pattern)| pattern.is_in(text)).map(|(name, _)| name)
    }
}
