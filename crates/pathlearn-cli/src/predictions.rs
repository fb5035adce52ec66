//! Tables of predictions as CSV, in which a user's text stays text.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use pathlearn::fitting::argmax;
use pathlearn::path_io::{escape, write_atomically};
use pathlearn::{Conformal, Model, NORMAL_AND_NOVEL, Outcome, Predictions, Target, Task};

/// Runs `write` on standard output, or on a file that appears only if it succeeds.
pub(crate) fn output(path: Option<&PathBuf>, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let Some(path) = path else { return write(&mut io::stdout().lock()) };
    let mut failure = None;
    let written = write_atomically(path, |out| {
        failure = write(out).err();
        if failure.is_some() { Err(io::ErrorKind::Other.into()) } else { Ok(()) }
    });
    match failure {
        Some(error) if error.is::<io::Error>() => Err(error.context(path.display().to_string())),
        Some(error) => Err(error),
        None => Ok(written?),
    }
}

/// `word`, and after it the name of the target if that is one of several.
pub(crate) fn column_name(word: &str, outcome: &Outcome<'_>) -> String {
    outcome.name.map_or(word.into(), |name| format!("{word}_{name}"))
}

/// A CSV table, written a cell at a time.
pub(crate) struct Table<'a> {
    writer: csv::Writer<&'a mut dyn Write>,
    /// What is predicted.
    outcomes: Vec<Outcome<'a>>,
    /// Whether the predictions are a novelty detector's.
    is_novelty: bool,
    digits: Vec<u8>,
}

impl<'a> Table<'a> {
    pub fn new(out: &'a mut dyn Write, outcomes: impl IntoIterator<Item = Outcome<'a>>) -> Self {
        Self {
            writer: csv::WriterBuilder::new().buffer_capacity(1 << 16).from_writer(out),
            outcomes: outcomes.into_iter().collect(),
            is_novelty: false,
            digits: Vec::new(),
        }
    }

    /// For the predictions of this model.
    pub fn of(out: &'a mut dyn Write, model: &'a Model) -> Self {
        Self::new(out, model.outcomes()).of_task(model.task())
    }

    pub fn of_task(self, task: Task) -> Self {
        Self { is_novelty: task == Task::Novelty, ..self }
    }

    /// A case's truth for each outcome, with an empty cell where it is not known.
    pub fn truth(&mut self, target: &Target, case: usize) -> io::Result<&mut Self> {
        match target {
            Target::Classes { names, indices } => self.text(&names[indices[case]]),
            Target::Values(values) => self.numbers(&[values[case]]),
            Target::Normal { is_normal, .. } => self.text(NORMAL_AND_NOVEL[usize::from(!is_normal[case])]),
            Target::Several(columns) => {
                columns.iter().try_fold(self, |table, column| match column.cases.binary_search(&case) {
                    Ok(at) => table.truth(&column.target, at),
                    Err(_) => table.text(""),
                })
            }
        }
    }

    /// The names of the columns that [`Self::prediction`] fills, between the given ones.
    pub fn header(&mut self, before: &[&str], after: &[&str]) -> io::Result<()> {
        self.texts(before)?;
        for outcome in self.outcomes.clone() {
            self.text(&column_name("prediction", &outcome))?;
            for label in outcome.classes.unwrap_or_default() {
                self.text(&format!("{}_{label}", column_name("p", &outcome)))?;
            }
        }
        if self.is_novelty {
            self.text("novelty")?;
        }
        self.texts(after)?.end_row()
    }

    /// For each outcome, the most probable class and every probability, or the predicted value. A detector has "normal"
    /// and the novelty.
    pub fn prediction(&mut self, row: &[f64]) -> io::Result<&mut Self> {
        if self.is_novelty {
            return self.text(NORMAL_AND_NOVEL[0])?.numbers(row);
        }
        for at in 0..self.outcomes.len() {
            let own = &row[self.outcomes[at].columns.clone()];
            if let Some(classes) = self.outcomes[at].classes {
                self.text(&classes[argmax(own.iter().copied())])?;
            }
            self.numbers(own)?;
        }
        Ok(self)
    }

    /// As [`Self::prediction`], with that cell left empty. A detector calls such a case novel.
    pub fn rejected(&mut self, row: &[f64]) -> io::Result<&mut Self> {
        if self.is_novelty {
            return self.text(NORMAL_AND_NOVEL[1])?.numbers(row);
        }
        for at in 0..self.outcomes.len() {
            let Outcome { classes, columns, .. } = self.outcomes[at].clone();
            self.text("")?.numbers(if classes.is_some() { &row[columns] } else { &[] })?;
        }
        Ok(self)
    }

    /// The names of the columns that [`Self::conformal`] fills.
    pub fn conformal_names(&self) -> Vec<String> {
        let of_outcome = |outcome: &Outcome<'_>| {
            let words = if outcome.classes.is_some() { &["set"][..] } else { &["lower", "upper"] };
            Vec::from_iter(words.iter().map(|word| column_name(word, outcome)))
        };
        self.outcomes.iter().flat_map(of_outcome).collect()
    }

    /// One case's set or interval for each outcome.
    pub fn conformal(
        &mut self,
        conformal: &[Conformal],
        predictions: &Predictions,
        case: usize,
    ) -> io::Result<&mut Self> {
        for (at, conformal) in conformal.iter().enumerate() {
            if let Some(classes) = self.outcomes[at].classes {
                let member = |class: usize| classes[class].replace('\\', r"\\").replace('|', r"\|");
                self.text(&Vec::from_iter(conformal.set(predictions, case).into_iter().map(member)).join("|"))?;
            } else {
                self.numbers(&<[f64; 2]>::from(conformal.interval(predictions, case)))?;
            }
        }
        Ok(self)
    }

    pub fn text(&mut self, text: &str) -> io::Result<&mut Self> {
        self.writer.write_field(&*escape(text)).map_err(cause)?;
        Ok(self)
    }

    pub fn texts(&mut self, texts: &[&str]) -> io::Result<&mut Self> {
        texts.iter().try_fold(self, |table, text| table.text(text))
    }

    /// Each in the fewest digits that read back as the same number.
    pub fn numbers(&mut self, numbers: &[f64]) -> io::Result<&mut Self> {
        for number in numbers {
            self.digits.clear();
            if number.is_finite() {
                serde_json::to_writer(&mut self.digits, number)?
            } else {
                write!(self.digits, "{number}")?
            }
            self.writer.write_field(&self.digits).map_err(cause)?;
        }
        Ok(self)
    }

    /// A number, or an empty cell for none or NaN.
    pub fn optional(&mut self, number: Option<f64>) -> io::Result<&mut Self> {
        match number.filter(|number| !number.is_nan()) {
            Some(number) => self.numbers(&[number]),
            None => self.text(""),
        }
    }

    pub fn end_row(&mut self) -> io::Result<()> {
        self.writer.write_record(None::<&[u8]>).map_err(cause)
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// The csv crate's own conversion would hide the kind of the error, and with it a closed pipe.
fn cause(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => io::Error::other(error),
    }
}
