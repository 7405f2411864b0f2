//! Two sequences that were pasted rather than opened as files.

use crate::{
    input::{Collection, FileReport, Record, entries::Entries},
    prepare::prepare,
    results::{
        pairs::comparison::{Comparison, not_two},
        prelude::*,
    },
    settings::{Region, Settings},
};

impl Comparison {
    /// Compares two pasted texts, each of plain bases, FASTA or FASTQ, on either strand. One text may hold
    /// both sequences.
    pub fn of_texts(texts: [&str; 2], region: &Region) -> Result<Self> {
        let mut collection = Collection::default();
        for (file, (text, name)) in (0..).zip(texts.into_iter().zip(["A", "B"])) {
            let title = format!("Sequence {name}");
            let text = text.replace("\r\n", "\n").replace('\r', "\n");
            let is_fastq = text.trim_start().starts_with('@');
            let is_bare = !is_fastq && !text.contains('>');
            let text = if is_bare { format!(">\n{text}") } else { text };
            let mut entries = Entries::new(&title, &text);
            if !is_fastq {
                entries.skip_title();
            }
            for entry in entries {
                let mut entry = entry?;
                entry.line -= u64::from(is_bare);
                let id = Some(entry.id()).filter(|id| !id.is_empty());
                let record = Record {
                    id: id.unwrap_or(name).to_owned(),
                    sequence: entry.sequence()?,
                    size: 1,
                    // Give each record its own assembly, because identical regions from one assembly would be
                    // merged.
                    assembly: Some(collection.records.len().to_string()),
                    file,
                    line: entry.line.max(1),
                    ..Record::default()
                };
                if !record.sequence.is_empty() {
                    collection.records.push(record);
                }
            }
            collection.files.push(FileReport {
                name: title,
                format: String::new(),
                gave: String::new(),
            });
        }
        if collection.records.len() != 2 {
            return Err(not_two(collection.records.len()));
        }
        let settings = Settings {
            region: region.clone(),
            keep_all: true,
            ..Settings::default()
        };
        Self::of_both(&prepare(&collection, &settings, &Unwatched)?)
    }
}
