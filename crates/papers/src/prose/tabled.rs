//! Medians and hazard ratios in a table of results.

use super::estimates::{level, unit};
use super::results::NOT_MAIN;
use super::{arms, endpoints};
use crate::baseline::columns::Layout;
use crate::baseline::{lines, outline};
use crate::paper::Grid;
use crate::pattern::Pattern;
use crate::result::{Arm, Finding, Measure, Source};
use crate::text::{key, number, plain};
use itertools::Itertools;

fn estimate(
    measure: Measure,
    endpoint: &str,
    source: Source,
    level: Option<f64>,
) -> Option<Finding> {
    static FIRST: Pattern =
        Pattern::new(r"^(\d*\.?\d+|{{not_reached}})(?: {{time_unit}})?(?: ?[(\[,;]|$)");
    let text = plain(&source.quote);
    let estimate = number(&FIRST.first(&text)?[1]);
    let is_stated = estimate.is_some() || measure == Measure::Median;
    let finding = Finding::new(measure, Some(endpoint), estimate, source);
    is_stated.then(|| finding.with_interval(if level.is_some() { &text } else { "" }, level))
}

pub fn findings(grid: &Grid, arms: &[Arm]) -> Vec<Finding> {
    static MEDIAN: Pattern = Pattern::new(r"\bmedian\b");
    static RATIO: Pattern = Pattern::new("{{hazard_ratio}}");
    static WHOLE: Pattern = Pattern::new("{{whole_trial}}|^(?:all|overall|total)$");
    let Some(layout) = Layout::of(grid) else { return Vec::new() };
    let lines = lines::lines(grid, &layout);
    let mut findings = Vec::new();
    // Where a block of lines is of the whole trial, the other blocks are of parts of it.
    let is_whole = |line: &lines::Line| line.is_heading() && WHOLE.is_in(&plain(&line.label));
    let (mut topic, has_whole) = (None, lines.iter().any(is_whole));
    let mut is_main = !has_whole;
    let mut headings = lines.iter().filter(|line| line.is_heading()).peekable();
    for (over, line) in outline::outline(&lines, &vec![None; layout.bands.len()]) {
        while let Some(heading) = headings.next_if(|own| own.row < line.row) {
            let label = plain(&heading.label);
            if endpoints::mentions(&label).is_empty() {
                is_main = is_whole(heading) || !(has_whole || NOT_MAIN.is_in(&label));
            }
        }
        let first = findings.len();
        let label = plain(&line.label);
        let path =
            [&line].into_iter().chain(over.iter().rev()).map(|own| plain(&own.label)).join(" ");
        let named = endpoints::mentions(&path).first().map(|own| own.1);
        let measure = if RATIO.is_in(&label) { Measure::HazardRatio } else { Measure::Median };
        topic = named.or(topic.filter(|_| measure == Measure::HazardRatio));
        let Some(endpoint) = topic.filter(|_| RATIO.is_in(&label) || MEDIAN.is_in(&label)) else {
            continue;
        };
        for (place, entry) in line.entries.iter().enumerate() {
            let Some(entry) = entry else { continue };
            let Some(mut own) = estimate(measure, endpoint, entry.source.clone(), level(&path))
            else {
                continue;
            };
            if measure == Measure::Median {
                let Some(band) = layout.bands.get(place).filter(|band| !band.column.is_total)
                else {
                    continue;
                };
                let name = plain(&band.column.arm.name);
                let same = arms.iter().position(|arm| key(&arm.name) == key(&name));
                let known = same.or_else(|| arms::owners(&name, 0..name.len(), &[0], arms)?.pop());
                own.is_main = known.is_some();
                own.arm = Some(known.map_or(&band.column.arm, |at| &arms[at]).name.clone());
                own.unit = unit(&format!("{} {path}", entry.text));
            }
            findings.push(own);
        }
        for (column, heading) in layout.tests.iter().filter(|test| RATIO.is_in(&test.1)) {
            let cell = grid.rows[line.row].cells.iter().find(|cell| cell.columns.start == *column);
            let source = cell.map(|cell| grid.source(line.row, *column, &cell.text));
            findings.extend(
                source
                    .and_then(|own| estimate(Measure::HazardRatio, endpoint, own, level(heading))),
            );
        }
        let is_main = is_main && !NOT_MAIN.is_in(&path);
        findings[first..].iter_mut().for_each(|own| own.is_main &= is_main);
    }
    findings
}
