//! The report of a simulation study.

use crate::words::{
    self, capitalised, chance, column, count, full_column, look_name, percent, with_error,
};
use equipoise_design::Simulation;
use equipoise_design::simulation::{Characteristics, Share};
use equipoise_report::{Axis, Chart, Document, Series, Stroke, Table, Text};
use equipoise_trial::Trial;

/// More lines than this on one chart cannot be told apart.
const MOST_LINES: usize = 7;

/// The report of a simulation from `seed`.
pub fn simulation(trial: &Trial, result: &Simulation, seed: u64) -> Document {
    let mut document = words::document(trial, "Simulation study");
    let (scenarios, several) = (&result.scenarios, result.endpoints.len() > 1);
    let names = || full_column("Scenario", scenarios, |s| capitalised(&s.name));
    let mut text = Text::from(format!(
        "In {} simulated trials of {} patients,",
        count(result.trials),
        count(result.patients)
    ));
    for (i, endpoint) in result.endpoints.iter().enumerate() {
        text = text
            .plain(format!("{} the power for {} is ", if i == 0 { "" } else { ";" }, endpoint.name))
            .strong(percent(endpoint.simulated_power, 1));
        let passed_on = endpoint.recycled().estimate;
        if passed_on > endpoint.simulated_power + 0.005 {
            text = text.plain(format!(" ({} with alpha passed on)", percent(passed_on, 1)));
        }
    }
    document.heading("Power");
    document.paragraph(text.plain(". SE is the Monte Carlo standard error, in points."));
    document.warnings(&result.warnings);
    for (e, endpoint) in result.endpoints.iter().enumerate() {
        let rows = || scenarios.iter().map(|scenario| &scenario.endpoints[e]);
        let columns = vec![
            names(),
            full_column("Simulated", rows(), |e| {
                with_error(Share { estimate: e.simulated_power, se: e.simulated_power_se }, 1)
            }),
            full_column("By formula", rows(), |e| chance(e.power, 1)),
            column(
                "With alpha passed on",
                rows().map(|e| several.then_some(e.recycled())),
                |share| with_error(share, 1),
            ),
        ];
        document.table(Table::of_columns(
            format!("Trials that reject {} at its own alpha", endpoint.name),
            columns,
        ));
    }

    document.heading("How trials end");
    let futility = scenarios.iter().any(|s| s.stopped_for_futility.estimate > 0.0);
    let ends = vec![
        names(),
        column(
            "All rejected",
            scenarios.iter().map(|s| several.then_some(s.all_rejected.estimate)),
            |share| percent(share, 1),
        ),
        column("False claim", scenarios.iter().map(|s| s.family_wise_error), |share| {
            with_error(share, 2)
        }),
        column(
            "Futility stop",
            scenarios.iter().map(|s| futility.then_some(s.stopped_for_futility.estimate)),
            |share| percent(share, 1),
        ),
        full_column("Mean patients", scenarios, |s| count(s.expected_patients.round() as u64)),
        column("Mean months", scenarios.iter().map(|s| s.expected_months), |months| {
            format!("{months:.1}")
        }),
        column(
            "Events never reached",
            scenarios
                .iter()
                .map(|s| s.looks.last().map(|l| l.events_not_reached).filter(|&share| share > 0.0)),
            |share| percent(share, 2),
        ),
    ];
    document.table(Table::of_columns("", ends));
    if scenarios.iter().any(|s| s.family_wise_error.is_some()) {
        document.note(
            "A false claim is the rejection of any true null hypothesis, with non-binding \
             futility ignored.",
        );
    }
    if let Some(assumed) = scenarios.first().filter(|assumed| assumed.looks.len() > 1) {
        document.table(by_look(assumed));
        charts(&mut document, result);
    }
    document.note(words::seed_note(seed));
    document
}

fn by_look(assumed: &Characteristics) -> Table {
    let looks = &assumed.looks;
    let mut columns = vec![
        full_column("Look", 0..looks.len(), |k| look_name(k, looks.len())),
        column("Month (90% range)", looks.iter().map(|look| look.month), |m| {
            format!("{:.1} ({:.1} to {:.1})", m.median, m.lower, m.upper)
        }),
        full_column("Trials ending", looks, |look| percent(look.ended, 1)),
    ];
    columns.extend(assumed.endpoints.iter().map(|e| {
        full_column(format!("{} rejected by now", e.name), &e.simulated_cumulative_power, |&p| {
            percent(p, 1)
        })
    }));
    Table::of_columns("Look by look, as assumed", columns)
}

fn charts(document: &mut Document, result: &Simulation) {
    for (e, endpoint) in
        result.endpoints.iter().enumerate().filter(|_| result.scenarios.len() <= MOST_LINES)
    {
        let line = |(colour, scenario): (usize, &Characteristics)| {
            let months = scenario.looks.iter().map(|look| look.month.map(|month| month.median));
            let points = months
                .zip(&scenario.endpoints[e].simulated_cumulative_power)
                .map(|(month, &power)| Some((month?, power)));
            Some(Series {
                name: capitalised(&scenario.name),
                points: points.collect::<Option<_>>()?,
                colour,
                stroke: Stroke::Marked,
            })
        };
        if let Some(series) = result.scenarios.iter().enumerate().map(line).collect() {
            let (x, y) = (
                Axis::from_zero("Median month of each look"),
                Axis::share("Trials that have rejected"),
            );
            document.chart(Chart {
                caption: format!("Cumulative power for {}", endpoint.name),
                x,
                y,
                series,
                guides: Vec::new(),
                counts: None,
            });
        }
    }
}
