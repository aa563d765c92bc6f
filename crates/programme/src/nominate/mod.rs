//! Which candidate an observational extract supports, if any.

mod confounding;
mod result;
mod scales;

pub use result::{Confounding, Nomination, Standing};

use crate::next_phase::Outlook;
use crate::outcome::{in_the_file, with_keys};
use crate::record::{Entry, Record, Stamp};
use crate::{Effect, Programme, Unit};
use equipoise_analysis::several::{Overlap, Question, Several, compare};
use equipoise_analysis::{Options, Tables};
use equipoise_numerics::monte_carlo::Watcher;
use equipoise_trial::Problem;
use equipoise_trial::wording::{percent, series, significant};
use itertools::{Itertools, chain};
use scales::Scales;

/// The share of patients who are unlike a treatment's own, past which it is not judged, and past
/// which the data are refused.
const POOR_OVERLAP: f64 = 0.1;
const NO_OVERLAP: f64 = 0.5;
/// The standardised differences that weighting may leave: without a warning, and at most.
const BALANCED: f64 = 0.1;
const UNBALANCED: f64 = 0.2;
const FEWEST_EFFECTIVE: f64 = 30.0;

/// The bootstrap.
pub struct Resampling<'a> {
    pub draws: u64,
    pub seed: u64,
    pub watcher: &'a dyn Watcher,
}

/// Why a treatment's patients cannot stand for all.
fn unfit(own: &Overlap) -> Option<String> {
    let name = &own.treatment;
    let faults = [
        (
            own.unlike > POOR_OVERLAP,
            format!("{} of the patients are unlike any who had {name}", percent(own.unlike, 0)),
        ),
        (
            own.imbalance > UNBALANCED,
            format!(
                "weighting leaves those who had {name} {:.2} standard deviations from the rest",
                own.imbalance
            ),
        ),
        (
            own.effective_patients < FEWEST_EFFECTIVE,
            format!(
                "those who had {name} count as only {:.0} once weighted",
                own.effective_patients
            ),
        ),
    ];
    faults.into_iter().find(|own| own.0).map(|own| own.1)
}

fn compared(
    programme: &Programme,
    tables: &Tables,
    Resampling { draws, seed, watcher }: Resampling,
) -> Result<Several, Problem> {
    let columns = &programme.columns;
    if columns.confounders.is_empty() && columns.categorical.is_empty() {
        let mend = "List what bore on both the choice of treatment and the outcomes.";
        return Err(Problem::new(
            "columns.confounders",
            "an extract cannot be adjusted without them",
            mend,
        ));
    }
    let outcomes =
        chain([("efficacy", &programme.efficacy)], programme.harm.iter().map(|own| ("harm", own)));
    let roles =
        outcomes.clone().flat_map(|own| [&own.1.time, &own.1.event, &own.1.measure]).flatten();
    let column = |name: &String| tables.data.column(name).map(|own| own.name());
    let mut confounders = chain(&columns.confounders, &columns.categorical).filter_map(column);
    if let Some(name) = confounders.find(|name| roles.clone().any(|own| column(own) == Some(name)))
    {
        return Err(Problem::new(
            "columns.confounders",
            format!("`{name}` is an outcome"),
            "List only what was known before treatment.",
        ));
    }
    let patients = &Options {
        no_adam: true,
        arm: Some(columns.treatment.clone()),
        subject: columns.subject.clone(),
        covariates: columns.confounders.clone(),
        categorical: columns.categorical.clone(),
        at_baseline: [&columns.confounders[..], &columns.categorical].concat(),
        ..Options::default()
    };
    let outcomes = &outcomes.map(|(key, own)| (key, own.options())).collect_vec();
    let question =
        Question { patients, treatments: &programme.treatments(), outcomes, draws, seed, watcher };
    let several = compare(tables, &question).map_err(in_the_file)?;
    match several.overlap.iter().find(|own| own.unlike > NO_OVERLAP).and_then(unfit) {
        Some(why) => Err(Problem::new(
            "columns.confounders",
            format!("the treatments do not overlap: {why}"),
            "Keep only the patients who could have had any.",
        )),
        None => Ok(several),
    }
}

fn fragility(own: &Confounding, runner_up: Option<(&Standing, f64)>, unit: Unit) -> Vec<String> {
    let hidden = own.e_value_to_worthwhile.filter(|&own| own > 1.0).map(|ratio| {
        format!(
            "An unmeasured confounder with a risk ratio of {} for both the treatment and the outcome could \
             leave less than a worthwhile benefit.",
            significant(ratio, 2)
        )
    });
    let rival = runner_up.map(|(rival, lead)| {
        format!(
            "{} would be nominated if its benefit were larger by {}.",
            rival.name,
            unit.words(lead)
        )
    });
    chain!(hidden, rival, ["A randomised trial that disagrees outweighs this extract.".to_owned()])
        .collect()
}

/// `patients` is the size of the first phase, in place of the file's.
pub fn nominate(
    programme: &Programme,
    tables: &Tables,
    resampling: Resampling,
    patients: Option<u64>,
    mut record: Record,
    stamp: Stamp,
) -> Result<Nomination, Problem> {
    record.admit(programme, 0, &stamp)?;
    let several = compared(programme, tables, resampling)?;
    let (scales, efficacy) = (Scales { programme, several: &several }, &programme.efficacy);
    let all = scales.standings();
    let mut open = all.iter().filter(|own| own.1.ruled_out.is_none());
    let (best, second) = (open.next(), open.next());
    let (at, first) = best.unwrap_or(&all[0]);
    let runner_up = second
        .map(|own| (&own.1, (first.utility.estimate - own.1.utility.estimate) / scales.worth()));
    let confounding = confounding::of(first, *at, runner_up.map(|own| own.1), efficacy, &several);
    let passed = all.iter().take(first.rank - 1).filter_map(|own| {
        Some(format!(" {} ranks higher, but {}.", own.1.name, own.1.ruled_out.as_ref()?))
    });
    let (nominee, reason, what_would_change_it) =
        match scales.withheld(best.map(|own| &own.1), &all) {
            Some([reason, mend]) => (None, chain([reason], passed).join(""), vec![mend]),
            None => {
                let harm =
                    programme.harm.as_ref().zip(first.excess_harm).map(|own| {
                        format!(", and its excess of harm {}", own.1.words(own.0.unit()))
                    });
                let raw = all.iter().find(|own| own.1.raw_rank == 1 && own.1.rank > first.rank);
                let raw =
                    raw.map(|own| format!(" {} comes first only before adjustment.", own.1.name));
                let reason = format!(
                    "Nominate {}. After adjustment its benefit is {}{}.{}",
                    first.name,
                    first.benefit.words(efficacy.unit()),
                    harm.unwrap_or_default(),
                    chain(passed, raw).join("")
                );
                (Some(first), reason, fragility(&confounding, runner_up, efficacy.unit()))
            }
        };

    let outcomes = [Some(efficacy), programme.harm.as_ref()];
    let control = [0, 1].map(|at| Some(several.outcomes.get(at)?.adjusted[0]));
    let spread = [0, 1].map(|at| {
        if outcomes[at]?.unit() == Unit::Own { several.outcomes[at].sd } else { control[at] }
    });
    let mut warnings = several.warnings.iter().map(|own| with_keys(own)).collect_vec();
    let planned = nominee.zip(programme.phases.first()).map(|(own, phase)| {
        let benefit = Some(doubted(own.benefit, programme));
        let next =
            Outlook { programme, candidate: &own.name, spread, benefit, spent: 0.0, patients }
                .plan(phase)?;
        warnings.extend(next.shortfall(phase));
        Ok::<_, Problem>(next)
    });
    let next_phase = planned.transpose()?;
    let uneven = several
        .overlap
        .iter()
        .filter(|own| own.imbalance > BALANCED)
        .map(|own| &own.treatment)
        .collect_vec();
    warnings.extend((!uneven.is_empty()).then(|| {
        format!(
            "Weighting leaves a standardised difference of over {BALANCED} for {}.",
            series(uneven)
        )
    }));
    record.add(Entry {
        phase: 0,
        candidate: nominee.map(|own| own.name.clone()),
        recommendation: if nominee.is_some() { "nominate" } else { "withhold" }.to_owned(),
        reason: reason.clone(),
        benefit: nominee.map(|own| own.benefit),
        excess_harm: nominee.and_then(|own| own.excess_harm),
        spread: spread.into(),
        stamp,
    });
    Ok(Nomination {
        nominee: nominee.map(|own| own.name.clone()),
        reason,
        what_would_change_it,
        objective: programme.objective,
        units: outcomes.map(|own| own.map(|it| it.unit())).into(),
        control: control.into(),
        draws: scales.draws(),
        candidates: all.into_iter().map(|own| own.1).collect(),
        confounding,
        overlap: several.overlap,
        balance: several.balance,
        next_phase,
        record: record.decisions,
        data: several.account,
        warnings,
    })
}

/// An observational benefit, with an assumed bias whose standard deviation is the worthwhile benefit.
pub(crate) fn doubted(benefit: Effect, programme: &Programme) -> Effect {
    Effect::normal(benefit.estimate, benefit.se.hypot(programme.efficacy.worthwhile()))
}
