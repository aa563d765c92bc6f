//! Ctrl-C, for a command that has started other programs and must end them first. Every other
//! command is simply ended by it, which its files and the store are made to survive.

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// What a shell reports of a command that Ctrl-C ended.
pub const STATUS: u8 = 130;

/// From now on, a first signal sets `is_asked`, and a second ends the program at once.
pub fn hear(is_asked: &Arc<AtomicBool>) {
    for signal in [SIGINT, SIGTERM] {
        // If it cannot be heard, it still ends the program.
        let _ = flag::register_conditional_default(signal, is_asked.clone())
            .and_then(|_| flag::register(signal, is_asked.clone()));
    }
}
