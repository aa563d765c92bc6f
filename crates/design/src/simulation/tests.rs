use super::batch::{self, SeenLook, Sighting};
use super::decide::Judge;
use super::generate::Patients;
use super::lanes::{Ints, all};
use super::recipe::Recipe;
use super::{cut, measured_tests, plain, sort};
use crate::model::Measure;
use crate::plan::Plan;
use approx::assert_abs_diff_eq;
use equipoise_numerics::monte_carlo::Draws;
use equipoise_trial::{Source, Trial};
use fearless_simd::{Level, dispatch, prelude::*};
use std::ops::Range;

fn plan(text: &str) -> Plan {
    let arms = "format = 1\narm = [{ name = 'C', role = 'control' }, { name = 'E', role = \
                'experimental', allocation = 1.5 }]\n";
    crate::plan(&Trial::read(&Source::new("", format!("{arms}{text}"))).unwrap()).unwrap()
}

/// Between them, these use every way to draw, cut and test.
fn plans() -> Vec<Plan> {
    let os = "[[endpoint]]\nname = 'OS'\ntype = 'time-to-event'\nalpha_one_sided = \
              0.01\ncontrol_median = '10 months'\nhazard_ratio = 0.7\n";
    let strata = "stratum = [{ name = 'A', share = 0.3 }, { name = 'B', share = 0.7 }]\n";
    let accrual = "accrual = { patients = 310, ramp = [{ rate = '5/month', for = '3 months' }, { \
                   rate = '15/month' }], dropout = '8% by 1 year' }\n";
    let looks =
        "looks = { events = [70, 140, 200], futility = [{ look = 1, hazard_ratio = 1.1 }] }\n";
    let in_a =
        "[[endpoint.stratum]]\nname = 'A'\ncontrol_median = '4 months'\nhazard_ratio = 0.5\n";
    let pfs = "[[endpoint]]\nname = 'PFS'\ntype = 'time-to-event'\nalpha_one_sided = \
               0.01\ncontrol_median = '3 months'\nhazard_ratio = 0.6\nincludes_events_of = 'OS'\n";
    let measured = "[[endpoint]]\nname = 'R'\ntype = 'binary'\nalpha_one_sided = \
                    0.01\ncontrol_rate = 0.3\nexperimental_rate = 0.4\nnoninferiority_margin = \
                    0.05\nbetter = 'higher'\nassessed_at = '2 months'\n[[endpoint]]\nname = 'Y'\ntype = \
                    'continuous'\nalpha_one_sided = 0.01\ndifference = -2\nsd = 6\nbetter = \
                    'lower'\nassessed_at = '1 month'\n[[endpoint]]\nname = 'N'\ntype = \
                    'count'\nalpha_one_sided = 0.01\ncontrol_event_rate = '4/year'\nrate_ratio = \
                    0.7\noverdispersion = 0.6\nexposure = '6 months'\n";
    let tests = [
        "log-rank",
        "fleming-harrington(0.3, 1.7)",
        "modestly-weighted(5 months)",
        "maxcombo",
        "rmst(9 months)",
        "milestone(8 months)",
    ];
    let mut texts: Vec<String> = tests
        .iter()
        .map(|test| {
            format!("{strata}{accrual}{looks}{os}test = '{test}'\ndelay = '2 months'\n{in_a}")
        })
        .collect();
    texts.extend([
        format!("{accrual}{looks}{os}noninferiority_margin = 1.2\n{measured}"),
        format!(
            "{accrual}{looks}{os}weibull_shape = 1.4\nswitching = {{ after = 'PFS', share = 0.5 \
             }}\n{pfs}weibull_shape = 1.2\n"
        ),
        format!(
            "{accrual}looks = {{ times = ['12 months', '30 months'] }}\n{os}cure_fraction = \
             0.2\nswitching = {{ rate = '30% by 1 year' }}\n"
        ),
        format!(
            "{strata}{accrual}looks = {{ events = [30, 86], stratum = 'A', calendar = [{{ look = \
             1, not_before = '12 months' }}] }}\n{os}stratified = false\n{in_a}"
        ),
        format!(
            "accrual = {{ patients = 90, rate = '6/month', dropout = 0.1, arrivals = 'even' \
             }}\nlooks = {{ information = [0.5, 1] }}\n{measured}"
        ),
    ]);
    texts.iter().map(|text| plan(text)).collect()
}

/// Every instruction set that this machine has.
fn levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![best, Level::baseline()];
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    levels.extend(
        [best.as_avx2().map(Level::Avx2), best.as_sse4_2().map(Level::Sse4_2)]
            .into_iter()
            .flatten(),
    );
    levels.dedup_by_key(|level| std::mem::discriminant(level));
    levels
}

fn sightings(level: Level, recipe: &Recipe<'_>, trials: Range<u64>) -> Vec<Sighting> {
    let mut seen = Vec::new();
    let mut see = |trial: &Sighting| seen.push(trial.clone());
    dispatch!(level, simd => batch::simulate(simd, recipe, 7, trials, &mut see));
    seen
}

/// Single precision now and then swaps two nearly tied patients, which moves z a little, or puts an
/// event within seconds of a cut on its other side. So nearly all statistics must agree closely.
#[test]
fn the_vector_path_agrees_with_the_plain_one_trial_by_trial() {
    for plan in plans() {
        let (recipe, mut gaps, mut straddling) = (Recipe::new(&plan), Vec::new(), 0);
        for (index, fast) in (0..).zip(sightings(Level::new(), &recipe, 0..60)) {
            let plain = plain::trial(&recipe, 7, index);
            let tests = || fast.tests.iter().flatten().zip(plain.tests.iter().flatten());
            if tests().any(|(fast, plain)| fast.1 != plain.1) {
                straddling += 1;
                continue;
            }
            gaps.extend(tests().map(|(fast, plain)| (fast.0 - plain.0).abs()));
            for (fast, plain) in fast.looks.iter().zip(&plain.looks) {
                assert_eq!((fast.enrolled, fast.short), (plain.enrolled, plain.short));
                assert_abs_diff_eq!(fast.month, plain.month, epsilon = 1e-3);
                gaps.push((fast.futility_z - plain.futility_z).abs());
            }
        }
        assert!(straddling <= 1);
        gaps.sort_by(f32::total_cmp);
        assert!(
            gaps[gaps.len() * 95 / 100] < 1e-4 && gaps[gaps.len() - 1] < 0.01,
            "{:?}",
            &gaps[gaps.len() * 9 / 10..]
        );
    }
}

#[test]
fn a_trial_is_the_same_on_every_instruction_set_and_in_any_batch() {
    for plan in plans() {
        let recipe = Recipe::new(&plan);
        let whole = sightings(Level::new(), &recipe, 0..45);
        for level in levels() {
            assert_eq!(
                [sightings(level, &recipe, 0..13), sightings(level, &recipe, 13..45)].concat(),
                whole
            );
        }
    }
}

fn network_sorts<S: Simd>(simd: S, rows: usize) {
    let mut draws = Draws::new(3, rows as u64);
    let mut keys = vec![Ints::<S>::splat(simd, i32::MAX); sort::padded(rows)];
    keys[..rows]
        .fill_with(|| Ints::<S>::from_fn(simd, |_| (draws.uniform() * 3.0 * rows as f64) as i32));
    let lane = |keys: &[Ints<S>], lane: usize| {
        keys.iter().map(|key| key.as_slice()[lane]).collect::<Vec<_>>()
    };
    let unsorted = keys.clone();
    sort::sort(simd, &mut keys, rows);
    for i in 0..Ints::<S>::LEN {
        let mut expected = lane(&unsorted, i);
        expected.sort_unstable();
        assert_eq!(lane(&keys, i), expected, "{rows} rows");
    }
}

#[test]
fn the_network_sorts_any_number_of_rows() {
    for rows in (0..300).chain([511, 512, 513, 600, 1025, 3000, 6000, 17_000]) {
        dispatch!(Level::new(), simd => network_sorts(simd, rows));
    }
}

fn cut_month<S: Simd>(simd: S, recipe: &Recipe<'_>, times: [[f32; 4]; 2]) -> f32 {
    let (mut patients, mut cutter) = (Patients::new(simd, recipe), cut::Cutter::new(simd, recipe));
    patients.entry.fill(all(simd, 0.0));
    for (&row, &time) in recipe.strata.iter().flatten().zip(times.as_flattened()) {
        patients.outcomes[0][row as usize] = all(simd, time);
    }
    cut::cut(simd, recipe, &patients, &mut cutter);
    cutter.cuts[0].month.as_slice()[0]
}

/// The pitfall in simtrial's issue 346: events in another stratum brought the cut forward.
#[test]
fn a_cut_counts_only_the_events_of_its_own_stratum() {
    let plan = plan(
        "stratum = [{ name = 'Negative', share = 0.5 }, { name = 'Positive', share = 0.5 \
         }]\naccrual = { patients = 8, duration = '1 day' }\nlooks = { events = [3], stratum = \
         'Positive' }\nendpoint = [{ name = 'OS', type = 'time-to-event', alpha_one_sided = \
         0.025, control_median = '4 months', hazard_ratio = 0.7 }]",
    );
    let month =
        |times| dispatch!(Level::new(), simd => cut_month(simd, &Recipe::new(&plan), times));
    assert_eq!(month([[1.0, 2.0, 3.0, 4.0], [5.0, 6.0, 7.0, 8.0]]), 7.0);
    assert_eq!(month([[1.0; 4], [6.0, 6.0, 6.0, 6.0]]), 6.0, "tied events");
    assert_eq!(month([[1.0; 4], [5.0, 1e30, 2.0, 1e30]]), 5.0, "too few events");
}

#[test]
fn randomisation_balances_the_arms_within_each_stratum() {
    let plan = plans().swap_remove(0);
    let count =
        |cell: u8| Recipe::new(&plan).cells.iter().filter(|&&each| each == cell).count() as f64;
    for (cell, share) in (0..).zip([0.3 * 0.4, 0.3 * 0.6, 0.7 * 0.4, 0.7 * 0.6]) {
        assert_abs_diff_eq!(count(cell), 310.0 * share, epsilon = 1.0);
    }
}

/// From R: `prop.test(correct = FALSE)`, gsDesign's `testBinomial(delta0 = -0.1)`, and `t.test`
/// with equal variances. The count's z is that of a Poisson `glm`, as these counts are not
/// overdispersed.
#[test]
fn the_measured_tests_match_r() {
    let (rates, binary) = (
        [[80.0, 24.0, 24.0], [120.0, 51.0, 51.0]],
        Measure::Binary { control: 0.3, difference: 0.1 },
    );
    assert_abs_diff_eq!(measured_tests::z(binary, 0.0, rates), 1.78885438200, epsilon = 1e-9);
    assert_abs_diff_eq!(measured_tests::z(binary, -0.1, rates), 3.19801074533, epsilon = 1e-9);
    let moments =
        |values: &[f64]| [0, 1, 2].map(|power| values.iter().map(|value| value.powi(power)).sum());
    let arms = [moments(&[2.0, 3.0, 1.0, 2.0]), moments(&[4.0, 3.0, 5.0, 3.0, 6.0])];
    assert_abs_diff_eq!(
        measured_tests::z(Measure::Continuous { difference: 0.0, sd: 1.0 }, 0.0, arms),
        2.28723805596,
        epsilon = 1e-9
    );
    let count = Measure::Count { control: 1.0, ratio: 1.0, overdispersion: 0.0 };
    assert_abs_diff_eq!(measured_tests::z(count, 1.0, arms), 1.78575910594, epsilon = 1e-6);
}

/// The bounds of the worked example: PFS needs 2.62 at its last look, or 2.03 with all the alpha.
#[test]
fn alpha_passed_on_late_reopens_an_earlier_look() {
    let text = include_str!("../../../../examples/nsclc.toml");
    let plan = crate::plan(&Trial::read(&Source::new("", text)).unwrap()).unwrap();
    let trial = |os: [f32; 3], pfs: [f32; 3]| Sighting {
        looks: os.map(|futility_z| SeenLook { futility_z, ..SeenLook::default() }).to_vec(),
        tests: [os, pfs].map(|z| z.map(|z| (z, 1)).to_vec()).to_vec(),
    };
    let (judge, late) = (Judge::new(&plan), trial([1.0, 2.0, 2.2], [1.0, 2.3, 0.0]));
    assert_eq!(judge.judge(&late, true, true).rejected_at[..2], [Some(2), Some(2)]);
    assert_eq!(judge.judge(&late, false, true).rejected_at[..2], [Some(2), None]);
    let futile = trial([-0.1, 3.0, 3.0], [3.0, 3.0, 0.0]);
    assert_eq!(
        (judge.judge(&futile, true, true).rejected, judge.judge(&futile, true, true).futile),
        (0b10, true)
    );
    assert_eq!(judge.judge(&futile, true, false).rejected, 0b11);
}
