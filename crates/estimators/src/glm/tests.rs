use super::*;
use crate::Term;
use approx::assert_relative_eq;

const X: [f64; 10] = [1.0, 4.0, 2.0, 8.0, 5.0, 7.0, 3.0, 6.0, 9.0, 2.0];
const COUNTS: [f64; 10] = [0.0, 3.0, 1.0, 5.0, 0.0, 4.0, 2.0, 1.0, 9.0, 0.0];
const FAMILIES: [Family; 3] = [Family::Binomial, Family::Poisson, Family::Gaussian];

fn outcome(family: Family) -> [f64; 10] {
    COUNTS.map(|y| if family == Family::Binomial { f64::from(y > 1.0) } else { y })
}

fn fit(family: Family, outcome: &[f64], columns: &[(&str, [f64; 10])]) -> Result<Fit, Failure> {
    let terms =
        columns.iter().map(|(name, values)| Term::numeric(*name, values.to_vec())).collect();
    Model::new(family, outcome, &Covariates { terms }).fit()
}

#[test]
fn weights_and_offsets_match_r_glm() {
    let expected = [
        [0.3036995094, 17.4009652504, 0.7195472515],
        [0.3081826567, 22.4885573062, 3.7654554006],
        [0.6463519313, 36.8148497854, 4.0622317597],
    ];
    let covariates = &Covariates { terms: vec![Term::numeric("x", X.to_vec())] };
    let weights = Some([1.0, 2.0, 0.5, 1.0, 3.0, 1.0, 2.0, 1.0, 0.5, 1.0].as_slice());
    let offset = Some([0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0].as_slice());
    for (family, expected) in FAMILIES.into_iter().zip(expected) {
        let outcome = &outcome(family);
        let fit = Model { family, outcome, covariates, weights, offset }.fit().unwrap();
        let got = [fit.coefficients()[1].estimate, fit.deviance, fit.fitted[3]];
        assert_relative_eq!(got.as_slice(), expected.as_slice(), epsilon = 1e-9);
    }
}

#[test]
fn scale_and_location_change_nothing() {
    for family in FAMILIES {
        let z = |x| fit(family, &outcome(family), &[("x", x)]).unwrap().coefficients()[1].z();
        for moved in [X.map(|x| x * 1e12), X.map(|x| x * 1e-12), X.map(|x| x + 1.7e9)] {
            assert_relative_eq!(z(moved), z(X), max_relative = 1e-10);
        }
    }
}

#[test]
fn separation_names_the_column() {
    let infinite = |name: &str| Some(Failure::Infinite(name.into()));
    let rare = [1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0];
    for family in [Family::Binomial, Family::Poisson] {
        let partly = fit(family, &outcome(family), &[("x", X), ("rare", rare)]);
        assert_eq!(partly.err(), infinite("rare"));
        assert_eq!(fit(family, &[0.0; 10], &[("x", X)]).err(), infinite("(Intercept)"));
    }
    let complete = X.map(|x| f64::from(x > 4.5));
    assert_eq!(fit(Family::Binomial, &complete, &[("x", X)]).err(), infinite("x"));
}

#[test]
fn a_far_outlier_is_not_separation() {
    let (outcome, mut x) = (outcome(Family::Binomial), X);
    let slope =
        |x| fit(Family::Binomial, &outcome, &[("x", x)]).unwrap().coefficients()[1].estimate;
    x[8] = 1e3;
    let near = slope(x);
    x[8] = 1e6;
    assert_relative_eq!(slope(x), near, max_relative = 1e-8);
}

#[test]
fn a_constant_or_repeated_column_is_aliased() {
    for copy in [[0.1; 10], [0.0; 10], X.map(|x| 0.3 * x - 7.0)] {
        let failure = fit(Family::Poisson, &COUNTS, &[("x", X), ("copy", copy)]).err();
        assert_eq!(failure, Some(Failure::Aliased("copy".into())));
    }
}

#[test]
fn unusable_data_are_refused() {
    let refusals = [
        fit(Family::Binomial, &COUNTS, &[]),
        fit(Family::Gaussian, &[], &[]),
        fit(Family::Gaussian, &[0.1; 10], &[("x", X)]),
        fit(Family::Gaussian, &X.map(|x| 0.1 * x), &[("x", X)]),
        fit(Family::Gaussian, &COUNTS[1..], &[("x", X)]),
        fit(Family::Gaussian, &COUNTS, &[("x", [f64::NAN; 10])]),
    ];
    for refusal in refusals {
        assert!(matches!(refusal, Err(Failure::TooLittle(_))));
    }
}
