//! One piece of work: how far it has come, and whether it must stop.

use crate::fault::{Fault, Kind};
use equipoise_operations::Watcher;
use serde::Serialize;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

/// The most trials that one request may simulate, over all its scenarios.
pub const MOST_TRIALS: u64 = 50_000_000;
const TRIALS: &str = "simulated trials";

#[derive(Default)]
pub struct Watch {
    done: AtomicU64,
    total: AtomicU64,
    /// Of every stage, so that it never falls.
    all_done: AtomicU64,
    units: Mutex<&'static str>,
    deadline: OnceLock<Instant>,
    is_cancelled: AtomicBool,
}

#[derive(Serialize)]
pub struct Progress {
    pub done: u64,
    pub total: u64,
    pub units: &'static str,
    #[serde(skip)]
    pub all_done: u64,
}

impl Watch {
    pub fn start(&self, limit: Duration) {
        self.deadline.get_or_init(|| Instant::now() + limit);
    }

    pub fn has_started(&self) -> bool {
        self.deadline.get().is_some()
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    pub fn progress(&self) -> Progress {
        let units = *self.units.lock().unwrap_or_else(PoisonError::into_inner);
        let [done, total, all_done] =
            [&self.done, &self.total, &self.all_done].map(|own| own.load(Relaxed));
        Progress { done, total, units, all_done }
    }

    /// The limit that the work has passed, if it has.
    pub fn overrun(&self) -> Option<Fault> {
        let mend = "Ask for less, or use the command line, which has no such limit.";
        if self.total.load(Relaxed) > MOST_TRIALS && self.progress().units == TRIALS {
            return Some(Fault::new(
                Kind::TooLarge,
                format!("a request may simulate {MOST_TRIALS} trials at most"),
                mend,
            ));
        }
        let is_late = self.deadline.get().is_some_and(|own| Instant::now() > *own);
        is_late.then(|| Fault::new(Kind::TooLarge, "the work passed the server's time limit", mend))
    }
}

impl Watcher for Watch {
    fn begin(&self, total: u64) {
        self.done.store(0, Relaxed);
        self.total.store(total, Relaxed);
        self.count_in(TRIALS);
    }

    fn count_in(&self, units: &'static str) {
        *self.units.lock().unwrap_or_else(PoisonError::into_inner) = units;
    }

    fn advance(&self, units: u64) {
        self.done.fetch_add(units, Relaxed);
        self.all_done.fetch_add(units, Relaxed);
    }

    fn cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed) || self.overrun().is_some()
    }
}

/// Cancels the work when whoever waits for it has gone.
#[derive(Default)]
pub struct Waiting(pub Arc<Watch>);

impl Drop for Waiting {
    fn drop(&mut self) {
        self.0.cancel();
    }
}
