//! Shows how far a simulation has come, on standard error.

use equipoise_operations::Watcher;
use indicatif::{ProgressBar, ProgressStyle};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

/// Without a terminal, as in a log, a line is written this often.
const LOG_SECONDS: u64 = 5;

/// A bar on a terminal, and an occasional line elsewhere.
pub struct Progress {
    bar: ProgressBar,
    lines: AtomicU64,
    pub is_interrupted: Arc<AtomicBool>,
}

impl Progress {
    pub fn new() -> Self {
        let style =
            ProgressStyle::with_template("{wide_bar} {human_pos} of {human_len} {msg}, {eta} left");
        Self {
            bar: ProgressBar::no_length()
                .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar())),
            lines: AtomicU64::new(0),
            is_interrupted: Arc::default(),
        }
    }

    pub fn finish(&self) {
        self.bar.finish_and_clear();
    }
}

impl Watcher for Progress {
    fn begin(&self, total: u64) {
        self.bar.set_position(0);
        self.bar.set_length(total);
        self.count_in("simulated trials");
    }

    fn count_in(&self, units: &'static str) {
        self.bar.set_message(units);
    }

    fn cancelled(&self) -> bool {
        self.is_interrupted.load(Ordering::Relaxed)
    }

    fn advance(&self, units: u64) {
        self.bar.inc(units);
        let due = self.bar.elapsed().as_secs() / LOG_SECONDS;
        if self.bar.is_hidden() && self.lines.fetch_max(due, Ordering::Relaxed) < due {
            super::tell(&format!(
                "Finished {} of {} {}",
                self.bar.position(),
                self.bar.length().unwrap_or(0),
                self.bar.message()
            ));
        }
    }
}
