//! The curves as they were read, over a faded copy of the original.

use crate::curve::Curve;
use crate::layout::PanelLayout;
use crate::result::Overlay;
use crate::source::Sheet;
use equipoise_pdf::{Colour, Point, Rect};
use equipoise_trial::Problem;
use image::codecs::png::PngEncoder;
use image::{Rgb, RgbImage};
use itertools::Itertools;

const WIDTH: f64 = 1100.0;
/// The colour of each arm's line in turn, and its name.
pub const COLOURS: [(Colour, &str); 5] = [
    ([200, 0, 160], "magenta"),
    ([0, 90, 220], "blue"),
    ([0, 130, 40], "green"),
    ([215, 85, 0], "orange"),
    ([0, 0, 0], "black"),
];

fn draw(image: &mut RgbImage, from: Point, to: Point, colour: Colour) {
    let steps = from.distance(to).ceil().clamp(1.0, 4.0 * WIDTH) as u32;
    for point in (0..=steps).map(|step| from.lerp(to, f64::from(step) / f64::from(steps))) {
        for (x, y) in [-0.5, 0.5].into_iter().cartesian_product([-0.5, 0.5]) {
            if let Some(pixel) =
                image.get_pixel_mut_checked((point.x + x) as u32, (point.y + y) as u32)
            {
                *pixel = Rgb(colour);
            }
        }
    }
}

/// A picture of the panel. A cross marks each end of the axes.
pub fn overlay(
    sheet: &Sheet<'_>,
    panel: &PanelLayout,
    extent: Rect,
    curves: &[Curve],
) -> Result<Overlay, Problem> {
    let (mut image, to_pixels) = sheet.view(extent, WIDTH / extent.size().max_side())?;
    // Few levels keep the file small.
    image.iter_mut().for_each(|part| *part = 255 - (255 - *part) / 16 * 7);
    for (curve, (colour, _)) in curves.iter().zip(COLOURS.into_iter().cycle()) {
        let points = curve.strand.points.iter().map(|&point| to_pixels * point);
        points.tuple_windows().for_each(|(from, to)| draw(&mut image, from, to, colour));
    }
    for (x, y) in [(0, 0), (1, 0), (0, 1)] {
        let end = to_pixels * Point::new(panel.x.places[x], panel.y.places[y]);
        for arm in [(6.0, 6.0), (6.0, -6.0)] {
            draw(&mut image, end - arm, end + arm, [220, 0, 0]);
        }
    }
    let mut png = Vec::new();
    image
        .write_with_encoder(PngEncoder::new(&mut png))
        .map_err(|error| Problem::value(error.to_string(), "Crop the figure."))?;
    let ends = [0, 1].map(|own| to_pixels * Point::new(panel.x.places[own], panel.y.places[own]));
    let size = [image.width(), image.height()];
    Ok(Overlay { png, size, x: ends.map(|own| own.x), y: ends.map(|own| own.y) })
}
