//! What a report says, apart from how it looks.

use crate::redline::Redline;
use crate::{Chart, Forest, svg};
use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{Markup, html};

/// A report.
#[derive(Clone, Debug)]
pub struct Document {
    pub(crate) title: String,
    pub(crate) subtitle: String,
    pub(crate) blocks: Vec<Block>,
}

#[derive(Clone, Debug)]
pub(crate) enum Block {
    Heading(String),
    Paragraph(Text),
    Figures(Vec<Figure>),
    List(Vec<String>),
    Warnings(Vec<String>),
    Quote(Vec<String>),
    Redline(Redline),
    Table(Table),
    Listing(Table),
    Chart(Picture),
    Note(String),
}

/// A chart of any kind, as drawn.
#[derive(Clone, Debug)]
pub(crate) struct Picture {
    pub caption: String,
    pub svg: Markup,
    pub height: f64,
    /// The same as a PNG with its width and height, if it is made of pixels.
    pub pixels: Option<(Vec<u8>, [u32; 2])>,
}

/// Running text, some of it in bold.
#[derive(Clone, Debug, Default)]
pub struct Text(pub(crate) Vec<(String, bool)>);

/// A headline number.
#[derive(Clone, Debug)]
pub struct Figure {
    pub value: String,
    pub label: String,
}

/// A table with a header row.
#[derive(Clone, Debug)]
pub struct Table {
    pub(crate) caption: String,
    pub(crate) header: Vec<String>,
    pub(crate) rows: Vec<Vec<String>>,
    /// The first columns hold words and align left; the rest hold numbers and align right.
    pub(crate) word_columns: usize,
}

/// Text with its control characters made spaces: they could drive a terminal, or break XML.
pub fn printable(text: impl AsRef<str>) -> String {
    text.as_ref().replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}

fn each(texts: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
    texts.into_iter().map(printable).collect()
}

impl<T: AsRef<str>> From<T> for Text {
    fn from(text: T) -> Self {
        Self::default().plain(text)
    }
}

impl Text {
    /// Adds ordinary text.
    pub fn plain(mut self, text: impl AsRef<str>) -> Self {
        self.0.push((printable(text), false));
        self
    }

    /// Adds bold text.
    pub fn strong(mut self, text: impl AsRef<str>) -> Self {
        self.0.push((printable(text), true));
        self
    }
}

impl Table {
    /// An empty table, whose first column holds words.
    pub fn new(
        caption: impl AsRef<str>,
        header: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Self {
        Self {
            caption: printable(caption),
            header: each(header),
            rows: Vec::new(),
            word_columns: 1,
        }
    }

    /// A table from (heading, cells) columns. A column with nothing in it is left out.
    pub fn of_columns(
        caption: impl AsRef<str>,
        mut columns: Vec<(String, Vec<Option<String>>)>,
    ) -> Self {
        columns.retain(|(_, cells)| cells.iter().any(Option::is_some));
        let mut table = Self::new(caption, columns.iter().map(|column| &column.0));
        for i in 0..columns.iter().map(|column| column.1.len()).max().unwrap_or(0) {
            table.row(
                columns
                    .iter()
                    .map(|(_, cells)| cells.get(i).and_then(Option::as_deref).unwrap_or("–")),
            );
        }
        table
    }

    /// The same table, with words in every column.
    pub fn of_words(self) -> Self {
        Self { word_columns: usize::MAX, ..self }
    }

    /// Adds a row.
    pub fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) {
        let mut cells = each(cells);
        cells.resize(self.header.len(), String::new());
        self.rows.push(cells);
    }
}

impl Document {
    /// An empty report.
    pub fn new(title: impl AsRef<str>, subtitle: impl AsRef<str>) -> Self {
        Self { title: printable(title), subtitle: printable(subtitle), blocks: Vec::new() }
    }

    /// Starts a section.
    pub fn heading(&mut self, text: impl AsRef<str>) {
        self.blocks.push(Block::Heading(printable(text)));
    }

    /// Adds a paragraph.
    pub fn paragraph(&mut self, text: impl Into<Text>) {
        self.blocks.push(Block::Paragraph(text.into()));
    }

    /// Adds a row of headline numbers. They repeat the text, so plain forms leave them out.
    pub fn figures(&mut self, figures: Vec<Figure>) {
        let clean = |figure: Figure| Figure {
            value: printable(figure.value),
            label: printable(figure.label),
        };
        self.blocks.push(Block::Figures(figures.into_iter().map(clean).collect()));
    }

    /// Adds a bulleted list, if there are any items.
    pub fn list(&mut self, items: &[String]) {
        self.blocks.extend((!items.is_empty()).then(|| Block::List(each(items))));
    }

    /// Adds warnings, if there are any. The terminal form leaves them for standard error.
    pub fn warnings(&mut self, items: &[String]) {
        self.blocks.extend((!items.is_empty()).then(|| Block::Warnings(each(items))));
    }

    /// Adds paragraphs that are meant to be copied elsewhere.
    pub fn quote(&mut self, paragraphs: &[String]) {
        self.blocks.push(Block::Quote(each(paragraphs)));
    }

    /// Adds a paragraph with its changes marked, which Word tracks. Either text may be empty.
    pub fn redline(&mut self, before: &str, after: &str) {
        self.blocks.push(Block::Redline(Redline::new(before, after)));
    }

    /// Adds a table, if it has any rows.
    pub fn table(&mut self, table: Table) {
        self.blocks.extend((!table.rows.is_empty()).then_some(Block::Table(table)));
    }

    /// Adds a table that is too long to read through. HTML folds it under its caption, and the
    /// terminal and Word leave it out.
    pub fn listing(&mut self, table: Table) {
        self.blocks.push(Block::Listing(table));
    }

    /// Adds a chart. The terminal form leaves it out.
    pub fn chart(&mut self, chart: Chart) {
        let (svg, height) = (chart.svg(), chart.height());
        self.blocks.push(Block::Chart(Picture {
            caption: printable(chart.caption),
            svg,
            height,
            pixels: None,
        }));
    }

    /// Adds a forest plot. The terminal form leaves it out.
    pub fn forest(&mut self, forest: Forest) {
        let (svg, height) = (forest.svg(), forest.height());
        self.blocks.push(Block::Chart(Picture {
            caption: printable(forest.caption),
            svg,
            height,
            pixels: None,
        }));
    }

    /// Adds a PNG of this width and height. The terminal form leaves it out.
    pub fn photo(&mut self, caption: impl AsRef<str>, png: &[u8], size: [u32; 2]) {
        let (caption, pixels) = (printable(caption), Some((png.to_vec(), size)));
        let height = (svg::WIDTH * f64::from(size[1]) / f64::from(size[0].max(1))).ceil();
        let source = format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png));
        let image = html! { image width=(svg::WIDTH) height=(height) href=(source) {} };
        let svg = svg::canvas(&caption, height, image);
        self.blocks.push(Block::Chart(Picture { caption, svg, height, pixels }));
    }

    /// Adds small print.
    pub fn note(&mut self, text: impl AsRef<str>) {
        self.blocks.push(Block::Note(printable(text)));
    }
}

/// The heading over warnings.
pub(crate) const WARNINGS: &str = "Points to weigh";
