//! Which cases are taken for sound, and what the features of sound must not depend on.

use std::f64::consts::TAU;

use fitting::{Seed, normal};
use pathlearn_runtime::FeatureKind;
use paths::{Paths, PathsBuilder};

use crate::{Lift, Parts, Sound};

/// Cases whose values are `shape` of the channel, the point and a normal draw.
fn cases(channels: usize, points: usize, shape: impl Fn(usize, f64, f64) -> f64) -> Paths<'static> {
    let mut rng = Seed(5).rng();
    let value = |at: usize| shape(at / points % channels, (at % points) as f64, normal(&mut rng));
    Paths::regular(Vec::from_iter((0..6 * channels * points).map(value)), channels, points).unwrap()
}

fn fitted(paths: &Paths<'_>) -> Lift {
    Lift::fit(paths, 0.1, Seed(1)).unwrap()
}

fn sound_of(paths: &Paths<'_>) -> Option<Sound> {
    fitted(paths).parts().sound.clone()
}

#[test]
fn only_long_cases_that_swing_both_ways_are_sound() {
    let hum = |_, point: f64, noise: f64| point.sin() + noise;
    assert_eq!(sound_of(&cases(1, 2000, hum)).unwrap().character.likeness, 1.0);
    // A voice leans a little to one side, however long the silence around it.
    let voice = |_, point: f64, _| if point < 600.0 { point.sin() + 0.25 * (2.0 * point).cos() } else { 0.0 };
    assert_eq!(sound_of(&cases(1, 20_000, voice)).unwrap().character.likeness, 1.0);

    assert_eq!(sound_of(&cases(1, 500, hum)), None);
    assert_eq!(sound_of(&cases(1, 2000, |_, point, noise| (point / 100.0).sin() + 0.6 * noise)), None);
    assert_eq!(sound_of(&cases(1, 2000, |_, point, noise| f64::from(point % 10.0 == 0.0) + 0.1 * noise)), None);
    assert_eq!(sound_of(&cases(1, 2000, |_, _, _| 7.0)), None);
}

#[test]
fn events_and_hiss_and_knocks_each_get_their_own_weights() {
    let heaviest = |shape: fn(usize, f64, f64) -> f64| {
        let lift = fitted(&cases(1, 8000, shape));
        let (mut second_layer, mut spectrum, mut rhythms) = (0.0, 0.0, 0.0);
        for ((kind, _), set) in lift.view().layout().zip(lift.feature_sets()) {
            match kind {
                FeatureKind::SecondLayer(_) => second_layer += set.weight,
                FeatureKind::Spectrum => spectrum += set.weight,
                FeatureKind::Rhythms => rhythms += set.weight,
                _ => {}
            }
        }
        let parts = [(second_layer, "second layer"), (spectrum, "spectrum"), (rhythms, "rhythms")];
        parts.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).unwrap().1
    };
    assert_eq!(heaviest(|_, point, noise| noise * (-point / 2400.0).exp()), "second layer");
    assert_eq!(heaviest(|_, _, noise| noise), "spectrum");
    assert_eq!(heaviest(|_, point, noise| noise * (1.0 + 3.0 * (-(point % 110.0) / 15.0).exp())), "rhythms");
}

#[test]
fn only_the_channels_of_sound_are_heard_and_eight_at_most() {
    let mixed = sound_of(&cases(4, 600, |channel, point, noise| if channel % 2 == 1 { noise } else { point })).unwrap();
    assert_eq!((mixed.analyser.channels, mixed.character.likeness), (vec![1, 3], 1.0));
    let many = sound_of(&cases(16, 600, |_, _, noise| noise)).unwrap();
    assert_eq!((many.analyser.channels.len(), many.character.likeness), (8, 0.5));
}

#[test]
fn features_of_sound_do_not_depend_on_units() {
    let paths = cases(2, 700, |_, point, noise| noise * (point / 90.0).sin());
    let values = paths.iter().flat_map(|path| path.channels()).flat_map(|channel| channel.values);
    let stamps = Vec::from_iter((0..700).map(|point| 3.0 + f64::from(point) / 44_100.0));
    let other = Paths::on_grid(Vec::from_iter(values.map(|x| 1e200 * (x + 50.0))), 2, &stamps).unwrap();
    assert!(sound_of(&other).is_some());
    let [features, others] = [paths, other].map(|paths| fitted(&paths).transform(&paths).unwrap());
    assert_eq!(features.len(), others.len());
    assert!(features.iter().zip(&others).filter(|(a, b)| (*a - *b).abs() > 1e-3).count() < features.len() / 1000);
}

#[test]
fn a_tone_that_the_grid_averages_away_is_heard() {
    let tone = |frequency: f64| Vec::from_iter((0..300_000).map(|at| (TAU * frequency * f64::from(at)).sin()));
    let paths = Paths::regular([tone(0.3), tone(0.4)].concat(), 1, 300_000).unwrap();
    let lift = fitted(&paths);
    let (corners, sets) = (&lift.parts().sound.as_ref().unwrap().analyser.segment, lift.feature_sets());
    let features = lift.transform(&paths).unwrap();
    for (row, frequency) in features.chunks(lift.width()).zip([0.3, 0.4]) {
        let spectrum = &row[sets[sets.len() - 3].columns.clone()];
        let band = (0..spectrum.len()).max_by(|&a, &b| spectrum[a].total_cmp(&spectrum[b])).unwrap();
        assert!((corners[band]..corners[band + 2]).contains(&((frequency * 4096.0) as u16)), "{frequency}");
    }
}

#[test]
fn any_case_has_finite_features_of_sound_of_its_own() {
    let training = cases(2, 600, |_, _, noise| noise);
    let (lift, noise) = (fitted(&training), training.get(0).channel(0).values);
    let huge = Vec::from_iter(noise.iter().map(|value| 1e300 * value));
    let mut builder = PathsBuilder::new(2);
    for channels in [[&[][..], &[]], [&[1.0], &[]], [&[0.0; 600], &[4.0; 600]], [&huge, noise], [noise, &noise[..9]]] {
        builder.push_even(&channels).unwrap();
    }
    for (points, spacing) in [(2, 1e300), (600, 1e-300), (3, 1.0), (65, 1.0), (20_000, 1.0), (20_000, 0.01)] {
        builder.push_spaced(&[&noise.repeat(34)[..points]; 2], spacing).unwrap();
    }
    builder.push_stamped(&[(&[0.0, 1e-9, 900.0], &[1.0, f64::NAN, 2.0]), (&[450.0, 451.0], &[0.0, 9.0])]).unwrap();
    let paths = builder.finish();
    let features = lift.transform(&paths).unwrap();
    assert!(features.iter().all(|feature| feature.is_finite()));
    for (case, row) in features.chunks(lift.width()).enumerate() {
        assert!(lift.transform(&paths.select([case])).unwrap() == row, "{case}");
    }
}

#[test]
fn bad_parts_of_sound_are_refused() {
    let Parts { first, sound, .. } = fitted(&cases(2, 600, |_, _, noise| noise)).parts().clone();
    type Damage = fn(&mut Sound);
    let damages: [(Damage, &str); 11] = [
        (|sound| sound.analyser.channels.clear(), "too few channels"),
        (|sound| sound.analyser.channels[1] = 2, "does not exist"),
        (|sound| sound.analyser.channels.truncate(1), "another spectrogram"),
        (|sound| sound.analyser.step = f64::NAN, "time between samples"),
        (|sound| sound.analyser.segment.push(513), "fit no frame"),
        (|sound| sound.analyser.envelope[1] = 0, "fit no frame"),
        (|sound| _ = sound.analyser.column.remove(3), "too few bands"),
        (|sound| sound.analyser.most_columns = 0, "too few columns"),
        (|sound| sound.analyser.envelope_block = 0, "envelope's blocks"),
        (|sound| sound.second.bundles.truncate(1), "neurons are missing"),
        (|sound| sound.character.steadiness = 2.0, "from 0 to 1"),
    ];
    for (damage, words) in damages {
        let mut sound = sound.clone().unwrap();
        damage(&mut sound);
        let error =
            Lift::from_parts(Parts { first: first.clone(), sound: Some(sound), covariates: Vec::new() }).unwrap_err();
        assert!(error.to_string().contains(words), "{words}: {error}");
    }
}
