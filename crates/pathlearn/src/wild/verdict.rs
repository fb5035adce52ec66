//! Turns a survey into the screen of a fit, and names what that catches.

use std::fmt;

use paths::{ChunkSize, Cut, Store};
use serde::{Deserialize, Serialize};

use super::screen::Screen;
use super::survey::Survey;
use super::values::Judge;
use crate::{Cases, Channels, Error, Target};

/// A case is examined for a wild stamp if it lasts this many times as long as the others.
const LONE_DURATION: f64 = 4.0;
/// With fewer cases, that none has the like of a value says little.
const FEWEST_CASES: usize = 10;

/// A value or a stamp that a fit left out, as it was far from all others.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wild {
    /// The position of its case among the training cases.
    pub case: usize,
    /// The id of that case.
    pub id: String,
    /// The channel of a value, or `None` for a stamp.
    pub channel: Option<String>,
    /// The value or the stamp.
    pub value: f64,
}

impl fmt::Display for Wild {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { id, channel, value, .. } = self;
        let value = if value.abs() < 1e15 { value.to_string() } else { format!("{value:e}") };
        match channel {
            Some(channel) => write!(out, "case {id:?}: the value {value} in {channel:?}")?,
            None => write!(out, "case {id:?}: the stamp {value}")?,
        }
        out.write_str(" is far from all others, and the fit left it out")
    }
}

/// The screen for the cases in `store`, which are those of `cases` at the positions `taking_part`, and what it catches.
pub(crate) fn find(
    survey: &Survey,
    store: &dyn Store,
    cases: Cases<'_>,
    target: &Target,
    taking_part: &[usize],
) -> Result<(Screen, Vec<Wild>), Error> {
    Error::check_count("surveyed cases", store.cases(), survey.cases)?;
    Error::check_count("surveyed channels", store.channels(), survey.channels.len())?;
    let names = Channels::new(store.channels(), cases.channels)?;
    let copies = if survey.cases < FEWEST_CASES { 0 } else { cases.cuts.map_or(1, most_overlapping) };
    let (mut screen, mut found) = (Screen::default(), Vec::new());
    let mut report = |at: usize, channel: Option<String>, value: f64| {
        found.push(Wild { case: taking_part[at], id: cases.id(taking_part[at]), channel, value });
    };
    let judge = Judge { store, copies, stands_out: &|at| stands_out(target, taking_part[at]) };
    for (channel, rankings) in survey.channels.iter().enumerate() {
        let Some((rule, suspects)) = judge.rule(channel, rankings)? else { continue };
        for chunk in store.chunks(&suspects, ChunkSize::FIT) {
            for (path, &at) in store.load(chunk)?.iter().zip(chunk) {
                let first = rule.caught(path.channel(channel).values).next();
                first.into_iter().for_each(|value| report(at, Some(names.name(channel).into()), value));
            }
        }
        screen.rules.push((channel, rule));
    }
    let (long, longest_step) = overlong(survey);
    screen.longest_step = longest_step;
    for at in long {
        let paths = store.load(&[at])?;
        let path = paths.get(0);
        if let Some(span) = screen.kept_span(path) {
            report(
                at,
                None,
                path.start() + if *span.start() > path.duration() - span.end() { 0.0 } else { path.duration() },
            );
        }
    }
    found.sort_by_key(|wild| wild.case);
    found.dedup();
    Ok((screen, found))
}

/// The most windows that hold any one row.
fn most_overlapping(cuts: &[Cut]) -> usize {
    let neighbours = cuts.windows(2).filter(|pair| pair[0].recording == pair[1].recording);
    let overlapping = |pair: &[Cut]| pair[0].rows.div_ceil(pair[0].first_row.abs_diff(pair[1].first_row).max(1));
    neighbours.map(overlapping).max().unwrap_or(1)
}

/// Whether a case alone has its class, or the highest or the lowest value.
fn stands_out(target: &Target, case: usize) -> bool {
    match target {
        Target::Classes { indices, .. } => indices.iter().filter(|&&class| class == indices[case]).count() == 1,
        Target::Normal { .. } => false,
        Target::Several(columns) => columns
            .iter()
            .any(|column| column.cases.binary_search(&case).is_ok_and(|place| stands_out(&column.target, place))),
        Target::Values(values) => [f64::ge, f64::le]
            .iter()
            .any(|reaches| values.iter().filter(|value| reaches(value, &values[case])).count() == 1),
    }
}

/// The few cases that last far longer than all others, and a step that none of those others could have.
fn overlong(survey: &Survey) -> (Vec<usize>, Option<f64>) {
    let places = &survey.durations.0;
    let divides = |&at: &usize| {
        let is_few = places[..at].iter().map(|place| place.count).sum::<usize>() <= survey.cases / FEWEST_CASES;
        is_few && places[at].value > 0.0 && places[at - 1].value > LONE_DURATION * places[at].value
    };
    match (1..places.len()).rfind(divides) {
        Some(at) => (places[..at].iter().flat_map(|place| place.cases.clone()).collect(), Some(places[at].value)),
        None => (Vec::new(), None),
    }
}
