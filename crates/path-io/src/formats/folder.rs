//! Files that each hold a case, some cases, or one channel of them.

use std::collections::HashMap;

use super::listing::{File, Listing};
use super::{Opened, open, transpose};
use crate::error::{list, quote, setting};
use crate::store::Collector;
use crate::table::{InFolder, Long, Plan, Table, is_same_name};
use crate::text::{Evidence, Notation};
use crate::{Decimal, Error, Layout, ReadOptions};

/// Reads the files in order.
pub(super) fn read(listing: &Listing, options: &ReadOptions, collector: &mut Collector) -> Result<(), Error> {
    let mut options = options.clone();
    let files = choose_channels(&listing.files, &mut options);
    // Parts of the name that are the id are no columns.
    let is_part = |name: &str| listing.files[0].part(name).is_some();
    let mut id_parts: Vec<String> = options.id.extract_if(.., |name| is_part(name)).collect();
    id_parts.extend(Some("id".to_owned()).filter(|name| id_parts.is_empty() && is_part(name)));
    let is_wide = options.layout == Some(Layout::Wide) || options.transpose && !options.is_recording();
    options.one_case |= !is_wide;
    let mut folder = Folder::new(options, id_parts, collector.budget)?;
    listing.notes.iter().for_each(|note| collector.note(note.clone()));
    for file in files {
        folder.add(file, collector).map_err(|error| error.in_file(&file.path))?;
    }
    folder.check_decimals()?;
    folder.long.finish(collector)
}

/// The files that `channels` and `drop` leave, where the names of files give channels. It takes those names out.
fn choose_channels<'a>(files: &'a [File], options: &mut ReadOptions) -> Vec<&'a File> {
    let is_in = |names: &[String], file: &File| {
        file.part("channel").is_some_and(|channel| names.iter().any(|name| is_same_name(name, channel)))
    };
    let is_channel = |name: &mut String| files.iter().any(|file| is_in(std::slice::from_ref(name), file));
    let wanted: Vec<String> = options.channels.extract_if(.., is_channel).collect();
    let dropped: Vec<String> = options.drop.extract_if(.., is_channel).collect();
    files.iter().filter(|file| (wanted.is_empty() || is_in(&wanted, file)) && !is_in(&dropped, file)).collect()
}

struct Folder<'a> {
    options: ReadOptions,
    id_parts: Vec<String>,
    long: Long,
    /// The second clocks of the first file, once it has been read.
    clocks: Option<Vec<String>>,
    /// The file that gave each id and channel.
    seen: HashMap<(String, Option<&'a str>), &'a File>,
    /// How many cases the files with each id have, where only their order joins them.
    numbered_rows: HashMap<String, usize>,
    /// How each file writes its numbers.
    notations: Vec<(&'a File, Notation)>,
}

impl<'a> Folder<'a> {
    fn new(options: ReadOptions, id_parts: Vec<String>, budget: usize) -> Result<Self, Error> {
        let long = Long::new(&options, budget)?;
        Ok(Self {
            options,
            id_parts,
            long,
            clocks: None,
            seen: HashMap::new(),
            numbered_rows: HashMap::new(),
            notations: Vec::new(),
        })
    }

    fn add(&mut self, file: &'a File, collector: &mut Collector) -> Result<(), Error> {
        let (id, channel) = (self.id_of(file), file.part("channel"));
        if let Some(other) = self.seen.insert((id.clone(), channel), file) {
            let problem = format!("this file and {} would both be the case {}", quote(&other.name), quote(&id));
            return Err(Error::new(problem, "rename or remove one, or give `id` enough parts of their names"));
        }
        let (table, options) = self.open(file)?;
        let in_folder = InFolder { clocks: self.clocks.as_deref().filter(|_| channel.is_none()), channel };
        let mut plan = Plan::in_folder(&table, &options, in_folder)?;
        if let Some(name) = plan.several_cases.map(|column| &plan.names[column]) {
            let problem = format!("a file in a folder is one case, but {} names several", quote(name));
            let remedy =
                format!("pass {} to divide it, or {} if that is no id", setting("id", [name]), setting("drop", [name]));
            return Err(Error::new(problem, remedy));
        }
        if plan.layout == Layout::Wide && plan.channel.is_none() {
            plan.sole_channel.get_or_insert_with(|| "value".into());
        }
        if self.clocks.is_none() {
            collector.rate = table.rate.or(collector.rate);
            plan.announce("table in each file of a folder", collector);
            // What the first file shows holds for those that would be in doubt by themselves.
            self.options.date_order = plan.notation.date_order;
            self.options.layout = self.options.layout.or(Some(plan.layout).filter(|_| channel.is_none()));
            self.clocks = Some(plan.clocks.clone());
        }
        check_pace(&table, &plan, &options, collector)?;
        self.notations.push((file, plan.notation));
        let before = self.long.len();
        let has_own_ids = !plan.id.is_empty() || plan.layout == Layout::Wide;
        let rows = self.long.add(table, &plan, Some(if id.is_empty() && !has_own_ids { "0" } else { &id }))?;
        let first = *self.numbered_rows.entry(id).or_insert(rows);
        if rows != first {
            let problem = format!("this channel has {rows} rows, and an earlier one has {first}");
            return Err(Error::new(problem, "give each file a row for every case, or a column of ids"));
        }
        if let Some(subfolder) = file.folders.rsplit('/').nth(1) {
            self.long.label_from(before, subfolder);
        }
        Ok(())
    }

    /// The file's path, or the parts of its name that are the id, or else those that are not the channel.
    fn id_of(&self, file: &File) -> String {
        if !self.id_parts.is_empty() {
            return Vec::from_iter(self.id_parts.iter().filter_map(|name| file.part(name))).join("/");
        }
        if file.part("channel").is_none() {
            return file.stem.clone();
        }
        let others = file.parts.iter().filter(|(name, _)| !is_same_name(name, "channel"));
        let id = format!("{}{}", file.folders, Vec::from_iter(others.map(|(_, text)| text.as_str())).join("_"));
        id.trim_end_matches('/').into()
    }

    /// The file as a table with the parts of its name, and the options for that.
    fn open(&self, file: &File) -> Result<(Table<'static>, ReadOptions), Error> {
        let mut options = self.options.clone();
        let mut table = as_table(open(&file.path, &options, false)?)?;
        if options.transpose && table.delimiter.is_some() {
            let opened;
            (opened, options) = transpose(table, &options)?;
            table = as_table(opened)?;
        }
        let is_column = |name: &String| {
            options.names_column(name)
                || !is_same_name(name, "channel") && !self.id_parts.iter().any(|id| is_same_name(id, name))
        };
        let parts: Vec<_> = file.parts.iter().filter(|(name, _)| is_column(name)).cloned().collect();
        Ok((table.with_name_parts(&parts)?, options))
    }

    /// Refuses to have read 1.234 by one decimal mark, where the files of the same kind all show the other.
    fn check_decimals(&self) -> Result<(), Error> {
        for (mark, semicolons) in
            [Decimal::Point, Decimal::Comma].into_iter().flat_map(|mark| [(mark, true), (mark, false)])
        {
            let alike = || self.notations.iter().filter(move |(_, notation)| notation.semicolons == semicolons);
            let shown =
                || alike().filter(|(_, notation)| notation.evidence == Evidence::Enough && notation.decimal.is_some());
            let took_other =
                alike().any(|(_, notation)| matches!(notation.evidence, Evidence::Ambiguous(taken) if taken != mark));
            if let Some((file, _)) =
                shown().next().filter(|_| took_other && shown().all(|(_, notation)| notation.decimal == Some(mark)))
            {
                return Err(Error::late_decimal(&quote(&file.name), mark));
            }
        }
        Ok(())
    }
}

fn as_table(opened: Opened) -> Result<Table<'static>, Error> {
    match opened {
        Opened::Table(table) => Ok(table),
        Opened::Headless(mut header, first, lines) => {
            header.number_columns();
            Ok(Table::of_text(header, first, lines))
        }
        _ => Err(Error::new("this is not a table", "move it out of the folder, or read it by itself without `name`")),
    }
}

/// Refuses a file whose rate or unit of time is not that of the first.
fn check_pace(table: &Table<'_>, plan: &Plan, options: &ReadOptions, collector: &Collector) -> Result<(), Error> {
    if table.rate.or(options.rate) != collector.rate {
        let rates = [table.rate, collector.rate].map(|rate| rate.map_or("no rate".into(), |rate| format!("{rate} Hz")));
        let problem = format!("this file has {}, and the first has {}", rates[0], rates[1]);
        return Err(Error::new(problem, "resample them to one rate"));
    }
    if plan.time_unit.zip(collector.data.time_unit).is_some_and(|(own, first)| own != first) {
        let problem = format!(
            "the times {} have another unit than those of the first file",
            list(plan.time.iter().map(|&at| &plan.names[at]))
        );
        return Err(Error::new(problem, "write all files in one unit"));
    }
    Ok(())
}
