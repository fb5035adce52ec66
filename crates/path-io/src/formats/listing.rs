//! Chooses the files of a folder that hold cases, and divides their names.

use std::path::{Path, PathBuf};

use crate::error::{list, quote, setting};
use crate::text::normalise;
use crate::{Error, NamePattern, ReadOptions};

const TABLES: &str = "csv tsv txt parquet psv dat tab lvm";
const OTHER_DATA: &str = "wav mat npy npz xlsx";
const NEVER_DATA: &str = "md rst html htm pdf doc docx json yaml yml toml xml ini cfg py ipynb r m sh png jpg jpeg gif svg \
                          zip tar safetensors crc bak";

pub(super) struct File {
    pub path: PathBuf,
    /// The path within the folder, with "/" after each subfolder.
    pub name: String,
    /// The same without the extension.
    pub stem: String,
    /// The name and text of each part that the pattern finds.
    pub parts: Vec<(String, String)>,
    /// The subfolders above what the pattern covers.
    pub folders: String,
}

pub(super) struct Listing {
    /// In order of name.
    pub files: Vec<File>,
    /// The caller's file of labels, or else one called "labels" in the folder.
    pub labels: Option<PathBuf>,
    pub notes: Vec<String>,
}

impl Listing {
    pub fn of_folder(folder: &Path, options: &ReadOptions) -> Result<Self, Error> {
        let mut files = Vec::new();
        gather(folder, "", &mut files)?;
        files.sort_by(|a, b| (&a.stem, &a.name).cmp(&(&b.stem, &b.name)));
        let given = options.labels.as_ref().and_then(|path| path.canonicalize().ok());
        let is_given = |file: &File| given.is_some() && file.path.canonicalize().ok() == given;
        let is_labels = |file: &File| is_among("labels targets", &file.stem);
        let labels = options.labels.clone().or(files.iter().find(|file| is_labels(file)).map(|file| file.path.clone()));
        files.retain(|file| !is_labels(file) && !is_given(file));
        let mut listing = Self { files, labels, notes: Vec::new() };
        if listing.files.is_empty() {
            return Err(Error::new("the folder has no file of data", "give it one table a case"));
        }
        if let Some(pattern) = options.name.as_ref().filter(|pattern| pattern.has_words()) {
            listing.keep("whose names do not fit `name`", |file| file.fit(pattern).is_some());
        }
        // Tables often have other files beside them, and sound or arrays a few tables that describe them.
        let is_table = |file: &File| is_among(TABLES, extension(&file.name));
        let tables = listing.files.iter().filter(|file| is_table(file)).count();
        let wants_tables = 3 * tables >= listing.files.len();
        listing.keep("which are of another kind than the rest", |file| is_table(file) == wants_tables);
        listing.divide_names(options)
    }

    pub fn of_file(path: &Path, options: &ReadOptions) -> Result<Self, Error> {
        let depth = options.name.as_ref().map_or(0, |pattern| pattern.as_str().matches('/').count());
        let whole = std::path::absolute(path)?;
        let mut names: Vec<_> = whole.iter().rev().take(depth + 1).map(|name| name.to_string_lossy()).collect();
        names.reverse();
        let file = File::new(path.into(), normalise(names.join("/").into()).into());
        Self { files: vec![file], labels: options.labels.clone(), notes: Vec::new() }.divide_names(options)
    }

    /// Leaves out the files that fail the test, unless all do.
    fn keep(&mut self, others_are: &str, test: impl Fn(&File) -> bool) {
        let others: Vec<&String> = self.files.iter().filter(|file| !test(file)).map(|file| &file.name).collect();
        if (1..self.files.len()).contains(&others.len()) {
            self.notes.push(format!("left out the files {}, {others_are}", list(others)));
            self.files.retain(test);
        }
    }

    fn divide_names(mut self, options: &ReadOptions) -> Result<Self, Error> {
        let Some(pattern) = &options.name else { return Ok(self) };
        let mut first: Option<(String, usize)> = None;
        for file in &mut self.files {
            let Some(fit) = file.fit(pattern) else {
                let problem = format!("the name {} does not fit {}", quote(&file.stem), quote(pattern.as_str()));
                return Err(Error::new(problem, "change `name`, or move the file out of the folder"));
            };
            let (example, spare) = first.get_or_insert((file.stem.clone(), fit.spare_separators));
            if *spare != fit.spare_separators {
                let problem = format!("{} do not have the same number of parts", list([example, &file.stem]));
                let marked = setting("name", [pattern.with_first_marked()]);
                return Err(Error::new(problem, format!("mark the part that is longer in some, as in {marked}")));
            }
            let parts = pattern.names().zip(fit.texts).map(|(name, text)| (name.into(), text.into())).collect();
            (file.parts, file.folders) = (parts, fit.folders.into());
        }
        if let Some((name, text)) = self.files[0].parts.last().filter(|_| first.is_some_and(|(_, spare)| spare > 0)) {
            let (name, text) = (quote(name), quote(text));
            self.notes.push(format!("the names have more parts than `name`, so {name} is as long as {text}"));
        }
        Ok(self)
    }
}

impl File {
    fn new(path: PathBuf, name: String) -> Self {
        let bare = name.strip_suffix(".gz").unwrap_or(&name);
        // A name such as "2003.10.22" or "run.001" has no extension.
        let extension = Some(extension(bare)).filter(|text| text.starts_with(char::is_alphabetic));
        let stem = bare[..bare.len() - extension.map_or(0, |text| text.len() + 1)].to_owned();
        let folders = stem[..stem.rfind('/').map_or(0, |at| at + 1)].to_owned();
        Self { path, name, stem, parts: Vec::new(), folders }
    }

    /// The text of a part of its name.
    pub fn part(&self, name: &str) -> Option<&str> {
        self.parts.iter().find(|(part, _)| part.eq_ignore_ascii_case(name)).map(|(_, text)| text.as_str())
    }

    /// A pattern may also spell out the extension, as in "{id}.wav".
    fn fit(&self, pattern: &NamePattern) -> Option<crate::options::Fit<'_>> {
        let has_extension = self.name != self.stem && pattern.as_str().ends_with(&self.name[self.stem.len()..]);
        pattern.fit(if has_extension { &self.name } else { &self.stem })
    }
}

/// Gathers the files under `folder`, passing over hidden ones, notes to the reader, pictures and programs.
fn gather(folder: &Path, prefix: &str, files: &mut Vec<File>) -> Result<(), Error> {
    for entry in folder.read_dir().map_err(|error| Error::from(error).in_file(folder))? {
        let path = entry?.path();
        let name = normalise(path.file_name().unwrap_or_default().to_string_lossy()).into_owned();
        let lower = name.to_lowercase();
        let is_aside = |start: &&str| lower.starts_with(start);
        if [".", "~$", "__macosx", "_success", "thumbs.db", "readme", "license", "licence"].iter().any(is_aside) {
            continue;
        }
        if path.is_dir() {
            gather(&path, &format!("{prefix}{name}/"), files)?;
        } else if !is_among(NEVER_DATA, extension(&name)) {
            files.push(File::new(path, format!("{prefix}{name}")));
        }
    }
    Ok(())
}

/// What follows the last dot of a file's name, before any ".gz".
fn extension(path: &str) -> &str {
    let after_dot = path.strip_suffix(".gz").unwrap_or(path).rsplit_once('.').map_or("", |(_, after)| after);
    if after_dot.contains('/') { "" } else { after_dot }
}

fn is_among(words: &str, word: &str) -> bool {
    words.split_ascii_whitespace().any(|known| known.eq_ignore_ascii_case(word))
}

/// The name of a data file without its extension, or `None` for any other file.
pub fn without_extension(name: &str) -> Option<&str> {
    let (stem, extension) = name.strip_suffix(".gz").unwrap_or(name).rsplit_once('.')?;
    (is_among(TABLES, extension) || is_among(OTHER_DATA, extension)).then_some(stem)
}
