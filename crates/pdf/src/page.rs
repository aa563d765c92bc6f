//! What a page shows.

use crate::{Point, Rect};

/// Red, green and blue, as they look on white.
pub type Colour = [u8; 3];

/// Everything is in the order in which it is drawn.
#[derive(Clone, Debug, Default)]
pub struct Page {
    pub width: f64,
    pub height: f64,
    pub words: Vec<Word>,
    /// Text that is clipped away or not painted, as a scan's recognised text is.
    pub hidden_words: Vec<Word>,
    pub shapes: Vec<Shape>,
    pub pictures: Vec<Picture>,
}

/// Letters with no space between them. One that its font does not name is U+FFFD.
#[derive(Clone, Debug)]
pub struct Word {
    pub text: String,
    /// From a little below the baseline to the top of a capital.
    pub bounds: Rect,
    /// The size of its font.
    pub size: f64,
    /// The height of its first letter's foot.
    pub baseline: f64,
    /// Whether it runs from left to right.
    pub upright: bool,
    pub colour: Colour,
}

/// One path, stroked or filled.
#[derive(Clone, Debug)]
pub struct Shape {
    pub lines: Vec<Line>,
    pub stroke: Option<Stroke>,
    pub fill: Option<Colour>,
    /// The part of the page in which it shows.
    pub clip: Rect,
}

/// Straight segments, joined. Curves are flattened.
#[derive(Clone, Debug)]
pub struct Line {
    pub points: Vec<Point>,
    pub closed: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Stroke {
    pub colour: Colour,
    pub width: f64,
    /// The lengths of dashes and gaps; none for a solid line.
    pub dashes: Vec<f64>,
}

/// Where a bitmap is placed.
#[derive(Clone, Copy, Debug)]
pub struct Picture {
    pub bounds: Rect,
    /// Its own pixels to a point.
    pub resolution: f64,
    pub pixels: f64,
}

impl Line {
    pub fn bounds(&self) -> Rect {
        let start =
            self.points.first().map_or(Rect::ZERO, |&first| Rect::from_points(first, first));
        self.points.iter().fold(start, |bounds, &point| bounds.union_pt(point))
    }
}
