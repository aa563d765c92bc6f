//! What a line chart shows.

/// Lines on two linear axes.
#[derive(Clone, Debug)]
pub struct Chart {
    pub caption: String,
    pub x: Axis,
    pub y: Axis,
    pub series: Vec<Series>,
    pub guides: Vec<Guide>,
}

/// One axis. It widens to hold the data.
#[derive(Clone, Debug)]
pub struct Axis {
    pub label: String,
    /// Values that the axis must reach, such as zero.
    pub including: Vec<f64>,
    /// Whether values are shares, to be shown as percentages.
    pub percent: bool,
}

/// One line.
#[derive(Clone, Debug)]
pub struct Series {
    pub name: String,
    pub points: Vec<(f64, f64)>,
    /// Lines with the same number have the same colour.
    pub colour: usize,
    pub stroke: Stroke,
}

/// How a line is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stroke {
    Solid,
    Dashed,
    /// With a dot at each point.
    Marked,
}

/// A labelled vertical line.
#[derive(Clone, Debug)]
pub struct Guide {
    pub x: f64,
    pub label: String,
}

impl Axis {
    /// An axis that fits the data.
    pub fn new(label: impl Into<String>) -> Self {
        Self { label: label.into(), including: Vec::new(), percent: false }
    }

    /// An axis that reaches zero.
    pub fn from_zero(label: impl Into<String>) -> Self {
        Self { including: vec![0.0], ..Self::new(label) }
    }

    /// An axis from 0% to 100%.
    pub fn share(label: impl Into<String>) -> Self {
        Self { label: label.into(), including: vec![0.0, 1.0], percent: true }
    }
}
