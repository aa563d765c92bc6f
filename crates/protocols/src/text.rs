//! Text made even, so that one rule serves every typesetter.

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

const SHORTENED: [&str; 22] = [
    "vs", "v", "e.g", "i.e", "eg", "ie", "al", "approx", "ca", "cf", "fig", "no", "nos", "dr",
    "prof", "st", "ref", "sec", "incl", "resp", "u.s", "ver",
];

/// Whether a character shows nothing, or only steers the direction of the text.
fn is_invisible(letter: char) -> bool {
    matches!(letter, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{feff}')
        || matches!(letter, '\u{2060}'..='\u{2069}' | '\u{e0000}'..='\u{e007f}')
        || letter.is_control() && !letter.is_whitespace()
}

/// The text on one line, with single spaces, plain hyphens and no ligatures.
pub fn tidy(text: &str) -> String {
    let mut even = String::with_capacity(text.len());
    for letter in text.nfc().filter(|&letter| !is_invisible(letter)) {
        match letter {
            'ﬀ' => even += "ff",
            'ﬁ' => even += "fi",
            'ﬂ' => even += "fl",
            'ﬃ' => even += "ffi",
            'ﬄ' => even += "ffl",
            '\u{2010}' | '\u{2011}' | '\u{2212}' => even.push('-'),
            // The Symbol font, whose letters files keep in the private use area.
            '⩾' | '≧' | '\u{f0b3}' => even.push('≥'),
            '⩽' | '≦' | '\u{f0a3}' => even.push('≤'),
            '\u{f061}' => even.push('α'),
            '\u{f062}' => even.push('β'),
            'µ' | '\u{f06d}' => even.push('μ'),
            '\u{f0b1}' => even.push('±'),
            '\u{f0b4}' => even.push('×'),
            '\u{f020}'..='\u{f03e}' => even.extend(char::from_u32(u32::from(letter) - 0xf000)),
            '\u{f000}'..='\u{f0ff}' => even.push('•'),
            other => even.push(other),
        }
    }
    even.split_whitespace().join(" ")
}

/// The sentences of tidy text.
pub fn sentences(text: &str) -> Vec<&str> {
    let mut found = Vec::new();
    for item in text.split(" • ") {
        let mut start = 0;
        for (space, _) in item.match_indices(' ') {
            if ends_sentence(&item[start..space], &item[space + 1..]) {
                found.push(&item[start..space]);
                start = space + 1;
            }
        }
        found.push(&item[start..]);
    }
    found.retain(|sentence| !sentence.is_empty());
    found
}

fn ends_sentence(before: &str, after: &str) -> bool {
    let closed = before.trim_end_matches([')', '"', '”', '’']);
    let Some(body) = closed.strip_suffix(['.', '?', '!']) else { return false };
    let word = body.rsplit([' ', '(']).next().unwrap_or(body);
    let mut next = after.trim_start_matches(['(', '"', '“']).chars();
    let (first, second) = (next.next().unwrap_or(' '), next.next().unwrap_or(' '));
    // Names such as "eGFR" start a sentence with a small letter.
    let opens = first.is_uppercase() || first.is_lowercase() && second.is_uppercase();
    let is_shortened = SHORTENED.iter().any(|short| word.eq_ignore_ascii_case(short));
    let is_dotted = word.contains('.') && !word.contains(|own: char| own.is_ascii_digit());
    let is_item_number = body.len() <= 2;
    let is_initial = body
        .strip_suffix(|own: char| own.is_ascii_uppercase())
        .is_some_and(|own| own.ends_with("| ") || own.ends_with(": "));
    !(is_shortened || is_item_number || is_initial)
        && (opens || first.is_ascii_digit() && !is_dotted)
}

/// At most `most` bytes of the text, cut at a space.
pub fn shortened(text: &str, most: usize) -> &str {
    if text.len() <= most {
        return text;
    }
    let head = &text[..text.floor_char_boundary(most)];
    head.rsplit_once(' ').map_or(head, |(whole, _)| whole)
}
