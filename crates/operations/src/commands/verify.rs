//! `verify`.

use crate::input::Input;
use crate::operation::Request;
use crate::response::{Answer, Shown};
use crate::{Context, Error, find};
use equipoise_trial::{Problem, Source};
use equipoise_verify::{Case, Product, Verification, embedded_cases, embedded_data, kind_names};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use std::path::PathBuf;

/// A request to check this build against reference cases.
#[derive(Debug, Deserialize, JsonSchema, clap::Args)]
#[serde(deny_unknown_fields)]
pub struct Verify {
    /// Cases of your own, as JSON Lines, in place of those in the program.
    #[arg(long, value_name = "FILE")]
    cases: Option<Input>,
    /// Only the cases of these kinds, such as simon,cox.
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    #[serde(default)]
    kinds: Vec<String>,
}

/// This program, with the data of the cases.
struct Itself {
    context: Context,
    cases: Option<Input>,
}

impl Product for Itself {
    fn call(&self, operation: &str, request: Value) -> anyhow::Result<Value> {
        Ok(find(operation)?.call(request, &self.context)?.result().clone())
    }

    fn locate(&self, data: &str) -> PathBuf {
        self.cases.as_ref().map_or_else(|| data.into(), |file| file.beside(data))
    }

    fn read(&self, data: &str) -> anyhow::Result<Vec<u8>> {
        let mend = "Give its path from the folder of the cases.";
        Ok(self.context.read(&self.locate(data), equipoise_table::LARGEST_FILE, mend)?)
    }
}

impl Verify {
    fn chosen(&self, context: &Context) -> Result<Vec<Case>, Error> {
        let known: Vec<&str> = kind_names().collect();
        if let Some(kind) = self.kinds.iter().find(|own| !known.contains(&own.as_str())) {
            return Err(Problem::unknown("kind", kind, &known).at("--kinds").into());
        }
        let mut cases = match &self.cases {
            None => embedded_cases()?,
            Some(file) => {
                let (name, bytes) = file.bytes("the cases", context)?;
                equipoise_verify::read_cases(&name, &Source::decode(&name, &bytes)?.text)?
            }
        };
        cases.retain(|case| self.kinds.is_empty() || self.kinds.contains(&case.kind));
        if cases.is_empty() {
            return Err(Problem::new("--cases", "there is no case to check", "Give some.").into());
        }
        Ok(cases)
    }
}

impl Request for Verify {
    const NAME: &'static str = "verify";
    const SUMMARY: &'static str = "Check this installation against its reference cases";
    type Result = Verification;

    fn answer(self, context: &Context) -> Result<Answer<Verification>, Error> {
        let cases = self.chosen(context)?;
        let mut inner = context.clone().nested().alone();
        if self.cases.is_none() {
            inner = embedded_data().fold(inner, |own, (path, bytes)| own.with_file(path, bytes));
        }
        let cases_file = self.cases.as_ref().map(Input::name);
        let product = Itself { context: inner, cases: self.cases };
        let found = equipoise_verify::verify(
            cases,
            &product,
            context.today().to_string(),
            context.watcher(),
        );
        let result =
            Verification { cases_file, kinds: self.kinds, ..found.map_err(|_| Error::Cancelled)? };
        let document = equipoise_views::verification(&result, env!("CARGO_PKG_VERSION"));
        Ok(Answer { has_failed: result.failed > 0, ..Answer::new(result, Shown::Report(document)) })
    }
}
