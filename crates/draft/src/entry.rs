//! One paper's `[[trial]]`: its best results, and what a person should check in them.

use crate::Folder;
use crate::arms::{control, holds};
use crate::file::{CONTROL, EXPERIMENTAL};
use crate::gather::{Bundle, shown};
use crate::read::Reading;
use crate::result::{Drafted, Gives};
use equipoise_figures::result::Panel;
use equipoise_papers::result::{Extraction, Finding, Measure, Reader, Typical};
use equipoise_trial::name_key;
use itertools::Itertools;
use toml::{Table, Value};

/// The gap in the log hazard ratio that stratification seldom explains.
const WIDE_GAP: f64 = 0.15;

/// A paper, and the keys of its trial.
pub struct Entry {
    pub paper: Drafted,
    pub keys: Table,
    /// Keys that are written as comments, for a person to let in.
    pub held: Table,
}

fn table<const N: usize>(keys: [(&str, Value); N]) -> Table {
    keys.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}

fn main_results<'a>(text: &'a Extraction, endpoint: &str, measure: Measure) -> Vec<&'a Finding> {
    let is_it =
        |own: &&Finding| own.measure == measure && own.endpoint.as_deref() == Some(endpoint);
    text.results.iter().filter(|own| own.is_main).filter(is_it).collect()
}

fn median<'a>(text: &'a Extraction, endpoint: &str, arm: &str) -> Option<&'a Finding> {
    let medians = main_results(text, endpoint, Measure::Median);
    medians.into_iter().find(|own| own.arm.as_deref().map(name_key) == Some(name_key(arm)))
}

/// The keys of a published hazard ratio, if it has an interval that can be its own.
fn ratio_keys(ratio: &Finding, [treatment, control]: [&str; 2]) -> Option<Table> {
    let (estimate, lower, upper) = (ratio.estimate?, ratio.lower?, ratio.upper?);
    let mut keys = table([
        ("treatment", treatment.into()),
        ("control", control.into()),
        ("estimate", estimate.into()),
        ("lower", lower.into()),
        ("upper", upper.into()),
    ]);
    let level = ratio.level.filter(|&level| level != 0.95);
    keys.extend(level.map(|level| ("level".to_owned(), level.into())));
    let is_even =
        ((lower * upper).sqrt() / estimate).ln().abs() <= 0.1 * (upper / lower).ln() + 0.01 / lower;
    (lower > 0.0 && lower < upper && is_even).then_some(keys)
}

impl Entry {
    fn check(&mut self, text: String) {
        self.paper.checks.push(text);
    }

    /// The class of each arm, and the control's place. `None` if no name shows the control.
    fn classes(&mut self, names: &[&str], folder: &Folder<'_>) -> (Value, Option<usize>) {
        let place = control(names, folder.controls);
        match place.map(|place| names[place]) {
            Some(name) if folder.controls.iter().any(|own| holds(name, own)) => {}
            Some(name) => self.check(format!("{name} is taken as the control, from its name.")),
            None => self.check(format!(
                "No name shows which arm is the control: {}. Set `arms`, or run again with --control.",
                names.join(" or ")
            )),
        }
        let class = |own: usize| {
            if own == place.unwrap_or(names.len() - 1) { CONTROL } else { EXPERIMENTAL }
        };
        let classes =
            names.iter().enumerate().map(|(own, &name)| (name.to_owned(), class(own).into()));
        (classes.collect::<Table>().into(), place)
    }

    /// Whether a panel's patients are the paper's, as far as its text can tell.
    fn agrees(&mut self, panel: &Panel, text: &Extraction, endpoint: &str) -> bool {
        let rebuilt: u32 =
            panel.arms.iter().filter_map(|arm| arm.patients).fold(0, u32::saturating_add);
        let stated = text.arms.iter().map(|arm| arm.patients.map(u64::from)).sum::<Option<u64>>();
        if let Some(stated) = stated.filter(|&own| own > 0 && own != u64::from(rebuilt)) {
            self.check(format!(
                "The figure has {rebuilt} patients, and the paper's arms have {stated}."
            ));
        }
        let own = panel.rebuilt.iter().flat_map(|own| &own.hazard_ratios).exactly_one().ok();
        let printed =
            main_results(text, endpoint, Measure::HazardRatio).first().and_then(|own| own.estimate);
        let Some((own, printed)) = own.and_then(|own| own.estimate).zip(printed) else {
            return true;
        };
        // Either arm may be the paper's control.
        let own = if (own < 1.0) == (printed < 1.0) { own } else { own.recip() };
        let agrees = (own / printed).ln().abs() <= WIDE_GAP;
        if !agrees {
            self.check(format!(
                "The figure's patients give a hazard ratio of {own:.2}, and the text {printed}."
            ));
        }
        agrees
    }

    fn add_patients(
        &mut self,
        (panel, place): &(Panel, String),
        text: Option<&Extraction>,
        folder: &Folder<'_>,
        file: String,
    ) {
        let Some(bytes) = panel.patients_csv() else {
            let reason = panel.not_rebuilt.as_deref().unwrap_or_default();
            return self.check(format!("There are no patients for {place}: {reason}"));
        };
        let names = panel.arms.iter().map(|arm| arm.name.as_str()).collect_vec();
        let (classes, control) = self.classes(&names, folder);
        let agrees = text.is_none_or(|text| self.agrees(panel, text, folder.endpoint));
        self.check(match panel.flagged {
            true => format!("The patients of {place} are held back. {}", panel.doubts.join(" ")),
            false => format!("Compare {place} with its overlay in the report."),
        });
        if panel.time_unit.is_none() {
            self.check("The time axis has no unit that could be read. Set `time_unit`.".to_owned());
        }
        let keys = table([
            ("source", place.as_str().into()),
            ("patients", file.as_str().into()),
            ("time_unit", panel.time_unit.as_deref().unwrap_or("?").into()),
            ("arms", classes),
        ]);
        self.paper.table = Some((file, bytes));
        if !panel.flagged && agrees && control.is_some() && panel.time_unit.is_some() {
            self.keys.extend(keys);
            self.paper.gives = Some(Gives::Patients);
        } else {
            self.held = keys;
        }
    }

    fn add_ratio(&mut self, text: &Extraction, folder: &Folder<'_>) -> Option<()> {
        let ratio = *main_results(text, folder.endpoint, Measure::HazardRatio).first()?;
        let names: [&str; 2] = text.arms.iter().map(|arm| arm.name.as_str()).collect_array()?;
        ratio_keys(ratio, names).filter(|_| name_key(names[0]) != name_key(names[1]))?;
        let (classes, control) = self.classes(&names, folder);
        let mut pair = if control == Some(0) { [names[1], names[0]] } else { names };
        // A ratio is printed either way up. If its words do not say which, medians cast doubt.
        let medians =
            pair.map(|arm| median(text, folder.endpoint, arm).and_then(|own| own.estimate));
        let by_medians = medians[1].zip(medians[0]).map(|(control, own)| (control / own).ln());
        let log = ratio.estimate?.ln();
        let is_upturned =
            by_medians.is_some_and(|own| own * log < 0.0 && own.abs().min(log.abs()) > 0.1);
        // A clear harm is rarer than a ratio of the control over the treatment.
        let is_bare_harm = by_medians.is_none() && ratio.lower > Some(1.0);
        let is_doubtful = (is_upturned || is_bare_harm) && ratio.arm.is_none();
        if ratio.arm.as_deref().map_or(is_upturned, |arm| arm == pair[1]) {
            pair.reverse();
        }
        let by = if ratio.source.read_by == Reader::Model { ", as the model read it" } else { "" };
        let basis = if is_doubtful { " It may be either way up, so it is held back." } else { "" };
        self.check(format!(
            "Check that the hazard ratio is of {} in all patients, and of {} over {}.{basis} The \
             paper says{by}: \"{}\"",
            folder.endpoint, pair[0], pair[1], ratio.source.quote
        ));
        let others = text.results.iter().filter(|own| {
            (own.measure, &own.endpoint) == (ratio.measure, &ratio.endpoint)
                && own.estimate != ratio.estimate
        });
        let others =
            others.filter_map(|own| Some(own.estimate?.to_string())).unique().collect_vec();
        if !others.is_empty() {
            self.check(format!(
                "Its other hazard ratios of that endpoint are {}.",
                others.join(", ")
            ));
        }
        let source = self.paper.files.first()?.as_str();
        let keys = table([
            ("source", source.into()),
            ("arms", classes),
            ("hazard_ratio", ratio_keys(ratio, pair)?.into()),
        ]);
        if control.is_some() && !is_doubtful {
            self.keys.extend(keys);
            self.paper.gives = Some(Gives::HazardRatio);
        } else if self.held.is_empty() {
            self.held = keys;
        }
        Some(())
    }

    /// Medians need the length of follow-up, which a person must add.
    fn hold_medians(&mut self, text: &Extraction, folder: &Folder<'_>) -> Option<()> {
        let summary = |arm: &equipoise_papers::result::Arm| {
            let own = median(text, folder.endpoint, &arm.name)?;
            let time = format!("{} {}", own.estimate?, own.unit.as_ref()?);
            Some(table([
                ("name", arm.name.as_str().into()),
                ("patients", arm.patients?.into()),
                ("median", time.into()),
            ]))
        };
        let arms = text
            .arms
            .iter()
            .map(summary)
            .collect::<Option<Vec<_>>>()
            .filter(|own| own.len() > 1)?;
        let (classes, _) =
            self.classes(&text.arms.iter().map(|arm| arm.name.as_str()).collect_vec(), folder);
        let follow_up = vec!["? months"; 2];
        self.held =
            table([("arms", classes), ("arm", arms.into()), ("follow_up", follow_up.into())]);
        self.check(
            "It gives only medians. To use them, add the shortest and the longest follow-up."
                .to_owned(),
        );
        Some(())
    }

    fn add_text(&mut self, text: &Extraction, folder: &Folder<'_>) {
        if self.paper.gives.is_none()
            && self.add_ratio(text, folder).is_none()
            && self.held.is_empty()
        {
            self.hold_medians(text, folder);
        }
        let value = |own: &Typical| match own {
            Typical::Number(number) => Value::from(*number),
            Typical::Share(share) => share.as_str().into(),
        };
        let profile: Table =
            text.profile.iter().map(|(key, own)| (key.clone(), value(own))).collect();
        self.keys.extend((!profile.is_empty()).then(|| ("baseline".to_owned(), profile.into())));
        self.paper.checks.extend(text.warnings.iter().cloned());
    }

    pub fn new(
        bundle: &Bundle<'_>,
        reading: Reading,
        folder: &Folder<'_>,
        earlier: &[Self],
    ) -> Self {
        let Reading { text, panel, failures, checks } = reading;
        let (number, mut name) = (earlier.len() + 1, shown(&bundle.stem));
        if earlier.iter().any(|own| name_key(&own.paper.name) == name_key(&name)) {
            name = format!("{name} {number}");
        }
        let registration =
            text.iter().flat_map(|own| &own.registrations).next().map(|own| own.value.clone());
        let mut keys = table([("name", name.as_str().into())]);
        keys.extend(registration.clone().map(|own| ("registration".to_owned(), own.into())));
        let paper = Drafted {
            name,
            files: bundle.files().map(shown).collect(),
            title: text.as_ref().and_then(|own| Some(own.title.as_ref()?.value.clone())),
            registration,
            checks,
            ..Drafted::default()
        };
        let mut entry = Self { paper, keys, held: Table::new() };
        if text.is_none() && panel.is_none() && !failures.is_empty() {
            entry.paper.error = Some(failures.join(" "));
            return entry;
        }
        entry.paper.checks.extend(failures);
        if let Some(panel) = &panel {
            entry.add_patients(panel, text.as_ref(), folder, format!("patients-{number}.csv"));
        }
        text.iter().for_each(|text| entry.add_text(text, folder));
        if entry.paper.gives.is_none() && entry.held.is_empty() {
            entry.check(format!(
                "No curves, hazard ratio or medians of {} were found for two arms.",
                folder.endpoint
            ));
        }
        let is_twin = |own: &&Self| {
            own.paper.gives.is_some() && own.paper.registration == entry.paper.registration
        };
        if let Some(twin) =
            earlier.iter().find(is_twin).filter(|_| entry.paper.registration.is_some())
        {
            entry.paper.gives = None;
            entry.check(format!(
                "It has the registration of {}. Use only the later report of the two.",
                twin.paper.name
            ));
        }
        entry.paper.checks = entry.paper.checks.into_iter().unique().collect();
        entry.paper.panel = panel.map(|panel| panel.0);
        entry
    }
}
