//! The two data sets of section 5 of the RNN paper. Neither is scaled.

use std::f64::consts::TAU;

use anyhow::{Context, Result};
use faer::Mat;
use fitting::Seed;
use fitting::linalg::product;
use path_io::ReadOptions;
use paths::{Paths, PathsBuilder};
use rand::RngExt;

/// The cosines of frequency 0 to 6, and the sines of frequency 1 to 6.
const COSINES: usize = 7;
const WAVES: usize = 13;
const CHANNELS: usize = 5;
const POINTS: usize = 200;

/// All 640 recordings of Japanese Vowels, the training file first, and whether speaker 1 or speaker 2 made each.
pub fn vowels() -> Result<(Paths<'static>, Vec<Option<bool>>)> {
    let (mut builder, mut first_speaker) = (PathsBuilder::new(12), Vec::new());
    for part in ["TRAIN", "TEST"] {
        let file = xtask::root().join(format!("tests/data/JapaneseVowels_{part}.ts.gz"));
        let data = path_io::read(file, &ReadOptions::default())?;
        data.paths.iter().try_for_each(|path| builder.push(path))?;
        let speakers = data.targets.labels().context("the vowels have no labels")?;
        first_speaker.extend(speakers.iter().map(|name| ["1", "2"].contains(&name.as_str()).then_some(name == "1")));
    }
    Ok((builder.finish(), first_speaker))
}

/// The paper's task: the recordings of speakers 1 and 2, and whether speaker 1 made each.
pub fn two_speakers() -> Result<(Paths<'static>, Vec<bool>)> {
    let (all, speakers) = vowels()?;
    let (cases, first): (Vec<_>, _) = speakers.iter().enumerate().filter_map(|(at, &first)| Some((at, first?))).unzip();
    Ok((all.select(cases).into_owned(), first))
}

/// Trigonometric polynomials over one period, from `coefficient(case, wave, channel)`. The cosines come first.
pub fn polynomials(cases: usize, mut coefficient: impl FnMut(usize, usize, usize) -> f64) -> Result<Paths<'static>> {
    let wave = |point: usize, wave: usize| {
        let time = TAU * point as f64 / (POINTS - 1) as f64;
        if wave < COSINES { (wave as f64 * time).cos() } else { ((wave + 1 - COSINES) as f64 * time).sin() }
    };
    let coefficients =
        Mat::from_fn(WAVES, cases * CHANNELS, |wave, at| coefficient(at / CHANNELS, wave, at % CHANNELS));
    let values = product(Mat::from_fn(POINTS, WAVES, wave).as_ref(), coefficients.as_ref());
    let values: Vec<f64> = values.col_iter().flat_map(|column| column.iter().copied()).collect();
    Ok(Paths::regular(values, CHANNELS, POINTS)?)
}

/// One polynomial for each label, with the paper's law of coefficients.
pub fn draw_polynomials(positive: &[bool], seed: Seed) -> Result<Paths<'static>> {
    let mut rng = seed.rng();
    polynomials(positive.len(), |case, wave, _| {
        rng.random_range(-0.2..1.0) * if positive[case] == (wave < COSINES) { 1.0 } else { -1.0 }
    })
}
