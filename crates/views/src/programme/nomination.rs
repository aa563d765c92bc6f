//! The report of a nomination.

use super::{changes, forest_row, money, next_phase, opening, plotted, record};
use crate::words::{capitalised, chance, count, figure};
use equipoise_programme::{Nomination, Objective, Programme};
use equipoise_report::{Axis, Chart, Document, Forest, ForestRow, Series, Stroke, Table};
use equipoise_trial::wording::significant;
use itertools::chain;

fn ranking(document: &mut Document, programme: &Programme, result: &Nomination) {
    let unit = programme.efficacy.unit();
    let aim = [
        "benefit",
        "benefit less weighted harm",
        "net benefit in money, for one patient",
        "net value",
    ][result.objective as usize];
    document.heading("The candidates");
    document.paragraph(format!(
        "Each is compared with {} on {}, as if all the patients had been given each. They are ranked by {aim}. \
         A benefit of {} is worthwhile.",
        programme.control,
        programme.efficacy.name,
        unit.words(programme.efficacy.worthwhile())
    ));
    let mut table = Table::new(
        "The adjusted ranking beside the raw one",
        ["Candidate", "Rank", "Raw rank", "Utility", "Chance of best", "Ruled out"],
    );
    for own in &result.candidates {
        let utility = match result.objective {
            Objective::Efficacy | Objective::BenefitRisk => unit.words(own.utility.estimate),
            _ => money(own.utility.estimate),
        };
        let out = if own.ruled_out.is_some() { "yes" } else { "no" };
        table.row([
            own.name.clone(),
            own.rank.to_string(),
            own.raw_rank.to_string(),
            utility,
            chance(own.chance_of_best, 0),
            out.into(),
        ]);
    }
    document.table(table);
    let reasons = result
        .candidates
        .iter()
        .filter_map(|own| Some(format!("{} is ruled out: {}.", own.name, own.ruled_out.as_ref()?)));
    document.list(&reasons.collect::<Vec<_>>());

    let sides = chain(
        [("benefit", unit, 0)],
        programme.harm.iter().map(|own| ("excess of harm", own.unit(), 1)),
    );
    for (what, unit, at) in sides {
        let effects = result.candidates.iter().filter_map(|own| {
            Some((
                own,
                [Some((own.benefit, own.raw_benefit)), own.excess_harm.zip(own.raw_excess_harm)]
                    [at]?,
            ))
        });
        let mut table = Table::new(
            capitalised(what),
            ["Candidate", "Patients", "Raw", "Adjusted, with its 95% interval"],
        );
        effects.clone().for_each(|(own, it)| {
            table.row([
                own.name.clone(),
                count(own.patients as u64),
                unit.words(it.1),
                it.0.words(unit),
            ])
        });
        document.table(table);
        let (scale, units) = plotted(unit);
        let rows = effects.flat_map(|(own, (adjusted, raw))| {
            let raw = ForestRow {
                label: "raw".into(),
                centre: Some([scale * raw; 2]),
                interval: Some([scale * raw; 2]),
                text: unit.number(raw),
                strong: false,
            };
            [forest_row(&own.name, adjusted, unit, true), raw]
        });
        let caption = format!("The {what}, after adjustment and before");
        document.forest(Forest {
            caption,
            axis: Axis::new(capitalised(what) + units),
            null: 0.0,
            rows: rows.collect(),
        });
    }
}

fn hidden(document: &mut Document, programme: &Programme, result: &Nomination) {
    let own = &result.confounding;
    document.heading("If a confounder was missed");
    document.paragraph(format!(
        "No extract can show that every confounder was measured. An E-value is the least risk ratio that a \
         missed one would need, with both taking {} and the outcome.",
        own.candidate
    ));
    let mut table = Table::new("E-values", ["To", "Risk ratio"]);
    let rows = [
        ("Leave no benefit", own.e_value),
        ("Bring the benefit's lower limit to nothing", own.e_value_of_limit),
        ("Leave less than a worthwhile benefit", own.e_value_to_worthwhile),
        ("Tie it with the runner-up", own.e_value_to_runner_up),
    ];
    rows.into_iter()
        .filter_map(|own| Some([own.0.to_owned(), format!("{:.2}", own.1?)]))
        .for_each(|own| table.row(own));
    document.table(table);
    let mut table = Table::new(
        "For comparison: its benefit, had a measured confounder been missed",
        ["Without", "Benefit"],
    );
    own.without.iter().for_each(|own| {
        table.row([own.confounder.clone(), programme.efficacy.unit().words(own.benefit)])
    });
    document.table(table);
}

fn weighting(document: &mut Document, result: &Nomination) {
    document.heading("Balance and overlap");
    let header = [
        "Treatment",
        "Patients",
        "Effective",
        "Largest weight",
        "Patients unlike its own",
        "Imbalance left",
    ];
    let mut table = Table::new("How well each treatment's patients stand for all", header);
    for own in &result.overlap {
        let [patients, effective] =
            [own.patients as u64, own.effective_patients.round() as u64].map(count);
        let weight = significant(own.largest_weight, 2).to_string();
        table.row([
            own.treatment.clone(),
            patients,
            effective,
            weight,
            chance(own.unlike, 1),
            format!("{:.2}", own.imbalance),
        ]);
    }
    document.table(table);
    let names = result.overlap.iter().map(|own| own.treatment.as_str());
    let mut table = Table::new(
        "Standardised differences from all patients, before weighting and after",
        chain(["Confounder"], names),
    );
    for own in &result.balance {
        let cells =
            own.before.iter().zip(&own.after).map(|(before, after)| {
                format!("{before:.2} to {after:.2}").replace("-0.00", "0.00")
            });
        table.row(chain([own.column.clone()], cells));
    }
    document.table(table);
    for own in result.overlap.iter().filter(|own| own.treatment == result.confounding.candidate) {
        let series =
            own.histograms.iter().zip([own.treatment.as_str(), "The others"]).enumerate().map(
                |(colour, (shares, name))| {
                    let points = shares
                        .iter()
                        .enumerate()
                        .map(|(at, share)| ((at as f64 + 0.5) / shares.len() as f64, *share));
                    Series {
                        name: name.to_owned(),
                        points: points.collect(),
                        colour,
                        stroke: Stroke::Marked,
                    }
                },
            );
        document.chart(Chart {
            caption: format!("Overlap: the chance of being given {}", own.treatment),
            x: Axis::share("Chance, from the confounders"),
            y: Axis { percent: true, ..Axis::from_zero("Patients") },
            series: series.collect(),
            guides: Vec::new(),
            counts: None,
        });
    }
}

pub fn nomination(programme: &Programme, result: &Nomination) -> Document {
    let mut document = opening(programme, "The nomination of a candidate", &result.reason);
    if let Some(own) =
        result.candidates.iter().find(|own| Some(&own.name) == result.nominee.as_ref())
    {
        let harm = programme
            .harm
            .as_ref()
            .zip(own.excess_harm)
            .map(|own| figure(own.0.unit().words(own.1.estimate), "excess of harm"));
        let benefit =
            figure(programme.efficacy.unit().words(own.benefit.estimate), "adjusted benefit");
        document.figures(
            chain!(
                [benefit],
                harm,
                [figure(chance(own.chance_of_best, 0), "chance of being best")]
            )
            .collect(),
        );
    }
    changes(&mut document, &result.what_would_change_it, &result.warnings);
    ranking(&mut document, programme, result);
    hidden(&mut document, programme, result);
    weighting(&mut document, result);
    result.next_phase.iter().for_each(|own| next_phase(&mut document, programme, own));
    record(&mut document, &result.record);
    document.note(format!(
        "{} patients were weighted by the inverse of their chance of their own treatment, from a multinomial \
         model. A risk over time allows for competing events (Aalen-Johansen), and takes dropout to be \
         unrelated to prognosis. Intervals are from {} resamples, each with the model fitted again. {}",
        count(result.data.rows_used as u64),
        count(result.draws as u64),
        result.data.notes.join(" ")
    ));
    document
}
