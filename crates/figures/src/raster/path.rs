//! The best path that only moves right or down, and the middle of the line that it follows.

use super::field::Plane;
use crate::rank::{median, quantile};
use equipoise_evidence::rebuild::isotonic;
use itertools::Itertools;

/// What a step costs. A line with this cover just pays its way, so dashes and dots are followed.
pub const TOLL: f32 = 0.2;
/// The cover at which a pixel is part of a line, over the line's own.
const EDGE: f32 = 0.45;

/// Every pixel of a path in order, and what it gains.
pub struct Path {
    pub pixels: Vec<(usize, usize)>,
    pub gain: f32,
}

/// The path from `start` that gains most, by dynamic programming. It ends wherever that is best.
pub fn best(reward: &Plane<f32>, (left, top): (usize, usize)) -> Path {
    let mut came_down = reward.map(|_, _| false);
    let mut totals = vec![f32::MIN / 2.0; reward.height];
    let mut end = (0.0, left, top);
    totals[top] = 0.0;
    for x in left..reward.width() {
        let mut above = f32::MIN;
        let column = totals.iter_mut().zip(reward.column(x)).zip(came_down.column_mut(x));
        for (y, ((total, own), came_down)) in column.enumerate().skip(top) {
            *came_down = above > *total;
            *total = total.max(above) + own - TOLL;
            above = *total;
            if *total > end.0 {
                end = (*total, x, y);
            }
        }
    }
    let back = |&(x, y): &(usize, usize)| match came_down.column(x)[y] {
        true => Some((x, y - 1)),
        false => (x > left).then(|| (x - 1, y)),
    };
    let mut pixels = std::iter::successors(Some((end.1, end.2)), back).collect_vec();
    pixels.reverse();
    Path { pixels, gain: end.0 }
}

/// The rows that the ink around one row of a column spans, at most `reach` either way.
pub fn run(column: &[f32], y: usize, least: f32, reach: usize) -> std::ops::Range<usize> {
    let is_ink = |row: &usize| column[*row] >= least;
    let above = (0..y).rev().take(reach).take_while(is_ink).count();
    y - above..y + 1 + (y + 1..column.len()).take(reach).take_while(is_ink).count()
}

impl Path {
    /// The cover of a whole pixel of its line.
    pub fn fullness(&self, cover: &Plane<f32>) -> f32 {
        quantile(self.pixels.iter().map(|&(x, y)| cover.column(x)[y].into()), 0.8).max(0.25) as f32
    }

    /// The rows that its line spans where it is level and bare.
    pub fn thickness(&self, cover: &Plane<f32>) -> f64 {
        let least = EDGE * self.fullness(cover);
        let inked = self
            .pixels
            .iter()
            .dedup_by(|a, b| a.0 == b.0)
            .filter(|&&(x, y)| cover.column(x)[y] >= least);
        quantile(
            inked.map(|&(x, y)| run(cover.column(x), y, least, cover.height / 12).len() as f64),
            0.15,
        )
    }

    /// The height of the line's middle at each column, to a fraction of a pixel.
    ///
    /// Where the line is bare its middle is measured. Censoring marks hide it elsewhere: crosses
    /// evenly, so that the path is near enough, but ticks may stand on one side only.
    pub fn levels(&self, cover: &Plane<f32>) -> Vec<f64> {
        let least = EDGE * self.fullness(cover);
        let columns = self.pixels.chunk_by(|a, b| a.0 == b.0).map(|own| {
            let (x, y) = own[own.len() - 1];
            let rows = (cover.column(x)[y] >= least)
                .then(|| run(cover.column(x), y, least, cover.height / 12));
            (x, y, rows)
        });
        let columns = columns.collect_vec();
        let thickness = self.thickness(cover);
        let middle = |(x, _, rows): &(usize, usize, Option<std::ops::Range<usize>>)| {
            let rows = rows.as_ref().filter(|rows| rows.len() as f64 <= 1.3 * thickness + 1.0)?;
            let rows = rows.start.saturating_sub(1)..(rows.end + 1).min(cover.height);
            let weight = |y: usize| f64::from(cover.column(*x)[y]);
            Some(
                rows.clone().map(|y| weight(y) * (y as f64 + 0.5)).sum::<f64>()
                    / rows.map(weight).sum::<f64>(),
            )
        };
        let bare = columns.iter().map(middle).collect_vec();
        let known = bare.iter().enumerate().filter_map(|(i, level)| Some((i, (*level)?)));
        let flanked =
            known.tuple_windows().filter(|(a, b)| b.0 > a.0 + 1 && (a.1 - b.1).abs() < 1.0);
        let marks = flanked.filter_map(|(a, b)| {
            let rows = columns[a.0.midpoint(b.0)].2.as_ref()?;
            Some([a.1 - rows.start as f64, rows.end as f64 - a.1])
        });
        let marks = marks.collect_vec();
        let [up, down] = [0, 1].map(|side| median(marks.iter().map(|mark| mark[side])));
        let level =
            |(i, (_, y, rows)): (usize, &(usize, usize, Option<std::ops::Range<usize>>))| {
                let sided = rows.as_ref().filter(|_| marks.len() >= 3).and_then(|rows| {
                    match (up > 2.5 * down, down > 2.5 * up) {
                        (true, _) => Some(rows.end as f64 - thickness / 2.0)
                            .filter(|level| level - (*y as f64) < up),
                        (_, true) => Some(rows.start as f64 + thickness / 2.0)
                            .filter(|level| *y as f64 - level < down),
                        _ => None,
                    }
                });
                bare[i].or(sided).unwrap_or(*y as f64 + 0.5)
            };
        let mut levels = columns.iter().enumerate().map(level).collect_vec();
        // A curve never turns back, so the bare stretches bound those between them.
        let known = bare.iter().positions(Option::is_some).collect_vec();
        for (&a, &b) in known.iter().tuple_windows() {
            let (low, high) = (levels[a].min(levels[b]), levels[a].max(levels[b]));
            levels[a..b].iter_mut().for_each(|level| *level = level.clamp(low, high));
        }
        isotonic(levels)
    }
}
