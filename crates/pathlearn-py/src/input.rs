//! Cases from Python, borrowed where they lie.

use numpy::ndarray::{ArrayView3, Axis};
use numpy::{PyReadonlyArray3, PyUntypedArrayMethods};
use pathlearn::paths::{self, Paths, Store};
use pathlearn::{Cases, Error, Timing};
use pyo3::prelude::*;

use crate::data::Data;
use crate::run::{run, run_on};

/// Arrays are (case, channel, point), in any memory order.
#[derive(FromPyObject)]
pub enum Input<'py> {
    Double(PyReadonlyArray3<'py, f64>),
    Single(PyReadonlyArray3<'py, f32>),
    Data(Bound<'py, Data>),
}

#[derive(Clone, Copy)]
enum View<'a> {
    Double(ArrayView3<'a, f64>),
    Single(ArrayView3<'a, f32>),
    Data(&'a Data),
}

impl Input<'_> {
    /// Runs work whose time is not told by the size of the cases.
    pub fn fit<T: Send>(&self, threads: usize, work: impl FnOnce(Cases<'_>) -> Result<T, Error> + Send) -> PyResult<T> {
        let (py, view, _) = self.view();
        run(py, threads, || view.with(work))
    }

    /// As [`Self::fit`], for work that takes `other` cases too.
    pub fn fit_with<T: Send>(
        &self,
        other: &Input<'_>,
        threads: usize,
        work: impl FnOnce(Cases<'_>, Cases<'_>) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let other = other.view().1;
        self.fit(threads, |cases| other.with(|other| work(cases, other)))
    }

    /// Runs work whose time is in proportion to the size of the cases.
    pub fn pass<T: Send>(
        &self,
        threads: usize,
        work: impl FnOnce(Cases<'_>) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let (py, view, bytes) = self.view();
        run_on(py, threads, bytes, || view.with(work))
    }

    /// The number of cases.
    pub fn len(&self) -> usize {
        match self.view().1 {
            View::Double(array) => array.dim().0,
            View::Single(array) => array.dim().0,
            View::Data(data) => data.cases().len(),
        }
    }

    fn view(&self) -> (Python<'_>, View<'_>, usize) {
        match self {
            Self::Double(array) => (array.py(), View::Double(array.as_array()), 8 * array.len()),
            Self::Single(array) => (array.py(), View::Single(array.as_array()), 8 * array.len()),
            Self::Data(data) => (data.py(), View::Data(data.get()), data.get().nbytes()),
        }
    }
}

impl View<'_> {
    fn with<T>(self, work: impl FnOnce(Cases<'_>) -> Result<T, Error>) -> Result<T, Error> {
        match self {
            Self::Data(data) => work(data.cases()),
            Self::Single(array) => work(without_stamps(&Gathered::new(array)?)),
            Self::Double(array) => match array.to_slice().filter(|values| !values.iter().any(|value| value.is_nan())) {
                Some(values) => work(without_stamps(&Paths::regular(values, array.dim().1, array.dim().2)?)),
                None => work(without_stamps(&Gathered::new(array)?)),
            },
        }
    }
}

fn without_stamps(paths: &dyn Store) -> Cases<'_> {
    Cases { timing: Timing::ROWS, ..Cases::new(paths) }
}

/// An array that [`Paths`] cannot borrow, for its type, its order or its gaps. Only the cases in use are converted.
struct Gathered<'a, T> {
    array: ArrayView3<'a, T>,
    bytes: Vec<usize>,
}

impl<'a, T: Copy + Into<f64> + Sync> Gathered<'a, T> {
    fn new(array: ArrayView3<'a, T>) -> Result<Self, Error> {
        let mut gathered = Self { array, bytes: Vec::new() };
        let step = ((1 << 16) / (array.dim().1 * array.dim().2).max(1)).max(1);
        for start in (0..array.dim().0).step_by(step) {
            let cases = Vec::from_iter(start..array.dim().0.min(start + step));
            let bytes: Vec<usize> = gathered.load(&cases)?.iter().map(|path| path.bytes()).collect();
            gathered.bytes.extend(bytes);
        }
        Ok(gathered)
    }
}

impl<T: Copy + Into<f64> + Sync> Store for Gathered<'_, T> {
    fn cases(&self) -> usize {
        self.array.dim().0
    }

    fn channels(&self) -> usize {
        self.array.dim().1
    }

    fn bytes(&self, case: usize) -> usize {
        self.bytes[case]
    }

    fn load(&self, cases: &[usize]) -> Result<Paths<'_>, paths::Error> {
        let (_, channels, points) = self.array.dim();
        let mut values = Vec::with_capacity(cases.len() * channels * points);
        for &case in cases {
            for channel in self.array.index_axis(Axis(0), case).rows() {
                match channel.as_slice() {
                    Some(channel) => values.extend(channel.iter().map(|&value| value.into())),
                    None => values.extend((0..points).map(|point| channel[point].into())),
                }
            }
        }
        Paths::regular(values, channels, points).map_err(|mut error| {
            if let paths::Error::Value { case, .. } = &mut error {
                *case = cases[*case];
            }
            error
        })
    }
}
