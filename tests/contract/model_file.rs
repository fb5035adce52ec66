use pathlearn::{Error, FORMAT_VERSION, Model};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use crate::*;

static FILES: LazyLock<Vec<Vec<u8>>> =
    LazyLock::new(|| FITTED.iter().map(|fitted| fitted.model.to_bytes().unwrap()).collect());

/// Mends the checksum as `docs/model-file.md` describes it, so that damage reaches the checks behind it.
fn seal(bytes: &mut [u8]) {
    let (body, checksum) = bytes.split_last_chunk_mut::<8>().unwrap();
    *checksum = xxhash_rust::xxh3::xxh3_64(body).to_le_bytes();
}

#[test]
fn a_loaded_model_is_the_saved_one() {
    for (fitted, bytes) in FITTED.iter().zip(FILES.iter()) {
        let loaded = Model::from_bytes(bytes).unwrap();
        fitted.assert_close(&loaded.predict(&testing()).unwrap(), &fitted.expected, 0.0);
        assert_eq!((loaded.settings(), loaded.report()), (&fitted.settings, fitted.model.report()));
        let mut again = loaded.to_bytes().unwrap();
        seal(&mut again);
        assert!(again == *bytes, "{}", fitted.name);
    }
}

#[test]
fn other_files_are_refused_by_name() {
    let (mut newer, entry) = (FILES[0].clone(), format!(r#"\"version\":{FORMAT_VERSION}"#));
    let at = newer.windows(entry.len()).position(|bytes| bytes == entry.as_bytes()).unwrap();
    newer[at + entry.len() - 1] = b'9';
    assert_refused(Model::from_bytes(&newer), "newer format version 9");
    assert_refused(Model::from_bytes(b"id,time,x\n1,2,3\n"), "not a pathlearn model");
    assert_refused(Model::from_bytes(b"\x02\0\0\0\0\0\0\0{}"), "not a pathlearn model");
    assert_refused(Model::from_bytes(b""), "empty");
}

/// The file with some of its header's text replaced by as many other bytes.
fn rewritten(file: &[u8], old: &str, new: &str) -> Vec<u8> {
    let (mut bytes, at) = (file.to_vec(), file.windows(old.len()).position(|bytes| bytes == old.as_bytes()).unwrap());
    bytes[at..at + old.len()].copy_from_slice(new.as_bytes());
    seal(&mut bytes);
    bytes
}

#[test]
fn an_unknown_kind_is_refused_and_an_outdated_setting_is_not() {
    assert_refused(Model::from_bytes(&rewritten(&FILES[2], r#"\"rnn\""#, r#"\"gru\""#)), "unknown variant `gru`");
    let outdated = Model::from_bytes(&rewritten(&FILES[0], r#"effort\":0.25"#, r#"effort\":0.01"#)).unwrap();
    assert_eq!(outdated.settings().effort, Some(0.01));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..<_>::default() })]

    #[test]
    fn any_cut_or_flipped_bit_is_noticed(file: Index, at: Index, bit in 0..8u8) {
        let mut bytes = file.get(&FILES).clone();
        let at = at.index(bytes.len());
        let cut_is_damaged = matches!(Model::from_bytes(&bytes[..at]), Err(Error::Damaged { .. }));
        prop_assert!(cut_is_damaged);
        bytes[at] ^= 1u8 << bit;
        prop_assert!(Model::from_bytes(&bytes).is_err());
    }

    #[test]
    fn damage_behind_a_sound_checksum_never_panics(file: Index, at: Index, in_header: bool, byte: u8) {
        let mut bytes = file.get(&FILES).clone();
        let header = 8 + u64::from_le_bytes(*bytes.first_chunk().unwrap()) as usize;
        if in_header {
            let digits: Vec<usize> = (8..header).filter(|&at| bytes[at].is_ascii_digit()).collect();
            bytes[*at.get(&digits)] = b'0' + byte % 10;
        } else {
            let at = header + at.index(bytes.len() - header - 8);
            bytes[at..at + 8].fill(byte | 0x70);
        }
        seal(&mut bytes);
        if let Ok(predictions) = Model::from_bytes(&bytes).and_then(|model| model.predict(&paths([rows(2, 0)]))) {
            prop_assert!(predictions.is_all_finite());
        }
    }
}
