//! The local store of trials and FDA documents, and what can be asked of it.
//!
//! Internal to Equipoise: only the `equipoise` crate is a public interface.
//!
//! ```text
//! files ─ import ─┐          ┌─ search
//!                 ├─> Store ─┤
//! the API ─ sync ─┘          └─ precedents
//! ```

mod error;
pub mod files;
pub mod import;
mod outline;
pub mod precedents;
pub mod search;
mod store;
pub mod sync;

pub use error::Error;
pub use outline::{Outline, ShownRecord, design_words};
pub use store::{Contents, Store, Tally, citation, memory};
