//! Which model to use, and within what limits: from flags, then the environment, then a file.

use crate::{Environment, Error};
use clap::{Args, Command, FromArgMatches};
use equipoise_trial::{Source, some_case, stored};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::io::Read;
use std::path::{Path, PathBuf};

const FORMAT: u32 = 1;
/// In bytes.
const LARGEST_FILE: u64 = 1 << 20;

/// The protocol that a server speaks.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Api {
    /// Chat completions, as in llama.cpp, Ollama, vLLM and most hosts.
    Openai,
    /// Anthropic's messages.
    Anthropic,
}

/// The language model. What is left out comes from the environment, and then the config file.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema, Args)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "ModelSettings")]
#[command(next_help_heading = "Language model")]
#[group(id = "model-settings")]
pub struct Settings {
    /// The model's name on its server, or "none". Without one, nothing goes to the network.
    #[arg(id = "model", long, value_name = "NAME")]
    pub name: Option<String>,
    /// The server, such as http://localhost:8080/v1. Its key goes in EQUIPOISE_MODEL_KEY.
    #[arg(id = "model-url", long, value_name = "URL")]
    pub url: Option<String>,
    /// The server's protocol. Without a URL, the server is OpenAI's or Anthropic's own.
    #[arg(id = "model-api", long, value_name = "API")]
    #[serde(deserialize_with = "some_case")]
    pub api: Option<Api>,
    /// The tokens that the model can hold at once; 32000 by default.
    #[arg(id = "model-context", long, value_name = "TOKENS")]
    pub context: Option<u32>,
    /// The most tokens in one reply; by default a quarter of the context, up to 8000.
    #[arg(id = "model-reply-tokens", long, value_name = "TOKENS")]
    pub reply_tokens: Option<u32>,
    /// The sampling temperature; by default 0, or the model's own at OpenAI and Anthropic.
    #[arg(id = "model-temperature", long, value_name = "T")]
    pub temperature: Option<f64>,
    /// The seconds to wait for one reply; 300 by default.
    #[arg(id = "model-timeout", long, value_name = "SECONDS")]
    pub timeout: Option<f64>,
    /// How often a failed request is sent again; 3 by default.
    #[arg(id = "model-retries", long, value_name = "N")]
    pub retries: Option<u32>,
    /// The most requests in a minute.
    #[arg(id = "model-rate", long, value_name = "N")]
    pub rate: Option<f64>,
    /// The price of a million tokens that are sent, in any currency.
    #[arg(id = "model-input-price", long, value_name = "PRICE")]
    pub input_price: Option<f64>,
    /// The price of a million tokens of reply.
    #[arg(id = "model-output-price", long, value_name = "PRICE")]
    pub output_price: Option<f64>,
    /// The most that this run may cost, at those prices.
    #[arg(id = "model-max-cost", long, value_name = "COST")]
    pub max_cost: Option<f64>,
    /// The most tokens that this run may send and receive.
    #[arg(id = "model-max-tokens", long, value_name = "TOKENS")]
    pub max_tokens: Option<u64>,
    /// The folder that keeps replies, or "none"; by default it is in the user's cache.
    #[arg(id = "model-cache", long, value_name = "DIR")]
    pub cache: Option<PathBuf>,
    /// A config file with a [model] table; by default ~/.config/equipoise/config.toml.
    #[arg(id = "model-config", long, value_name = "FILE")]
    pub config: Option<PathBuf>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ConfigFile {
    #[serde(rename = "format")]
    _format: u32,
    #[serde(default)]
    model: Settings,
}

/// A file's text: UTF-8, or whatever its byte-order mark says.
fn text_of(path: &Path) -> std::io::Result<String> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(LARGEST_FILE + 1).read_to_end(&mut bytes)?;
    match Source::decode("config", &bytes) {
        _ if bytes.len() as u64 > LARGEST_FILE => Err(std::io::Error::other("it is over 1 MiB")),
        Ok(source) => Ok(source.without_slips::<ConfigFile>().text),
        Err(_) => Err(std::io::Error::other("it is not UTF-8 text")),
    }
}

impl Settings {
    fn or(self, other: Self) -> Self {
        Self {
            name: self.name.or(other.name),
            url: self.url.or(other.url),
            api: self.api.or(other.api),
            context: self.context.or(other.context),
            reply_tokens: self.reply_tokens.or(other.reply_tokens),
            temperature: self.temperature.or(other.temperature),
            timeout: self.timeout.or(other.timeout),
            retries: self.retries.or(other.retries),
            rate: self.rate.or(other.rate),
            input_price: self.input_price.or(other.input_price),
            output_price: self.output_price.or(other.output_price),
            max_cost: self.max_cost.or(other.max_cost),
            max_tokens: self.max_tokens.or(other.max_tokens),
            cache: self.cache.or(other.cache),
            config: self.config.or(other.config),
        }
    }

    /// Each flag's variable is its name in capitals after `EQUIPOISE_`, and is read as the flag is.
    fn of_environment(environment: &Environment) -> Result<Self, Error> {
        let command = Self::augment_args(Command::new("equipoise").no_binary_name(true));
        let mut flags = command.get_arguments().filter_map(|flag| flag.get_long());
        flags.try_fold(Self::default(), |settings, flag| {
            let variable = format!("EQUIPOISE_{}", flag.to_uppercase().replace('-', "_"));
            let Some(value) = environment.get(&variable) else { return Ok(settings) };
            let matches = command.clone().try_get_matches_from([format!("--{flag}={value}")]);
            let own =
                matches.and_then(|matches| Self::from_arg_matches(&matches)).map_err(|_| {
                    let mend = format!("Give it a value that --{flag} takes.");
                    Error::setting(variable, "this value cannot be read", &mend)
                })?;
            Ok(settings.or(own))
        })
    }

    /// A message gives the line's number and never its text, which may hold a key.
    fn of_file(path: &Path) -> Result<Self, Error> {
        let text = text_of(path)
            .map_err(|error| Error::setting(path.display(), error, "Name a UTF-8 config file."))?;
        let table = text.parse::<toml::Table>().ok();
        if let Some(stated) = table.and_then(|own| own.get("format")?.as_integer()) {
            stored::check_format("it", stated as u32, FORMAT)
                .map_err(|own| Error::setting(path.display(), own.cause, &own.mend))?;
        }
        let file: ConfigFile = toml::from_str(&text).map_err(|error| {
            let before = text.get(..error.span().map_or(0, |span| span.start)).unwrap_or_default();
            let place = format!("{}, line {}", path.display(), before.split('\n').count());
            let cause = match error.message().split_once(", expected ") {
                Some((found, wanted)) if !found.starts_with("unknown field") => {
                    format!("expected {wanted}")
                }
                _ => error.message().to_owned(),
            };
            let mend = "Write format = 1, then a [model] table of settings. The server's key goes \
                        in EQUIPOISE_MODEL_KEY, never in this file.";
            Error::setting(place, cause, mend)
        })?;
        let beside =
            |own: PathBuf| if is_none(&own) { own } else { path.with_file_name("").join(own) };
        Ok(Self { cache: file.model.cache.clone().map(beside), ..file.model })
    }

    /// These settings, filled in from the environment and then the config file.
    pub(crate) fn completed(&self, environment: &Environment) -> Result<Self, Error> {
        let settings = self.clone().or(Self::of_environment(environment)?);
        let usual = environment.folder("XDG_CONFIG_HOME", "APPDATA", ".config");
        let usual = usual.map(|folder| folder.join("config.toml")).filter(|path| path.is_file());
        let file =
            settings.config.clone().or(usual).map(|path| Self::of_file(&path)).transpose()?;
        Ok(settings.or(file.unwrap_or_default()))
    }
}

/// Whether a setting turns off what another source turned on.
pub(crate) fn is_none(setting: impl AsRef<std::ffi::OsStr>) -> bool {
    setting.as_ref().eq_ignore_ascii_case("none")
}
