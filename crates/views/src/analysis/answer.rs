//! The result, the estimand, and the reasons for both.

use super::effects::{Style, level};
use crate::words::{capitalised, count, p_value, significant};
use equipoise_analysis::result::{Analysis, Answer, PlannedTest};
use equipoise_report::{Document, Figure, Table, Text};

fn headline(result: &Analysis, style: Style) -> Text {
    let primary = &result.primary.estimate;
    let (name, unit) = (style.name(primary.horizon), style.unit());
    let repeated = if result.interim.is_some() { "repeated " } else { "" };
    let interval = style
        .interval(primary)
        .map_or(String::new(), |interval| format!("{repeated}{} {interval}", level(primary)));
    let arms = format!("For {} against {}, the {name}", result.arms[1].name, result.arms[0].name);
    match (primary.answer, style.centre(primary)) {
        (Answer::Estimate, Some(centre)) => {
            let p = primary
                .p_value
                .filter(|_| result.interim.is_none() && result.planned_test.is_none());
            let p = p.map_or(String::new(), |p| format!("; {}", p_is(p)));
            Text::from(format!("{arms} is "))
                .strong(format!("{centre}{unit}"))
                .plain(format!(" ({interval}{p})."))
        }
        (_, Some(centre)) => Text::from(format!("{arms} is not identified. It lies within "))
            .strong(format!("{centre}{unit}"))
            .plain(format!(" ({interval}, with sampling error).")),
        _ => {
            let limits = if interval.is_empty() {
                interval
            } else {
                format!(" The {interval}.").replacen("CI", "CI is", 1)
            };
            Text::default()
                .strong(format!("There is no estimate of the {name}. "))
                .plain(primary.note.clone().unwrap_or_default() + &limits)
        }
    }
}

fn p_is(p: f64) -> String {
    let p = p_value(p);
    p.strip_prefix('<').map_or(format!("p = {p}"), |limit| format!("p < {limit}"))
}

fn verdict(result: &Analysis, test: &PlannedTest) -> Text {
    let opening = format!("The planned {} of {}", test.test, test.endpoint);
    let (Some(z), Some(p)) = (test.z, test.p_one_sided) else {
        return format!("{opening} cannot be computed from these data.").into();
    };
    let margin =
        test.margin.map_or(String::new(), |margin| format!(", against a margin of {margin},"));
    let bar = match &result.interim {
        Some(look) => format!("this look's bound of {:.3}", look.efficacy_z),
        None => format!("a one-sided level of {}", significant(test.alpha_one_sided, 4)),
    };
    Text::from(format!(
        "{opening}{margin} gives z = {z:.2} (one-sided {}). At {bar}, the null hypothesis ",
        p_is(p)
    ))
    .strong(if test.rejected == Some(true) { "is rejected" } else { "is not rejected" })
    .plain(".")
}

pub fn add(document: &mut Document, result: &Analysis) {
    let primary = &result.primary.estimate;
    let style = Style::of(primary, result.time_unit);
    document.heading("Result");
    let is_whole = primary.patients == result.arms[0].patients + result.arms[1].patients;
    let events = result.arms.iter().map(|arm| arm.events).sum::<Option<u64>>().filter(|_| is_whole);
    let figures = [
        (style.centre(primary), style.heading()),
        (style.interval(primary), level(primary)),
        (Some(count(primary.patients as u64)), "Patients".to_owned()),
        (events.map(count), "Events".to_owned()),
    ];
    document.figures(
        figures
            .into_iter()
            .filter_map(|(value, label)| Some(Figure { value: value?, label }))
            .collect(),
    );
    document.paragraph(headline(result, style));
    if let Some(test) = &result.planned_test {
        document.paragraph(verdict(result, test));
    }
    document.warnings(&result.warnings);

    document.heading("Estimand and method");
    let attributes = &result.estimand;
    let mut table =
        Table::new("The estimand, in the attributes of ICH E9(R1)", ["Attribute", "Here"])
            .of_words();
    let rows = [
        ("Treatment", &attributes.treatment),
        ("Population", &attributes.population),
        ("Variable", &attributes.variable),
        ("Intercurrent events", &attributes.intercurrent_events),
        ("Summary", &attributes.summary),
    ];
    rows.into_iter().for_each(|(name, text)| table.row([name, &capitalised(text)]));
    document.table(table);
    if primary.lower.is_some() {
        document.paragraph(
            Text::default().strong("Method: ").plain(format!("{}.", primary.description)),
        );
    }
    document.list(&result.primary.reasons);
}
