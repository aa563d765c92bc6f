//! `programme`, on simulated patients whose truth is known, and on real ones beside R.

use crate::harness::{near, number, template, warns};
use crate::home::Home;
use equipoise_numerics::random::Random;
use serde_json::{Value, json};

const NAMES: [&str; 4] = ["Standard care", "Drug A", "Drug B", "Drug C"];
const NOMINATE: &str = "programme nominate p.toml extract.csv --draws 100";

/// Each treatment's risk of the event in the fit, to which being sick adds 0.3.
type Risks = [f64; 4];

/// Half of the patients are sick, and `given` picks a treatment knowing that.
fn patients(
    count: usize,
    risks: Risks,
    harms: Risks,
    given: impl Fn(bool, &mut Random) -> usize,
) -> String {
    let random = &mut Random::new(count as u64, 0);
    let rows = (0..count).map(|_| {
        let is_sick = random.chance(0.5);
        let at = given(is_sick, random);
        let (days, status) = match random.chance(risks[at] + 0.3 * f64::from(is_sick)) {
            true => (1 + random.below(364), "Event"),
            false if random.chance(0.1) => (1 + random.below(364), "Other death"),
            false => (400, "Censored"),
        };
        let [sick, serious] = [is_sick, random.chance(harms[at])].map(u8::from);
        format!("{},{},{sick},{days},{status},{serious}\n", NAMES[at], 40 + random.below(40))
    });
    format!("TREATMENT,AGE,SICK,DAYS,STATUS,SERIOUS\n{}", rows.collect::<String>())
}

/// The sick are mostly given Drug A, and the fit Drug B.
fn by_doctors(is_sick: bool, random: &mut Random) -> usize {
    if random.chance(0.4) { 2 - usize::from(is_sick) } else { random.below(4) }
}

fn rules() -> String {
    template("programme").with("\"BMI\", \"HX_HTN\", \"HX_DM2\", \"HX_CKD\"", "\"SICK\"").0
}

fn with_extract(risks: Risks, harms: Risks) -> Home {
    let home = Home::new();
    home.write("p.toml", rules());
    home.write("extract.csv", patients(6000, risks, harms, by_doctors));
    home
}

/// Drug A takes 0.12 from the risk, and the others nothing.
fn with_a_winner() -> Home {
    with_extract([0.25, 0.13, 0.25, 0.25], [0.05; 4])
}

fn trial(home: &Home, name: &str, count: usize, benefit: f64, harm: f64) {
    let (risks, harms) = ([0.25, 0.25 - benefit, 0.0, 0.0], [0.05, 0.05 + harm, 0.0, 0.0]);
    home.write(name, patients(count, risks, harms, |_, random| random.below(2)));
}

fn standing<'a>(result: &'a Value, name: &str) -> &'a Value {
    result["candidates"].as_array().unwrap().iter().find(|own| own["name"] == name).unwrap()
}

#[test]
fn adjustment_undoes_a_ranking_that_confounding_reversed() {
    let result = with_a_winner().json(NOMINATE);
    let (first, inert) = (standing(&result, "Drug A"), standing(&result, "Drug B"));
    assert_eq!((&result["nominee"], &inert["raw_rank"]), (&json!("Drug A"), &json!(1)));
    for (own, truth) in [(first, 0.12), (inert, 0.0)] {
        near(&own["benefit"]["estimate"], truth, 3.0 * number(&own["benefit"]["se"]));
    }
    assert!(
        number(&first["chance_of_best"]) > 0.95 && number(&result["confounding"]["e_value"]) > 1.5
    );
}

#[test]
fn a_harmful_candidate_is_passed_over() {
    let result = with_extract([0.25, 0.05, 0.13, 0.25], [0.05, 0.18, 0.05, 0.05]).json(NOMINATE);
    assert_eq!(result["nominee"], "Drug B");
    assert!(standing(&result, "Drug A")["ruled_out"].as_str().unwrap().contains("harm"));
}

#[test]
fn nothing_is_nominated_when_nothing_works_or_a_confounder_is_unrecorded() {
    let result = with_extract([0.25; 4], [0.05; 4]).json(NOMINATE);
    assert!(result["nominee"].is_null() && result["next_phase"].is_null());

    let home = with_a_winner();
    home.write("p.toml", rules().replace("unrecorded = []", "unrecorded = [\"frailty\"]"));
    let result = home.json(NOMINATE);
    assert!(result["nominee"].is_null() && result["reason"].as_str().unwrap().contains("frailty"));
}

#[test]
fn an_extract_that_cannot_compare_the_candidates_is_refused() {
    let home = with_a_winner();
    home.write("extract.csv", patients(2000, [0.2; 4], [0.05; 4], |_, random| random.below(3)));
    home.fails(NOMINATE, 2, &["Drug C"]);
    let apart =
        |is_sick, random: &mut Random| if is_sick { random.below(2) } else { 2 + random.below(2) };
    home.write("extract.csv", patients(2000, [0.2; 4], [0.05; 4], apart));
    home.fails(NOMINATE, 2, &["overlap"]);
}

#[test]
fn efficacy_and_safety_are_judged_apart() {
    let home = with_a_winner();
    home.write("p.toml", rules().replace("100_000_000", "200_000_000"));
    trial(&home, "1.csv", 1000, 0.0, 0.0);
    let cases = [
        (0.15, 0.0, ["advance", "go", "go"]),
        (0.0, 0.0, ["stop", "stop", "go"]),
        (0.15, 0.15, ["stop", "go", "stop"]),
    ];
    for (benefit, harm, expected) in cases {
        trial(&home, "2.csv", 2000, benefit, harm);
        let result =
            home.json("programme decide p.toml --candidate Drug~A --phase1 1.csv --phase2 2.csv");
        let own = &result["phases"][1];
        assert_eq!(
            [&result["recommendation"], &own["efficacy"]["light"], &own["safety"]["light"]],
            expected
        );
        assert_eq!(result["next_phase"].is_null(), expected[0] == "stop");
    }
}

#[test]
fn a_phase_with_no_harm_at_all_passes_and_other_data_for_it_are_noticed() {
    let home = with_a_winner();
    home.json(&format!("{NOMINATE} --out dossier"));
    let decide = "programme decide p.toml --phase1 1.csv --out dossier";
    home.write("1.csv", format!("TREATMENT,SERIOUS\n{}", "Standard care,0\nDrug A,0\n".repeat(48)));
    let result = home.json(decide);
    assert_eq!(result["recommendation"], "advance");
    // Miettinen and Nurminen's limit for 0 of 48 in each arm, by hand.
    near(&result["phases"][0]["safety"]["effect"]["upper"], 0.0748, 0.0005);
    trial(&home, "1.csv", 1000, 0.0, 0.0);
    assert!(warns(&home.json(decide), "on other data"));
}

#[test]
fn a_stray_label_and_a_rare_confounder_are_warned_of() {
    let home = with_a_winner();
    let rows = std::fs::read_to_string(home.path("extract.csv")).unwrap();
    home.write("extract.csv", rows + "Drug A 10mg,50,0,400,Censored,0\nDrug A,,0,400,Censored,0\n");
    let result = home.json(NOMINATE);
    assert!(
        result["nominee"] == "Drug A"
            && warns(&result, "`Drug A 10mg`")
            && warns(&result, "too rare")
    );
}

#[test]
fn a_small_trial_is_inconclusive() {
    let home = with_a_winner();
    let arm = |name: &str, harmed| {
        (0..20).map(|own| format!("{name},{}\n", u8::from(own < harmed))).collect::<String>()
    };
    home.write("1.csv", format!("TREATMENT,SERIOUS\n{}{}", arm(NAMES[0], 2), arm(NAMES[1], 3)));
    home.json(&format!("{NOMINATE} --out dossier"));
    assert_eq!(
        home.json("programme decide p.toml --phase1 1.csv --out dossier")["recommendation"],
        "inconclusive"
    );
}

#[test]
fn each_decision_is_recorded_and_gives_a_trial_that_design_reads() {
    let home = with_a_winner();
    trial(&home, "1.csv", 1000, 0.12, 0.0);
    trial(&home, "2.csv", 900, 0.12, 0.0);
    home.json(&format!("{NOMINATE} --out dossier"));
    home.json("programme decide p.toml --phase1 1.csv --out dossier");
    let decide = "programme decide p.toml --phase1 1.csv --phase2 2.csv --out dossier";
    home.json(decide);
    let result = home.json(decide);
    let phases: Vec<_> =
        result["record"].as_array().unwrap().iter().map(|own| &own["phase"]).collect();
    assert_eq!(phases, [0, 1, 2]);

    let (next, design) = (&result["next_phase"], home.json("design dossier/trial.toml"));
    assert_eq!(design["patients"], next["patients"]);
    // The simulation is of patients, and shares no formula with the plan.
    near(&design["endpoints"][0]["simulated_power"], number(&next["chances"][2]["go"]), 0.015);
    assert!(number(&next["assurance"]) < number(&next["undiscounted_assurance"]));

    home.fails("programme decide p.toml --phase1 1.csv --out dossier", 2, &["out of order"]);
    home.write("p.toml", rules().replace("go = \"80%\"", "go = \"60%\""));
    home.fails(decide, 2, &["rules have changed", "--amendment"]);
    let amended = home.json(&format!("{decide} --amendment Asked~by~the~board"));
    assert_eq!(amended["record"][3]["amendment"], "Asked by the board");
}

#[test]
fn of_two_decisions_made_at_once_the_second_does_not_wipe_the_first_from_the_record() {
    let (home, context) = (with_a_winner(), equipoise::Context::default());
    let (folder, rules) = (home.path("dossier"), home.path("p.toml"));
    home.json(&format!("{NOMINATE} --out dossier"));
    let decide = |name: &str, benefit| {
        trial(&home, name, 1000, benefit, 0.0);
        let request = json!({ "programme": rules, "phase1": home.path(name), "out": folder });
        equipoise::call("programme_decide", request, &context).unwrap()
    };
    let (first, second) = (decide("a.csv", 0.12), decide("b.csv", 0.1));
    first.write_into(&folder, &context).unwrap();
    let refusal = second.write_into(&folder, &context).unwrap_err().to_string();
    assert!(refusal.contains("holds decisions that this result does not"), "{refusal}");

    decide("b.csv", 0.1).write_into(&folder, &context).unwrap();
    let record = std::fs::read_to_string(folder.join("decisions.json")).unwrap();
    assert!(record.contains("a.csv") && record.contains("b.csv"));
}

#[test]
fn phases_out_of_order_and_a_design_over_budget_are_refused() {
    let home = with_a_winner();
    trial(&home, "1.csv", 1000, 0.12, 0.0);
    home.fails(
        "programme decide p.toml --candidate Drug~A --phase2 1.csv",
        2,
        &["out of order", "--phase1"],
    );
    home.fails(&format!("{NOMINATE} --patients 20000"), 2, &["over budget", "--patients 4900"]);
}

/// The share of simulated phases that end in each light, beside the chance that the rule states.
#[test]
fn the_chances_of_a_wrong_go_and_a_wrong_stop_are_those_of_simulated_trials() {
    const TRIALS: u64 = 600;
    let rules = "format = 1\ncontrol = 'C'\nobjective = 'efficacy'\ncandidate = [{ name = 'D' }]\n\
        columns = { treatment = 'arm' }\nphase = [{ number = 2 }]\n\
        [efficacy]\nname = 'Score'\nmeasure = 'score'\nbetter = 'higher'\nworthwhile = 0.05\ntarget = 0.3";
    for (truth, light, stated) in [(0.0, "go", "wrong_go"), (0.3, "stop", "wrong_stop")] {
        let each = (0..TRIALS).map(|seed| {
            let random = &mut Random::new(seed, 1);
            let rows: String = (0..60).map(|_| format!("C,{}\nD,{}\n", random.normal(), truth + random.normal())).collect();
            let request = json!({ "programme": { "text": rules }, "phase2": { "text": format!("arm,score\n{rows}") } });
            let response = equipoise::call("programme_decide", request, &Default::default()).unwrap();
            let own = &response.result()["phases"][0]["efficacy"];
            (f64::from(own["light"] == light), number(&own[stated]))
        });
        let (seen, chance) = each.fold((0.0, 0.0), |sum, own| (sum.0 + own.0, sum.1 + own.1));
        assert!((seen - chance).abs() < 3.0 * chance.sqrt(), "{light}: {seen}, {chance}");
    }
}

/// Holds each candidate's adjusted benefit and its error against `xtask/peers/nominate.R`, whose
/// error is of other resamples.
fn agrees(home: &Home, data: &str, columns: &str, efficacy: &str, expected: &[[f64; 2]]) {
    let candidates: String =
        (1..=expected.len()).map(|own| format!("[[candidate]]\nname = '{own}'\n")).collect();
    home.write("p.toml", format!("format = 1\ncontrol = '0'\nobjective = 'efficacy'\n{candidates}[columns]\n{columns}\n[efficacy]\nname = 'Y'\n{efficacy}"));
    let result = home.json(&format!("programme nominate p.toml {data} --draws 1000"));
    for ([estimate, se], name) in expected.iter().zip(1..) {
        let own = &standing(&result, &format!("{name}"))["benefit"];
        near(&own["estimate"], *estimate, 1e-4 * se);
        near(&own["se"], *se, 0.1 * se);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn nominations_agree_with_r_on_lalonde_and_nhefs() {
    let (home, nhefs) = (&Home::new(), "$S/analysis/data/nhefs.csv");
    let columns = "treatment = 'treat'\nconfounders = ['age', 'educ', 'race', 'married', 'nodegree', 're74', 're75']";
    let measure =
        |name: &str| format!("measure = '{name}'\nbetter = 'higher'\nworthwhile = 1\ntarget = 2");
    agrees(home, "$S/analysis/data/lalonde.csv", columns, &measure("re78"), &[[224.67635, 1007.0]]);

    let columns = |treatment: &str| {
        format!(
            "treatment = '{treatment}'\nconfounders = ['sex', 'race', 'age', 'smokeintensity', 'smokeyrs', 'wt71']\ncategorical = ['education']"
        )
    };
    agrees(home, nhefs, &columns("qsmk"), &measure("wt82_71"), &[[3.4142414, 0.5106]]);
    let death = "event = 'death'\nbetter = 'lower'\nworthwhile = 0.01\ntarget = 0.05";
    agrees(
        home,
        nhefs,
        &columns("exercise"),
        death,
        &[[-0.0083785655, 0.02798], [-0.0256444689, 0.02845]],
    );
}

#[test]
#[ignore = "needs ../shared"]
fn nominations_agree_with_r_on_rotterdam_where_death_competes() {
    let text = std::fs::read_to_string(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../../shared/analysis/data/rotterdam.csv"
    ))
    .unwrap();
    let (header, rows) = text.split_once('\n').unwrap();
    let rows = rows.lines().filter_map(|line| {
        let cell = |name: &str| {
            line.split(',')
                .zip(header.split(','))
                .find(|own| own.1.trim_matches('"') == name)
                .unwrap()
                .0
                .parse::<f64>()
                .unwrap()
        };
        let (days, status) = if cell("recur") > 0.0 {
            (cell("rtime"), 1.0)
        } else {
            (cell("dtime"), 2.0 * cell("death"))
        };
        let given = cell("hormon") + 2.0 * cell("chemo");
        (cell("nodes") > 0.0 && given < 3.0).then(|| format!("{line},{given},{days},{status}\n"))
    });
    let home = &Home::new();
    home.write("r.csv", format!("{header},given,days,status\n{}", rows.collect::<String>()));
    let columns =
        "treatment = 'given'\nconfounders = ['age', 'size', 'grade', 'nodes', 'pgr', 'er']";
    let efficacy = "time = 'days'\nevent = 'status'\nevent_value = '1'\ncompeting_value = '2'\nhorizon = '1825 days'\nworthwhile = 0.03\ntarget = 0.1";
    agrees(home, "r.csv", columns, efficacy, &[[0.20283041, 0.06541], [0.11649253, 0.08659]]);
}
