//! Requests with retries, rate limits and a cache.
//!
//! Internal to Equipoise: only the `equipoise` crate is a public interface. A redirect is never
//! followed, so a [`Secret`] reaches only the address that it was meant for, and every reply and
//! message is cleared of it.

mod cache;
mod client;
mod failure;
mod pace;
mod request;
#[cfg(any(test, feature = "scripted"))]
pub mod scripted;
#[cfg(test)]
mod tests;

pub use cache::Cache;
pub use client::{Client, Policy, Reply};
pub use failure::{Failure, message_in};
pub use request::{Address, Request, Secret};
