//! The error of each group, recording or stretch.

use maud::{Markup, html};
use pathlearn::fitting::metrics::quantile;
use pathlearn::{Appraisal, GroupResult, Unit};

use super::markup::{bar, long_table, text};
use crate::words::{figure, percent};

pub(super) fn section(unit: Unit, Appraisal { groups, .. }: &Appraisal) -> Markup {
    let are_values = groups[0].bias.is_some();
    let (spell, measure): (fn(f64) -> String, _) =
        if are_values { (figure, "RMSE") } else { (percent, "share of wrong answers") };
    let errors = Vec::from_iter(groups.iter().map(|group| group.error));
    let [best, median, worst] = [0.0, 0.5, 1.0].map(|level| spell(quantile(&errors, level)));
    let row = |GroupResult { name, cases, error, bias }: &GroupResult| {
        html! {
            th scope="row" { (text(name)) } td { (cases) }
            @if let Some(bias) = bias { td { (figure(*bias)) } }
            td { (spell(*error)) } (bar(error / groups[0].error))
        }
    };
    let header: &[&str] =
        if are_values { &["Worst first", "Cases", "Bias", "RMSE", ""] } else { &["Worst first", "Cases", "Wrong", ""] };
    html! {
        p {
            "The " (measure) " runs from " (best) " to " (worst) " over the " (groups.len()) " " (unit.plural())
            ", with a median of " (median) "."
            @if are_values { " The bias is the mean of the predictions less the truth." }
        }
        (long_table(header, groups.iter().map(row)))
    }
}
