//! Wide tables: a row a case, or a row for each channel of a case.

use std::collections::HashSet;

use super::long::Long;
use super::{Plan, Table, Totals, names};
use crate::error::quote;
use crate::store::{About, Collector};
use crate::text::unpadded;
use crate::{Error, ReadOptions, Stamp};

pub(super) fn read(table: Table<'_>, plan: &Plan, collector: &mut Collector) -> Result<(), Error> {
    if plan.channel.is_some() {
        let mut long =
            Long::new(&ReadOptions { checkpoint: collector.checkpoint, ..ReadOptions::default() }, collector.budget)?;
        long.add(table, plan, None)?;
        return long.finish(collector);
    }
    let (channels, points) = (&plan.points.channels, plan.points.columns.len());
    let constants = plan.values[points..].iter().map(|&column| plan.names[column].clone());
    let series = channels.iter().map(|(name, _)| if name.is_empty() { "value".into() } else { name.clone() });
    let all: Vec<String> = series.chain(constants).collect();
    collector.data.channels = (all.len() > 1 || !names::is_generic(&all[0])).then_some(all);
    let origin = channels[0].1.as_ref().map(|stamps| stamps[0]);
    let offsets = |stamps: &Vec<Stamp>| stamps.iter().map(|stamp| stamp.offset(origin.unwrap_or_default())).collect();
    let grids: Vec<Vec<f64>> = channels.iter().filter_map(|(_, stamps)| stamps.as_ref().map(offsets)).collect();
    collector.data.descending = grids.first().is_some_and(|grid| grid.len() > 1 && grid.is_sorted_by(|a, b| a > b));
    let (mut ids, mut totals) = (HashSet::new(), Totals::default());
    plan.each_piece(table, |piece| {
        for (at, (run, row)) in piece.runs.iter().zip(piece.values.chunks(plan.values.len())).enumerate() {
            if !plan.id.is_empty() && !ids.insert(run.id.to_string()) {
                let problem =
                    format!("the id {} is on two rows of a wide table, where a row is a case", quote(&run.id));
                let remedy =
                    "pass `layout=long` if a row is one time, or name the column with `group` if it groups cases";
                return Err(Error::new(problem, remedy).at(run.place));
            }
            Totals::check_name(&run.id, run.place)?;
            totals.add("", row, run.place);
            let (mut series, constants) = row.split_at(points);
            let about = About {
                place: run.place,
                id: (!plan.id.is_empty()).then(|| run.id.to_string()),
                label: plan.label.map(|_| run.label.to_string()),
                group: plan.group.map(|_| run.group.to_string()),
                covariates: piece.covariates(at).to_vec(),
            };
            if let Some(origin) = origin {
                let mut channels = Vec::new();
                for grid in &grids {
                    channels.push((&grid[..], series.split_off(..grid.len()).unwrap_or_default()));
                }
                channels.extend(constants.chunks(1).map(|value| (&grids[0][..1], value)));
                collector.stamped(&channels, origin.whole, about)?;
            } else {
                let series = series.chunks(points / channels.len());
                let len = unpadded(series.clone());
                collector
                    .even(&series.map(|values| &values[..len]).chain(constants.chunks(1)).collect::<Vec<_>>(), about)?;
            }
        }
        Ok(())
    })?;
    totals.finish()
}
