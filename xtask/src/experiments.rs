//! The tasks that use the workspace's crates. `cargo xtask` builds and starts this program.

mod bench;
mod data;
mod paper;
mod reproduce;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Reproduce both papers under target/reproduction
    Reproduce(reproduce::Options),
    /// Time the project beside its peers
    Bench(bench::Options),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Reproduce(options) => reproduce::run(&options),
        Task::Bench(options) => bench::run(&options),
    }
}
