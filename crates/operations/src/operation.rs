//! One row of the table: a typed request, with its types erased for the doors.

use crate::envelope::result_schema;
use crate::response::Answer;
use crate::{Context, Error, Response};
use clap::{ArgMatches, Command};
use equipoise_trial::Problem;
use schemars::JsonSchema;
use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

/// A typed request. Its fields are at once the command's flags and the JSON request's keys.
pub(crate) trait Request: DeserializeOwned + JsonSchema + clap::Args + Send {
    const NAME: &'static str;
    /// One line on what it does.
    const SUMMARY: &'static str;
    /// Whether a server may offer it. One that runs a caller's own command or code is not offered.
    const IS_SERVED: bool = true;
    /// Whether the folder for its files is a key of its request, `out`.
    const READS_ITS_FOLDER: bool = false;
    type Result: Serialize + JsonSchema;

    fn answer(self, context: &Context) -> Result<Answer<Self::Result>, Error>;
}

/// Reads the keys that a request has left, so that an unknown one is an error and a bad value names
/// its key.
pub(crate) fn remaining_keys<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    from: D,
) -> Result<T, D::Error> {
    let rest = Value::Object(serde_json::Map::deserialize(from)?);
    serde_path_to_error::deserialize(rest).map_err(|error| match error.inner().to_string() {
        unknown if unknown.starts_with("unknown") => D::Error::custom(unknown),
        _ => D::Error::custom(error),
    })
}

/// Something that Equipoise can do.
pub struct Operation {
    pub(crate) name: &'static str,
    pub(crate) summary: &'static str,
    pub(crate) is_served: bool,
    pub(crate) reads_its_folder: bool,
    request_schema: fn() -> Value,
    result_schema: fn() -> Value,
    pub(crate) arguments: fn(Command) -> Command,
    from_json: fn(Value, &Context) -> Result<Response, Error>,
    pub(crate) from_arguments: fn(&ArgMatches, &Context) -> Result<Response, Error>,
}

fn respond<R: Request>(request: R, context: &Context) -> Result<Response, Error> {
    context.install(|| Response::new(R::NAME, request.answer(context)?))
}

impl Operation {
    pub(crate) const fn of<R: Request>() -> Self {
        Self {
            name: R::NAME,
            summary: R::SUMMARY,
            is_served: R::IS_SERVED,
            reads_its_folder: R::READS_ITS_FOLDER,
            request_schema: || schemars::schema_for!(R).to_value(),
            result_schema: result_schema::<R::Result>,
            arguments: R::augment_args,
            from_json: |json, context| {
                let request = serde_path_to_error::deserialize(json).map_err(|error| {
                    Problem::from_serde(&error.inner().to_string())
                        .at(error.path().to_string().trim_matches('.'))
                });
                respond::<R>(request?, context)
            },
            from_arguments: |matches, context| {
                let request = R::from_arg_matches(matches).map_err(Error::failed);
                respond(request?, context)
            },
        }
    }

    /// The name of its command, with `_` between its words.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// One line on what it does.
    pub fn summary(&self) -> &'static str {
        self.summary
    }

    /// The JSON Schema of its request.
    pub fn request_schema(&self) -> Value {
        (self.request_schema)()
    }

    /// Its request's schema, without the keys that are of no use where there is no store, network or model.
    pub(crate) fn confined_schema(&self) -> Value {
        let mut schema = self.request_schema();
        for (table, key) in [("$defs", "ModelSettings"), ("$defs", "Api")] {
            schema.get_mut(table).and_then(|own| own.as_object_mut()?.shift_remove(key));
        }
        for key in ["model", "store", "online", "offline", "no_team", "risk_model"] {
            schema["properties"].as_object_mut().and_then(|own| own.shift_remove(key));
        }
        schema
    }

    /// The JSON Schema of its result.
    pub fn result_schema(&self) -> Value {
        (self.result_schema)()
    }

    /// Runs a JSON request.
    pub fn call(&self, request: Value, context: &Context) -> Result<Response, Error> {
        (self.from_json)(request, context)
    }
}
