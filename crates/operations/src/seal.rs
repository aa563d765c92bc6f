//! A last line by which a generated file shows that no one has edited it, and so can be replaced.

const OPENING: &str = "# While this file is unedited, another run may replace it. Checksum: ";

fn line(text: &str) -> String {
    format!("{OPENING}{:08x}\n", crc32fast::hash(text.as_bytes()))
}

pub fn sealed(text: &str) -> String {
    let text = format!("{text}\n");
    text.clone() + &line(&text)
}

/// A file's text without its seal, if it has one.
pub fn unsealed(text: &str) -> &str {
    let parts = text.rsplit_once(OPENING).filter(|own| own.1.trim_end().len() == 8);
    parts.map_or(text, |own| own.0)
}

pub fn is_unbroken(bytes: &[u8]) -> bool {
    let parts =
        str::from_utf8(bytes).ok().and_then(|text| Some(text.split_at(text.rfind(OPENING)?)));
    parts.is_some_and(|(text, last)| last == line(text))
}
