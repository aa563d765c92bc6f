//! How often the intervals of `programme nominate` cover the truth, in worlds with no hidden
//! confounder.

use equipoise_bench::suites::programme::world::{Kind, World, table};
use equipoise_numerics::random::Random;
use equipoise_operations::{Context, find};
use itertools::Itertools;
use rayon::prelude::*;
use serde_json::{Value, json};

const NAMES: [&str; 4] = ["Standard care", "Drug A", "Drug B", "Drug C"];

/// The request for a world's extract, under the template's rules.
pub fn request(world: &World, patients: usize, random: &mut Random) -> anyhow::Result<Value> {
    let template = find("init")?.call(json!({ "template": "programme" }), &Context::default())?;
    let data = String::from_utf8(table(&world.extract(patients, random), &NAMES, true).to_csv()?)?;
    Ok(json!({ "programme": { "text": template.result()["text"] }, "data": { "text": data } }))
}

/// For each candidate, whether its benefit and its harm are covered, and whether the raw benefit is
/// as near the truth as the interval reaches.
fn covered(kind: Kind, patients: usize, seed: u64, number: u64) -> anyhow::Result<Vec<[bool; 3]>> {
    let random = &mut Random::new(seed, 8 * number + kind as u64);
    let world = World::draw(kind, false, random);
    let truth = world.truth(0, 40_000, random);
    let response = find("programme_nominate")?
        .call(request(&world, patients, random)?, &Context::default())?;
    let each = response.result()["candidates"].as_array().into_iter().flatten().filter_map(|own| {
        let truth = truth[NAMES[1..].iter().position(|name| own["name"] == *name)?];
        let reach = |key: &str| Some(own[key]["upper"].as_f64()? - own[key]["estimate"].as_f64()?);
        let is_near =
            |value: &Value, key, truth: f64| Some((value.as_f64()? - truth).abs() <= reach(key)?);
        Some([
            is_near(&own["benefit"]["estimate"], "benefit", truth[0])?,
            is_near(&own["excess_harm"]["estimate"], "excess_harm", truth[1])?,
            is_near(&own["raw_benefit"], "benefit", truth[0])?,
        ])
    });
    Ok(each.collect())
}

fn coverage(kind: Kind, patients: usize, extracts: u64, seed: u64) -> anyhow::Result<[f64; 3]> {
    let all: Vec<_> = (0..extracts)
        .into_par_iter()
        .map(|own| covered(kind, patients, seed, own))
        .collect::<Result<_, _>>()?;
    let all = all.concat();
    Ok([0, 1, 2].map(|at| all.iter().filter(|own| own[at]).count() as f64 / all.len() as f64))
}

pub fn print(extracts: u64, seed: u64) -> anyhow::Result<()> {
    println!("| World | Benefit | Excess of harm | Raw benefit |\n|---|--:|--:|--:|");
    for kind in Kind::ALL {
        let cells =
            coverage(kind, 10_000, extracts, seed)?.map(|own| format!("{:.1}%", 100.0 * own));
        println!("| {} | {} |", json!(kind).as_str().unwrap_or_default(), cells.iter().join(" | "));
    }
    Ok(())
}

/// Of 60 intervals, a true coverage of 95% gives under 50 hits far less than once in a thousand.
#[test]
fn the_adjusted_intervals_cover_where_the_raw_ones_do_not() {
    let [benefit, harm, raw] = coverage(Kind::ReversedRanking, 3000, 20, 1).unwrap();
    assert!(benefit.min(harm) >= 50.0 / 60.0 && raw < 0.6, "{benefit} {harm} {raw}");
}
