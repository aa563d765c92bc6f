//! Another program, run within limits on its time and its output.

use equipoise_numerics::monte_carlo::Watcher;
use std::fs::File;
use std::io::{Read, Seek};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

/// The most bytes that may be printed to either stream.
const MOST_OUTPUT: u64 = 8 << 20;
/// The bytes of each end of a stream that a transcript keeps.
const KEPT: usize = 4000;

#[derive(Default)]
pub struct Ended {
    pub output: String,
    pub errors: String,
    /// What it did wrong, as the words after "it".
    pub fault: Option<String>,
}

/// A long text without its middle.
pub fn clipped(text: &str) -> String {
    if text.len() <= 2 * KEPT {
        return text.to_owned();
    }
    let [head, tail] = [KEPT, text.len() - KEPT].map(|at| text.floor_char_boundary(at));
    format!("{}\n[{} bytes are left out]\n{}", &text[..head], tail - head, &text[tail..])
}

fn spawn(command: &mut Command) -> std::io::Result<Child> {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    command.spawn()
}

/// Ends a program, and whatever it started.
fn end(child: &mut Child) {
    #[cfg(unix)]
    {
        use rustix::process::{Pid, Signal, kill_process_group};
        let _ = kill_process_group(Pid::from_child(child), Signal::KILL);
    }
    let _ = child.kill();
    let _ = child.wait();
}

fn text(mut file: &File) -> std::io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(MOST_OUTPUT).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The streams go to files, since a pipe that a stray child held open would never end.
fn watched(
    command: &mut Command,
    deadline: Instant,
    watcher: &dyn Watcher,
) -> std::io::Result<Ended> {
    let (output, errors) = (tempfile::tempfile()?, tempfile::tempfile()?);
    command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(errors.try_clone()?);
    let (mut child, start) = (spawn(command)?, Instant::now());
    let floods = |file: &File| file.metadata().is_ok_and(|own| own.len() > MOST_OUTPUT);
    let fault = loop {
        match child.try_wait() {
            _ if floods(&output) || floods(&errors) => {
                break Some(format!("printed over {} MiB", MOST_OUTPUT >> 20));
            }
            Ok(Some(status)) => break (!status.success()).then(|| format!("ended with {status}")),
            _ if Instant::now() > deadline || watcher.cancelled() => {
                break Some("ran out of time".into());
            }
            _ => std::thread::sleep((start.elapsed() / 10).min(Duration::from_millis(20))),
        }
    };
    end(&mut child);
    Ok(Ended { output: text(&output)?, errors: text(&errors)?, fault })
}

pub fn run(command: &mut Command, deadline: Instant, watcher: &dyn Watcher) -> Ended {
    let unrun =
        |error| Ended { fault: Some(format!("could not be run: {error}")), ..Ended::default() };
    watched(command, deadline, watcher).unwrap_or_else(unrun)
}
