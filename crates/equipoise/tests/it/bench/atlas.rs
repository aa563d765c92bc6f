//! The atlas suite, on invented items in the benchmark's format.

use super::{each_task, named, score};
use crate::harness::near;
use crate::home::Home;
use crate::registry::{id, lines};
use crate::review::says;
use equipoise_http::scripted::Server;
use serde_json::{Value, json};

const OPTIONS: &str = "\n\nOptions:\nA. The open-label design biases the endpoint.\nB. The drug's taste is poor.\n\
    C. No significant design deficiencies.\nD. There is no concurrent control.\nE. The sites are too small.";
/// The task, the key, and what the scripted model says.
const ITEMS: [(u8, &str, &str); 15] = [
    (1, "A, D", "A"),
    (1, "C", "C"),
    (1, "B", "A, B, E"),
    (1, "A", "perhaps"),
    (2, "A, B, D", "B, D, E"),
    (2, "A, E", "A, B, D, E"),
    (3, "approved", "approved"),
    (3, "approved", "approved"),
    (3, "approved", "Approved"),
    (3, "approved", "approved"),
    (3, "approved", "unapproved"),
    (3, "approved", "approved"),
    (3, "unapproved", "unapproved"),
    (3, "unapproved", "approved"),
    (3, "unapproved", "approved"),
];

fn item(number: u32, (task, key, said): (u8, &str, &str)) -> Value {
    let arms = if key == "unapproved" {
        "nan"
    } else {
        "Zorbinib (EXPERIMENTAL); Care (ACTIVE_COMPARATOR)"
    };
    let prompt = format!(
        "Read this trial.\n\nTitle: Zorbinib after NCT01234567\n\nBrief Summary: Say <<{said}>>.\n\nBrief Summary: Again.\n\n\
         Conditions: Migraine\n\nInterventions: DRUG: Zorbinib\n\nPhase: PHASE2; PHASE3\n\nEnrollment: 400.0\n\n\
         Design Allocation: RANDOMIZED\n\nIntervention Model: PARALLEL\n\nMasking: NONE\n\nPrimary Purpose: TREATMENT\n\n\
         Eligibility Criteria: Age \\< 65... (truncated)\n\nArms and Interventions: {arms}\n\n\
         Primary Outcome Measures: Pain score (VAS) (Time: 12 weeks)\n\nSecondary Outcome Measures: nan\n\n\
         Question: Which?{}",
        if task == 3 { "\n- approved\n- unapproved" } else { OPTIONS }
    );
    let name = ["trial", "trial_opt_adv", "ptrs"][usize::from(task) - 1];
    json!({ "_id": format!("{name}_{number:04}"), "nctid": id(number), "prompt": prompt, "answer": key })
}

fn with_items() -> Home {
    let home = Home::new();
    home.write("items.jsonl", lines((1..).zip(ITEMS).map(|(number, own)| item(number, own))));
    home.write("task3_post_release_nctids.txt", format!("{}\r\n{}\r\n", id(7), id(13)));
    home
}

/// From scikit-learn 1.9.1: `precision_recall_fscore_support(average="samples")`, `f1_score`,
/// `balanced_accuracy_score` and `cohen_kappa_score`.
#[test]
fn the_scores_are_scikit_learns() {
    let home = with_items();
    home.json("bench generate atlas --from . --out t");
    let server = Server::answer(|heard| {
        says(json!({ "answer": heard.body.split("<<").nth(1).unwrap().split(">>").next() }))
    });
    let server = server.unwrap();
    let result =
        home.json(&format!("bench run t --agent model --model m --model-url {}", server.url()));
    let expected = [
        ("task1_precision", 0.5833333),
        ("task1_recall", 0.6250000),
        ("task1_f1", 0.5416667),
        ("task2_precision", 0.5833333),
        ("task2_recall", 0.8333333),
        ("task2_f1", 0.6666667),
        ("task3_balanced_accuracy", 0.5833333),
        ("task3_f1", 0.7692308),
        ("task3_macro_f1", 0.5846154),
        ("task3_kappa", 0.1818182),
    ];
    expected.into_iter().for_each(|(name, value)| near(&result["scores"][name], value, 1e-6));
    assert_eq!(score(named(&result["runs"][0], "groups", "post-release"), "task3_kappa"), 1.0);
    let trivial = named(&result, "baselines", "nothing-wrong");
    assert_eq!(
        ["task1_f1", "task3_balanced_accuracy", "task3_kappa"].map(|own| score(trivial, own)),
        [0.25, 0.5, 0.0]
    );
}

#[test]
fn leaks_are_masked_unless_they_are_asked_for_and_the_builtin_agent_reviews() {
    let home = with_items();
    let leaks = |folder: &str| {
        let texts =
            [each_task(&home, folder, "prompt.md"), each_task(&home, folder, "task.json")].concat();
        ["ACTIVE_COMPARATOR", "(truncated)", "NCT01234567", "ptrs_"]
            .map(|own| texts.iter().any(|it| it.contains(own)))
    };
    home.json("bench generate atlas --from items.jsonl --out masked");
    home.json("bench generate atlas --from items.jsonl --keep-leaks --out whole");
    assert_eq!([leaks("masked"), leaks("whole")], [[false; 4], [true, true, true, false]]);

    // The trial is open, its endpoint is judged and it is randomised, so only A is its fault.
    let result = home.json("bench run masked --agent builtin");
    assert_eq!(result["runs"][0]["answered"], 15);
    near(&result["scores"]["task1_precision"], 0.5, 1e-9);

    home.write("items.jsonl", lines([item(1, ITEMS[0]), item(2, (1, "Z", ""))]));
    home.fails("bench generate atlas --from items.jsonl --out bad", 2, &["item 2", "`Z`"]);
}

#[test]
fn parquet_gives_the_same_tasks() {
    let home = with_items();
    let items: Vec<Value> = (1..).zip(ITEMS).map(|(number, own)| item(number, own)).collect();
    let columns = ["_id", "nctid", "prompt", "answer"]
        .iter()
        .fold(equipoise_table::Columns::default(), |all, name| {
            all.texts(name, items.iter().map(|own| own[name].as_str().unwrap()))
        });
    home.write("items.parquet", columns.to_parquet().unwrap());
    let tasks = ["jsonl", "parquet"].map(|ending| {
        home.json(&format!("bench generate atlas --from items.{ending} --seed 1 --out {ending}"));
        ["suite.json", "tasks/task-0001/prompt.md"]
            .map(|own| std::fs::read(home.path(ending).join(own)).unwrap())
    });
    assert_eq!(tasks[0], tasks[1]);
}
