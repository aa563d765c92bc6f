//! When two spellings are the same word, and which of two words sorts first.

use std::borrow::Cow;

use unicode_normalization::char::is_combining_mark;
use unicode_normalization::{UnicodeNormalization, is_nfc};

/// Removes surrounding space, and the invisible padding that exports leave.
#[inline]
pub(crate) fn trim(text: &str) -> &str {
    match text.as_bytes() {
        [first, .., last] if first.is_ascii_graphic() && last.is_ascii_graphic() => text,
        [only] if only.is_ascii_graphic() => text,
        _ => text.trim_matches(|letter: char| {
            letter.is_whitespace() || matches!(letter, '\0' | '\x1a' | '\u{200b}' | '\u{feff}')
        }),
    }
}

/// Joins accents to their letters, which macOS stores apart.
pub(crate) fn compose(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) { text.into() } else { text.nfc().collect() }
}

/// What two values share if they differ only in case, spacing, Unicode form, the shape of a quote
/// or a dash, or a full stop after the last word.
pub(crate) fn value_key(text: &str) -> String {
    let text = trim(text);
    let text =
        text.strip_suffix('.').filter(|it| it.ends_with(char::is_alphabetic)).unwrap_or(text);
    if text.bytes().all(|byte| byte.is_ascii_graphic()) {
        return text.to_ascii_lowercase();
    }
    let typed = |letter: char| match letter {
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        '‐' | '–' | '—' | '−' => '-',
        other => other,
    };
    let even: String = text.nfkc().flat_map(char::to_lowercase).map(typed).collect();
    even.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The word for which a key is the initial, if all of a column's `keys` are of one such pair.
pub(crate) fn spelt_out<'a>(
    key: &str,
    keys: impl Iterator<Item = &'a str> + Clone,
) -> Option<&'static str> {
    let stands_for = |key: &str, word: &str| key == word || key == &word[..1];
    let is_whole =
        |pair: &[&str; 2]| keys.clone().all(|key| pair.iter().any(|word| stands_for(key, word)));
    let pair = [["yes", "no"], ["male", "female"]].into_iter().find(is_whole)?;
    pair.into_iter().find(|word| stands_for(key, word))
}

/// As [`value_key`], with spaces, underscores and hyphens alike.
pub(crate) fn name_key(name: &str) -> String {
    let key = value_key(name);
    let words = key.split(|letter: char| letter.is_whitespace() || matches!(letter, '_' | '-'));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
}

/// Sorts roughly as R does in an English locale: signs, digits, then letters whatever their case
/// or accents. The first level is a model's reference, so the order shows in the results.
pub(crate) fn collation_key(text: &str) -> Vec<u32> {
    const SIGNS: &str = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~≤≥$";
    let rank = |letter: char| match SIGNS.find(letter) {
        Some(place) => place as u32,
        None => SIGNS.len() as u32 + u32::from(letter),
    };
    let letters = text.nfd().filter(|letter| !is_combining_mark(*letter));
    letters.flat_map(char::to_lowercase).map(rank).collect()
}
