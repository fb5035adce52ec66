//! A blob answers as its model does, and no damage to it does harm.

use pathlearn::runtime::blob::{Answer, BlobError, CaseError, VERSION};
use pathlearn::runtime::{self, Blob, Case, Channel};
use pathlearn::{path_io, paths};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use crate::*;

/// A model of each shape that a blob can take, with cases for it.
static MODELS: LazyLock<Vec<(Model, Paths<'static>)>> = LazyLock::new(|| {
    let settings = Settings { effort: Some(0.1), ..Settings::default() };
    let fit = |paths: &Paths<'_>, target: &Target| Model::fit(paths, target, None, &settings).unwrap();
    let small = |paths: &Paths<'_>, target: &Target| Model::fit(paths, target, None, &small::within(7000)).unwrap();
    // The classes come in another order than their names, and one has no case.
    let indices = (0..TRAINING_CASES).map(|case| [3, 0, 2][case % 3]).collect();
    let classes = Target::Classes { names: names(&["rest", "jump", "läuft", "walk"]), indices };
    let old_cases = path_io::read(fixtures::folder().join("channels.csv.gz"), &Default::default()).unwrap();
    vec![
        (fit(&training(), &classes), testing()),
        (fit(&training(), &target(Task::Regression, TRAINING_CASES)), testing()),
        (fit(&training(), &target(Task::Novelty, TRAINING_CASES)), changed(2, 9, |(time, [a, b])| (time, [a, b * b]))),
        (fit(&training(), &several::labels(TRAINING_CASES)), testing()),
        (fit(&training(), &several::values(TRAINING_CASES)), testing()),
        (fit(&sound::whistles(1, 9), &target(Task::Classification, 9)), sound::whistles(2, 3)),
        (small(&training(), &classes), testing()),
        (small(&training(), &several::values(TRAINING_CASES)), testing()),
        (small(&training(), &target(Task::Novelty, TRAINING_CASES)), testing()),
        (small(&sound::whistles(1, 9), &target(Task::Classification, 9)), sound::whistles(2, 3)),
        (Model::load(fixtures::folder().join("v1-channels.safetensors")).unwrap(), old_cases.paths),
    ]
});

static BLOBS: LazyLock<Vec<Vec<u64>>> = LazyLock::new(|| MODELS.iter().map(|(model, _)| aligned(model)).collect());

pub fn aligned(model: &Model) -> Vec<u64> {
    model.to_blob().unwrap().as_chunks().0.iter().map(|&word| u64::from_ne_bytes(word)).collect()
}

fn open(words: &[u64]) -> Result<Blob<'_>, BlobError> {
    Blob::open(bytemuck::cast_slice(words))
}

fn predict(blob: &Blob<'_>, path: paths::Path<'_>) -> Result<(Vec<f64>, Answer), CaseError> {
    let channel = |paths::Channel { times, values }| match times {
        paths::Times::Even { step } => Channel { times: runtime::Times::Even { step }, values },
        paths::Times::At(stamps) => Channel { times: runtime::Times::At(stamps), values },
    };
    let channels = &Vec::from_iter(path.channels().map(channel));
    let case = Case { duration: path.duration(), channels, covariates: path.covariates() };
    let mut out = vec![f64::NAN; blob.outputs()];
    blob.predict(case, &mut vec![f32::NAN; blob.room(case.duration)], &mut out).map(|answer| (out, answer))
}

#[test]
fn a_blob_answers_as_its_model_does() {
    for ((model, cases), words) in MODELS.iter().zip(BLOBS.iter()) {
        let (blob, expected) = (open(words).unwrap(), model.predict(cases).unwrap());
        assert!(blob.channel_names.iter().eq(model.channels().names().unwrap_or_default()));
        assert!(model.classes().is_none_or(|classes| blob.output_names.iter().eq(classes)));
        for (case, path) in cases.iter().enumerate() {
            let (found, answer) = predict(&blob, path).unwrap();
            // A rounded readout has the same numbers, and sums them in another order.
            let tolerance = model.settings().max_size.map_or(0.0, |_| 2e-5);
            let is_same =
                |output: usize, a: f64, b: f64| (a - b).abs() <= tolerance * expected.col(output).norm_max().max(1.0);
            assert!(
                (0..found.len()).all(|output| is_same(output, found[output], expected[(case, output)])),
                "{found:?}"
            );
            let familiarity = answer.verdict.map_or(-1.0, |verdict| verdict.familiarity);
            assert!((familiarity - expected.familiarity(case).unwrap_or(-1.0)).abs() <= tolerance);
            let familiarity = expected.familiarity(case).unwrap_or(1.0);
            for (target, conformal) in model.conformal(0.8).unwrap_or_default().iter().enumerate() {
                if model.task() == Task::Regression {
                    let (low, high) = conformal.interval(&expected, case);
                    let interval = blob.targets.interval(target, 0.8, &found, familiarity).unwrap();
                    assert!(is_same(target, interval.0, low) && is_same(target, interval.1, high));
                } else {
                    let (set, members) =
                        (conformal.set(&expected, case), blob.targets.set(target, 0.8, &found, familiarity));
                    assert!(members.unwrap().enumerate().all(|(class, is_member)| is_member == set.contains(&class)));
                }
            }
            assert!(!blob.classifies() || found.iter().all(|&other| other <= found[answer.class.unwrap()]));
        }
    }
    assert_eq!(open(&BLOBS[0]).unwrap().output_names.for_c(2), Some(c"läuft"));
}

#[test]
fn other_kinds_and_other_bytes_are_refused_by_name() {
    for fitted in FITTED.iter().filter(|fitted| fitted.settings.kind != Kind::Lifted) {
        assert_refused(fitted.model.to_blob(), &format!("the {} model does not offer export", fitted.settings.kind));
    }
    assert_eq!(Blob::open(&MODELS[0].0.to_bytes().unwrap()), Err(BlobError::NotABlob));
    let (mut words, size) = (BLOBS[0].clone(), 8 * BLOBS[0].len());
    words.push(u64::MAX);
    assert!(open(&words).is_ok());
    let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut words);
    bytes.copy_within(..size, 4);
    assert_eq!(Blob::open(&bytes[4..]), Err(BlobError::Misaligned));
    bytes[8] += 1;
    assert_eq!(Blob::open(&bytes[4..]), Err(BlobError::Version(VERSION + 1)));
}

#[test]
fn a_bad_case_is_refused() {
    let blob = open(&BLOBS[0]).unwrap();
    let room = blob.room(2.0);
    let refusal = |times: &[f64], values: &[f64], channels: usize, room: usize, outputs: usize| {
        let channels = &vec![Channel { times: runtime::Times::At(times), values }; channels];
        blob.predict(Case { duration: 2.0, channels, covariates: &[] }, &mut vec![0.0; room], &mut vec![0.0; outputs])
            .err()
    };
    assert_eq!(refusal(&[0.0, 2.0], &[1.0, 3.0], 2, room, 4), None);
    assert_eq!(refusal(&[0.0, 2.0], &[1.0, 3.0], 3, room, 4), Some(CaseError::Channels));
    assert_eq!(refusal(&[0.0, 2.0], &[1.0, f64::NAN], 2, room, 4), Some(CaseError::Values));
    assert_eq!(refusal(&[0.0, 2.0], &[1.0, 3.0], 2, room - 1, 4), Some(CaseError::Scratch));
    assert_eq!(refusal(&[0.0, 2.0], &[1.0, 3.0], 2, room, 3), Some(CaseError::Outputs));
    for times in [&[0.0][..], &[1.0, 1.0], &[-1.0, 1.0], &[0.0, 3.0], &[0.0, f64::NAN]] {
        assert_eq!(refusal(times, &[1.0, 3.0], 2, room, 4), Some(CaseError::Times));
    }
}

/// Opens a blob whose checksum is mended as `docs/blob.md` describes it, and predicts if it passes.
fn try_sealed(mut words: Vec<u64>, case: paths::Path<'_>) {
    let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut words);
    let checksum = xxhash_rust::xxh32::xxh32(&bytes[16..], 0);
    bytes[12..16].copy_from_slice(&checksum.to_le_bytes());
    if let Ok(Ok((outputs, _))) = open(&words).map(|blob| predict(&blob, case)) {
        assert!(outputs.iter().all(|output| output.is_finite()));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..<_>::default() })]

    #[test]
    fn any_cut_or_flipped_bit_is_noticed(blob: Index, at: Index, bit in 0..64) {
        let mut words = blob.get(&BLOBS).clone();
        let at = at.index(words.len());
        prop_assert!(open(&words[..at]).is_err());
        words[at] ^= 1u64 << bit;
        prop_assert!(open(&words).is_err());
    }

    /// Counts and sizes matter most, and they are the small numbers.
    #[test]
    fn damage_behind_a_sound_checksum_never_panics(blob: Index, at: Index, in_count: bool, number: u32, bits in 0..32) {
        let (mut words, case) = (blob.get(&BLOBS).clone(), blob.get(&MODELS).1.get(0));
        let numbers: &mut [u32] = bytemuck::cast_slice_mut(&mut words);
        let places = Vec::from_iter((4..numbers.len()).filter(|&at| !in_count || (1..1 << 16).contains(&numbers[at])));
        numbers[*at.get(&places)] = number >> bits;
        try_sealed(words, case);
    }
}
