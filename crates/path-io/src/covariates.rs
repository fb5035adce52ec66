//! The last step for covariates, once every case has been read: which are there, and which are codes.

use std::collections::HashSet;

use paths::{Covariate, Value};

use crate::error::{quote, setting};
use crate::table::is_same_name;
use crate::{Dataset, Error, ReadOptions};

/// Beside text, more different numbers than this are measurements, and no names of levels.
const FEW_NUMBERS: usize = 12;

/// Puts the covariates in the order of the options, and refuses any that the caller named and no file has.
pub(crate) fn settle(data: &mut Dataset<()>, options: &ReadOptions) -> Result<(), Error> {
    let order = options.covariates();
    data.covariates.sort_by_key(|covariate| order.iter().position(|name| **name == covariate.name));
    for (option, names) in [("static", &options.r#static), ("categorical", &options.categorical)] {
        for name in names {
            let Some(at) = data.covariates.iter().position(|covariate| is_same_name(name, &covariate.name)) else {
                let problem = format!("there is no column {} for `{option}`", quote(name));
                return Err(Error::new(problem, "put it in a table of the data, or in a file for `labels`"));
            };
            if options.categorical.iter().any(|code| is_same_name(code, name)) {
                as_levels(&mut data.covariates[at]);
            } else {
                check_covariate(&data.covariates[at], |case| data.id(case).into())?;
            }
        }
    }
    Ok(())
}

/// Takes a covariate's numbers as the names of levels.
pub fn as_levels(covariate: &mut Covariate) {
    for value in covariate.values.iter_mut().filter(|value| matches!(value, Value::Number(_))) {
        *value = Value::Text(value.to_string().into());
    }
}

/// Refuses measurements with some text among them, such as ">89", which would turn every number into a level.
pub fn check_covariate(Covariate { name, values }: &Covariate, id: impl Fn(usize) -> String) -> Result<(), Error> {
    let texts = || (0..values.len()).filter(|&case| matches!(values[case], Value::Text(_)));
    let Some(first) = texts().next() else { return Ok(()) };
    let numbers =
        values.iter().filter_map(|value| if let Value::Number(it) = value { Some(it.to_bits()) } else { None });
    if numbers.clone().count() < texts().count() || HashSet::<u64>::from_iter(numbers).len() <= FEW_NUMBERS {
        return Ok(());
    }
    let (case, text) = (quote(&id(first)), quote(&values[first].to_string()));
    Err(Error::new(
        format!("the covariate {} is a number in most cases, but case {case} has {text}", quote(name)),
        format!("correct it or leave it empty, or pass {} if the numbers are codes", setting("categorical", [name])),
    ))
}
