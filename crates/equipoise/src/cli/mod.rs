//! The command line: a thin adapter over the table of operations.

mod diagnostic;
mod interruption;
mod progress;

use clap::error::{ContextKind, ContextValue};
use clap::{ArgMatches, Args, Command, FromArgMatches};
use equipoise_operations::{Context, Error, Operation, doors, find, operations};
use equipoise_servers::{Mcp, Serve};
use progress::Progress;
use std::ffi::OsString;
use std::io::{ErrorKind, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

/// The flags that every command takes.
#[derive(Args)]
#[command(next_help_heading = "Output")]
struct Output {
    /// Print the result as JSON, and nothing else.
    #[arg(long, global = true)]
    json: bool,
    /// Write the report and the command's other files into this folder.
    #[arg(long, global = true, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The threads to use; by default one for each core. Results do not depend on it.
    #[arg(long, global = true, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

#[derive(Args)]
struct Completions {
    shell: clap_complete::Shell,
}

/// The first word of each family of commands, and what they are for.
const FAMILIES: [(&str, &str); 6] = [
    ("evidence", "From published survival curves to a prediction and a sized trial"),
    ("dose", "Choose, simulate, print and run a phase I design"),
    ("registry", "Read, keep and search real trials, and find a trial's precedents and risks"),
    ("bench", "Generate tasks for AI agents, run any agent on them, and score it"),
    ("programme", "Nominate a candidate, and decide after each phase whether to go on"),
    ("memory", "List or clear what reviews and redesigns have learnt"),
];

/// Adds an operation's command, under its family's if it has one.
fn add(parent: Command, operation: &Operation) -> Command {
    let word = operation.name().split_once('_').map(|words| words.0);
    match FAMILIES.into_iter().find(|family| Some(family.0) == word) {
        None => parent.subcommand(doors::command(operation)),
        Some((name, _)) if parent.find_subcommand(name).is_some() => {
            parent.mut_subcommand(name, |family| family.subcommand(doors::command(operation)))
        }
        Some((name, about)) => {
            let family = Command::new(name)
                .about(about)
                .subcommand_required(true)
                .arg_required_else_help(true);
            parent.subcommand(family.subcommand(doors::command(operation)))
        }
    }
}

fn command() -> Command {
    let command = Command::new("equipoise").version(env!("CARGO_PKG_VERSION"));
    let command = operations().iter().fold(command, add).subcommands([
        Mcp::augment_args(Command::new("mcp"))
            .about("Offer the operations to AI agents, as MCP tools")
            .long_about(None),
        Serve::augment_args(Command::new("serve"))
            .about("Serve the workbench, the JSON API and MCP over HTTP")
            .long_about(None),
        Completions::augment_args(Command::new("completions")).about("Print a shell's completions"),
    ]);
    Output::augment_args(command)
        .about("Design, simulate, monitor and analyse clinical trials")
        .long_about(None)
        .after_help(
            "To begin:\n  equipoise init > trial.toml\n  equipoise design trial.toml --out report",
        )
        .subcommand_required(true)
        .arg_required_else_help(true)
}

pub fn run(args: Vec<OsString>) -> u8 {
    let matches = match command().try_get_matches_from(args) {
        Ok(matches) => matches,
        Err(mut error) => {
            // The flag that it would suggest takes half the value.
            if let Some(ContextValue::String(flag)) = error.get(ContextKind::InvalidArg)
                && flag.contains("alpha-two-sided")
            {
                let tip = format!("give half of it, as '{}'", flag.replace("two", "one"));
                error.remove(ContextKind::SuggestedArg);
                error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
            }
            let _ = error.print();
            return if error.use_stderr() { 2 } else { 0 };
        }
    };
    match respond(&matches) {
        Ok(status) => status,
        Err(Error::Cancelled) => interruption::STATUS,
        Err(error) => {
            tell(&diagnostic::render(&error));
            if matches!(error, Error::Input(_)) { 2 } else { 1 }
        }
    }
}

/// Writes a line to standard error. If that is closed there is no one left to tell.
fn tell(line: &str) {
    let _ = writeln!(std::io::stderr(), "{line}");
}

/// Puts a question on standard error, and reads its answer.
fn ask(question: &str) -> Option<String> {
    let _ = write!(std::io::stderr(), "{question}");
    std::io::stdin().lines().next()?.ok()
}

/// A reader who has gone is no fault.
fn print(bytes: &[u8]) -> Result<(), Error> {
    let mut output = std::io::stdout();
    match output.write_all(bytes).and_then(|()| output.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::Failed(format!("cannot print the result: {error}")))
        }
        _ => Ok(()),
    }
}

fn parsed<T: FromArgMatches>(matches: &ArgMatches) -> Result<T, Error> {
    T::from_arg_matches(matches).map_err(|error| Error::Failed(error.to_string()))
}

/// Runs the command, and gives its exit status.
fn respond(matches: &ArgMatches) -> Result<u8, Error> {
    let output: Output = parsed(matches)?;
    let Some((name, arguments)) = matches.subcommand() else { return Ok(0) };
    let (name, arguments) = match arguments.subcommand() {
        _ if name == "completions" => {
            let (Completions { shell }, mut script) = (parsed(arguments)?, Vec::new());
            clap_complete::generate(shell, &mut command(), "equipoise", &mut script);
            return print(&script).map(|()| 0);
        }
        _ if name == "mcp" => {
            return parsed::<Mcp>(arguments)?.run(output.threads, &tell).map(|()| 0);
        }
        _ if name == "serve" => {
            return parsed::<Serve>(arguments)?.run(output.threads, &tell).map(|()| 0);
        }
        Some((member, arguments)) => (format!("{name}_{member}"), arguments),
        None => (name.to_owned(), arguments),
    };
    let progress = Arc::new(Progress::new());
    if name == "bench_run" {
        interruption::hear(&progress.is_interrupted);
    }
    let mut context = Context::default().with_watcher(progress.clone());
    if !output.json && std::io::stdin().is_terminal() && std::io::stderr().is_terminal() {
        context = doors::with_asker(context, Arc::new(ask));
    }
    let context = &output.threads.into_iter().fold(context, Context::with_threads);
    let response = doors::call_with(find(&name)?, arguments, context);
    progress.finish();
    let response = response?;

    let written = output.out.as_ref().map(|out| {
        let names = response.write_into(out, context);
        names.map(|own| format!("Wrote into {}: {}", out.display(), own.join(", ")))
    });
    let written = written.transpose()?;
    let width = terminal_size::terminal_size().map_or(100, |(width, _)| width.0.clamp(40, 110));
    let text =
        if output.json { format!("{:#}\n", response.result()) } else { response.text(width) };
    let lines = response.lines().filter(|_| output.json);
    print(lines.unwrap_or(text.as_bytes()))?;
    response.warnings().iter().for_each(|warning| tell(&format!("warning: {warning}")));
    response.errors().iter().for_each(|error| tell(&format!("error: {error}")));
    written.iter().for_each(|summary| tell(summary));
    Ok(doors::exit_status(&response))
}
