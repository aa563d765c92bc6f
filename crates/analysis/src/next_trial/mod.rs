//! Sizes the trial that would confirm an estimate, and writes its trial file.

mod file;
pub mod shrinkage;
mod times;
mod values;

use crate::checks::Findings;
use crate::data::Data;
use crate::methods::Recipe;
use crate::options::Direction;
use crate::result::{Analysis, Basis, NextTrial, Size};
use crate::study::Study;
use crate::wording::{percent, significant};
use equipoise_numerics::normal;
use equipoise_trial::Trial;
use file::Source;
use shrinkage::Belief;

/// What the next trial must do.
struct Goal {
    power: f64,
    alpha: f64,
    allocation: f64,
    better: Direction,
    /// The estimate and its error, on the scale of its analysis.
    estimate: f64,
    se: f64,
    /// One if a larger value is better, and minus one if a smaller is.
    sign: f64,
    /// The effect to be ruled out, on its own scale and on that of the analysis.
    margin: Option<f64>,
    null: f64,
}

impl Goal {
    fn benefit(&self, effect: f64) -> f64 {
        self.sign * (effect - self.null)
    }

    /// How many of its own standard errors the next trial must expect.
    fn reach(&self) -> f64 {
        normal::critical(self.alpha) + normal::quantile(self.power)
    }

    /// The chance of a win under a belief, for a trial that is sized on `effect`.
    fn assurance(&self, belief: &Belief, effect: f64) -> f64 {
        let se = self.benefit(effect) / self.reach();
        belief.mean_of(|mean, sd| {
            normal::cdf((self.benefit(mean) - normal::critical(self.alpha) * se) / sd.hypot(se))
        })
    }
}

fn goal(analysis: &Analysis, data: &Data<'_>) -> Result<Goal, String> {
    let (primary, options) = (&analysis.primary.estimate, &data.options);
    let scaled = |value: f64| if primary.estimand.is_ratio() { value.ln() } else { value };
    let (estimate, se) = primary
        .estimate
        .map(scaled)
        .zip(primary.se)
        .ok_or("There is no estimate to size a trial on.")?;
    let better = analysis.better.unwrap_or(if estimate < 0.0 {
        Direction::Lower
    } else {
        Direction::Higher
    });
    let margin = analysis.planned_test.as_ref().and_then(|test| test.margin);
    let goal = Goal {
        power: options.next_power.unwrap_or(0.9),
        alpha: options.next_alpha_one_sided.unwrap_or(0.025),
        allocation: options.next_allocation.unwrap_or(1.0),
        sign: if (better == Direction::Lower) != primary.estimand.is_rmst() { -1.0 } else { 1.0 },
        null: margin.map_or(0.0, scaled),
        better,
        estimate,
        se,
        margin,
    };
    match goal.benefit(estimate) / se {
        ..=0.0 => {
            Err("The estimate does not favour treatment, so there is no benefit to confirm. \
             If the outcome is good the other way, give --better."
                .to_owned())
        }
        ..0.05 => {
            Err("The estimate is too close to no effect for any trial to confirm it.".to_owned())
        }
        _ => Ok(goal),
    }
}

/// The next trial, or why there is none.
pub fn size(
    analysis: &Analysis,
    data: &Data<'_>,
    study: &Study<'_>,
    findings: &Findings,
    recipe: &Recipe,
) -> Result<NextTrial, String> {
    let goal = goal(analysis, data)?;
    let source = Source { analysis, data, study, goal: &goal, recipe };
    let mut cause = "Its assumptions cannot be read from these data.".to_owned();
    let solved = source.drafts().into_iter().find_map(|draft| {
        let text = source.file(&draft);
        let trial = Trial::read(&equipoise_trial::Source::new("trial.toml", &text))
            .map_err(|error| error.problem);
        let plan = trial.and_then(|trial| equipoise_design::plan(&trial));
        plan.map(|plan| (draft, text, plan))
            .map_err(|problem| {
                cause = format!("No trial can be sized on this estimate: {}.", problem.cause)
            })
            .ok()
    });
    let (draft, trial_file, plan) = solved.ok_or(cause)?;
    let patients = plan.patients();
    let events = plan.timeline().analysed_by_look(0).last().map(|&events| events.round() as u64);
    let events = events.filter(|_| source.kind() == equipoise_trial::Kind::TimeToEvent);

    let (flat, shrunken) =
        (Belief::flat(goal.estimate, goal.se), Belief::shrunken(goal.estimate, goal.se));
    let effects = [
        (Basis::Estimate, goal.estimate),
        (Basis::Shrunken, shrunken.mean_of(|mean, _| mean)),
        (Basis::Safeguard, goal.estimate - goal.sign * normal::quantile(0.8) * goal.se),
    ];
    let sized = |(basis, effect): (Basis, f64)| {
        let factor = (goal.benefit(goal.estimate) / goal.benefit(effect)).powi(2);
        let grown = |count: u64| (count as f64 * factor).ceil() as u64;
        (goal.benefit(effect) > 0.0 && factor < 1000.0).then(|| Size {
            basis,
            effect: if analysis.primary.estimate.estimand.is_ratio() {
                effect.exp()
            } else {
                effect
            },
            events: events.map(grown),
            patients: grown(patients),
            assurance: goal.assurance(&flat, effect),
            shrunken_assurance: goal.assurance(&shrunken, effect),
        })
    };
    let assurance = goal.assurance(&flat, goal.estimate);
    let mut notes = vec![format!(
        "Beware the winner's curse: an effect that is carried forward because it looked good is \
         likely to be overstated{}. A trial with {} power at this estimate has {} assurance, \
         and {} \
         once the estimate is shrunk as past trials suggest.",
        if analysis.interim.is_some() { ", and more so after an early stop" } else { "" },
        percent(goal.power, 0),
        percent(assurance, 0),
        percent(goal.assurance(&shrunken, goal.estimate), 0),
    )];
    if analysis.better.is_none() {
        notes.push(
            "The observed direction is taken to be the good one. If it is not, give --better."
                .to_owned(),
        );
    }
    let design_effect = findings.design_effect.filter(|&effect| effect > 1.0);
    notes.extend(design_effect.map(|effect| {
        format!(
            "The sizes, and the trial file, are for patients randomised singly. Clusters \
         like these multiply them by {}.",
            significant(effect, 2)
        )
    }));
    if findings.needs_periods && design_effect.is_none() {
        notes.push(
            "The sizes, and the trial file, are for parallel arms of patients randomised singly. \
             A stepped wedge needs a calculation of its own."
                .to_owned(),
        );
    }
    if let names @ [_, ..] = &source.covariates()[..] {
        let names = crate::wording::columns(names.iter().map(String::as_str));
        notes.push(format!(
            "The power holds for an analysis that is adjusted for {names}, as this one \
             is. The trial file plans that."
        ));
    }
    if findings.is_confounded {
        notes.push(
            "The estimate is not from a randomised comparison, and its error allows for \
             no hidden confounding."
                .to_owned(),
        );
    }
    notes.extend(draft.notes);
    Ok(NextTrial {
        events,
        patients,
        patients_in_clusters: design_effect.map(|effect| (patients as f64 * effect).ceil() as u64),
        power: goal.power,
        alpha_one_sided: goal.alpha,
        assurance,
        event_probability: draft.event_probability,
        sizes: effects.into_iter().filter_map(sized).collect(),
        notes,
        trial_file,
    })
}
