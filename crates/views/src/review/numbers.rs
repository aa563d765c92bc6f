//! A review's power, risks and chance of success.

use crate::registry::probabilities;
use crate::words::{assumed, capitalised, chance, count, estimate, percent, scale_name};
use equipoise_report::{Document, Table};
use equipoise_review::{Chance, Numbers, Review};
use equipoise_trial::wording::words_for;
use itertools::Itertools;

pub fn power(document: &mut Document, own: &Numbers) {
    document.heading("Power");
    let (name, events) =
        (scale_name(own.scale), own.events.map(|n| format!(" and {} events", count(n))));
    let size = format!("{} patients{}", count(own.patients), events.unwrap_or_default());
    let power = own.power.map(|power| {
        let simulated =
            own.simulated_power.map(|own| format!(" ({} by simulation)", chance(own, 0)));
        let stated = own.stated_power.map(|own| format!(" It states {}.", percent(own, 0)));
        let effect = own.assumed_effect.map_or("effect".to_owned(), |effect| {
            format!("{name} of {}", assumed(own.scale, effect))
        });
        format!(
            "At its assumed {effect}, the power is {}{}.{}",
            chance(power, 1),
            simulated.unwrap_or_default(),
            stated.unwrap_or_default()
        )
    });
    let detectable = own.detectable.as_ref().map(|least| {
        format!(
            "With {} power it can detect a {name} of {}.",
            percent(least.power, 0),
            estimate(Some(own.scale), least.effect)
        )
    });
    let margin = own.narrowest_margin.as_ref().map(|least| {
        format!(
            "With {} power it can rule out a margin as narrow as {}.",
            percent(least.power, 0),
            estimate(Some(own.scale), least.effect)
        )
    });
    let saw = own.precedents_saw.as_ref().map(|seen| {
        format!(
            "The {} similar trials that posted a hazard ratio saw a median of {:.2}.",
            seen.trials, seen.median
        )
    });
    let enrolled = own.precedents_enrolled.as_ref().map(|seen| {
        format!(
            "The {} that completed had a median of {:.0} patients.",
            crate::registry::many(seen.trials, "similar trial"),
            seen.median
        )
    });
    let others = own
        .other_endpoints
        .iter()
        .map(|own| format!("The power for {} is {}.", own.name, chance(own.power, 0)));
    let others = Some(others.collect_vec().join(" ")).filter(|words| !words.is_empty());
    let opening = format!("For \"{}\", the trial has {size}.", own.endpoint);
    document.paragraph(
        [Some(opening), power, detectable, margin, others, saw, enrolled]
            .into_iter()
            .flatten()
            .join(" "),
    );
    document.list(
        &own.assumptions
            .iter()
            .map(|own| format!("Assumed: {own}"))
            .chain(own.warnings.clone())
            .collect_vec(),
    );
}

fn interval(own: Chance) -> String {
    format!("{} ({} to {})", chance(own.estimate, 0), chance(own.lower, 0), chance(own.upper, 0))
}

pub fn success(document: &mut Document, result: &Review) {
    if let Some(own) = &result.success {
        document.heading("Chance of success");
        document.paragraph(format!(
            "The chance that the trial's result lets the drug go on is {}. That is not approval, whose \
             chance is then {}. The chance of both is {}.",
            interval(own.technical),
            interval(own.regulatory),
            interval(own.overall)
        ));
        let mut table = Table::new("Step by step", ["Part", "Chance", "Basis", "How"]).of_words();
        for part in &own.parts {
            table.row([
                &part.name,
                &chance(part.probability, 0),
                &capitalised(&words_for(part.basis)),
                &part.how,
            ]);
        }
        document.table(table);
        document.note("The weights and the 90% intervals are assumptions. The whole has not been tested against approvals, and it knows nothing of the drug's own data.");
    }
    if let Some(own) = &result.risks {
        document.heading("Risks");
        document.table(probabilities(own, None));
        document.list(&own.unfamiliar);
    }
}
