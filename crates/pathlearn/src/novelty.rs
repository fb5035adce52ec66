//! What only a novelty detector says: which cases are novel.

use pathlearn_runtime::familiarity::UNFAMILIAR;

use crate::kinds::Fitted;
use crate::{Error, Model};

/// What a detector calls a case. A timeline's classes are places in this.
pub const NORMAL_AND_NOVEL: [&str; 2] = ["normal", "novel"];

impl Model {
    /// For a novelty detector, the familiarity below which a case is novel.
    pub fn novel_below(&self) -> Option<f64> {
        self.normal_labels().map(|_| self.settings.reject.unwrap_or(UNFAMILIAR))
    }

    /// For a novelty detector, the labels of its training cases. There are none if they were not labelled.
    pub fn normal_labels(&self) -> Option<&[String]> {
        if let Fitted::Novelty(novelty) = &self.fitted { Some(&novelty.normal) } else { None }
    }

    /// The labels of a timeline's segments: the classes, or [`NORMAL_AND_NOVEL`]. A regressor has none.
    pub fn segment_labels(&self) -> Option<Vec<String>> {
        let of_detector = self.normal_labels().map(|_| NORMAL_AND_NOVEL.map(String::from).into());
        of_detector.or_else(|| self.classes().map(<[String]>::to_vec))
    }

    /// Fails for a novelty detector, which does not offer `what`.
    pub(crate) fn refuse_detector(&self, what: &'static str) -> Result<(), Error> {
        if self.normal_labels().is_some() { Err(Error::NotForNovelty { what }) } else { Ok(()) }
    }
}
