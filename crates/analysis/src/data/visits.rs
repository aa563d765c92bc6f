//! Puts visits in order of time, and finds the one that a plan names.

use super::frame::{Field, Frame};
use super::names::{NAMES, plain};
use super::sieve::Sieve;
use crate::options::{Options, TimeUnit};
use crate::plan::Plan;
use crate::variable::{Factor, pick};
use equipoise_trial::{Months, Problem};
use itertools::Itertools;

pub const UNPLANNED: &str = "No visit is named for the plan's `assessed_at`";
/// A visit stands for a planned time if it is within this share of it.
const NEAR: f64 = 0.1;

/// The numbers in a name. A dash is a sign in `Day -7`, and a hyphen in `Day-7`.
fn numbers(name: &str) -> Vec<f64> {
    let words = name.split(|c: char| c.is_whitespace() || c == '(');
    let each = words.flat_map(|word| {
        let sign = if word.starts_with(['-', '−']) && word.len() > 1 { -1.0 } else { 1.0 };
        let runs = word.split(|c: char| !c.is_ascii_digit() && c != '.');
        runs.filter_map(move |run| Some(sign * run.trim_matches('.').parse::<f64>().ok()?))
    });
    each.collect()
}

/// A visit's time in months, if its name has one number, and it or its column has a unit.
fn months(name: &str, column: &str) -> Option<f64> {
    let name = name
        .split_once('(')
        .map(|own| own.1)
        .filter(|own| TimeUnit::mentioned(own).is_some())
        .unwrap_or(name);
    let of_column = || name.parse::<f64>().ok().and(TimeUnit::mentioned(column));
    let unit = TimeUnit::mentioned(name).or_else(of_column)?;
    Some(numbers(name).into_iter().exactly_one().ok()? * unit.months())
}

fn is_first(name: &str) -> bool {
    NAMES.first_visits.iter().any(|own| plain(name).starts_with(own))
}

/// Whether a visit's time may count from the end of treatment, where that of others does not.
fn is_on_another_clock(name: &str, all: &[String]) -> bool {
    let is_later = |name: &str| NAMES.later_visits.iter().any(|own| plain(name).contains(own));
    is_later(name)
        && !numbers(name).is_empty()
        && !all.iter().all(|own| is_first(own) || is_later(own))
}

/// Keys that sort these names, if they are all times or are all numbered alike.
fn keys(names: &[&str], column: &str) -> Option<Vec<Vec<f64>>> {
    let times = names.iter().map(|name| Some(vec![months(name, column)?]));
    let words = |name: &&str| plain(name).replace(char::is_numeric, "");
    let opening = |name: &&str| plain(name.split(char::is_numeric).next().unwrap_or_default());
    let numbered = names.iter().map(|name| numbers(name)).collect_vec();
    // As in `Visit 2 (Day 8)` and `Visit 3 (Week 4)`.
    let is_counted = names.iter().map(opening).all_equal_value().is_ok_and(|own| !own.is_empty())
        && numbered.iter().map(|own| own.first().map(|first| first.to_bits())).all_unique();
    let are_alike = numbered.iter().all(|own| !own.is_empty())
        && (names.iter().map(words).all_equal() || is_counted);
    times.collect::<Option<_>>().or((are_alike || names.len() == 1).then_some(numbered))
}

/// The visits by their ADaM number, or else by their names, and whether those settle the order.
/// If they do not, the visits between the first and the last stand as they come in the rows.
pub fn in_order(frame: &Frame<'_>, field: Field<'_>, rows: &[usize]) -> (Factor, bool) {
    let visit = field.factor(rows);
    if let Some(numbers) = frame.level_numbers(&visit, rows) {
        return (visit.ordered_by(&numbers), true);
    }
    let name = |&level: &usize| visit.levels[level].as_str();
    let among = |list: &[String], level: &usize| {
        list.iter().position(|own| plain(name(level)).starts_with(own))
    };
    let as_they_come = visit.codes.iter().map(|&code| code as usize).unique();
    let (mut first, rest): (Vec<_>, Vec<_>) =
        as_they_come.partition(|level| among(&NAMES.first_visits, level).is_some());
    first.sort_by_key(|level| among(&NAMES.first_visits, level));
    let is_last = |level: &usize| {
        among(&NAMES.last_visits, level).is_some() && numbers(name(level)).is_empty()
    };
    let (last, between): (Vec<_>, Vec<_>) = rest.into_iter().partition(is_last);
    let keys = keys(&between.iter().map(name).collect_vec(), &visit.name);
    let is_settled = keys.is_some()
        && last.len() <= 1
        && !visit.levels.iter().any(|own| is_on_another_clock(own, &visit.levels));
    let keyed = keys.unwrap_or(vec![Vec::new(); between.len()]).into_iter().zip(between);
    let between =
        keyed.sorted_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(std::cmp::Ordering::Equal));
    let order = first.into_iter().chain(between.map(|own| own.1)).chain(last);
    let places = order.zip(0..).sorted().map(|own| f64::from(own.1)).collect_vec();
    (visit.ordered_by(&places), is_settled)
}

/// The visit that stands for a planned time, if the names of the visits show one.
pub fn planned(visit: &Factor, Months(time): Months) -> Option<&String> {
    let gaps = visit
        .levels
        .iter()
        .filter(|own| !is_on_another_clock(own, &visit.levels))
        .filter_map(|own| Some(((months(own, &visit.name)? - time).abs(), own)));
    gaps.filter(|own| own.0 <= NEAR * time).min_by(|a, b| a.0.total_cmp(&b.0)).map(|own| own.1)
}

/// For a method that pools its visits, keeps the one that was asked for or planned, or else all
/// that are after baseline.
pub fn keep_compared(
    field: Field<'_>,
    options: &Options,
    plan: Option<&Plan<'_>>,
    sieve: &mut Sieve,
) -> Result<(), Problem> {
    let (levels, time) = (field.levels(), plan.and_then(|plan| plan.endpoint.assessed_at));
    let present = Factor::new(field.name(), &levels.names, pick(&levels.codes, &sieve.rows));
    let name = options.at_visit.as_ref().or(time.and_then(|time| planned(&present, time)));
    if let Some(name) = name {
        let code = field.code("--at-visit", &levels, name)?;
        let step = format!("The visit is {}", field.shown(&levels)[code as usize]);
        sieve.notes.push(format!("{step}, and the others are left out."));
        sieve.keep(step, |row| levels.codes[row] == code);
    } else if present.levels.len() > 1 {
        sieve.require("The visit is after baseline", |row| {
            field.text(row).is_some_and(|own| !is_first(&own))
        });
        sieve.warnings.extend(time.map(|_| {
            format!("{UNPLANNED}, so all after baseline are compared. For one, give --at-visit.")
        }));
    }
    Ok(())
}
