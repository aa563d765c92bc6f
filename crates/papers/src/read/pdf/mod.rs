//! A PDF's words as passages and tables.
//!
//! Typesetters draw text in the order in which it is read, a column or a cell at a time, so that
//! order parts the columns of a page and joins the lines of a cell. Positions do the rest.

mod gutters;
mod headings;
mod passages;
mod phrases;
mod regions;
mod rows;
mod tables;
mod turns;

use super::Fault;
use crate::Paper;
use equipoise_pdf::Document;

const MOST_PAGES: usize = 500;
const MOST_WORDS: usize = 1_000_000;
const AS_JATS: &str = "Give it as JATS XML, or as a PDF whose text can be selected and copied.";

pub fn read(bytes: &[u8]) -> Result<Paper, Fault> {
    let document = Document::open(bytes)?;
    let too_long = || {
        let cause = format!("this PDF has over {MOST_PAGES} pages or a million words");
        Fault::new(cause, "Save the pages of the article alone.")
    };
    if document.pages() > MOST_PAGES {
        return Err(too_long());
    }
    let (mut paper, mut pages, mut words, mut faults) =
        (Paper::default(), Vec::new(), 0, Vec::new());
    for index in 0..document.pages() {
        match document.page(index) {
            Ok(page) => {
                words += page.words.len() + page.hidden_words.len();
                if words > MOST_WORDS {
                    return Err(too_long());
                }
                pages.push(phrases::of_page(page, index + 1));
            }
            Err(fault) => {
                paper.warnings.push(format!("Page {} was not read: {}.", index + 1, fault.cause));
                faults.push(fault);
            }
        }
    }
    let phrases = phrases::without_running_heads(pages);
    let unnamed =
        phrases.iter().filter(|own| own.text.contains(char::REPLACEMENT_CHARACTER)).count();
    if phrases.is_empty() {
        let is_scan = || Fault::new("this PDF has no text, so it may be a scan", AS_JATS);
        return Err(faults.pop().unwrap_or_else(is_scan));
    }
    if unnamed * 2 > phrases.len() {
        return Err(Fault::new("this PDF's fonts do not say which letters they draw", AS_JATS));
    }
    let tabled = tables::read(&phrases, &mut paper);
    let prose = phrases.iter().zip(tabled).filter(|own| !own.1).map(|own| own.0);
    passages::read(&prose.collect::<Vec<_>>(), &mut paper);
    Ok(paper)
}
