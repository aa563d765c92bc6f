//! What was found in a figure, as a file that users correct. The curves follow from it and the
//! picture alone.

use crate::limits;
use equipoise_pdf::{Affine, Colour, Point, Rect};
use equipoise_trial::{InputError, Problem, Source};
use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The newest format of the figure file that this program reads.
pub const FIGURE_FORMAT: u32 = 1;

const PREFACE: &str = "\
# What was found in a figure. Correct it, and run the same command again with --corrections.
# Places count from the top left corner: in pixels of an image, or in points of a PDF's page.
";

/// The survival panels of a figure or a paper.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "Equipoise figure file")]
pub struct Layout {
    /// The version of the file's format: 1.
    pub format: u32,
    #[serde(rename = "panel", default)]
    pub panels: Vec<PanelLayout>,
}

/// One pair of axes, and what is printed about its curves.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PanelLayout {
    pub name: String,
    /// Its page in a PDF, from 1.
    pub page: Option<usize>,
    /// The start of its figure's caption.
    pub caption: Option<String>,
    /// The title of its upright axis.
    pub title: Option<String>,
    /// Days, weeks, months or years.
    pub time_unit: Option<String>,
    pub x: Axis,
    pub y: Axis,
    /// Whether the heights are in percent; by default, if one of `y.values` is above 1.
    pub percent: Option<bool>,
    /// Where the curves lie: left, top, right and bottom. By default, between the axes' places.
    pub area: Option<[f64; 4]>,
    /// Parts of it that hold no curve, such as a legend.
    #[serde(default)]
    pub ignore: Vec<[f64; 4]>,
    pub printed_hazard_ratio: Option<f64>,
    /// In the order of the numbers at risk. With none, every curve that is found is kept.
    #[serde(rename = "arm", default)]
    pub arms: Vec<ArmLayout>,
}

/// Two ticks of a linear axis.
#[derive(Clone, Copy, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Axis {
    pub values: [f64; 2],
    pub places: [f64; 2],
}

/// One curve.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ArmLayout {
    pub name: String,
    /// Such as "#0072B5".
    #[schemars(with = "Option<String>")]
    #[serde(alias = "color")]
    pub colour: Option<Hex>,
    /// The share of its line that has ink: 1 if solid, about 0.6 if dashed, less if dotted.
    pub inked: Option<f64>,
    /// Pairs of a time and the number at risk.
    #[serde(default)]
    pub at_risk: Vec<(f64, u32)>,
    /// Its patients, where there are no numbers at risk.
    pub patients: Option<u32>,
    /// Its total of events.
    pub events: Option<u32>,
    pub printed_median: Option<f64>,
}

/// A colour as a web page writes it.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(try_from = "String", into = "String")]
pub struct Hex(pub Colour);

impl TryFrom<String> for Hex {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let digits = Some(text.trim().trim_start_matches('#')).filter(|digits| digits.len() == 6);
        let [_, colour @ ..] = (digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()))
            .ok_or("this is no colour\nWrite one such as \"#0072B5\".")?
            .to_be_bytes();
        Ok(Self(colour))
    }
}

impl From<Hex> for String {
    fn from(Hex([red, green, blue]): Hex) -> Self {
        format!("#{red:02X}{green:02X}{blue:02X}")
    }
}

impl Axis {
    pub fn value(&self, place: f64) -> f64 {
        let Self { values, places } = self;
        values[0] + (place - places[0]) * (values[1] - values[0]) / (places[1] - places[0])
    }

    pub fn place(&self, value: f64) -> f64 {
        Self { values: self.places, places: self.values }.value(value)
    }
}

pub(crate) fn sides(part: Rect) -> [f64; 4] {
    [part.x0, part.y0, part.x1, part.y1]
}

pub(crate) fn rectangle([left, top, right, bottom]: [f64; 4]) -> Rect {
    Rect::new(left, top, right, bottom).abs()
}

impl PanelLayout {
    /// The height at which no one has had the event, on a falling curve.
    pub(crate) fn full(&self) -> f64 {
        let is_percent = self.percent.unwrap_or(self.y.values.iter().any(|&value| value > 1.05));
        if is_percent { 100.0 } else { 1.0 }
    }

    pub(crate) fn plot(&self) -> Rect {
        let ([left, right], [top, bottom]) = (self.x.places, self.y.places);
        let between = Rect::new(left, top, right, bottom).abs();
        self.area
            .map_or(between.inflate(0.01 * between.width(), 0.01 * between.height()), rectangle)
    }

    pub(crate) fn is_ignored(&self, point: Point) -> bool {
        self.ignore.iter().any(|&part| rectangle(part).contains(point))
    }

    /// The same panel in other coordinates, with places to a thousandth.
    pub(crate) fn moved(&self, by: Affine) -> Self {
        let short = |place: f64| (place * 1000.0).round() / 1000.0;
        let part = |own: [f64; 4]| {
            sides(by.transform_rect_bbox(rectangle(own))).map(|side| (side * 10.0).round() / 10.0)
        };
        Self {
            x: Axis { places: self.x.places.map(|x| short((by * Point::new(x, 0.0)).x)), ..self.x },
            y: Axis { places: self.y.places.map(|y| short((by * Point::new(0.0, y)).y)), ..self.y },
            area: self.area.map(part),
            ignore: self.ignore.iter().copied().map(part).collect(),
            ..self.clone()
        }
    }

    fn check(&self) -> Result<(), Problem> {
        for (key, axis, sign) in [("x", self.x, 1.0), ("y", self.y, -1.0)] {
            let slope =
                sign * (axis.places[1] - axis.places[0]) / (axis.values[1] - axis.values[0]);
            if !(1e-6..1e9).contains(&slope) || axis.places.iter().any(|place| place.abs() > 1e6) {
                let mend = "Give two ticks. Places grow to the right, and downwards.";
                return Err(Problem::new(key, "these values and places make no axis", mend));
            }
        }
        if !self.area.iter().chain(&self.ignore).flatten().all(|side| side.abs() < 1e6) {
            return Err(Problem::new(
                "area",
                "a place is out of range",
                "Write left, top, right and bottom.",
            ));
        }
        if self.arms.len() > limits::ARMS {
            let cause = format!("there are {} arms", self.arms.len());
            return Err(Problem::new("arm", cause, format!("Use at most {}.", limits::ARMS)));
        }
        let is_untimed =
            |arm: &ArmLayout| arm.at_risk.iter().any(|count| !(0.0..1e9).contains(&count.0));
        let is_repeated = |arm: &ArmLayout| !arm.at_risk.is_sorted_by(|a, b| a.0 < b.0);
        match self.arms.iter().position(|arm| is_untimed(arm) || is_repeated(arm)) {
            Some(place) => Err(Problem::new(
                format!("arm[{place}].at_risk"),
                "the times do not rise from 0",
                "Write each time before its count, in order: [[0, 120], [6, 95]].",
            )),
            None => Ok(()),
        }
    }
}

impl Layout {
    /// Reads a figure file.
    pub fn read(source: &Source) -> Result<Self, InputError> {
        let layout: Self =
            source.parse_format(FIGURE_FORMAT, "equipoise evidence digitize --out")?;
        let each = layout.panels.iter().enumerate().map(|(place, panel)| {
            panel.check().map_err(|problem| problem.within(&format!("panel[{place}]")))
        });
        let whole = match layout.panels.len() {
            1..=limits::PANELS if layout.panels.iter().map(|panel| &panel.name).all_unique() => {
                Ok(())
            }
            count => Err(Problem::new(
                "panel",
                format!("there are {count} panels"),
                format!("Give from 1 to {}, each with its own name.", limits::PANELS),
            )),
        };
        each.chain([whole]).collect::<Result<(), _>>().map_err(|problem| source.locate(problem))?;
        Ok(layout)
    }

    /// The text of the figure file, with its places rounded for people to read.
    pub fn text(&self) -> Result<String, toml::ser::Error> {
        let panels = self.panels.iter().map(|panel| panel.moved(Affine::IDENTITY)).collect();
        Ok(format!("{PREFACE}{}", toml::to_string(&Self { panels, ..*self })?))
    }
}
