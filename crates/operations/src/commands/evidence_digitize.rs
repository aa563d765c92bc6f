//! `evidence digitize`.

use crate::input::Input;
use crate::operation::Request;
use crate::response::{Answer, File, Shown};
use crate::{Context, Error, seal};
use equipoise_figures::layout::Layout;
use equipoise_figures::result::Digitised;
use equipoise_figures::{Error as Unread, WITHOUT_CURVE, WITHOUT_TESSERACT, digitize, limits};
use equipoise_trial::Problem;
use schemars::JsonSchema;
use serde::Deserialize;
use std::path::PathBuf;

/// A request to read survival curves from a figure.
#[derive(Debug, Deserialize, JsonSchema, clap::Args)]
#[serde(deny_unknown_fields)]
pub struct EvidenceDigitize {
    /// A PDF, which may be a whole paper, or a PNG or JPEG.
    figure: PathBuf,
    /// The figure.toml of an earlier run, as you corrected it.
    #[arg(long, value_name = "FILE")]
    corrections: Option<Input>,
}

impl Request for EvidenceDigitize {
    const NAME: &'static str = "evidence_digitize";
    const SUMMARY: &'static str =
        "Read the survival curves of a PDF or an image, and rebuild patients";
    type Result = Digitised;

    fn answer(self, context: &Context) -> Result<Answer<Digitised>, Error> {
        let source = self
            .corrections
            .map(|file| file.source::<equipoise_figures::layout::Layout>("figure", context))
            .transpose()?;
        let layout = source.as_ref().map(Layout::read).transpose()?;
        let name = self.figure.display().to_string();
        let bytes = context.read(&self.figure, limits::LARGEST_FILE, "Check the path.")?;
        let named = |cause: String, mend: &str| {
            Error::from(Problem::value(format!("{name}: {cause}"), mend))
        };
        let blame = |error| match (error, &source) {
            (Unread::Correction(problem), Some(source)) => source.locate(problem).into(),
            (Unread::Input(own) | Unread::Correction(own), _) => named(own.cause, &own.mend),
            (error @ Unread::NoCurve, _) => named(error.to_string(), WITHOUT_CURVE),
            (Unread::Tesseract(error), _) => named(error.to_string(), WITHOUT_TESSERACT),
            (Unread::Cancelled(_), _) => Error::Cancelled,
        };
        let result = digitize(&bytes, layout.as_ref(), context.watcher()).map_err(blame)?;
        let tables = result.tables().map_err(Error::failed)?;
        let mut files = Vec::from(tables.map(|(name, bytes)| File::new(name, bytes)));
        let overlays = result.panels.iter().zip(1..);
        files.extend(overlays.map(|(panel, place)| {
            File::new(format!("overlay-{place}.png"), panel.overlay.png.clone())
        }));
        // The user's own file stays as it is.
        if source.is_none() {
            let text = seal::sealed(&result.layout.text().map_err(Error::failed)?);
            files.push(File { editable: true, ..File::new("figure.toml", text) });
        }
        let shown = Shown::Report(equipoise_views::digitised(&result, &name));
        Ok(Answer {
            files,
            source,
            warnings: result.warnings.clone(),
            ..Answer::new(result, shown)
        })
    }
}
