//! The settings of a fit, as a model file records them.
//!
//! They say how the model was made, and play no part in applying it. So they are not checked at load: a range that a
//! later release narrows must not shut out old files.

use serde::{Deserialize, Serialize};

use crate::{Kind, Settings, Size};

#[derive(Serialize, Deserialize)]
pub(super) struct Stored(#[serde(with = "StoredSettings")] pub Settings);

/// The names in the file. A field of [`Settings`] that is added here needs a default.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Settings")]
struct StoredSettings {
    kind: Kind,
    seed: u64,
    balanced: bool,
    class_weights: Vec<(String, f64)>,
    effort: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    max_size: Option<Size>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    reject: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    coverage: Option<f64>,
    noise: Option<f64>,
    units: Option<usize>,
    penalty: Option<f64>,
    elapsed_time: bool,
    horizon: Option<f64>,
    input_bound: Option<f64>,
    bias_bound: Option<f64>,
    reservoir: bool,
    pac_bayes: Option<f64>,
    spread: Vec<f64>,
    centre: Vec<f64>,
    basis: Option<String>,
    components: Option<usize>,
}
