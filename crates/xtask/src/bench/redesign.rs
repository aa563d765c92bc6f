//! Times the whole `redesign` command, beside `review`, which it starts with.

use super::Bench;
use super::registry::{files_in, measure};

pub fn run(rounds: usize) -> anyhow::Result<()> {
    let bench = Bench::new()?;
    let (mut times, mut most) = (Vec::new(), 0.0_f64);
    for study in files_in("studies")?.iter().step_by(5) {
        let timed = |words: &[&str]| {
            let mut command = bench.stored(words);
            command.arg(study).arg("--out").arg(bench.folder.path().join("out"));
            measure(command, rounds)
        };
        let (seconds, memory, _) = timed(&["redesign"])?;
        times.push((seconds, seconds / timed(&["review", "--no-team"])?.0));
        most = most.max(memory);
    }
    times.sort_by(|a, b| a.0.total_cmp(&b.0));
    for (name, (seconds, ratio)) in
        [("median", times[times.len() / 2]), ("slowest", times[times.len() - 1])]
    {
        println!(
            "The {name} of {} records: {seconds:.2} s, {ratio:.1} times its review.",
            times.len()
        );
    }
    println!("At most {most:.0} MB.");
    Ok(())
}
