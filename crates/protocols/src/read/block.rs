//! What every format is read into, and the habits of print that they share.

use crate::pattern::patterns;
use crate::text::shortened;
use itertools::Itertools;

patterns!("block.toml": bullet, number, letter, hyphenated, hyphenated_tail, unfinished, gloss);

/// A file's text in reading order.
#[derive(Default)]
pub struct Contents {
    pub blocks: Vec<Block>,
    pub pages: Option<u32>,
    pub warnings: Vec<String>,
}

/// A heading, paragraph, list item or row, with any number or bullet still in its tidy text.
#[derive(Clone, Debug)]
pub struct Block {
    pub text: String,
    pub page: Option<u32>,
    pub form: Form,
}

impl Block {
    /// The block, in several if it is longer than any paragraph, which keeps the rules quick.
    pub fn in_parts(self) -> Vec<Self> {
        const LONGEST: usize = 20_000;
        let (mut parts, mut rest) = (Vec::new(), self.text.as_str());
        while !rest.is_empty() {
            let head = shortened(rest, LONGEST);
            let end =
                head.rfind(". ").filter(|_| rest.len() > LONGEST).map_or(head.len(), |at| at + 1);
            parts.push(Self { text: rest[..end].to_owned(), page: self.page, form: self.form });
            rest = rest[end..].trim_start();
        }
        parts
    }
}

/// What the file says that a block is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// Its level counts from 1.
    Heading(u8),
    /// Bold or large, and so perhaps a heading.
    Prominent,
    Paragraph,
    /// Its depth counts from 1.
    Item(u8),
    Row,
}

/// How a list item is marked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Marker {
    Bullet(char),
    Number,
    Letter,
}

/// The marker with which the text starts, and the rest.
pub fn marker(text: &str) -> Option<(Marker, &str)> {
    let bullet = Marker::Bullet(text.chars().next()?);
    let kinds =
        [(&SAYS.bullet, bullet), (&SAYS.number, Marker::Number), (&SAYS.letter, Marker::Letter)];
    kinds.into_iter().find_map(|(pattern, kind)| Some((kind, &text[pattern.find(text)?.end()..])))
}

/// Whether the text ends as a sentence or a lead-in does.
pub fn is_closed(text: &str) -> bool {
    text.trim_end_matches([')', '"', '”']).ends_with(['.', ':', ';', '?', '!'])
}

/// Whether `next` plainly goes on with the sentence that `text` leaves open.
pub fn runs_on(text: &str, next: &str) -> bool {
    let mut letters = next.chars();
    let is_small = letters.next().is_some_and(char::is_lowercase)
        && !letters.next().is_some_and(char::is_uppercase);
    marker(next).is_none() && (is_small && !is_closed(text) || SAYS.unfinished.is_in(text))
}

/// Adds a wrapped line to its paragraph, mending a word that was broken at the margin.
pub fn append(text: &mut String, line: &str) {
    let stem = text.strip_suffix(['-', '/', '–']).filter(|stem| !stem.ends_with(' '));
    match stem {
        Some(stem) if !line.starts_with("and ") && !line.starts_with("or ") => {
            let word = stem.rsplit(' ').next().unwrap_or(stem);
            let is_broken = text.ends_with('-')
                && word.chars().skip(1).all(char::is_lowercase)
                && line.starts_with(char::is_lowercase)
                && !SAYS.hyphenated.is_in(text)
                && !SAYS.hyphenated_tail.is_in(line);
            if is_broken {
                text.pop();
            }
        }
        _ if text.is_empty() => {}
        _ => text.push(' '),
    }
    *text += line;
}

/// A cell's paragraphs and items on one line.
pub fn cell(blocks: &[Block]) -> String {
    let mut text = String::new();
    for block in blocks {
        let own = marker(&block.text).map_or(&*block.text, |(_, rest)| rest);
        let is_open = text
            .rsplit(" • ")
            .next()
            .is_some_and(|last| last.matches('(').count() > last.matches(')').count());
        let goes_on = own == block.text
            && !matches!(block.form, Form::Item(_))
            && (is_open || runs_on(&text, own) || !is_closed(&text) && SAYS.gloss.is_in(own));
        if text.is_empty() || goes_on {
            append(&mut text, own);
        } else if !own.is_empty() {
            text = text + " • " + own;
        }
    }
    text
}

/// A row of cells, unless all are empty.
pub fn row(cells: &[String], page: Option<u32>) -> Option<Block> {
    let text = cells.iter().filter(|cell| !cell.is_empty()).join(" | ");
    (!text.is_empty()).then_some(Block { text, page, form: Form::Row })
}

/// How raised text is written on the line: as a power, or not at all if it cites a reference.
pub fn raised(before: &str, text: &str) -> String {
    let is_figures = text.chars().all(|own| own.is_ascii_digit() || ",-– ".contains(own));
    if before.ends_with("10") && is_figures {
        format!("^{text}")
    } else if !is_figures && before.ends_with(|own: char| own.is_ascii_digit()) {
        let is_ordinal = ["st", "nd", "rd", "th"].contains(&text.trim());
        if is_ordinal { text.to_owned() } else { format!(" {text}") }
    } else if !is_figures
        || before.is_empty()
        || ["/m", " m", "mm", "cm", "χ", " "].iter().any(|unit| before.ends_with(unit))
    {
        text.to_owned()
    } else {
        String::new()
    }
}

/// The warning that some text was left out because no reader would see it. It never repeats the
/// text, which may have been written to mislead.
pub fn hidden_warning(words: usize, pages: &[u32]) -> Option<String> {
    let place = match pages {
        [] => String::new(),
        pages => format!(", on {}", page_list(pages)),
    };
    let noun = if words == 1 { "word" } else { "words" };
    (words > 0).then(|| format!("Left out {words} {noun} of hidden, white or tiny text{place}."))
}

/// "page 3", or "pages 3, 4, 9".
pub fn page_list(pages: &[u32]) -> String {
    let list = pages.iter().join(", ");
    let shown = shortened(&list, 60);
    let more = if shown.len() < list.len() { " and others" } else { "" };
    format!("page{} {shown}{more}", if pages.len() == 1 { "" } else { "s" })
}
