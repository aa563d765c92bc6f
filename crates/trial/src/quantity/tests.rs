use super::*;
use approx::assert_abs_diff_eq;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

#[test]
fn one_time_has_many_spellings() {
    for text in ["18 months", "18months", "1.5 Years", "1,5 yr", "547.875 days", "18\u{a0}mo"] {
        assert_abs_diff_eq!(text.parse::<Months>().unwrap().0, 18.0, epsilon = 1e-12);
    }
}

#[test]
fn one_rate_has_many_spellings() {
    for text in ["10/month", "120 per year", "10 patients / month", "12000 per 100 patient-years"] {
        assert_abs_diff_eq!(text.parse::<Rate>().unwrap().0, 10.0, epsilon = 1e-12);
    }
}

/// gsDesign's `eta` for rpact's 5% by 12 months.
#[test]
fn a_share_by_a_time_is_a_hazard() {
    let Ok(Loss::Hazard(Rate(hazard))) = "5% by 12 months".parse() else { panic!() };
    assert_abs_diff_eq!(hazard, 0.00427444119896255, epsilon = 1e-15);
}

#[test]
fn a_percentage_a_year_is_a_share_lost_in_a_year() {
    for text in ["10% per year", "10% a year", "10% annually", "10% in 12 months"] {
        assert_eq!(text.parse::<Loss>().unwrap(), "10% by 1 year".parse().unwrap());
    }
    assert!("1.2%".parse::<Positive>().is_err() && "14% months".parse::<Months>().is_err());
}

#[test]
fn doubtful_values_are_refused_with_a_mend() {
    assert!("18".parse::<Months>().unwrap_err().mend.contains("\"18 months\""));
    assert!("18 monts".parse::<Months>().unwrap_err().mend.contains("`months`"));
    assert!("1,200/year".parse::<Rate>().unwrap_err().mend.contains("1.200 or 1200"));
    assert!("90".parse::<Probability>().unwrap_err().mend.contains("\"90%\""));
    assert!("kim-demets".parse::<Spending>().unwrap_err().mend.contains("kim-demets(3)"));
    assert!("nan".parse::<Number>().is_err());
}

#[test]
fn names_ignore_case_and_punctuation() {
    assert_eq!("O'Brien-Fleming".parse::<Spending>().unwrap(), Spending::OBrienFleming);
    assert_eq!("Logrank".parse::<Test>().unwrap(), Test::LogRank);
    let combo = Test::MaxCombo(vec![(0.0, 0.0), (0.0, 0.5)]);
    assert_eq!("MaxCombo((0,0), (0,0.5))".parse::<Test>().unwrap(), combo);
}

#[test]
fn dates_and_months_convert_both_ways() {
    let [start, end] = ["2027-01-01", "2031-01-01"].map(|text| text.parse::<Date>().unwrap());
    assert_abs_diff_eq!(end.since(start).0, 48.0, epsilon = 1e-12);
    assert_eq!(start.after(Months(48.0)), end);
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), ..Config::default() })]

    #[test]
    fn whatever_is_accepted_is_finite(text in "[-0-9.,%/e ]{0,6}( by | per |/)?[0-9. ]{0,3}(months|y|é|)") {
        prop_assert!(text.parse::<Months>().map_or(true, |m| m.0.is_finite() && m.0 >= 0.0));
        prop_assert!(text.parse::<Rate>().map_or(true, |r| r.0.is_finite() && r.0 >= 0.0));
        prop_assert!(text.parse::<ShareAt>().map_or(true, |s| s.hazard().0.is_finite()));
    }
}
