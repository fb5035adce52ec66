use std::io;
use std::path::PathBuf;

use paths::Extent;

use crate::{Kind, Memory, Mismatch, Task};

/// Why a model could not be fitted, used, saved or loaded.
///
/// A message names an option in backticks, as the Rust field and the Python keyword spell it.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum Error {
    #[error("there are no cases; give at least one")]
    NoCases,
    #[error("no case has any observed value; check which columns were read as channels")]
    NoObservations,
    #[error("the model predicts the same for all these cases, so nothing tells them apart; give cases that differ")]
    SamePredictions,
    #[error("the model has no target {name:?}; it has {known}")]
    UnknownTarget { name: String, known: String },
    #[error("expected {expected} {what}, found {found}")]
    Count { what: &'static str, expected: usize, found: usize },

    #[error(
        "the cases have no labels or targets; name their column with `label` or `target`, or give their file as `labels`"
    )]
    NoTargets,
    #[error("the targets could be class labels or numbers; choose with `task=classification` or `task=regression`")]
    WhichTask,
    #[error("the targets cannot be used for {task}; check the label or target column, and `task`")]
    WrongTask { task: Task },
    #[error("only one class ({label:?}) has training cases; a classifier needs at least two")]
    OneClass { label: String },
    #[error("there is only one sample of what is normal, or copies of it; a detector needs at least two cases")]
    OneNormalCase,
    #[error(
        "a detector learns from normal cases alone, and these have the labels {labels}; name the normal ones with \
         `normal`, or if all cases are normal, leave their labels out with `no_labels`"
    )]
    SeveralLabels { labels: String },
    #[error(
        "the detector's training cases had no labels, so it is not known which of {labels} are normal; name them with `normal`"
    )]
    WhichNormal { labels: String },
    #[error("a novelty detector does not offer {what}; `predict` and `evaluate` take one")]
    NotForNovelty { what: &'static str },
    #[error("there are more than {limit} different labels, which is the limit; for numbers, fit a regression")]
    ManyClasses { limit: usize },
    #[error("case {case} has the class index {index}, but there are {classes} classes")]
    ClassIndex { case: usize, index: usize, classes: usize },
    #[error("{label:?} is not one of the classes, which are {known}")]
    UnknownClass { label: String, known: String },
    #[error("case {case} has the target {value}; targets must be finite")]
    TargetValue { case: usize, value: f64 },
    #[error("several targets must {rule}")]
    BadTargets { rule: &'static str },
    #[error(
        "there are more than {limit} targets, which is the limit; give each case one row of `y`, or fit them in parts"
    )]
    ManyTargets { limit: usize },
    #[error("the target {name:?}: {cause}")]
    InTarget { name: String, cause: Box<Error> },
    #[error("no training case has a value for it; fill some in, or leave it out")]
    NeverKnown,
    #[error("case {case:?} has none of the targets; fill one in, or remove the case")]
    NoTruth { case: String },
    #[error("the model predicts {expected}, and these cases have {found}; name its columns with `label` or `target`")]
    OtherTargets { expected: String, found: String },
    #[error("a model of several targets does not offer {what}; fit a model of one of {names}")]
    NotForSeveral { what: &'static str, names: String },

    #[error("the {what} {name:?} occurs twice; give each its own name")]
    Repeated { what: &'static str, name: String },
    #[error("the model takes {expected} channels, and these cases have {found}; give the channels it was trained on")]
    ChannelCount { expected: usize, found: usize },
    #[error(
        "the model needs the channel {missing}, and these cases have {found}; rename or add it, \
         or pass `allow_missing` if it was never observed"
    )]
    MissingChannels { missing: String, found: String },
    #[error(
        "the cases lack the model's covariates {missing}; give them as in training, or pass `allow_missing` to count \
         them as gaps"
    )]
    MissingCovariates { missing: String },
    #[error(
        "case {case:?}: the covariate {name:?} must be a finite number, and is {value:?}; correct it or leave it empty"
    )]
    CovariateValue { case: String, name: String, value: String },
    #[error("there are {count} covariates; name at most {} in `static`", crate::MAX_COVARIATES)]
    ManyCovariates { count: usize },
    #[error("case {case:?}: {cause}")]
    Mismatch { case: String, cause: Mismatch },

    #[error("`{name}` cannot be {value}; {remedy}")]
    Setting { name: &'static str, value: String, remedy: &'static str },
    #[error("the {kind} model has no setting `{name}`; leave it out, or choose another kind of model")]
    UnusedSetting { kind: Kind, name: &'static str },
    #[error("the {kind} model does not offer {what}; choose {instead}")]
    Unsupported { kind: Kind, what: &'static str, instead: &'static str },
    #[error(
        "this job needs about {needed} of memory, and {allowed} is allowed; raise `max_memory`, or use the lifted model at a lower `effort`"
    )]
    Memory { needed: Memory, allowed: Memory },
    #[error("case {case:?} has values too extreme for the model to score; check its units against the training cases")]
    Overflow { case: String },
    #[error("the name {name:?} holds a zero byte, which would end it on a device; rename it and fit again")]
    ZeroInName { name: String },
    #[error("no model of these cases fits in a `max_size` of {max_size}; the least that one can is {least}")]
    TooSmall { max_size: crate::Size, least: crate::Size },
    #[error("{folder:?} is neither a new or empty folder nor an earlier export of this form; name another")]
    FolderInUse { folder: std::path::PathBuf },
    #[error("cannot make the folder {folder:?}: {cause}")]
    Folder { folder: std::path::PathBuf, cause: String },

    #[error(
        "the model was trained on {count} of these cases, first {case:?}, which would void the guarantee; \
         use cases that the fit never saw"
    )]
    Seen { count: usize, case: String },
    #[error(
        "case {case:?} shares rows with a recording that the model was trained on, which would void the guarantee; \
         use recordings that the fit never saw"
    )]
    SeenRows { case: String },
    #[error(
        "the model was trained on the group {group:?}, which would void the guarantee; use groups that the fit never \
         saw, or rename this one if it is another of the same name"
    )]
    SeenGroup { group: String },
    #[error(
        "the model was trained on groups of cases, so a guarantee must count groups too; name their column with `group`, \
         as for the fit"
    )]
    NoGroups,
    #[error(
        "these cases are all from one {unit}, so they are not independent evidence; give several, with `group` if it applies"
    )]
    OneSource { unit: &'static str },
    #[error(
        "a coverage of {coverage} needs at least {needed} calibration {unit}s whose labels the model knows, and there are \
         {found} in all; give more, or lower it"
    )]
    FewCases { coverage: f64, needed: usize, found: usize, unit: String },
    #[error(
        "a coverage of {coverage} needs the errors of at least {needed} independent cases, and the fit's {units} held-out \
         {unit} are worth {worth}; ask for a `coverage` of at most {highest}, or fit on more {unit}"
    )]
    FewHeldOut { coverage: f64, needed: usize, worth: usize, units: usize, unit: &'static str, highest: f64 },
    #[error(
        "the model has no held-out errors to size sets or intervals by, as {reason}; fit it again, or calibrate it on other cases"
    )]
    NoHeldOutErrors { reason: String },
    #[error("nothing can be held out honestly, as {reason}")]
    NothingToHoldOut { reason: String },
    #[error("fold {fold}: {cause}")]
    Fold { fold: usize, cause: Box<Error> },
    #[error("the model was not trained on windows of recordings; give their length as `window`")]
    NoWindow,
    #[error(
        "no recording is as long as a window of {window} without an outage; give longer ones, or if their times \
         are in another unit than the model's, pass the factor that converts them as `time_scale`"
    )]
    ShortRecordings { window: Extent },
    #[error("the rows have no times, so it is not known how many make {duration}; give `window` and `stride` in rows")]
    NoTimes { duration: Extent },
    #[error("case {case:?} has no full window yet; push more rows first")]
    NotFull { case: String },
    #[error("case {case:?} has no rows yet; push one first")]
    NoRows { case: String },
    #[error("case {case:?}: the row is earlier than the one before it; send each case's rows in time order")]
    OutOfOrder { case: String },
    #[error("case {case:?}: {value} is not a usable time or value; use a finite number, or NaN for a gap in a value")]
    RowValue { case: String, value: f64 },

    #[error("not a pathlearn model file, or damaged at its start; give a file that pathlearn saved")]
    NotAModel,
    #[error("the model file is damaged ({reason}); copy it again from its source, or fit the model again")]
    Damaged { reason: String },
    #[error(
        "the model file has the newer format version {found}, and this release reads up to {known}; upgrade pathlearn"
    )]
    Newer { found: u64, known: u64 },
    #[error("the {what} is larger than the limit of {} MiB; fit a smaller model", limit >> 20)]
    TooLarge { what: &'static str, limit: usize },
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: Box<Error> },

    #[error(transparent)]
    Io(#[from] io::Error),
    #[cfg(feature = "path-io")]
    #[error(transparent)]
    Data(#[from] path_io::Error),
    #[error(transparent)]
    Paths(#[from] paths::Error),
    #[error(transparent)]
    Fitting(#[from] fitting::Error),
    #[error(transparent)]
    Lift(lift::Error),
    #[error(transparent)]
    Fmlp(#[from] fmlp::Error),
    #[error(transparent)]
    Network(#[from] linsde::Error),
    #[error(transparent)]
    Classifier(#[from] classifier::Error),
    #[error(transparent)]
    Theory(#[from] learning_theory::Error),
}

impl From<lift::Error> for Error {
    fn from(error: lift::Error) -> Self {
        match error {
            lift::Error::Paths(error) => Self::Paths(error),
            error => Self::Lift(error),
        }
    }
}

impl Error {
    /// The kind of the operating system's error, if one was the cause.
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        match self {
            Self::Io(error) => Some(error.kind()),
            Self::Paths(paths::Error::Unavailable { kind, .. }) => Some(*kind),
            #[cfg(feature = "path-io")]
            Self::Data(error) => error.io_kind(),
            Self::File { cause, .. } => cause.io_kind(),
            _ => None,
        }
    }

    /// Whether a stream refused one row for it, and can go on with the next.
    pub fn is_of_one_row(&self) -> bool {
        matches!(self, Self::OutOfOrder { .. } | Self::RowValue { .. } | Self::CovariateValue { .. })
    }

    /// Whether a case had values that the model cannot score.
    pub(crate) fn is_of_extreme_values(&self) -> bool {
        matches!(self, Self::Overflow { .. } | Self::Paths(paths::Error::Extreme { .. }))
    }

    pub(crate) fn setting(name: &'static str, value: impl ToString, remedy: &'static str) -> Self {
        Self::Setting { name, value: value.to_string(), remedy }
    }

    pub(crate) fn in_target(self, name: &str) -> Self {
        Self::InTarget { name: name.into(), cause: Box::new(self) }
    }

    pub(crate) fn damaged(reason: impl ToString) -> Self {
        Self::Damaged { reason: reason.to_string() }
    }

    pub(crate) fn check_count(what: &'static str, expected: usize, found: usize) -> Result<(), Self> {
        if expected == found { Ok(()) } else { Err(Self::Count { what, expected, found }) }
    }

    pub(crate) fn check_distinct(what: &'static str, names: &[String]) -> Result<(), Self> {
        let mut known = std::collections::HashSet::new();
        let repeated = names.iter().find(|name| !known.insert(*name));
        repeated.map_or(Ok(()), |name| Err(Self::Repeated { what, name: name.clone() }))
    }
}

/// The first few names, quoted, for a message.
pub fn listing(names: impl IntoIterator<Item: AsRef<str>>) -> String {
    let mut names = names.into_iter();
    let first: Vec<String> = names.by_ref().take(8).map(|name| format!("{:?}", name.as_ref())).collect();
    match names.count() {
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}
