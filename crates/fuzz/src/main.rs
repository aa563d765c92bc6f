//! Fuzzes the parser that `FUZZ_TARGET` names. `run`, beside this crate's manifest, builds and starts it.
#![no_main]

use std::sync::LazyLock;

static TARGET: LazyLock<equipoise_fuzz::Target> = LazyLock::new(|| {
    let name = std::env::var("FUZZ_TARGET").unwrap_or_default();
    let known = equipoise_fuzz::TARGETS.iter().find(|own| own.0 == name);
    known.map_or_else(|| std::process::exit(2), |own| own.1)
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    TARGET(bytes);
});
