//! Survival figures in PDFs and images, read into curves, numbers at risk and patients.
//!
//! Internal to Equipoise: only the `equipoise` crate is a public interface.

mod checks;
mod curve;
pub mod layout;
pub mod limits;
mod overlay;
mod panel;
mod pen;
mod rank;
mod raster;
pub mod result;
mod source;
mod survey;
mod text;
mod vector;

pub use overlay::COLOURS;
pub use raster::TesseractError;

use equipoise_numerics::monte_carlo::{Cancelled, Watcher};
use equipoise_trial::Problem;
use itertools::Itertools;
use layout::{FIGURE_FORMAT, Layout};
use panel::Reading;
use result::Digitised;
use source::{Sheet, Source};
use survey::Sighting;

/// How to get Tesseract, or do without it.
pub const WITHOUT_TESSERACT: &str = "Install it (`apt install tesseract-ocr`, or `brew install \
    tesseract`), or give the axes in a figure file with --corrections.";

/// What to do about a curve that was not found.
pub const WITHOUT_CURVE: &str =
    "If there is one, give its axes in a figure file with --corrections.";

/// Why no curves were read.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Input(#[from] Problem),
    /// A fault in the figure file.
    #[error(transparent)]
    Correction(Problem),
    #[error(
        "no survival curve was found: there are no labelled axes on which steps fall from 100%, or \
        rise from 0, at time 0"
    )]
    NoCurve,
    #[error(transparent)]
    Tesseract(#[from] TesseractError),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// A, B, and after Z, AA.
fn letters(place: usize) -> String {
    let last = char::from(b'A' + (place % 26) as u8);
    (place / 26).checked_sub(1).map_or(String::new(), letters) + &last.to_string()
}

/// The survival panels of one page, in reading order. `skipped` learns why a picture was not read.
fn discovered(
    sheet: &Sheet<'_>,
    skipped: &mut Option<(usize, TesseractError)>,
) -> Result<Vec<Reading>, Error> {
    let read = |sightings: Vec<Sighting>| -> Result<Vec<Reading>, Problem> {
        sightings
            .iter()
            .filter_map(|sighting| Reading::new(sheet, sighting, false).transpose())
            .collect()
    };
    let mut found = read(sheet.written())?;
    for part in sheet.unread(&found.iter().map(|panel| panel.layout.plot()).collect_vec()) {
        match sheet.recognised(part) {
            Ok(mut sightings) => {
                sightings.retain(|new| {
                    found.iter().all(|old| !old.layout.plot().contains(new.layout.plot().center()))
                });
                found.extend(read(sightings)?);
            }
            Err(Error::Tesseract(error)) => *skipped = Some((sheet.index + 1, error)),
            Err(other) => return Err(other),
        }
    }
    let rows =
        text::aligned(found, |panel| (panel.layout.plot().y1, panel.layout.plot().height() / 2.0));
    let in_order = |row: Vec<Reading>| {
        row.into_iter().sorted_by(|a, b| a.layout.plot().x0.total_cmp(&b.layout.plot().x0))
    };
    Ok(rows.into_iter().flat_map(in_order).collect())
}

fn corrected(source: &Source, layout: &Layout) -> Result<Vec<Reading>, Problem> {
    let read = |panel: &layout::PanelLayout| {
        let (plot, sheet) =
            (panel.plot(), source.sheet(panel.page.unwrap_or(1).saturating_sub(1))?);
        let extent = plot.inset((
            0.3 * plot.width(),
            0.1 * plot.height(),
            0.05 * plot.width(),
            0.5 * plot.height(),
        ));
        let stated = Sighting {
            layout: panel.clone(),
            inset: None,
            labels: Vec::new(),
            extent,
            doubts: Vec::new(),
        };
        Reading::new(&sheet, &stated, true)?.ok_or(Problem::value(
            format!(
                "panel {} has no curve that starts at time 0 from the top or from zero",
                panel.name
            ),
            "Check its axes, `area`, `percent` and colours.",
        ))
    };
    let each = layout.panels.iter().enumerate();
    each.map(|(place, panel)| read(panel).map_err(|problem| problem.at(format!("panel[{place}]"))))
        .collect()
}

/// Reads every survival panel of a PDF or an image or, with `corrections`, those that they state.
pub fn digitize(
    bytes: &[u8],
    corrections: Option<&Layout>,
    watcher: &dyn Watcher,
) -> Result<Digitised, Error> {
    let source = Source::open(bytes)?;
    let (mut readings, mut skipped, mut warnings) = (Vec::new(), None, Vec::new());
    if let Some(layout) = corrections {
        readings = corrected(&source, layout).map_err(Error::Correction)?;
    } else {
        watcher.begin(source.pages() as u64);
        watcher.count_in("pages");
        for index in 0..source.pages() {
            if watcher.cancelled() {
                return Err(Cancelled.into());
            }
            match source.sheet(index) {
                Ok(sheet) => readings.extend(discovered(&sheet, &mut skipped)?),
                Err(problem) if source.pages() == 1 => return Err(problem.into()),
                Err(problem) => {
                    warnings.push(format!("Page {} was not read: {}.", index + 1, problem.cause))
                }
            }
            watcher.advance(1);
            if readings.len() >= limits::PANELS && index + 1 < source.pages() {
                warnings.push(format!(
                    "The pages after {} were not read, as there are {} panels.",
                    index + 1,
                    readings.len()
                ));
                break;
            }
        }
        readings
            .iter_mut()
            .enumerate()
            .for_each(|(place, reading)| reading.layout.name = letters(place));
    }
    match (skipped, readings.is_empty()) {
        (Some((_, error)), true) => return Err(error.into()),
        (Some((page, error)), false) => warnings
            .push(format!("A picture on page {page} was not read: {error}. {WITHOUT_TESSERACT}")),
        (None, true) => return Err(Error::NoCurve),
        (None, false) => {}
    }
    let (layouts, panels, said): (_, _, Vec<_>) =
        readings.into_iter().map(Reading::finish).multiunzip();
    warnings.extend(said.concat());
    Ok(Digitised { panels, warnings, layout: Layout { format: FIGURE_FORMAT, panels: layouts } })
}
