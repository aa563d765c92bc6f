//! Tokens and cost, and the caps on them.
//!
//! A cap holds because the most that a request could use is set aside before it is sent.

use crate::Error;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Tokens sent and received.
type Tokens = [u64; 2];

/// What a model has been used for.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[schemars(rename = "ModelUsage")]
pub struct Usage {
    pub name: String,
    /// The requests that the server served, or may have.
    pub requests: u64,
    /// The replies that came from the cache, at no cost.
    pub cached_replies: u64,
    pub input_tokens: u64,
    pub output_tokens: u64,
    /// The requests for which the server gave no count. Each is counted at its greatest.
    pub uncounted_requests: u64,
    /// In the currency of the prices; `null` if none were given.
    pub cost: Option<f64>,
}

impl Usage {
    pub fn add(&mut self, more: &Self) {
        self.name.clone_from(&more.name);
        self.requests += more.requests;
        self.cached_replies += more.cached_replies;
        self.input_tokens = self.input_tokens.saturating_add(more.input_tokens);
        self.output_tokens = self.output_tokens.saturating_add(more.output_tokens);
        self.uncounted_requests += more.uncounted_requests;
        self.cost = self.cost.into_iter().chain(more.cost).reduce(|a, b| a + b);
    }
}

#[derive(Debug, Default)]
struct Books {
    usage: Usage,
    set_aside: Tokens,
}

#[derive(Debug)]
pub(crate) struct Ledger {
    prices: Option<[f64; 2]>,
    max_cost: Option<f64>,
    max_tokens: Option<u64>,
    books: Mutex<Books>,
}

/// Tokens set aside for one attempt. They are given back when it is dropped.
pub(crate) struct Reserve<'a> {
    ledger: &'a Ledger,
    most: Tokens,
}

impl Ledger {
    pub fn new(prices: Option<[f64; 2]>, max_cost: Option<f64>, max_tokens: Option<u64>) -> Self {
        Self { prices, max_cost, max_tokens, books: Mutex::default() }
    }

    fn books(&self) -> MutexGuard<'_, Books> {
        self.books.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn cost(&self, [sent, received]: Tokens) -> Option<f64> {
        self.prices.map(|prices| (sent as f64 * prices[0] + received as f64 * prices[1]) / 1e6)
    }

    pub fn reserve(&self, most: Tokens) -> Result<Reserve<'_>, Error> {
        let mut books = self.books();
        let used = [books.usage.input_tokens, books.usage.output_tokens];
        let set_aside = [0, 1].map(|i| books.set_aside[i] + most[i]);
        let total = [0, 1].map(|i| used[i].saturating_add(set_aside[i]));
        if let Some(cap) = self.max_tokens.filter(|cap| total[0].saturating_add(total[1]) > *cap) {
            return Err(Error::Cap { cap: format!("{cap} tokens"), flag: "--model-max-tokens" });
        }
        if let Some(cap) = self.max_cost.filter(|cap| self.cost(total) > Some(*cap)) {
            return Err(Error::Cap { cap: format!("{cap} in cost"), flag: "--model-max-cost" });
        }
        books.set_aside = set_aside;
        Ok(Reserve { ledger: self, most })
    }

    pub fn resume(&self, [sent, received]: Tokens) {
        let usage = &mut self.books().usage;
        (usage.input_tokens, usage.output_tokens) = (sent, received);
    }

    /// The usage of one request, or with no tokens of one reply from the cache.
    pub fn priced(&self, name: &str, tokens: Option<Tokens>) -> Usage {
        let [input_tokens, output_tokens] = tokens.unwrap_or_default();
        Usage {
            name: name.to_owned(),
            requests: tokens.is_some().into(),
            cached_replies: tokens.is_none().into(),
            input_tokens,
            output_tokens,
            uncounted_requests: 0,
            cost: self.cost([input_tokens, output_tokens]),
        }
    }

    pub fn count_cached(&self) {
        self.books().usage.cached_replies += 1;
    }

    pub fn usage(&self, name: &str) -> Usage {
        let usage = self.books().usage.clone();
        let cost = self.cost([usage.input_tokens, usage.output_tokens]);
        Usage { name: name.to_owned(), cost, ..usage }
    }
}

impl Reserve<'_> {
    /// Records what the server counted or, if it did not, all that was set aside.
    pub fn spend(self, counted: Option<Tokens>) {
        let [sent, received] = counted.unwrap_or(self.most);
        let usage = &mut self.ledger.books().usage;
        usage.requests += 1;
        usage.uncounted_requests += u64::from(counted.is_none());
        usage.input_tokens = usage.input_tokens.saturating_add(sent);
        usage.output_tokens = usage.output_tokens.saturating_add(received);
    }
}

impl Drop for Reserve<'_> {
    fn drop(&mut self) {
        let mut books = self.ledger.books();
        books.set_aside = [0, 1].map(|i| books.set_aside[i] - self.most[i]);
    }
}
