//! A file to a [`Protocol`]. Each format gives blocks, and `outline` does the rest for all of them.

mod block;
mod outline;
mod pdf;
mod plain;
mod word;

use crate::Protocol;
use equipoise_trial::Problem;

/// Far more than the longest protocol has.
const MOST_TEXT: usize = 16 << 20;
const ZIP: &[u8] = b"PK\x03\x04";
/// The container of Word 97-2003, and of any encrypted Word file.
const COMPOUND: &[u8] = b"\xd0\xcf\x11\xe0";
const ENDINGS: [&str; 12] =
    ["pdf", "docx", "docm", "doc", "rtf", "odt", "md", "markdown", "txt", "text", "rmd", "qmd"];

fn ending(name: &str) -> String {
    name.rsplit_once('.').map_or("", |(_, ending)| ending).to_lowercase()
}

/// Whether a file is a document, going by its name and its first bytes. That includes the kinds
/// that [`read`] refuses with a mend, such as an old `.doc`.
///
/// ```
/// assert!(equipoise_protocols::is_document("download", b"%PDF-1.7"));
/// assert!(!equipoise_protocols::is_document("trial.toml", b"format = 1"));
/// ```
pub fn is_document(name: &str, head: &[u8]) -> bool {
    let is_word = head.starts_with(ZIP) && head.windows(5).take(4096).any(|own| own == b"word/");
    let is_bare = std::path::Path::new(name).extension().is_none();
    head.starts_with(b"%PDF-") || is_word || is_bare || ENDINGS.contains(&ending(name).as_str())
}

/// Reads a PDF, a Word file, Markdown or plain text. The bytes tell which; `name` is for messages.
///
/// ```
/// use equipoise_protocols::{Section, read};
/// let protocol = read("a.md", b"## 9 Statistics\n\nThe power\nis 90%.")?;
/// assert_eq!(protocol.passages[0].text, "The power is 90%.");
/// assert_eq!(protocol.passages[0].section, Section::Statistics);
/// # Ok::<(), equipoise_trial::Problem>(())
/// ```
pub fn read(name: &str, bytes: &[u8]) -> Result<Protocol, Problem> {
    let named =
        |problem: Problem| Problem { cause: format!("{name}: {}", problem.cause), ..problem };
    let contents = contents(name, bytes).map_err(named)?;
    if contents.blocks.iter().map(|block| block.text.len()).sum::<usize>() > MOST_TEXT {
        return Err(named(too_long()));
    }
    let passages = outline::passages(contents.blocks);
    if passages.is_empty() {
        return Err(named(Problem::value("it has no text", "Give the protocol or its synopsis.")));
    }
    Ok(Protocol {
        name: name.to_owned(),
        pages: contents.pages,
        passages,
        warnings: contents.warnings,
    })
}

fn too_long() -> Problem {
    Problem::value("it is too long to be a protocol", "Save the protocol without its annexes.")
}

fn contents(name: &str, bytes: &[u8]) -> Result<block::Contents, Problem> {
    let resave = "Open it in Word and save it as .docx or PDF, with no password.";
    let ending = ending(name);
    if bytes.starts_with(ZIP) {
        word::read(bytes)
    } else if bytes.starts_with(COMPOUND) && ending == "docx" {
        Err(Problem::value("this Word file is encrypted, or is an old .doc", resave))
    } else if bytes.starts_with(COMPOUND) {
        Err(Problem::value("this is an old Word .doc, or is encrypted", resave))
    } else if bytes.starts_with(b"{\\rtf") {
        Err(Problem::value("this is RTF", resave))
    } else if equipoise_pdf::is_pdf(bytes) {
        pdf::read(bytes)
    } else if ["pdf", "docx", "docm", "doc", "odt"].contains(&ending.as_str()) {
        let cause = format!("it is damaged, or is not the .{ending} file that its name says");
        Err(Problem::value(cause, "Download or export it again."))
    } else if bytes.len() > MOST_TEXT {
        Err(too_long())
    } else {
        plain::read(bytes)
    }
}
