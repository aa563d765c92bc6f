//! The API's results section.

use super::prose;
use super::shape::{Analysis, Denominator, Measure, Posted};
use crate::draft::{count, yes};
use crate::json::texts;
use crate::results::{is_total, rank, row, tests_a_margin, total};
use crate::{Comparison, Group, Measured, Measurement, Results};

pub fn read(posted: &Posted) -> Results {
    let flow = &posted.participant_flow_module;
    let is_sum = |id: &str| {
        flow.groups.len() > 1
            && flow.groups.iter().any(|own| *own.id == *id && is_total(&own.title))
    };
    let reached = |name: &str| {
        let mut milestones = flow.periods.first()?.milestones.iter();
        let groups = &milestones.find(|own| own.r#type.eq_ignore_ascii_case(name))?.achievements;
        let groups = groups.iter().filter(|own| !is_sum(&own.group_id));
        total(groups.filter_map(|own| count(&own.num_subjects)))
    };
    let groups = &posted.adverse_events_module.event_groups;
    let serious = groups.iter().filter(|own| groups.len() == 1 || !is_total(&own.title));
    let serious = serious
        .filter_map(|own| count(&own.serious_num_affected).zip(count(&own.serious_num_at_risk)));
    let counts = Results {
        started: reached("started"),
        completed: reached("completed"),
        serious_affected: total(serious.clone().map(|counts| counts.0)),
        serious_at_risk: total(serious.map(|counts| counts.1)),
        ..Results::default()
    };
    counts.with_outcomes(posted.outcome_measures_module.outcome_measures.iter().map(one).collect())
}

fn patients(counts: &[Denominator], group: &str) -> Option<u32> {
    let people = counts.iter().find(|own| own.units.eq_ignore_ascii_case("participants"))?;
    count(&people.counts.iter().find(|own| *own.group_id == *group)?.value)
}

fn one(measure: &Measure) -> Measured {
    let group = |own: &super::shape::Group| Group {
        id: own.id.to_string(),
        title: own.title.trim().to_owned(),
        patients: patients(&measure.denoms, &own.id),
    };
    let mut values = Vec::new();
    for class in &measure.classes {
        for category in &class.categories {
            values.extend(category.measurements.iter().map(|cell| Measurement {
                group: cell.group_id.to_string(),
                row: row(&class.title, &category.title),
                patients: patients(&class.denoms, &cell.group_id),
                value: cell.value.text(),
                spread: cell.spread.text(),
                lower: cell.lower_limit.text(),
                upper: cell.upper_limit.text(),
                comment: prose(&cell.comment),
            }));
        }
    }
    Measured {
        measure: measure.title.trim().to_owned(),
        rank: rank(&measure.r#type),
        statistic: measure.param_type.text().map(|own| own.to_lowercase().replace('_', " ")),
        dispersion: measure.dispersion_type.text(),
        unit: measure.unit_of_measure.text(),
        time_frame: measure.time_frame.text(),
        groups: measure.groups.iter().map(group).collect(),
        values,
        analyses: measure.analyses.iter().map(comparison).collect(),
    }
}

fn comparison(analysis: &Analysis) -> Comparison {
    Comparison {
        groups: texts(&analysis.group_ids),
        description: prose(&analysis.group_description),
        method: analysis.statistical_method.text(),
        p_value: analysis.p_value.text(),
        parameter: analysis.param_type.text(),
        estimate: analysis.param_value.text(),
        lower: analysis.ci_lower_limit.text(),
        upper: analysis.ci_upper_limit.text(),
        level: analysis.ci_pct_value.text(),
        one_sided: *analysis.ci_num_sides == *"ONE_SIDED",
        comments: [&analysis.p_value_comment, &analysis.estimate_comment]
            .into_iter()
            .filter_map(prose)
            .collect(),
        noninferiority: tests_a_margin(&analysis.non_inferiority_type)
            || yes(&analysis.tested_non_inferiority) == Some(true),
    }
}
