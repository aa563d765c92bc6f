//! The `format` number that every stored file has.

use crate::Problem;
use serde::Deserialize;
use serde::de::DeserializeOwned;

/// Refuses a file whose `format` is not the one that this program reads.
pub fn check_format(name: &str, stated: u32, known: u32) -> Result<(), Problem> {
    let mend = match stated.cmp(&known) {
        std::cmp::Ordering::Equal => return Ok(()),
        std::cmp::Ordering::Greater => "Upgrade Equipoise.".to_owned(),
        std::cmp::Ordering::Less => format!("No release wrote that. Its format should be {known}."),
    };
    let cause = format!("{name} is of format {stated}, and this program reads format {known}");
    Err(Problem::value(cause, mend))
}

/// Reads a JSON file that Equipoise wrote. Its format is read first, so that a newer file is named
/// as such and is not blamed for its new keys. `damaged` words any other fault.
pub fn read_json<T: DeserializeOwned>(
    name: &str,
    bytes: &[u8],
    format: u32,
    damaged: impl Fn(serde_json::Error) -> Problem,
) -> Result<T, Problem> {
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }
    let text = encoding_rs::UTF_8.decode(bytes).0;
    check_format(name, serde_json::from_str::<Version>(&text).map_err(&damaged)?.format, format)?;
    serde_json::from_str(&text).map_err(damaged)
}
