//! From the words of a page or a picture to the layout of its panels.

mod arms;
mod axes;
mod table;
mod titles;

pub use arms::labelled;
pub use axes::Way;

use crate::layout::{PanelLayout, sides};
use crate::limits;
use crate::pen::Pen;
use crate::text::{Word, phrases, with_percent_signs};
use arms::Key;
use axes::Frame;
use equipoise_pdf::Rect;
use equipoise_trial::wording::series;
use itertools::Itertools;

/// Phrases beside a sample of line that name no arm.
const NO_ARMS: [&str; 8] =
    ["censor", "95%", "confidence", "log-rank", "logrank", "hazard", "at risk", "p-value"];

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Before,
    After,
}

/// The lines of a figure, whether they are paths or pixels.
pub trait Canvas {
    /// The place of the tick or grid line that belongs to a label.
    fn tick(&self, label: &Word, way: Way) -> Option<f64>;
    /// The sample of line on one side of a phrase, as in a legend.
    fn key(&self, phrase: Rect, side: Side) -> Option<(Pen, Rect)>;
    /// How far a line may lie from its true place.
    fn grain(&self) -> f64;
}

/// A panel as its words show it.
#[derive(Clone, Debug)]
pub struct Sighting {
    pub layout: PanelLayout,
    /// The same curves on larger axes of their own, within the panel.
    pub inset: Option<PanelLayout>,
    /// The phrases in its plot.
    pub labels: Vec<Word>,
    /// The plot with its titles, legend and table.
    pub extent: Rect,
    pub doubts: Vec<String>,
}

impl Frame {
    fn is_percent(&self, title: Option<&Word>) -> bool {
        self.y.axis.values[1] > 1.3
            || self.y.has_percent_signs
            || title.is_some_and(|title| title.mentions(&["%", "percent"]))
                && self.y.axis.values[1] != 1.0
    }

    /// Where its curves can lie. They may run on past the last labels.
    fn plot(&self, others: &[Frame]) -> Rect {
        let (x, y, margin) = (&self.x, &self.y, 0.02 * self.y.length());
        let full = if self.is_percent(None) { 100.0 } else { 1.0 };
        // The labels nearest the top may not have been read.
        let steps = if y.axis.values[1] + 3.1 * y.step > full && y.read < 1.0 { 3.1 } else { 1.0 };
        let top = y.axis.place((y.axis.values[1] + steps * y.step).min(full)) - margin;
        let bottom = (y.axis.place((y.axis.values[0] - y.step).max(0.0)) + margin).min(x.labels.y0);
        let plot = Rect::new(
            x.axis.place(0.0) - margin,
            top,
            x.axis.place(x.axis.values[1] + x.step / x.read),
            bottom,
        );
        let beside =
            others.iter().filter(|other| other.y.labels.y0 < bottom && other.y.labels.y1 > top);
        let starts = beside.flat_map(|other| [other.y.labels.x0, other.x.labels.x0]);
        Rect {
            x1: starts.filter(|&start| start > x.axis.places[1]).fold(plot.x1, f64::min),
            ..plot
        }
    }

    /// The plot, and the room around it that no other panel has.
    fn zone(&self, plot: Rect, others: &[Rect]) -> Rect {
        let (wide, tall) = (plot.width(), plot.height());
        let mut zone = Rect::new(
            plot.x0 - 0.7 * wide,
            plot.y0 - 0.25 * tall,
            plot.x1 + 0.6 * wide,
            self.x.labels.y1 + tall,
        );
        for other in others.iter().filter(|other| !other.overlaps(plot.inset(-0.1 * tall))) {
            let [is_level, is_above_or_below] = [
                other.y0 < plot.y1 && other.y1 > plot.y0,
                other.x0 < plot.x1 && other.x1 > plot.x0,
            ];
            match (is_level, is_above_or_below) {
                (true, _) if other.x0 > plot.x0 => zone.x1 = zone.x1.min(plot.x1),
                (true, _) => zone.x0 = zone.x0.max(other.x1 - 0.15 * other.width()),
                (_, true) if other.y0 > plot.y0 => zone.y1 = zone.y1.min(other.y0),
                (_, true) => zone.y0 = zone.y0.max(plot.y0 - 3.0 * self.y.height),
                _ => {}
            }
        }
        zone
    }

    fn doubts(&self) -> impl Iterator<Item = String> {
        [("time", &self.x), ("upright", &self.y)].into_iter().filter_map(|(name, ruler)| {
            let labels =
                ruler.read * (1.0 + (ruler.axis.values[1] - ruler.axis.values[0]) / ruler.step);
            (ruler.read < 0.6 && labels < 4.5)
                .then(|| format!("Few labels of the {name} axis could be read."))
        })
    }
}

struct Sheet<'a> {
    words: &'a [Word],
    phrases: Vec<Word>,
    canvas: &'a dyn Canvas,
}

impl Sheet<'_> {
    /// The nearest phrase that passes a test, by a distance that must be positive.
    fn nearest(&self, distance: impl Fn(&Word) -> Option<f64>) -> Option<&Word> {
        let each = self
            .phrases
            .iter()
            .filter_map(|phrase| Some((distance(phrase).filter(|&far| far >= 0.0)?, phrase)));
        each.min_by(|a, b| a.0.total_cmp(&b.0)).map(|nearest| nearest.1)
    }

    fn keys(&self, zone: Rect) -> Vec<Key> {
        let is_apt = |phrase: &&Word| {
            let name = phrase.text.split(['(', ':', ',']).next().unwrap_or_default();
            let is_other = Word { text: name.to_owned(), ..(*phrase).clone() }.mentions(&NO_ARMS);
            phrase.upright && phrase.is_sure && zone.contains(phrase.bounds.origin()) && !is_other
        };
        let key = |phrase: &Word, side: Side| {
            let (pen, bounds) = self.canvas.key(phrase.bounds, side)?;
            let is_text = self.words.iter().any(|word| {
                word.is_sure && word.text.len() > 1 && word.bounds.contains(bounds.center())
            });
            (!is_text).then(|| Key { text: phrase.text.clone(), pen, bounds })
        };
        let [before, after] = [Side::Before, Side::After].map(|side| {
            let keys = self.phrases.iter().filter(is_apt).filter_map(|phrase| key(phrase, side));
            keys.take(limits::ARMS).collect_vec()
        });
        // In a legend of one line, the sample after a name is the next name's.
        let is_stacked = after
            .iter()
            .tuple_windows()
            .any(|(a, b)| a.bounds.x0 < b.bounds.x1 && b.bounds.x0 < a.bounds.x1);
        if is_stacked && after.len() > before.len() { after } else { before }
    }

    fn sight(&self, frame: &Frame, plot: Rect, zone: Rect) -> Sighting {
        let (x, y, height) = (&frame.x, &frame.y, frame.x.height);
        let title = self.nearest(|phrase| {
            let is_beside = !phrase.upright
                && phrase.is_sure
                && phrase.has_letters()
                && phrase.bounds.y0 < plot.y1
                && phrase.bounds.y1 > plot.y0;
            Some(y.labels.x0 - phrase.bounds.center().x)
                .filter(|&far| is_beside && far < 0.7 * plot.width())
        });
        let time_title = self.nearest(|phrase| {
            let is_under = phrase.bounds.x0 < plot.x1
                && phrase.bounds.x1 > zone.x0
                && titles::has_unit(phrase);
            Some(phrase.bounds.y1 - x.labels.y0).filter(|&far| is_under && far < 14.0 * height)
        });
        let caption = self.nearest(|phrase| {
            let is_caption = phrase.text.to_lowercase().starts_with("fig")
                && phrase.text.contains(char::is_numeric);
            let far = (phrase.bounds.y0 - plot.y1).max(3.0 * (plot.y0 - phrase.bounds.y1)).max(0.0);
            is_caption.then_some(far + (phrase.bounds.x0 - plot.x1).max(0.0))
        });
        let under = Rect { y0: plot.y1 - 0.4 * plot.height(), ..zone };
        let rows = table::rows(self.words, frame, under, plot.x1)
            .into_iter()
            .take(limits::ARMS)
            .collect_vec();
        let keys = self.keys(zone);
        let inside = self.phrases.iter().filter(|phrase| {
            phrase.is_sure
                && phrase.bounds.overlaps(plot)
                && !phrase.bounds.overlaps(y.labels)
                && !phrase.bounds.overlaps(x.labels)
        });
        let inside = inside.collect_vec();
        let ignore = (inside
            .iter()
            .map(|phrase| phrase.bounds.inflate(0.2 * height, 0.35 * phrase.height())))
        .chain(
            keys.iter()
                .map(|key| key.bounds.inflate(0.2 * height, 0.6 * height))
                .filter(|key| key.overlaps(plot)),
        );
        let around = self
            .phrases
            .iter()
            .filter(|phrase| Rect { y1: x.labels.y0, ..zone }.contains(phrase.bounds.origin()));
        let unsure = rows.iter().filter(|row| !row.unsure.is_empty()).map(|row| {
            let name = row.name.as_ref().map_or("one arm", |name| &name.text);
            format!(
                "The number at risk of {name} at time {} was hard to read.",
                series(row.unsure.iter().map(f64::to_string))
            )
        });
        let scale = title
            .filter(|_| !frame.is_percent(title))
            .and_then(|own| titles::doubt_of_shares(&own.text));
        let printed =
            rows.iter().flat_map(|row| row.name.iter().map(|name| name.bounds).chain([row.bounds]));
        let parts = printed.chain(title.into_iter().chain(time_title).map(|phrase| phrase.bounds));
        let keyed = self.phrases.iter().filter(|phrase| {
            keys.iter().any(|key| key.text == phrase.text && zone.contains(phrase.bounds.origin()))
        });
        let parts = parts.chain(keyed.map(|phrase| phrase.bounds)).chain([x.labels, y.labels]);
        Sighting {
            layout: PanelLayout {
                name: String::new(),
                page: None,
                caption: caption.map(|phrase| phrase.text.clone()),
                title: title.map(|phrase| phrase.text.clone()),
                time_unit: time_title.and_then(|own| titles::unit(&own.text)).map(str::to_owned),
                x: x.axis,
                y: y.axis,
                percent: Some(frame.is_percent(title)),
                area: Some(sides(plot)),
                ignore: ignore.map(sides).collect(),
                printed_hazard_ratio: arms::printed_ratio(around),
                arms: arms::arms(&rows, &keys, &inside),
            },
            inset: None,
            extent: parts.fold(plot, |all, part| all.union(part)).inset(height),
            labels: inside.into_iter().cloned().collect(),
            doubts: frame.doubts().chain(unsure).chain(scale).collect(),
        }
    }
}

/// Every panel that has a time axis and a scale of shares, whatever it plots.
pub fn survey(words: &[Word], canvas: &dyn Canvas) -> Vec<Sighting> {
    let words = &with_percent_signs(words);
    let frames = axes::frames(words, canvas);
    let plots = frames.iter().map(|frame| frame.plot(&frames)).collect_vec();
    let sheet = Sheet { words, phrases: phrases(words), canvas };
    let is_within = |inner: usize, outer: usize| {
        plots[inner].area() < plots[outer].area()
            && plots[outer].contains(frames[inner].y.labels.center())
    };
    let sight = |i: usize| sheet.sight(&frames[i], plots[i], frames[i].zone(plots[i], &plots));
    let outer = (0..frames.len()).filter(|&i| (0..frames.len()).all(|other| !is_within(i, other)));
    let with_inset = |i: usize| {
        let mut panel = sight(i);
        for inner in (0..frames.len()).filter(|&inner| is_within(inner, i)) {
            let Frame { x, y } = &frames[inner];
            let covered = plots[inner].union(x.labels).union(y.labels);
            if x.axis.values[1] >= 0.9 * frames[i].x.axis.values[1] {
                let PanelLayout { x, y, area, ignore, .. } = sight(inner).layout;
                panel.inset = Some(PanelLayout { x, y, area, ignore, ..panel.layout.clone() });
            }
            panel.layout.ignore.push(sides(covered));
        }
        panel
    };
    outer.take(limits::PANELS).map(with_inset).collect()
}
