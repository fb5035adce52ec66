//! WAV files, as a table with a column a channel. Values are shares of full scale.

use std::borrow::Cow;
use std::fs::File;
use std::io::{ErrorKind, Read, Seek, SeekFrom};

use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::errors::Error as SoundError;
use symphonia::core::formats::FormatReader;
use symphonia::core::io::{MediaSourceStream, ReadOnlySource};
use symphonia::default::codecs::PcmDecoder;
use symphonia::default::formats::WavReader;

use super::guard::guard;
use crate::table::{ColumnRows, Rows, Table};
use crate::{Column, Error, ReadOptions};

struct Sound {
    reader: WavReader<'static>,
    decoder: PcmDecoder,
    channels: usize,
    /// The samples of each channel that the header declares, if it does, and those read so far.
    declared: Option<u64>,
    done: u64,
}

pub(super) fn open(mut file: File, options: &ReadOptions) -> Result<Table<'static>, Error> {
    options.allow_only("a WAV file", &["one_case", "name", "layout", "channels", "drop"])?;
    options.refuse("a WAV file, which has its own", &["rate"])?;
    // Loggers often get the length of the whole file wrong, so it is given as unknown. That of the sound still counts.
    file.seek(SeekFrom::Start(8))?;
    let bytes = ReadOnlySource::new(b"RIFF\xff\xff\xff\xff".chain(file));
    let stream = MediaSourceStream::new(Box::new(bytes), Default::default());
    let reader = guard("WAV file", || WavReader::try_new(stream, Default::default()))?;
    let track = reader.tracks().first();
    let audio = track.and_then(|track| track.codec_params.as_ref()?.audio());
    let Some((audio, rate @ 1..)) = audio.and_then(|audio| Some((audio, audio.sample_rate?))) else {
        return Err(Error::damaged("WAV file", "it has no sampling rate"));
    };
    let decoder = guard("WAV file", || PcmDecoder::try_new(audio, &Default::default()))?;
    let channels = audio.channels.as_ref().map_or(0, |channels| channels.count());
    let declared = track.and_then(|track| track.num_frames);
    let mut sound = Sound { reader, decoder, channels, declared, done: 0 };
    let names = (0..channels).map(|channel| format!("dim_{channel}")).collect();
    let table = Table::of_columns("WAV", names, Box::new(std::iter::from_fn(move || sound.batch().transpose())))?;
    Ok(Table { rate: Some(rate.into()), is_recording: true, ..table })
}

impl Sound {
    fn batch(&mut self) -> Result<Option<Box<dyn Rows>>, Error> {
        let (mut channels, mut packet) = (vec![Vec::new(); self.channels], Vec::new());
        let mut rows = 0;
        // The first batch is only there to plan from, which is slow by the row.
        let wanted = if self.done == 0 { 1 } else { ColumnRows::batch_size(self.channels) };
        while rows < wanted && guard("WAV file", || self.decode(&mut packet))? {
            for (channel, samples) in channels.iter_mut().zip(&packet) {
                channel.extend_from_slice(samples);
                rows = channel.len();
            }
        }
        let before = self.done;
        self.done += rows as u64;
        if let Some(declared) = self.declared.filter(|&declared| rows == 0 && self.done < declared) {
            return Err(Error::damaged("WAV file", format!("it has {} of its {declared} samples", self.done)));
        }
        let columns = channels.into_iter().map(|samples| Cow::Owned(Column::Floats(samples.into()))).collect();
        Ok((rows > 0)
            .then(|| Box::new(ColumnRows { columns, rows: 0..rows, before, are_evenly_spaced: true }) as Box<dyn Rows>))
    }

    /// Fills each channel with the samples of the next packet, or returns false at the end.
    fn decode(&mut self, channels: &mut Vec<Vec<f64>>) -> Result<bool, SoundError> {
        match self.reader.next_packet() {
            Ok(Some(packet)) => self.decoder.decode(&packet)?.copy_to_vecs_planar(channels),
            Ok(None) => return Ok(false),
            // Sound that was written to a pipe declares no length.
            Err(SoundError::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => return Ok(false),
            Err(error) => return Err(error),
        }
        Ok(true)
    }
}
