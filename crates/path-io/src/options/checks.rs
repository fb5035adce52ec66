//! Makes sure that each option either acts or is an error.

use crate::error::quote;
use crate::{Error, ReadOptions};

/// The options that act on the cases once they are read, and so on every format.
const GENERAL: [&str; 9] =
    ["labels", "no_labels", "group", "static", "categorical", "window", "stride", "background", "rate"];

impl ReadOptions {
    /// Refuses options that contradict each other, or are out of range. Every reader calls it first.
    pub fn check(&self) -> Result<(), Error> {
        let given = self.given();
        let conflicts = [
            ["label", "target"],
            ["no_labels", "label"],
            ["no_labels", "target"],
            ["one_case", "id"],
            ["rate", "time"],
            ["channels_first", "channels_last"],
        ];
        // A second file may be there for its covariates alone.
        let conflicts = conflicts.into_iter().chain(self.covariates().is_empty().then_some(["no_labels", "labels"]));
        if let Some([one, other]) = conflicts.into_iter().find(|pair| pair.iter().all(|name| given.contains(name))) {
            return Err(Error::in_options(format!("`{one}` cannot be used with `{other}`"), "leave one of them out"));
        }
        if let Some(name) = self.drop.iter().find(|name| self.names_column(name)) {
            let problem = format!("{} is in `drop`, and another option needs it", quote(name));
            return Err(Error::in_options(problem, "name it in one of them only"));
        }
        let is_learnt =
            |name: &&String| self.learnt(|whole| whole == *name).iter().any(|it| it.eq_ignore_ascii_case(name));
        if let Some(name) = self.named_covariates().find(is_learnt) {
            let problem =
                format!("{} is what is to be learnt, so as a covariate it would give itself away", quote(name));
            return Err(Error::in_options(problem, "leave it out of `static` and `categorical`"));
        }
        if self.stride.is_some() && self.window.is_none() {
            return Err(Error::in_options("`stride` has no windows to space", "give `window` too"));
        }
        if self.background.is_some() && self.window.is_none() {
            return Err(Error::in_options("`background` has no windows to label", "give `window` too"));
        }
        if let Some(length) = self.window.into_iter().chain(self.stride).find(|length| !length.is_valid()) {
            let problem = format!("a `window` or `stride` of {length} is empty");
            return Err(Error::in_options(problem, "give at least one row, or a duration above 0"));
        }
        if let Some(rate) = self.rate.filter(|rate| !(1e-12..=1e15).contains(rate)) {
            return Err(Error::in_options(format!("`rate` cannot be {rate}"), "give the points a second, as in 50"));
        }
        Ok(())
    }

    /// Refuses any option that is neither general nor among those `used` by `what`, which is as in "a .ts file".
    pub(crate) fn allow_only(&self, what: &str, used: &[&str]) -> Result<(), Error> {
        // These name the columns of a second file too.
        let is_for_labels = |name| self.labels.is_some() && ["label", "target"].contains(&name);
        let acts = |name| used.contains(&name) || GENERAL.contains(&name) || is_for_labels(name);
        self.refuse(what, &Vec::from_iter(self.given().into_iter().filter(|&name| !acts(name))))
    }

    /// Refuses the options that are `unused` by `what`.
    pub(crate) fn refuse(&self, what: &str, unused: &[&str]) -> Result<(), Error> {
        match self.given().into_iter().find(|name| unused.contains(name)) {
            Some(name) => Err(Error::new(format!("`{name}` does not apply to {what}"), "leave it out")),
            None => Ok(()),
        }
    }

    /// The names of the options that are not at their default.
    fn given(&self) -> Vec<&'static str> {
        // There is no `..`, so that a new field cannot be forgotten here.
        macro_rules! given {
            ($($field:ident),*) => {{
                let Self { $($field,)* skip_label_column: _, numeric_targets: _, assumed_unit: _, assumed_spacing: _, needed_channels: _, known_covariates: _, known_group: _, known_targets: _, checkpoint: _ } = self;
                let default = Self::default();
                [$((stringify!($field).trim_start_matches("r#"), *$field != default.$field)),*]
            }};
        }
        let fields = given!(
            format,
            columns,
            skip,
            name,
            layout,
            id,
            time,
            channel,
            value,
            label,
            target,
            group,
            r#static,
            categorical,
            channels,
            drop,
            labels,
            no_labels,
            one_case,
            window,
            stride,
            background,
            rate,
            date_order,
            decimal,
            delimiter,
            encoding,
            sheet,
            transpose,
            channels_first,
            channels_last
        );
        fields.into_iter().filter(|(_, is_given)| *is_given).map(|(name, _)| name).collect()
    }
}
