//! A PDF to blocks: the words that show, less the running heads, as ruled rows and flowing text.

mod flow;
mod lines;
mod ruling;
mod running;
mod visible;

use super::block::{self, Block, Contents, Form};
use equipoise_pdf::{Document, Word};
use equipoise_trial::Problem;
use flow::Type;
use itertools::Itertools;
use ruling::{Part, Ruling};

/// More than 2,000 full pages hold.
const MOST_WORDS: usize = 2_000_000;

/// What is kept of a page.
struct Sheet {
    words: Vec<Word>,
    ruling: Ruling,
    height: f64,
}

pub fn read(bytes: &[u8]) -> Result<Contents, Problem> {
    let document = Document::open(bytes).map_err(Problem::from)?;
    let (mut sheets, mut notes, mut words) = (Vec::new(), visible::Notes::default(), 0);
    for (index, number) in (0..document.pages()).zip(1..) {
        let page = document.page(index).map_err(Problem::from)?;
        let (ruling, height) = (Ruling::of(&page), page.height);
        let sheet = Sheet { words: notes.shown(page, number), ruling, height };
        words += sheet.words.len();
        if words > MOST_WORDS {
            return Err(super::too_long());
        }
        sheets.push(sheet);
    }
    let warnings = notes.warnings(sheets.len(), words)?;
    running::remove(&mut sheets);
    let body = Type::of(&sheets);
    let mut blocks = Vec::new();
    for (sheet, page) in sheets.iter().zip(1..) {
        add_page(&mut blocks, sheet, body, page);
    }
    Ok(Contents { blocks, pages: u32::try_from(sheets.len()).ok(), warnings })
}

fn add_page(blocks: &mut Vec<Block>, sheet: &Sheet, body: Type, page: u32) {
    let margin = lines::right_margin(&lines::lines(sheet.words.iter()));
    for (at, part) in sheet.ruling.parts(&sheet.words).into_iter().enumerate() {
        match part {
            Part::Text(words) => {
                let columns = lines::columns(words, margin);
                for (column, (lines, margin)) in columns.iter().enumerate() {
                    let own = flow::blocks(lines, *margin, body, page);
                    carry_over(blocks, own, at == 0 || column > 0);
                }
            }
            Part::Row(cells) => {
                let cells = cells.into_iter().map(|(words, edge)| {
                    let lines = lines::lines(words.into_iter());
                    block::cell(&flow::paragraphs(&lines, edge - 6.0, body, page))
                });
                add_row(blocks, cells.collect_vec(), page);
            }
        }
    }
}

/// Adds blocks, of which the first may finish a paragraph from the last page or column.
fn carry_over(blocks: &mut Vec<Block>, own: Vec<Block>, is_at_top: bool) {
    let mut own = own.into_iter().peekable();
    if let Some(last) = blocks.last_mut().filter(|last| is_at_top && last.form != Form::Prominent) {
        let is_cut =
            last.form == Form::Paragraph && last.text.len() > 130 && !block::is_closed(&last.text);
        let rest = own.next_if(|next| {
            let is_prose = block::marker(&next.text).is_none() && block::is_closed(&next.text);
            next.form == Form::Paragraph
                && (block::runs_on(&last.text, &next.text) || is_cut && is_prose)
        });
        if let Some(rest) = rest {
            block::append(&mut last.text, &rest.text);
        }
    }
    blocks.extend(own);
}

/// Adds a row. One whose label is blank goes on with the row above, and is given that one's label.
fn add_row(blocks: &mut Vec<Block>, mut cells: Vec<String>, page: u32) {
    if let ([label, value], Some(last)) = (cells.as_mut_slice(), blocks.last_mut())
        && label.is_empty()
        && !value.is_empty()
        && let Some((above, _)) = last.text.split_once(" | ").filter(|own| own.0.len() < 80)
    {
        if block::runs_on(&last.text, value) {
            return block::append(&mut last.text, value);
        }
        *label = above.to_owned();
    }
    blocks.extend(block::row(&cells, Some(page)));
}
