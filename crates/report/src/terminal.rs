//! A document as plain text.

use crate::document::Block;
use crate::{Document, Table};
use comfy_table::{CellAlignment, ColumnConstraint, ContentArrangement, Width, presets};
use textwrap::Options;

impl Document {
    /// The text and tables, wrapped to `width` columns.
    pub fn to_text(&self, width: u16) -> String {
        let fill = |text: &str, first: &'static str, rest: &'static str| {
            let options = Options::new(width.into()).initial_indent(first).subsequent_indent(rest);
            textwrap::fill(
                text,
                options
                    .word_splitter(textwrap::WordSplitter::NoHyphenation)
                    .word_separator(textwrap::WordSeparator::AsciiSpace),
            )
        };
        let mut parts =
            vec![format!("{}\n{}", fill(&self.title, "", ""), fill(&self.subtitle, "", ""))];
        for block in &self.blocks {
            parts.push(match block {
                Block::Heading(text) => {
                    format!("{text}\n{}", "=".repeat(text.chars().count().min(width.into())))
                }
                Block::Paragraph(text) => {
                    fill(&text.0.iter().map(|span| span.0.as_str()).collect::<String>(), "", "")
                }
                Block::List(items) => {
                    items.iter().map(|item| fill(item, "- ", "  ")).collect::<Vec<_>>().join("\n")
                }
                Block::Quote(texts) => {
                    texts.iter().map(|text| fill(text, "  ", "  ")).collect::<Vec<_>>().join("\n\n")
                }
                Block::Redline(own) => {
                    let sides = [(&own.before, "  Was: "), (&own.after, "  Now: ")];
                    let sides = sides.iter().filter(|side| !side.0.is_empty());
                    sides.map(|side| fill(side.0, side.1, "       ")).collect::<Vec<_>>().join("\n")
                }
                Block::Table(table) if table.caption.is_empty() => grid(table, width),
                Block::Table(table) => {
                    format!("{}\n{}", fill(&table.caption, "", ""), grid(table, width))
                }
                Block::Note(text) => fill(text, "", ""),
                Block::Figures(_) | Block::Warnings(_) | Block::Chart(_) | Block::Listing(_) => {
                    continue;
                }
            });
        }
        parts.join("\n\n") + "\n"
    }
}

fn grid(table: &Table, width: u16) -> String {
    let mut grid = comfy_table::Table::new();
    grid.load_style(presets::UTF8_FULL_CONDENSED)
        .set_content_arrangement(ContentArrangement::Dynamic)
        .set_width(width);
    grid.set_header(&table.header).add_rows(&table.rows);
    grid.column_iter_mut()
        .skip(table.word_columns)
        .for_each(|column| column.set_cell_alignment(CellAlignment::Right));
    for (column, heading) in grid.column_iter_mut().zip(&table.header) {
        // A heading wraps between its words, with a space of padding on each side.
        let longest =
            heading.split(' ').map(|word| word.chars().count().min(20)).max().unwrap_or(0);
        column.set_constraint(ColumnConstraint::LowerBoundary(Width::Fixed(longest as u16 + 2)));
    }
    grid.trim_fmt()
}
