//! The kinds of model behind one face. Each sees channels in its own order, and outputs in place of classes.

mod functional;
mod linear;

use faer::Mat;
use fitting::{Calibration, Seed};
use functional::Functional;
pub(crate) use functional::basis;
use linear::Linear;
use paths::{Clock, Paths, Scaling};

use crate::archive::Archive;
use crate::lifted::{self, Lifted};
use crate::report::Findings;
use crate::store::sizes;
use crate::training::Training;
use crate::{Error, Kind, Memory, Settings, Store};

/// The most observations that are held scaled at once in a prediction.
const BLOCK: usize = 1 << 20;

#[derive(Clone, Debug)]
pub(crate) enum Fitted {
    Lifted(Box<Lifted>),
    Linear(Box<Linear>),
    Functional(Box<Functional>),
}

impl Fitted {
    /// `store` holds the cases that take part in `training`, and no others.
    pub fn fit(
        store: &dyn Store,
        training: &Training,
        settings: &Settings,
        memory: Option<Memory>,
    ) -> Result<(Self, Findings), Error> {
        if settings.kind == Kind::Lifted {
            return Self::fit_lifted(store, training, settings, memory);
        }
        // The other kinds hold every case, a scaled copy, and moments that are seldom larger than two more.
        memory.map_or(Ok(()), |memory| memory.check_fit(4 * sizes(store).0, store.cases()))?;
        let paths = store.load(&Vec::from_iter(0..store.cases()))?;
        if settings.kind == Kind::Fmlp {
            Functional::fit(&paths, training, settings)
                .map(|(model, findings)| (Self::Functional(model.into()), findings))
        } else {
            Linear::fit(&paths, training, settings).map(|(model, findings)| (Self::Linear(model.into()), findings))
        }
    }

    fn fit_lifted(
        store: &dyn Store,
        training: &Training,
        settings: &Settings,
        memory: Option<Memory>,
    ) -> Result<(Self, Findings), Error> {
        let effort = settings.effort.unwrap_or(lifted::Settings::default().effort);
        let settings = lifted::Settings { effort, seed: Seed(settings.seed), memory };
        let (model, report) = Lifted::fit(store, training.goal.view(), training.weights.as_deref(), &settings)?;
        let figure = if training.classes.is_some() { "leave_one_out_accuracy" } else { "leave_one_out_rmse" };
        let findings = Findings { suspects: report.suspects, ..Findings::default() }
            .with("features", report.features)
            .with("penalty", report.penalty)
            .with(figure, report.leave_one_out)
            .with("leave_one_out_cases", (report.checked < store.cases()).then_some(report.checked));
        Ok((Self::Lifted(model.into()), findings))
    }

    /// The number of channels that it takes, and of outputs that it gives.
    pub fn shape(&self) -> (usize, usize) {
        match self {
            Self::Lifted(model) => model.shape(),
            Self::Linear(model) => model.shape(),
            Self::Functional(model) => model.shape(),
        }
    }

    /// Probabilities or values. With `calibrated` off, a classifier gives its raw scores.
    pub fn outputs(&self, paths: &Paths<'_>, calibrated: bool) -> Result<Mat<f64>, Error> {
        let (scaling, outputs): (_, &dyn Fn(&Paths<'_>) -> _) = match self {
            Self::Lifted(model) => return if calibrated { model.predict(paths) } else { model.scores(paths) },
            Self::Linear(model) => (model.scaling(), &|scaled| model.outputs(scaled, calibrated)),
            Self::Functional(model) => (model.scaling(), &|scaled| model.outputs(scaled, calibrated)),
        };
        let (mut all, mut start) = (Mat::zeros(paths.len(), self.shape().1), 0);
        while start < paths.len() {
            let mut held = 0;
            let room = |&case: &usize| {
                let before = held;
                held += paths.get(case).channels().map(|channel| channel.len() + 8).sum::<usize>();
                before < BLOCK
            };
            let scaled = scaling.apply(&paths.select((start..paths.len()).take_while(room)))?;
            all.subrows_mut(start, scaled.len()).copy_from(outputs(&scaled)?);
            start += scaled.len();
        }
        Ok(all)
    }

    pub fn predict(&self, paths: &Paths<'_>) -> Result<Mat<f64>, Error> {
        self.outputs(paths, true)
    }

    pub fn store(&self, archive: &mut Archive<'_>) {
        match self {
            Self::Lifted(model) => model.store(archive),
            Self::Linear(model) => model.store(archive),
            Self::Functional(model) => model.store(archive),
        }
    }

    pub fn restore(kind: Kind, archive: &Archive<'_>) -> Result<Self, Error> {
        Ok(match kind {
            Kind::Lifted => Self::Lifted(Lifted::restore(archive)?.into()),
            Kind::Rnn | Kind::Svm => Self::Linear(Linear::restore(archive)?.into()),
            Kind::Fmlp => Self::Functional(Functional::restore(archive)?.into()),
        })
    }
}

/// The clock that the settings ask for, onto [0, `horizon`].
fn clock(horizon: f64, paths: &Paths<'_>, settings: &Settings) -> Result<Clock, Error> {
    Ok(if settings.elapsed_time { Clock::elapsed_over(horizon, paths) } else { Clock::stretched(horizon) }?)
}

/// The scaling that the settings give, or else one fitted to `paths`.
fn scaling(paths: &Paths<'_>, settings: &Settings) -> Result<Scaling, Error> {
    let channels = paths.channel_count();
    let each = |what, given: &[f64]| match *given {
        [] => Ok(vec![0.0; channels]),
        [all] => Ok(vec![all; channels]),
        _ => Error::check_count(what, channels, given.len()).map(|()| given.to_vec()),
    };
    if settings.spread.is_empty() {
        return Ok(Scaling::fit(paths));
    }
    Ok(Scaling::new(each("values of --centre", &settings.centre)?, each("values of --spread", &settings.spread)?)?)
}

/// The pieces that several kinds have.
impl Archive<'_> {
    fn put_scaling(&mut self, scaling: &Scaling) {
        self.put("scaling.centres", scaling.centres());
        self.put("scaling.spreads", scaling.spreads());
    }

    fn scaling(&self, channels: usize) -> Result<Scaling, Error> {
        let scaling = Scaling::new(self.get("scaling.centres")?, self.get("scaling.spreads")?)?;
        Error::check_count("scaled channels", channels, scaling.centres().len()).map(|()| scaling)
    }

    fn put_calibration(&mut self, calibration: Option<&Calibration>) {
        self.put_value("calibration.slope", calibration.map(Calibration::slope));
        calibration.iter().for_each(|calibration| self.put("calibration.offsets", calibration.offsets()));
    }

    fn calibration(&self) -> Result<Option<Calibration>, Error> {
        let Some(slope) = self.value("calibration.slope")? else { return Ok(None) };
        Ok(Some(Calibration::new(slope, self.get("calibration.offsets")?)?))
    }

    fn put_clock(&mut self, clock: Clock) {
        self.put_value("clock.horizon", clock.horizon());
        self.put_value("clock.window", clock.window());
    }

    fn clock(&self) -> Result<Clock, Error> {
        Ok(Clock::new(self.value("clock.horizon")?, self.value("clock.window")?)?)
    }
}
