use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use pathlearn::{Channels, Expectations, Intake, Model, Target};

use crate::console::Console;
use crate::data::{Data, Matching, Reading, check_output};
use crate::summary::{self, print_json};
use crate::training::Training;

/// Train a model, and save or test it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pathlearn fit train.ts --test test.ts
  pathlearn fit walks.csv --id walk --time seconds --label activity -o walks.safetensors
  pathlearn fit spectra.csv --target fat --model fmlp -o fat.safetensors
  pathlearn fit recording.csv --window 128 --stride 64 --balanced -o windows.safetensors
  pathlearn fit healthy.csv --task novelty -o monitor.safetensors")]
pub(crate) struct Fit {
    /// The training cases, with labels or targets unless the task is novelty
    train: PathBuf,
    /// Where to save the model
    #[arg(short, long, value_name = "MODEL")]
    output: Option<PathBuf>,
    /// Labelled cases on which to evaluate the model
    #[arg(long, value_name = "DATA")]
    test: Option<PathBuf>,
    /// The test cases' own file of labels
    #[arg(long, value_name = "FILE", requires = "test")]
    test_labels: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    training: Training,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    matching: Matching,
}

impl Fit {
    pub fn run(self, console: Console) -> Result<()> {
        let inputs = [&self.train].into_iter().chain(&self.test).chain(&self.test_labels);
        check_output(self.output.as_ref(), inputs.chain(&self.reading.options.labels))?;
        ensure!(self.test.is_some() || self.matching.time_scale.is_none(), "--time-scale is for the data of --test");
        let settings = self.training.settings()?;
        let data = self.reading.for_task(self.training.task()).open(&self.train, console)?;
        let target = self.training.target(&data)?;
        let test = self.test.as_ref().map(|test| self.open_test(test, &data, &target, console)).transpose()?;

        let progress = console.progress("fitting", None);
        let model = data.named(Model::fit(data.cases(), &target, None, &settings))?;
        drop(progress);
        data.warn_of(&model.report().wild);
        data.warn_of(&model.report().covariate_notes);
        drop(data);
        let evaluation = test.map(|test| test.suited_to(&model, self.matching)?.evaluate(&[])).transpose()?;
        match &self.output {
            Some(path) => model.save(path).map(|()| console.note(format_args!("saved {}", path.display())))?,
            None if evaluation.is_none() => console.note("the model was not saved; add -o MODEL to keep it"),
            None => {}
        }

        let facts = summary::model(&model);
        Ok(match evaluation {
            Some(evaluation) if self.json => print_json(&facts.with("test", evaluation)),
            Some(evaluation) => summary::with_figures(facts, "test_", &evaluation)
                .print()
                .and_then(|()| summary::print_targets(&evaluation)),
            None if self.json => print_json(&facts),
            None => facts.print(),
        }?)
    }

    /// Whatever would fail the test must fail here, before a long fit.
    fn open_test(&self, path: &Path, train: &Data, target: &Target, console: Console) -> Result<Data> {
        let task = target.task();
        let mut reading = self.reading.with_labels(self.test_labels.as_ref(), "--test-labels")?.for_task(Some(task));
        if path.is_file() || path.is_dir() {
            // It is cut as any data for the model would be, so it may hold windows already.
            (reading.options.window, reading.options.stride, reading.options.background) = (None, None, None);
        }
        let expects = train.named(Expectations::of(train.cases()))?;
        let channels = Channels::new(train.source.channel_count(), train.source.channels.as_deref())?;
        let intake = Intake {
            channels: &channels,
            targets: &[],
            covariates: &[],
            group_column: None,
            expectations: Some(&expects),
        };
        let test = reading.open_for(intake, self.matching, path, console)?;
        let truth = test.target(Some(task))?;
        if let Target::Normal { labels, .. } = target {
            test.named(truth.normal_if(labels))?;
        }
        test.named(channels.align(test.matched(self.matching)))?;
        test.named(expects.admit(test.matched(self.matching)))?;
        Ok(test)
    }
}
