//! Cases that arrive in chunks.

use pathlearn::Channels;
use pathlearn::path_io::SourceBuilder;
use pathlearn::paths::Store;
use pyo3::prelude::*;

use crate::data::{Data, Names, named, parse_memory};
use crate::input::Input;
use crate::run::exception;

/// Joins chunks of cases, whose channels are matched to those of the first.
#[pyclass(module = "pathlearn._core")]
pub struct Gatherer {
    builder: SourceBuilder,
    channels: Option<Channels>,
}

#[pymethods]
impl Gatherer {
    #[new]
    fn new(memory: Option<&str>) -> PyResult<Self> {
        Ok(Self { builder: SourceBuilder::new(parse_memory(memory)?.for_file()), channels: None })
    }

    fn push(&mut self, chunk: Input<'_>) -> PyResult<()> {
        chunk.pass(1, |cases| {
            if cases.is_empty() {
                return Ok(());
            }
            let own = Channels::new(cases.paths.channels(), cases.channels)?;
            let aligned = self.channels.get_or_insert(own).align(cases)?;
            for range in cases.chunks(0) {
                self.builder.push(&aligned.load(&Vec::from_iter(range))?)?;
            }
            Ok(())
        })
    }

    fn finish(&mut self, ids: Names) -> PyResult<Data> {
        let source = std::mem::replace(&mut self.builder, SourceBuilder::new(0)).finish().map_err(exception)?;
        let channels = self.channels.take().and_then(|channels| channels.names().map(Vec::from));
        named(source, (ids, channels, None))
    }
}
