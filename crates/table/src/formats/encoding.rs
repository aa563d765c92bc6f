//! Bytes to text. The encoding is never guessed, since a wrong guess garbles names in silence.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};

use crate::Fault;
use crate::fault::quote;
use crate::limits::check_unpacked;

pub(super) fn named(label: &str) -> Result<&'static Encoding, Fault> {
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
        Fault::new(
            format!("unknown encoding {}", quote(label)),
            "Give --encoding a name such as utf-8, windows-1252, utf-16le, shift_jis or gbk.",
        )
    })
}

/// Decodes a whole file. A byte-order mark overrides the `stated` encoding.
pub(super) fn decode<'a>(
    bytes: &'a [u8],
    stated: Option<&'static Encoding>,
) -> Result<Cow<'a, str>, Fault> {
    let (text, used, malformed) = stated.unwrap_or(UTF_8).decode(bytes);
    let start = &text.as_bytes()[..text.len().min(1024)];
    if memchr::memchr_iter(0, start).count() * 3 > start.len() {
        return Err(Fault::new(
            "the file is not text, nor a known format of table",
            "Save the table as CSV or .xlsx, or give --encoding utf-16le if it is UTF-16 text.",
        ));
    }
    if malformed {
        let before = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
        return Err(invalid(&format!("line {}", 1 + line_ends(before)), used));
    }
    check_unpacked(text.len())?;
    Ok(text)
}

pub(super) fn invalid(place: &str, encoding: &'static Encoding) -> Fault {
    Fault::new(
        format!("{place} is not valid {} text", encoding.name()),
        "Save the file as UTF-8 (\"CSV UTF-8\" in Excel). Where the command has the flag, you can \
         name its encoding instead, as in --encoding windows-1252.",
    )
}

/// Counts LF, CRLF and CR alike.
pub(super) fn line_ends(text: &str) -> usize {
    let bytes = text.as_bytes();
    memchr::memchr2_iter(b'\n', b'\r', bytes)
        .filter(|at| !bytes[*at..].starts_with(b"\r\n"))
        .count()
}
