//! The ink of a plot's lines, apart from the paper, bands and shading behind them.

use crate::layout::{PanelLayout, rectangle};
use crate::pen::{absorbed, angle, dot, strength};
use equipoise_pdf::Colour;
use image::RgbImage;
use itertools::Itertools;

/// A number for each pixel, column by column.
#[derive(Clone)]
pub struct Plane<T> {
    pub height: usize,
    pub cells: Vec<T>,
}

impl<T: Copy> Plane<T> {
    pub fn width(&self) -> usize {
        self.cells.len() / self.height
    }

    pub fn column(&self, x: usize) -> &[T] {
        &self.cells[x * self.height..][..self.height]
    }

    pub fn column_mut(&mut self, x: usize) -> &mut [T] {
        &mut self.cells[x * self.height..][..self.height]
    }

    pub fn map<U>(&self, each: impl Fn(usize, T) -> U) -> Plane<U> {
        Plane {
            height: self.height,
            cells: self.cells.iter().enumerate().map(|(i, &own)| each(i, own)).collect(),
        }
    }

    /// Each cell joined with those at some distances above, below and beside it, in turn.
    pub fn spread(
        mut self,
        distances: impl IntoIterator<Item = usize>,
        join: impl Fn(T, T, T) -> T,
    ) -> Self {
        let (width, height) = (self.width(), self.height);
        for far in distances {
            let old = self.clone();
            for x in 0..width {
                let [left, right] =
                    [x.saturating_sub(far), (x + far).min(width - 1)].map(|x| old.column(x));
                let across = old
                    .column(x)
                    .iter()
                    .zip(left)
                    .zip(right)
                    .map(|((&own, &a), &b)| join(a, own, b))
                    .collect_vec();
                for (y, cell) in self.column_mut(x).iter_mut().enumerate() {
                    *cell = join(
                        across[y.saturating_sub(far)],
                        across[y],
                        across[(y + far).min(height - 1)],
                    );
                }
            }
        }
        self
    }
}

/// A plot's pixels, and what lies behind each.
pub struct Field {
    pub pixels: Plane<Colour>,
    paper: Plane<Colour>,
    /// Where a rule was, which may have hidden a curve.
    pub erased: Plane<bool>,
    /// Where the words and the legend are.
    pub ignored: Plane<bool>,
}

impl Field {
    pub fn new(image: &RgbImage, panel: &PanelLayout) -> Self {
        let places = (0..image.width()).cartesian_product(0..image.height());
        let pixels = Plane {
            height: image.height() as usize,
            cells: places.map(|(x, y)| image.get_pixel(x, y).0).collect(),
        };
        // A closing removes whatever is dark and thinner than its window, here about 35 pixels.
        let each = |pick: fn(u8, u8) -> u8| {
            move |a: Colour, b: Colour, c: Colour| [0, 1, 2].map(|i| pick(pick(a[i], b[i]), c[i]))
        };
        let paper =
            pixels.clone().spread([1, 3, 4, 9], each(u8::max)).spread([1, 3, 4, 9], each(u8::min));
        let mut ignored = pixels.map(|_, _| false);
        for part in panel.ignore.iter().map(|&part| rectangle(part)) {
            let rows = part.y0 as usize..(part.y1.ceil() as usize).min(pixels.height);
            let columns = part.x0 as usize..(part.x1.ceil() as usize).min(pixels.width());
            columns.cartesian_product(rows).for_each(|(x, y)| ignored.column_mut(x)[y] = true);
        }
        let mut field = Self { erased: pixels.map(|_, _| false), ignored, pixels, paper };
        field.ignore_guides(panel);
        field.erase_rules(panel);
        field
    }

    fn erase(&mut self, place: usize) {
        (self.pixels.cells[place], self.erased.cells[place]) = (self.paper.cells[place], true);
    }

    /// What a pixel takes from the paper behind it.
    pub fn ink(&self, place: usize) -> [f32; 3] {
        let (own, paper) = (self.pixels.cells[place], self.paper.cells[place]);
        [0, 1, 2].map(|i| f32::from(paper[i].saturating_sub(own[i])))
    }

    /// Erases the grey lines that run the length of the plot: axes, frames and grids. Where a curve
    /// crosses one it is darker or coloured, or else the gap is too short to matter.
    fn erase_rules(&mut self, panel: &PanelLayout) {
        let (width, height) = (self.pixels.width(), self.pixels.height);
        let rows =
            (0..height).map(|y| ((0..width).map(|x| x * height + y).collect_vec(), panel.x.places));
        let columns =
            (0..width).map(|x| ((0..height).map(|y| x * height + y).collect_vec(), panel.y.places));
        let mut erased = Vec::new();
        for (line, ends) in rows.chain(columns) {
            let between = &line[(ends[0].min(ends[1]) as usize).min(line.len())
                ..(ends[0].max(ends[1]) as usize).min(line.len())];
            let inked = between
                .iter()
                .map(|&place| strength(self.ink(place)))
                .filter(|&own| own > 30.0)
                .collect_vec();
            if inked.len() * 100 > between.len() * 93 {
                let usual = crate::rank::median(inked.iter().map(|&own| own.into())) as f32;
                let is_rule = |place: &usize| {
                    strength(self.ink(*place)) < 1.2 * usual + 15.0
                        && angle(self.ink(*place), [1.0; 3]) < 12.0
                };
                erased.extend(line.into_iter().filter(is_rule));
            }
        }
        erased.into_iter().for_each(|place| self.erase(place));
    }

    /// Ignores dashed guides, such as those to the medians. A level one starts at time 0 where no
    /// curve can be yet, and upright ones hang from it.
    fn ignore_guides(&mut self, panel: &PanelLayout) {
        let (width, height) = (self.pixels.width(), self.pixels.height);
        let left = panel.x.place(0.0) as usize;
        // The pixels of a line up to its first long gap, if they are dashes from the start.
        let dashes = |line: Vec<usize>| {
            let is_grey = |place: &usize| {
                strength(self.ink(*place)) > 60.0 && angle(self.ink(*place), [1.0; 3]) < 12.0
            };
            let inked =
                line.iter().positions(|place| strength(self.ink(*place)) > 60.0).collect_vec();
            let end = *inked.chunk_by(|a, b| b - a < width / 35).next()?.last()?;
            let is_dashed = |part: &[usize]| {
                (0.25..0.9).contains(
                    &(part.iter().filter(|own| is_grey(own)).count() as f64 / part.len() as f64),
                )
            };
            line[..end]
                .get(..3 * (width / 22))?
                .chunks((width / 22).max(1))
                .all(is_dashed)
                .then(|| line[..=end].to_vec())
        };
        let mut guides = Vec::new();
        for y in height / 4..height {
            let Some(level) = dashes((left..width).map(|x| x * height + y).collect()) else {
                continue;
            };
            let hanging =
                level.iter().filter_map(|&place| dashes((place..place - y + height).collect()));
            guides.extend(hanging.flatten().chain(level.iter().copied()));
        }
        let mut found = self.pixels.map(|_, _| false);
        guides.into_iter().for_each(|place| found.cells[place] = true);
        self.ignored = found
            .spread([2], |a, b, c| a || b || c)
            .map(|place, own| own || self.ignored.cells[place]);
    }

    /// For each of some colours, how fully it covers each pixel. A pixel is shared among the
    /// colours nearest to it in hue.
    pub fn cover(&self, colours: &[Colour]) -> Vec<Plane<f32>> {
        let mut planes = vec![self.pixels.map(|_, _| 0.0); colours.len()];
        for (place, &paper) in
            self.paper.cells.iter().enumerate().filter(|own| strength(self.ink(own.0)) > 20.0)
        {
            let (ink, behind) = (self.ink(place), absorbed(paper));
            let full =
                |&colour: &Colour| [0, 1, 2].map(|i| (absorbed(colour)[i] - behind[i]).max(0.0));
            let angles = colours.iter().map(|colour| angle(ink, full(colour))).collect_vec();
            let nearest = angles.iter().copied().fold(f32::MAX, f32::min);
            for ((plane, full), off) in planes.iter_mut().zip(colours.iter().map(full)).zip(angles)
            {
                let share = (1.0 - (off - nearest) / 8.0).max(0.0) * (-(off / 28.0).powi(4)).exp();
                plane.cells[place] =
                    share * (dot(ink, full) / dot(full, full).max(2500.0)).min(1.0);
            }
        }
        planes
    }
}
