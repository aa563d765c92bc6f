//! Finds the runs of letters in a picture, and cuts each out clean for recognition.

use super::{INK, Raster};
use crate::rank::quantile;
use equipoise_pdf::{Colour, Rect};
use image::{GrayImage, Luma, imageops};
use itertools::Itertools;
use std::collections::HashSet;

/// Pixels of ink that touch.
#[derive(Clone)]
struct Blob {
    bounds: Rect,
    pixels: Vec<(u32, u32)>,
}

impl Blob {
    /// Whether it is a sample of line, as in a legend: long, and thin but for a censoring mark.
    fn is_line(&self, usual: f64) -> bool {
        let columns = self.pixels.iter().copied().into_grouping_map().minmax().into_values();
        let off = |row: u32| (f64::from(row) + 0.5 - self.bounds.center().y).abs();
        let reaches =
            columns.filter_map(|rows| rows.into_option()).map(|(a, b)| off(a).max(off(b)));
        self.bounds.width() > 1.1 * usual && quantile(reaches, 0.55) < 0.17 * usual
    }
}

/// Letters that only spaces part.
pub struct Phrase {
    /// Where each letter is, from the first.
    pub letters: Vec<Rect>,
    /// Whether it has a gap as wide as a space.
    pub is_spaced: bool,
    /// Whether its blobs lie too unevenly, or too near other ink, for clean print.
    pub is_ragged: bool,
    /// The letters before its one full stop, if others follow.
    pub point: Option<usize>,
    /// From the baseline to the top of a tall letter.
    pub bounds: Rect,
    pub upright: bool,
    /// Its own ink alone, the right way up, and the baseline and the height of a digit in that.
    pub cut: GrayImage,
    pub baseline: f64,
    pub height: f64,
    pub colour: Colour,
}

fn blobs(ink: &GrayImage) -> Vec<Blob> {
    let (mut left, mut found) = (ink.clone(), Vec::new());
    let mut take = |x: u32, y: u32| {
        left.get_pixel_mut_checked(x, y)
            .filter(|own| own.0[0] >= INK)
            .map(|own| own.0 = [0])
            .is_some()
    };
    for (y, x) in (0..ink.height()).cartesian_product(0..ink.width()) {
        if !take(x, y) {
            continue;
        }
        let (mut pixels, mut next) = (vec![(x, y)], 0);
        while let Some(&(x, y)) = pixels.get(next) {
            let around =
                (y.saturating_sub(1)..=y + 1).cartesian_product(x.saturating_sub(1)..=x + 1);
            pixels.extend(around.map(|(y, x)| (x, y)).filter(|&(x, y)| take(x, y)));
            next += 1;
        }
        let square =
            |&(x, y): &(u32, u32)| Rect::from_origin_size((f64::from(x), f64::from(y)), (1.0, 1.0));
        let bounds = pixels.iter().map(square).fold(square(&(x, y)), |a, b| a.union(b));
        if bounds.size().max_side() < 0.2 * f64::from(ink.width().max(ink.height())) {
            found.push(Blob { bounds, pixels });
        }
    }
    found
}

/// The bounds as they would be were the text turned upright.
fn facing(bounds: Rect, upright: bool) -> Rect {
    if upright { bounds } else { Rect::new(-bounds.y1, bounds.x0, -bounds.y0, bounds.x1) }
}

/// Joins blobs that stand side by side, at most `reach` heights apart.
fn runs(mut blobs: Vec<Blob>, usual: f64, reach: f64, upright: bool) -> Vec<Vec<Blob>> {
    blobs.sort_by(|a, b| facing(a.bounds, upright).x0.total_cmp(&facing(b.bounds, upright).x0));
    let (mut open, mut done): (Vec<(Rect, Vec<Blob>)>, _) = (Vec::new(), Vec::new());
    for blob in blobs {
        let own = facing(blob.bounds, upright);
        done.extend(open.extract_if(.., |run| own.x0 - run.0.x1 > 4.0 * usual).map(|run| run.1));
        let is_small = own.height() < 0.5 * usual;
        let shared = |run: Rect| run.y1.min(own.y1) - run.y0.max(own.y0);
        let fits = |run: Rect| {
            let (low, tall) = (run.height().min(own.height()), run.height().max(own.height()));
            let is_level = if is_small {
                shared(run) > -0.3 * tall
            } else {
                shared(run) > 0.55 * low && tall < 2.4 * low
            };
            is_level && own.x0 - run.x1 < reach * tall.min(1.2 * low.max(usual))
        };
        match open
            .iter_mut()
            .filter(|run| fits(run.0))
            .max_by(|a, b| shared(a.0).total_cmp(&shared(b.0)))
        {
            Some((run, members)) => {
                let grown = run.union(own);
                *run = if is_small || grown.height() > 1.5 * usual.max(own.height()) {
                    Rect { x1: grown.x1, ..*run }
                } else {
                    grown
                };
                members.push(blob);
            }
            None if is_small => done.push(vec![blob]),
            None => open.push((own, vec![blob])),
        }
    }
    done.into_iter().chain(open.into_iter().map(|run| run.1)).collect()
}

impl Raster<'_> {
    /// The ink of one part, less what lies behind it and any that is plainly not its `own`.
    fn cut(&self, part: Rect, own: impl Iterator<Item = (u32, u32)>) -> GrayImage {
        let own: HashSet<(i64, i64)> = own.map(|(x, y)| (x.into(), y.into())).collect();
        let mut cut = GrayImage::from_fn(part.width() as u32, part.height() as u32, |x, y| {
            let (x, y) = (part.x0 as i64 + i64::from(x), part.y0 as i64 + i64::from(y));
            let around = (x - 1..=x + 1).cartesian_product(y - 1..=y + 1);
            let mut inked = around.filter(|&(x, y)| self.ink(x, y) >= INK.into()).peekable();
            let is_own = inked.peek().is_none() || inked.any(|pixel| own.contains(&pixel));
            Luma([if is_own { self.ink(x, y) as u8 } else { 0 }])
        });
        let behind = quantile(cut.iter().map(|&ink| ink.into()), 0.35) as u8;
        cut.iter_mut().for_each(|ink| *ink = ink.saturating_sub(behind));
        cut
    }

    /// Whether other ink lies just around a part, as the next dash of a curve does.
    fn is_crowded(&self, part: Rect, reach: f64) -> bool {
        let around = part.inset(reach).round();
        let pixels = (around.x0 as i64..around.x1 as i64)
            .cartesian_product(around.y0 as i64..around.y1 as i64);
        let mut outside = pixels.filter(|&(x, y)| !part.contains((x as f64, y as f64)));
        outside.any(|(x, y)| self.ink(x, y) >= 1.5 * f64::from(INK))
    }

    fn phrase(&self, blobs: &[Blob], upright: bool) -> Option<Phrase> {
        let all = blobs.iter().map(|blob| blob.bounds).reduce(|a, b| a.union(b))?;
        let own = || blobs.iter().map(|blob| facing(blob.bounds, upright));
        let tall = || own().filter(|letter| letter.height() > 0.45 * facing(all, upright).height());
        let baseline = quantile(tall().map(|letter| letter.y1), 0.35);
        let height = baseline - quantile(tall().map(|letter| letter.y0), 0.2);
        let (part, pixels) =
            (all.inset(2.0), || blobs.iter().flat_map(|blob| &blob.pixels).copied());
        let cut = self.cut(part, pixels());
        // Letters stand on one line, and the dashes of a curve do not.
        let is_astray = |letter: &Rect| !(-0.15..0.4).contains(&((letter.y1 - baseline) / height));
        let is_flat = |letter: &Rect| {
            letter.height() < 0.45 * height && letter.width() > 1.4 * letter.height()
        };
        let is_ragged = 3 * tall().filter(is_astray).count() > tall().count()
            || 2 * own().filter(is_flat).count() > blobs.len()
            || facing(all, upright).height() > 1.9 * height
            || (blobs.len() <= 3 && self.is_crowded(all, 0.3 * height));
        let (cut, origin) =
            (if upright { cut } else { imageops::rotate90(&cut) }, facing(part, upright).origin());
        // A decimal point may be too faint to be a blob.
        let has_point = |(a, b): (Rect, Rect)| {
            let columns =
                (a.x1 - origin.x) as u32 + 1..((b.x0 - origin.x) as u32).saturating_sub(1);
            let rows = (baseline - origin.y - 0.6 * height) as u32..(baseline - origin.y) as u32;
            let mut inks =
                columns.cartesian_product(rows).filter_map(|(x, y)| cut.get_pixel_checked(x, y));
            b.x0 - a.x1 > 0.3 * height && inks.any(|ink| ink.0[0] > INK / 2)
        };
        let point =
            tall().tuple_windows().positions(has_point).exactly_one().ok().map(|place| place + 1);
        (height >= 4.0).then(|| Phrase {
            letters: blobs.iter().map(|blob| blob.bounds).collect(),
            bounds: if upright { Rect { y0: baseline - height, y1: baseline, ..all } } else { all },
            is_spaced: blobs.len() > 3
                && own().tuple_windows().any(|(a, b)| b.x0 - a.x1 > 0.22 * height),
            point,
            is_ragged,
            upright,
            cut,
            baseline: baseline - origin.y,
            height,
            colour: self.colour(pixels()),
        })
    }

    /// Everything that looks like text, level or running upwards.
    pub fn phrases(&self) -> Vec<Phrase> {
        let blobs = blobs(&self.ink);
        let is_letter_shaped =
            |own: &Rect| own.height() >= 5.0 && (0.4..1.1).contains(&(own.width() / own.height()));
        let usual = quantile(
            blobs.iter().map(|blob| blob.bounds).filter(is_letter_shaped).map(|own| own.height()),
            0.7,
        );
        let is_letter = |blob: &Blob| {
            blob.bounds.height() < 3.0 * usual && blob.pixels.len() as f64 > usual * usual / 150.0
        };
        let letters = blobs.into_iter().filter(is_letter).collect_vec();
        let words =
            runs(letters.clone(), usual, 0.5, true).into_iter().filter(|run| run.len() >= 4);
        let in_words: HashSet<_> = words.flatten().map(|blob| blob.pixels[0]).collect();
        let is_title = |run: &Vec<Blob>| {
            if 2 * run.iter().filter(|blob| in_words.contains(&blob.pixels[0])).count() > run.len()
            {
                return false;
            }
            let gaps = run.iter().tuple_windows().map(|(a, b)| a.bounds.y0 - b.bounds.y1);
            let widths = run.iter().map(|blob| blob.bounds.width() / blob.bounds.height());
            let is_close = quantile(gaps, 0.5) < 0.3 * usual;
            // A number on its side has as few as two digits, each wider than it is tall.
            let large =
                || run.iter().map(|blob| blob.bounds).filter(|own| own.width() > 0.5 * usual);
            let is_lying = |own: Rect| {
                own.width() > 1.1 * own.height()
                    && own.height() < 0.9 * usual
                    && own.width() < 1.4 * usual
            };
            let lying = large().filter(|&own| is_lying(own)).count();
            let is_number = lying >= 2
                && lying + 1 >= large().count()
                && large().any(|own| own.height() > 0.4 * usual);
            is_number || (run.len() >= 5 && is_close && quantile(widths, 0.5) > 1.0)
        };
        let (titles, rest): (Vec<_>, Vec<_>) =
            runs(letters, usual, 0.85, false).into_iter().partition(is_title);
        let level = rest.into_iter().flatten().filter(|blob| !blob.is_line(usual)).collect();
        let trimmed = |mut run: Vec<Blob>| {
            let tallest = run
                .iter()
                .map(|blob| blob.bounds)
                .max_by(|a, b| a.height().total_cmp(&b.height()))?;
            let is_tick = |own: Rect| {
                own.height() < 0.3 * tallest.height()
                    && (own.center().y - tallest.center().y).abs() < 0.25 * tallest.height()
            };
            while run.pop_if(|blob| is_tick(blob.bounds)).is_some() {}
            self.phrase(&run, true).filter(|phrase| phrase.height >= 0.5 * usual)
        };
        let level = runs(level, usual, 0.85, true).into_iter().filter_map(trimmed);
        let place = |phrase: &Phrase| ((phrase.bounds.y1 / usual) as i64, phrase.bounds.x0 as i64);
        level
            .sorted_by_key(place)
            .chain(titles.iter().filter_map(|run| self.phrase(run, false)))
            .collect()
    }
}
