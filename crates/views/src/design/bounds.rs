//! The tables of looks and bounds.

use super::View;
use crate::words::{
    Column, chance, column, count, estimate, full_column, look_name, p_value, percent,
    scale_heading, short,
};
use equipoise_design::result::{AtAlpha, EndpointResult};
use equipoise_report::{Document, Table};
use itertools::Itertools;

/// A design with many endpoints has many alphas; beyond this many, only the largest is tabled.
const MOST_LEVELS: usize = 3;

impl View<'_> {
    pub(super) fn look_names(&self) -> Column {
        full_column("Look", 0..self.looks(), |k| look_name(k, self.looks()))
    }

    pub(super) fn bounds(&self, document: &mut Document) {
        document.heading("Looks and bounds");
        document.table(self.schedule());
        for endpoint in &self.result.endpoints {
            document.table(self.bounds_of(endpoint));
            document.table(self.recycled(endpoint));
        }
        document.note(
            "A hypothesis is rejected when z reaches its bound; positive z means benefit. The \
             p-values are one-sided and nominal, and the estimates at the bounds are approximate.",
        );
        self.timeline_chart(document);
        self.bounds_chart(document);
    }

    fn schedule(&self) -> Table {
        let (looks, simulated) = (&self.result.looks, &self.result.simulation.looks);
        let ranges =
            simulated.iter().map(|look| look.month.filter(|spread| spread.upper > spread.lower));
        let mut columns = vec![
            self.look_names(),
            column("Month", looks.iter().map(|look| look.month), |month| format!("{month:.1}")),
            column("90% range", ranges, |spread| {
                format!("{:.1} to {:.1}", spread.lower, spread.upper)
            }),
            column("Date", looks.iter().map(|look| look.date.clone()), |date| date),
            full_column("Enrolled", looks, |look| count(look.enrolled)),
        ];
        if self.plan.model.counted_stratum.is_some() {
            columns.push(column(
                format!("After {}", self.events_word()),
                looks.iter().map(|look| look.after_events),
                count,
            ));
        }
        for endpoint in &self.result.endpoints {
            columns.push(full_column(
                format!("{} events", endpoint.name),
                endpoint.events.iter().copied(),
                count,
            ));
            columns.push(full_column(
                format!("Assessed for {}", endpoint.name),
                endpoint.patients_analysed.iter().copied(),
                count,
            ));
        }
        Table::of_columns("When the looks are expected", columns)
    }

    fn bounds_of(&self, endpoint: &EndpointResult) -> Table {
        let (at, effect) = (endpoint.sized(), &endpoint.effect);
        let tested = endpoint
            .information_fraction
            .iter()
            .rposition(Option::is_some)
            .map_or(0, |last| last + 1);
        let power =
            at.cumulative_power.iter().zip(&at.efficacy_z).map(|(&power, z)| z.map(|_| power));
        let mut columns = vec![
            self.look_names(),
            column("Information", endpoint.information_fraction.iter().copied(), |share| {
                percent(share, 0)
            }),
            column("Efficacy z", at.efficacy_z.iter().copied(), |z| format!("{z:.3}")),
            column("p", at.nominal_p_one_sided.iter().copied(), p_value),
            column(
                format!("Efficacy {}", scale_heading(effect.estimate_scale)),
                at.efficacy_effect.iter().copied(),
                |x| estimate(effect.estimate_scale, x),
            ),
            column("Futility z", endpoint.futility_z.iter().copied(), |z| format!("{z:.3}")),
            column(
                format!("Futility {}", scale_heading(effect.futility_scale)),
                endpoint.futility_effect.iter().copied(),
                |x| estimate(effect.futility_scale, x),
            ),
            column("Cumulative power", power, |power| chance(power, 1)),
        ];
        columns.iter_mut().for_each(|column| column.1.truncate(tested));
        let passed =
            if endpoint.own.alpha_one_sided == 0.0 { ", once it is passed that much" } else { "" };
        Table::of_columns(
            format!(
                "{} at one-sided alpha {}{passed}",
                endpoint.name,
                short(at.alpha_one_sided, 6)
            ),
            columns,
        )
    }

    fn recycled(&self, endpoint: &EndpointResult) -> Table {
        let others = endpoint
            .recycled
            .iter()
            .filter(|at| at.alpha_one_sided != endpoint.sized().alpha_one_sided)
            .collect_vec();
        let shown =
            if others.len() > MOST_LEVELS { &others[others.len() - 1..] } else { &others[..] };
        let rows = shown
            .iter()
            .flat_map(|&at| at.efficacy_z.iter().positions(Option::is_some).map(move |k| (at, k)))
            .collect_vec();
        let cells =
            |cell: fn(&AtAlpha, usize) -> Option<f64>| rows.iter().map(move |&(at, k)| cell(at, k));
        let scale = endpoint.effect.estimate_scale;
        let more =
            if shown.len() < others.len() { " (the JSON result has every level)" } else { "" };
        let columns = vec![
            full_column("Look", &rows, |row| look_name(row.1, self.looks())),
            full_column("Alpha", &rows, |row| short(row.0.alpha_one_sided, 6).to_string()),
            column("Efficacy z", cells(|at, k| at.efficacy_z[k]), |z| format!("{z:.3}")),
            column("p", cells(|at, k| at.nominal_p_one_sided[k]), p_value),
            column(
                format!("Efficacy {}", scale_heading(scale)),
                cells(|at, k| at.efficacy_effect[k]),
                |x| estimate(scale, x),
            ),
            full_column("Cumulative power", &rows, |row| chance(row.0.cumulative_power[row.1], 1)),
        ];
        Table::of_columns(format!("{} with alpha passed to it{more}", endpoint.name), columns)
    }
}
