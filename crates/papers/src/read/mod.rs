//! A file's bytes to a [`Paper`].

mod jats;
mod jats_table;
mod pdf;
mod xml;

use crate::Paper;
pub use equipoise_table::Fault;

/// In bytes.
pub const LARGEST_FILE: usize = 1 << 28;
const MOST_ROWS: usize = 2000;
const MOST_COLUMNS: usize = 100;

impl Paper {
    /// Reads a PDF or a JATS article, whatever the file's name.
    pub fn read(bytes: &[u8]) -> Result<Self, Fault> {
        if bytes.len() > LARGEST_FILE {
            return Err(Fault::new("the file is over 256 MiB", "Give the article alone."));
        }
        if equipoise_pdf::is_pdf(bytes) { pdf::read(bytes) } else { jats::read(bytes) }
    }
}
