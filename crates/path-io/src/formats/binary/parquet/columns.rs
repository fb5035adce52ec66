//! Arrow's arrays as columns of numbers, times or texts.

use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::types::*;
use arrow_array::{Array, ArrayRef, PrimitiveArray};
use arrow_schema::{DataType, TimeUnit};

use super::batch::Field;
use crate::error::{quote, setting};
use crate::table::{Role, is_named_as};
use crate::{Column, Error, ReadOptions};

/// Adds the columns within an array. A field of a struct is named as in `imu.x`. Within a list, `items` says which
/// of the array's values belong to each row.
pub(super) fn flatten(
    name: String,
    array: &ArrayRef,
    items: Option<&[Range<usize>]>,
    options: &ReadOptions,
    fields: &mut Vec<Field>,
) -> Result<(), Error> {
    let is_dropped = options.drop.iter().any(|dropped| dropped.eq_ignore_ascii_case(&name));
    let is_unchosen = || {
        let has_chosen =
            options.channels.iter().chain(&options.time).any(|chosen| chosen.starts_with(&format!("{name}.")));
        !options.channels.is_empty() && !has_chosen && !options.names_column(&name) && !is_named_as(Role::Time, &name)
    };
    match array.data_type() {
        kind if kind.is_nested() && is_dropped => {}
        DataType::Struct(_) => {
            let (inner, arrays) = array.as_struct().flatten();
            let mut inner = inner.iter().zip(&arrays);
            return inner.try_for_each(|(field, array)| {
                flatten(format!("{name}.{}", field.name()), array, items, options, fields)
            });
        }
        kind if kind.is_nested() && is_unchosen() => {}
        DataType::List(_) if items.is_none() => {
            let lists = array.as_list::<i32>();
            let range = |(row, ends): (usize, &[i32])| {
                if lists.is_valid(row) { ends[0] as usize..ends[1] as usize } else { 0..0 }
            };
            let items: Vec<Range<usize>> = lists.value_offsets().windows(2).enumerate().map(range).collect();
            return flatten(name, lists.values(), Some(&items), options, fields);
        }
        kind => match column(array) {
            Some(column) => {
                fields.push(Field { name, column, items: items.map(<[_]>::to_vec) });
                return Ok(());
            }
            None if is_dropped || is_unchosen() => {}
            None => {
                let what = match kind {
                    DataType::List(_) => "lists within lists".into(),
                    DataType::Map(..) => "maps".into(),
                    other => format!("values of the type {other}"),
                };
                let problem = format!("the column {} holds {what}, which are not read", quote(&name));
                let dropped = options.drop.iter().chain([&name]);
                return Err(Error::new(
                    problem,
                    format!("leave it out with {}, or make plain columns of it", setting("drop", dropped)),
                ));
            }
        },
    }
    // The table must still find a name that `drop` gives.
    if is_dropped {
        fields.push(Field { name, column: Column::gaps(array.len()), items: items.map(<[_]>::to_vec) });
    }
    Ok(())
}

fn column(array: &ArrayRef) -> Option<Column<'static>> {
    Some(match array.data_type() {
        DataType::Null => Column::gaps(array.len()),
        DataType::Float64 => floats::<Float64Type>(array),
        DataType::Float32 => floats::<Float32Type>(array),
        DataType::Float16 => floats::<Float16Type>(array),
        DataType::Int64 => Column::of_integers(array.as_primitive::<Int64Type>().iter()),
        DataType::Int32 => Column::of_integers(array.as_primitive::<Int32Type>().iter()),
        DataType::Int16 => Column::of_integers(array.as_primitive::<Int16Type>().iter()),
        DataType::Int8 => Column::of_integers(array.as_primitive::<Int8Type>().iter()),
        DataType::UInt64 => Column::of_integers(array.as_primitive::<UInt64Type>().iter()),
        DataType::UInt32 => Column::of_integers(array.as_primitive::<UInt32Type>().iter()),
        DataType::UInt16 => Column::of_integers(array.as_primitive::<UInt16Type>().iter()),
        DataType::UInt8 => Column::of_integers(array.as_primitive::<UInt8Type>().iter()),
        DataType::Decimal128(..) => decimals::<Decimal128Type>(array.as_primitive(), Some),
        DataType::Decimal256(..) => decimals::<Decimal256Type>(array.as_primitive(), |digits| digits.to_i128()),
        DataType::Boolean => texts(array.as_boolean().iter(), |truth| if truth { "True" } else { "False" }.into()),
        DataType::Utf8View => texts(array.as_string_view().iter(), String::from),
        DataType::BinaryView => texts(array.as_binary_view().iter(), text_or_hex),
        DataType::FixedSizeBinary(_) => texts(array.as_fixed_size_binary().iter(), text_or_hex),
        DataType::Date32 => instants::<i32>(array, 86_400, TimeUnit::Second),
        DataType::Date64 => instants::<i64>(array, 1, TimeUnit::Millisecond),
        DataType::Time32(unit) => instants::<i32>(array, 1, *unit),
        DataType::Time64(unit) | DataType::Timestamp(unit, _) | DataType::Duration(unit) => {
            instants::<i64>(array, 1, *unit)
        }
        _ => return None,
    })
}

fn floats<T: ArrowPrimitiveType<Native: Into<f64>>>(array: &ArrayRef) -> Column<'static> {
    let mut floats: Vec<f64> = array.as_primitive::<T>().values().iter().map(|&value| value.into()).collect();
    for (float, is_valid) in floats.iter_mut().zip(array.nulls().into_iter().flatten()) {
        if !is_valid {
            *float = f64::NAN;
        }
    }
    Column::Floats(floats.into())
}

/// Times that are stored as counts of `units` of the `unit`.
fn instants<T: bytemuck::Pod + Into<i64>>(array: &ArrayRef, units: i64, unit: TimeUnit) -> Column<'static> {
    let data = array.to_data();
    let counts: &[T] = &bytemuck::cast_slice(&data.buffers()[0])[data.offset()..][..data.len()];
    let tick = |(row, &count): (usize, &T)| if data.is_valid(row) { count.into() * units } else { i64::MIN };
    let per_second = match unit {
        TimeUnit::Second => 1,
        TimeUnit::Millisecond => 1000,
        TimeUnit::Microsecond => 1_000_000,
        TimeUnit::Nanosecond => 1_000_000_000,
    };
    Column::Instants { ticks: counts.iter().enumerate().map(tick).collect(), per_second }
}

/// Floats where those keep every digit, and else texts, so that long ids and stamps stay apart.
fn decimals<T: DecimalType>(array: &PrimitiveArray<T>, narrow: fn(T::Native) -> Option<i128>) -> Column<'static> {
    let scale = array.scale();
    let divisor = 10f64.powi(scale.into());
    let exact = |digits: T::Native| {
        narrow(digits).filter(|digits| digits.unsigned_abs() < 10u128.pow(15) && (0..=22).contains(&scale))
    };
    let floats =
        array.iter().map(|digits| digits.map_or(Some(f64::NAN), |digits| Some(exact(digits)? as f64 / divisor)));
    floats.collect::<Option<_>>().map(Column::Floats).unwrap_or_else(|| {
        texts(array.iter(), |digits| {
            // The same text as a float's, which the same id may be in another batch.
            let text = T::format_decimal(digits, T::MAX_PRECISION, scale);
            if scale > 0 { text.trim_end_matches('0').trim_end_matches('.').into() } else { text }
        })
    })
}

/// Spells each value once for a run of rows.
fn texts<T: Copy + PartialEq>(values: impl Iterator<Item = Option<T>>, spell: impl Fn(T) -> String) -> Column<'static> {
    let (mut texts, mut latest) = (Vec::new(), None);
    let mut code = |value: T| {
        if latest.replace(value) != Some(value) {
            texts.push(spell(value));
        }
        texts.len() as i64 - 1
    };
    let codes = values.map(|value| value.map_or(-1, &mut code)).collect();
    Column::Texts { codes, texts }
}

fn text_or_hex(bytes: &[u8]) -> String {
    let text = str::from_utf8(bytes)
        .ok()
        .filter(|text| text.chars().all(|letter| letter.is_whitespace() || !letter.is_control()));
    text.map_or_else(|| bytes.iter().map(|byte| format!("{byte:02x}")).collect(), String::from)
}
