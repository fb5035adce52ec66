//! Results for people to read, or as JSON.

use std::io::{self, Write};

use pathlearn::path_io::{Spelling, escape};
use pathlearn::{AxisKind, Evaluation, Expectations, Model, Span, TargetResults, ValueResults};
pub(crate) use pathlearn_report::words::{brief, number};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::console::printable;

/// The most classes whose confusion matrix is printed whole. Past it, the commonest confusions are listed.
const WIDEST_MATRIX: usize = 20;

/// Named values in a fixed order: aligned lines as text, and an object as JSON.
#[derive(Default)]
pub(crate) struct Facts(Vec<(String, Value)>);

impl Facts {
    pub fn with(mut self, name: impl Into<String>, value: impl Serialize) -> Self {
        self.0.push((name.into(), json!(value)));
        self
    }

    /// Adds each field of a struct or map, in the order of their names.
    pub fn with_fields(mut self, fields: impl Serialize) -> Self {
        self.0.extend(json!(fields).as_object().cloned().unwrap_or_default());
        self
    }

    /// As in "rows 20, rows right 0.95".
    pub fn in_a_line(&self) -> String {
        let stated = self.0.iter().filter(|(_, value)| !value.is_null());
        Vec::from_iter(stated.map(|(name, value)| format!("{} {}", name.replace('_', " "), words(value)))).join(", ")
    }

    pub fn print(&self) -> io::Result<()> {
        let stated = self.0.iter().filter(|(_, value)| !value.is_null() && *value != json!([]));
        print_table(stated.map(|(name, value)| vec![name.replace('_', " "), words(value)]).collect(), 2)
    }
}

impl Serialize for Facts {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

pub(crate) fn print_json(value: &impl Serialize) -> io::Result<()> {
    writeln!(io::stdout(), "{}", serde_json::to_string(value)?)
}

/// Aligned columns, of which the first `left` are set to the left and the others to the right.
pub(crate) fn print_table(rows: Vec<Vec<String>>, left: usize) -> io::Result<()> {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
    let mut out = io::BufWriter::new(io::stdout());
    for row in &rows {
        let cell = |(column, (text, width)): (usize, (&String, &usize))| {
            let padding = " ".repeat(width - text.chars().count());
            if column < left { format!("{text}{padding}") } else { format!("{padding}{text}") }
        };
        writeln!(out, "{}", row.iter().zip(&widths).enumerate().map(cell).collect::<Vec<_>>().join("  ").trim_end())?;
    }
    out.flush()
}

/// As [`print_table`], after an empty line.
pub(crate) fn print_section(
    header: &[&str],
    rows: impl IntoIterator<Item = Vec<String>>,
    left: usize,
) -> io::Result<()> {
    writeln!(io::stdout())?;
    print_table([header.iter().map(|name| name.to_string()).collect()].into_iter().chain(rows).collect(), left)
}

/// A user's text, safe in a terminal and when pasted into a spreadsheet.
pub(crate) fn text(text: &str) -> String {
    printable(&escape(text))
}

/// How places on an explanation's axis are written: as the file writes its dates, if they are dates.
pub(crate) fn spelling(span: Span, of_file: &Spelling) -> Spelling {
    if span.kind == AxisKind::Dates { of_file.clone() } else { Spelling::Number }
}

/// A place on an axis in JSON: a number, or a date as text.
pub(crate) fn place(place: f64, spelling: &Spelling) -> Value {
    if *spelling == Spelling::Number { place.into() } else { spelling.write_time(place).into() }
}

fn words(value: &Value) -> String {
    match value {
        Value::String(string) => text(string),
        Value::Number(float) if float.is_f64() => brief(float.as_f64().unwrap_or(f64::NAN)),
        Value::Bool(truth) => if *truth { "yes" } else { "no" }.into(),
        Value::Array(items) => {
            let more = if items.len() > 12 { format!(" and {} more", items.len() - 12) } else { String::new() };
            items.iter().take(12).map(words).collect::<Vec<_>>().join(", ") + &more
        }
        Value::Object(fields) => fields
            .iter()
            .map(|(name, value)| format!("{} {}", name.replace('_', " "), words(value)))
            .collect::<Vec<_>>()
            .join(", "),
        other => other.to_string(),
    }
}

/// What a model is, and how its fit went.
pub(crate) fn model(model: &Model) -> Facts {
    let (settings, report, channels) = (model.settings(), model.report(), model.channels());
    let mut wild_cases = Vec::from_iter(report.wild.iter().map(|wild| &wild.id));
    wild_cases.dedup();
    Facts::default()
        .with("model", settings.kind)
        .with("task", model.task().to_string())
        .with("settings", settings.chosen())
        .with("training_cases", report.cases)
        .with("channels", channels.count())
        .with("channel_names", channels.names())
        .with_fields((!model.covariates().is_empty()).then(|| covariates(model)))
        .with_fields(model.group_column().map(|column| json!({ "group_column": column })))
        .with("classes", model.classes())
        .with_fields(model.target_names().map(|names| json!({ "targets": names })))
        .with_fields(
            model.normal_labels().map(|labels| json!({ "normal_labels": labels, "novel_below": model.novel_below() })),
        )
        .with("expects", model.expectations().map(expectations))
        .with_fields(&report.figures)
        .with(
            "guarantee",
            model
                .usual_conformal()
                .map(|conformal| conformal[0].guarantee().to_string())
                .filter(|_| settings.coverage.is_some()),
        )
        .with("wild_values_in", wild_cases)
        .with("likely_mislabelled", Vec::from_iter(report.suspects.iter().map(|suspect| &suspect.id)))
}

/// The names of a model's covariates, and the levels of those that have them.
fn covariates(model: &Model) -> Facts {
    let names = Vec::from_iter(model.covariates().iter().map(|covariate| &covariate.name));
    let with_levels = model.covariates().iter().filter_map(|it| Some((&it.name, it.levels.as_ref()?)));
    let add = |facts: Facts, (name, levels)| facts.with(format!("levels_of_{name}"), levels);
    with_levels.fold(Facts::default().with("covariates", names), add)
}

/// How the training cases were made, without what is not known of them.
fn expectations(expects: &Expectations) -> Facts {
    let (axis, durations) = (expects.axis(), expects.axis().is_none().then_some(expects.durations));
    let mut facts = Facts::default()
        .with("window", expects.windowing.map(|cut| cut.window.to_string()))
        .with("stride", expects.windowing.map(|cut| cut.stride.to_string()))
        .with("background", &expects.background)
        .with("stamps", expects.has_stamps)
        .with("seconds_in_time_unit", expects.time_unit)
        .with("spacing", expects.spacing.filter(|_| expects.has_stamps))
        .with("duration_from", durations.map(|durations| durations.least))
        .with("duration_to", durations.map(|durations| durations.greatest))
        .with("axis_from", axis.map(|axis| axis.least))
        .with("axis_to", axis.map(|axis| axis.greatest));
    facts.0.retain(|(_, value)| !value.is_null());
    facts
}

/// The number of cases and the overall figures, each under `prefix` and its name.
pub(crate) fn with_figures(facts: Facts, prefix: &str, evaluation: &Evaluation) -> Facts {
    let facts = facts.with(format!("{prefix}cases"), evaluation.cases());
    let figures = evaluation.figures().into_iter().chain(evaluation.coverage_figures());
    let facts = figures.fold(facts, |facts, (name, figure)| facts.with(format!("{prefix}{name}"), number(figure)));
    let Evaluation::Values(ValueResults { predicted, covered: Some(covered), .. }) = evaluation else { return facts };
    facts
        .with(format!("{prefix}coverage_by_third"), Vec::from_iter(covered.by_third(predicted).into_iter().map(number)))
}

/// The figures of each of several targets, a row each.
pub(crate) fn print_targets(evaluation: &Evaluation) -> io::Result<()> {
    let Evaluation::Several(results) = evaluation else { return Ok(()) };
    let figures_of = |target: &TargetResults| {
        let figures = target.evaluation.figures().into_iter().chain(target.evaluation.coverage_figures());
        Vec::from_iter(figures.filter(|(name, _)| *name != "coverage_level"))
    };
    let each = Vec::from_iter(results.targets.iter().map(figures_of));
    let names = Vec::from_iter(each.iter().max_by_key(|figures| figures.len()).into_iter().flatten().map(|it| it.0));
    let row = |(target, figures): (&TargetResults, &Vec<(&str, f64)>)| {
        let cell = |name: &&str| number(figures.iter().find(|figure| figure.0 == *name).map_or(f64::NAN, |it| it.1));
        [text(&target.name), target.cases.len().to_string()].into_iter().chain(names.iter().map(cell)).collect()
    };
    let titles = Vec::from_iter(names.iter().map(|name| name.replace('_', " ")));
    let header = Vec::from_iter(["target", "cases"].into_iter().chain(titles.iter().map(String::as_str)));
    print_section(&header, results.targets.iter().zip(&each).map(row), 1)
}

/// The figures of each class, and the confusion matrix; or those of each of several targets.
pub(crate) fn print_classes(evaluation: &Evaluation) -> io::Result<()> {
    let Evaluation::Classes(results) = evaluation else { return print_targets(evaluation) };
    let (labels, confusion) = (Vec::from_iter(results.labels().iter().map(|label| text(label))), results.confusion());
    let classes = 0..labels.len();
    let of_class = |class: usize| {
        let shares = [confusion.precision(class), confusion.recall(class), confusion.f1(class)];
        let shares = shares.map(|share| if share.is_nan() { number(share) } else { format!("{share:.4}") });
        [labels[class].clone(), confusion.support(class).to_string()].into_iter().chain(shares).collect()
    };
    print_section(&["class", "cases", "precision", "recall", "f1"], classes.clone().map(of_class), 1)?;

    if labels.len() <= WIDEST_MATRIX {
        let header: Vec<&str> = ["true \\ predicted"].into_iter().chain(labels.iter().map(String::as_str)).collect();
        let row =
            |class: usize| [labels[class].clone()].into_iter().chain(confusion.row(class).iter().map(usize::to_string));
        return print_section(&header, classes.map(|class| row(class).collect()), 1);
    }
    let pairs = classes.clone().flat_map(|truth| classes.clone().map(move |given| (truth, given)));
    let mut errors: Vec<_> =
        pairs.filter(|&(truth, given)| truth != given && confusion.row(truth)[given] > 0).collect();
    errors.sort_by_key(|&(truth, given)| std::cmp::Reverse(confusion.row(truth)[given]));
    let row = |&(truth, given): &(usize, usize)| {
        vec![labels[truth].clone(), labels[given].clone(), confusion.row(truth)[given].to_string()]
    };
    print_section(&["true", "most often taken for", "cases"], errors.iter().take(WIDEST_MATRIX).map(row), 2)
}
