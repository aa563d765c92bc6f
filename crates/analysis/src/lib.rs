//! Patient data to an estimate: the estimand, the diagnostics and the method.
//!
//! Internal to Equipoise: only the `equipoise` crate is a public interface.
//!
//! Tables are read into a cohort, the checks look at it, and a recipe (one estimand by one method)
//! is chosen and run. Every sensitivity analysis and subgroup is another recipe, or the same one on
//! other rows.
//!
//! ```
//! use equipoise_analysis::{Options, Tables, analyze};
//! let text = "arm,cured\nA,1\nA,0\nA,0\nA,0\nB,1\nB,1\nB,1\nB,0\n";
//! let data = equipoise_table::read("trial.csv", text.as_bytes(), &Default::default()).unwrap();
//! let named = |name: &str| Some(name.to_owned());
//! let options = Options {
//!     arm: named("arm"),
//!     control: named("A"),
//!     outcome: named("cured"),
//!     ..Options::default()
//! };
//! let analysis = analyze(&Tables::of(data), &options, None).unwrap();
//! assert_eq!(analysis.primary.estimate.estimate, Some(0.5));
//! ```

mod analyze;
mod attributes;
mod checks;
mod choice;
pub mod cohort;
pub mod data;
mod describe;
mod level;
mod methods;
mod next_trial;
pub mod options;
mod plan;
mod question;
pub mod result;
mod sensitivity;
pub mod several;
mod significance;
mod study;
mod subgroups;
pub mod variable;
mod warnings;
mod wording;

pub use analyze::analyze;
pub use data::Tables;
pub use methods::standardised_risks;
pub use next_trial::shrinkage::Belief;
pub use options::Options;
pub use significance::{MAX_COMBO, weights};
