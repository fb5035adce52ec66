use std::path::PathBuf;

use anyhow::Result;
use pathlearn::Model;

use crate::console::Console;
use crate::data::check_output;

/// Write a model in a form that runs on a device
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  pathlearn export walks.safetensors --to blob -o walks.blob")]
pub(crate) struct Export {
    /// A saved model of the default kind
    model: PathBuf,
    /// The form
    #[arg(long, value_name = "FORM")]
    to: Form,
    /// Where to write it [default: beside the model, under its name]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Form {
    /// One file, which the runtime reads in place
    Blob,
}

impl Export {
    pub fn run(self, console: Console) -> Result<()> {
        let model = Model::load(&self.model)?;
        match self.to {
            Form::Blob => {
                let output = self.output.unwrap_or_else(|| self.model.with_extension("blob"));
                check_output(Some(&output), [&self.model])?;
                model.save_blob(&output)?;
                console.note(format_args!("saved {}", output.display()));
            }
        }
        Ok(())
    }
}
