//! A model as C source.

use pathlearn_runtime::blob::Shape;
use pathlearn_runtime::stream::{Options, Stream};
use pathlearn_runtime::{Blob, Memory, Parts};

/// The example takes cases of this many times the typical rows, and of `LEAST_ROWS` at least.
const LONGER: usize = 4;
const LEAST_ROWS: usize = 1024;

/// The name and the text of each file that depends on the model. `bytes` are those of the `blob`.
pub(super) fn model_files(blob: &Blob<'_>, bytes: &[u8]) -> Vec<(&'static str, String)> {
    let has_window = blob.expectations.is_some_and(|expects| expects.windowing.is_some());
    let example = if has_window { "samples.c" } else { "cases.c" };
    let parts = match blob.parts() {
        Parts::Lean => "lean",
        Parts::Medium => "medium",
        Parts::Full => "full",
    };
    let settings = format!("# Written by pathlearn export.\nEXAMPLE = {example}\nPARTS = {parts}\n");
    vec![("model.h", header(blob, has_window)), ("model.c", array(bytes)), ("model.mk", settings)]
}

fn header(blob: &Blob<'_>, has_window: bool) -> String {
    let (size, channels, covariates) = (blob.size(), blob.channels(), blob.lift().covariates.len());
    let rows = blob.expectations.map_or(blob.lift().first.grid.cells, |expects| expects.usual_rows().round() as usize);
    let most_rows = LEAST_ROWS.max(LONGER * rows);
    let has_label = blob.segment_labels().is_some();
    let for_case = |rows, is_any| {
        Memory::size_of::<f64>(blob.outputs()) + blob.memory(Shape { rows, has_times: is_any, has_gaps: is_any })
    };
    let (for_plain, for_any) = (for_case(rows, false), for_case(most_rows, true));
    let mut text = format!(
        "\
// Written by pathlearn export.

#ifndef MODEL_H
#define MODEL_H

#define MODEL_SIZE {size}
#define MODEL_CHANNELS {channels}
#define MODEL_COVARIATES {covariates}
#define MODEL_HAS_WINDOW {}
// Whether it has a single label, which a stream can smooth.
#define MODEL_HAS_LABEL {}

// About the most rows in a training case, and the bytes of memory for so many without times or gaps.
#define MODEL_TYPICAL_ROWS {rows}
#define MODEL_MEMORY {for_plain}
// The bytes for any case of up to so many rows. pathlearn_memory gives those for other shapes.
#define MODEL_MOST_ROWS {most_rows}
#define MODEL_MEMORY_FOR_ANY {for_any}
",
        u8::from(has_window),
        u8::from(has_label),
    );
    if has_window {
        let for_stream = |has_times, has_gaps| {
            let options = Options { changes: has_label, has_times, has_gaps, ..Options::default() };
            Stream::memory(blob, &options).unwrap_or(0)
        };
        let (for_plain, for_any) = (for_stream(false, false), for_stream(true, true).max(for_stream(false, true)));
        text += &format!(
            "\
// The bytes for a stream by the model's window: of samples without times or gaps, and of any.
#define MODEL_STREAM_MEMORY {for_plain}
#define MODEL_STREAM_MEMORY_FOR_ANY {for_any}
"
        );
    }
    text + "
#ifdef __cplusplus
extern \"C\" {
#endif
extern const void *const model_blob;
#ifdef __cplusplus
}
#endif

#endif
"
}

fn array(bytes: &[u8]) -> String {
    let line = |bytes: &[u8]| format!("    {}\n", String::from_iter(bytes.iter().map(|byte| format!("{byte},"))));
    let lines = String::from_iter(bytes.chunks(28).map(line));
    format!(
        "\
// Written by pathlearn export.

#include \"model.h\"

// The union aligns the bytes, and `const` keeps them in flash.
static const union {{
    unsigned char bytes[MODEL_SIZE];
    double aligned;
}} blob = {{{{
{lines}}}}};

const void *const model_blob = blob.bytes;
"
    )
}
