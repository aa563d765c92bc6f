//! Tables as digitisers and people save them, gathered into what is known of each curve.

mod at_risk;
mod columns;
mod curves;
mod matching;
mod patients;

pub use columns::Label;
pub(crate) use columns::check_unit;

pub use patients::patients;

use crate::limits;
use crate::rebuild::{Count, Published, Scale};
use equipoise_table::Table;
use equipoise_trial::{Problem, name_key};
use itertools::Itertools;

/// A number for the arm of this name or, with no name, for the only curve.
pub type ByArm = (Option<String>, u32);

/// Everything that is given of some curves.
#[derive(Default)]
pub struct Figure {
    pub curves: Vec<Table>,
    pub at_risk: Vec<Table>,
    pub marks: Vec<Table>,
    /// The only panel wanted.
    pub panel: Option<String>,
    /// The patients at time 0, and the key or flag that gives them.
    pub randomised: (&'static str, Vec<ByArm>),
    /// The same for the totals of events.
    pub events: (&'static str, Vec<ByArm>),
    pub scale: Option<Scale>,
}

type Curves = Vec<(Label, Published)>;

/// Keeps what is of one panel.
pub(crate) fn only_panel<T>(
    parts: &mut Vec<(Label, T)>,
    panel: Option<&str>,
) -> Result<(), Problem> {
    let Some(wanted) = panel else { return Ok(()) };
    let known = parts.iter().filter_map(|part| part.0.panel.clone()).unique().collect_vec();
    parts.retain(|part| part.0.panel.as_ref().is_none_or(|own| name_key(own) == name_key(wanted)));
    match parts.is_empty() {
        true => {
            Err(Problem::unknown("panel", wanted, &known.iter().map(String::as_str).collect_vec()))
        }
        false => Ok(()),
    }
}

/// The place of the one curve that a user means by `name`: its arm, or `PANEL/ARM`.
fn curve_named(curves: &Curves, name: Option<&str>) -> Result<usize, Problem> {
    let full = |label: &Label| label.panel.iter().cloned().chain([label.name()]).join("/");
    let is_meant = |(label, _): &(Label, Published)| {
        name.is_none_or(|name| {
            [label.name(), full(label)].iter().any(|own| name_key(own) == name_key(name))
        })
    };
    let names = curves.iter().map(|curve| full(&curve.0)).collect_vec();
    match (curves.iter().positions(is_meant).collect_vec().as_slice(), name) {
        (&[only], _) => Ok(only),
        ([], Some(name)) => {
            Err(Problem::unknown("curve", name, &names.iter().map(String::as_str).collect_vec()))
        }
        _ => Err(Problem::value(
            "the number could be of more than one curve",
            format!("Name its curve, as in \"{}=120\".", names.first().map_or("", String::as_str)),
        )),
    }
}

impl Figure {
    /// Gives each curve its part of some tables.
    fn share_out<T>(
        curves: &mut Curves,
        parts: Vec<(Label, T)>,
        what: &str,
        notes: &mut Vec<String>,
        give: impl Fn(&mut (Label, Published), &(Label, T)),
    ) -> Result<(), Problem> {
        limits::at_most(parts.len(), limits::CURVES, &format!("sets of {what}"))?;
        let paired = matching::pair(
            &curves.iter().map(|c| &c.0).collect_vec(),
            &parts.iter().map(|p| &p.0).collect_vec(),
        )?;
        for (curve, place) in curves.iter_mut().zip(&paired) {
            let Some(part) = place.map(|place| &parts[place]) else { continue };
            give(curve, part);
            let (label, from) = (&curve.0, &part.0);
            if name_key(&from.name()) != name_key(&label.name()) {
                let rows = from.arm.as_ref().map_or(String::new(), |arm| format!("`{arm}` in "));
                notes.push(format!("{} takes its {what} from {rows}{}.", label.shown(), from.file));
            }
        }
        let spare = parts.iter().enumerate().filter(|(place, _)| !paired.contains(&Some(*place)));
        notes.extend(spare.map(|(_, (label, _))| {
            format!("{}: the {what} of {} have no curve.", label.file, label.shown())
        }));
        Ok(())
    }

    /// Each curve, with all that belongs to it. `notes` learn how the files were read.
    pub fn gather(&self, notes: &mut Vec<String>) -> Result<Curves, Problem> {
        for table in self.curves.iter().chain(&self.at_risk).chain(&self.marks) {
            notes.extend(table.notes().iter().map(|note| format!("{}: {note}", table.name())));
        }
        let mut curves: Curves = self
            .curves
            .iter()
            .map(|table| curves::curves(table, notes))
            .flatten_ok()
            .try_collect()?;
        if curves.is_empty() {
            return Err(Problem::value("there is no curve", "Give a file of times and heights."));
        }
        limits::at_most(curves.len(), limits::CURVES, "curves")?;
        let key = |label: &Label| (label.panel.as_deref().map(name_key), name_key(&label.name()));
        if let Some((label, _)) = curves.iter().duplicates_by(|curve| key(&curve.0)).next() {
            let mend =
                "Give each its own name, in a column `arm` or `panel`, or in its file's name.";
            return Err(Problem::value(format!("two curves are both {}", label.shown()), mend));
        }
        let tables = self.at_risk.iter().map(at_risk::at_risk).flatten_ok().try_collect()?;
        Self::share_out(
            &mut curves,
            tables,
            "numbers at risk",
            notes,
            |(label, curve), (from, table): &(Label, at_risk::AtRisk)| {
                label.at_risk_file = Some(from.file.clone());
                (curve.counts, curve.total_events) = (table.counts.clone(), table.total_events);
            },
        )?;
        let marks = self.marks.iter().map(curves::marks).flatten_ok().try_collect()?;
        Self::share_out(
            &mut curves,
            marks,
            "censoring marks",
            notes,
            |(_, curve), (_, marks): &(Label, Vec<f64>)| {
                curve.marks.clone_from(marks);
            },
        )?;
        only_panel(&mut curves, self.panel.as_deref()).map_err(|problem| problem.at("panel"))?;
        self.add_numbers(&mut curves)?;
        curves.iter_mut().for_each(|(_, curve)| curve.scale = self.scale.or(curve.scale));
        Ok(curves)
    }

    fn add_numbers(&self, curves: &mut Curves) -> Result<(), Problem> {
        let conflict = |key: &str, stated: u32, other: u32| {
            Problem::new(
                key,
                format!("{stated} is given, but so is {other} for the same curve"),
                "Keep one of them.",
            )
        };
        let (key, numbers) = &self.randomised;
        for &(ref name, at_risk) in numbers {
            let place = curve_named(curves, name.as_deref()).map_err(|problem| problem.at(*key))?;
            let counts = &mut curves[place].1.counts;
            match counts.first().filter(|first| first.time == 0.0) {
                Some(first) if first.at_risk != at_risk => {
                    return Err(conflict(key, at_risk, first.at_risk));
                }
                Some(_) => {}
                None => counts.insert(0, Count { time: 0.0, at_risk }),
            }
        }
        let (key, numbers) = &self.events;
        for &(ref name, events) in numbers {
            let place = curve_named(curves, name.as_deref()).map_err(|problem| problem.at(*key))?;
            if let Some(other) =
                curves[place].1.total_events.replace(events).filter(|&other| other != events)
            {
                return Err(conflict(key, events, other));
            }
        }
        Ok(())
    }
}
