use std::path::PathBuf;

use anyhow::Result;
use pathlearn::{Channels, Model};

use crate::console::Console;
use crate::data::{Matching, Reading, check_output};
use crate::summary::{self, print_json};
use crate::training::Training;

/// Train a model, and save or test it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pathlearn fit train.ts --test test.ts
  pathlearn fit walks.csv --id walk --time seconds --label activity -o walks.safetensors
  pathlearn fit spectra.csv --target fat --model fmlp -o fat.safetensors
  pathlearn fit recording.csv --window 128 --stride 64 --balanced -o windows.safetensors")]
pub(crate) struct Fit {
    /// The training cases, with labels or targets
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
        let settings = self.training.settings()?;
        let data = self.reading.for_task(self.training.task()).open(&self.train, console)?;
        let target = data.training_target(self.training.task())?;
        let open_test = |test: &PathBuf| {
            self.reading
                .with_labels(self.test_labels.as_ref(), "--test-labels")?
                .for_task(Some(target.task()))
                .open(test, console)
        };
        let test = self.test.as_ref().map(open_test).transpose()?;
        // Whatever would fail the test must fail before a long fit.
        if let Some(test) = &test {
            test.target(Some(target.task()))?;
            let (count, names) = (test.source.channel_count(), test.source.channels.as_deref());
            let channels = Channels::new(data.source.channel_count(), data.source.channels.as_deref())?;
            test.named(channels.find(count, names, self.matching.allow_missing))?;
        }

        let progress = console.progress("fitting", None);
        let model = data.named(Model::fit(data.cases(), &target, None, &settings))?;
        drop((progress, data));
        let evaluation = test.map(|test| test.suited_to(&model, self.matching)?.evaluate()).transpose()?;
        match &self.output {
            Some(path) => model.save(path).map(|()| console.note(format_args!("saved {}", path.display())))?,
            None if evaluation.is_none() => console.note("the model was not saved; add -o MODEL to keep it"),
            None => {}
        }

        if self.reading.options.window.is_some() || self.reading.options.group.is_some() {
            console.warn(
                "the fit's own held-out figures treat the cases as independent; `pathlearn cv` keeps groups apart",
            );
        }
        let facts = summary::model(&model);
        Ok(match evaluation {
            Some(evaluation) if self.json => print_json(&facts.with("test", evaluation)),
            Some(evaluation) => summary::with_figures(facts, "test_", &evaluation).print(),
            None if self.json => print_json(&facts),
            None => facts.print(),
        }?)
    }
}
