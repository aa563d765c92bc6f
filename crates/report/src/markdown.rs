//! A document as Markdown, with its charts as SVG files beside it.

use crate::document::{Block, WARNINGS};
use crate::{Document, Table};
use similar::ChangeTag;

/// Markdown text, and the pictures that it links to.
pub struct Markdown {
    pub text: String,
    /// Each picture's file name and SVG text.
    pub pictures: Vec<(String, String)>,
}

/// Escapes whatever Markdown would read as markup, anywhere in a line or at its start.
fn escaped(text: &str) -> String {
    let digits = text.trim_start().trim_start_matches(|c: char| c.is_ascii_digit());
    let numbered = digits.len() < text.trim_start().len()
        && (digits.starts_with(". ") || digits.starts_with(") "));
    let bulleted =
        ["- ", "+ ", "--", "=="].iter().any(|start| text.trim_start().starts_with(start));
    let marker = (numbered || bulleted).then(|| text.len() - digits.len());
    let mut out = String::new();
    for (i, c) in text.char_indices() {
        match c {
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '&' => out.push_str("&amp;"),
            _ if "\\`*_[]|#~$".contains(c) || marker == Some(i) => out.extend(['\\', c]),
            _ => out.push(c),
        }
    }
    out
}

/// The text between two marks. A space inside them would make them text.
fn marked(text: &str, mark: &str) -> String {
    match text.split_once(text.trim()).filter(|_| !text.trim().is_empty()) {
        Some((lead, trail)) => format!("{lead}{mark}{}{mark}{trail}", escaped(text.trim())),
        None => text.to_owned(),
    }
}

fn bullets(items: &[String]) -> String {
    items.iter().map(|item| format!("- {}", escaped(item))).collect::<Vec<_>>().join("\n")
}

fn table(table: &Table) -> String {
    let line = |cells: &Vec<String>| {
        cells.iter().map(|cell| format!("| {} ", escaped(cell))).collect::<String>() + "|"
    };
    let rule: String = (0..table.header.len())
        .map(|i| if i < table.word_columns { "|---" } else { "|--:" })
        .collect();
    let caption =
        (!table.caption.is_empty()).then(|| format!("**{}**\n", escaped(table.caption.trim())));
    let lines = caption
        .into_iter()
        .chain([line(&table.header), rule + "|"])
        .chain(table.rows.iter().map(line));
    lines.collect::<Vec<_>>().join("\n")
}

impl Document {
    /// The document in GitHub's Markdown.
    pub fn to_markdown(&self) -> Markdown {
        let mut parts = vec![format!("# {}", escaped(&self.title)), escaped(&self.subtitle)];
        let mut pictures = Vec::new();
        for block in &self.blocks {
            parts.push(match block {
                Block::Heading(text) => format!("## {}", escaped(text)),
                Block::Paragraph(text) => {
                    let span = |(span, strong): &(String, bool)| {
                        marked(span, if *strong { "**" } else { "" })
                    };
                    text.0.iter().map(span).collect()
                }
                Block::Figures(_) => continue,
                Block::List(items) => bullets(items),
                Block::Warnings(items) => format!("**{WARNINGS}**\n\n{}", bullets(items)),
                Block::Quote(texts) => texts
                    .iter()
                    .map(|text| format!("> {}", escaped(text)))
                    .collect::<Vec<_>>()
                    .join("\n>\n"),
                Block::Redline(own) => {
                    let run = |(tag, words): (ChangeTag, String)| match tag {
                        ChangeTag::Equal => escaped(&words),
                        ChangeTag::Delete => marked(&words, "~~"),
                        ChangeTag::Insert => marked(&words, "**"),
                    };
                    own.runs().into_iter().map(run).collect()
                }
                Block::Table(each) | Block::Listing(each) => table(each),
                Block::Chart(chart) => {
                    let (name, caption) = (
                        format!("chart-{}.svg", pictures.len() + 1),
                        escaped(chart.caption.trim()),
                    );
                    let link = format!("**{caption}**\n\n![{caption}]({name})");
                    pictures.push((name, chart.svg.0.clone()));
                    link
                }
                Block::Note(text) => escaped(text),
            });
        }
        Markdown { text: parts.join("\n\n") + "\n", pictures }
    }
}
