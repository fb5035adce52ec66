//! One experiment's part of the report.

use std::path::{Path, PathBuf};

use anyhow::Result;
use fitting::Seed;
use pathlearn_report::plot::Figure;

/// What a measurement says of a claim.
pub enum Verdict {
    Holds,
    DoesNotHold,
    /// The effect is too small for any test set of the experiment to show.
    NotObservable,
    /// No measurement could have contradicted it.
    CannotFail,
}

impl From<bool> for Verdict {
    fn from(holds: bool) -> Self {
        if holds { Self::Holds } else { Self::DoesNotHold }
    }
}

/// What an experiment is given, and what it writes to.
pub struct Section {
    /// Whether to run a small version.
    pub quick: bool,
    /// The root of all its draws. It depends on the experiment's name alone.
    pub seed: Seed,
    folder: PathBuf,
    pub(super) markdown: String,
    pub(super) findings: Vec<Vec<String>>,
}

impl Section {
    pub(super) fn new(name: &str, folder: &Path, quick: bool) -> Self {
        let seed = name.bytes().fold(Seed(0), |seed, byte| seed.child(byte.into()));
        Self { quick, seed, folder: folder.into(), markdown: String::new(), findings: Vec::new() }
    }

    /// Adds a paragraph.
    pub fn text(&mut self, text: impl AsRef<str>) {
        self.markdown += &format!("{}\n\n", text.as_ref());
    }

    /// Writes `name.svg` and shows it.
    pub fn figure(&mut self, name: &str, figure: &Figure) -> Result<()> {
        self.text(format!("![{name}]({name}.svg)"));
        Ok(figure.save(self.folder.join(format!("{name}.svg")))?)
    }

    /// Writes `name.csv` and shows it.
    pub fn table(&mut self, name: &str, headers: &[&str], rows: Vec<Vec<String>>) -> Result<()> {
        self.markdown += &markdown_table(&self.folder, name, headers, &rows)?;
        Ok(())
    }

    /// Adds a row to the table of findings.
    pub fn finding(&mut self, claim: impl Into<String>, measurement: impl Into<String>, verdict: impl Into<Verdict>) {
        let verdict = match verdict.into() {
            Verdict::Holds => "holds",
            Verdict::DoesNotHold => "does not hold",
            Verdict::NotObservable => "not observable",
            Verdict::CannotFail => "cannot fail",
        };
        self.findings.push(vec![claim.into(), measurement.into(), verdict.into()]);
    }
}

/// A number to three significant digits.
pub fn figure(value: f64) -> String {
    match value.abs().log10().floor() {
        power if !power.is_finite() => value.to_string(),
        power if (-3.0..6.0).contains(&power) => format!("{value:.*}", (2.0 - power).max(0.0) as usize),
        _ => format!("{value:.2e}"),
    }
}

/// Writes `name.csv`, and returns the same table as Markdown.
pub(super) fn markdown_table(folder: &Path, name: &str, headers: &[&str], rows: &[Vec<String>]) -> Result<String> {
    let mut file = csv::Writer::from_path(folder.join(format!("{name}.csv")))?;
    file.write_record(headers)?;
    let mut text = format!("| {} |\n|{}\n", headers.join(" | "), "---|".repeat(headers.len()));
    for row in rows {
        file.write_record(row)?;
        text += &format!("| {} |\n", row.iter().map(|cell| cell.replace('|', "\\|")).collect::<Vec<_>>().join(" | "));
    }
    file.flush()?;
    Ok(text + "\n")
}
