//! Files as people save and type them. Each must give the result of the clean example.

use crate::home::Home;
use serde_json::Value;

/// A file's name, and its bytes given the clean text.
type Rewriting<'a> = (&'a str, &'a dyn Fn(&str) -> Vec<u8>);

/// Runs a command on an example, and then on each rewriting of it, and compares these keys.
#[track_caller]
fn all_agree(example: &str, line: &str, keys: &[&str], rewritings: &[Rewriting]) {
    let home = Home::new();
    home.json("examples --out .");
    let clean = std::fs::read_to_string(home.path(example)).unwrap_or(example.to_owned());
    let result = |name: &str, bytes: Vec<u8>| -> Vec<Value> {
        home.write(name, bytes);
        let result = home.json(&line.replace("FILE", name));
        keys.iter().map(|key| result.pointer(key).unwrap().clone()).collect()
    };
    let expected = result(rewritings[0].0, clean.clone().into());
    for (place, (name, rewrite)) in rewritings.iter().enumerate() {
        assert_ne!(rewrite(&clean), clean.as_bytes(), "rewriting {place} changes nothing");
        assert_eq!(result(name, rewrite(&clean)), expected, "rewriting {place}");
    }
}

fn swap(old: &'static str, new: &'static str) -> impl Fn(&str) -> Vec<u8> {
    move |text| text.replace(old, new).into()
}

fn swap_some(old: &'static str, new: &'static str) -> impl Fn(&str) -> Vec<u8> {
    move |text| text.replacen(old, new, 9).into()
}

fn under_header(row: &'static str) -> impl Fn(&str) -> Vec<u8> {
    move |text| text.replacen('\n', &format!("\n{row}\n"), 1).into()
}

fn as_utf16(text: &str) -> Vec<u8> {
    [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
}

#[test]
fn patients() {
    let line =
        "analyze FILE --arm arm --control placebo --time months --event died --covariates sex";
    let labels = under_header("Patient ID,Treatment arm,Age at entry,Sex,Stage,Survival time,Died");
    let rewritings: [Rewriting; 3] = [
        ("a.csv", &swap_some(",F,", ",Female,")),
        ("a.csv", &labels),
        ("a.csv", &swap(",4.3,", ",=\"4.3\",")),
    ];
    all_agree("simulated-trial.csv", line, &["/primary/estimate", "/primary/lower"], &rewritings);
}

#[test]
fn a_programmes_extract() {
    let line = "programme nominate programme.toml FILE --draws 100";
    let rewritings: [Rewriting; 2] = [
        ("a.csv", &swap_some("Other death", "other  death")),
        ("a.csv", &swap_some("Drug A", "Drug\u{a0} A")),
    ];
    all_agree("simulated-extract.csv", line, &["/candidates/0/benefit/estimate"], &rewritings);
}

#[test]
fn a_misspelt_arm_of_a_phase_is_not_dropped_in_silence() {
    let home = Home::new();
    home.json("examples --out .");
    let rows = std::fs::read_to_string(home.path("simulated-phase-1.csv")).unwrap();
    home.write("one.csv", swap_some("Standard care", "Standrad care")(&rows));
    home.json("programme nominate programme.toml simulated-extract.csv --draws 100 --out dossier");
    let result = home.json("programme decide programme.toml --phase1 one.csv --out dossier");
    assert!(crate::harness::warns(&result, "9 patients with another treatment `Standrad care`"));
}

#[test]
fn curves() {
    let merged = |text: &str| {
        let mut above = "";
        let rows = text.lines().filter_map(|line| line.split_once(','));
        let row = |(arm, rest)| {
            format!("{},{rest}\n", if std::mem::replace(&mut above, arm) == arm { "" } else { arm })
        };
        rows.map(row).collect::<String>().into_bytes()
    };
    let percent = |text: &str| {
        let row = |line: &str| match line.rsplit_once(',').map(|own| (own.0, own.1.parse::<f64>()))
        {
            Some((start, Ok(height))) => format!("{start},{:.6}%\n", 100.0 * height),
            _ => format!("{line}\n"),
        };
        text.lines().map(row).collect::<String>().into_bytes()
    };
    let rewritings: [Rewriting; 3] =
        [("a.csv", &swap("arm,", "Treatment group,")), ("a.csv", &merged), ("a.csv", &percent)];
    let line = "evidence reconstruct FILE --at-risk simulated-at-risk.csv";
    all_agree(
        "simulated-curves.csv",
        line,
        &["/panels/0/arms/0/events", "/panels/0/arms/1/events"],
        &rewritings,
    );
}

#[test]
fn numbers_at_risk() {
    let rewritings: [Rewriting; 5] = [
        ("a.csv", &swap("Arm,0,6", "Arm,Month 0,Month 6")),
        ("a.csv", &swap("Arm,0,6", "Arm,Baseline,6 mo")),
        ("a.csv", &swap("Arm,0,6", "Arm,X0,X6")),
        ("a.csv", &swap("Zorbinib,", "Zorbinib (n = 240),")),
        ("a.csv", &swap(",", "   ")),
    ];
    let line = "evidence reconstruct simulated-curves.csv --at-risk FILE";
    all_agree(
        "Arm,0,6\nZorbinib,240,184\nPlacebo,240,160\n",
        line,
        &["/panels/0/arms/0/events"],
        &rewritings,
    );
}

#[test]
fn a_patient_log() {
    let rewritings: [Rewriting; 6] = [
        ("a.csv", &swap(",\n", "\n")),
        ("a.csv", &swap(",\n", ",none\n")),
        ("a.csv", &swap("2026-08-09", "\"Sunday, August 9, 2026\"")),
        ("a.csv", &swap("-", "\u{2011}")),
        ("a.csv", &under_header(",mg,yyyy-mm-dd,yes/no,yyyy-mm-dd")),
        ("a.csv", &|text| format!("{text}107,,,,\n108,,,,\n").into()),
    ];
    let line = "dose next --design boin --target 0.3 --doses 5 --as-of 2026-10-01 --log FILE";
    all_agree("invented-log.csv", line, &["/decision", "/doses"], &rewritings);
}

#[test]
fn a_decision_table() {
    let rewritings: [Rewriting; 4] = [
        ("a.csv", &swap("DLTs,3,6", "DLTs,3 patients,6 patients")),
        ("a.csv", &swap(",E", ",Escalate")),
        ("a.csv", &|text| text.replace('\n', ",ok\n").replacen(",ok", ",Notes", 1).into()),
        ("a.csv", &|_| "Patients,0,1,2,3,4\n3,E,S,D,DU,\n6,E,E,S,D,DU\n".into()),
    ];
    let line = "dose table --target 0.3 --doses 3 --patients 6 --table FILE";
    all_agree("DLTs,3,6\n0,E,E\n1,S,E\n2,D,S\n3,DU,D\n4,,DU\n", line, &["/tables"], &rewritings);
}

#[test]
fn a_registry_export() {
    let clean = "NCT Number;Study Title;Interventions;Enrollment;Start Date\nNCT99900001;A;DRUG: Zorbinib;1200;2022-04\n";
    let rewritings: [Rewriting; 6] = [
        ("a.csv", &swap("2022-04", "Apr-22")),
        ("a.csv", &swap("2022-04", "04/2022")),
        ("a.csv", &swap("1200", "1.200")),
        ("a.csv", &swap(": ", ":\u{a0}")),
        ("a.csv", &swap("NCT Number", "NCT.Number")),
        ("a.txt", &|text| as_utf16(&text.replace(';', "\t"))),
    ];
    all_agree(clean, "registry risk FILE", &["/risks", "/warnings"], &rewritings);
}

#[test]
fn a_protocol() {
    let rewritings: [Rewriting; 7] = [
        ("a.md", &swap("hazard ratio", "*hazard ratio*")),
        ("a.md", &|text| text.replace('-', "\\-").replace('%', "\\%").into()),
        ("a.md", &swap("% power", "%&nbsp;power")),
        ("a.md", &swap("## ", "##")),
        ("a.md", &swap(" 0.", " 0,")),
        ("a.Rmd", &|text| format!("<!-- Draft -->\n{text}").into()),
        ("protocol", &as_utf16),
    ];
    all_agree(
        "invented-protocol.md",
        "review FILE",
        &["/findings/0/rule", "/findings/3/rule", "/risks"],
        &rewritings,
    );
}

#[test]
fn a_trial_file() {
    let rewritings: [Rewriting; 3] = [
        ("a.toml", &swap("\n", "\r")),
        ("a.toml", &|text| text.replace("= \"", "=\u{a0}“").replace("\"\n", "”\n").into()),
        ("a.toml.txt", &as_utf16),
    ];
    all_agree("keynote-189.toml", "review FILE", &["/findings", "/risks"], &rewritings);
}

#[test]
fn what_only_looks_like_such_a_form_is_not_read_as_one() {
    let home = Home::new();
    home.json("examples --out .");
    home.write("log.csv", "patient,dose,dlt\nP1,10 mg,yes\nP2,10,0\nP3,10,0\nP4,10,0\n");
    let next = "dose next --target 0.3 --doses 10,20,40";
    assert_eq!(home.json(&format!("{next} --design boin --log log.csv"))["decision"], "stay");
    home.write(
        "lost.csv",
        "patients,escalate,deescalate,eliminate\n3,0,2,3\n6,1,3,4\n9,2,5\n12,2,7\n",
    );
    home.fails(&format!("{next} --table lost.csv --outcomes 1NNN"), 2, &["line 4 has 3 cells"]);
    home.write(
        "mixed.csv",
        "Arm,Baseline,Day 1,Month 6\nZorbinib,240,239,184\nPlacebo,240,240,160\n",
    );
    home.fails(
        "evidence reconstruct simulated-curves.csv --at-risk mixed.csv",
        2,
        &["different units"],
    );
    home.write("rare.csv", "time,incidence\n0,0%\n1,0.2%\n2,0.5%\n3,0.9%\n");
    let rare = home.json("evidence reconstruct rare.csv --patients 10000");
    assert_eq!(rare["panels"][0]["arms"][0]["scale"], "incidence-percent");
    home.write("free.csv", "arm,time,Event-free\nA,1,Yes\nB,2,No\n");
    let trial = "[[trial]]\nname = 'D'\npatients = 'free.csv'\ntime_unit = 'months'\narms = { A = 'new class', B = 'standard of care' }";
    home.write("evidence.toml", home.text("init evidence") + trial);
    home.fails("evidence predict evidence.toml", 2, &["`Event-free` is the event is not clear"]);
}
