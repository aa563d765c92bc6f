//! A PDF or an image, and where its panels and curves are.

use crate::layout::PanelLayout;
use crate::pen::Strand;
use crate::raster::{self, Raster, Tesseract};
use crate::survey::{Sighting, survey};
use crate::text::{Word, without_marks};
use crate::vector::{self, Rules};
use crate::{Error, limits};
use equipoise_pdf::{Affine, Document, Page, Rect};
use equipoise_trial::Problem;
use image::imageops::{self, FilterType};
use image::{ImageReader, RgbImage};

/// The longest side at which a picture's words are read, in pixels.
const READING_SIDE: f64 = 2600.0;
/// The width at which a plot is traced, in pixels.
const TRACING_WIDTH: [f64; 2] = [900.0, 1400.0];
/// Pixels to a point, for what a PDF draws itself.
const SHARP: f64 = 4.0;

pub enum Source {
    Pdf(Document),
    Image(RgbImage),
}

/// One page of a source.
pub struct Sheet<'a> {
    source: &'a Source,
    pub index: usize,
    page: Page,
}

/// The curves of a panel, and the pixels to a unit of the picture that they were traced in.
pub struct Traced {
    pub strands: Vec<Strand>,
    pub resolution: Option<f64>,
}

fn decoded(bytes: &[u8]) -> Result<RgbImage, Problem> {
    let unreadable = |cause: &str| {
        Problem::value(cause, "Give a PDF, PNG or JPEG file, or save the figure as one.")
    };
    let reader = || ImageReader::new(std::io::Cursor::new(bytes)).with_guessed_format().ok();
    let (width, height) = reader()
        .and_then(|reader| reader.into_dimensions().ok())
        .ok_or_else(|| unreadable("this is no PDF, PNG or JPEG"))?;
    if u64::from(width) * u64::from(height) > limits::PIXELS {
        let mend = "Crop it to the figure, or save it with at most 50 million pixels.";
        return Err(Problem::value(format!("the image has {width} by {height} pixels"), mend));
    }
    let image = equipoise_table::without_panic(|| reader()?.decode().ok()).flatten();
    let mut image =
        image.ok_or_else(|| unreadable("this image is damaged or cut short"))?.into_rgba8();
    for image::Rgba([colour @ .., alpha]) in image.pixels_mut() {
        *colour = colour.map(|own| 255 - (u16::from(255 - own) * u16::from(*alpha) / 255) as u8);
    }
    Ok(raster::straightened(image::DynamicImage::from(image).into_rgb8()))
}

/// Parts that touch, joined.
fn merged(parts: impl IntoIterator<Item = Rect>) -> Vec<Rect> {
    parts.into_iter().fold(Vec::new(), |mut all, mut part| {
        while let Some(place) = all.iter().position(|other: &Rect| other.inset(1.0).overlaps(part))
        {
            part = part.union(all.swap_remove(place));
        }
        all.push(part);
        all
    })
}

impl Source {
    pub fn open(bytes: &[u8]) -> Result<Self, Problem> {
        match equipoise_pdf::is_pdf(bytes) {
            true => Document::open(bytes).map(Self::Pdf).map_err(Problem::from),
            false => decoded(bytes).map(Self::Image),
        }
    }

    pub fn pages(&self) -> usize {
        if let Self::Pdf(document) = self { document.pages() } else { 1 }
    }

    pub fn sheet(&self, index: usize) -> Result<Sheet<'_>, Problem> {
        let page = match self {
            Self::Pdf(document) => document.page(index).map_err(Problem::from)?,
            Self::Image(image) => Page {
                width: image.width().into(),
                height: image.height().into(),
                ..Page::default()
            },
        };
        if page.pictures.iter().any(|own| own.pixels > limits::PICTURE_PIXELS) {
            let cause = format!("page {} has a picture of over 150 million pixels", index + 1);
            return Err(Problem::value(cause, "Save its figure as a smaller PNG."));
        }
        Ok(Sheet { source: self, index, page })
    }
}

impl Sighting {
    fn moved(self, by: Affine) -> Self {
        Self {
            layout: self.layout.moved(by),
            inset: self.inset.map(|inset| inset.moved(by)),
            extent: by.transform_rect_bbox(self.extent),
            ..self
        }
    }
}

impl Sheet<'_> {
    pub fn number(&self) -> Option<usize> {
        matches!(self.source, Source::Pdf(_)).then_some(self.index + 1)
    }

    fn bounds(&self) -> Rect {
        Rect::new(0.0, 0.0, self.page.width, self.page.height)
    }

    /// A picture of one part with about `scale` pixels to a unit, and the map to those pixels.
    pub fn view(&self, part: Rect, scale: f64) -> Result<(RgbImage, Affine), Problem> {
        let part = part.intersect(self.bounds()).expand();
        if part.size().min_side() < 8.0 {
            return Err(Problem::value(
                "the panel lies outside the figure",
                "Check the places of its axes, and its `area`.",
            ));
        }
        let scale = scale.min(READING_SIDE / part.size().max_side());
        let image = match self.source {
            Source::Pdf(document) => {
                document.render(self.index, part, scale).map_err(Problem::from)?
            }
            Source::Image(image) => {
                let [left, top, wide, tall] =
                    [part.x0, part.y0, part.width(), part.height()].map(|side| side as u32);
                let [width, height] =
                    [wide, tall].map(|side| ((f64::from(side) * scale).round() as u32).max(1));
                imageops::resize(
                    &imageops::crop_imm(image, left, top, wide, tall).to_image(),
                    width,
                    height,
                    FilterType::Triangle,
                )
            }
        };
        let stretch = match self.source {
            Source::Pdf(_) => Affine::scale(scale),
            Source::Image(_) => Affine::scale_non_uniform(
                f64::from(image.width()) / part.width(),
                f64::from(image.height()) / part.height(),
            ),
        };
        Ok((image, stretch * Affine::translate(-part.origin().to_vec2())))
    }

    /// The pixels to a unit of the bitmap that fills most of a part, if any does.
    fn resolution(&self, part: Rect) -> Option<f64> {
        let own = self.page.pictures.iter().filter(|picture| picture.bounds.overlaps(part));
        let covered: f64 = own.clone().map(|picture| picture.bounds.intersect(part).area()).sum();
        match self.source {
            Source::Pdf(_) => own
                .map(|picture| picture.resolution)
                .reduce(f64::max)
                .filter(|_| covered > 0.4 * part.area()),
            Source::Image(_) => Some(1.0),
        }
    }

    /// The panels whose words the page holds as text.
    pub fn written(&self) -> Vec<Sighting> {
        let shown =
            self.page.words.iter().filter(|word| word.colour.iter().any(|&part| part < 245));
        survey(&without_marks(shown.map(Word::from)), &Rules::of(&self.page))
    }

    /// The parts that may hold other panels: pictures, and curves whose words are drawn.
    pub fn unread(&self, known: &[Rect]) -> Vec<Rect> {
        let is_new = |part: &Rect| {
            known
                .iter()
                .all(|panel| panel.intersect(*part).area() < 0.3 * part.area().min(panel.area()))
        };
        let pictures = merged(self.page.pictures.iter().take(5000).map(|picture| picture.bounds));
        let pictures =
            pictures.into_iter().filter(|part| part.size().min_side() > 70.0 && is_new(part));
        let curves = vector::staircases(&self.page)
            .into_iter()
            .filter(|curve| known.iter().all(|panel| !panel.contains(curve.origin())));
        let around = curves.map(|curve| {
            curve.inflate(0.8 * curve.width(), 1.3 * curve.width()).intersect(self.bounds())
        });
        match self.source {
            Source::Pdf(_) => merged(pictures.chain(around)),
            Source::Image(_) => vec![self.bounds()],
        }
    }

    /// The panels of one part, by recognising its words.
    pub fn recognised(&self, part: Rect) -> Result<Vec<Sighting>, Error> {
        let scale = self.resolution(part).unwrap_or(SHARP);
        let Ok((image, to_pixels)) = self.view(part, scale) else { return Ok(Vec::new()) };
        let raster = Raster::new(&image);
        let phrases = raster.phrases();
        if !(6..=limits::PHRASES).contains(&phrases.len()) {
            return Ok(Vec::new());
        }
        let found = survey(&Tesseract::words(&phrases)?, &raster);
        Ok(found.into_iter().map(|panel| panel.moved(to_pixels.inverse())).collect())
    }

    /// The curves of a panel that the page holds as paths.
    pub fn drawn(&self, panel: &PanelLayout) -> Traced {
        Traced { strands: vector::strands(&self.page, panel), resolution: None }
    }

    /// The curves of a panel, from its pixels.
    pub fn traced(&self, panel: &PanelLayout) -> Result<Traced, Problem> {
        let plot = panel.plot();
        let resolution = self.resolution(plot).unwrap_or(SHARP);
        let width = (resolution * plot.width()).clamp(TRACING_WIDTH[0], TRACING_WIDTH[1]);
        let (image, to_pixels) = self.view(plot, width / plot.width().max(0.8 * plot.height()))?;
        let (mut strands, back) =
            (raster::strands(&image, &panel.moved(to_pixels)), to_pixels.inverse());
        strands
            .iter_mut()
            .flat_map(|strand| &mut strand.points)
            .for_each(|point| *point = back * *point);
        Ok(Traced { strands, resolution: Some(resolution) })
    }
}
