//! Draws a chart as SVG.

use crate::{Axis, Chart, Series, Stroke, printable};
use maud::{Markup, html};

pub(crate) const WIDTH: f64 = 720.0;
const PLOT_HEIGHT: f64 = 250.0;
const LEFT: f64 = 62.0;
const RIGHT: f64 = WIDTH - 22.0;
const TOP: f64 = 24.0;
const BOTTOM: f64 = TOP + PLOT_HEIGHT;
const LEGEND_ROW: f64 = 19.0;
const LETTER: f64 = 7.0;

/// Okabe and Ito's colours, which readers with colour blindness can tell apart.
const COLOURS: [&str; 7] =
    ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#444444"];

/// An axis widened to round numbers, and its place on the page.
struct Scale {
    ticks: Vec<f64>,
    step: f64,
    percent: bool,
    page: (f64, f64),
}

impl Scale {
    fn new(axis: &Axis, values: impl Iterator<Item = f64>, page: (f64, f64)) -> Self {
        let values =
            values.chain(axis.including.iter().copied()).filter(|value| value.abs() < 1e15);
        let (low, high) = values
            .fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
        let (low, high) = match high - low {
            span if span > 1e-9 * high.abs() => (low, high),
            span if span >= 0.0 => (low - 0.5, high + 0.5),
            _ => (0.0, 1.0),
        };
        let rough = (high - low) / 7.0;
        let power = 10f64.powf(rough.log10().floor());
        let step =
            [1.0, 2.0, 5.0].into_iter().find(|&unit| unit * power >= rough).unwrap_or(10.0) * power;
        let (first, last) =
            ((low / step + 1e-9).floor() as i64, (high / step - 1e-9).ceil() as i64);
        Self {
            ticks: (first..=last.max(first + 1)).map(|i| i as f64 * step).collect(),
            step,
            percent: axis.percent,
            page,
        }
    }

    fn place(&self, value: f64) -> f64 {
        let share = (value - self.ticks[0]) / (self.ticks[self.ticks.len() - 1] - self.ticks[0]);
        ((self.page.0 + share * (self.page.1 - self.page.0)) * 10.0).round() / 10.0
    }

    fn label(&self, value: f64) -> String {
        let (factor, unit) = if self.percent { (100.0, "%") } else { (1.0, "") };
        let decimals = (-(self.step * factor).log10() - 1e-9).ceil().max(0.0) as usize;
        format!("{:.decimals$}{unit}", value * factor)
    }
}

fn shortened(text: &str) -> String {
    let text = printable(text);
    text.char_indices().nth(80).map_or(text.clone(), |(end, _)| format!("{}…", &text[..end]))
}

impl Series {
    fn draw(&self, points: &[(f64, f64)]) -> Markup {
        let colour = COLOURS[self.colour % COLOURS.len()];
        let path: Vec<String> = points.iter().map(|(x, y)| format!("{x},{y}")).collect();
        let dashes = (self.stroke == Stroke::Dashed).then_some("6 4");
        html! {
            polyline points=(path.join(" ")) fill="none" stroke=(colour)
                stroke-width="2" stroke-linejoin="round" stroke-dasharray=[dashes] {}
            @for (x, y) in points.iter().filter(|_| self.stroke == Stroke::Marked) {
                circle cx=(x) cy=(y) r="3.5" fill=(colour) {}
            }
        }
    }
}

impl Chart {
    /// Where each series' entry in the legend starts.
    fn legend(&self) -> Vec<(f64, f64)> {
        let (mut x, mut y) = (LEFT, BOTTOM + 62.0);
        let place = |series: &Series| {
            let width = 48.0 + LETTER * shortened(&series.name).chars().count() as f64;
            if x > LEFT && x + width > WIDTH {
                (x, y) = (LEFT, y + LEGEND_ROW);
            }
            x += width;
            (x - width, y)
        };
        self.series.iter().filter(|_| self.series.len() > 1).map(place).collect()
    }

    pub(crate) fn height(&self) -> f64 {
        self.legend().last().map_or(BOTTOM + 46.0, |entry| entry.1 + 12.0)
    }

    pub(crate) fn svg(&self) -> Markup {
        let points = || self.series.iter().flat_map(|series| &series.points);
        let x = Scale::new(
            &self.x,
            points().map(|p| p.0).chain(self.guides.iter().map(|guide| guide.x)),
            (LEFT, RIGHT),
        );
        let y = Scale::new(&self.y, points().map(|p| p.1), (BOTTOM, TOP));
        let placed = |series: &Series| -> Vec<(f64, f64)> {
            series
                .points
                .iter()
                .filter(|p| p.0.is_finite() && p.1.is_finite())
                .map(|p| (x.place(p.0), y.place(p.1)))
                .collect()
        };
        // A guide's label is left out where it would run into the one before.
        let mut free_from = 0.0;
        let guides = self.guides.iter().map(|guide| {
            let (at, half) = (x.place(guide.x), 0.45 * LETTER * guide.label.chars().count() as f64);
            let middle = at.min(WIDTH - half);
            let fits = middle - half >= free_from;
            free_from = if fits { middle + half + 4.0 } else { free_from };
            (at, fits.then(|| (middle, shortened(&guide.label))))
        });
        html! {
            svg xmlns="http://www.w3.org/2000/svg" viewBox={"0 0 " (WIDTH) " " (self.height())}
                role="img" aria-label=(self.caption)
                font-family="system-ui, 'Segoe UI', 'DejaVu Sans', sans-serif"
                    font-size="12" fill="#374151" {
                rect width="100%" height="100%" fill="#ffffff" {}
                @for &tick in &y.ticks {
                    line x1=(LEFT) x2=(RIGHT) y1=(y.place(tick)) y2=(y.place(tick))
                        stroke="#e5e7eb" {}
                    text x=(LEFT - 8.0) y=(y.place(tick) + 4.0)
                        text-anchor="end" { (y.label(tick)) }
                }
                line x1=(LEFT) x2=(RIGHT) y1=(BOTTOM) y2=(BOTTOM) stroke="#6b7280" {}
                @for &tick in &x.ticks {
                    line x1=(x.place(tick)) x2=(x.place(tick)) y1=(BOTTOM) y2=(BOTTOM + 4.0)
                        stroke="#6b7280" {}
                    text x=(x.place(tick)) y=(BOTTOM + 18.0)
                        text-anchor="middle" { (x.label(tick)) }
                }
                text x=((LEFT + RIGHT) / 2.0) y=(BOTTOM + 38.0)
                    text-anchor="middle" { (shortened(&self.x.label)) }
                text transform={"translate(13," (TOP + PLOT_HEIGHT / 2.0) ") rotate(-90)"}
                    text-anchor="middle" { (shortened(&self.y.label)) }
                @for (at, label) in guides {
                    line x1=(at) x2=(at) y1=(TOP - 4.0) y2=(BOTTOM)
                        stroke="#9ca3af" stroke-dasharray="2 3" {}
                    @if let Some((middle, label)) = label {
                        text x=(middle) y=(TOP - 9.0) text-anchor="middle"
                            font-size="11" { (label) }
                    }
                }
                @for series in &self.series { (series.draw(&placed(series))) }
                @for (series, (left, line)) in self.series.iter().zip(self.legend()) {
                    (series.draw(&[(left, line - 4.0), (left + 22.0, line - 4.0)]))
                    text x=(left + 30.0) y=(line) { (shortened(&series.name)) }
                }
            }
        }
    }
}
