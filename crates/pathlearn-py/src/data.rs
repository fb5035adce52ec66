//! What stands behind Python's `Paths`.

use std::path::PathBuf;

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pathlearn::path_io::{self, Column, Dataset, ReadOptions, Source, Targets};
use pathlearn::paths::Cut;
use pathlearn::paths::PathsBuilder;
use pathlearn::{Cases, Channels, Error, Memory};
use pyo3::exceptions::{PyIndexError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::covariates::{self, Static};
use crate::origin::Origin;
use crate::run::{exception, run};

pub type Vector<'py, T = f64> = Bound<'py, PyArray1<T>>;
pub type Names = Option<Vec<String>>;
/// The fields of each [`Cut`], in their order.
pub type Cuts = Option<Vec<(usize, usize, usize, usize)>>;
/// Ids, channels, groups and cuts.
pub type Naming = (Names, Names, Names, Cuts);

#[pyclass(frozen, module = "pathlearn._core")]
pub struct Data(pub Source, pub Origin);

#[derive(FromPyObject)]
pub enum ColumnInput<'py> {
    Floats(PyReadonlyArray1<'py, f64>),
    Integers(PyReadonlyArray1<'py, i64>),
    Instants(PyReadonlyArray1<'py, i64>, i64),
    Texts(PyReadonlyArray1<'py, i64>, Vec<String>),
}

#[derive(FromPyObject, IntoPyObject)]
enum Truth {
    Labels(Vec<String>),
    Either(Vec<i64>),
    Numbers(Vec<f64>),
    /// Each with its name.
    Several(Vec<(String, Truth)>),
}

impl Truth {
    fn of(targets: &Targets) -> Option<Self> {
        Some(match targets {
            Targets::Absent => return None,
            Targets::Labels(labels) => Self::Labels(labels.clone()),
            Targets::Numbers(numbers) => Self::Numbers(numbers.clone()),
            Targets::Either(labels) => {
                let integers: Result<_, _> = labels.iter().map(|label| label.parse()).collect();
                integers.map_or_else(|_| Self::Labels(labels.clone()), Self::Either)
            }
            Targets::Several(columns) => Self::Several(
                columns.iter().filter_map(|(name, column)| Some((name.clone(), Self::of(column)?))).collect(),
            ),
        })
    }

    fn into_targets(self) -> Targets {
        match self {
            Self::Labels(labels) => Targets::Labels(labels),
            Self::Either(integers) => Targets::Either(integers.iter().map(i64::to_string).collect()),
            Self::Numbers(numbers) => Targets::Numbers(numbers),
            Self::Several(columns) => {
                Targets::Several(columns.into_iter().map(|(name, it)| (name, it.into_targets())).collect())
            }
        }
    }
}

#[pymethods]
impl Data {
    #[new]
    fn unpack(
        floats: PyReadonlyArray1<'_, f64>,
        channels: usize,
        naming: Naming,
        truth: Option<Truth>,
        origin: &str,
    ) -> PyResult<Self> {
        let (mut floats, mut builder) = (floats.as_slice()?, PathsBuilder::new(channels));
        while !floats.is_empty() {
            builder.push_packed(&mut floats).map_err(exception)?;
        }
        let targets = truth.map_or(Targets::Absent, Truth::into_targets);
        named(Dataset { targets, ..Dataset::new(builder.finish()) }.into(), naming, Origin::from_json(origin)?)
    }

    fn pack<'py>(&self, py: Python<'py>) -> PyResult<Vector<'py>> {
        let mut floats = Vec::with_capacity(self.nbytes() / 8);
        for chunk in self.0.chunks(1 << 24, 0) {
            chunk.map_err(exception)?.paths.iter().for_each(|path| path.pack(&mut floats));
        }
        Ok(floats.into_pyarray(py))
    }

    #[staticmethod]
    fn read(
        py: Python<'_>,
        path: PathBuf,
        keywords: &str,
        matching: &str,
        memory: Option<&str>,
        threads: usize,
    ) -> PyResult<Self> {
        let (options, said, budget) =
            (options(keywords)?, Origin::from_json(matching)?, parse_memory(memory)?.for_file());
        run(py, threads, || Ok(Self::of_file(Source::open(path, &options, budget)?, &said)))
    }

    #[staticmethod]
    fn from_columns(
        py: Python<'_>,
        columns: Vec<(String, ColumnInput<'_>)>,
        keywords: &str,
        matching: &str,
        threads: usize,
    ) -> PyResult<Self> {
        let (options, said) = (options(keywords)?, Origin::from_json(matching)?);
        let borrowed = borrow_columns(&columns)?;
        run(py, threads, || Ok(Self::of_file(Dataset::from_columns(&borrowed, &options)?.into(), &said)))
    }

    #[staticmethod]
    fn from_series(
        values: PyReadonlyArray1<'_, f64>,
        lengths: Vec<Vec<usize>>,
        times: Option<Vec<(PyReadonlyArray1<'_, f64>, Option<f64>)>>,
        naming: Naming,
        origin: &str,
    ) -> PyResult<Self> {
        let (mut values, mut builder) = (values.as_slice()?, PathsBuilder::new(lengths.first().map_or(1, Vec::len)));
        builder.reserve(values.len());
        for (case, lengths) in lengths.iter().enumerate() {
            let channels: Vec<&[f64]> = lengths.iter().filter_map(|&len| values.split_off(..len)).collect();
            let own = times.as_ref().and_then(|times| times.get(case));
            let stamps = own.map(|(stamps, _)| stamps.as_slice()).transpose()?;
            match stamps {
                Some(stamps) => builder.push_stamped(&Vec::from_iter(channels.iter().map(|&values| (stamps, values)))),
                None => builder.push_even(&channels),
            }
            .map_err(exception)?;
            own.and_then(|(_, first_date)| *first_date).into_iter().for_each(|start| builder.set_start(start));
        }
        named(Dataset::new(builder.finish()).into(), naming, Origin::from_json(origin)?)
    }

    fn aligned(&self, count: usize, names: Names, origin: &str) -> PyResult<Self> {
        let origin = Origin::from_json(origin)?;
        let align = || -> Result<Self, Error> {
            let mut data = self.0.load(0..self.0.len())?;
            let places = Channels::new(count, names.as_deref())?.find(
                data.paths.channel_count(),
                data.channels.as_deref(),
                self.cases().allow_missing,
            )?;
            (data.paths, data.channels) =
                (origin.convert(data.paths.select_channels(&places), &self.1)?.into_owned(), names);
            Ok(Self(data.into(), origin))
        };
        align().map_err(exception)
    }

    fn select(&self, py: Python<'_>, cases: Vec<usize>) -> PyResult<Self> {
        self.check(&cases)?;
        let mut origin = self.1.clone();
        origin.is_numbered |= self.0.ids.is_none();
        Ok(Self(py.detach(|| self.0.load(cases)).map_err(exception)?.into(), origin))
    }

    fn with_static(&self, py: Python<'_>, given: Static) -> PyResult<Self> {
        let cases = py.detach(|| self.0.load(0..self.0.len())).map_err(exception)?;
        Self(Dataset { ids: self.0.ids.clone(), ..cases }.into(), self.1.clone()).with_covariates(&given)
    }

    fn covariates(&self) -> Static {
        covariates::to_python(&self.0.covariates)
    }

    fn observations<'py>(&self, py: Python<'py>, case: usize) -> PyResult<Vec<(Vector<'py>, Vector<'py>)>> {
        self.check(&[case])?;
        let paths = self.0.load_paths(&[case]).map_err(exception)?;
        let arrays = |(times, values): (Vec<f64>, Vec<f64>)| (times.into_pyarray(py), values.into_pyarray(py));
        Ok(paths.get(0).channels().map(|channel| arrays(channel.points().unzip())).collect())
    }

    fn write(&self, py: Python<'_>, path: PathBuf, labels: Names, numbers: Option<Vec<f64>>) -> PyResult<()> {
        check_count("targets", self.0.len(), labels.as_ref().map(Vec::len).or(numbers.as_ref().map(Vec::len)))?;
        let targets = labels.map(Targets::Labels).or(numbers.map(Targets::Numbers)).unwrap_or(Targets::Absent);
        run(py, 1, || Ok(path_io::write(path, &Dataset { targets, ..self.0.load(0..self.0.len())? })?))
    }

    fn targets(&self) -> Option<Truth> {
        Truth::of(&self.0.targets)
    }

    fn target_names(&self) -> Names {
        let Targets::Several(columns) = &self.0.targets else { return None };
        Some(columns.iter().map(|(name, _)| name.clone()).collect())
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }

    fn sizes(&self) -> Vec<usize> {
        (0..self.0.len()).map(|case| self.0.bytes(case)).collect()
    }

    pub fn nbytes(&self) -> usize {
        (0..self.0.len()).map(|case| self.0.bytes(case)).sum()
    }

    fn channels(&self) -> (usize, Names) {
        (self.0.channel_count(), self.0.channels.clone())
    }

    fn ids(&self) -> Names {
        self.0.ids.clone()
    }

    fn groups(&self) -> Names {
        self.0.groups.clone()
    }

    fn cuts(&self) -> Cuts {
        let fields = |cut: &Cut| (cut.recording, cut.first_row, cut.rows, cut.stretch);
        self.0.cuts.as_ref().map(|cuts| cuts.iter().map(fields).collect())
    }

    fn origin(&self) -> String {
        self.1.to_json()
    }

    fn reading(&self) -> (String, Vec<String>) {
        (self.0.layout.clone(), self.0.notes.clone())
    }
}

impl Data {
    pub fn of_file(source: Source, said: &Origin) -> Self {
        let origin = Origin::of_file(&source, said);
        Self(source, origin)
    }

    pub fn cases(&self) -> Cases<'_> {
        self.1.describe((&self.0).into())
    }

    pub fn with_covariates(mut self, given: &Static) -> PyResult<Self> {
        for (_, values) in given {
            check_count("values of a covariate", self.0.len(), Some(values.len()))?;
        }
        self.0.covariates = covariates::from_python(given);
        Ok(self)
    }

    fn check(&self, cases: &[usize]) -> PyResult<()> {
        let stray = cases.iter().find(|&&case| case >= self.0.len());
        stray.map_or(Ok(()), |case| {
            Err(PyIndexError::new_err(format!("there is no case {case} among {}", self.0.len())))
        })
    }
}

pub fn borrow_columns<'a>(columns: &'a [(String, ColumnInput<'_>)]) -> PyResult<Vec<(String, Column<'a>)>> {
    let mut borrowed = Vec::new();
    for (name, column) in columns {
        let column = match column {
            ColumnInput::Floats(floats) => Column::Floats(floats.as_slice()?.into()),
            ColumnInput::Integers(integers) => Column::Integers(integers.as_slice()?.into()),
            ColumnInput::Instants(ticks, rate) => {
                Column::Instants { ticks: ticks.as_slice()?.into(), per_second: *rate }
            }
            ColumnInput::Texts(codes, texts) => Column::Texts { codes: codes.as_slice()?.into(), texts: texts.clone() },
        };
        borrowed.push((name.clone(), column));
    }
    Ok(borrowed)
}

pub fn named(source: Source, (ids, channels, groups, cuts): Naming, origin: Origin) -> PyResult<Data> {
    check_count("ids", source.len(), ids.as_ref().map(Vec::len))?;
    check_count("groups", source.len(), groups.as_ref().map(Vec::len))?;
    Channels::new(source.channel_count(), channels.as_deref()).map_err(exception)?;
    check_count("cuts", source.len(), cuts.as_ref().map(Vec::len))?;
    Ok(Data(Source { ids, channels, groups, cuts: to_cuts(cuts), time_unit: origin.time_unit, ..source }, origin))
}

pub fn to_cuts(cuts: Cuts) -> Option<Vec<Cut>> {
    let cut = |(recording, first_row, rows, stretch)| Cut { recording, first_row, rows, stretch };
    cuts.map(|cuts| cuts.into_iter().map(cut).collect())
}

fn check_count(what: &'static str, expected: usize, found: Option<usize>) -> PyResult<()> {
    found
        .filter(|&found| found != expected)
        .map_or(Ok(()), |found| Err(exception(Error::Count { what, expected, found })))
}

pub fn parse_memory(text: Option<&str>) -> PyResult<Memory> {
    let Some(text) = text else { return Ok(Memory::default()) };
    text.parse().map_err(|remedy| exception(Error::Setting { name: "max_memory", value: format!("{text:?}"), remedy }))
}

/// Reads the keywords, which arrive as JSON. Each is tried alone first, so that an error can say which is at fault.
pub fn options(keywords: &str) -> PyResult<ReadOptions> {
    let invalid = |error: serde_json::Error| PyValueError::new_err(error.to_string());
    let keywords: Map<String, Value> = serde_json::from_str(keywords).map_err(invalid)?;
    for (name, value) in &keywords {
        let Err(error) = ReadOptions::deserialize(json!({ name: value })) else { continue };
        let reason = error.to_string();
        let choices = reason.rsplit_once(", expected ").map(|(_, choices)| choices.replace('`', "'"));
        let value = if *value == true { "True".into() } else { value.to_string() };
        return Err(match choices {
            Some(choices) if reason.starts_with("unknown field") => {
                PyTypeError::new_err(format!("unexpected keyword argument '{name}'; give {choices}"))
            }
            Some(choices) if reason.starts_with("unknown variant") || choices == "a boolean" => {
                PyValueError::new_err(format!("{name} cannot be {value}; give {choices}"))
            }
            _ => PyValueError::new_err(format!("{name} cannot be {value}; {reason}")),
        });
    }
    let options = ReadOptions::deserialize(Value::Object(keywords)).map_err(invalid)?;
    Ok(ReadOptions { checkpoint: Some(pathlearn::fitting::interrupt::check), ..options })
}
