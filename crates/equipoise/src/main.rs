//! The `equipoise` command.

fn main() -> std::process::ExitCode {
    equipoise::run(std::env::args_os()).into()
}
