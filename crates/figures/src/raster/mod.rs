//! A figure as pixels: its words are recognised, and its curves traced.

mod digits;
mod field;
mod hues;
mod letters;
mod ocr;
mod path;
mod readings;
mod skew;
mod trace;

use crate::rank::median;
pub use ocr::{Tesseract, TesseractError};
pub use skew::straightened;
pub use trace::strands;

use crate::pen::Pen;
use crate::survey::{Canvas, Side, Way};
use crate::text::Word;
use equipoise_pdf::{Colour, Rect};
use image::{GrayImage, Luma, RgbImage};
use itertools::Itertools;

/// The ink that makes a letter or a line, of 255. Bands and pale grids have less.
const INK: u8 = 80;

/// A picture, and how much ink each pixel has.
pub struct Raster<'a> {
    image: &'a RgbImage,
    ink: GrayImage,
}

impl<'a> Raster<'a> {
    pub fn new(image: &'a RgbImage) -> Self {
        let least = |pixel: &image::Rgb<u8>| pixel.0.into_iter().min().unwrap_or(0);
        let paper =
            crate::rank::quantile(image.pixels().step_by(97).map(|pixel| least(pixel).into()), 0.8)
                as u8;
        let ink = GrayImage::from_fn(image.width(), image.height(), |x, y| {
            Luma([paper.saturating_sub(least(image.get_pixel(x, y)))])
        });
        Self { image, ink }
    }

    fn ink(&self, x: i64, y: i64) -> f64 {
        let place = u32::try_from(x).ok().zip(u32::try_from(y).ok());
        place.and_then(|(x, y)| self.ink.get_pixel_checked(x, y)).map_or(0.0, |ink| ink.0[0].into())
    }

    /// The colour of the fullest quarter of some pixels.
    fn colour(&self, pixels: impl Iterator<Item = (u32, u32)>) -> Colour {
        let colours =
            pixels.filter_map(|(x, y)| self.image.get_pixel_checked(x, y)).map(|pixel| pixel.0);
        fullest(colours.collect())
    }
}

fn fullest(mut colours: Vec<Colour>) -> Colour {
    colours.sort_by_key(|colour| colour.iter().map(|&part| u32::from(part)).sum::<u32>());
    colours.truncate(colours.len().div_ceil(4));
    [0, 1, 2].map(|part| median(colours.iter().map(|colour| colour[part].into())) as u8)
}

impl Canvas for Raster<'_> {
    fn tick(&self, label: &Word, way: Way) -> Option<f64> {
        let (label, height) = (label.bounds, label.height());
        let middle = if way == Way::Across { label.center().x } else { label.center().y };
        let ink = |along: i64, away: i64| match way {
            Way::Across => self.ink(along, label.y0 as i64 - away),
            Way::Up => self.ink(label.x1 as i64 + away, along),
        };
        let span = (middle - 0.7 * height) as i64..=(middle + 0.7 * height) as i64 + 1;
        // Each slice across the tick has one narrow peak.
        let slice = |away: i64| {
            let profile =
                span.clone().map(|along| (along as f64 + 0.5, ink(along, away))).collect_vec();
            let (floor, top) = (
                median(profile.iter().map(|own| own.1)),
                profile.iter().map(|own| own.1).fold(0.0, f64::max),
            );
            let peaks = profile
                .split(|own| own.1 < floor + 0.25 * (top - floor))
                .filter(|peak| !peak.is_empty());
            let centre = |peak: &[(f64, f64)]| {
                peak.iter().map(|own| own.0 * (own.1 - floor)).sum::<f64>()
                    / peak.iter().map(|own| own.1 - floor).sum::<f64>()
            };
            let narrow =
                peaks.filter(|peak| top - floor > 18.0 && peak.len() as f64 <= 0.4 * height + 2.0);
            narrow.map(centre).min_by(|a, b| (a - middle).abs().total_cmp(&(b - middle).abs()))
        };
        let slices = (2..(3.0 * height) as i64).map(slice).tuple_windows();
        slices
            .filter_map(|(a, b)| a.zip(b))
            .find(|(a, b)| (a - b).abs() < 0.4)
            .map(|(a, b)| a.midpoint(b))
    }

    fn key(&self, phrase: Rect, side: Side) -> Option<(Pen, Rect)> {
        let height = phrase.height();
        let x = |away: i64| match side {
            Side::Before => (phrase.x0 - 0.15 * height) as i64 - 1 - away,
            Side::After => (phrase.x1 + 0.15 * height) as i64 + 1 + away,
        };
        let reach = (9.0 * height) as i64;
        let near = |y: i64| (0..reach / 2).map(move |away| self.ink(x(away), y));
        let rows = (phrase.y0 + 0.15 * height) as i64..=(phrase.y1 - 0.05 * height) as i64;
        let y = rows.max_by_key(|&y| near(y).sum::<f64>() as i64)?;
        let top = near(y).fold(0.0, f64::max);
        let is_ink = |away: &i64| self.ink(x(*away), y) >= (0.55 * top).max(0.75 * f64::from(INK));
        let inked = (0..reach).filter(is_ink).collect_vec();
        let own = inked.chunk_by(|a, b| ((b - a) as f64) < 0.9 * height).next()?;
        let (first, last) = (*own.first()?, *own.last()?);
        let width = (last - first + 1) as f64;
        // A line is blank or pale above and below, but for a censoring mark. Letters are not.
        let aside = (0.4 * height).ceil() as i64;
        let is_thin = |away: &&i64| {
            self.ink(x(**away), y - aside).max(self.ink(x(**away), y + aside)) < 0.6 * top
        };
        let is_key = (1.2 * height..8.0 * height).contains(&width)
            && (first as f64) < 2.2 * height
            && 3 * own.iter().filter(is_thin).count() > 2 * own.len();
        let pen = Pen {
            colour: self.colour(own.iter().map(|&away| (x(away) as u32, y as u32))),
            inked: own.len() as f64 / width,
        };
        let bounds = Rect::new(x(first) as f64, y as f64, x(last) as f64, y as f64).abs();
        is_key.then(|| (pen, bounds.inset((0.0, 0.0, 1.0, 1.0))))
    }

    fn grain(&self) -> f64 {
        0.6
    }
}
