//! A PDF's pages as words, shapes and pictures, in points from the top left corner.
//!
//! Internal to Equipoise: only the `equipoise` crate is a public interface.

mod page;
mod recorder;
#[cfg(feature = "samples")]
pub mod samples;
mod streams;
mod words;

pub use equipoise_table::Fault;
pub use hayro::kurbo::{Affine, Point, Rect};
pub use page::{Colour, Line, Page, Picture, Shape, Stroke, Word};

use equipoise_table::without_panic;
use hayro::hayro_interpret::{Context, InterpreterCache, TransformExt, interpret_page};
use hayro::hayro_syntax::{self, LoadPdfError, Pdf};
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::vello_cpu::{Pixmap, RasterizerSettings, RenderContext, TargetInit};
use image::RgbImage;
use recorder::Recorder;

pub const LARGEST_FILE: usize = 1 << 28;
pub const MOST_PAGES: usize = 2000;
/// The longest side of a rendered picture, in pixels.
const LONGEST_SIDE: f64 = 6000.0;

/// An opened PDF.
pub struct Document(Pdf);

fn damaged() -> Fault {
    Fault::new("this PDF is damaged or cut short", "Download or export it again.")
}

/// Whether these bytes start as a PDF does.
pub fn is_pdf(bytes: &[u8]) -> bool {
    bytes[..bytes.len().min(1024)].windows(5).any(|start| start == b"%PDF-")
}

impl Document {
    /// Opens a PDF that needs no password.
    ///
    /// ```
    /// let fault = equipoise_pdf::Document::open(b"%PDF-1.4 and no more").err().unwrap();
    /// assert!(fault.cause.contains("damaged"));
    /// ```
    pub fn open(bytes: &[u8]) -> Result<Self, Fault> {
        if bytes.len() > LARGEST_FILE {
            return Err(Fault::new("this PDF is over 256 MiB", "Save the pages that you need."));
        }
        let opened = without_panic(|| Pdf::new(bytes.to_vec()).map(|pdf| (pdf.pages().len(), pdf)));
        match opened.ok_or_else(damaged)? {
            Ok((1..=MOST_PAGES, pdf)) => {
                without_panic(|| streams::check(&pdf)).ok_or_else(damaged)?.map(|()| Self(pdf))
            }
            Ok((pages @ 1.., _)) => Err(Fault::new(
                format!("this PDF has {pages} pages"),
                "Save the pages that you need, at most 2,000.",
            )),
            Err(LoadPdfError::Decryption(_)) => {
                Err(Fault::new("this PDF is encrypted", "Save a copy that has no password."))
            }
            _ => Err(damaged()),
        }
    }

    /// The number of pages.
    pub fn pages(&self) -> usize {
        self.0.pages().len()
    }

    fn on_page<'a, T>(
        &'a self,
        index: usize,
        read: impl FnOnce(&'a hayro_syntax::page::Page<'a>, Affine) -> T,
    ) -> Result<T, Fault> {
        let page = self.0.pages().get(index).ok_or_else(|| {
            let mend = format!("Name one from 1 to {}.", self.pages());
            Fault::new(format!("there is no page {}", index + 1), &mend)
        })?;
        without_panic(|| read(page, page.initial_transform(true).to_kurbo())).ok_or_else(damaged)
    }

    /// What a page shows. Pages count from 0.
    pub fn page(&self, index: usize) -> Result<Page, Fault> {
        let page = self.on_page(index, |page, transform| {
            let (width, height) = page.render_dimensions();
            let sheet = Rect::new(0.0, 0.0, width.into(), height.into());
            let (cache, mut recorder) = (InterpreterCache::new(), Recorder::new(sheet));
            let mut context =
                Context::new(transform, sheet, &cache, page.xref(), Default::default());
            let is_whole = without_panic(|| interpret_page(page, &mut context, &mut recorder));
            recorder.finish().map(|page| is_whole.map(|()| page).ok_or_else(damaged))
        })?;
        page.ok_or_else(|| {
            let cause = format!("page {} has over five million points and letters", index + 1);
            Fault::new(cause, "Save its figure as a PNG.")
        })?
    }

    /// Part of a page on white, with `scale` pixels to a point, or fewer if that is very large.
    pub fn render(&self, index: usize, part: Rect, scale: f64) -> Result<RgbImage, Fault> {
        let scale = scale.min(LONGEST_SIDE / part.size().max_side());
        let [width, height] =
            [part.width(), part.height()].map(|side| ((side * scale).round() as u16).max(1));
        let pixels = self.on_page(index, |page, transform| {
            let mut canvas = RenderContext::new(width, height);
            let place =
                Affine::scale(scale) * Affine::translate(-part.origin().to_vec2()) * transform;
            let (cache, settings) = (hayro::RenderCache::new(), Default::default());
            hayro::render_into(page, &cache, &Default::default(), &settings, &mut canvas, place);
            canvas.flush();
            let mut pixels = Pixmap::new(width, height);
            let on_white =
                RasterizerSettings { target_init: TargetInit::Clear(WHITE), ..Default::default() };
            canvas.render_with(&mut pixels, &mut Default::default(), on_white);
            pixels.data().iter().flat_map(|pixel| [pixel.r, pixel.g, pixel.b]).collect()
        })?;
        RgbImage::from_raw(width.into(), height.into(), pixels).ok_or_else(damaged)
    }
}
