//! The spectra and the spectrogram against their definitions, and against signals whose lines are known.

use std::f64::consts::{PI, TAU};

use crate::fourier::add_power;
use crate::tests::noise;
use crate::*;

const GRID: Grid<'static> = Grid { cells: 16, duration: 1.0, centres: &[0.0], spreads: &[1.0] };

/// The corners of bands that each hold one frequency, from 1 cycle a frame on.
const fn each_frequency<const CORNERS: usize>() -> [u16; CORNERS] {
    let (mut corners, mut at) = ([0; CORNERS], 0);
    while at < CORNERS {
        corners[at] = at as u16;
        at += 1;
    }
    corners
}

const ANALYSER: Analyser<'static> = Analyser {
    channels: &[0],
    step: 1.0,
    column: Bands {
        corners: &[0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 18, 20, 23, 26, 29, 33, 37, 41, 46, 51, 55, 59, 64],
    },
    most_columns: 100,
    segment: Bands { corners: &each_frequency::<513>() },
    envelope: Bands { corners: &each_frequency::<129>() },
    envelope_block: 4,
};

fn hiss(samples: usize) -> Vec<f64> {
    (0..samples).map(|at| f64::from(noise(at))).collect()
}

fn with_case<T>(values: &[f64], step: f64, visit: impl FnOnce(Case<'_>) -> T) -> T {
    let channel = Channel { times: Times::Even { step }, values };
    visit(Case { duration: (values.len() - 1) as f64 * step, covariates: &[], channels: &[channel] })
}

/// The duration and the channels of a spectrogram.
fn spectrogram_of(analyser: &Analyser<'_>, values: &[f64]) -> (f64, Vec<Vec<f64>>) {
    let mut scratch = vec![0.0; spectrogram::room(analyser)];
    with_case(values, 1.0, |case| {
        spectrogram::with(analyser, &GRID, case, &mut scratch, |spectrogram, _| {
            (spectrogram.duration, spectrogram.channels.iter().map(|channel| channel.values.to_vec()).collect())
        })
    })
}

/// The spectrum, the tones and the rhythms.
fn spectra_of(values: &[f64], step: f64) -> [Vec<f32>; 3] {
    let bands = ANALYSER.segment.count();
    let (mut scratch, mut out) =
        (vec![0.0; spectra::room(&ANALYSER)], vec![0.0; 2 * bands + ANALYSER.envelope.count()]);
    with_case(values, step, |case| spectra::features(&ANALYSER, &GRID, case, &mut scratch, &mut out));
    [out[..bands].to_vec(), out[bands..2 * bands].to_vec(), out[2 * bands..].to_vec()]
}

/// In cycles a frame, for bands that each hold one frequency.
fn strongest(bands: &[f32]) -> usize {
    1 + (0..bands.len()).max_by(|&a, &b| bands[a].total_cmp(&bands[b])).unwrap()
}

/// The power at one frequency, by the sum that defines the Fourier transform.
fn plain_power(samples: &[f64], size: usize, cycles: usize) -> f64 {
    let count = samples.len() as f64;
    let mean = samples.iter().sum::<f64>() / count;
    let (mut real, mut imaginary, mut energy) = (0.0, 0.0, 0.0);
    for (at, sample) in samples.iter().enumerate() {
        let taper = (1.0 - ((2 * at + 1) as f64 / count - 1.0).powi(2)).powi(2);
        let angle = TAU * (at * cycles) as f64 / size as f64;
        real += (sample - mean) * taper * angle.cos();
        imaginary += (sample - mean) * taper * angle.sin();
        energy += taper * taper;
    }
    (real * real + imaginary * imaginary) / energy
}

#[test]
fn the_power_matches_the_fourier_sum_at_every_size() {
    for size in (MIN_FRAME.ilog2()..=MAX_FRAME.ilog2()).map(|power| 1 << power) {
        for filled in [size, size - 21] {
            let samples = Vec::from_iter(hiss(filled).iter().map(|sample| sample + 3.0));
            let mut frame = Vec::from_iter(samples.iter().map(|&sample| sample as f32));
            frame.resize(size, f32::NAN);
            let mut sums = vec![1.0; size / 2];
            add_power(&mut frame, filled, 2.0, &mut sums);
            for cycles in [0, 1, 7, size / 4, size / 2 - 1] {
                let plain = 1.0 + 2.0 * plain_power(&samples, size, cycles);
                assert!(
                    (f64::from(sums[cycles]) - plain).abs() < 1e-3,
                    "{size} {cycles}: {} and {plain}",
                    sums[cycles]
                );
            }
        }
    }
}

#[test]
fn frames_reach_both_ends_and_overlap_by_half() {
    let starts = |samples| {
        let frames = Frames::new(samples, 64);
        Vec::from_iter((0..frames.count).map(|frame| frames.start(frame)))
    };
    assert_eq!([starts(0), starts(64)], [[0], [0]]);
    assert_eq!([starts(128), starts(100)], [[0, 32, 64], [0, 18, 36]]);
}

#[test]
fn a_part_of_the_grid_is_that_part_of_the_whole() {
    let values = hiss(50);
    let stamps = Vec::from_iter((0..50).map(|at| f64::from(at * at + 30) / 50.0));
    for times in [Times::Even { step: 1.0 }, Times::Even { step: 0.5 }, Times::At(&stamps)] {
        let case = Case { duration: 49.0, covariates: &[], channels: &[Channel { times, values: &values }] };
        for cells in [17, 50, 131] {
            let (mut whole, mut part) = (vec![0.0; cells], [0.0; 3]);
            GRID.sample(case, 0, &mut whole);
            for (first, expected) in whole.windows(3).enumerate() {
                GRID.sample_part(case, 0, cells, first, &mut part);
                assert!(part.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-6), "{cells} cells from {first}");
            }
        }
    }
}

#[test]
fn the_spectrogram_matches_its_definition() {
    let values = Vec::from_iter(hiss(384).iter().zip(0..).map(|(noise, at)| noise + (f64::from(at) * 0.9).sin()));
    let band = |frame: usize, corners: &[u16; 3]| {
        let [start, peak, end] = corners.map(usize::from);
        let power = |cycles: usize| {
            let rising = (cycles - start) as f64 / (peak - start) as f64;
            let falling = (end - cycles) as f64 / (end - peak) as f64;
            rising.min(falling) * plain_power(&values[64 * frame..][..128], 128, cycles)
        };
        (start..end).map(power).sum::<f64>() / ((end - start) as f64 / 2.0)
    };
    let column = |frame| Vec::from_iter(ANALYSER.column.corners.array_windows().map(|corners| band(frame, corners)));
    let columns = Vec::from_iter((0..5).map(column));
    let loudest = columns.iter().flatten().copied().fold(0.0, f64::max);

    let (duration, channels) = spectrogram_of(&ANALYSER, &values);
    assert_eq!((duration, channels.len()), (4.0, COSINES));
    for (degree, channel) in channels.iter().enumerate() {
        for (fast, column) in channel.iter().zip(&columns) {
            let term = |(band, power): (usize, &f64)| {
                (power / loudest + 1e-5).ln() * (PI * degree as f64 * (band as f64 + 0.5) / 24.0).cos()
            };
            let plain = column.iter().enumerate().map(term).sum::<f64>() / 24.0;
            assert!((fast - plain).abs() < 1e-4, "degree {degree}: {fast} and {plain}");
        }
    }
}

#[test]
fn the_spectrogram_ignores_gain_and_silent_ends() {
    let clip = |before: usize, gain: f64, after: usize| {
        let burst = Vec::from_iter(hiss(640).iter().map(|sample| gain * sample));
        spectrogram_of(&ANALYSER, &[vec![0.0; 64 * before], burst, vec![0.0; 64 * after]].concat())
    };
    let ((duration, tight), (other_duration, loose)) = (clip(3, 1.0, 3), clip(40, 0.01, 9));
    assert_eq!((duration, other_duration), (12.0, 12.0));
    assert!(tight.concat().iter().zip(loose.concat()).all(|(a, b)| (a - b).abs() < 1e-3));
}

#[test]
fn a_very_long_case_keeps_its_pace_and_skips_nothing() {
    // 40 frames make 10 columns, and a click anywhere is the loudest thing in one of them.
    let analyser = Analyser { most_columns: 10, ..ANALYSER };
    for place in (100..2600).step_by(50) {
        let mut values = hiss(41 * 64);
        values[place] = 25.0;
        let (duration, channels) = spectrogram_of(&analyser, &values);
        assert_eq!((duration, channels[0].len()), (36.0, 10));
        let loudness = Vec::from_iter(channels[0].iter().map(|&level| level as f32));
        assert!((strongest(&loudness) - 1).abs_diff(place / 256) <= 1, "{place}");
    }
    assert_eq!(with_case(&[0.0, 1.0], 1e300, |case| analyser.samples(case)), 640);
}

#[test]
fn a_tone_is_found_at_its_frequency_at_any_rate() {
    for step in [1.0, 0.25, 2.0] {
        let tone = |(noise, at): (f64, i32)| 0.01 * noise + 3.0 * (TAU * 50.0 * f64::from(at) * step / 1024.0).sin();
        let [spectrum, tones, _] = spectra_of(&Vec::from_iter(hiss(9001).into_iter().zip(0..).map(tone)), step);
        assert_eq!([strongest(&spectrum), strongest(&tones[..100])], [50, 50], "{step}");
        // By Parseval's theorem, the mean power is the variance.
        let variance = spectrum.iter().map(|level| level.exp()).sum::<f32>() / 512.0;
        assert!((variance / 4.5 - 1.0).abs() < 0.06, "{step}: {variance}");
    }
}

#[test]
fn knocks_are_found_at_their_rate_whatever_rings() {
    for (rate, ringing) in [(13, 1.1), (13, 2.3), (21, 2.3)] {
        let knock = |(noise, at): (f64, i32)| {
            let since = f64::from(at) % (1024.0 / rate as f64);
            0.3 * noise + (-since / 20.0).exp() * (ringing * f64::from(at)).sin()
        };
        let [.., rhythms] = spectra_of(&Vec::from_iter(hiss(4096).into_iter().zip(0..).map(knock)), 1.0);
        assert_eq!(strongest(&rhythms[..2 * rate - 3]), rate);
        assert!(rhythms[rate - 1] > 2.5, "{}", rhythms[rate - 1]);
    }
}
