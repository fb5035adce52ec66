//! A novelty detector's answers beside the truth.

use fitting::metrics::{auc, mean};

/// The novelty of each case, and whether it was in truth normal.
#[derive(Clone, Debug)]
pub struct Detections {
    /// Whether each case is normal.
    pub is_normal: Vec<bool>,
    /// The novelty of each.
    pub novelty: Vec<f64>,
    /// The novelty above which the detector calls a case novel.
    pub limit: f64,
}

impl Detections {
    /// No cases yet, for a detector that calls a case novel below this familiarity.
    pub(crate) fn at_level(level: f64) -> Self {
        Self { is_normal: Vec::new(), novelty: Vec::new(), limit: pathlearn_runtime::novelty_at(level) }
    }

    /// The AUC, the share of novel cases that were called so, and that of normal ones.
    pub(crate) fn figures(&self) -> Vec<(&'static str, f64)> {
        let called_novel = |normal: bool| {
            let cases = self.novelty.iter().zip(&self.is_normal).filter(|(_, is_normal)| **is_normal == normal);
            mean(cases.map(|(&novelty, _)| f64::from(novelty > self.limit)))
        };
        let is_novel = Vec::from_iter(self.is_normal.iter().map(|is_normal| !is_normal));
        vec![
            ("auc", auc(&is_novel, &self.novelty)),
            ("detection_rate", called_novel(false)),
            ("false_alarm_rate", called_novel(true)),
        ]
    }
}
