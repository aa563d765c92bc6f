//! The numbers at risk under a pair of axes, or just inside them.

use super::axes::Frame;
use crate::rank::median;
use crate::text::{Word, follows, joined, lines};
use equipoise_pdf::{Colour, Rect};
use itertools::Itertools;

/// The times between two counts that are tried, over the time between two labels.
const STEPS: [f64; 11] = [1.0, 0.5, 2.0, 1.0 / 3.0, 3.0, 0.25, 4.0, 0.2, 5.0, 1.0 / 6.0, 6.0];

/// One arm's row.
#[derive(Clone, Debug)]
pub struct Row {
    pub name: Option<Word>,
    pub colour: Colour,
    pub counts: Vec<(f64, u32)>,
    /// The times of the counts that could be read in several ways, or not at all.
    pub unsure: Vec<f64>,
    pub bounds: Rect,
}

impl Row {
    /// Whether it only grows, as events do.
    fn is_cumulative(&self) -> bool {
        self.counts.is_sorted_by_key(|count| count.1)
            && !self.counts.iter().map(|count| count.1).all_equal()
    }
}

/// A count as it is printed, with any number in brackets after it.
struct Cell<'a> {
    word: &'a Word,
    bounds: Rect,
    /// Each number that it may be, and the share of its readings that say so.
    numbers: Vec<(u32, f64)>,
}

fn cells<'a>(line: &[&'a Word]) -> Vec<Cell<'a>> {
    let mut cells: Vec<Cell<'a>> = Vec::new();
    for word in line {
        let number =
            |text: &String| text.split(['(', '[']).next()?.replace(',', "").parse::<u32>().ok();
        let spellings = word.spellings();
        let votes = spellings.iter().filter_map(number).counts().into_iter().sorted();
        let numbers = votes
            .map(|(number, votes)| (number, votes as f64 / spellings.len() as f64))
            .collect_vec();
        match cells.last_mut() {
            Some(cell)
                if word.text.starts_with(['(', '[', '{'])
                    && word.text.len() > 2
                    && follows(&cell.word, word) =>
            {
                cell.bounds = cell.bounds.union(word.bounds);
            }
            _ if !numbers.is_empty() => cells.push(Cell { word, bounds: word.bounds, numbers }),
            _ => {}
        }
    }
    cells
}

/// The likeliest reading of each cell, such that the counts never rise if that can be.
fn falling(cells: &[&Cell<'_>]) -> Vec<(u32, f64)> {
    let mut paths: Vec<(f64, Vec<(u32, f64)>)> = vec![(0.0, Vec::new())];
    for cell in cells {
        let onward = |&option: &(u32, f64)| {
            let worth = |path: &(f64, Vec<(u32, f64)>)| {
                path.0 + option.1 - f64::from(path.1.last().is_some_and(|last| last.0 < option.0))
            };
            let best = paths.iter().max_by(|a, b| worth(a).total_cmp(&worth(b)))?;
            Some((worth(best), [&best.1[..], &[option]].concat()))
        };
        paths = cell.numbers.iter().filter_map(onward).collect();
    }
    paths.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).map(|path| path.1).unwrap_or_default()
}

/// A line's counts, if they stand at even times from 0.
fn row(line: &[&Word], frame: &Frame, right: f64) -> Option<Row> {
    let (x, cells) = (&frame.x, cells(line));
    let time = |cell: &Cell<'_>| x.axis.value(cell.bounds.center().x);
    // A name to the right of the counts may end in a number.
    let is_name = |word: &&&Word| {
        word.bounds.x0 > x.axis.places[1]
            && word.has_letters()
            && (word.text.len() > 2 || word.bounds.x0 > x.axis.places[1] + x.height)
    };
    let right = line.iter().find(is_name).map_or(right, |name| name.bounds.x0.min(right));
    let is_under =
        |cell: &&Cell<'_>| cell.bounds.x1 > x.axis.place(0.0) - x.height && cell.bounds.x0 < right;
    let under = cells.iter().filter(is_under).collect_vec();
    let apart = median(under.iter().tuple_windows().map(|(a, b)| time(b) - time(a)));
    let step =
        STEPS.map(|share| share * x.step).into_iter().find(|step| (apart / step - 1.0).abs() < 0.1);
    // A step such as 3 months under labels of 10 is a whole number at least.
    let step = step.or(Some(apart.round()).filter(|step| (apart / step - 1.0).abs() < 0.05))?;
    let off = |cell: &Cell<'_>| time(cell) / step - (time(cell) / step).round();
    let shift = median(under.iter().map(|cell| off(cell)));
    let slots = under.iter().filter(|cell| (off(cell) - shift).abs() < 0.25);
    let slots = slots.chunk_by(|cell| (time(cell) / step).round() as i64);
    let nearest = |(slot, cells): (i64, itertools::Group<'_, _, _, _>)| {
        let cells: Vec<&&Cell<'_>> = cells.collect();
        Some((
            slot,
            *cells
                .into_iter()
                .min_by(|a, b| (off(a) - shift).abs().total_cmp(&(off(b) - shift).abs()))?,
        ))
    };
    let (slots, cells): (Vec<i64>, Vec<&Cell<'_>>) =
        slots.into_iter().filter_map(nearest).filter(|slot| slot.0 >= 0).unzip();
    let (first, numbers) = (cells.first()?, falling(&cells));
    let end = cells.last()?.bounds.x1;
    let words_within =
        line.iter().filter(|word| (first.bounds.x1..end).contains(&word.bounds.center().x));
    let is_prose = words_within.filter(|word| word.has_letters() && word.text.len() > 2).count()
        > cells.len() / 2;
    // Rows of times, events and censorings start from nothing.
    if cells.len() < 3 || slots[0] > 1 || numbers[0].0 < 2 || is_prose {
        return None;
    }
    let at = |slot: i64| (slot as f64 * step * 1e6).round() / 1e6;
    let is_unsure =
        |slot: &i64| slots.binary_search(slot).map_or(true, |place| numbers[place].1 < 0.6);
    let before =
        line.iter().copied().take_while(|word| word.bounds.x0 < first.bounds.x0).collect_vec();
    let is_near = |name: &Word| first.bounds.x0 - name.bounds.x1 < 0.4 * x.length();
    let after = line.iter().copied().skip_while(|word| word.bounds.x0 < end).collect_vec();
    let name = (before.chunk_by(follows).next_back().and_then(joined).filter(is_near))
        .or_else(|| after.chunk_by(follows).next().and_then(joined).filter(Word::has_letters));
    Some(Row {
        colour: name
            .as_ref()
            .map(|name| name.colour)
            .filter(|&own| crate::pen::is_vivid(own))
            .unwrap_or(first.word.colour),
        name,
        counts: slots.iter().zip(&numbers).map(|(&slot, number)| (at(slot), number.0)).collect(),
        unsure: (0..=*slots.last()?).filter(is_unsure).map(at).collect(),
        bounds: cells.iter().map(|cell| cell.bounds).reduce(|a, b| a.union(b))?,
    })
}

/// The rows of the first table within `zone`, from the top. Its counts end by `right`.
pub fn rows(words: &[Word], frame: &Frame, zone: Rect, right: f64) -> Vec<Row> {
    let (labels, height) = (frame.x.labels, frame.x.height);
    let is_apt = |word: &&Word| {
        zone.contains(word.bounds.center())
            && !labels.overlaps(word.bounds)
            && !frame.y.labels.overlaps(word.bounds)
            // A tick looks like a 1.
            && !(labels.y0 - height..labels.y1).contains(&word.bounds.y1)
    };
    let (mut rows, mut above): (Vec<Row>, Option<Word>) = (Vec::new(), None);
    let mut reach = labels.y1 + 14.0 * height;
    for line in lines(words.iter().filter(is_apt)) {
        if line[0].bounds.y0 > reach {
            break;
        }
        let is_heading = |name: &Word| name.mentions(&["at risk"]) && name.text.len() < 25;
        let is_of_others = |name: &Word| name.mentions(&["censor", "event"]);
        match row(&line, frame, right) {
            Some(row) if row.name.as_ref().is_some_and(is_of_others) => {}
            Some(row) if !rows.is_empty() && row.is_cumulative() => {}
            Some(row) => {
                // A name may stand on a line of its own, over its numbers.
                let over = above.take().filter(|name| {
                    !name.mentions(&["risk", "number", "no."])
                        && row.bounds.y0 - name.bounds.y1 < 2.0 * height
                });
                let name = row.name.clone().filter(|name| !is_heading(name)).or(over);
                rows.push(Row { name, ..row });
            }
            None if cells(&line).len() >= 3 => above = None,
            None => {
                let start = frame.x.axis.place(0.0) + 0.15 * frame.x.length();
                let first = line.chunk_by(follows).next().and_then(joined);
                above = first.filter(|name| name.has_letters() && name.bounds.x0 < start);
                if !rows.is_empty() && above.as_ref().is_some_and(is_of_others) {
                    break;
                }
                continue;
            }
        }
        if !rows.is_empty() {
            reach = line[0].bounds.y1.max(labels.y1) + 7.0 * height;
        }
    }
    rows
}
