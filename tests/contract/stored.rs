//! The lifted model on more cases than it holds at once: in memory, on disk, and in parts.

use pathlearn::lifted::{Pass, run_job};
use pathlearn::path_io::{self, Dataset, Source};
use pathlearn::{Error, Memory, Store};

use super::*;

/// Above the 971 cases up to which the least effort solves in cases, and above one run.
const CASES: usize = 2400;
const MISLABELLED: [usize; 3] = [5, 1200, 2399];

/// Sorted by class, as files often are.
fn sorted() -> (Paths<'static>, Target) {
    let class = |case: usize| 3 * case / CASES;
    let label = |case| LABELS[(class(case) + usize::from(MISLABELLED.contains(&case))) % 3];
    let cases = (0..CASES).map(|case| rows(3, 3 * case + class(case)));
    (paths(cases), Target::from_labels(&Vec::from_iter((0..CASES).map(label))))
}

fn least() -> Settings {
    Settings { effort: Some(0.1), ..Settings::default() }
}

/// Does its pass as jobs on two parts.
struct Parts<'a>(&'a Paths<'a>);

impl Store for Parts<'_> {
    fn cases(&self) -> usize {
        self.0.len()
    }

    fn bytes(&self, case: usize) -> usize {
        self.0.bytes(case)
    }

    fn load(&self, cases: &[usize]) -> Result<Paths<'_>, Error> {
        self.0.load(cases)
    }

    fn run(&self, pass: &mut Pass<'_>) -> Result<(), Error> {
        [0..777, 777..CASES].into_iter().try_for_each(|part| {
            let (sums, doubts) = run_job(&pass.job(part.clone())?, &self.0.select(part))?;
            pass.merge(&sums, &doubts)
        })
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

    let in_parts = Model::fit_stored(&Parts(&cases), &labels, None, &least(), None).unwrap();
    assert!(in_parts.to_bytes().unwrap() == model.to_bytes().unwrap());

    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("cases.ts");
    path_io::write(&file, &Dataset::new(cases)).unwrap();
    let from_file = |memory| {
        let source = Source::open(&file, &Default::default(), memory).unwrap();
        Model::fit_stored(&source, &labels, None, &least(), None).unwrap().to_bytes().unwrap()
    };
    assert!(from_file(10_000) == from_file(usize::MAX));
}

#[test]
fn a_fit_that_cannot_be_held_is_refused_with_a_size_that_is_enough() {
    for Fitted { settings, target, .. } in FITTED.iter() {
        let fit = |memory| Model::fit_stored(&training(), target, None, settings, Some(memory));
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
