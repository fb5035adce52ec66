//! How numbers, arrays and records lie in a blob. Each starts at the next multiple of its alignment.

use bytemuck::{CheckedBitPattern, NoUninit};

use crate::flaw::Flaw;

/// Something that a blob can hold.
pub(super) trait Part<'a>: Sized {
    fn read(reader: &mut Reader<'a>) -> Result<Self, Flaw>;
    fn write(&self, writer: &mut Writer<'_>);
}

pub(super) struct Reader<'a> {
    /// The whole blob.
    pub bytes: &'a [u8],
    pub position: usize,
}

impl<'a> Reader<'a> {
    pub fn read<T: Part<'a>>(&mut self) -> Result<T, Flaw> {
        T::read(self)
    }

    #[inline(never)]
    fn take(&mut self, count: usize, size: usize, alignment: usize) -> Result<&'a [u8], Flaw> {
        let start = self.position.next_multiple_of(alignment);
        self.position = start.saturating_add(count.saturating_mul(size));
        self.bytes.get(start..self.position).ok_or(Flaw("a part runs past the end"))
    }

    fn items<T: CheckedBitPattern>(&mut self, count: usize) -> Result<&'a [T], Flaw> {
        let bytes = self.take(count, size_of::<T>(), align_of::<T>())?;
        bytemuck::checked::try_cast_slice(bytes).map_err(|_| UNKNOWN)
    }
}

pub(super) struct Writer<'w> {
    /// What does not fit in here is only counted.
    pub bytes: &'w mut [u8],
    pub position: usize,
}

impl Writer<'_> {
    pub fn write<'a>(&mut self, part: &impl Part<'a>) {
        part.write(self);
    }

    fn items<T: NoUninit>(&mut self, items: &[T]) {
        let start = self.position.next_multiple_of(align_of::<T>());
        self.position = start + size_of_val(items);
        if let Some(bytes) = self.bytes.get_mut(start..self.position) {
            bytes.copy_from_slice(bytemuck::cast_slice(items));
        }
    }
}

/// The flaw of a number that stands for no variant of its enum.
pub(super) const UNKNOWN: Flaw = Flaw("a part is of no known kind");

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl<'a> Part<'a> for $number {
            fn read(reader: &mut Reader<'a>) -> Result<Self, Flaw> {
                Ok(reader.items(1)?[0])
            }

            fn write(&self, writer: &mut Writer<'_>) {
                writer.items(&[*self]);
            }
        }
    )*};
}
numbers!(bool, u8, u32, f32, f64);

/// It takes 32 bits on every machine.
impl<'a> Part<'a> for usize {
    fn read(reader: &mut Reader<'a>) -> Result<Self, Flaw> {
        Ok(reader.read::<u32>()? as usize)
    }

    fn write(&self, writer: &mut Writer<'_>) {
        writer.write(&u32::try_from(*self).unwrap_or(u32::MAX));
    }
}

impl<'a, T: CheckedBitPattern + NoUninit> Part<'a> for &'a [T] {
    fn read(reader: &mut Reader<'a>) -> Result<Self, Flaw> {
        let count = reader.read()?;
        reader.items(count)
    }

    fn write(&self, writer: &mut Writer<'_>) {
        writer.write(&self.len());
        writer.items(self);
    }
}

impl<'a> Part<'a> for &'a str {
    fn read(reader: &mut Reader<'a>) -> Result<Self, Flaw> {
        str::from_utf8(reader.read()?).map_err(|_| Flaw("a name is not UTF-8"))
    }

    fn write(&self, writer: &mut Writer<'_>) {
        writer.write(&self.as_bytes());
    }
}

impl<'a, T: Part<'a>> Part<'a> for Option<T> {
    fn read(reader: &mut Reader<'a>) -> Result<Self, Flaw> {
        reader.read::<bool>()?.then(|| reader.read()).transpose()
    }

    fn write(&self, writer: &mut Writer<'_>) {
        writer.write(&self.is_some());
        self.iter().for_each(|part| writer.write(part));
    }
}

/// Makes each struct a [`Part`], whose fields lie in the order given. To leave a field out does not compile.
macro_rules! records {
    ($($record:ty { $($field:ident),* $(,)? })*) => {$(
        impl<'a> Part<'a> for $record {
            fn read(reader: &mut Reader<'a>) -> Result<Self, Flaw> {
                Ok(Self { $($field: reader.read()?),* })
            }

            fn write(&self, writer: &mut Writer<'_>) {
                $(writer.write(&self.$field);)*
            }
        }
    )*};
}
pub(super) use records;

/// The same for enums. A byte says which variant it is, and that variant's fields follow.
macro_rules! enums {
    ($($name:ty { $($byte:literal => $variant:ident $(($only:ident))? $({ $($field:ident),* })?),* $(,)? })*) => {$(
        impl<'a> Part<'a> for $name {
            fn read(reader: &mut Reader<'a>) -> Result<Self, Flaw> {
                match reader.read::<u8>()? {
                    $($byte => {
                        $(let $only = reader.read()?;)?
                        Ok(Self::$variant $(($only))? $({ $($field: reader.read()?),* })?)
                    })*
                    _ => Err(UNKNOWN),
                }
            }

            fn write(&self, writer: &mut Writer<'_>) {
                match self {
                    $(Self::$variant $(($only))? $({ $($field),* })? => {
                        <u8 as Part>::write(&$byte, writer);
                        $(writer.write($only);)?
                        $($(writer.write($field);)*)?
                    })*
                }
            }
        }
    )*};
}
pub(super) use enums;
