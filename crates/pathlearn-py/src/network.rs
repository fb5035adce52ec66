//! The stochastic RNN as a simulator.

use numpy::{IntoPyArray, PyReadonlyArray2};
use pathlearn::fitting::Seed;
use pathlearn::paths::Clock;
use pathlearn::{Mat, linsde};
use pyo3::prelude::*;

use crate::data::Vector;
use crate::input::Input;
use crate::predictions::by_row;
use crate::run::{exception, run};

type Matrix<'py> = PyReadonlyArray2<'py, f64>;

fn matrix(array: Matrix<'_>) -> Mat<f64> {
    let array = array.as_array();
    Mat::from_fn(array.nrows(), array.ncols(), |row, column| array[(row, column)])
}

fn flat<'py>(py: Python<'py>, matrix: &Mat<f64>) -> Vector<'py> {
    Vec::from_iter(by_row(matrix)).into_pyarray(py)
}

#[pyclass(frozen, module = "pathlearn._core")]
pub struct Network(linsde::Network);

#[pymethods]
impl Network {
    #[new]
    fn new(connectivity: Matrix<'_>, noise: Matrix<'_>, horizon: f64, duration: Option<f64>) -> PyResult<Self> {
        let clock = Clock::new(horizon, duration).map_err(exception)?;
        linsde::Network::new(matrix(connectivity), matrix(noise), clock).map(Self).map_err(exception)
    }

    #[staticmethod]
    fn draw(py: Python<'_>, units: usize, noise_scale: f64, seed: u64) -> PyResult<(Vector<'_>, Vector<'_>)> {
        let network = run(py, 1, || Ok(linsde::Network::random(units, noise_scale, Clock::UNIT, Seed(seed))?))?;
        Ok((flat(py, &network.connectivity().to_owned()), flat(py, &network.noise().to_owned())))
    }

    fn covariance<'py>(&self, py: Python<'py>) -> PyResult<Vector<'py>> {
        Ok(flat(py, &run(py, 1, || Ok(self.0.covariance()?))?))
    }

    fn final_states<'py>(&self, cases: Input<'_>, input_map: Matrix<'py>, seed: Option<u64>) -> PyResult<Vector<'py>> {
        let (py, map) = (input_map.py(), matrix(input_map));
        let states = cases.fit(1, |cases| {
            let paths = cases.paths.load_all()?;
            Ok(seed.map_or_else(
                || self.0.means(map.as_ref(), &paths),
                |seed| self.0.sample(map.as_ref(), &paths, Seed(seed)),
            )?)
        })?;
        Ok(flat(py, &states))
    }

    fn trajectories<'py>(
        &self,
        cases: Input<'_>,
        input_map: Matrix<'py>,
        times: Vec<f64>,
        seed: Option<u64>,
    ) -> PyResult<Vector<'py>> {
        self.each_case(cases, input_map, |driven, case| match seed {
            Some(seed) => driven.sample_trajectory(&times, Seed(seed).child(case)),
            None => driven.mean_trajectory(&times),
        })
    }

    fn euler_maruyama<'py>(
        &self,
        cases: Input<'_>,
        input_map: Matrix<'py>,
        steps: usize,
        activation: usize,
        seed: u64,
    ) -> PyResult<Vector<'py>> {
        let activations: [fn(f64) -> f64; 3] = [std::convert::identity, f64::tanh, |state| state.max(0.0)];
        self.each_case(cases, input_map, |driven, case| {
            let increments = self.0.brownian_increments(steps, Seed(seed).child(case));
            driven.euler_maruyama(activations[activation], increments.as_ref())
        })
    }
}

impl Network {
    fn each_case<'py>(
        &self,
        cases: Input<'_>,
        input_map: Matrix<'py>,

        simulate: impl Fn(linsde::Driven<'_>, u64) -> Result<Mat<f64>, linsde::Error> + Sync,
    ) -> PyResult<Vector<'py>> {
        let (py, map, mut states) = (input_map.py(), matrix(input_map), Vec::new());
        cases.fit(1, |cases| {
            for case in 0..cases.len() {
                pathlearn::fitting::interrupt::check();
                let alone = cases.paths.load(&[case])?;
                states.extend(by_row(&simulate(self.0.drive(map.as_ref(), alone.get(0))?, case as u64)?));
            }
            Ok(())
        })?;
        Ok(states.into_pyarray(py))
    }
}
