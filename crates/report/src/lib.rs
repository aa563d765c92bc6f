//! One [`Document`] of text, tables and charts, rendered to terminal, HTML, Markdown and Word.
//!
//! Internal to Equipoise: only the `equipoise` crate is a public interface. A document holds plain
//! text and never markup, so whatever a user wrote stays text in every form.
//!
//! ```
//! use equipoise_report::{Document, Text};
//! let mut document = Document::new("A <trial>", "Design");
//! document.paragraph(Text::from("Randomise ").strong("780 patients"));
//! assert!(document.to_html().contains("A &lt;trial&gt;"));
//! ```

mod chart;
mod document;
mod forest;
mod html;
mod markdown;
mod redline;
mod scale;
mod svg;
mod terminal;
mod word;

pub use chart::{Axis, Chart, Counts, Guide, Series, Stroke};
pub use document::{Document, Figure, Table, Text, printable};
pub use forest::{Forest, ForestRow};
pub use markdown::Markdown;
pub use word::WordError;

#[cfg(test)]
mod tests;
