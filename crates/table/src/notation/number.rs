//! Numbers as people write them, and in their shortest form.

use super::{Hint, Readings};

/// From here on, an `f64` cannot tell neighbouring whole numbers apart.
pub(crate) const LARGEST_EXACT: f64 = (1u64 << 53) as f64;

/// Reads `text` with a decimal point (the first way) and with a decimal comma.
#[inline]
pub(crate) fn read(text: &str) -> Readings {
    let bytes = text.as_bytes();
    let may_be_grouped = matches!(bytes, [_, .., b'.', _, _, _]) && bytes.len() <= 8;
    if !may_be_grouped && let Ok(value) = fast_float2::parse::<f64, _>(bytes) {
        let first = Some(value).filter(|value| !value.is_nan());
        let second = first.filter(|_| bytes.iter().all(|byte| *byte != b'.'));
        return Readings { first, second, hint: Hint::None };
    }
    read_typed(text, may_be_grouped)
}

/// The forms that programs do not write, kept off the path of the millions that they do.
#[cold]
fn read_typed(text: &str, may_be_grouped: bool) -> Readings {
    if let Some(truth) = logical(text) {
        return Readings::certain(Some(f64::from(truth)));
    }
    // The two ways in which an export tells a spreadsheet to keep a number as it is.
    let kept = text.strip_prefix("=\"").and_then(|own| own.strip_suffix('"'));
    if let Some(inner) =
        kept.or(text.strip_prefix('\'')).filter(|own| !own.starts_with(['=', '\'']))
    {
        return read(inner);
    }
    let hint = if may_be_grouped { Hint::UsuallyFirst } else { Hint::None };
    Readings { first: with_mark(text, b'.'), second: with_mark(text, b','), hint }
}

pub(crate) fn logical(text: &str) -> Option<bool> {
    let is = |word: &str| text.eq_ignore_ascii_case(word);
    if is("true") { Some(true) } else { is("false").then_some(false) }
}

/// Whether reading `text` as a number would lose something: leading zeros, or the last digits.
pub(crate) fn is_identifier(text: &str) -> bool {
    let digits = text.strip_prefix('-').unwrap_or(text);
    (digits.len() > 15 || (text.len() > 1 && text.starts_with('0')))
        && digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// The shortest text that reads back as `value`.
pub(crate) fn shortest(value: f64) -> String {
    if value == 0.0 {
        "0".to_owned()
    } else if (1e-7..1e21).contains(&value.abs()) {
        value.to_string()
    } else {
        format!("{value:e}")
    }
}

fn with_mark(text: &str, mark: u8) -> Option<f64> {
    let mut buffer = [0; 64];
    let mut length = 0;
    let mut groups = Groups::default();
    let mut in_whole_part = true;
    for letter in text.chars() {
        let byte = ascii(letter)?;
        match byte {
            b'0'..=b'9' if in_whole_part => groups.digit(byte),
            b'0'..=b'9' | b'+' | b'-' => {}
            _ if byte == mark || byte == b'e' => in_whole_part = false,
            _ if in_whole_part => {
                groups.separator(byte)?;
                continue;
            }
            _ => return None,
        }
        *buffer.get_mut(length)? = if byte == mark { b'.' } else { byte };
        length += 1;
    }
    if groups.separator.is_some() && groups.digits != 3 {
        return None;
    }
    str::from_utf8(&buffer[..length]).ok()?.parse().ok()
}

/// The plain form of each character that a number may hold.
fn ascii(letter: char) -> Option<u8> {
    Some(match letter {
        '0'..='9' | '+' | '-' | '.' | ',' | ' ' | '\'' | 'e' => letter as u8,
        'E' => b'e',
        '−' | '–' | '‐' | '‑' => b'-',
        '\u{a0}' | '\u{2007}' | '\u{2009}' | '\u{202f}' => b' ',
        '’' | 'ʼ' => b'\'',
        '＋'..='．' | '０'..='９' => (u32::from(letter) - 0xfee0) as u8,
        _ => return None,
    })
}

/// Checks that separators cut the whole part into thousands.
#[derive(Default)]
struct Groups {
    separator: Option<u8>,
    digits: usize,
    starts_with_zero: bool,
}

impl Groups {
    fn digit(&mut self, byte: u8) {
        self.starts_with_zero |= byte == b'0' && self.digits == 0 && self.separator.is_none();
        self.digits += 1;
    }

    fn separator(&mut self, byte: u8) -> Option<()> {
        let fits = match self.separator.replace(byte) {
            None => (1..=3).contains(&self.digits) && !self.starts_with_zero,
            Some(earlier) => earlier == byte && self.digits == 3,
        };
        self.digits = 0;
        fits.then_some(())
    }
}
