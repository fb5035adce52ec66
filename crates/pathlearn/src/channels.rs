//! Matches the channels of new cases to those of the fit.

use std::borrow::Cow;
use std::collections::HashMap;

use paths::{Paths, Store};
use serde::{Deserialize, Serialize};

use crate::{Cases, Error, listing};

/// The channels that a model was fitted on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Channels {
    count: usize,
    names: Option<Vec<String>>,
}

impl Channels {
    /// So many channels, with distinct names or none.
    pub fn new(count: usize, names: Option<&[String]>) -> Result<Self, Error> {
        let channels = Self { count, names: names.map(<[String]>::to_vec) };
        channels.check().map(|()| channels)
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Their names, if the training cases had any.
    pub fn names(&self) -> Option<&[String]> {
        self.names.as_deref()
    }

    /// The name of one, or the `dim_<position>` under which an unnamed channel is written to a file.
    pub fn name(&self, channel: usize) -> Cow<'_, str> {
        self.names().map_or_else(|| format!("dim_{channel}").into(), |names| names[channel].as_str().into())
    }

    /// Where each of these channels lies among `count` others with the given names. `None` marks a missing one.
    ///
    /// Names decide wherever both sides have them. Positions decide only where one side has none, and the two sides
    /// have the same count and no `dim_<position>` name in common.
    pub fn find(
        &self,
        count: usize,
        names: Option<&[String]>,
        allow_missing: bool,
    ) -> Result<Vec<Option<usize>>, Error> {
        let given = Self::new(count, names)?;
        if given == *self {
            return Ok((0..count).map(Some).collect());
        }
        let places: HashMap<_, _> = (0..count).map(|at| (given.name(at), at)).collect();
        let found: Vec<Option<usize>> = (0..self.count).map(|at| places.get(&self.name(at)).copied()).collect();
        let none_found = found.iter().all(Option::is_none);
        if names.is_none() || self.names.is_none() && none_found {
            if count != self.count {
                return Err(Error::ChannelCount { expected: self.count, found: count });
            }
            return Ok(if found.contains(&None) { (0..count).map(Some).collect() } else { found });
        }
        if none_found || found.contains(&None) && !allow_missing {
            let missing = listing((0..self.count).filter(|&at| found[at].is_none()).map(|at| self.name(at)));
            return Err(Error::MissingChannels { missing, found: listing(names.unwrap_or_default()) });
        }
        Ok(found)
    }

    /// The cases' paths with exactly these channels, in this order.
    pub fn align<'a>(&self, cases: Cases<'a>) -> Result<Aligned<'a>, Error> {
        cases.check()?;
        Ok(Aligned {
            given: cases.paths,
            places: self.find(cases.paths.channels(), cases.channels, cases.allow_missing)?,
        })
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let Some(names) = self.names() else { return Ok(()) };
        Error::check_count("channel names", self.count, names.len())?;
        Error::check_distinct("channel", names)
    }
}

/// Cases that load with a model's channels. No value is copied for it.
#[derive(Clone, Debug)]
pub struct Aligned<'a> {
    given: &'a dyn Store,
    places: Vec<Option<usize>>,
}

impl Store for Aligned<'_> {
    fn cases(&self) -> usize {
        self.given.cases()
    }

    fn channels(&self) -> usize {
        self.places.len()
    }

    fn bytes(&self, case: usize) -> usize {
        self.given.bytes(case)
    }

    fn load(&self, cases: &[usize]) -> Result<Paths<'_>, paths::Error> {
        let paths = self.given.load(cases)?;
        let same = self.places.iter().copied().eq((0..paths.channel_count()).map(Some));
        Ok(if same { paths } else { paths.with_channels(&self.places) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each side is its names, or one `_` an unnamed channel.
    fn find(model: &str, data: &str, allow_missing: bool) -> Option<Vec<Option<usize>>> {
        let side = |text: &str| {
            let names: Vec<String> = text.split(' ').map(String::from).collect();
            (names.len(), (!text.starts_with('_')).then_some(names))
        };
        let (model, data) = (side(model), side(data));
        Channels::new(model.0, model.1.as_deref()).unwrap().find(data.0, data.1.as_deref(), allow_missing).ok()
    }

    #[test]
    fn channels_match_by_name_or_are_refused() {
        let (straight, crossed) = (Some(vec![Some(0), Some(1)]), Some(vec![Some(1), Some(0)]));
        for (model, data) in [("x y", "y x"), ("x y", "y x z"), ("_ _", "dim_1 dim_0"), ("dim_1 dim_0", "_ _")] {
            assert_eq!(find(model, data, false), crossed, "{model} / {data}");
        }
        for (model, data) in [("x y", "_ _"), ("_ _", "y x"), ("_ _", "_ _")] {
            assert_eq!(find(model, data, false), straight, "{model} / {data}");
        }
        let refused =
            [("x y", "x Y"), ("x", "z"), ("x y", "_"), ("_ _", "_ _ _"), ("_ _", "dim_1 z"), ("x y", "x y x")];
        for (model, data) in refused {
            assert_eq!(find(model, data, false), None, "{model} / {data}");
        }
        assert_eq!(find("x y", "y", true), Some(vec![None, Some(0)]));
        assert_eq!(find("x y", "a b", true), None);
    }
}
