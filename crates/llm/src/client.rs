//! Asking a model: the cache first, then the caps, then the server.

use crate::chat::{Completion, Sampling};
use crate::endpoint::Endpoint;
use crate::error::clipped;
use crate::ledger::Ledger;
use crate::settings::is_none;
use crate::{Api, Chat, Environment, Error, Message, Reply, Settings, Usage};
use crate::{anthropic, openai, schema};
use equipoise_http::{Cache, Failure, Policy};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use std::sync::OnceLock;
use std::time::Duration;

/// The most tokens that a server's template adds to a request. Text has at most one for each byte.
const TEMPLATE_TOKENS: u64 = 1000;
/// The bytes in a token of text that is full of numbers.
const BYTES_IN_A_TOKEN: f64 = 2.5;

/// A model that the user named. Threads that share one share its caps and its rate limit.
#[derive(Debug)]
pub struct Client {
    endpoint: Endpoint,
    sampling: Sampling,
    context: u32,
    http: equipoise_http::Client,
    cache: Option<Cache>,
    ledger: Ledger,
    cache_fault: OnceLock<String>,
}

fn check(settings: &Settings) -> Result<(), Error> {
    let ranges = [
        ("context", settings.context.map(f64::from), 2048.0, 1e8),
        ("reply-tokens", settings.reply_tokens.map(f64::from), 1.0, 1e6),
        ("temperature", settings.temperature, 0.0, 2.0),
        ("timeout", settings.timeout, 0.01, 86_400.0),
        ("retries", settings.retries.map(f64::from), 0.0, 20.0),
        ("rate", settings.rate, 0.1, 1e6),
        ("input-price", settings.input_price, 0.0, 1e9),
        ("output-price", settings.output_price, 0.0, 1e9),
        ("max-cost", settings.max_cost, 0.0, 1e9),
    ];
    for (flag, value, least, most) in ranges {
        if let Some(value) = value.filter(|value| !(least..=most).contains(value)) {
            let (cause, mend) =
                (format!("{value} is out of range"), format!("Use {least} to {most}."));
            return Err(Error::setting(format!("--model-{flag}"), cause, &mend));
        }
    }
    let prices = [settings.input_price, settings.output_price];
    if prices.contains(&None) && (settings.max_cost.is_some() || prices != [None; 2]) {
        let flag = if prices[0].is_none() { "--model-input-price" } else { "--model-output-price" };
        let mend = "Give both prices for a million tokens, or cap the run with --model-max-tokens.";
        return Err(Error::setting(flag, "a cost cannot be counted without this price", mend));
    }
    Ok(())
}

/// The caps that hold where the user sets none.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    /// It holds only where prices are set.
    pub cost: Option<f64>,
    pub reply_tokens: u32,
}

impl Default for Allowance {
    fn default() -> Self {
        Self { cost: None, reply_tokens: 8000 }
    }
}

impl Client {
    /// The model that the settings, the environment or the config file name, if any does.
    /// Nothing is sent yet.
    pub fn new(settings: &Settings, environment: &Environment) -> Result<Option<Self>, Error> {
        Self::within(Allowance::default(), settings, environment)
    }

    /// The same, for a job with an allowance of its own.
    pub fn within(
        allowance: Allowance,
        settings: &Settings,
        environment: &Environment,
    ) -> Result<Option<Self>, Error> {
        if settings.name.as_ref().is_some_and(is_none) {
            return Ok(None);
        }
        let names_server = settings.url.is_some() || settings.api.is_some();
        let settings = settings.completed(environment)?;
        let Some(model) = settings.name.clone().filter(|name| !is_none(name)) else {
            let fault = Error::setting("--model", "no model is named", "Add --model NAME.");
            return if names_server { Err(fault) } else { Ok(None) };
        };
        check(&settings)?;
        let endpoint = Endpoint::new(&settings, environment)?;
        let context = settings.context.unwrap_or(32_000);
        let reply_tokens =
            settings.reply_tokens.unwrap_or((context / 4).min(allowance.reply_tokens));
        if reply_tokens >= context {
            let cause = format!("this leaves nothing of a context of {context} tokens");
            return Err(Error::setting("--model-reply-tokens", cause, "Raise --model-context."));
        }
        let temperature = settings.temperature.or((!endpoint.is_makers()).then_some(0.0));
        let policy = Policy {
            timeout: Duration::from_secs_f64(settings.timeout.unwrap_or(300.0)),
            retries: settings.retries.unwrap_or(3),
            gap: Duration::from_secs_f64(settings.rate.map_or(0.0, |rate| 60.0 / rate)),
            ..Policy::default()
        };
        let usual = environment.folder("XDG_CACHE_HOME", "LOCALAPPDATA", ".cache");
        let cache = settings.cache.or(usual.map(|folder| folder.join("replies")));
        let prices = settings.input_price.zip(settings.output_price).map(Into::into);
        Ok(Some(Self {
            endpoint,
            sampling: Sampling { model, reply_tokens, temperature },
            context,
            http: equipoise_http::Client::new(policy),
            cache: cache.filter(|folder| !is_none(folder)).map(Cache::new),
            ledger: Ledger::new(prices, settings.max_cost.or(allowance.cost), settings.max_tokens),
            cache_fault: OnceLock::new(),
        }))
    }

    /// The tokens and cost so far.
    pub fn usage(&self) -> Usage {
        self.ledger.usage(&self.sampling.model)
    }

    /// Counts what an earlier run spent against the caps.
    pub fn resume(&self, spent: &Usage) {
        self.ledger.resume([spent.input_tokens, spent.output_tokens]);
    }

    /// Why replies are not being kept, if they should be.
    pub fn warning(&self) -> Option<&str> {
        self.cache_fault.get().map(String::as_str)
    }

    /// About how many bytes of prompt leave room for a reply.
    pub fn room(&self) -> usize {
        (f64::from(self.context - self.sampling.reply_tokens) * BYTES_IN_A_TOKEN) as usize
    }

    fn explained(&self, failure: &Failure) -> Error {
        let mut cause = format!("the model's server, {}, {failure}", self.endpoint.address);
        let mend = match failure {
            Failure::Status { status, body, .. } => {
                let said = clipped(&equipoise_http::message_in(body));
                cause.extend((!said.is_empty()).then(|| format!(": {said}")));
                let is_too_long = ["context", "too long"].iter().any(|own| body.contains(own));
                match status {
                    401 | 403 => "Put a valid key in EQUIPOISE_MODEL_KEY.",
                    400 | 413 if is_too_long => "Set --model-context to what the model can hold.",
                    429 => "Try later, or slow down with --model-rate.",
                    500.. => "Try later.",
                    _ => "Check --model, --model-url and --model-api.",
                }
            }
            Failure::TimedOut => "Raise --model-timeout.",
            _ => "Check --model-url, and that the server is running.",
        };
        Error::Server { cause, mend }
    }

    fn completion(&self, body: &str, chat: &Chat) -> Option<Completion> {
        let body = serde_json::from_str(body).ok()?;
        match self.endpoint.api {
            Api::Openai => openai::completion(&body),
            Api::Anthropic => anthropic::completion(&body, chat),
        }
    }

    /// The reply, and what it alone cost.
    pub(crate) fn complete(&self, chat: &Chat) -> Result<(Completion, Usage), Error> {
        let mut body = match self.endpoint.api {
            Api::Openai => openai::body(chat, &self.sampling, self.endpoint.is_makers()),
            Api::Anthropic => anthropic::body(chat, &self.sampling),
        };
        if let Some(temperature) = self.sampling.temperature {
            body["temperature"] = temperature.into();
        }
        let body = body.to_string();
        let most = [body.len() as u64 + TEMPLATE_TOKENS, self.sampling.reply_tokens.into()];
        let request = self.endpoint.request(body);
        let kept = self.cache.as_ref().and_then(|cache| cache.get(&request));
        if let Some(completion) = kept.and_then(|body| self.completion(&body, chat)) {
            self.ledger.count_cached();
            return Ok((completion, self.ledger.priced(&self.sampling.model, None)));
        }

        let mut reserve = Some(self.ledger.reserve(most)?);
        let body = self.http.send_metered(&request, || {
            reserve.take().into_iter().for_each(|lost| lost.spend(None));
            reserve = self.ledger.reserve(most).ok();
            reserve.is_some()
        });
        let body = body.map_err(|failure| self.explained(&failure))?;
        let completion = self.completion(&body, chat);
        reserve.into_iter().for_each(|own| own.spend(completion.as_ref().and_then(|c| c.tokens)));
        let completion = completion.ok_or_else(|| Error::Server {
            cause: format!("{} sent no chat reply: {}", self.endpoint.address, clipped(&body)),
            mend: "Check --model-url and --model-api.",
        })?;
        if let Some(cache) = &self.cache
            && let Err(error) = cache.put(&request, &body)
        {
            self.cache_fault.get_or_init(|| {
                let folder = cache.folder().display();
                format!(
                    "The model's replies cannot be kept in {folder}: {error}. Set --model-cache."
                )
            });
        }
        let usage =
            self.ledger.priced(&self.sampling.model, Some(completion.tokens.unwrap_or(most)));
        let uncounted_requests = completion.tokens.is_none().into();
        Ok((completion, Usage { uncounted_requests, ..usage }))
    }

    /// The model's next turn.
    pub fn chat(&self, chat: &Chat) -> Result<Reply, Error> {
        self.whole(self.complete(chat)?.0)
    }

    pub(crate) fn whole(&self, completion: Completion) -> Result<Reply, Error> {
        if completion.is_cut_short {
            let cause = format!("the reply was cut off at {} tokens", self.sampling.reply_tokens);
            return Err(Error::reply(cause, "Raise --model-reply-tokens."));
        }
        Ok(completion.reply)
    }

    /// The model's answer as a `T`, which must be a struct. A reply that does not fit is sent back
    /// once, with its fault.
    pub fn ask<T: DeserializeOwned + JsonSchema>(&self, chat: Chat) -> Result<T, Error> {
        let schema = schema::strict::<T>();
        // A server that only constrains the sampling never shows the model the schema.
        let system = format!("{}\n\nAnswer with JSON alone, of this schema: {schema}", chat.system);
        let mut chat = Chat { system, schema: Some(schema), ..chat };
        let reply = self.chat(&chat)?;
        let fault = match schema::parse(&reply.text) {
            Ok(answer) => return Ok(answer),
            Err(fault) => fault,
        };
        let text = if reply.text.trim().is_empty() { "{}".to_owned() } else { reply.text };
        chat.messages.push(Message::Model(Reply { text, calls: Vec::new() }));
        chat.messages
            .push(Message::User(format!("That does not fit the schema: {fault}. Try again.")));
        schema::parse(&self.chat(&chat)?.text).map_err(|fault| {
            let cause = format!("the model's reply twice did not fit its schema: {fault}");
            Error::reply(cause, "Use a server that enforces JSON schemas, or a larger model.")
        })
    }
}
