//! How numbers, arrays and records lie in a blob. Each starts at the next multiple of its alignment.

use bytemuck::{CheckedBitPattern, NoUninit};

/// Something that a blob can hold.
pub(super) trait Part<'a>: Sized {
    fn read(reader: &mut Reader<'a>) -> Self;
    fn write(&self, writer: &mut Writer<'_>);
}

/// A part that cannot be read is given as empty or zero, which takes half the code of an error for each.
pub(super) struct Reader<'a> {
    /// The whole blob.
    pub bytes: &'a [u8],
    pub position: usize,
    /// Whether every part so far could be read. If not, none may be used.
    pub is_sound: bool,
}

impl<'a> Reader<'a> {
    pub fn read<T: Part<'a>>(&mut self) -> T {
        T::read(self)
    }

    /// A byte that says which of so many variants of an enum follows.
    pub fn variant(&mut self, variants: usize) -> u8 {
        let byte = Some(self.read::<u8>()).filter(|&byte| usize::from(byte) < variants);
        self.or_flawed(byte)
    }

    fn or_flawed<T: Default>(&mut self, part: Option<T>) -> T {
        self.is_sound &= part.is_some();
        part.unwrap_or_default()
    }

    #[inline(never)]
    fn take(&mut self, count: usize, size: usize, alignment: usize) -> &'a [u8] {
        let start = self.position.next_multiple_of(alignment);
        let bytes = self.bytes.get(start..start.saturating_add(count.saturating_mul(size)));
        self.position = start + bytes.map_or(0, <[u8]>::len);
        self.or_flawed(bytes)
    }

    fn items<T: CheckedBitPattern>(&mut self, count: usize) -> &'a [T] {
        let bytes = self.take(count, size_of::<T>(), align_of::<T>());
        self.or_flawed(bytemuck::checked::try_cast_slice(bytes).ok())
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

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl<'a> Part<'a> for $number {
            fn read(reader: &mut Reader<'a>) -> Self {
                reader.items(1).first().copied().unwrap_or_default()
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
    fn read(reader: &mut Reader<'a>) -> Self {
        reader.read::<u32>() as usize
    }

    fn write(&self, writer: &mut Writer<'_>) {
        writer.write(&u32::try_from(*self).unwrap_or(u32::MAX));
    }
}

impl<'a, T: CheckedBitPattern + NoUninit> Part<'a> for &'a [T] {
    fn read(reader: &mut Reader<'a>) -> Self {
        let count = reader.read();
        reader.items(count)
    }

    fn write(&self, writer: &mut Writer<'_>) {
        writer.write(&self.len());
        writer.items(self);
    }
}

impl<'a> Part<'a> for &'a str {
    fn read(reader: &mut Reader<'a>) -> Self {
        let text = str::from_utf8(reader.read()).ok();
        reader.or_flawed(text)
    }

    fn write(&self, writer: &mut Writer<'_>) {
        writer.write(&self.as_bytes());
    }
}

impl<'a, T: Part<'a>> Part<'a> for Option<T> {
    fn read(reader: &mut Reader<'a>) -> Self {
        reader.read::<bool>().then(|| reader.read())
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
            fn read(reader: &mut Reader<'a>) -> Self {
                Self { $($field: reader.read()),* }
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
            fn read(reader: &mut Reader<'a>) -> Self {
                match reader.variant([$($byte),*].len()) {
                    $($byte => {
                        $(let $only = reader.read();)?
                        Self::$variant $(($only))? $({ $($field: reader.read()),* })?
                    })*
                    _ => unreachable!("the variants are numbered from 0"),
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
