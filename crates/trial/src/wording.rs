//! Numbers and lists as they appear in warnings, errors, reports and written files.

/// A share as a percentage.
pub fn percent(share: f64, digits: usize) -> String {
    format!("{:.digits$}%", 100.0 * share)
}

/// A number to at most `digits` decimals, with no trailing zeros.
pub fn short(value: f64, digits: i32) -> f64 {
    (value * 10f64.powi(digits)).round() / 10f64.powi(digits) + 0.0
}

/// A number to so many significant digits. One near 1, as ratios are, keeps two decimals.
pub fn significant(value: f64, digits: i32) -> f64 {
    if value == 0.0 {
        return 0.0;
    }
    let decimals = digits - 1 - value.abs().log10().floor() as i32;
    short(value, if digits > 1 && value.abs() < 2.0 { decimals.max(2) } else { decimals })
}

/// A length of time.
pub fn months(time: f64) -> String {
    match significant(time, 3) {
        1.0 => "1 month".to_owned(),
        time => format!("{} months", short(time, if time < 1.0 { 2 } else { 1 })),
    }
}

/// "1 row" or "3 rows".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// "a, b and c".
pub fn series(items: impl IntoIterator<Item = impl ToString>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// One of an enum's values, as JSON writes it: "active-not-recruiting".
pub fn name_of(value: impl serde::Serialize) -> Option<String> {
    serde_json::to_value(value).ok()?.as_str().map(str::to_owned)
}

/// The same in words: "active not recruiting".
pub fn words_for(value: impl serde::Serialize) -> String {
    name_of(value).unwrap_or_default().replace('-', " ")
}

/// Text as a value of a TOML file.
pub fn quoted(text: &str) -> String {
    toml::Value::from(text.replace(char::is_control, " ")).to_string()
}

/// A message in which each `--flag` is the key that `key_of` gives for it.
pub fn without_flags(message: &str, key_of: impl Fn(&str) -> String) -> String {
    let word = |word: &str| {
        let Some(flag) = word.strip_prefix("--").filter(|own| own.starts_with(char::is_alphabetic))
        else {
            return word.to_owned();
        };
        let end = flag.find(|c: char| !c.is_alphanumeric() && c != '-').unwrap_or(flag.len());
        format!("`{}`{}", key_of(&flag[..end]), &flag[end..])
    };
    message.split(' ').map(word).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_flag_is_named_as_its_key() {
    let message = without_flags("--time-unit: give --arm, or -- not.", str::to_uppercase);
    assert_eq!(message, "`TIME-UNIT`: give `ARM`, or -- not.");
}
