//! The lifted model on more cases than it holds at once: in memory, on disk, and in parts.

use std::ops::Range;

use pathlearn::path_io::{self, Dataset, Source};
use pathlearn::{Cases, Cluster, Error, JobResult, Memory, run_job};

use super::*;

/// Above the 971 cases up to which the least effort solves in cases, and above one run.
const CASES: usize = 2400;
const MISLABELLED: [usize; 3] = [5, 1200, 2399];
const WILD: usize = 2000;

/// Sorted by class, as files often are.
fn sorted() -> (Paths<'static>, Target) {
    let class = |case: usize| 3 * case / CASES;
    let label = |case| LABELS[(class(case) + usize::from(MISLABELLED.contains(&case))) % 3];
    let mut cases = Vec::from_iter((0..CASES).map(|case| rows(3, 3 * case + class(case))));
    cases[WILD][4].1[0] = -1e6;
    (paths(cases), Target::from_labels(&Vec::from_iter((0..CASES).map(label))))
}

fn least() -> Settings {
    Settings { effort: Some(0.1), ..Settings::default() }
}

/// A cluster of two partitions.
pub struct Parts<'a>(pub &'a Paths<'a>);

impl Cluster for Parts<'_> {
    fn partitions(&self) -> Vec<Range<usize>> {
        vec![0..777, 777..self.0.len()]
    }

    fn run(&self, jobs: Vec<Vec<u8>>) -> Result<JobResult, Error> {
        let [first, second] =
            [0, 1].map(|at| run_job(&jobs[at], &self.0.select(self.partitions().remove(at))).unwrap());
        let sums = first.sums.iter().zip(second.sums).map(|(a, b)| a + b).collect();
        Ok(JobResult { sums, replies: [first.replies, second.replies].concat() })
    }
}

#[test]
fn many_cases_give_the_same_model_from_memory_from_disk_and_in_parts() {
    let (cases, labels) = sorted();
    let model = Model::fit(&cases, &labels, None, &least()).unwrap();
    assert!(model.evaluate(&testing(), &target(Task::Classification, 30)).unwrap().headline().1 > 0.99);
    let mut suspects: Vec<usize> = model.report().suspects.iter().take(3).map(|suspect| suspect.case).collect();
    suspects.sort_unstable();
    assert_eq!(suspects, MISLABELLED);
    assert_eq!(Vec::from_iter(model.report().wild.iter().map(|wild| wild.case)), [WILD]);

    let in_parts = Model::fit_on(&Parts(&cases), (&cases).into(), &labels, None, &least()).unwrap();
    assert!(in_parts.to_bytes().unwrap() == model.to_bytes().unwrap());

    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("cases.ts");
    path_io::write(&file, &Dataset::new(cases)).unwrap();
    let from_file = |memory| {
        let source = Source::open(&file, &Default::default(), memory).unwrap();
        Model::fit(&source, &labels, None, &least()).unwrap().to_bytes().unwrap()
    };
    assert!(from_file(10_000) == from_file(usize::MAX));
}

#[test]
fn a_fit_that_cannot_be_held_is_refused_with_a_size_that_is_enough() {
    for Fitted { settings, target, .. } in FITTED.iter() {
        let fit =
            |memory| Model::fit(Cases { max_memory: Some(memory), ..Cases::from(&training()) }, target, None, settings);
        let Err(Error::Memory { needed, .. }) = fit(Memory(1_000_000)) else { panic!("it was not refused") };
        assert!(fit(needed.to_string().parse().unwrap()).is_ok());
    }
}

#[test]
fn one_case_a_class_is_enough() {
    let model =
        Model::fit(&changed(1, 3, |row| row), &target(Task::Classification, 3), None, &Settings::default()).unwrap();
    assert!(model.evaluate(&testing(), &target(Task::Classification, 30)).unwrap().headline().1 > 0.9);
    assert!(model.report().suspects.is_empty());
}
