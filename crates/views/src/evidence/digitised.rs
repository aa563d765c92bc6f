//! The curves that were read from a figure, laid over it.

use super::reconstruction::{COLUMNS, comparison, reached};
use crate::words::{column, count, counted, full_column, significant};
use equipoise_figures::COLOURS;
use equipoise_figures::result::{Arm, Digitised, Panel, ReadFrom};
use equipoise_report::{Document, Table, Text};
use equipoise_trial::wording::series;
use itertools::Itertools;

/// Adds a panel's curves over its original, and which line is which arm's.
pub(super) fn overlay(document: &mut Document, panel: &Panel) {
    let lines = panel.arms.iter().zip(COLOURS.into_iter().cycle());
    let key = series(lines.map(|(arm, (_, colour))| format!("{} in {colour}", arm.name)));
    let caption = format!("What was read, over the faded original: {key}. Crosses mark the axes.");
    document.photo(caption, &panel.overlay.png, panel.overlay.size);
}

fn arms(panel: &Panel) -> Table {
    let (arms, unit) = (&panel.arms, panel.time_unit.as_ref());
    let rebuilt = panel.rebuilt.iter().flat_map(|own| &own.arms).map(|arm| Some(arm.events));
    let median = unit.map_or("Median".to_owned(), |unit| format!("Median, {unit}"));
    let marks = arms.iter().map(|arm| Some(arm.censored.len()).filter(|&marks| marks > 0));
    Table::of_columns(
        "",
        vec![
            full_column("Arm", arms, |arm| arm.name.clone()),
            column("Patients", arms.iter().map(|arm| arm.patients), |own| count(own.into())),
            column("Events", rebuilt, |events| count(events as u64)),
            column("Censoring marks", marks, |marks| count(marks as u64)),
            full_column(&median, arms, |arm| reached(arm.median)),
            column("Printed median", arms.iter().map(|arm| arm.printed_median), |own| {
                own.to_string()
            }),
        ],
    )
}

fn at_risk(document: &mut Document, arms: &[Arm]) {
    let times = arms.iter().flat_map(|arm| &arm.at_risk).map(|count| count.time);
    for times in times.sorted_by(f64::total_cmp).dedup().collect_vec().chunks(COLUMNS) {
        let header = times.iter().map(|&time| significant(time, 4).to_string());
        let mut table =
            Table::new("Numbers at risk, as read", ["Time".to_owned()].into_iter().chain(header));
        for arm in arms {
            let cell = |time: &f64| {
                let own = arm.at_risk.iter().find(|count| count.time == *time);
                own.map_or("–".to_owned(), |count| count.n_risk.to_string())
            };
            table.row([arm.name.clone()].into_iter().chain(times.iter().map(cell)));
        }
        document.table(table);
    }
}

fn panel(document: &mut Document, panel: &Panel) {
    let page = panel.page.map(|page| format!(", page {page}")).unwrap_or_default();
    let title = panel.title.as_ref().map(|title| format!(": {title}")).unwrap_or_default();
    document.heading(format!("Panel {}{page}{title}", panel.name));
    let origin = match panel.read_from {
        ReadFrom::Paths => "Its curves are the PDF's own paths.",
        ReadFrom::Pixels => "Its curves are traced from pixels.",
    };
    let rising =
        if panel.rises { " They rise in the figure, and are given as survival." } else { "" };
    let verdict = if panel.flagged { "Flagged: check it before use." } else { "Not flagged." };
    let rest = format!(" Its confidence is {:.2}. {origin}{rising}", panel.confidence);
    document.paragraph(Text::default().strong(verdict).plain(rest));
    document.list(&panel.doubts);
    overlay(document, panel);
    panel.caption.iter().for_each(|caption| document.note(caption));
    document.table(arms(panel));
    let ratios = panel.rebuilt.iter().flat_map(|own| &own.hazard_ratios);
    ratios.for_each(|own| document.paragraph(comparison(own)));
    if let Some(printed) = panel.printed_hazard_ratio {
        document.paragraph(format!("The figure prints a hazard ratio of {printed}."));
    }
    if let Some(reason) = &panel.not_rebuilt {
        document.paragraph(format!("No patients are rebuilt: {reason}"));
    }
    at_risk(document, &panel.arms);
}

/// The report of the figures of a file.
pub fn digitised(result: &Digitised, file: &str) -> Document {
    let mut document = Document::new("Survival curves", file);
    let panels = &result.panels;
    let rebuilt = panels.iter().flat_map(|panel| &panel.rebuilt).flat_map(|own| &own.arms);
    let flagged =
        panels.iter().filter(|panel| panel.flagged).map(|panel| &panel.name).collect_vec();
    let verdict = match flagged[..] {
        [] => "No panel is flagged.".to_owned(),
        [only] => format!("Check panel {only}."),
        _ => format!("Check panels {}.", series(flagged)),
    };
    let found = format!(
        "Read {} in {}, and rebuilt {}. ",
        counted(panels.iter().map(|panel| panel.arms.len()).sum(), "curve"),
        counted(panels.len(), "panel"),
        counted(rebuilt.map(|arm| arm.patients).sum(), "patient"),
    );
    document.paragraph(Text::from(found).strong(verdict));
    document.warnings(&result.warnings);
    panels.iter().for_each(|own| panel(&mut document, own));
    document.note(format!(
        "With --out, report.html shows each panel over its original. To correct one, edit \
         figure.toml and run again with --corrections. A confidence scores the checks that were \
         passed, and is no probability. Hazard ratios are Cox's with no strata, so a paper's may \
         differ a little. Made by Equipoise {}.",
        env!("CARGO_PKG_VERSION")
    ));
    document
}
