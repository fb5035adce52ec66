//! An [`Evaluation`] as JSON. `docs/command.md` lists its keys.

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::{Evaluation, TargetResults, ValueResults};

impl Serialize for Evaluation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut entries: Vec<(&str, Value)> = vec![("cases", self.cases().into())];
        let figures = self.figures().into_iter().chain(self.coverage_figures());
        entries.extend(figures.map(|(name, figure)| (name, figure.into())));
        if let Self::Values(ValueResults { predicted, covered: Some(covered), .. }) = self {
            entries.push(("coverage_by_third", covered.by_third(predicted).into()));
        }
        if let Self::Classes(results) = self {
            let (confusion, classes) = (results.confusion(), 0..results.labels().len());
            let of_class = |class: usize| {
                json!({
                    "label": results.labels()[class],
                    "cases": confusion.support(class),
                    "precision": confusion.precision(class),
                    "recall": confusion.recall(class),
                    "f1": confusion.f1(class),
                })
            };
            entries.push(("classes", classes.clone().map(of_class).collect()));
            entries.push(("confusion", classes.map(|class| confusion.row(class)).collect()));
            entries.push(("unknown_labels", results.unknown_labels().into()));
        }
        if let Self::Several(results) = self {
            let of_target = |own: &TargetResults| {
                let mut figures = json!(own.evaluation);
                figures["name"] = json!(own.name);
                figures
            };
            entries.push(("targets", results.targets.iter().map(of_target).collect()));
        }
        serializer.collect_map(entries)
    }
}
