//! `cargo xtask reproduce`: runs the papers' experiments, and writes one report with its plots, tables and seeds.

mod functional;
mod recurrent;
mod section;

use std::time::Duration;

use anyhow::{Context, Result};
use clap::builder::PossibleValuesParser;
use indicatif::{ProgressBar, ProgressStyle};
use section::{Section, markdown_table};

type Experiment = fn(&mut Section) -> Result<()>;

/// Each experiment's name and title, in the order of the report.
const EXPERIMENTS: &[(&str, &str, Experiment)] = &[
    ("geometry", "RNN: ERM beside the SVM (Figures 2 to 4)", recurrent::geometry),
    ("vowels", "RNN: Japanese Vowels (Figure 5 and Table 1)", recurrent::vowels),
    ("polynomials", "RNN: trigonometric polynomials (Figure 6 and Table 2)", recurrent::polynomials),
    ("truncation", "RNN: the truncated signature (Theorem 4.8)", recurrent::truncation),
    ("euler", "RNN: Euler–Maruyama beside the exact law", recurrent::euler),
    ("certificates", "RNN: Theorem 3.8 beside tighter certificates", recurrent::certificates),
    ("approximation", "Functional MLP: universal approximation (Theorem 3.3)", functional::approximation),
    ("consistency", "Functional MLP: consistency (Theorem 4.1)", functional::consistency),
    ("tecator", "Functional MLP: Tecator", functional::tecator),
    ("weights", "Functional MLP: the weight functions", functional::weight_functions),
];

/// Which experiments to run, and how fully.
#[derive(Clone, Debug, clap::Args)]
pub struct Options {
    /// The experiments to run [default: all]
    #[arg(value_parser = PossibleValuesParser::new(EXPERIMENTS.iter().map(|(name, _, _)| name)))]
    names: Vec<String>,
    /// Run small versions, which check the code and not the findings
    #[arg(long)]
    quick: bool,
}

/// Runs the chosen experiments, and prints where the report is.
pub fn run(options: &Options) -> Result<()> {
    let folder = xtask::target().join(if options.quick { "reproduction-quick" } else { "reproduction" });
    std::fs::create_dir_all(&folder)?;
    let wanted = |name: &str| options.names.is_empty() || options.names.iter().any(|given| given == name);
    let chosen: Vec<_> = EXPERIMENTS.iter().filter(|(name, _, _)| wanted(name)).collect();
    let bar = ProgressBar::new(chosen.len() as u64);
    bar.set_style(ProgressStyle::with_template("{elapsed:>4} {bar:30} {pos}/{len} {msg}")?);
    bar.enable_steady_tick(Duration::from_millis(500));
    let (mut body, mut findings, mut seeds) = (String::new(), Vec::new(), Vec::new());
    for (name, title, experiment) in chosen {
        bar.set_message(*title);
        let mut section = Section::new(name, &folder, options.quick);
        experiment(&mut section).with_context(|| format!("the experiment `{name}` failed"))?;
        seeds.push(vec![name.to_string(), section.seed.0.to_string()]);
        findings.append(&mut section.findings);
        body += &format!("## {title}\n\n{}", section.markdown);
        bar.inc(1);
    }
    bar.finish_and_clear();
    let findings = markdown_table(&folder, "findings", &["Claim", "Measurement", "Verdict"], &findings)?;
    let seeds = markdown_table(&folder, "seeds", &["Experiment", "Seed"], &seeds)?;
    let warning = if options.quick { "This quick run is too small to judge the findings.\n\n" } else { "" };
    let report = folder.join("report.md");
    std::fs::write(&report, format!("# Reproduction\n\n{warning}## Findings\n\n{findings}{body}## Seeds\n\n{seeds}"))?;
    println!("{}", report.display());
    Ok(())
}
