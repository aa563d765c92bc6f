use crate::texts;
use docx_rs::*;
use equipoise_protocols::{Protocol, Section, is_document, read};
use std::io::{Cursor, Write};

fn paragraph(text: &str) -> Paragraph {
    Paragraph::new().add_run(Run::new().add_text(text))
}

fn saved(document: Docx) -> Protocol {
    let mut bytes = Cursor::new(Vec::new());
    document.build().pack(&mut bytes).unwrap();
    read("protocol.docx", bytes.get_ref()).unwrap()
}

/// A Word file of this body and nothing else.
pub fn packed(body: &str) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file("word/document.xml", zip::write::SimpleFileOptions::default()).unwrap();
    write!(
        archive,
        r#"<w:document xmlns:w="w" xmlns:mc="mc"><w:body>{body}</w:body></w:document>"#
    )
    .unwrap();
    archive.finish().unwrap().into_inner()
}

#[test]
fn headings_get_their_numbers_and_tables_their_rows() {
    let level = |depth, text| {
        Level::new(
            depth,
            Start::new(1),
            NumberFormat::new("decimal"),
            LevelText::new(text),
            LevelJc::new("left"),
        )
    };
    let heading = |text, depth: usize| {
        paragraph(text)
            .style(&format!("Heading{}", depth + 1))
            .numbering(NumberingId::new(5), IndentLevel::new(depth))
    };
    let cell = |texts: &[&str]| {
        texts.iter().fold(TableCell::new(), |cell, text| cell.add_paragraph(paragraph(text)))
    };
    let protocol = saved(
        Docx::new()
            .add_abstract_numbering(
                AbstractNumbering::new(5).add_level(level(0, "%1")).add_level(level(1, "%1.%2")),
            )
            .add_numbering(Numbering::new(5, 5))
            .add_paragraph(paragraph("Synopsis 2").style("TOC1"))
            .add_paragraph(heading("Synopsis", 0))
            .add_table(Table::new(vec![TableRow::new(vec![
                cell(&["Endpoints"]),
                cell(&["OS", "PFS"]),
            ])]))
            .add_paragraph(Paragraph::new().add_run(Run::new().add_break(BreakType::Page)))
            .add_paragraph(heading("Population", 0))
            .add_paragraph(heading("Inclusion Criteria", 1))
            .add_paragraph(paragraph("Adults").numbering(NumberingId::new(1), IndentLevel::new(0))),
    );
    assert_eq!(texts(&protocol.passages), ["Endpoints | OS • PFS", "Adults"]);
    let item = &protocol.passages[1];
    assert_eq!(
        (&*item.heading, item.section, item.depth, item.page),
        ("2.1 Inclusion Criteria", Section::Population, 1, Some(2))
    );
}

#[test]
fn changes_are_accepted_and_hidden_text_is_left_out() {
    let protocol = saved(
        Docx::new().add_paragraph(
            paragraph("We enrol ")
                .add_delete(Delete::new().add_run(Run::new().add_delete_text("200")))
                .add_insert(Insert::new(Run::new().add_text("300")))
                .add_run(Run::new().add_text(" hidden").vanish())
                .add_run(Run::new().add_text(" white").color("FFFFFF"))
                .add_run(Run::new().add_text(" tiny").size(2)),
        ),
    );
    assert_eq!(texts(&protocol.passages), ["We enrol 300"]);
    assert_eq!(protocol.warnings, ["Left out 3 words of hidden, white or tiny text."]);
    assert_eq!(protocol.pages, None);
}

#[test]
fn a_text_box_is_read_once_and_a_citation_joins_no_number() {
    let boxed = "<w:txbxContent><w:p><w:r><w:t>Boxed.</w:t></w:r></w:p></w:txbxContent>";
    let bytes = packed(&format!(
        r#"<w:p><w:r><w:lastRenderedPageBreak/><w:t>We enrol 300</w:t></w:r>
        <w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>12</w:t></w:r>
        <w:r><mc:AlternateContent><mc:Choice>{boxed}</mc:Choice><mc:Fallback>{boxed}</mc:Fallback></mc:AlternateContent></w:r></w:p>"#
    ));
    let protocol = read("download", &bytes).unwrap();
    assert!(is_document("download", &bytes));
    assert_eq!(texts(&protocol.passages), ["We enrol 300", "Boxed."]);
    assert_eq!(protocol.passages[0].page, Some(2));
}

#[test]
fn struck_through_text_is_left_out() {
    let run = |look, text| format!("<w:r><w:rPr>{look}</w:rPr><w:t>{text}</w:t></w:r>");
    let runs = [
        run("", "We enrol "),
        run("<w:strike/>", "about 200"),
        run(r#"<w:strike w:val="0"/><w:dstrike/>"#, "250"),
        run(r#"<w:strike w:val="false"/>"#, "300"),
    ];
    let protocol = read("a.docx", &packed(&format!("<w:p>{}</w:p>", runs.concat()))).unwrap();
    assert_eq!(texts(&protocol.passages), ["We enrol 300"]);
    assert_eq!(protocol.warnings, ["Left out 3 words of struck-through text."]);
}

#[test]
fn a_cell_runs_on_over_a_name_in_brackets() {
    let line = |text| format!("<w:p><w:r><w:t>{text}</w:t></w:r></w:p>");
    let title = line("A study of zelumab") + &line("(Zelura) in adults with gout");
    let row =
        format!("<w:tbl><w:tr><w:tc>{}</w:tc><w:tc>{title}</w:tc></w:tr></w:tbl>", line("Title"));
    let protocol = read("a.docx", &packed(&row)).unwrap();
    assert_eq!(
        texts(&protocol.passages),
        ["Title | A study of zelumab (Zelura) in adults with gout"]
    );
}
