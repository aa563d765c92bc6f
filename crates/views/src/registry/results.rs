//! The results that a trial posted.

use super::clipped;
use crate::words::{capitalised, percent};
use equipoise_records::{Comparison, Measured, Measurement, Results};
use equipoise_report::{Document, Table};
use equipoise_trial::Rank;
use itertools::{Itertools, chain};

/// A group's whole title, with its id if another has the same one.
fn group(outcome: &Measured, id: &str) -> String {
    let Some(own) = outcome.groups.iter().find(|own| own.id == id) else { return id.to_owned() };
    match outcome.groups.iter().filter(|other| other.title == own.title).count() {
        1 => own.title.clone(),
        _ => format!("{} ({id})", own.title),
    }
}

fn value(own: &Measurement) -> String {
    let range = own.lower.as_ref().zip(own.upper.as_ref()).map(|(a, b)| format!("{a} to {b}"));
    let spread = own.spread.clone().or(range).map(|spread| format!("({spread})"));
    chain(&own.value, &spread).join(" ")
}

fn comparison(outcome: &Measured, own: &Comparison) -> String {
    let level = own.level.as_ref().map_or(String::new(), |level| format!("{level}% "));
    let sides = if own.one_sided { "one-sided " } else { "" };
    let interval = match (&own.lower, &own.upper) {
        (Some(lower), Some(upper)) => Some(format!("{lower} to {upper}")),
        (Some(lower), None) => Some(format!("from {lower}")),
        (None, upper) => upper.as_ref().map(|upper| format!("up to {upper}")),
    };
    let is_bare = |p: &str| p.starts_with(|c: char| c.is_ascii_digit() || c == '.');
    let parts = [
        own.estimate.as_ref().map(|value| chain(&own.parameter, [value]).join(" ")),
        interval.map(|interval| format!("{sides}{level}CI {interval}")),
        own.p_value.as_ref().map(|p| format!("p {}{p}", if is_bare(p) { "= " } else { "" })),
        own.method.clone(),
        own.noninferiority.then(|| "a test of non-inferiority or equivalence".to_owned()),
    ];
    let groups = own.groups.iter().map(|id| group(outcome, id)).join(" and ");
    let remarks =
        chain(&own.description, &own.comments).map(|own| format!(" ({})", clipped(own, 300)));
    format!("{groups}: {}{}", parts.into_iter().flatten().join("; "), remarks.format(""))
}

pub fn report(document: &mut Document, results: &Results) {
    document.heading("Posted results");
    let flow = results.dropout_rate().zip(results.started).map(|(share, started)| {
        format!(
            "{} of the {started} who started did not complete the first period.",
            percent(share, 0)
        )
    });
    let harm = results.serious_rate().zip(results.serious_at_risk).map(|(share, at_risk)| {
        format!("{} of the {at_risk} at risk had a serious adverse event.", percent(share, 0))
    });
    let p_values = (results.outcomes.is_empty() && !results.primary_p_values.is_empty())
        .then(|| format!("The primary p-values: {}.", results.primary_p_values.join(", ")));
    document.paragraph(chain!(flow, harm, p_values).join(" "));
    for outcome in results.outcomes.iter().filter(|own| own.rank == Rank::Primary) {
        let column = |name: &str, cell: &dyn Fn(&Measurement) -> Option<String>| {
            (capitalised(name), outcome.values.iter().map(cell).collect())
        };
        let patients = |own: &Measurement| {
            let group = outcome.groups.iter().find(|group| group.id == own.group);
            own.patients.or(group.and_then(|group| group.patients)).map(|n| n.to_string())
        };
        let dispersion = outcome.dispersion.as_ref().map(|own| format!("({own})"));
        let columns = vec![
            column("Row", &|own| own.row.clone()),
            column("Group", &|own| Some(group(outcome, &own.group))),
            column("Patients", &patients),
            column(&chain(&outcome.statistic, &dispersion).join(" "), &|own| Some(value(own))),
            column("Comment", &|own| own.comment.clone()),
        ];
        if !outcome.values.is_empty() {
            let caption = chain([&outcome.measure], &outcome.unit).join(", in ");
            let caption = chain([&caption], &outcome.time_frame).join("; ");
            document.table(Table::of_columns(caption, columns).of_words());
        }
        if !outcome.analyses.is_empty() {
            document
                .list(&outcome.analyses.iter().map(|own| comparison(outcome, own)).collect_vec());
        }
    }
    if results.outcomes.iter().any(|own| own.rank != Rank::Primary) {
        document.note("The results of the other outcomes are in the JSON result.");
    }
}
