//! The language-model client: any OpenAI-compatible server, and Anthropic's API.
//!
//! Internal to Equipoise: only the `equipoise` crate is a public interface. Models propose and code
//! decides: a reply must fit its type, and [`quote`] checks it against its source. There is no
//! [`Client`] unless the user names a model, so nothing else can reach the network.

mod agent;
mod anthropic;
mod chat;
mod client;
mod endpoint;
mod environment;
mod error;
mod ledger;
mod openai;
pub mod quote;
mod schema;
mod settings;

pub use agent::{Outcome, Tools};
pub use chat::{Call, Chat, Message, Reply, Tool, fenced};
pub use client::{Allowance, Client};
pub use environment::Environment;
pub use error::Error;
pub use ledger::Usage;
pub use settings::{Api, Settings};
