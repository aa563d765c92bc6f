//! A doubtful design is said to be so, and a sound one is left in peace.

use crate::harness::*;
use serde_json::json;

#[test]
fn each_fault_gets_its_warning_and_a_sound_design_none() {
    let tables = "phase = '3'\naccrual = { patients = 600, rate = '40/month', dropout = '3% by 1 \
                  year' }\nlooks = { events = [220, 350] }";
    let sound = survival(tables, "control_median = '12 months'\nhazard_ratio = 0.7");
    assert_eq!(sound.call("design", json!({ "trials": 20_000 }))["warnings"], json!([]));
    let faults = [
        ("0.025", "0.05", "Regulators expect 0.025"),
        ("= 0.7", "= 0.8", "80% is the usual least"),
        ("= 0.7", "= 0.7\npower = 0.95", "short of the 95%"),
        ("= 0.7", "= 0.5", "usually shrink"),
        ("= 0.7", "= 0.7\ndelay = '3 months'", "not proportional"),
        ("= 0.7", "= 0.7\ntest = 'maxcombo'", "never better"),
        ("= 0.7", "= 0.7\nswitching = { rate = '30% by 1 year' }", "Switching takes the power"),
        ("= 0.7", "= 0.9\nnoninferiority_margin = 1.3", "truly better"),
        ("350]", "350], futility = [{ look = 1, hazard_ratio = 0.78 }]", "futility rule stops"),
        ("350]", "350], futility = [{ look = 1, z = 0 }], binding = true", "binding"),
        ("350]", "530]", "all the events that these patients can have"),
        ("350]", "564]", "never come"),
        ("[220", "[60", "first tested at 17%"),
        ("[220", "[340", "two months apart"),
        ("40/month", "8/month", "before enrolment ends"),
        (", dropout = '3% by 1 year'", "", "No dropout"),
    ];
    for (old, new, words) in faults {
        let result = sound.with(old, new).design();
        assert!(warns(&result, words), "{new}: {}", result["warnings"]);
    }
}
