//! A running trial: from its patients so far to the next dose.

mod advice;
mod doses;
mod file;
mod headings;
mod leavers;
mod log;
mod notation;
mod outcomes;
mod replay;
mod result;
mod rows;

pub use advice::next;
pub use log::Log;
pub(crate) use replay::replay;
pub use result::{Arm, Decision, DoseState, Next};
