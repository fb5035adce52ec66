//! A large fit's pass over its cases, done on the machines where they lie.

use std::ops::Range;

use fitting::{Goal, Supervision};
use lift::{Pass, Totals};
use paths::Store;

use crate::file::archive::Archive;
use crate::file::lifted;
use crate::wild::{Screen, Screened};
use crate::{Error, Survey};

/// Machines that each hold some consecutive cases.
pub trait Cluster {
    /// The cases of each partition, in order.
    fn partitions(&self) -> Vec<Range<usize>>;

    /// Has [`run_job`] called on each partition with its own of `jobs`. Returns the results as one: their sums added
    /// entry by entry, and their errors end to end.
    fn run(&self, jobs: Vec<Vec<u8>>) -> Result<JobResult, Error>;

    /// The [`fingerprints`](crate::fingerprints) of all cases, in order.
    fn fingerprints(&self) -> Result<Vec<u64>, Error>;

    /// The partitions' surveys, merged in order.
    fn survey(&self) -> Result<Survey, Error>;
}

/// What a partition sends back.
#[derive(Clone, Debug, Default)]
pub struct JobResult {
    /// Sums over its cases. Every partition has as many.
    pub sums: Vec<f64>,
    /// The pilot's squared error on each of its cases.
    pub errors: Vec<f64>,
}

pub(crate) fn run(cluster: &dyn Cluster, pass: &Pass, screen: &Screen) -> Result<Totals, Error> {
    let jobs = cluster.partitions().into_iter().map(|cases| job(pass, screen, cases)).collect::<Result<_, _>>()?;
    let JobResult { sums, errors } = cluster.run(jobs)?;
    Error::check_count("cases in the pass", pass.supervision.goal.cases(), errors.len())?;
    let mut totals = Totals { errors, ..pass.nothing() };
    totals.sums.merge(&sums)?;
    Ok(totals)
}

/// The pass for some cases, as bytes.
fn job(pass: &Pass, screen: &Screen, cases: Range<usize>) -> Result<Vec<u8>, Error> {
    let known = pass.supervision.goal.cases();
    if cases.end > known {
        return Err(Error::Count { what: "cases at most", expected: known, found: cases.end });
    }
    let (Supervision { goal, weights, .. }, mut archive) =
        (pass.supervision.select(&Vec::from_iter(cases)), Archive::default());
    lifted::put_model(&mut archive, &pass.pilot);
    archive.put_indices("kept", pass.kept.iter().copied());
    archive.put_value("screen", screen);
    archive.put("weights", &weights);
    archive.put_value("classifies", matches!(goal, Goal::Classes { .. }));
    match goal {
        Goal::Classes { labels, .. } => archive.put_indices("labels", labels),
        Goal::Values(values) => archive.put_matrix("values", values.as_ref()),
    }
    archive.into_bytes()
}

/// Does one of the jobs that [`Cluster::run`] was given, on the cases of its partition.
pub fn run_job(job: &[u8], cases: &dyn Store) -> Result<JobResult, Error> {
    let archive = Archive::from_bytes(job)?;
    let (pilot, kept, weights) = (lifted::model(&archive)?, archive.indices("kept")?, archive.get::<f64>("weights")?);
    let goal = match archive.value("classifies")? {
        true => Goal::Classes { labels: archive.indices("labels")?, classes: pilot.view().outputs() },
        false => Goal::Values(archive.matrix("values")?),
    };
    Error::check_count("cases", goal.cases(), cases.cases())?;
    Error::check_count("case weights", goal.cases(), weights.len())?;
    Error::check_count("outputs", goal.outputs(), pilot.view().outputs())?;
    if kept.is_empty() || kept.iter().any(|&column| column >= pilot.view().lift.width()) {
        return Err(Error::damaged("it keeps features that do not exist"));
    }
    let screen: Screen = archive.value("screen")?;
    screen.check(cases.channels())?;
    let supervision = Supervision { goal, validation_weights: weights.clone(), weights };
    let Totals { sums, errors } = Pass { pilot, kept, supervision }.run(&Screened { given: cases, screen: &screen })?;
    Ok(JobResult { sums: sums.into_values(), errors })
}
