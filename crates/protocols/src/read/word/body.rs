//! Walks a Word file's paragraphs, tables and text boxes, as they stand with every change accepted.

use super::numbering::Numbering;
use super::styles::{Look, Styles, is_shaded};
use super::{attribute, child, switch, value};
use crate::read::block::{self, Block, Contents, Form};
use crate::text::tidy;
use itertools::Itertools;
use roxmltree::Node;

/// More text than this between two page breaks means that the file does not record them all.
const FULLEST_PAGE: usize = 6000;
/// Tracked deletions, the old properties of a tracked change, and the copy of a text box that is
/// kept for old programs.
const UNSHOWN: [&str; 5] = ["del", "moveFrom", "pPr", "rPr", "Fallback"];

struct Walker<'a> {
    styles: &'a Styles,
    numbering: Numbering,
    /// Whether the file records where Word last broke its pages.
    is_rendered: bool,
    page: u32,
    is_on_shade: bool,
    hidden_words: usize,
    struck_words: usize,
}

/// A paragraph so far.
#[derive(Default)]
struct Paragraph {
    text: String,
    page: Option<u32>,
    has_plain_type: bool,
    boxes: Vec<Block>,
}

pub fn read(root: Node, styles: &Styles, numbering: Numbering) -> Contents {
    let is_rendered =
        root.descendants().any(|own| own.tag_name().name() == "lastRenderedPageBreak");
    let mut walker = Walker {
        styles,
        numbering,
        is_rendered,
        page: 1,
        is_on_shade: false,
        hidden_words: 0,
        struck_words: 0,
    };
    let mut blocks = walker.blocks(root);
    let lengths = blocks.iter().map(|own| (own.page, own.text.len())).into_grouping_map().sum();
    let has_pages =
        is_rendered || walker.page > 1 && lengths.values().all(|&own| own <= FULLEST_PAGE);
    if !has_pages {
        blocks.iter_mut().for_each(|block| block.page = None);
    }
    let warnings =
        [block::hidden_warning(walker.hidden_words, &[]), struck_warning(walker.struck_words)];
    let warnings = warnings.into_iter().flatten().collect();
    Contents { blocks, pages: has_pages.then_some(walker.page), warnings }
}

fn struck_warning(words: usize) -> Option<String> {
    let noun = if words == 1 { "word" } else { "words" };
    (words > 0).then(|| format!("Left out {words} {noun} of struck-through text."))
}

impl Walker<'_> {
    fn blocks(&mut self, parent: Node) -> Vec<Block> {
        let mut blocks = Vec::new();
        for node in parent.children().filter(Node::is_element) {
            match node.tag_name().name() {
                "p" => blocks.extend(self.paragraph(node)),
                "tr" => blocks.extend(self.row(node)),
                name if UNSHOWN.contains(&name) => {}
                _ => blocks.extend(self.blocks(node)),
            }
        }
        blocks
    }

    fn row(&mut self, row: Node) -> Vec<Block> {
        if child(row, "trPr").and_then(|own| child(own, "del")).is_some() {
            return Vec::new();
        }
        let (first_page, was_on_shade) = (self.page, self.is_on_shade);
        let (mut cells, mut last_page) = (Vec::new(), first_page);
        for cell in row.children().filter(|own| ["tc", "sdt"].contains(&own.tag_name().name())) {
            // Each cell of a row records the same page break.
            self.page = first_page;
            self.is_on_shade = was_on_shade || child(cell, "tcPr").is_some_and(is_shaded);
            cells.push(self.blocks(cell));
            last_page = last_page.max(self.page);
        }
        (self.page, self.is_on_shade) = (last_page, was_on_shade);
        if cells.len() == 1 {
            return cells.concat();
        }
        let page = cells.iter().flatten().next().and_then(|block| block.page);
        block::row(&cells.iter().map(|own| block::cell(own)).collect_vec(), page)
            .into_iter()
            .collect()
    }

    fn paragraph(&mut self, node: Node) -> Vec<Block> {
        let (look, properties) = (self.styles.look(node), child(node, "pPr"));
        if !self.is_rendered
            && properties.and_then(|own| switch(own, "pageBreakBefore")) == Some(true)
        {
            self.page += 1;
        }
        let mut own = Paragraph::default();
        self.runs(node, look, &mut own);
        let section = properties.and_then(|own| child(own, "sectPr"));
        if !self.is_rendered && section.is_some_and(|own| value(own, "type") != Some("continuous"))
        {
            self.page += 1;
        }
        if own.text.trim().is_empty() || look.is_contents.is_some() {
            return own.boxes;
        }
        let (list, depth) = (look.list.filter(|&list| list != 0), look.depth.unwrap_or(0).min(8));
        let number = list.and_then(|list| self.numbering.next(list, depth.into()));
        let form = match look.level {
            Some(level @ 0..9) => Form::Heading(level + 1),
            _ if !own.has_plain_type && (list.is_none() || number.is_some()) => Form::Prominent,
            _ if list.is_some() => Form::Item(depth.max(look.step.unwrap_or(0).min(8)) + 1),
            _ => Form::Paragraph,
        };
        if let Some(number) = number.filter(|_| !matches!(form, Form::Item(_))) {
            own.text = format!("{number} {}", own.text);
        }
        let mut blocks: Vec<Block> = Vec::new();
        for text in own.text.lines().map(tidy).filter(|text| !text.is_empty()) {
            match blocks.last_mut() {
                Some(last) if form != Form::Paragraph || block::runs_on(&last.text, &text) => {
                    block::append(&mut last.text, &text);
                }
                _ => blocks.push(Block { text, page: own.page, form }),
            }
        }
        blocks.extend(own.boxes);
        blocks
    }

    fn runs(&mut self, parent: Node, look: Look, own: &mut Paragraph) {
        for node in parent.children().filter(Node::is_element) {
            match node.tag_name().name() {
                "r" => self.runs(node, self.styles.look(node).over(look), own),
                "t" => self.write(node.text().unwrap_or_default(), look, own),
                "tab" | "ptab" => own.text.push(' '),
                "noBreakHyphen" => self.write("-", look, own),
                "sym" => {
                    let code =
                        attribute(node, "char").and_then(|own| u32::from_str_radix(own, 16).ok());
                    let symbol = code.and_then(|code| {
                        char::from_u32(if code < 256 { code | 0xf000 } else { code })
                    });
                    self.write(&symbol.map(String::from).unwrap_or_default(), look, own);
                }
                "br" | "cr" => {
                    self.page +=
                        u32::from(!self.is_rendered && attribute(node, "type") == Some("page"));
                    own.text.push('\n');
                }
                "lastRenderedPageBreak" => self.page += 1,
                "txbxContent" => own.boxes.extend(self.blocks(node)),
                name if UNSHOWN.contains(&name) => {}
                _ => self.runs(node, look, own),
            }
        }
    }

    fn write(&mut self, text: &str, look: Look, own: &mut Paragraph) {
        if !look.shows(self.is_on_shade) {
            self.hidden_words += text.split_whitespace().count();
            return;
        } else if look.is_struck() {
            self.struck_words += text.split_whitespace().count();
            return;
        }
        if !text.trim().is_empty() {
            own.page.get_or_insert(self.page);
            own.has_plain_type |= look.is_bold != Some(true) && text.contains(char::is_alphabetic);
        }
        let text = text.replace('\n', " ");
        own.text +=
            &if look.is_raised == Some(true) { block::raised(&own.text, &text) } else { text };
    }
}
