//! Expected values are from R's survival 3.8 and FastSurvival 0.2, on the twenty patients below.

use crate::kaplan_meier::{difference_z, milestone, restricted_mean};
use crate::log_rank::{Weight, score};
use crate::*;
use approx::assert_abs_diff_eq;

fn patients() -> Vec<Observation> {
    let times = [1, 2, 2, 3, 5, 5, 6, 8, 9, 11, 2, 4, 5, 5, 7, 9, 10, 12, 12, 14];
    let events = [1, 1, 1, 0, 1, 1, 0, 1, 1, 0, 1, 0, 1, 0, 1, 1, 0, 1, 1, 0];
    (0..20)
        .map(|i| Observation {
            time: times[i].into(),
            event: events[i] == 1,
            experimental: i >= 10,
        })
        .collect()
}

fn z(strata: &[&[Observation]], weight: Weight) -> f64 {
    score(strata, weight, 1.0).z().unwrap()
}

#[test]
fn log_rank_tests_match_survdiff() {
    let all = patients();
    let [odd, even] = [0, 1].map(|s| all.iter().skip(s).step_by(2).copied().collect::<Vec<_>>());
    let peto = Weight::FlemingHarrington { rho: 1.0, gamma: 0.0 };
    assert_abs_diff_eq!(z(&[&all], Weight::Equal), 1.645494057461, epsilon = 1e-11);
    assert_abs_diff_eq!(z(&[&odd, &even], Weight::Equal), 1.665422013709, epsilon = 1e-11);
    assert_abs_diff_eq!(z(&[&all], peto), 1.614337037962, epsilon = 1e-11);
}

#[test]
fn late_weights_match_fastsurvival() {
    let late = Weight::FlemingHarrington { rho: 0.0, gamma: 1.0 };
    assert_abs_diff_eq!(
        z(&[&patients()], Weight::Modest { until: 5.5 }),
        1.57909221609,
        epsilon = 1e-10
    );
    assert_abs_diff_eq!(z(&[&patients()], late), 1.23988618855, epsilon = 1e-10);
}

#[test]
fn the_margin_test_matches_the_score_test_of_coxph() {
    let mut untied = patients();
    untied.iter_mut().zip(1..).for_each(|(p, i)| p.time += f64::from(i) / 100.0);
    let z = score(&[&untied], Weight::Equal, 1.3).z().unwrap();
    assert_abs_diff_eq!(z, 2.296909180877, epsilon = 1e-11);
}

#[test]
fn curve_summaries_match_survfit() {
    let means = restricted_mean(&patients(), 10.0);
    let at_8 = milestone(&patients(), 8.0);
    let expected = [
        (means[0], 5.866666666667, 1.0494913524015),
        (means[1], 8.1125, 0.8656893026658),
        (at_8[0], 0.3111111111111, 0.1683617504433),
        (at_8[1], 0.65625, 0.1638018763247),
    ];
    for (estimate, value, se) in expected {
        assert_abs_diff_eq!(estimate.value, value, epsilon = 1e-11);
        assert_abs_diff_eq!(estimate.variance.sqrt(), se, epsilon = 1e-11);
    }
}

/// The pitfall in simtrial's issue 271: its tests disagreed on the sign of benefit.
#[test]
fn positive_z_means_benefit_in_every_test() {
    let all: Vec<_> =
        (1..=8).map(|t| Observation { time: t.into(), event: true, experimental: t > 4 }).collect();
    assert_abs_diff_eq!(z(&[&all], Weight::Equal), 2.7100566073, epsilon = 1e-9);
    assert!(z(&[&all], Weight::FlemingHarrington { rho: 0.0, gamma: 1.0 }) > 0.0);
    assert!(z(&[&all], Weight::Modest { until: 3.0 }) > 0.0);
    assert!(difference_z(restricted_mean(&all, 4.0)).unwrap() > 0.0);
    assert!(difference_z(milestone(&all, 3.0)).unwrap() > 0.0);
}
