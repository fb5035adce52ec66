//! What a second thread gains.

use anyhow::Result;
use fitting::Seed;
use pathlearn::lift::Lift;
use pathlearn::{Kind, Model, Settings, Split, Target, cross_validate};
use paths::{Clock, Legendre};

use super::harness::{Bench, at_least, fastest, with_threads};
use super::synthetic::Shape;

pub fn run(_: &Bench) -> Result<()> {
    let uneven = Shape { cases: 4000, channels: 3, points: [100, 600], classes: 4 }.dataset(0)?;
    let data = Shape { cases: 500, channels: 1, points: [400; 2], classes: 4 }.dataset(0)?;
    let target = Target::from_file(&data.targets, None)?;
    let fit = |kind| Model::fit(&data, &target, None, &Settings::new(kind));
    let (legendre, lift, model) =
        (Legendre::new(24, Clock::UNIT)?, Lift::fit(&data.paths, 1.0, Seed(0))?, fit(Kind::Lifted)?);
    let folds = |kind| cross_validate(&data, &target, &Settings::new(kind), Split { folds: 5, groups: None }, drop);

    gain("moments", || Ok(legendre.moments(&uneven.paths)?))?;
    gain("lifting", || Ok(lift.transform(&data.paths)?))?;
    gain("prediction", || Ok(model.predict(&data)?))?;
    gain("restarts of the functional MLP", || Ok(fit(Kind::Fmlp)?))?;
    gain("folds of the lifted model", || Ok(folds(Kind::Lifted)?))?;
    gain("folds of the RNN", || Ok(folds(Kind::Rnn)?))
}

fn gain<T: Send>(what: &str, work: impl Fn() -> Result<T> + Sync) -> Result<()> {
    let seconds =
        |threads| with_threads(threads, || fastest(&work)).and_then(|(result, seconds)| result.map(|_| seconds));
    at_least(&format!("{what}: two threads over one"), seconds(1)? / seconds(2)?, 1.7);
    Ok(())
}
