//! CSV and its kin.
//!
//! The `csv` crate is not used because it never refuses: an unclosed quote swallows the rest of the
//! file in silence. It also misses a quote after a space, and counts no lines that end in CR.

use std::borrow::Cow;

use super::encoding::line_ends;
use super::{Contents, Format, Separator, unread};
use crate::Fault;
use crate::fault::quote;
use crate::layout::{self, Field, Origin, Record};
use crate::limits::{MOST_COLUMNS, check_shape};
use crate::spelling::trim;
use crate::writing::unmarked;

pub(super) fn read(text: &str, header_optional: bool) -> Result<Contents, Fault> {
    let opening = text.trim_start().get(..5).unwrap_or_default().to_ascii_lowercase();
    if ["<?xml", "<html", "<!doc", "<tabl"].contains(&opening.as_str()) {
        return Err(unread("HTML or XML"));
    }
    if text.bytes().all(|byte| b",;|".contains(&byte) || byte.is_ascii_whitespace()) {
        return Err(empty());
    }
    let mut scanner = match declared_separator(text) {
        Some((separator, rest)) => Scanner::new(rest, separator),
        None => Scanner::new(text, Separator::of(text)),
    };
    let contents = layout::read(Format::Delimited(scanner.separator), header_optional, |record| {
        scanner.next(record)
    })?;
    let mut contents = contents.ok_or_else(empty)?;
    contents.notes.extend(scanner.long_quote.map(|(first, last)| {
        format!("A quoted cell runs from line {first} to line {last}, and is read as one cell.")
    }));
    Ok(contents)
}

fn empty() -> Fault {
    Fault::new("the file is empty", "Export the table again.")
}

/// Excel's `sep=;` line, and the text from the end of that line.
fn declared_separator(text: &str) -> Option<(Separator, &str)> {
    let (line, rest) = text.split_at(text.find(['\n', '\r'])?);
    let (word, sign) = line.trim_start_matches('"').split_once('=')?;
    let separator =
        Separator::SIGNS.into_iter().find(|it| sign.as_bytes().starts_with(&[it.byte()]));
    separator.filter(|_| word.eq_ignore_ascii_case("sep")).map(|separator| (separator, rest))
}

/// Cuts text into records.
pub(super) struct Scanner<'a> {
    text: &'a str,
    separator: Separator,
    at: usize,
    line: usize,
    /// The lines of the first quoted cell that may have swallowed rows between two stray quotes.
    long_quote: Option<(usize, usize)>,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str, separator: Separator) -> Self {
        Self { text, separator, at: 0, line: 1, long_quote: None }
    }

    pub fn next(&mut self, record: &mut Record<'a>) -> Result<bool, Fault> {
        let bytes = self.text.as_bytes();
        if self.at >= bytes.len() {
            return Ok(false);
        }
        record.number = self.line;
        record.fields.clear();
        loop {
            self.at = self.after_spaces(self.at);
            let quoted = if bytes.get(self.at) == Some(&b'"') { self.quoted()? } else { None };
            record.fields.push(quoted.unwrap_or_else(|| self.bare()));
            if record.fields.len() > MOST_COLUMNS {
                check_shape(1, record.fields.len())?;
            }
            if self.separator == Separator::Space {
                self.at = self.after_spaces(self.at);
            }
            match bytes[self.at..] {
                [] => break,
                [b'\r', b'\n', ..] => break self.at += 2,
                [b'\r' | b'\n', ..] => break self.at += 1,
                _ => self.at += usize::from(self.separator != Separator::Space),
            }
        }
        self.line += 1;
        Ok(true)
    }

    fn after_spaces(&self, at: usize) -> usize {
        at + self.text.as_bytes()[at..].iter().take_while(|byte| **byte == b' ').count()
    }

    fn bare(&mut self) -> Field<'a> {
        let rest = &self.text[self.at..];
        let end = memchr::memchr3(self.separator.byte(), b'\n', b'\r', rest.as_bytes());
        let text = &rest[..end.unwrap_or(rest.len())];
        self.at += text.len();
        Field { text: Cow::Borrowed(unmarked(trim(text))), origin: Origin::Bare }
    }

    /// The cell that opens with a quote; `None` if the quotes are part of it, as in `"Big" site`.
    fn quoted(&mut self) -> Result<Option<Field<'a>>, Fault> {
        let bytes = self.text.as_bytes();
        let start = self.at + 1;
        let (mut end, mut escaped) = (start, false);
        loop {
            end += memchr::memchr(b'"', &bytes[end..]).ok_or_else(|| self.unclosed())?;
            if bytes.get(end + 1) != Some(&b'"') {
                break;
            }
            (end, escaped) = (end + 2, true);
        }
        let inner = &self.text[start..end];
        let lines = line_ends(inner);
        let separator = self.separator.byte();
        let after = if separator == b' ' { end + 1 } else { self.after_spaces(end + 1) };
        if bytes.get(after).is_some_and(|byte| ![separator, b'\n', b'\r'].contains(byte)) {
            return if lines == 0 { Ok(None) } else { Err(self.unclosed()) };
        }
        if lines > 0 && inner.as_bytes().contains(&separator) {
            self.long_quote.get_or_insert((self.line, self.line + lines));
        }
        (self.at, self.line) = (after, self.line + lines);
        let inner = unmarked(trim(inner));
        let text = if escaped || lines > 0 {
            Cow::Owned(inner.replace("\"\"", "\"").replace("\r\n", "\n").replace('\r', "\n"))
        } else {
            Cow::Borrowed(inner)
        };
        Ok(Some(Field { text, origin: Origin::Quoted }))
    }

    fn unclosed(&self) -> Fault {
        let cell = self.text[self.at..].split(['\n', '\r']).next().unwrap_or_default();
        Fault::new(
            format!("line {} opens a quote that is not closed: {}", self.line, quote(cell)),
            "Close the quote, or write a quote inside a quoted cell twice.",
        )
    }
}
