//! A document as one self-contained HTML page.

use crate::document::{Block, WARNINGS};
use crate::{Document, Table};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use similar::ChangeTag;

impl Document {
    /// The page, with its style and charts inside it and no script.
    pub fn to_html(&self) -> String {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (self.title) }
                    style { (PreEscaped(include_str!("style.css"))) }
                }
                body { main {
                    header { h1 { (self.title) } p { (self.subtitle) } }
                    @for each in &self.blocks { (block(each)) "\n" }
                } }
            }
        };
        page.into_string()
    }
}

fn block(block: &Block) -> Markup {
    let list = |items: &[String]| html! { ul { @for item in items { li { (item) } } } };
    html! {
        @match block {
            Block::Heading(text) => h2 { (text) },
            Block::Paragraph(text) => p {
                @for (span, strong) in &text.0 { @if *strong { strong { (span) } } @else { (span) } }
            },
            Block::Figures(figures) => div.figures {
                @for figure in figures { div { strong { (figure.value) } (figure.label) } }
            },
            Block::List(items) => (list(items)),
            Block::Warnings(items) => aside { strong { (WARNINGS) } (list(items)) },
            Block::Quote(paragraphs) => blockquote { @for text in paragraphs { p { (text) } } },
            Block::Redline(own) => p.redline {
                @for (tag, words) in own.runs() {
                    @match tag {
                        ChangeTag::Equal => (words),
                        ChangeTag::Delete => del { (words) },
                        ChangeTag::Insert => ins { (words) },
                    }
                }
            },
            Block::Table(table) => (grid(table, &table.caption)),
            Block::Listing(table) => details { summary { (table.caption) } (grid(table, "")) },
            Block::Chart(chart) => figure { figcaption { (chart.caption) } (chart.svg) },
            Block::Note(text) => p.note { (text) },
        }
    }
}

fn grid(table: &Table, caption: &str) -> Markup {
    let class = |column: usize| (column >= table.word_columns).then_some("number");
    html! {
        div.table { table {
            @if !caption.is_empty() { caption { (caption) } }
            thead { tr {
                @for (i, cell) in (0..).zip(&table.header) { th class=[class(i)] { (cell) } }
            } }
            tbody {
                @for row in &table.rows {
                    tr { @for (i, cell) in (0..).zip(row) { td class=[class(i)] { (cell) } } }
                }
            }
        } }
    }
}
