//! What each past trial shows by itself, and what the direct comparisons show together.

use super::fit::Basis;
use super::result::{PastArm, PastRatio, PastTrial, Pooled};
use crate::file::EvidenceFile;
use crate::interval::Interval;
use crate::normal_normal::NormalNormal;
use crate::trials::{Arm, Study};
use equipoise_estimators::Wald;
use itertools::Itertools;

pub fn trials(file: &EvidenceFile, basis: &Basis<'_>) -> Vec<PastTrial> {
    let evidence = basis.evidence;
    let ([treatment, control], name) =
        (evidence.comparison, |class: usize| evidence.classes[class].clone());
    let counts = evidence.studies.iter().flat_map(Study::classes).counts();
    let arm = |arm: &Arm| PastArm {
        class: name(arm.class),
        labels: arm.labels.clone(),
        patients: arm.patients.len(),
        events: arm.patients.events(),
        median: arm.patients.median().estimate,
        curve: arm.patients.staircase(),
    };
    let ratio = |([treatment, control], log): ([usize; 2], Wald)| PastRatio {
        treatment: name(treatment),
        control: name(control),
        ratio: Interval::of_ratio(log),
    };
    let trial = |(place, study): (usize, &Study)| {
        let classes = study.arms.iter().map(|arm| arm.class);
        let usual = classes
            .clone()
            .max_by_key(|&class| (class != treatment, counts.get(&class), class == control));
        let pairs =
            classes.cartesian_product(usual).map(<[usize; 2]>::from).chain([evidence.comparison]);
        let own = pairs.unique().filter(|pair| pair[0] != pair[1] && study.ratios.is_empty());
        let own = own.filter_map(|pair| Some((pair, study.direct(pair)?)));
        let published = study.ratios.iter().map(|ratio| (ratio.classes, ratio.log));
        PastTrial {
            name: study.name.clone(),
            origin: study.origin,
            source: file.trials[study.index].source.clone(),
            fitted: basis.members.contains(&place),
            arms: study.arms.iter().map(arm).collect(),
            hazard_ratios: own.chain(published).map(ratio).collect(),
        }
    };
    evidence.studies.iter().enumerate().map(trial).collect()
}

pub fn pooled(basis: &Basis<'_>) -> Option<Pooled> {
    let direct =
        |study: &Study| Some((study.name.clone(), study.direct(basis.evidence.comparison)?));
    let (trials, estimates): (Vec<_>, Vec<_>) = basis.studies().filter_map(direct).unzip();
    let fit =
        (!trials.is_empty()).then(|| NormalNormal::fit(&estimates, 1.0, basis.heterogeneity))?;
    Some(Pooled {
        trials,
        average_hazard_ratio: fit.average().map(f64::exp),
        new_trial_hazard_ratio: fit.new_trial().map(f64::exp),
        heterogeneity: fit.heterogeneity(),
    })
}
