//! `registry show`.

use crate::input::Input;
use crate::operation::{Request, remaining_keys};
use crate::record_input::{Lookup, Subject};
use crate::response::{Answer, File, Shown};
use crate::{Context, Error, seal};
use equipoise_registry::ShownRecord;
use schemars::JsonSchema;
use serde::Deserialize;

/// A request to read one registry record.
#[derive(Debug, Deserialize, JsonSchema, clap::Args)]
pub struct RegistryShow {
    /// A record as JSON, XML or CSV, a trial file, or an NCT number.
    record: Input,
    /// Print it as a trial file.
    #[arg(long)]
    #[serde(default)]
    as_trial: bool,
    #[command(flatten)]
    #[serde(flatten, deserialize_with = "remaining_keys")]
    lookup: Lookup,
}

impl Request for RegistryShow {
    const NAME: &'static str = "registry_show";
    const SUMMARY: &'static str =
        "Show a registry record and its criteria, or make it a trial file";
    type Result = ShownRecord;

    fn answer(self, context: &Context) -> Result<Answer<ShownRecord>, Error> {
        let Subject { record, source, among } = self.record.subject(&self.lookup, context)?;
        let text = match &source {
            Some(source) => source.text.clone(),
            None => record.trial_file()?,
        };
        let file = File { editable: true, ..File::new("trial.toml", seal::sealed(&text)) };
        let first =
            among.map(|file| format!("This is the first record of {file}. --id picks another."));
        let warnings = first.into_iter().chain(record.notes.clone()).collect();
        let result = ShownRecord::from(record);
        let shown = match self.as_trial {
            true => Shown::Verbatim(text),
            false => Shown::Report(equipoise_views::registry::record(&result)),
        };
        let files = source.is_none().then_some(file).into_iter().collect();
        Ok(Answer { source, warnings, files, ..Answer::new(result, shown) })
    }
}
