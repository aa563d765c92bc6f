//! The two arms that are compared.

use super::frame::Field;
use super::names::{NAMES, is_listed};
use super::sieve::Sieve;
use crate::Options;
use equipoise_table::MISSING;
use equipoise_trial::Problem;
use itertools::Itertools;

/// The arms' names, control first, and whether each row of the frame is treated.
pub struct Arms {
    pub names: [String; 2],
    /// The names as the column has them.
    pub values: [String; 2],
    pub treated: Vec<bool>,
}

/// Keeps the rows of the two arms. `planned` holds the names that a plan gives them.
pub fn choose(
    field: Field<'_>,
    options: &Options,
    planned: &[Option<String>; 2],
    sieve: &mut Sieve,
) -> Result<Arms, Problem> {
    let levels = field.levels();
    sieve.require_value(field.name(), |row| levels.codes[row] != MISSING);
    let present = sieve.rows.iter().map(|&row| levels.codes[row]).unique().sorted().collect_vec();
    let name = |code: u32| levels.names[code as usize].clone();
    let shown = field.shown(&levels);
    let listed = |codes: &[u32]| {
        codes.iter().take(12).map(|&code| format!("`{}`", shown[code as usize])).join(", ")
    };
    let stated = |flag: &str, value: &Option<String>, planned: &Option<String>| match value {
        Some(value) => field.code(flag, &levels, value).map(Some),
        None => Ok(planned.as_deref().and_then(|name| levels.find(name))),
    };
    let control = stated("--control", &options.control, &planned[0])?;
    let treated = stated("--treated", &options.treated, &planned[1])?;
    if let [only] = present[..] {
        return Err(Problem::new(
            "--arm",
            format!(
                "there is only one arm: `{}` is `{}` in every row that is left",
                field.name(),
                name(only)
            ),
            "Name the column of randomised arms, and check any --where.",
        ));
    }
    let others = |taken: Option<u32>| {
        present.iter().copied().filter(|&code| Some(code) != taken).collect_vec()
    };
    let usual = |&&code: &&u32| {
        is_listed(&NAMES.control, &name(code)) || NAMES.truth(&name(code)) == Some(false)
    };
    let control = match (control, others(treated).as_slice()) {
        (Some(control), _) | (None, &[control]) => control,
        (None, open) => {
            let control = *open.iter().filter(usual).exactly_one().map_err(|_| {
                let cause =
                    format!("it is not clear which value of `{}` is the control", field.name());
                Problem::new("--control", cause, format!("Name one of {}.", listed(open)))
            })?;
            sieve.notes.push(format!("`{}` is taken as the control arm.", name(control)));
            control
        }
    };
    let treated = match (treated, others(Some(control)).as_slice()) {
        (Some(treated), _) if treated == control && options.treated.is_none() => {
            let cause = format!("`{}` is the plan's experimental arm", name(control));
            return Err(Problem::new("--control", cause, "Name the other arm, or leave it out."));
        }
        (Some(treated), _) if treated == control => {
            let cause = format!("`{}` is named as both arms", name(control));
            return Err(Problem::new("--treated", cause, "Name two different arms."));
        }
        (Some(treated), _) | (None, &[treated]) => treated,
        (None, open) => {
            let alone = |&code: &u32| {
                sieve.rows.iter().filter(|&&row| levels.codes[row] == code).exactly_one().ok()
            };
            let stray = open.iter().take(12).find_map(alone).map_or(String::new(), |&row| {
                format!(" See also {}.", field.fault(row, "no other row has", "").cause)
            });
            return Err(Problem::new(
                "--treated",
                format!("`{}` has {} arms beside the control", field.name(), open.len()),
                format!("Name the treated one: {}.{stray}", listed(open)),
            ));
        }
    };
    if let Some(&empty) = [control, treated].iter().find(|code| !present.contains(code)) {
        let cause = format!("there is only one arm: no row of `{}` is left", name(empty));
        return Err(Problem::new("--arm", cause, "Check the arms' names and any --where."));
    }
    let step = format!("{} is {} or {}", field.name(), name(control), name(treated));
    sieve.keep(step, |row| [control, treated].contains(&levels.codes[row]));
    let are_flags = [control, treated].iter().all(|&code| NAMES.truth(&name(code)).is_some());
    let names = [control, treated].map(|code| match name(code) {
        number if are_flags || number.parse::<f64>().is_ok() => {
            format!("{} = {number}", field.name())
        }
        name => name,
    });
    Ok(Arms {
        names,
        values: [control, treated].map(name),
        treated: levels.codes.iter().map(|&code| code == treated).collect(),
    })
}
