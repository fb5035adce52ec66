//! `pathlearn._core`: converts arguments and results, and nothing more. `_core.pyi` documents it.

mod covariates;
mod data;
mod explain;
mod gather;
mod input;
mod model;
mod network;
mod origin;
mod predictions;
mod remote;
mod run;
mod stream;
mod study;
mod timeline;
mod transform;
mod validation;

use pyo3::prelude::*;

#[pymodule(name = "_core")]
mod native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        covariates::read_static,
        data::Data,
        gather::Gatherer,
        model::Model,
        network::Network,
        predictions::{Conformal, Predictions},
        remote::{fit_remote, run_job},
        run::interrupted,
        stream::Stream,
        transform::{Lift, signature},
        validation::cross_validate,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| pathlearn_cli::run(arguments))
    }
}
