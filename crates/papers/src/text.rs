//! Text made even, so that one rule serves every typesetter.

use crate::pattern::Pattern;
use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

/// The text on one line, with single spaces. This is the form of a quote.
pub fn tidy(text: &str) -> String {
    static BROKEN: Pattern = Pattern::new(r"([^\s][/-]) *\n\s*");
    let text = if text.contains('\n') { &BROKEN.replaced(text, "$1") } else { text };
    text.replace(['\u{ad}', '\u{200b}', '\u{feff}'], "").split_whitespace().join(" ")
}

/// The form that rules read: hyphens for dashes, points for raised dots, no footnote marks, and
/// no gap in a size such as `n = 38 340`.
pub fn plain(text: &str) -> String {
    static THOUSANDS: Pattern = Pattern::new(r"(\bn ?= ?\d{1,3})[ ,](\d{3}\b)");
    let even = |letter| match letter {
        '\u{2010}'..='\u{2015}' | '\u{2212}' | '~' | '∼' => Some('-'),
        '·' | '∙' | '⋅' => Some('.'),
        '⩾' | '≧' => Some('≥'),
        '⩽' | '≦' => Some('≤'),
        '*' | '∗' | '†' | '‡' | '§' | '¶' | '‖' => None,
        other => Some(other),
    };
    let text: String = text.nfkc().filter_map(even).collect();
    let text = THOUSANDS.replaced(&tidy(&text), "$1$2");
    text.replace("+/-", "±").replace(">=", "≥").replace("<=", "≤")
}

/// A label as it is printed, without its footnote marks and closing colon.
pub fn label(text: &str) -> String {
    tidy(text).trim_end_matches(['*', '∗', '†', '‡', '§', '¶', '‖', ':', ' ']).to_owned()
}

/// What two spellings of a name share.
pub fn key(text: &str) -> String {
    plain(text).to_lowercase().replace(|c: char| !c.is_alphanumeric() && !"<>≤≥+".contains(c), "")
}

/// The sentences of a passage.
pub fn sentences(text: &str) -> Vec<&str> {
    static END: Pattern = Pattern::new(r"[.?!] ((?-i:[A-Z])|\d+[- ][a-z(])");
    static SHORTENED: Pattern = Pattern::new(r"\b(vs?|fig|figs|no|al|e\.g|i\.e|approx|ref|dr)$");
    let ends = END.all(text).map(|end| end.get_match().start()).filter(|&end| {
        !SHORTENED.is_in(&text[text.floor_char_boundary(end.saturating_sub(8))..end])
    });
    let cuts = [0].into_iter().chain(ends.map(|end| end + 1)).chain([text.len()]);
    cuts.tuple_windows().map(|(start, end)| text[start..end].trim()).collect()
}

/// A finite number, which may have commas between its thousands.
pub fn number(text: &str) -> Option<f64> {
    text.replace(',', "").parse().ok().filter(|number: &f64| number.abs() < 1e12)
}
