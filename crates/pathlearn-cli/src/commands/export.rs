use std::path::PathBuf;

use anyhow::Result;
use pathlearn::{Footprint, Language, Model};

use crate::console::Console;
use crate::data::check_output;

/// Write a model in a form that runs on a device
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pathlearn export walks.safetensors --to blob -o walks.blob
  pathlearn export walks.safetensors --to c -o firmware/")]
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
    /// A folder for C and C++: the model, the library, and an example that also runs on a Cortex-M4
    C,
    /// A folder for Node and browsers: the model, the package, and an example page
    Js,
}

impl Export {
    pub fn run(self, console: Console) -> Result<()> {
        let model = Model::load(&self.model)?;
        let Footprint { blob_bytes, working_bytes, operations } = model.footprint()?;
        console.note(format_args!(
            "{blob_bytes} bytes; a prediction works in {working_bytes}, with about {operations} operations"
        ));
        let (language, ending) = match self.to {
            Form::C => (Language::C, "c"),
            Form::Js => (Language::JavaScript, "js"),
            Form::Blob => {
                let output = self.output.unwrap_or_else(|| self.model.with_extension("blob"));
                check_output(Some(&output), [&self.model])?;
                model.save_blob(&output)?;
                console.note(format_args!("saved {}", output.display()));
                return Ok(());
            }
        };
        let name = format!("{}-{ending}", self.model.file_stem().unwrap_or_default().display());
        let folder = self.output.unwrap_or_else(|| self.model.with_file_name(name));
        let next = match (language, model.save_kit(language, &folder)?.is_built) {
            (Language::C, true) => "`make run` there runs the example",
            (Language::C, false) => "`make run` there builds the library with Rust, and runs the example",
            (Language::JavaScript, true) => "`node example/predict.js FILE.csv` there runs the example",
            (Language::JavaScript, false) => {
                "its README.md says how to build pathlearn.wasm with Rust, and run the example"
            }
        };
        console.note(format_args!("saved {}; {next}", folder.display()));
        Ok(())
    }
}
