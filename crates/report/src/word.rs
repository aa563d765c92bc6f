//! A document as a Word file, with real styles, lists and tables, and its charts as pictures.

use crate::document::Picture;
use crate::document::{Block, WARNINGS};
use crate::redline::Redline;
use crate::{Document, Figure, Table, svg};
use docx_rs::*;
use resvg::{tiny_skia, usvg};
use similar::ChangeTag;

/// An A4 page with margins of 2 cm, in twentieths of a point.
const MARGIN: i32 = 1134;
const TEXT_WIDTH: usize = 11906 - 2 * MARGIN as usize;
const EMU_A_TWIP: f64 = 635.0;
const ACCENT: &str = "0B4F7C";
const TINT: &str = "F2F6FA";
const AUTHOR: &str = "Equipoise";
const BULLETS: usize = 2;

/// The Word file could not be made.
#[derive(Debug, thiserror::Error)]
#[error("cannot make the Word file: {0}")]
pub struct WordError(String);

fn failed(error: impl std::fmt::Display) -> WordError {
    WordError(error.to_string())
}

fn styled(style: &str, text: &str) -> Paragraph {
    Paragraph::new().style(style).add_run(Run::new().add_text(text))
}

fn bullet(text: &str) -> Paragraph {
    styled("ListBullet", text).numbering(NumberingId::new(BULLETS), IndentLevel::new(0))
}

fn tracked(own: &Redline) -> Paragraph {
    let mut paragraph = Paragraph::new().style("BodyText");
    // A paragraph that comes or goes whole takes its mark with it.
    let mark = &mut paragraph.property.run_property;
    mark.ins = own.before.is_empty().then(|| Insert::new_with_empty().author(AUTHOR));
    mark.del = own.after.is_empty().then(|| Delete::new().author(AUTHOR));
    own.runs().into_iter().fold(paragraph, |paragraph, (tag, words)| match tag {
        ChangeTag::Equal => paragraph.add_run(Run::new().add_text(words)),
        ChangeTag::Delete => paragraph
            .add_delete(Delete::new().author(AUTHOR).add_run(Run::new().add_delete_text(words))),
        ChangeTag::Insert => {
            paragraph.add_insert(Insert::new(Run::new().add_text(words)).author(AUTHOR))
        }
    })
}

fn blank(title: &str) -> Docx {
    let style = |id: &str, name: &str, half_points: usize, before: u32, after: u32| {
        let spacing = LineSpacing::new().before(before).after(after);
        Style::new(id, StyleType::Paragraph)
            .name(name)
            .based_on("Normal")
            .size(half_points)
            .line_spacing(spacing)
    };
    let level = Level::new(
        0,
        Start::new(1),
        NumberFormat::new("bullet"),
        LevelText::new("•"),
        LevelJc::new("left"),
    );
    let level = level.indent(Some(360), Some(SpecialIndentType::Hanging(260)), None, None);
    let footer = styled("Note", &format!("{title}  |  Page ")).add_page_num(PageNum::new());
    Docx::new()
        .page_size(11906, 16838)
        .page_margin(
            PageMargin::new().top(MARGIN).bottom(MARGIN).left(MARGIN).right(MARGIN).footer(500),
        )
        .default_fonts(RunFonts::new().ascii("Calibri").hi_ansi("Calibri").cs("Calibri"))
        .default_size(21)
        .add_style(style("Title", "Title", 38, 0, 60).bold().color(ACCENT))
        .add_style(style("Subtitle", "Subtitle", 22, 0, 120).color("5B6472"))
        .add_style(style("Heading1", "heading 1", 28, 320, 120).bold().color(ACCENT).outline_lvl(0))
        .add_style(style("BodyText", "Body Text", 21, 120, 120))
        .add_style(style("ListBullet", "List Bullet", 21, 40, 40))
        .add_style(style("Caption", "caption", 20, 220, 80).bold())
        .add_style(style("Quote", "Quote", 21, 80, 80).indent(Some(400), None, Some(400), None))
        .add_style(style("TableText", "Table Text", 19, 0, 0))
        .add_style(style("KeyFigure", "Key Figure", 34, 40, 0).bold().color(ACCENT))
        .add_style(style("Note", "Note", 17, 100, 80).color("5B6472"))
        .add_abstract_numbering(AbstractNumbering::new(BULLETS).add_level(level))
        .add_numbering(Numbering::new(BULLETS, BULLETS))
        .footer(Footer::new().add_paragraph(footer))
}

impl Document {
    /// The bytes of a `.docx` file.
    pub fn to_word(&self) -> Result<Vec<u8>, WordError> {
        // The font is built in, so that a chart looks the same on a machine with none.
        let fonts = usvg::FontdbResolver::new(|| {
            let mut fonts = usvg::fontdb::Database::new();
            fonts.load_font_data(dejavu::sans::regular().to_vec());
            fonts
        });
        let caption = |text: &str| styled("Caption", text).keep_next(true);
        let mut file = blank(&self.title)
            .add_paragraph(styled("Title", &self.title))
            .add_paragraph(styled("Subtitle", &self.subtitle));
        for block in &self.blocks {
            file = match block {
                Block::Heading(text) => {
                    file.add_paragraph(styled("Heading1", text).keep_next(true))
                }
                Block::Paragraph(text) => {
                    let run = |(span, strong): &(String, bool)| {
                        if *strong { Run::new().bold() } else { Run::new() }.add_text(span)
                    };
                    file.add_paragraph(
                        text.0
                            .iter()
                            .map(run)
                            .fold(Paragraph::new().style("BodyText"), Paragraph::add_run),
                    )
                }
                Block::Figures(figures) => file.add_table(key_figures(figures)),
                Block::List(items) => {
                    items.iter().map(|item| bullet(item)).fold(file, Docx::add_paragraph)
                }
                Block::Warnings(items) => items
                    .iter()
                    .map(|item| bullet(item))
                    .fold(file.add_paragraph(caption(WARNINGS)), Docx::add_paragraph),
                Block::Quote(texts) => {
                    texts.iter().map(|text| styled("Quote", text)).fold(file, Docx::add_paragraph)
                }
                Block::Redline(own) => file.add_paragraph(tracked(own)),
                Block::Table(table) if table.caption.is_empty() => file.add_table(grid(table)),
                Block::Table(table) => {
                    file.add_paragraph(caption(&table.caption)).add_table(grid(table))
                }
                Block::Chart(chart) => file
                    .add_paragraph(caption(&chart.caption))
                    .add_paragraph(picture(chart, &fonts)?),
                Block::Listing(_) => file,
                Block::Note(text) => file.add_paragraph(styled("Note", text)),
            };
        }
        let mut bytes = std::io::Cursor::new(Vec::new());
        file.build().pack(&mut bytes).map_err(failed)?;
        Ok(bytes.into_inner())
    }
}

fn laid_out(rows: Vec<TableRow>, widths: Vec<usize>) -> docx_rs::Table {
    docx_rs::Table::without_borders(rows)
        .set_grid(widths)
        .layout(TableLayoutType::Fixed)
        .width(TEXT_WIDTH, WidthType::Dxa)
        .margins(TableCellMargins::new().margin(50, 90, 50, 90))
}

fn key_figures(figures: &[Figure]) -> docx_rs::Table {
    let width = TEXT_WIDTH / figures.len().max(1);
    let cell = |figure: &Figure| {
        let cell = TableCell::new().width(width, WidthType::Dxa).shading(Shading::new().fill(TINT));
        cell.add_paragraph(styled("KeyFigure", &figure.value))
            .add_paragraph(styled("TableText", &figure.label))
    };
    laid_out(vec![TableRow::new(figures.iter().map(cell).collect())], vec![width; figures.len()])
}

fn grid(table: &Table) -> docx_rs::Table {
    // A column is as wide as its cells, up to a point, and as its heading's longest word.
    let need = |i: usize| {
        let cells = table.rows.iter().map(|row| row[i].chars().count().min(70));
        3 + cells
            .chain(table.header[i].split(' ').map(|word| word.chars().count().min(20)))
            .max()
            .unwrap_or(0)
    };
    let needs: Vec<usize> = (0..table.header.len()).map(need).collect();
    let widths: Vec<usize> =
        needs.iter().map(|need| need * TEXT_WIDTH / needs.iter().sum::<usize>()).collect();
    let row = |(r, cells): (usize, &Vec<String>)| {
        let cell = |(i, text): (usize, &String)| {
            let run = if r == 0 { Run::new().bold() } else { Run::new() }.add_text(text);
            let side =
                if i < table.word_columns { AlignmentType::Left } else { AlignmentType::Right };
            let together = r < table.rows.len() && table.rows.len() <= 12;
            let cell = TableCell::new().width(widths[i], WidthType::Dxa);
            let cell = cell.add_paragraph(
                Paragraph::new().style("TableText").align(side).keep_next(together).add_run(run),
            );
            if r == 0 {
                cell.shading(Shading::new().fill(TINT)).vertical_align(VAlignType::Bottom)
            } else {
                cell
            }
        };
        TableRow::new(cells.iter().enumerate().map(cell).collect()).cant_split()
    };
    let rows = [&table.header].into_iter().chain(&table.rows).enumerate().map(row).collect();
    let rule = |position| TableBorder::new(position).size(4).color("D9DEE5");
    laid_out(rows, widths)
        .set_border(rule(TableBorderPosition::InsideH))
        .set_border(rule(TableBorderPosition::Bottom))
}

fn drawn(chart: &Picture, font: &usvg::FontdbResolver) -> Result<(Vec<u8>, [u32; 2]), WordError> {
    const SHARPNESS: f64 = 2.0;
    let resolvers = usvg::Resolvers { font, ..usvg::Resolvers::default() };
    let tree = usvg::Tree::from_str(&chart.svg.0, &usvg::Options::default(), &resolvers)
        .map_err(failed)?;
    let [width, height] = [svg::WIDTH, chart.height].map(|side| (side * SHARPNESS) as u32);
    let mut pixels =
        tiny_skia::Pixmap::new(width, height).ok_or_else(|| failed("a chart has no size"))?;
    resvg::render(
        &tree,
        tiny_skia::Transform::from_scale(SHARPNESS as f32, SHARPNESS as f32),
        &mut pixels.as_mut(),
    );
    Ok((pixels.encode_png().map_err(failed)?, [width, height]))
}

fn picture(chart: &Picture, font: &usvg::FontdbResolver) -> Result<Paragraph, WordError> {
    let (png, [width, height]) = chart.pixels.clone().map_or_else(|| drawn(chart, font), Ok)?;
    let on_page = |side: f64| (side / svg::WIDTH * 0.92 * TEXT_WIDTH as f64 * EMU_A_TWIP) as u32;
    let picture = Pic::new_with_dimensions(png, width, height);
    Ok(Paragraph::new()
        .add_run(Run::new().add_image(picture.size(on_page(svg::WIDTH), on_page(chart.height)))))
}
