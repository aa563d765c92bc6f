//! What the simulated trials did.

use super::View;
use crate::words::{chance, column, count, full_column, method_name, percent, short, with_error};
use equipoise_design::simulation::{Characteristics, Share};
use equipoise_report::{Document, Table};

impl View<'_> {
    pub(super) fn characteristics(&self, document: &mut Document) {
        let (result, several) = (self.result, self.result.endpoints.len() > 1);
        let (assumed, null) = (&result.simulation, &result.null_simulation);
        document.heading("Operating characteristics");
        document.paragraph(format!(
            "From {} simulated trials under the assumptions, and as many under the null \
             hypothesis. SE is the Monte Carlo standard error, in points.",
            count(assumed.trials)
        ));
        let endpoints = || assumed.endpoints.iter();
        let power = vec![
            full_column("Endpoint", endpoints(), |e| e.name.clone()),
            full_column("By formula", endpoints(), |e| chance(e.power, 1)),
            full_column("Simulated", endpoints(), |e| {
                with_error(Share { estimate: e.simulated_power, se: e.simulated_power_se }, 1)
            }),
            column(
                "With alpha passed on",
                endpoints().map(|e| several.then_some(e.recycled())),
                |share| with_error(share, 1),
            ),
        ];
        document.table(Table::of_columns("Power", power));

        let mut table = Table::new("How trials end", ["Outcome", "As assumed", "Under the null"]);
        let mut row = |name: String, cell: &dyn Fn(&Characteristics) -> String| {
            table.row([name, cell(assumed), cell(null)])
        };
        row(
            if several { "Any hypothesis rejected" } else { "Hypothesis rejected" }.to_owned(),
            &|c| percent(c.any_rejected.estimate, 1),
        );
        if several {
            row("Every hypothesis rejected".to_owned(), &|c| percent(c.all_rejected.estimate, 1));
        }
        for k in 0..self.looks() - 1 {
            row(format!("Stopped for efficacy at interim {}", k + 1), &|c| {
                percent(c.looks[k].ended - c.looks[k].stopped_for_futility, 1)
            });
            if self.driver().futility_z[k].is_some() {
                row(format!("Stopped for futility at interim {}", k + 1), &|c| {
                    percent(c.looks[k].stopped_for_futility, 1)
                });
            }
        }
        row("Mean patients".to_owned(), &|c| count(c.expected_patients.round() as u64));
        if assumed.expected_months.is_some() {
            row("Mean months".to_owned(), &|c| format!("{:.1}", c.expected_months.unwrap_or(0.0)));
        }
        document.table(table);
        if let Some(error) = null.family_wise_error {
            let name =
                if several { "family-wise error under the global null" } else { "type I error" };
            let ignoring = if self.futility().is_some() && !self.plan.model.binding {
                ", ignoring futility,"
            } else {
                ""
            };
            document.paragraph(format!(
                "The simulated {name}{ignoring} is {}, against a one-sided level of {}%.",
                with_error(error, 2),
                short(100.0 * self.plan.model.total_alpha(), 4)
            ));
        }

        let wanted = self.driver().wanted_power.map_or(String::new(), |power| percent(power, 0));
        let methods = vec![
            full_column("Method", &result.methods, |m| {
                format!(
                    "{}{}",
                    method_name(m.method),
                    if Some(m.method) == self.driver().method { ", used here" } else { "" }
                )
            }),
            full_column("Power of this design", &result.methods, |m| chance(m.power, 1)),
            column(
                format!("Events for {wanted} power"),
                result.methods.iter().map(|m| m.events_needed),
                |events| format!("{events:.1}"),
            ),
        ];
        document.table(Table::of_columns(
            format!("{} by each sizing method", self.driver().name),
            methods,
        ));
    }
}
