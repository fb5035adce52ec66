//! Cases that arrive in chunks.

use pathlearn::Channels;
use pathlearn::path_io::SourceBuilder;
use pathlearn::paths::Store;
use pyo3::prelude::*;

use crate::covariates::Static;
use crate::data::{Cuts, Data, Names, named, parse_memory};
use crate::input::Input;
use crate::origin::Origin;
use crate::run::exception;

/// Joins chunks of cases, whose channels and unit of time are matched to those of the first.
#[pyclass(module = "pathlearn._core")]
pub struct Gatherer {
    builder: SourceBuilder,
    channels: Option<Channels>,
    origin: Option<Origin>,
}

#[pymethods]
impl Gatherer {
    #[new]
    fn new(memory: Option<&str>) -> PyResult<Self> {
        Ok(Self { builder: SourceBuilder::new(parse_memory(memory)?.for_file()), channels: None, origin: None })
    }

    fn push(&mut self, chunk: Input<'_>) -> PyResult<()> {
        let known = if let Input::Data(data) = &chunk { Some(data.get().1.clone()) } else { None };
        chunk.pass(1, |cases| {
            if cases.is_empty() {
                return Ok(());
            }
            let own = Channels::new(cases.paths.channels(), cases.channels)?;
            let aligned = self.channels.get_or_insert(own).align(cases)?;
            let own = known.unwrap_or_else(|| Origin::of(cases));
            let origin = self.origin.get_or_insert_with(|| own.clone());
            origin.join(&own);
            for range in cases.chunks(0) {
                self.builder.push(&origin.convert(aligned.load(&Vec::from_iter(range))?, &own)?)?;
            }
            Ok(())
        })
    }

    fn finish(&mut self, ids: Names, groups: Names, cuts: Cuts, covariates: Static) -> PyResult<Data> {
        let source = std::mem::replace(&mut self.builder, SourceBuilder::new(0)).finish().map_err(exception)?;
        let channels = self.channels.take().and_then(|channels| channels.names().map(Vec::from));
        named(source, (ids, channels, groups, cuts), self.origin.take().unwrap_or_default())?
            .with_covariates(&covariates)
    }
}
