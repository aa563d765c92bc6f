//! Finds pairs of axes from their labels: numbers in a row or a column that rise evenly.

use super::Canvas;
use crate::layout::Axis;
use crate::rank::median;
use crate::text::{Word, aligned, lines};
use equipoise_pdf::Rect;
use itertools::Itertools;

/// The numbers in one row or column that are searched.
const MOST_LABELS: usize = 150;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    Across,
    Up,
}

/// One labelled axis.
#[derive(Clone, Debug)]
pub struct Ruler {
    pub axis: Axis,
    /// The difference between two labels that follow each other.
    pub step: f64,
    /// Where its labels are.
    pub labels: Rect,
    pub height: f64,
    /// The share of its labels that were read.
    pub read: f64,
    pub has_percent_signs: bool,
}

/// A pair of axes.
#[derive(Clone, Debug)]
pub struct Frame {
    pub x: Ruler,
    pub y: Ruler,
}

type Label<'a> = (&'a Word, f64);

impl Way {
    fn place(self, word: &Word) -> f64 {
        if self == Self::Across { word.bounds.center().x } else { word.bounds.center().y }
    }

    /// The same, but growing with the values.
    fn onward(self, word: &Word) -> f64 {
        if self == Self::Across { self.place(word) } else { -self.place(word) }
    }
}

/// The longest run of labels whose values rise in step with their places.
fn best_run<'a>(line: &[(&'a Word, Vec<f64>)], way: Way) -> Vec<Label<'a>> {
    let run = |start: usize, first: Label<'a>, second: Label<'a>| {
        let (origin, apart) = (way.onward(first.0), way.onward(second.0) - way.onward(first.0));
        let mut run = vec![first];
        for (word, values) in &line[start + 1..] {
            let (place, last) = (way.onward(word), run[run.len() - 1]);
            let basis = if run.len() > 1 { last } else { second };
            let slope = (way.onward(basis.0) - origin) / (basis.1 - first.1);
            let slack = (0.5 * word.height()).min(0.2 * apart);
            let fits = |value: &&f64| {
                **value > last.1 && (origin + slope * (**value - first.1) - place).abs() < slack
            };
            if place - way.onward(last.0) > 3.2 * apart {
                break;
            }
            run.extend(values.iter().find(fits).map(|&value| (*word, value)));
        }
        run
    };
    let labels = |i: usize| line[i].1.iter().map(move |&value| (line[i].0, value));
    let starts = (0..line.len()).flat_map(|i| (i + 1..line.len().min(i + 4)).map(move |j| (i, j)));
    let pairs = starts
        .flat_map(|(i, j)| labels(i).cartesian_product(labels(j)).map(move |(a, b)| (i, a, b)));
    let rising =
        pairs.filter(|(_, a, b)| b.1 > a.1 && way.onward(b.0) - way.onward(a.0) > a.0.height());
    rising
        .map(|(i, a, b)| run(i, a, b))
        .min_by_key(|run| std::cmp::Reverse(run.len()))
        .unwrap_or_default()
}

/// The least-squares line through values and their places, given at two of the values.
fn fitted(ticks: &[(f64, f64)], values: [f64; 2]) -> Axis {
    let mean =
        |part: fn(&(f64, f64)) -> f64| ticks.iter().map(part).sum::<f64>() / ticks.len() as f64;
    let (value, place) = (mean(|tick| tick.0), mean(|tick| tick.1));
    let slope = ticks.iter().map(|tick| (tick.0 - value) * (tick.1 - place)).sum::<f64>()
        / ticks.iter().map(|tick| (tick.0 - value).powi(2)).sum::<f64>();
    Axis { values, places: values.map(|own| place + slope * (own - value)) }
}

impl Ruler {
    fn new(run: &[Label<'_>], way: Way, canvas: &dyn Canvas) -> Option<Self> {
        let ends = [run.first()?.1, run.last()?.1];
        let height = median(run.iter().map(|label| label.0.height()));
        let by_labels =
            fitted(&run.iter().map(|label| (label.1, way.place(label.0))).collect_vec(), ends);
        let ticks = run.iter().filter_map(|label| Some((label.1, canvas.tick(label.0, way)?)));
        let mut ticks = ticks.collect_vec();
        // Ticks are evenly spaced, so the one furthest from the line of the rest is no tick.
        while let Some((worst, gap)) =
            (ticks.iter().map(|tick| (fitted(&ticks, ends).place(tick.0) - tick.1).abs()))
                .enumerate()
                .max_by(|a, b| a.1.total_cmp(&b.1))
            && gap > 0.04 * height + canvas.grain()
        {
            ticks.remove(worst);
        }
        let has_ticks = ticks.len() >= 3 && 2 * ticks.len() >= run.len();
        let step = run.iter().tuple_windows().map(|(a, b)| b.1 - a.1).fold(f64::MAX, f64::min);
        let read = run.len() as f64 / (1.0 + (ends[1] - ends[0]) / step).round();
        // Some counts of a table may rise evenly by chance.
        let is_even = |label: &Label<'_>| ((label.1 - ends[0]) / step + 0.01).fract() < 0.02;
        if !has_ticks && (read < 0.75 || !run.iter().all(is_even)) {
            return None;
        }
        Some(Self {
            axis: if has_ticks { fitted(&ticks, ends) } else { by_labels },
            step,
            labels: run.iter().map(|label| label.0.bounds).reduce(|a, b| a.union(b))?,
            height,
            read,
            has_percent_signs: run.iter().any(|label| label.0.text.ends_with('%')),
        })
    }

    pub fn length(&self) -> f64 {
        (self.axis.places[1] - self.axis.places[0]).abs()
    }
}

fn rulers(words: &[Word], way: Way, canvas: &dyn Canvas) -> Vec<Ruler> {
    let numbers = words.iter().filter(|word| !word.values().is_empty());
    let groups = match way {
        Way::Across => lines(numbers),
        // Labels are mostly set flush right, but may be centred or flush left.
        Way::Up => [|b: Rect| b.x1, |b: Rect| b.center().x, |b: Rect| b.x0]
            .map(|edge| aligned(numbers.clone(), |word| (edge(word.bounds), 0.7 * word.height())))
            .concat(),
    };
    let mut runs = Vec::new();
    for group in groups.into_iter().filter(|group| group.len() <= MOST_LABELS) {
        let ordered = group.into_iter().sorted_by(|a, b| way.onward(a).total_cmp(&way.onward(b)));
        let mut line = ordered.map(|word| (word, word.values())).collect_vec();
        while let run = best_run(&line, way)
            && run.len() >= 3
        {
            line.retain(|own| run.iter().all(|label| label.0.bounds != own.0.bounds));
            runs.push(run);
        }
    }
    runs.sort_by_key(|run| std::cmp::Reverse(run.len()));
    let mut found: Vec<Ruler> = Vec::new();
    for ruler in runs.iter().filter_map(|run| Ruler::new(run, way, canvas)) {
        let [first, last] = ruler.axis.values;
        let is_apt = if way == Way::Across { first <= 2.0 * ruler.step } else { last <= 125.0 };
        if is_apt
            && ruler.read > 0.3
            && found.iter().all(|other| !other.labels.overlaps(ruler.labels))
        {
            found.push(ruler);
        }
    }
    found
}

/// Every pair of axes. Panels in a row or a column may share one.
pub fn frames(words: &[Word], canvas: &dyn Canvas) -> Vec<Frame> {
    let [across, up] = [Way::Across, Way::Up].map(|way| rulers(words, way, canvas));
    // How far the corner of one axis lies from the other's labels, in lengths of the axes.
    let gaps = |x: &Ruler, y: &Ruler| {
        let left = (x.axis.place(0.0) - y.labels.x1 - 3.0 * x.height) / x.length();
        let below = (x.labels.y0 - y.axis.places[0] - 3.0 * y.height) / y.length();
        let is_corner =
            y.labels.x1 < x.axis.place(0.0) + x.height && y.axis.places[0] < x.labels.y1;
        is_corner.then_some([left, below])
    };
    let mut frames = Vec::new();
    for y in &up {
        let below =
            across.iter().filter_map(|x| Some((gaps(x, y).filter(|gaps| gaps[0] < 0.15)?[1], x)));
        let nearest = below.min_by(|a, b| a.0.total_cmp(&b.0)).filter(|nearest| nearest.0 < 4.0);
        frames.extend(nearest.map(|(_, x)| Frame { x: x.clone(), y: y.clone() }));
    }
    let paired = frames.clone();
    for x in across.iter().filter(|x| paired.iter().all(|frame| frame.x.labels != x.labels)) {
        let is_beside = |frame: &&Frame| {
            frame.x.labels.x1 < x.labels.x0 && (frame.x.labels.y0 - x.labels.y0).abs() < x.height
        };
        let beside =
            paired.iter().filter(is_beside).max_set_by_key(|frame| frame.x.labels.x0 as i64);
        frames.extend(beside.into_iter().map(|frame| Frame { x: x.clone(), y: frame.y.clone() }));
    }
    frames
}
