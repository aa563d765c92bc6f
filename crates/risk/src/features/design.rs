//! The terms of a trial's design. Categories that the registry has split over the years are
//! joined again, so that none of them dates a record.

use super::{Field, Terms};
use equipoise_trial::{
    Allocation, Arm, Assignment, Comparator, Description, InterventionKind, Masking, Purpose, Role,
    SponsorClass,
};

pub(super) fn read(trial: &Description, terms: &mut Terms) {
    let study = &trial.study;
    let committee = |has: bool| if has { "yes" } else { "no" };
    let choices = [
        (Field::Purpose, study.purpose.map(purpose)),
        (Field::Allocation, allocation(trial)),
        (Field::Assignment, study.assignment.map(assignment)),
        (Field::Masking, study.masking.map(masking)),
        (Field::Committee, study.monitoring_committee.map(committee)),
        (Field::SponsorClass, study.sponsor_class.map(sponsor)),
    ];
    let kinds = trial.interventions.iter().map(|own| (Field::TreatmentKinds, own.kind.map(kind)));
    let arms = trial.arms.iter().map(|own| (Field::Controls, arm(own)));
    for (field, choice) in choices.into_iter().chain(kinds).chain(arms) {
        if let Some(choice) = choice {
            terms.add(field, choice);
        }
    }
    phase(trial, terms);
    terms.add_count(Field::ArmCount, trial.arms.len(), &[1, 2, 3, 4, 6]);
    terms.add_count(Field::TreatmentCount, trial.interventions.len(), &[1, 2, 3, 4, 6]);
}

/// A trial of a device or a behaviour has no phase. A drug trial with none has left it out.
fn phase(trial: &Description, terms: &mut Terms) {
    let numbers = trial.phase.as_ref().map(|phase| phase.numbers()).unwrap_or_default();
    let mut kinds = trial.interventions.iter().map(|treatment| treatment.kind);
    let is_drug =
        |kind| matches!(kind, None | Some(InterventionKind::Drug | InterventionKind::Biological));
    if numbers.is_empty() && !trial.interventions.is_empty() && !kinds.any(is_drug) {
        terms.add(Field::Phase, "not applicable");
    }
    for number in numbers {
        terms.add(Field::Phase, &format!("phase {}", number.max(1)));
    }
}

fn allocation(trial: &Description) -> Option<&'static str> {
    match (trial.study.allocation, trial.study.assignment) {
        (Some(Allocation::Randomised), _) => Some("randomised"),
        (Some(Allocation::NonRandomised), _) | (_, Some(Assignment::SingleGroup)) => {
            Some("not randomised")
        }
        _ => None,
    }
}

fn purpose(purpose: Purpose) -> &'static str {
    match purpose {
        Purpose::Treatment => "treatment",
        Purpose::Prevention => "prevention",
        Purpose::Diagnostic | Purpose::Screening => "diagnosis or screening",
        Purpose::SupportiveCare => "supportive care",
        Purpose::HealthServicesResearch | Purpose::Education => "health services",
        Purpose::BasicScience | Purpose::DeviceFeasibility | Purpose::Other => {
            "basic science or other"
        }
    }
}

fn assignment(assignment: Assignment) -> &'static str {
    match assignment {
        Assignment::SingleGroup | Assignment::Sequential => "single or sequential groups",
        Assignment::Parallel => "parallel",
        Assignment::Crossover => "crossover",
        Assignment::Factorial => "factorial",
    }
}

fn masking(masking: Masking) -> &'static str {
    match masking {
        Masking::None => "open label",
        Masking::Single => "single blind",
        Masking::Double | Masking::Triple | Masking::Quadruple => "double blind or more",
    }
}

fn sponsor(class: SponsorClass) -> &'static str {
    match class {
        SponsorClass::Industry => "industry",
        SponsorClass::Nih => "NIH",
        SponsorClass::Federal => "US federal agency",
        _ => "university, hospital or other",
    }
}

fn kind(kind: InterventionKind) -> &'static str {
    match kind {
        InterventionKind::Drug | InterventionKind::CombinationProduct => "drug",
        InterventionKind::Biological | InterventionKind::Genetic => "biological",
        InterventionKind::Device => "device",
        InterventionKind::Procedure => "procedure",
        InterventionKind::Radiation => "radiation",
        InterventionKind::Behavioural => "behavioural",
        InterventionKind::DietarySupplement => "dietary supplement",
        InterventionKind::DiagnosticTest | InterventionKind::Other => "other",
    }
}

fn arm(arm: &Arm) -> Option<&'static str> {
    match (arm.role, arm.comparator) {
        (Role::Experimental, _) => Some("experimental"),
        (_, Some(Comparator::Active)) => Some("active control"),
        (_, Some(Comparator::Placebo | Comparator::Sham)) => Some("placebo or sham"),
        (_, Some(Comparator::NoIntervention)) => Some("untreated control"),
        _ => None,
    }
}
