//! Single cases, drawn over the range of the cases that they should have been like.

use maud::{Markup, PreEscaped, html};
use pathlearn::fitting::metrics::quantile;
use pathlearn::paths::Paths;
use pathlearn::{Appraisal, Error, Evaluation, NORMAL_AND_NOVEL, Shares, Span, Study};

use super::markup::{NARROW, list, note, printable, text};
use crate::figures::importance::leading_channels;
use crate::figures::ruler::{Ruler, plain_spelling};
use crate::plot::Figure;
use crate::words::{apart, figure, percent};

/// The most channels of a case that are drawn.
const CHANNELS: usize = 3;
/// The most cases that a band is made of, the fewest, and the points along it.
const BAND_CASES: usize = 100;
const FEWEST_BAND_CASES: usize = 3;
const BAND_POINTS: usize = 135;
/// A curve of at most so many observations has a dot at each.
const FEW_POINTS: usize = 40;

/// Some cases that another is compared with.
struct Company {
    name: &'static str,
    cases: Paths<'static>,
}

impl Company {
    fn new(study: &Study<'_>, name: &'static str, positions: impl Iterator<Item = usize>) -> Result<Self, Error> {
        Ok(Self { name, cases: study.sample(positions.collect(), BAND_CASES)? })
    }

    /// The range of the middle 80% of the cases in a channel, with each laid along the whole ruler.
    fn band(&self, ruler: &Ruler, channel: usize) -> Vec<(f64, f64, f64)> {
        let at = |point: usize| {
            let share = point as f64 / BAND_POINTS as f64;
            let values =
                Vec::from_iter(self.cases.iter().filter_map(|it| it.channel(channel).value_at(share * it.duration())));
            (values.len() >= FEWEST_BAND_CASES)
                .then(|| (ruler.at(share), quantile(&values, 0.1), quantile(&values, 0.9)))
        };
        (0..=BAND_POINTS).filter_map(at).collect()
    }
}

pub(super) fn worst(
    study: &Study<'_>,
    evaluation: &Evaluation,
    appraisal: &Appraisal,
    shares: Option<&Shares>,
) -> Result<Markup, Error> {
    let channels = channels(study, shares);
    let card_of = |&at: &usize| {
        // Places in the evaluation become positions among all cases. No case is in its own company.
        let company = |name, belongs: &dyn Fn(usize) -> bool| {
            let others = (0..appraisal.cases.len()).filter(|&other| other != at && belongs(other));
            Company::new(study, name, others.map(|other| appraisal.cases[other]))
        };
        let company = match evaluation {
            Evaluation::Classes(results) => {
                let (truth, predicted) = (results.truth(), results.prediction(at).0);
                let mut both = vec![company("true class", &|other| truth[other] == truth[at])?];
                if predicted != truth[at] {
                    both.push(company("predicted class", &|other| truth[other] == predicted)?);
                }
                both
            }
            Evaluation::Novelty(results) => vec![company("normal cases", &|other| results.is_normal[other])?],
            Evaluation::Values(_) | Evaluation::Several(_) => vec![company("all cases", &|_| true)?],
        };
        card(study, appraisal.cases[at], &answer(evaluation, at), &company, &channels)
    };
    let cards: Vec<Markup> = appraisal.worst.iter().map(card_of).collect::<Result<_, _>>()?;
    let which = match evaluation {
        Evaluation::Values(_) => "The largest errors",
        _ => "The errors that left the truth least chance, and then the closest calls",
    };
    let spread = if appraisal.groups.is_empty() {
        String::new()
    } else {
        format!(", from different {} where possible", study.unit.plural())
    };
    Ok(
        html! { (note(&format!("{which}{spread}. {}", legend(study, &channels)))) .cards { @for card in cards { (card) } } },
    )
}

pub(super) fn least_familiar(study: &Study<'_>) -> Result<Markup, Error> {
    let (oddities, cases) = (&study.oddities, study.cases.len());
    let usual = channels(study, study.importance.as_ref().map(|importance| &importance.shares));
    let company = match &study.evaluation {
        Evaluation::Novelty(results) => {
            Company::new(study, "normal cases", (0..cases).filter(|&it| results.is_normal[it]))
        }
        _ => Company::new(study, "all cases", 0..cases),
    };
    let company = [company?];
    let card_of = |oddity: &pathlearn::Oddity| {
        let caption = html! {
            "Familiarity " strong { (figure(oddity.familiarity)) }
            @if let Some(reason) = &oddity.reason { ": " (printable(reason)) } ". "
            (answer(&study.evaluation, oddity.case))
        };
        // The channel that is out of range comes first.
        let others = usual.iter().copied().filter(|&channel| Some(channel) != oddity.channel);
        let channels = Vec::from_iter(oddity.channel.into_iter().chain(others).take(CHANNELS));
        card(study, oddity.case, &caption, &company, &channels)
    };
    let cards: Vec<Markup> = oddities.least_familiar.iter().map(card_of).collect::<Result<_, _>>()?;
    Ok(html! {
        p {
            (oddities.unfamiliar.count) " of the " (cases) " cases (" (percent(oddities.unfamiliar.count as f64 / cases as f64))
            ") " (if oddities.unfamiliar.count == 1 { "has" } else { "have" }) " a familiarity below " (pathlearn::UNFAMILIAR)
            ". About 1% would if all were ordinary."
        }
        (note("A case's familiarity is the share of ordinary cases that are at least as unlike those of training. At most two of one group or recording are shown."))
        .cards { @for card in cards { (card) } }
    })
}

/// The channels that matter most.
fn channels(study: &Study<'_>, shares: Option<&Shares>) -> Vec<usize> {
    match study.importance.as_ref().zip(shares) {
        Some((importance, shares)) => leading_channels(importance, shares, CHANNELS),
        None => (0..study.channels.count().min(CHANNELS)).collect(),
    }
}

fn legend(study: &Study<'_>, channels: &[usize]) -> String {
    let band = "A band holds the middle 80% of other cases, laid over this one from start to end.";
    if channels.len() < study.channels.count() {
        format!("{band} The channels are those that matter most.")
    } else {
        band.into()
    }
}

/// The truth and the prediction of the case at one place in an evaluation.
fn answer(evaluation: &Evaluation, at: usize) -> Markup {
    let (truth, predicted, detail) = match evaluation {
        Evaluation::Classes(results) => {
            let (labels, (predicted, probability)) = (results.labels(), results.prediction(at));
            let detail = format!(" with a probability of {}", percent(probability));
            (labels[results.truth()[at]].clone(), labels[predicted].clone(), detail)
        }
        Evaluation::Values(results) => {
            let (truth, predicted) = apart(results.truth[at], results.predicted[at]);
            (truth, predicted, String::new())
        }
        Evaluation::Novelty(results) => {
            let (word, novelty) =
                (|is_novel: bool| NORMAL_AND_NOVEL[usize::from(is_novel)].into(), results.novelty[at]);
            (
                word(!results.is_normal[at]),
                word(novelty > results.limit),
                format!(" with a novelty of {}", figure(novelty)),
            )
        }
        Evaluation::Several(_) => return html! {},
    };
    html! { "Truth " strong { (text(&truth)) } ", predicted " strong { (text(&predicted)) } (detail) "." }
}

fn card(
    study: &Study<'_>,
    case: usize,
    caption: &Markup,
    company: &[Company],
    channels: &[usize],
) -> Result<Markup, Error> {
    let alone = study.sample(vec![case], 1)?;
    let path = alone.get(0);
    let span = Span::of(&[path], study.cases.timing, None);
    let ruler = Ruler::new(span, &plain_spelling(span));
    let panel = |&channel: &usize| {
        let name = if study.channels.count() > 1 { study.channels.name(channel) } else { "".into() };
        let panel = ruler.panel(&name, "", channels.last() == Some(&channel));
        let panel = company.iter().fold(panel, |panel, others| panel.band(others.name, others.band(&ruler, channel)));
        let curve = ruler.curve(path, channel);
        let dots = if curve.len() <= FEW_POINTS { curve.clone() } else { Vec::new() };
        panel.line("", curve).points("", dots)
    };
    let height = if channels.len() > 1 { 70.0 } else { 140.0 };
    let drawing = Figure::new("", channels.iter().map(panel)).columns(1).panel_size(NARROW, height);
    let covariate = |covariate: &pathlearn::paths::Covariate| {
        let value = covariate.values[case].to_string();
        html! { (text(&covariate.name)) " " @if value.is_empty() { "unknown" } @else { (text(&value)) } }
    };
    Ok(html! {
        figure.card {
            figcaption {
                h4 {
                    "Case " (text(&study.cases.id(case)))
                    @if let Some(groups) = study.cases.groups { span.group { ", group " (text(&groups[case])) } }
                }
                p { (caption) }
                @if !study.cases.covariates.is_empty() { p.note { (list(study.cases.covariates.iter().map(covariate))) } }
            }
            (PreEscaped(drawing.svg()))
        }
    })
}
