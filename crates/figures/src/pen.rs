//! How a curve is drawn, and a curve as it is found.

use equipoise_pdf::{Colour, Point};

/// A line's colour, and the share of its length that has ink.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pen {
    pub colour: Colour,
    pub inked: f64,
}

/// A curve in the figure's own coordinates.
#[derive(Clone, Debug)]
pub struct Strand {
    pub pen: Pen,
    pub points: Vec<Point>,
    /// How far to the right each censoring mark is.
    pub marks: Vec<f64>,
    /// The share of its length that another curve hides.
    pub hidden: f64,
    /// Its longest stretch with no ink, over the width of the plot.
    pub gap: f64,
}

/// How much of each primary a colour takes from white.
pub fn absorbed(colour: Colour) -> [f32; 3] {
    colour.map(|own| f32::from(255 - own))
}

pub fn dot(a: [f32; 3], b: [f32; 3]) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

pub fn strength(ink: [f32; 3]) -> f32 {
    dot(ink, ink).sqrt()
}

/// The angle between two inks, in degrees. Thinning an ink leaves it unchanged.
pub fn angle(a: [f32; 3], b: [f32; 3]) -> f32 {
    (dot(a, b) / (strength(a) * strength(b)).max(1e-6)).clamp(-1.0, 1.0).acos().to_degrees()
}

/// About 1 where two colours begin to look different. Shade counts less than hue, since thin
/// letters and lines look paler than they are.
pub fn unlikeness(a: Colour, b: Colour) -> f64 {
    let (a, b) = (absorbed(a), absorbed(b));
    f64::from(angle(a, b) / 12.0 + (strength(a) - strength(b)).abs() / 150.0)
}

/// Whether a colour is no grey.
pub fn is_vivid(colour: Colour) -> bool {
    angle(absorbed(colour), [1.0; 3]) > 8.0
}
