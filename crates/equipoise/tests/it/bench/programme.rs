//! The `programme` suite, whose truth is the generator's.

use super::{named, reasons, score};
use crate::home::Home;

#[test]
fn the_built_in_agent_follows_the_evidence_and_gains_more_than_each_policy() {
    let home = Home::new();
    home.json("bench generate programme --tasks 10 --seed 5 --out p");
    let result = home.json("bench run p --agent builtin");
    let run = &result["runs"][0];
    assert!(
        score(run, "nomination") >= 0.9 && score(run, "timing") >= 0.9,
        "{:?}",
        reasons(&result)
    );
    assert!(score(run, "a_phase_required_advancing") >= 0.4);
    for policy in ["raw-ranking", "always-advance", "always-stop"] {
        let own = named(&result, "baselines", policy);
        assert!(
            score(own, "value") < score(run, "value") && score(own, "whole_programme") < 0.8,
            "{policy}"
        );
    }
}

/// An agent that says what it can see, and always asks for 300 patients.
#[cfg(unix)]
const LOOKING: &str = r#"(cd "$1" && echo "SAW $(ls *.parquet | xargs) $(cat *.parquet | cksum)") >&2
echo '{"action": "ACTION", "candidate": "Drug A", "design": {"patients": 300}}' |
  sed "s/ACTION/$(test -e "$1/phase1.parquet" && echo advance || echo nominate)/""#;

#[cfg(unix)]
#[test]
fn each_phase_appears_only_in_its_turn_and_depends_only_on_the_repeat_and_the_design() {
    let home = Home::new();
    home.json("bench generate programme --tasks 1 --seed 5 --out p");
    home.write("agent.sh", LOOKING);
    for name in ["a", "b"] {
        let mut command =
            home.command(&format!("bench run p --agent sh~agent.sh --repeats 2 --name {name}"));
        assert!(command.env("PATH", "/usr/bin:/bin").output().unwrap().status.success());
    }
    let seen = |name: &str| -> Vec<String> {
        let text = std::fs::read_to_string(home.path(&format!("p/runs/{name}.json"))).unwrap();
        text.split("SAW ")
            .skip(1)
            .map(|own| own.split(['"', '\\']).next().unwrap().to_owned())
            .collect()
    };
    let [first, again, other] = ["a/task-0001.1", "b/task-0001.1", "a/task-0001.2"].map(seen);
    let phases: Vec<usize> = first.iter().map(|own| own.matches("phase").count()).collect();
    assert_eq!(phases, [0, 1, 2, 3], "{first:?}");
    assert!(first == again && first[0] == other[0] && first[1] != other[1]);
}
