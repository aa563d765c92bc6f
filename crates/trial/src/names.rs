//! When two spellings are the same name.

/// What two names of an endpoint, stratum or arm share if they are the same name.
pub fn name_key(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

/// A name's letters and digits, in lower case.
pub fn plain(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// A name's runs of letters and digits, in lower case.
pub fn words(name: &str) -> Vec<String> {
    let runs = name.split(|letter: char| !letter.is_alphanumeric());
    runs.filter(|run| !run.is_empty()).map(str::to_lowercase).collect()
}
