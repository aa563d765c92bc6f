//! The crate's patterns. All ignore case, and `{{name}}` is any entry of a list in `words.toml`.

use equipoise_patterns::Dialect;
pub use equipoise_patterns::data_file;
use std::collections::BTreeMap;
use std::sync::LazyLock;

static WORDS: LazyLock<BTreeMap<String, Vec<String>>> =
    LazyLock::new(|| data_file(include_str!("words.toml")));

pub type Pattern = equipoise_patterns::Pattern<Words>;

#[derive(Debug)]
pub struct Words;

impl Dialect for Words {
    fn finished(source: &str) -> String {
        format!("(?i){source}")
    }

    fn list(name: &str) -> Option<String> {
        WORDS.get(name).map(|entries| entries.join("|"))
    }
}
