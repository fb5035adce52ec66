//! The default model on sound, with nothing set.

use std::f64::consts::TAU;

use crate::*;

/// Whistles that fall, hold or rise, by `case % 3`. Their pitch, length and loudness differ, and so does the hiss around them.
pub fn whistles(seed: u64, cases: usize) -> Paths<'static> {
    let mut builder = PathsBuilder::new(1);
    for case in 0..cases {
        let mut rng = Seed(seed).child(case as u64).rng();
        let [pitch, length, gain, start] = [0; 4].map(|_| normal(&mut rng).tanh());
        let (length, start, mut phase) = (1200.0 + 400.0 * length, 600.0 + 500.0 * start, 0.0);
        let sample = |point: usize| {
            let share = (point as f64 - start) / length;
            phase += TAU * (0.25 + 0.05 * pitch + 0.15 * ((case % 3) as f64 - 1.0) * (share - 0.5));
            let whistle = if (0.0..1.0).contains(&share) { phase.sin() } else { 0.0 };
            (2.0 * gain).exp() * (whistle + 0.1 * normal(&mut rng))
        };
        builder.push_even(&[&Vec::from_iter((0..2800 + 100 * (case % 7)).map(sample))]).unwrap();
    }
    builder.finish()
}

#[test]
fn whistles_are_told_apart_by_a_fitted_model_and_by_its_file() {
    let labels = |cases| target(Task::Classification, cases);
    let model = Model::fit(&whistles(1, 18), &labels(18), None, &settings(Kind::Lifted)).unwrap();
    let (test, bytes) = (whistles(2, 30), model.to_bytes().unwrap());
    assert_eq!(model.evaluate(&test, &labels(30)).unwrap().headline(), ("accuracy", 1.0));
    assert!(bytes.windows(20).any(|name| name == b"second_layer.weights"));

    let loaded = Model::from_bytes(&bytes).unwrap();
    assert_eq!(loaded.predict(&test).unwrap().into_matrix(), model.predict(&test).unwrap().into_matrix());
    assert!(loaded.to_bytes().unwrap() == bytes);
}
