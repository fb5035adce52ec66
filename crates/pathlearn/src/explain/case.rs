//! Which channels, stretches and covariates drove one prediction.

use faer::Mat;
use fitting::Seed;
use fitting::metrics::mean;
use pathlearn_runtime::novelty_at;
use paths::{Paths, PathsBuilder};

use super::axis::Span;
use super::inputs::{Input, ranked};
use super::parts::{Parts, stretches_in};
use super::references::Question;
use super::sample::{Answered, SAMPLE, draw};
use super::walk::{Budget, Pair, credits};
use crate::target::class_of;
use crate::{Cases, Error, Model, Outcome, listing};

const STRETCHES: usize = 24;
/// The most channels whose stretches are listed.
const LEADING: usize = 32;
/// See [`Budget::new`].
const WORK: usize = 10_000_000;
const MOST_PAIRS: usize = 32;

/// How one case's output came to differ from that of some reference cases.
///
/// The output is the predicted value, the novelty, or the log odds of a class against its strongest rival, before any
/// flattening for unfamiliarity. It equals the `baseline` plus the contributions of all channels, of all covariates and
/// of the duration. A channel's stretches add up to its contribution.
#[derive(Clone, Debug)]
pub struct Explanation {
    /// Which of [`Model::outcomes`] is explained.
    pub outcome: usize,
    /// The class that is explained and its rival, or `None` if that outcome has no classes.
    pub classes: Option<(usize, usize)>,
    /// The probability of that class, or the predicted value.
    pub prediction: f64,
    /// The case's output.
    pub output: f64,
    /// The mean output of the references.
    pub baseline: f64,
    /// The contribution of each of the model's channels as a whole.
    pub by_channel: Vec<f64>,
    /// That of each of its covariates.
    pub by_covariate: Vec<f64>,
    /// That of the case's duration, if any reference has another.
    pub duration: Option<f64>,
    /// The strongest channels, in that order and 32 at most. None is among them that neither side observed.
    pub leading: Vec<usize>,
    /// What the case covers of its axis.
    pub span: Span,
    /// Where the stretches meet on that axis, and its ends.
    pub edges: Vec<f64>,
    /// A row for each of `leading`, and a column a stretch.
    pub contributions: Mat<f64>,
    /// The case alone, with the model's channels.
    pub path: Paths<'static>,
    /// The references, likewise.
    pub references: Paths<'static>,
    /// Their ids. It is `None` if no case would do, and a made-up curve stood in.
    pub reference_ids: Option<Vec<String>>,
}

impl Explanation {
    /// Every input of the `model` that made it, with its contribution, strongest first.
    pub fn inputs(&self, model: &Model) -> Vec<Input> {
        ranked(
            (&model.channel_names(), &self.by_channel),
            (&model.covariate_names(), &self.by_covariate),
            self.duration,
        )
    }

    /// What to warn of, if a made-up curve stood in for real cases.
    pub fn caution(&self) -> Option<&'static str> {
        self.reference_ids.is_none().then_some(
            "no other case would do as a reference, so one was made up from the mean curves of training, and may look \
             like no real case; give more cases as `reference`, such as those of training",
        )
    }
}

/// What to explain of a case, and against what.
#[derive(Clone, Copy, Debug, Default)]
pub struct ExplainOptions<'a> {
    /// One of several targets. By default it is the first.
    pub target: Option<&'a str>,
    /// A class. By default it is the predicted one.
    pub label: Option<&'a str>,
    /// The cases among which references are chosen, such as those of training. By default they are those that the
    /// case came with.
    pub reference: Option<Cases<'a>>,
}

impl Model {
    /// Explains the prediction for the case at position `case`, or how it stands to the class with the given `label`.
    ///
    /// The references come from the other `cases`. It takes at most some 9,000 predictions, and fewer of large cases.
    pub fn explain<'a>(
        &self,
        cases: impl Into<Cases<'a>>,
        case: usize,
        label: Option<&str>,
    ) -> Result<Explanation, Error> {
        self.explain_with(cases, case, ExplainOptions { label, ..ExplainOptions::default() })
    }

    /// As [`Self::explain`], with more to choose.
    pub fn explain_with<'a>(
        &self,
        cases: impl Into<Cases<'a>>,
        case: usize,
        options: ExplainOptions<'_>,
    ) -> Result<Explanation, Error> {
        let cases = cases.into();
        let others = options.reference.unwrap_or(cases);
        if case >= cases.len() {
            return Err(Error::setting("case", case, "there is no such case"));
        }
        let case = self.answered(cases, &[case])?.remove(0)?;
        let (outcome, question) = self.question(&case, options)?;

        let seed = Seed(self.settings.seed);
        let drawn = draw(others.paths, Vec::from_iter(0..others.len()), SAMPLE, seed);
        // A case that the model refuses is no candidate, nor is the case itself.
        // If it refuses all that were given as references, that is an error.
        let mut answered = self.answered(others, &drawn)?;
        if options.reference.is_some() && answered.iter().all(Result::is_err) {
            answered.pop().ok_or(Error::NoCases)??;
        }
        let mut candidates = Vec::from_iter(answered.into_iter().flatten());
        candidates.retain(|other| other.path() != case.path() || other.evidence != case.evidence);
        let chosen = question.choose(&case, &candidates);
        let reference_ids = (!chosen.is_empty()).then(|| chosen.iter().map(|other| other.id.clone()).collect());
        let stand_in = chosen.is_empty().then(|| self.stand_in(&case, &question)).transpose()?;
        let chosen = stand_in.as_ref().map_or(chosen, |curve| vec![curve]);
        Ok(Explanation { outcome, reference_ids, ..self.compare(&case, chosen, &question, cases)? })
    }

    /// The outcome that is asked about, and what is asked.
    fn question(&self, case: &Answered, options: ExplainOptions<'_>) -> Result<(usize, Question), Error> {
        let names = self.target_names().unwrap_or_default();
        let place = |name: &str| {
            let known = if names.is_empty() { "a single one, so name none".into() } else { listing(names) };
            names.iter().position(|own| own == name).ok_or(Error::UnknownTarget { name: name.into(), known })
        };
        let outcome = options.target.map_or(Ok(0), place)?;
        let Outcome { classes, columns, .. } = self.outcomes().swap_remove(outcome);
        let evidence = &case.evidence[columns.clone()];
        let class = match (classes, options.label) {
            (Some(names), Some(label)) => class_of(names, label)?,
            (Some(_), None) => fitting::argmax(evidence.iter().copied()),
            (None, Some(label)) => {
                return Err(Error::UnknownClass { label: label.into(), known: "none in this model".into() });
            }
            (None, None) => {
                let of_detector = self.novel_below().map(|level| Question::Novelty { limit: novelty_at(level) });
                return Ok((outcome, of_detector.unwrap_or(Question::Value { output: columns.start })));
            }
        };
        let rival =
            fitting::argmax(evidence.iter().enumerate().map(|(at, &it)| if at == class { f64::MIN } else { it }));
        Ok((outcome, Question::Contest { class: columns.start + class, rival: columns.start + rival, among: columns }))
    }

    /// For a class, the nearest made-up curve that the model puts on the other side, or else the one that leans most
    /// that way. For anything else, the mean of all training cases.
    fn stand_in(&self, case: &Answered, question: &Question) -> Result<Answered, Error> {
        let curves = self.mean_curves.stand_ins(case.path()).into_iter();
        let mut curves = curves.map(|curve| self.answered_alone(case.id.clone(), curve?));
        let mean = curves.next().expect("there is always the mean of all cases")?;
        if !matches!(question, Question::Contest { .. }) {
            return Ok(mean);
        }
        let all = Vec::from_iter([mean].into_iter().chain(curves.flatten()));
        let lead = question.output(&case.evidence);
        let furthest = fitting::argmax(all.iter().map(|curve| -lead * question.output(&curve.evidence)));
        Ok(question.choose(case, &all).first().copied().unwrap_or(&all[furthest]).clone())
    }

    /// `cases` are those that the case came with.
    fn compare(
        &self,
        case: &Answered,
        mut references: Vec<&Answered>,
        question: &Question,
        cases: Cases<'_>,
    ) -> Result<Explanation, Error> {
        let (path, budget) = (case.path(), Budget::new(case.alone.observations(), WORK, MOST_PAIRS));
        references = references.iter().copied().step_by(references.len().div_ceil(budget.pairs)).collect();
        // Every reference is walked from equally often, so that the contributions add up to the lead over their mean.
        let repeated = references.repeat(budget.pairs / references.len());
        let read = |evidence: &[f64]| vec![question.output(evidence)];
        let pairs = Vec::from_iter(repeated.into_iter().map(|reference| Pair { reference, case, read }));
        let parts = Parts::of(path, stretches_in(path.length(), STRETCHES));
        let credits = credits(self, &pairs, (parts, 1), budget.steps, Seed(self.settings.seed))?;
        let credits = credits.col_as_slice(0);

        let stretches = |channel: usize| &credits[parts.stretch(channel, 0)..][..parts.stretches];
        let by_channel = Vec::from_iter((0..parts.channels).map(|channel| stretches(channel).iter().sum::<f64>()));
        let is_observed = |&channel: &usize| !path.channel(channel).is_empty() || by_channel[channel] != 0.0;
        let mut leading = Vec::from_iter((0..parts.channels).filter(is_observed));
        leading.sort_by(|&a, &b| by_channel[b].abs().total_cmp(&by_channel[a].abs()));
        leading.truncate(LEADING);

        let (classes, column) = match *question {
            Question::Contest { class, rival, ref among } => (Some((class - among.start, rival - among.start)), class),
            Question::Value { output } => (None, output),
            Question::Novelty { .. } => (None, 0),
        };
        let span = Span::of(&[path], cases.timing, self.expectations());
        let durations_differ = references.iter().any(|other| other.path().duration() != path.duration());
        let mut builder = PathsBuilder::new(parts.channels);
        references.iter().try_for_each(|other| builder.push(other.path()))?;
        Ok(Explanation {
            outcome: 0,
            classes,
            prediction: case.prediction[(0, column)],
            output: question.output(&case.evidence),
            baseline: mean(references.iter().map(|other| question.output(&other.evidence))),
            by_channel,
            by_covariate: credits[parts.covariate(0)..parts.duration()].to_vec(),
            duration: durations_differ.then_some(credits[parts.duration()]),
            span,
            edges: span.edges(parts.stretches),
            contributions: Mat::from_fn(leading.len(), parts.stretches, |row, at| stretches(leading[row])[at]),
            leading,
            path: case.alone.clone(),
            references: builder.finish(),
            reference_ids: None,
        })
    }
}
