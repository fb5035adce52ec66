//! A module a command: its arguments, its help and what it does.

mod certify;
mod convert;
mod cv;
mod evaluate;
mod explain;
mod export;
mod fit;
mod importance;
mod inspect;
mod predict;
mod stream;
mod timeline;
mod weights;

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::CommandFactory;

use crate::console::Console;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    Fit(fit::Fit),
    Predict(predict::Predict),
    Evaluate(evaluate::Evaluate),
    Cv(cv::Cv),
    Certify(certify::Certify),
    Explain(explain::Explain),
    Importance(importance::Importance),
    Weights(weights::Weights),
    Timeline(timeline::Timeline),
    Stream(stream::Stream),
    Inspect(inspect::Inspect),
    Convert(convert::Convert),
    Export(export::Export),
    /// Print the completion script for a shell
    #[command(after_help = "Example:\n  source <(pathlearn completions bash)")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

impl Command {
    pub fn run(self, console: Console) -> Result<()> {
        match self {
            Self::Fit(command) => command.run(console),
            Self::Predict(command) => command.run(console),
            Self::Evaluate(command) => command.run(console),
            Self::Cv(command) => command.run(console),
            Self::Certify(command) => command.run(console),
            Self::Explain(command) => command.run(console),
            Self::Importance(command) => command.run(console),
            Self::Weights(command) => command.run(),
            Self::Timeline(command) => command.run(console),
            Self::Stream(command) => command.run(console),
            Self::Inspect(command) => command.run(console),
            Self::Convert(command) => command.run(console),
            Self::Export(command) => command.run(console),
            Self::Completions { shell } => {
                // clap_complete panics if it cannot write, as on a closed pipe.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut crate::Cli::command(), "pathlearn", &mut script);
                Ok(std::io::stdout().write_all(&script)?)
            }
        }
    }
}

/// Parses the name of a plot.
fn svg(text: &str) -> Result<PathBuf, &'static str> {
    let is_svg = |path: &PathBuf| path.extension().is_none_or(|extension| extension.eq_ignore_ascii_case("svg"));
    Some(text.into()).filter(is_svg).ok_or("plots are SVG, so end the name in .svg")
}

/// Parses the name of a page.
fn html(text: &str) -> Result<PathBuf, &'static str> {
    let is_html = |extension: &std::ffi::OsStr| ["html", "htm"].iter().any(|it| extension.eq_ignore_ascii_case(it));
    Some(PathBuf::from(text))
        .filter(|path| path.extension().is_none_or(is_html))
        .ok_or("a report is a web page, so end the name in .html")
}

/// Parses a confidence or a coverage.
pub(crate) fn level(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|level| *level > 0.0 && *level < 1.0).ok_or("give a number between 0 and 1, such as 0.95")
}
