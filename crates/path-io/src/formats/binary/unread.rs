//! Names the formats that are not read, so that none is mistaken for badly encoded text.

use std::path::Path;

use crate::{Error, ReadOptions};

const EXPORT: &str = "export its data as CSV or Parquet";
const UNPACK: &str = "unpack it first";
const TO_WAV: &str = "convert it to WAV, as in ffmpeg -i FILE out.wav";
const SAVE_SHEET: &str = "save the sheet as .xlsx or CSV, without a password";
const SAVE_V7: &str = "save it again in MATLAB or Octave with the option -v7";
const REBUILD: &str = "turn on the feature of path-io that has the format's name";

/// The position and bytes of a signature, what has it, and what to do. The first match counts.
const SIGNATURES: &[(usize, &[u8], &str, &str)] = &[
    (0, b"PAR1", "a Parquet file, which this build does not read", REBUILD),
    (0, b"PARE", "an encrypted Parquet file", "save it without encryption"),
    (0, b"MATLAB 5.0", "a MATLAB .mat file, which this build does not read", REBUILD),
    (0, b"MATLAB 7.", "a MATLAB 7.3 file, which is HDF5", SAVE_V7),
    (0, b"Octave-1-", "an Octave binary file", SAVE_V7),
    (0, b"# Created by Octave", "an Octave text file", SAVE_V7),
    (0, b"RF64", "an RF64 sound file", "split it into WAV files under 4 GB"),
    (0, b"RIFX", "a big-endian WAV file", TO_WAV),
    (8, b"WAVEfmt ", "a WAV file, which this build does not read", REBUILD),
    (0, b"PK\x03\x04", "a zip archive, .npz file or workbook, which this build does not read", REBUILD),
    (0, b"PK\x05\x06", "an empty zip archive", "check that it was saved whole"),
    (0, b"\xd0\xcf\x11\xe0", "an .xls workbook, an encrypted one, or another Office file", SAVE_SHEET),
    (0, b"\x89HDF", "an HDF5 or NetCDF-4 file", EXPORT),
    (0, b"CDF\x01", "a NetCDF file", EXPORT),
    (0, b"CDF\x02", "a NetCDF file", EXPORT),
    (0, b"ARROW1", "a Feather (Arrow IPC) file", EXPORT),
    (0, b"FEA1", "a Feather file", EXPORT),
    (0, b"\xff\xff\xff\xff", "an Arrow IPC stream", EXPORT),
    (0, b"Obj\x01", "an Avro file", EXPORT),
    (0, b"SQLite format 3", "an SQLite database", EXPORT),
    (0, b"TDSm", "a TDMS file", EXPORT),
    (0, b"MDF     ", "an ASAM MDF file", EXPORT),
    (0, b"#ROSBAG", "a ROS bag", EXPORT),
    (0, b"\x89MCAP", "an MCAP file", EXPORT),
    (0, b"\xffBIOSEMI", "a BDF recording", EXPORT),
    (0, b"X\n\0\0\0", "an R .rds file", EXPORT),
    (0, b"RDX2\n", "an R .RData file", EXPORT),
    (0, b"RDX3\n", "an R .RData file", EXPORT),
    (0, b"\x80\x02", "a Python pickle", EXPORT),
    (0, b"\x80\x03", "a Python pickle", EXPORT),
    (0, b"\x80\x04", "a Python pickle", EXPORT),
    (0, b"\x80\x05", "a Python pickle", EXPORT),
    (0, b"fLaC", "a FLAC file", TO_WAV),
    (0, b"OggS", "an Ogg file", TO_WAV),
    (0, b"ID3\x03", "an MP3 file", TO_WAV),
    (0, b"ID3\x04", "an MP3 file", TO_WAV),
    (0, b"\xff\xfb", "an MP3 file", TO_WAV),
    (0, b"\xff\xf3", "an MP3 file", TO_WAV),
    (0, b"\xff\xe3", "an MP3 file", TO_WAV),
    (0, b"FORM\0", "an AIFF file", TO_WAV),
    (4, b"ftyp", "an MP4 or M4A file", TO_WAV),
    (4, b"1AY&SY", "a bzip2 file", UNPACK),
    (0, b"\xfd7zXZ", "an xz file", UNPACK),
    (0, b"\x28\xb5\x2f\xfd", "a Zstandard file", UNPACK),
    (0, b"7z\xbc\xaf", "a 7z archive", UNPACK),
    (0, b"Rar!\x1a", "a RAR archive", UNPACK),
    (257, b"ustar", "a tar archive", UNPACK),
    (0, b"%PDF-", "a PDF document", EXPORT),
    (0, b"\x89PNG", "a PNG picture", EXPORT),
    (0, b"\xff\xd8\xff", "a JPEG picture", EXPORT),
    (8, b"{\"__metadata__\"", "a safetensors file, such as a model", "check the order of the arguments"),
];

/// Refuses a file that starts with `magic`, unless it could be text.
pub(super) fn check(magic: &[u8], path: &Path, options: &ReadOptions) -> Result<(), Error> {
    let has = |at: usize, signature: &[u8]| magic.get(at..).is_some_and(|rest| rest.starts_with(signature));
    if let Some((.., what, remedy)) = SIGNATURES.iter().find(|(at, signature, ..)| has(*at, signature)) {
        return Err(this_is(what, remedy));
    }
    // Its header is text, with a date such as 31.12.24 at a fixed place.
    if has(0, b"0       ") && has(170, b".") && has(173, b".") && !magic.contains(&b'\n') {
        return Err(this_is("an EDF recording", EXPORT));
    }
    // Text has none of these but in UTF-16. Zeros do occur, as padding.
    let is_utf16 = has(0, b"\xff\xfe") || has(0, b"\xfe\xff") || options.encoding.is_some();
    if is_utf16 || !magic.iter().any(|byte| (1..=8).contains(byte)) {
        Ok(())
    } else if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("mat")) {
        Err(this_is("a MATLAB 4 file, or a damaged one", SAVE_V7))
    } else {
        Err(this_is("a binary file of a kind that is not read", EXPORT))
    }
}

/// The refusal of a zip archive that holds files of these names.
pub(super) fn archive(names: &[String]) -> Error {
    let has = |end: &str| names.iter().any(|name| name.ends_with(end));
    if has("xl/workbook.xml") {
        this_is("an .xlsx workbook, which this build does not read", REBUILD)
    } else if has("xl/workbook.bin") {
        this_is("an .xlsb workbook", SAVE_SHEET)
    } else if has("content.xml") {
        this_is("an OpenDocument file", SAVE_SHEET)
    } else if has("/data.pkl") {
        this_is("a PyTorch file", "save its arrays with numpy.savez")
    } else if has(".npy") && !cfg!(feature = "npz") {
        this_is("an .npz file, which this build does not read", REBUILD)
    } else {
        this_is("a zip archive", UNPACK)
    }
}

fn this_is(what: &str, remedy: &str) -> Error {
    Error::new(format!("this is {what}"), remedy)
}
