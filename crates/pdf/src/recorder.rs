//! Keeps what the interpreter draws.

use crate::words::Words;
use crate::{Colour, Line, Page, Picture, Rect, Shape, Stroke};
use hayro::hayro_interpret::font::GlyphRun;
use hayro::hayro_interpret::{
    BlendMode, ClipPath, Device, DrawMode, DrawProps, Image, ImageDrawProps, Paint, SoftMask,
};
use hayro::kurbo::{self, BezPath, PathEl, Shape as _};

/// The points and letters of one page.
const MOST_PARTS: usize = 5_000_000;
/// What a clip counts as. Each form that is drawn has one.
const CLIP_PARTS: usize = 10;

pub struct Recorder {
    page: Page,
    /// The shown words, and the hidden.
    words: [Words; 2],
    clips: Vec<Rect>,
    opacities: Vec<f32>,
    parts: usize,
}

fn lines(path: BezPath) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    kurbo::flatten(path, 0.05, |step| match (step, lines.last_mut()) {
        (PathEl::LineTo(point), Some(line)) => line.points.push(point),
        (PathEl::ClosePath, Some(line)) => line.closed = true,
        (PathEl::MoveTo(point), _) => lines.push(Line { points: vec![point], closed: false }),
        _ => {}
    });
    lines.retain(|line| line.points.len() > 1);
    lines
}

impl Recorder {
    pub fn new(sheet: Rect) -> Self {
        let page = Page { width: sheet.width(), height: sheet.height(), ..Page::default() };
        Self {
            page,
            words: Default::default(),
            clips: vec![sheet],
            opacities: Vec::new(),
            parts: 0,
        }
    }

    /// The page; `None` if it holds too much.
    pub fn finish(self) -> Option<Page> {
        let [words, hidden_words] = self.words.map(Words::finish);
        (self.parts <= MOST_PARTS).then_some(Page { words, hidden_words, ..self.page })
    }

    fn clip(&self) -> Rect {
        self.clips.last().copied().unwrap_or_default()
    }

    /// The interpreter cannot be told to stop, and forms that draw each other can go on for years.
    /// So a page that holds too much is left by unwinding, which its caller catches.
    fn count(&mut self, parts: usize) {
        self.parts += parts;
        if self.parts > MOST_PARTS {
            std::panic::resume_unwind(Box::new(()));
        }
    }

    /// A paint's colour on white; `None` if it leaves no trace. A pattern counts as grey.
    fn colour(&self, paint: &Paint<'_>) -> Option<Colour> {
        let [red, green, blue, alpha] = match paint {
            Paint::Color(colour) => colour.to_rgba().components(),
            Paint::Pattern(_) => [0.5, 0.5, 0.5, 1.0],
        };
        let alpha = alpha * self.opacities.iter().product::<f32>();
        (alpha > 0.02).then(|| {
            [red, green, blue].map(|own| (255.0 * (1.0 - alpha * (1.0 - own))).round() as u8)
        })
    }
}

impl<'a> Device<'a> for Recorder {
    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, mode: &DrawMode) {
        self.count(1);
        let (path, scale) = (props.transform * path, props.transform.determinant().abs().sqrt());
        let is_sane = path.is_finite() && path.control_box().size().max_side() < 1e6;
        let shows = is_sane && path.control_box().overlaps(self.clip());
        let Some(colour) = self.colour(&props.paint).filter(|_| shows) else { return };
        let stroke = match mode {
            DrawMode::Stroke(pen) | DrawMode::FillAndStroke(_, pen) => Some(Stroke {
                colour,
                width: f64::from(pen.line_width) * scale,
                dashes: pen.dash_array.iter().map(|&length| f64::from(length) * scale).collect(),
            }),
            _ => None,
        };
        let fill =
            matches!(mode, DrawMode::Fill(_) | DrawMode::FillAndStroke(..)).then_some(colour);
        if stroke.is_some() || fill.is_some() {
            let lines = lines(path);
            self.count(lines.iter().map(|line| line.points.len()).sum());
            self.page.shapes.push(Shape { lines, stroke, fill, clip: self.clip() });
        }
    }

    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, mode: &DrawMode) {
        let colour = self.colour(&props.paint).filter(|_| !matches!(mode, DrawMode::Invisible));
        let seen = self.clip().inflate(1.0, 1.0);
        self.count(run.glyphs().len());
        for glyph in run.glyphs() {
            let place = props.transform * glyph.transform();
            let is_hidden =
                colour.is_none() || !seen.contains(place * kurbo::Point::new(250.0, 350.0));
            self.words[usize::from(is_hidden)].add(glyph, place, colour.unwrap_or_default());
        }
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        let pixels = Rect::new(0.0, 0.0, image.width().into(), image.height().into());
        let bounds = props.transform.transform_rect_bbox(pixels);
        let resolution = (pixels.area() / bounds.area()).sqrt();
        self.count(1);
        if resolution.is_finite() {
            self.page.pictures.push(Picture {
                bounds: bounds.intersect(self.clip()),
                resolution,
                pixels: pixels.area(),
            });
        }
    }

    fn push_clip_path(&mut self, clip: &ClipPath) {
        self.count(CLIP_PARTS);
        self.clips.push(clip.path.bounding_box().intersect(self.clip()));
    }

    fn pop_clip(&mut self) {
        self.clips.truncate(self.clips.len().max(2) - 1);
    }

    fn push_transparency_group(&mut self, opacity: f32, _: Option<SoftMask<'a>>, _: BlendMode) {
        self.opacities.push(opacity);
    }

    fn pop_transparency_group(&mut self) {
        self.opacities.pop();
    }
}
