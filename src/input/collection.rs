//! What a set of files holds.

use serde::{Deserialize, Serialize};

use super::{Cutoff, Taxonomy, Unlabelled};
use crate::{Message, Remedy, identity::Pair, sequence::Sequence, words::shortened};

/// One input sequence, with all that the files say of it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    /// The header up to its first space or `;`. A repeated id gets `_2`, `_3`… to tell it apart.
    pub id: String,
    /// What the files call it, where that is not `id`: a repeated id, or a sequence used as one.
    pub given_id: Option<String>,
    /// The header as written, without its `>` or `@`.
    pub header: String,
    /// Empty if a distance matrix stands in for the sequences.
    pub sequence: Sequence,
    /// How many reads or copies it stands for.
    pub size: u64,
    pub taxonomy: Taxonomy,
    /// The genome that it is from. Without one, a record is its own assembly.
    pub assembly: Option<String>,
    /// Its counts above zero, by rising index in [`Collection::samples`].
    pub counts: Vec<(u32, u64)>,
    /// Its file's index in [`Collection::files`].
    pub file: u32,
    /// Where it starts in that file, from 1.
    pub line: u64,
}

impl Record {
    /// A record of size one that only has an id.
    pub(super) fn named(id: &str, file: u32, line: u64) -> Self {
        Self {
            id: id.to_owned(),
            header: id.to_owned(),
            size: 1,
            file,
            line,
            ..Self::default()
        }
    }
}

/// All that was read from a set of files.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Collection {
    /// In the order of the input.
    pub records: Vec<Record>,
    /// The names of the samples, sorted.
    pub samples: Vec<String>,
    /// The files, with archives replaced by their members.
    pub files: Vec<FileReport>,
    /// The pairs of a distance matrix, by index in `records`.
    pub pairs: Option<Vec<Pair>>,
    /// How far down those pairs are known, if the matrix leaves any out.
    pub cutoff: Option<Cutoff>,
    /// What the user should know of how the files were understood, in whole sentences.
    pub notes: Vec<String>,
    /// Where labels could be read in more than one way.
    pub choices: Vec<Choice>,
}

/// What one file gave.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileReport {
    pub name: String,
    /// Such as “FASTA” or “count table”.
    pub format: String,
    /// Such as “447 sequences, 440 with a species”.
    pub gave: String,
}

/// The setting that settles a [`Choice`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Setting {
    Column,
    Header,
}

/// The ways in which a file's labels could be read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choice {
    pub file: String,
    pub setting: Setting,
    pub candidates: Vec<Candidate>,
    /// The candidate in use. Without one the file gives no labels until the user picks.
    pub chosen: Option<usize>,
}

/// One way to read labels.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Candidate {
    /// The value of the setting that picks it.
    pub value: String,
    /// What to call it in a menu.
    pub title: String,
    /// The first few texts, each with the name that it would give.
    pub preview: Vec<(String, Option<String>)>,
}

impl Candidate {
    /// How many texts a preview shows.
    const SHOWN: usize = 4;

    /// A candidate with a preview of the first different texts.
    pub(super) fn new(
        value: String,
        title: String,
        readings: &mut dyn Iterator<Item = (String, Taxonomy)>,
    ) -> Self {
        let mut preview: Vec<(String, Option<String>)> = Vec::new();
        for (text, taxonomy) in readings.take(25 * Self::SHOWN) {
            let text = shortened(text.trim());
            let is_new = !text.is_empty() && preview.iter().all(|(shown, _)| *shown != text);
            if is_new && preview.len() < Self::SHOWN {
                let name = match &taxonomy.gap {
                    Some(Unlabelled::Informal(label)) => Some(label.as_str()),
                    _ => taxonomy.lowest(),
                };
                preview.push((text, name.map(shortened)));
            }
        }
        Self {
            value,
            title,
            preview,
        }
    }
}

impl Choice {
    /// The request to pick a candidate, if none is chosen.
    pub fn request(&self) -> Option<Message> {
        let (what, setting) = match self.setting {
            Setting::Column => ("column", "column"),
            Setting::Header => ("part of the headers", "header"),
        };
        let text = format!(
            "{}: It is not clear which {what} names the species, so none is used.",
            self.file
        );
        let remedy =
            |it: &Candidate| Remedy::new(format!("Use {}", it.title), setting, Some(&it.value));
        let remedies = self.candidates.iter().map(remedy).collect();
        self.chosen.is_none().then_some(Message { text, remedies })
    }
}
