//! Plain text and Markdown. A form feed starts a page.

use super::block::{self, Block, Contents, Form};
use super::outline::could_be_heading;
use crate::pattern::patterns;
use crate::text::tidy;
use equipoise_trial::{Problem, Source};

patterns!("plain.toml": heading, rule, hidden, markup, emphasis, escape, tabbed_number, field);

/// No text is wrapped to fewer letters than this, nor to more than the other.
const WRAPS: std::ops::Range<usize> = 55..135;

pub fn read(bytes: &[u8]) -> Result<Contents, Problem> {
    let text = Source::decode("", bytes).map_err(|own| own.problem)?.text;
    let controls = text.chars().filter(|own| own.is_control() && !own.is_whitespace()).count();
    if controls * 100 > text.len() {
        let mend = "Give the protocol as PDF, Word (.docx), Markdown or plain text.";
        return Err(Problem::value("this is not a document", mend));
    }
    let hidden = SAYS.hidden.all(&text).map(|own| own[0].split_whitespace().count()).sum();
    let text = SAYS.hidden.removed(&text).replace("\r\n", "\n").replace('\r', "\n");
    let sheets: Vec<&str> = text.trim_end().split('\u{c}').collect();
    let pages = u32::try_from(sheets.len()).ok().filter(|&pages| pages > 1);
    let mut reader = Reader::default();
    for (sheet, page) in sheets.iter().zip(1..) {
        sheet.lines().for_each(|line| reader.add(line, pages.and(Some(page))));
    }
    let warnings = block::hidden_warning(hidden, &[]).into_iter().collect();
    Ok(Contents { blocks: reader.blocks, pages, warnings })
}

#[derive(Default)]
struct Reader {
    blocks: Vec<Block>,
    /// The length of the line before, if its block may go on.
    open: Option<usize>,
}

impl Reader {
    fn add(&mut self, line: &str, page: Option<u32>) {
        let raw = tidy(line);
        let text = unmarked(&raw);
        let open = self.open.take().filter(|_| !SAYS.tabbed_number.is_in(line));
        if text.is_empty() || SAYS.rule.is_in(&raw) {
            let level = [('=', 1), ('-', 2)].into_iter().find(|own| raw.starts_with(own.0));
            if let (Some(_), Some((_, level)), Some(last)) = (open, level, self.blocks.last_mut())
                && could_be_heading(&last.text)
            {
                last.form = Form::Heading(level);
            }
        } else if let Some(found) = SAYS.heading.first(&text) {
            let form = Form::Heading(found[1].trim_end().len() as u8);
            self.blocks.push(Block { text: found[2].to_owned(), page, form });
        } else if text.starts_with('|') || text.contains(" | ") {
            let cells: Vec<String> = text.split('|').map(|cell| cell_of(cell, page)).collect();
            self.blocks.extend(block::row(&cells, page));
        } else {
            self.open = Some(text.chars().count());
            let is_bold = raw.starts_with("**") && raw.trim_end_matches(':').ends_with("**");
            let indent = line.len() - line.trim_start().len();
            match self.blocks.last_mut().zip(open) {
                Some((last, length)) if !is_bold && goes_on(last, length, &text, indent) => {
                    block::append(&mut last.text, &text);
                }
                _ => {
                    let form = match block::marker(&text) {
                        _ if is_bold => Form::Prominent,
                        Some(_) if indent >= 2 && self.is_in_list() => Form::Item(2),
                        _ => Form::Paragraph,
                    };
                    self.blocks.push(Block { text, page, form });
                }
            }
        }
    }

    /// Whether an indented item has an item that is not indented above it.
    fn is_in_list(&self) -> bool {
        let last = self.blocks.last();
        last.is_some_and(|own| own.form == Form::Item(2) || block::marker(&own.text).is_some())
    }
}

/// A line as a Markdown viewer shows it. Plain text passes too, so a star inside a word is kept.
fn unmarked(line: &str) -> String {
    let text = SAYS.emphasis.replaced(&SAYS.markup.removed(line), "$1$2$3");
    tidy(&html_escape::decode_html_entities(&SAYS.escape.replaced(&text, "$1")))
}

fn cell_of(text: &str, page: Option<u32>) -> String {
    let text = text.replace("<br/>", "<br>").replace("<br />", "<br>");
    let parts =
        text.split("<br>").map(|own| Block { text: tidy(own), page, form: Form::Paragraph });
    block::cell(&parts.collect::<Vec<_>>())
}

/// Whether a line belongs to the block above, whose last line had this length.
fn goes_on(last: &Block, length: usize, line: &str, indent: usize) -> bool {
    let is_field =
        SAYS.field.is_in(line) && (is_closed_or_field(&last.text) || length < WRAPS.start);
    let is_hanging = indent >= 2 && block::marker(&last.text).is_some();
    let is_wrapped = WRAPS.contains(&length)
        && !(block::is_closed(&last.text) && could_be_heading(line) && line.len() < WRAPS.start);
    last.form != Form::Prominent
        && block::marker(line).is_none()
        && !is_field
        && (block::runs_on(&last.text, line) || is_hanging || is_wrapped)
}

fn is_closed_or_field(text: &str) -> bool {
    block::is_closed(text) || SAYS.field.is_in(text)
}
