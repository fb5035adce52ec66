//! One array of NumPy or MATLAB, and which of its axes are the cases, the channels and the time.

use crate::error::quote;
use crate::text::Notation;
use crate::{Column, Error, ReadOptions, limits};

pub(crate) type Numbers = Box<dyn Iterator<Item = Result<f64, Error>>>;

pub(crate) struct Array {
    /// Empty for the one array of a `.npy` file.
    pub name: String,
    pub shape: Vec<usize>,
    /// The first index varies fastest, as in MATLAB.
    pub is_fortran: bool,
    pub items: Items,
}

pub(crate) enum Items {
    Numbers(Numbers),
    /// Texts, times, or integers that a float might round.
    Column(Column<'static>),
    /// A MATLAB cell array with a case in each cell.
    Cases(Vec<Array>),
    /// Why they cannot be read. That is an error only if the array is needed.
    Unread(Error),
}

/// The size of an axis, and how far apart its items are stored.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub size: usize,
    stride: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Axes {
    pub cases: Axis,
    pub channels: Axis,
    pub time: Axis,
}

impl Array {
    /// How many items there are.
    pub(super) fn len(&self) -> usize {
        self.shape.iter().fold(1, |count, &size| size.saturating_mul(count))
    }

    pub(super) fn is_vector(&self) -> bool {
        self.shape.iter().filter(|&&size| size > 1).count() <= 1 && !matches!(self.items, Items::Cases(_))
    }

    /// Whether it is a lone number, such as a sampling rate, or nothing at all.
    pub(super) fn is_setting(&self) -> bool {
        self.len() == 0 || self.len() == 1 && self.lone_text().is_none() && !matches!(self.items, Items::Unread(_))
    }

    /// The text of an array that is no more than one.
    pub fn lone_text(&self) -> Option<String> {
        match &self.items {
            Items::Column(column @ Column::Texts { .. }) if column.len() == 1 => Some(column.cell(0).name().into()),
            _ => (self.len() == 0).then(String::new),
        }
    }

    /// The array as a message calls it.
    pub(super) fn title(&self) -> String {
        if self.name.is_empty() { "the array".into() } else { format!("the array {}", quote(&self.name)) }
    }

    /// The error for a shape that does not suit its use.
    pub(super) fn wrong_shape(&self, fault: &str, remedy: impl Into<String>) -> Error {
        let sizes: Vec<String> = self.shape.iter().map(usize::to_string).collect();
        Error::new(format!("{} has the shape ({}){fault}", self.title(), sizes.join(", ")), remedy)
    }

    pub(super) fn into_column(self) -> Result<Column<'static>, Error> {
        match self.items {
            Items::Column(column) => Ok(column),
            _ => Ok(Column::Floats(self.into_numbers()?.collect::<Result<_, _>>()?)),
        }
    }

    /// The array, unless its items are of a kind that is not read.
    pub(super) fn readable(self) -> Result<Self, Error> {
        match self.items {
            Items::Unread(error) if self.name.is_empty() => Err(error),
            Items::Unread(error) => Err(error.within("array", &self.name)),
            _ => Ok(self),
        }
    }

    fn into_numbers(self) -> Result<Numbers, Error> {
        let title = self.title();
        match self.readable()?.items {
            Items::Numbers(numbers) => Ok(numbers),
            Items::Column(column) => {
                Ok(Box::new((0..column.len()).map(move |row| column.cell(row).value(&Notation::default()))))
            }
            _ => Err(Error::new(
                format!("{title} holds cells where numbers are needed"),
                "`drop` it, or save a plain array",
            )),
        }
    }

    /// The axes of an array of cases, or with `is_one_case` of an array that is a single case.
    pub(super) fn axes(&self, is_one_case: bool, options: &ReadOptions) -> Result<Axes, Error> {
        let product = |sizes: &[usize]| sizes.iter().fold(1, |count, &size| size.saturating_mul(count));
        let stride = |at: usize| product(if self.is_fortran { &self.shape[..at] } else { &self.shape[at + 1..] });
        let mut axes: Vec<Axis> =
            (0..self.shape.len()).map(|at| Axis { size: self.shape[at], stride: stride(at) }).collect();
        if options.transpose && !is_one_case && !axes.is_empty() {
            axes.rotate_right(1);
        }
        let single = Axis { size: 1, stride: self.len() };
        let [cases, channels, time] = match axes[..] {
            [time] => [single, single, time],
            [_, _] if is_one_case && self.is_vector() => [single, single, Axis { size: self.len(), stride: 1 }],
            [time, channels] if is_one_case && options.channels_last => [single, channels, time],
            [channels, time] if is_one_case => [single, channels, time],
            [cases, time] => [cases, single, time],
            [cases, time, channels] if options.channels_last => [cases, channels, time],
            [cases, channels, time] => [cases, channels, time],
            _ => return Err(self.wrong_shape("", "save it as (cases, time) or (cases, channels, time)")),
        };
        if self.len() == 0 {
            return Err(self.wrong_shape(", and so is empty", "check that it was saved whole"));
        }
        if is_one_case && cases.size > 1 {
            return Err(self.wrong_shape(", and so holds several cases", "read it by itself, and without `one_case`"));
        }
        // A few channels of fewer points still could be either way round, and are taken as they stand.
        if channels.size > time.size.max(7) && !options.channels_first && !options.channels_last {
            let fault = format!(", which would be {} channels of {} points", channels.size, time.size);
            return Err(self.wrong_shape(
                &fault,
                "pass `channels_last` if time comes before the channels, or else `channels_first`",
            ));
        }
        limits::check_channels(channels.size)?;
        Ok(Axes { cases, channels, time })
    }

    /// The channels of each case in turn. Only one case is held, unless the cases are interleaved in the file.
    pub(super) fn into_cases(
        self,
        Axes { cases, channels, time }: Axes,
    ) -> Result<impl Iterator<Item = Result<Vec<Vec<f64>>, Error>>, Error> {
        let is_interleaved = cases.stride != channels.size * time.size;
        let count = if is_interleaved { self.len() } else { cases.stride };
        let (mut numbers, mut held) = (self.into_numbers()?, Vec::new());
        Ok((0..cases.size).map(move |case| {
            if case == 0 || !is_interleaved {
                held = numbers.by_ref().take(count).collect::<Result<_, _>>()?;
            }
            if held.len() < count {
                return Err(Error::damaged("array", "it has fewer values than its shape says"));
            }
            let values = &held[if is_interleaved { case * cases.stride } else { 0 }..];
            let channel = |channel: usize| {
                values[channel * channels.stride..].iter().step_by(time.stride).take(time.size).copied().collect()
            };
            Ok((0..channels.size).map(channel).collect())
        }))
    }
}
