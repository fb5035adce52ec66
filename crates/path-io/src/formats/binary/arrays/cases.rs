//! An array of cases, with the vectors beside it that give their labels, ids, groups and times.

use super::array::{Array, Items};
use super::named::{Arrays, kind_of};
use crate::error::{Place, list, quote, setting};
use crate::store::{About, Collector};
use crate::table::{Role, is_named_as};
use crate::text::{Notation, unit_in_name};
use crate::{Column, Error, ReadOptions, Stamp, several};

type Cases = Box<dyn Iterator<Item = Result<Vec<Vec<f64>>, Error>>>;

impl Arrays {
    pub fn read(mut self, options: &ReadOptions, collector: &mut Collector) -> Result<(), Error> {
        let axes = ["channels_first", "channels_last", "transpose"];
        let roles = ["value", "label", "target", "id", "time", "channels", "drop"];
        let used = if self.is_bare() { axes.to_vec() } else { [&axes[..], &roles].concat() };
        options.allow_only("an array of cases", &used)?;
        for name in &options.drop {
            self.take("drop", name)?;
        }
        let values = self.take_values(options)?;
        let mut layout = format!("{}: ", self.format);
        if !self.is_bare() {
            layout += &format!("values {}, ", list(values.iter().map(|array| &array.name)));
        }
        let (count, cases) = joined_cases(values, options, &mut layout)?;

        // With a second file of labels, the label and the group may be in either file.
        let has_labels = !options.no_labels && options.labels.is_none();
        let is_here = |name: &&String| options.labels.is_none() || self.names.contains(name);
        let known_group = options.known_group.iter().find(|name| self.names.contains(name));
        let group = options.group.iter().find(is_here).or(known_group);
        let learnt = options.learnt(|name| self.names.iter().any(|own| own == name));
        let is_label = |name: &str| {
            is_named_as(Role::Label, name)
                || is_named_as(Role::Target, name)
                || ["y", "ytrain", "ytest"].contains(&name.replace('_', "").as_str())
        };
        let group = self.take_vector("group", group, |_| false)?;
        let id =
            self.take_vector("id", only("id", &options.id)?, |name| name == "ids" || is_named_as(Role::Id, name))?;
        let is_time = |name: &str| name == "t" || is_named_as(Role::Time, name);
        let time = self.take_vector("time", only("time", &options.time)?, is_time)?;
        let mut labels = vec![if has_labels { self.take_vector("label", learnt.first(), is_label)? } else { None }];
        for name in learnt.iter().skip(1).filter(|_| has_labels) {
            labels.push(self.take_vector("label", Some(name), is_label)?);
        }
        let of_labels = labels.iter().map(|label| ("label", label));
        for (role, vector) in [("id", &id), ("time", &time)].into_iter().chain(of_labels).chain([("group", &group)]) {
            let Some((name, column)) = vector else { continue };
            layout += &format!("; {role} {}", quote(name));
            if role != "time" {
                check_length(name, column, count)?;
            }
        }
        for name in options.covariates() {
            let Some((_, column)) =
                self.take_vector("static", Some(name).filter(|name| self.names.contains(name)), |_| false)?
            else {
                continue;
            };
            check_length(name, &column, count)?;
            collector.data.covariates.push(column.to_covariate(name)?);
        }
        collector.data.layout = layout;
        if let Some((_, first)) = &labels[0] {
            collector.targets.kind = kind_of(first).unless_named(options);
            collector.targets.names = labels.iter().flatten().map(|(name, _)| name.clone()).collect();
        }
        if !self.free.is_empty() {
            let names = list(self.free.iter().map(|array| &array.name));
            collector.note(format!(
                "left out {names}; to use an array, name it with `label`, `group`, `static`, `id` or `time`"
            ));
        }
        let grid = time.map(|(name, column)| Grid::new(name, &column, collector)).transpose()?;

        for (case, channels) in cases.enumerate() {
            let channels = channels?;
            let name = |vector: &Option<(String, Column<'_>)>| {
                vector.as_ref().map(|(_, column)| column.cell(case).name().into_owned())
            };
            let label =
                labels[0].is_some().then(|| several::join(labels.iter().filter_map(name).map(Into::into)).into());
            let about =
                About { id: name(&id), group: name(&group), ..About::labelled(Place::Row(case as u64 + 1), label) };
            match &grid {
                Some(grid) => grid.add(&channels, about, collector)?,
                None => collector.even(&Vec::from_iter(channels.iter().map(Vec::as_slice)), about)?,
            }
        }
        Ok(())
    }

    /// Takes the arrays that the caller named, or the only one that is more than a vector.
    fn take_values(&mut self, options: &ReadOptions) -> Result<Vec<Array>, Error> {
        let value = options.value.iter().map(|name| ("value", name));
        let named = value.chain(options.channels.iter().map(|name| ("channels", name)));
        let named: Vec<Array> = named.map(|(option, name)| self.take(option, name)).collect::<Result<_, _>>()?;
        if !named.is_empty() {
            return Ok(named);
        }
        let possible = self.free.iter().filter(|array| self.is_bare() || !array.is_vector());
        let possible: Vec<String> = possible.map(|array| array.name.clone()).collect();
        if let [only] = &possible[..] {
            return Ok(vec![self.take("value", only)?]);
        }
        let remedy = format!("name one, as in {}, or join several with `channels`", setting("value", possible.first()));
        Err(Error::new(format!("any of the arrays {} could hold the cases", list(&possible)), remedy))
    }

    /// Takes the vector that the caller named for an option, or the only one whose name, in lower case, is usual.
    fn take_vector(
        &mut self,
        option: &str,
        named: Option<&String>,
        is_usual: impl Fn(&str) -> bool,
    ) -> Result<Option<(String, Column<'static>)>, Error> {
        // A field of a MATLAB struct counts by its own name.
        let is_usual = |name: &&String| is_usual(&name.rsplit('.').next().unwrap_or(name).to_lowercase());
        let usual: Vec<String> = self.free.iter().map(|array| &array.name).filter(is_usual).cloned().collect();
        if named.is_none() && usual.len() > 1 {
            let remedy = format!("name one, as in {}", setting(option, usual.first()));
            return Err(Error::new(format!("any of the arrays {} could be the {option}", list(&usual)), remedy));
        }
        let Some(name) = named.or(usual.first()) else { return Ok(None) };
        let array = self.take(option, name)?;
        if !array.is_vector() {
            return Err(
                array.wrong_shape(&format!(", so it cannot be the {option}"), "save it as a vector, or `drop` it")
            );
        }
        Ok(Some((array.name.clone(), array.into_column()?)))
    }
}

fn only<'a>(option: &str, names: &'a [String]) -> Result<Option<&'a String>, Error> {
    match names {
        [] | [_] => Ok(names.first()),
        _ => Err(Error::new(format!("`{option}` names several arrays"), "name one")),
    }
}

/// The cases of several arrays, each with the channels of them all.
fn joined_cases(arrays: Vec<Array>, options: &ReadOptions, layout: &mut String) -> Result<(usize, Cases), Error> {
    let mut joined: Option<(usize, Cases)> = None;
    for array in arrays {
        let title = array.title();
        *layout += if joined.is_some() { " and " } else { "" };
        let (count, cases) = cases_of(array, options, layout)?;
        joined = Some(match joined {
            None => (count, cases),
            Some((expected, before)) if expected == count => {
                (count, Box::new(before.zip(cases).map(|(before, own)| Ok([before?, own?].concat()))))
            }
            Some((expected, _)) => {
                let problem = format!("{title} has {count} cases, and the one before it has {expected}");
                return Err(Error::new(problem, "give `channels` only arrays of the same cases"));
            }
        });
    }
    Ok(joined.unwrap_or_else(|| (0, Box::new(std::iter::empty()))))
}

/// The number of cases, and their channels. Their shape is added to `layout`.
fn cases_of(values: Array, options: &ReadOptions, layout: &mut String) -> Result<(usize, Cases), Error> {
    if let Items::Cases(cells) = values.items {
        options.refuse("a cell array of cases", &["transpose"])?;
        *layout += &format!("{} cells", cells.len());
        let case = |cell: Array| cell.axes(true, options).and_then(|axes| cell.into_cases(axes));
        let cases: Vec<_> = cells.into_iter().map(|cell| case(cell.readable()?)).collect::<Result<_, _>>()?;
        return Ok((cases.len(), Box::new(cases.into_iter().flatten())));
    }
    let values = values.readable()?;
    if values.shape.len() == 1 {
        options.refuse("a vector", &["transpose"])?;
    }
    let axes = values.axes(false, options)?;
    let (cases, channels, points) = (axes.cases.size, axes.channels.size, axes.time.size);
    *layout += &format!("{cases} cases × {channels} channels × {points} points");
    Ok((cases, Box::new(values.into_cases(axes)?)))
}

/// The stamps that all cases share.
struct Grid {
    name: String,
    origin: Stamp,
    offsets: Vec<f64>,
}

impl Grid {
    fn new(name: String, column: &Column<'_>, collector: &mut Collector) -> Result<Self, Error> {
        let stamps = (0..column.len()).map(|row| column.cell(row).stamp(&Notation::default()));
        let stamps: Vec<Stamp> = stamps.collect::<Result<_, _>>().map_err(|error| error.within("array", &name))?;
        let has_dates = !stamps.is_empty() && column.cell(0).is_date();
        collector.data.time_unit = if has_dates { Some(1.0) } else { unit_in_name(&name) };
        let origin = stamps.first().copied().unwrap_or_default();
        if has_dates {
            collector.data.spelling = crate::Spelling::iso(origin.value());
        }
        Ok(Self { name, origin, offsets: stamps.iter().map(|stamp| stamp.offset(origin)).collect() })
    }

    fn add(&self, channels: &[Vec<f64>], about: About, collector: &mut Collector) -> Result<(), Error> {
        if let Some(values) = channels.iter().find(|values| values.len() != self.offsets.len()) {
            let problem =
                format!("the array {} has {} times for {} points", quote(&self.name), self.offsets.len(), values.len());
            return Err(Error::new(
                problem,
                "pass `transpose` or `channels_last` if time is along another axis, or `drop` it",
            ));
        }
        let channels: Vec<_> = channels.iter().map(|values| (&self.offsets[..], &values[..])).collect();
        collector.stamped(&channels, self.origin.whole, about)
    }
}

fn check_length(name: &str, column: &Column<'_>, cases: usize) -> Result<(), Error> {
    if column.len() == cases {
        return Ok(());
    }
    let problem = format!("the array {} has {} values for {cases} cases", quote(name), column.len());
    Err(Error::new(problem, "pass `transpose` if the cases are along the last axis, or `drop` it"))
}
