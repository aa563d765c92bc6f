//! Patterns over normalised text, and whether a sentence affirms or denies what one matches.

use equipoise_patterns::{Dialect, data_file};
use serde::Deserialize;
use std::ops::Range;
use std::sync::LazyLock;

/// A regular expression over [`normal`] text, which starts at a word.
pub type Pattern = equipoise_patterns::Pattern<Normal>;

#[derive(Debug, Default)]
pub struct Normal;

impl Dialect for Normal {
    fn finished(source: &str) -> String {
        let ascii = source.replace(r"\w", "[a-z0-9_]").replace(r"\S", "[!-~]");
        format!(r"\b(?:{})", ascii.replace(".{", "[ -~]{"))
    }
}

/// The text in lower-case ASCII on one line, with hyphens as spaces and one spelling of each word.
pub fn normal(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for c in text.chars() {
        let c = match c {
            '’' | '‘' => '\'',
            'α' => {
                plain.push_str("alpha");
                continue;
            }
            '-' => ' ',
            c if c.is_ascii_graphic() => c.to_ascii_lowercase(),
            _ => ' ',
        };
        if c != ' ' || !plain.ends_with(' ') {
            plain.push(c);
        }
    }
    let spellings = [
        ("iz", "is"),
        ("yz", "ys"),
        ("tumour", "tumor"),
        ("tumor necrosis factor", "tnf"),
        ("centre", "center"),
        ("aem", "em"),
    ];
    spellings.iter().fold(plain, |text, (from, to)| match text.contains(from) {
        true => text.replace(from, to),
        false => text,
    })
}

#[derive(Default, Deserialize)]
struct Denials {
    before: Pattern,
    after: Pattern,
    idle: Pattern,
    turn: Pattern,
}

static DENIALS: LazyLock<Denials> = LazyLock::new(|| data_file(include_str!("denials.toml")));

/// How many bytes away a denial may stand.
const REACH: usize = 110;

/// Whether the words at `span` of a normalised sentence are denied within their clause.
pub fn is_denied(sentence: &str, span: Range<usize>) -> bool {
    let own = &*DENIALS;
    let (before, after) = (&sentence[..span.start], &sentence[span.end..]);
    let start = own.turn.all_in(before).last().map_or(0, |turn| turn.end);
    let end = own.turn.all_in(after).next().map_or(after.len(), |turn| turn.start);
    let is_real = |at: usize| !own.idle.all_in(sentence).any(|idle| idle.contains(&at));
    let mut earlier = own.before.all_in(before).filter(|word| word.start >= start);
    let mut later = own.after.all_in(&after[..end]);
    earlier.any(|word| before.len() - word.end <= REACH && is_real(word.start))
        || later.any(|word| word.start <= REACH && is_real(span.end + word.end - 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_denial_holds_only_within_its_clause() {
        for (sentence, denied) in [
            ("No independent committee is planned.", true),
            ("A committee for this short study will not be convened.", true),
            ("The monitor, rather than a committee, reviews the data.", true),
            ("There is no interim analysis, but a committee reviews safety.", false),
            ("A committee of experts who are not investigators meets twice a year.", false),
            ("Not later than week 4, the committee meets.", false),
        ] {
            let sentence = normal(sentence);
            let at = sentence.find("committee").unwrap();
            assert_eq!(is_denied(&sentence, at..at + 9), denied, "{sentence}");
        }
    }
}
