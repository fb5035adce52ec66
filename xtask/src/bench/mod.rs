//! `cargo xtask bench`: a module a benchmark, each of which prints its figures beside their targets.

mod command;
mod coverage;
mod curves;
mod devices;
mod erm;
mod explain;
mod features;
mod functional;
mod harness;
mod kernels;
mod large;
mod lifted;
mod moments;
mod novelty;
mod process;
mod projection;
mod python;
mod read;
mod shapes;
mod small;
mod synthetic;
mod targets;
mod threads;
mod timeline;

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::builder::PossibleValuesParser;
use harness::Bench;

type Benchmark = fn(&Bench) -> Result<()>;

const BENCHMARKS: &[(&str, Benchmark)] = &[
    // One line a benchmark, in the order in which they run.
    ("moments", moments::run),
    ("erm", erm::run),
    ("projection", projection::run),
    ("fmlp", functional::run),
    ("command", command::run),
    ("read", read::run),
    ("python", python::run),
    ("lifted", lifted::race::run),
    ("robustness", lifted::robustness::run),
    ("subsets", lifted::race::subsets),
    ("rivals", lifted::rivals::run),
    ("novelty", novelty::run),
    ("small", small::run),
    ("coverage", coverage::run),
    ("targets", targets::run),
    ("explain", explain::run),
    ("threads", threads::run),
    ("kernels", kernels::run),
    ("features", features::run),
    ("shapes", shapes::run),
    ("timeline", timeline::run),
    ("devices", devices::run),
    ("large", large::run),
];

/// Which benchmarks to run, and on what.
#[derive(Clone, Debug, clap::Args)]
pub struct Options {
    /// The benchmarks to run [default: all]
    #[arg(value_parser = PossibleValuesParser::new(BENCHMARKS.iter().map(|(name, _)| name)))]
    names: Vec<String>,
    /// A folder of archive sets, each as NAME/NAME_TRAIN.* and NAME/NAME_TEST.*
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// The thread counts at which to compare
    #[arg(long, value_name = "N,N", value_delimiter = ',', default_value = "1,2")]
    threads: Vec<usize>,
}

/// Runs the chosen benchmarks, and fails at the end if any missed a target.
pub fn run(options: &Options) -> Result<()> {
    let chosen = |name: &str| options.names.is_empty() || options.names.iter().any(|given| given == name);
    for (name, benchmark) in BENCHMARKS.iter().filter(|(name, _)| chosen(name)) {
        println!("\n== {name} ==");
        benchmark(&Bench::new(name, options)?).with_context(|| format!("the benchmark `{name}` failed"))?;
    }
    harness::check_targets()
}
