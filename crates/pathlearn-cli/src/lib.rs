//! The `pathlearn` command.
//!
//! The command only translates: arguments into calls on [`pathlearn`], and their results into tables and figures.

mod commands;
mod console;
mod data;
mod flags;
mod predictions;
mod reporter;
mod summary;
mod tracks;
mod training;

use std::ffi::OsString;
use std::io::{self, ErrorKind};

use clap::{CommandFactory, Parser};
use commands::Command;
use console::Console;

/// Classify and regress paths: series and curves of any length, sampled at any times, with gaps
#[derive(Parser)]
#[command(
    name = "pathlearn",
    bin_name = "pathlearn",
    version,
    disable_help_flag = true,
    after_help = "\
Examples:
  pathlearn inspect walks.csv
  pathlearn fit walks.csv -o walks.safetensors --test new.csv
  pathlearn predict walks.safetensors new.csv > predictions.csv

Data is .ts, UCR text, ARFF, CSV, Parquet, .xlsx, .npy, .npz, .mat, WAV, a folder with one file a case,
or - for standard input.
`pathlearn COMMAND --help` has examples for each command."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// The number of threads; results do not depend on it [default: one a core]
    #[arg(long, global = true, value_name = "N", help_heading = "General")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Show no progress or notes; warnings and errors still appear
    #[arg(short, long, global = true, help_heading = "General")]
    quiet: bool,
    /// Print help
    #[arg(short, long, global = true, help_heading = "General", action = clap::ArgAction::HelpShort)]
    help: (),
}

/// Runs the command on `arguments`, the program's name first, and returns its exit code: 0 on success or when the
/// reader of its output has gone, 2 for a usage error, and 1 for any other.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let Cli { command, threads, quiet, .. } = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli,
        Err(error) => {
            let _ = error.print();
            return error.exit_code() as u8;
        }
    };
    flags::learn(&Cli::command());
    let console = Console { quiet };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.map_or(0, usize::from)).build();
    match pool.map_err(anyhow::Error::from).and_then(|pool| pool.install(|| command.run(console))) {
        Ok(()) => 0,
        Err(error) if io_kind(&error) == Some(ErrorKind::BrokenPipe) => 0,
        Err(error) => {
            console.error(format_args!("{error:#}"));
            if is_usage(&error) { 2 } else { 1 }
        }
    }
}

fn io_kind(error: &anyhow::Error) -> Option<ErrorKind> {
    let of_data = || error.downcast_ref::<pathlearn::path_io::Error>()?.io_kind();
    error.downcast_ref::<io::Error>().map(io::Error::kind).or_else(of_data)
}

/// Whether the arguments alone are at fault.
fn is_usage(error: &anyhow::Error) -> bool {
    use pathlearn::Error::{Setting, UnusedSetting};
    matches!(error.downcast_ref(), Some(Setting { .. } | UnusedSetting { .. }))
        || error.downcast_ref().is_some_and(pathlearn::path_io::Error::is_in_options)
}
