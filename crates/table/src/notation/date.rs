//! Dates as people write them, as days since 1970-01-01.
//!
//! A time of day is checked and then left out, and so is its zone: trials count calendar days.

use jiff::civil::{Date, DateTime, date};
use jiff::{SignedDuration, Timestamp, tz::Offset};

use super::{Hint, Readings};

pub(crate) const SECONDS_PER_DAY: f64 = 86_400.0;
const EPOCH: Date = date(1970, 1, 1);
/// A year of two digits falls in the hundred years from this one.
const FIRST_SHORT_YEAR: i16 = 1940;
const MONTHS: &str =
    "january february march april may june july august september october november december";
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";

/// Reads `text` with the day first (the first way) and with the month first.
pub(crate) fn read(text: &str) -> Readings {
    let text = without_weekday(text);
    let Some(([a, b, c], rest)) = three_parts(text) else { return Readings::default() };
    if !is_time_of_day(rest) {
        return Readings::default();
    }
    let is_word = |part: &str| part.starts_with(|letter: char| letter.is_ascii_alphabetic());
    if is_word(a) {
        Readings::certain(day(c, a, b))
    } else if a.len() == 4 {
        Readings::certain(day(a, b, c))
    } else if is_word(b) {
        Readings::certain(day(c, b, a))
    } else {
        let hint = match text.as_bytes().get(a.len()) {
            Some(b'.') => Hint::UsuallyFirst,
            // 24-01-31 is as likely to start with its year.
            Some(b'-') if c.len() == 2 && day(a, b, c).is_some() => Hint::AskUser,
            Some(b'-' | b'/') => Hint::None,
            _ => return Readings::default(),
        };
        Readings { first: day(c, b, a), second: day(c, a, b), hint }
    }
}

/// "Thursday, January 27, 2022" is a spreadsheet's long date.
fn without_weekday(text: &str) -> &str {
    let (word, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_alphabetic).count());
    let is_weekday = place_among(WEEKDAYS, word).is_some();
    if is_weekday { rest.trim_start_matches([',', ' ']) } else { text }
}

/// The day of a number such as 20240131.
pub(crate) fn from_digits(value: f64) -> Option<f64> {
    let digits = (value.fract() == 0.0 && (19e6..22e6).contains(&value)).then_some(value as i32)?;
    days((digits / 10_000) as i16, (digits / 100 % 100) as i8, (digits % 100) as i8)
}

/// Seconds since 1970 in ISO 8601, with the time of day unless it is midnight.
pub(crate) fn iso(seconds: f64) -> Option<String> {
    let milliseconds = Some((seconds * 1e3).round()).filter(|count| count.abs() < 1e15)?;
    let moment =
        Timestamp::UNIX_EPOCH.checked_add(SignedDuration::from_millis(milliseconds as i64));
    Some(iso_moment(Offset::UTC.to_datetime(moment.ok()?)))
}

pub(crate) fn iso_moment(moment: DateTime) -> String {
    if moment == moment.start_of_day() { moment.date().to_string() } else { moment.to_string() }
}

/// The first three runs of digits or of letters, and what follows them.
fn three_parts(text: &str) -> Option<([&str; 3], &str)> {
    let mut parts = [""; 3];
    let mut rest = text;
    for (index, part) in parts.iter_mut().enumerate() {
        if index > 0 {
            rest =
                rest.trim_start_matches(['-', '‑', '–', '/', '.', ',', ' ', '\u{a0}', '年', '月']);
        }
        let numeric = rest.as_bytes().first()?.is_ascii_digit();
        let fits =
            |byte: &u8| if numeric { byte.is_ascii_digit() } else { byte.is_ascii_alphabetic() };
        (*part, rest) = rest.split_at(rest.bytes().take_while(fits).count());
        let ordinal = ["st", "nd", "rd", "th", "日"].iter().find_map(|end| rest.strip_prefix(end));
        rest = ordinal.unwrap_or(rest);
    }
    Some((parts, rest))
}

fn is_time_of_day(text: &str) -> bool {
    let time = text.trim_start_matches(['T', ' ', ',', ':']);
    if time.len() == text.len() {
        return matches!(text, "" | "Z");
    }
    let digits = time.bytes().take_while(u8::is_ascii_digit).count();
    let (hour, rest) = time.split_at(digits);
    let is_sign = |letter: char| letter.is_ascii_digit() || ":.,+- \u{202f}".contains(letter);
    let ending = rest.trim_matches(is_sign);
    hour.parse().is_ok_and(|hour: u8| hour <= 24)
        && (rest.starts_with(':') || text.starts_with('T'))
        && ending.len() <= 4
        && ending.bytes().all(|byte| byte.is_ascii_alphabetic())
}

fn day(year: &str, month: &str, day: &str) -> Option<f64> {
    let year = match (year.len(), year.parse::<i16>().ok()?) {
        (4, year) => year,
        (2, short) => FIRST_SHORT_YEAR + (short - FIRST_SHORT_YEAR).rem_euclid(100),
        _ => return None,
    };
    let small = |digits: &str| digits.parse::<i8>().ok().filter(|_| digits.len() <= 2);
    days(year, small(month).or_else(|| place_among(MONTHS, month))?, small(day)?)
}

/// Which of these names a word of three letters or more begins, from 1.
fn place_among(names: &str, word: &str) -> Option<i8> {
    if word.len() < 3 {
        return None;
    }
    let fits =
        |name: &str| name.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
    let index = names.split(' ').position(fits)?;
    Some(index as i8 + 1)
}

fn days(year: i16, month: i8, day: i8) -> Option<f64> {
    let since = Date::new(year, month, day).ok()?.duration_since(EPOCH);
    Some(since.as_secs() as f64 / SECONDS_PER_DAY)
}
