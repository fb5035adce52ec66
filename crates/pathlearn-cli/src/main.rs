//! The `pathlearn` command.

fn main() -> std::process::ExitCode {
    pathlearn_cli::run(std::env::args_os()).into()
}
