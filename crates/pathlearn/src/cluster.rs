//! The work that a fit does on every case, here or on the machines where the cases lie.

use std::ops::Range;

use fitting::ridge::Sums;
use fitting::teams::Team;
use fitting::{Blocks, Goal, Supervision};
use lift::{Pass, Totals};
use paths::{CovariateRows, Store, WithCovariates};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::file::archive::Archive;
use crate::file::lifted;
use crate::marks::{self, Mark};
use crate::wild::{Screen, Screened, Survey};

/// Machines that each hold some consecutive cases.
pub trait Cluster {
    /// The cases of each partition, in order.
    fn partitions(&self) -> Vec<Range<usize>>;

    /// Has [`run_job`] called on each partition with its own of `jobs`. Returns the results as one: their sums added
    /// entry by entry, and their replies in order.
    fn run(&self, jobs: Vec<Vec<u8>>) -> Result<JobResult, Error>;
}

/// What partitions send back.
#[derive(Clone, Debug, Default)]
pub struct JobResult {
    /// Sums over their cases. Every partition has as many.
    pub sums: Vec<f64>,
    /// All else, from each partition.
    pub replies: Vec<Vec<u8>>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Job {
    Survey,
    Marks,
    Passages,
    Pass,
}

/// The training cases, and whoever can work on all of them.
#[derive(Clone, Copy)]
pub(crate) struct Workers<'a> {
    pub store: &'a dyn Store,
    pub covariates: &'a CovariateRows,
    pub cluster: Option<&'a dyn Cluster>,
}

impl Workers<'_> {
    pub fn survey(self) -> Result<Survey, Error> {
        let Some(cluster) = self.cluster else { return Survey::of(self.store) };
        let add = |so_far: Survey, reply: &Vec<u8>| Ok(so_far.merge(Archive::from_bytes(reply)?.value("survey")?));
        ask(cluster, Job::Survey, |_, _| ())?.replies.iter().try_fold(Survey::default(), add)
    }

    pub fn marks(self) -> Result<Vec<Mark>, Error> {
        let Some(cluster) = self.cluster else { return marks::marks(self.store, self.covariates) };
        let mut marks = Vec::new();
        for reply in ask(cluster, Job::Marks, |_, _| ())?.replies {
            let reply = Archive::from_bytes(&reply)?;
            let (fingerprints, flat) = (reply.get::<u64>("fingerprints")?, reply.get::<u8>("flat")?);
            let places = reply.indices("rows")?.into_iter().zip(reply.indices("starts_at")?);
            for ((fingerprint, flat), (rows, start)) in fingerprints.into_iter().zip(flat).zip(places) {
                // No window starts at row 0 of the one before it, so that stands for none.
                marks.push(Mark { fingerprint, is_flat: flat > 0, rows, starts_at: (start > 0).then_some(start) });
            }
        }
        Error::check_count("cases in the partitions", self.store.cases(), marks.len())?;
        marks::join(&mut marks, &Vec::from_iter(cluster.partitions().iter().map(|cases| cases.start)), self.store)?;
        marks::add_covariates(&mut marks, self.covariates);
        Ok(marks)
    }

    pub fn passages(self) -> Result<Vec<u64>, Error> {
        let Some(cluster) = self.cluster else { return marks::passages(self.store) };
        let mut hashes = Vec::new();
        for reply in ask(cluster, Job::Passages, |_, _| ())?.replies {
            hashes.extend(Archive::from_bytes(&reply)?.get::<u64>("passages")?);
        }
        Ok(marks::least_passages(hashes))
    }

    pub fn run(self, pass: &Pass, screen: &Screen) -> Result<Totals, Error> {
        let Some(cluster) = self.cluster else { return run_pass(pass, self.store, screen, self.covariates) };
        let describe = |job: &mut Archive<'_>, cases: Range<usize>| {
            job.put("covariates", &Vec::from_iter(cases.clone().flat_map(|case| self.covariates.row(case)).copied()));
            put_pass(job, pass, screen, cases);
        };
        let JobResult { sums, replies } = ask(cluster, Job::Pass, describe)?;
        let (mut sums, mut errors) = (&sums[..], Vec::new());
        for reply in replies {
            errors.extend(Archive::from_bytes(&reply)?.get::<f64>("errors")?);
        }
        Error::check_count("cases in the partitions", self.store.cases(), errors.len())?;
        let of_team = |(team, kept): &(Team, Vec<usize>)| {
            (0..pass.parts).map(|_| Sums::from_values(kept.len(), team.outputs.len(), &mut sums)).collect()
        };
        Ok(Totals { sums: pass.teams.iter().map(of_team).collect::<Result<_, _>>()?, errors })
    }
}

/// Runs a job on every partition. `describe` adds what it needs to know of that partition's cases.
fn ask(cluster: &dyn Cluster, job: Job, describe: impl Fn(&mut Archive<'_>, Range<usize>)) -> Result<JobResult, Error> {
    let of_partition = |cases| {
        let mut archive = Archive::default();
        archive.put_value("job", job);
        describe(&mut archive, cases);
        archive.into_bytes()
    };
    cluster.run(cluster.partitions().into_iter().map(of_partition).collect::<Result<_, _>>()?)
}

/// Does one of the jobs that [`Cluster::run`] was given, on the cases of its partition.
pub fn run_job(job: &[u8], cases: &dyn Store) -> Result<JobResult, Error> {
    let (job, mut reply, mut sums) = (Archive::from_bytes(job)?, Archive::default(), Vec::new());
    match job.value("job")? {
        Job::Survey => reply.put_value("survey", Survey::of(cases)?),
        Job::Marks => {
            let marks = marks::marks(cases, &CovariateRows::default())?;
            reply.put("fingerprints", &Vec::from_iter(marks.iter().map(|mark| mark.fingerprint)));
            reply.put("flat", &Vec::from_iter(marks.iter().map(|mark| u8::from(mark.is_flat))));
            reply.put_indices("rows", marks.iter().map(|mark| mark.rows));
            reply.put_indices("starts_at", marks.iter().map(|mark| mark.starts_at.unwrap_or(0)));
        }
        Job::Passages => reply.put("passages", &marks::passages(cases)?),
        Job::Pass => {
            let screen: Screen = job.value("screen")?;
            screen.check(cases.channels())?;
            let (pass, numbers) = (pass(&job, cases.cases())?, job.get::<f64>("covariates")?);
            let width = pass.pilot.view().lift.covariates.len();
            Error::check_count("numbers for the covariates", width * cases.cases(), numbers.len())?;
            let totals = run_pass(&pass, cases, &screen, &CovariateRows::new(width, numbers))?;
            reply.put("errors", &totals.errors);
            sums = totals.sums.into_iter().flatten().flat_map(Sums::into_values).collect();
        }
    }
    Ok(JobResult { sums, replies: vec![reply.into_bytes()?] })
}

fn run_pass(pass: &Pass, given: &dyn Store, screen: &Screen, rows: &CovariateRows) -> Result<Totals, Error> {
    Ok(pass.run(&WithCovariates { store: &Screened { given, screen }, rows })?)
}

fn put_pass(job: &mut Archive<'_>, pass: &Pass, screen: &Screen, cases: Range<usize>) {
    job.put_value("screen", screen);
    lifted::put_model(job, &pass.pilot);
    job.put_indices("part_of", pass.part_of[cases.clone()].iter().copied());
    job.put_value("parts", pass.parts);
    job.put_value("teams", pass.teams.len());
    for (at, (team, kept)) in pass.teams.iter().enumerate() {
        let part = |name: &str| format!("team.{at}.{name}");
        job.put_indices(&part("kept"), kept.iter().copied());
        job.put_indices(&part("outputs"), team.outputs.iter().copied());
        job.put(&part("weights"), &team.supervision.weights[cases.clone()]);
        job.put_value(&part("classifies"), team.supervision.goal.classifies());
        match team.supervision.goal.select(&Vec::from_iter(cases.clone())) {
            Goal::Classes { labels, .. } => job.put_indices(&part("labels"), labels),
            Goal::Values(values) => job.put_matrix(&part("values"), values.as_ref()),
            Goal::Several(_) => unreachable!("a team's goal is one of the others"),
        }
    }
}

fn pass(job: &Archive<'_>, cases: usize) -> Result<Pass, Error> {
    let (pilot, part_of) = (lifted::model(job)?, job.indices("part_of")?);
    Error::check_count("cases", part_of.len(), cases)?;
    let team = |at: usize| {
        let part = |name: &str| format!("team.{at}.{name}");
        let (kept, outputs) = (job.indices(&part("kept"))?, job.indices(&part("outputs"))?);
        let weights = job.get::<f64>(&part("weights"))?;
        let goal = match job.value(&part("classifies"))? {
            true => Goal::Classes { labels: job.indices(&part("labels"))?, classes: outputs.len() },
            false => Goal::Values(job.matrix(&part("values"))?),
        };
        [goal.cases(), weights.len()].into_iter().try_for_each(|known| Error::check_count("cases", known, cases))?;
        Error::check_count("outputs", goal.outputs(), outputs.len())?;
        let are_below = |places: &[usize], end: usize| !places.is_empty() && places.iter().all(|&place| place < end);
        if !are_below(&kept, pilot.view().lift.width()) || !are_below(&outputs, pilot.view().outputs()) {
            return Err(Error::damaged("it keeps features or outputs that do not exist"));
        }
        let supervision =
            Supervision { goal, validation_weights: weights.clone(), weights, blocks: Blocks::independent(cases) };
        Ok((Team { outputs, supervision }, kept))
    };
    let teams = (0..job.value("teams")?).map(team).collect::<Result<_, Error>>()?;
    Ok(Pass { pilot, teams, part_of, parts: job.value("parts")? })
}
