//! The report of a decision after a phase.

use super::{chances, changes, forest_row, money, next_phase, opening, plotted, record};
use crate::words::{capitalised, chance, count, figure};
use equipoise_programme::{Decision, Judgement, Light, PhaseResult, Programme, Unit};
use equipoise_report::{Axis, Document, Forest, Table};

fn light(own: &Judgement) -> &'static str {
    match own.light {
        Light::Go => "Go",
        Light::Consider => "Consider",
        Light::Stop => "Stop",
    }
}

/// Efficacy or safety.
struct Side<'a> {
    heading: &'a str,
    effect: &'a str,
    outcome: &'a str,
    unit: Unit,
    /// The worthwhile benefit, or the limit on harm.
    bar: f64,
    of: fn(&PhaseResult) -> Option<&Judgement>,
}

fn side(document: &mut Document, programme: &Programme, result: &Decision, side: Side) {
    let Side { heading, effect, outcome, unit, bar, of } = side;
    let judged = result.phases.iter().filter_map(|own| Some((own, of(own)?)));
    let Some((phase, last)) = judged.clone().next_back() else { return };
    document.heading(format!("{heading}: {outcome}"));
    let mut table = Table::new(
        "By phase",
        [
            "Phase",
            "Patients",
            &programme.control,
            &result.candidate,
            &capitalised(effect),
            "Verdict",
        ],
    );
    for (phase, own) in judged.clone() {
        let [control, treated] =
            own.by_arm.map(|it| unit.number(it) + if unit == Unit::Risk { "%" } else { "" });
        table.row([
            phase.phase.to_string(),
            count(phase.patients as u64),
            control,
            treated,
            own.effect.words(unit),
            light(own).into(),
        ]);
    }
    document.table(table);
    let (scale, units) = plotted(unit);
    document.forest(Forest {
        caption: format!(
            "The {effect} with its 95% interval. The line is the programme's bar, {}",
            unit.words(bar)
        ),
        axis: Axis::from_zero(capitalised(effect) + units),
        null: scale * bar,
        rows: judged
            .map(|(it, own)| {
                forest_row(
                    &format!("Phase {}", it.phase),
                    own.effect,
                    unit,
                    it.phase == result.phase,
                )
            })
            .collect(),
    });
    document.table(chances(
        &format!("What the rule of phase {} does, with these patients", phase.phase),
        effect,
        unit,
        &last.chances,
    ));
    document.note(format!(
        "{}. The rule's chances take the estimate to be normal, with this phase's error.",
        last.method.trim_end_matches('.')
    ));
}

pub fn decision(programme: &Programme, result: &Decision) -> Document {
    let mut document =
        opening(programme, &format!("The decision after phase {}", result.phase), &result.reason);
    let last = result.phases.last();
    let (efficacy, safety) =
        (last.and_then(|own| own.efficacy.as_ref()), last.and_then(|own| own.safety.as_ref()));
    let figures = [
        efficacy.map(|own| figure(light(own).into(), "on efficacy")),
        safety.map(|own| figure(light(own).into(), "on safety")),
        efficacy.map(|own| figure(chance(own.wrong_go, 1), "risk of a go with no benefit")),
        efficacy.map(|own| figure(chance(own.wrong_stop, 1), "risk of a stop at the target")),
        result.next_phase.as_ref().and_then(|own| {
            Some(figure(chance(own.assurance?, 0), format!("assurance of phase {}", own.phase)))
        }),
    ];
    document.figures(figures.into_iter().flatten().collect());
    changes(&mut document, &result.what_would_change_it, &result.warnings);
    let own = &programme.efficacy;
    let of: fn(&PhaseResult) -> Option<&Judgement> = |own| own.efficacy.as_ref();
    side(
        &mut document,
        programme,
        result,
        Side {
            heading: "Efficacy",
            effect: "benefit",
            outcome: &own.name,
            unit: own.unit(),
            bar: own.worthwhile(),
            of,
        },
    );
    if let Some(own) = &programme.harm {
        let of: fn(&PhaseResult) -> Option<&Judgement> = |own| own.safety.as_ref();
        side(
            &mut document,
            programme,
            result,
            Side {
                heading: "Safety",
                effect: "excess",
                outcome: &own.name,
                unit: own.unit(),
                bar: own.most_excess(),
                of,
            },
        );
    }
    result.next_phase.iter().for_each(|own| next_phase(&mut document, programme, own));
    record(&mut document, &result.record);
    if result.spent > 0.0 {
        document.note(format!("The phases so far have cost {}.", money(result.spent)));
    }
    document
}
