//! How long explanations take, which should not grow with the number of cases.

use anyhow::Result;
use pathlearn::{Model, Settings, Target};

use super::harness::{Bench, at_most, timed, with_threads};
use super::synthetic::Shape;

pub fn run(_: &Bench) -> Result<()> {
    for (cases, channels, points) in [(100, 1, 150), (100_000, 1, 150), (100, 9, 128), (100, 500, 100)] {
        let shape = Shape { cases, channels, points: [points; 2], classes: 4 };
        let (train, test) = (Shape { cases: 100, ..shape }.dataset(0)?, shape.dataset(1)?);
        let model = Model::fit(&train, &Target::from_file(&train.targets, None)?, None, &Settings::default())?;
        let (explanation, of_case) = with_threads(1, || timed(|| model.explain(&test, 0, None)))?;
        let (importance, of_model) = with_threads(1, || timed(|| model.importance(&test)))?;
        explanation.and(importance)?;
        at_most(&format!("seconds to explain one of {cases} cases of {channels} × {points}"), of_case, 5.0);
        at_most("seconds for their importance", of_model, 10.0);
    }
    Ok(())
}
