//! The largest inputs accepted. `docs/limits.md` lists them for users.

pub const LARGEST_FILE: usize = equipoise_pdf::LARGEST_FILE;
pub const PIXELS: u64 = 50_000_000;
/// In a picture of a PDF, which may be a whole page scanned at 1,200 dots an inch.
pub const PICTURE_PIXELS: f64 = 150e6;
pub const PANELS: usize = 100;
/// Curves in one panel.
pub const ARMS: usize = 10;
/// Runs of letters that are read in one picture. More make a page of text, or a photograph.
pub const PHRASES: usize = 1500;
