//! Gathers the records of all files into a [`Collection`], by the plan.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    distances::{Layout, Matrix},
    header,
    id_index::{self, Samples},
    is_16s, is_most,
    parse::{Content, EntryText, File},
    spread,
    tables::{self, Biom, Sheet},
};
use crate::{
    Rank, Result, Threshold,
    input::{Collection, FileReport, Record, fault, labels, plan::PartsByFile, sequences},
    limits::Limits,
    settings::Role,
    words::{self, counted, listed},
};

/// The records so far, and the tables that are still to be joined to them. Each table or matrix is stored with
/// its index in [`Collection::files`].
pub(super) struct Reader<'a> {
    pub parts: &'a PartsByFile<'a>,
    pub limits: &'a Limits,
    pub collection: Collection,
    pub samples: Samples,
    pub sheets: Vec<(u32, &'a Sheet)>,
    pub bioms: Vec<(u32, &'a Biom)>,
    matrix: Option<(u32, &'a Matrix)>,
    /// Whether each row of a taxonomy table adds a record. A sparse matrix may omit some records altogether.
    pub lists_records: bool,
}

impl<'a> Reader<'a> {
    pub fn new(parts: &'a PartsByFile, limits: &'a Limits) -> Self {
        Self {
            parts,
            limits,
            collection: Collection::default(),
            samples: Samples::default(),
            sheets: Vec::new(),
            bioms: Vec::new(),
            matrix: None,
            lists_records: false,
        }
    }

    /// Adds the files that hold finished sequences, tables or a distance matrix.
    pub fn add_files(&mut self, files: &'a [File]) -> Result<()> {
        for file in files {
            match (&file.content, self.parts.role(file.name)) {
                (_, Some(Role::Ignore)) => continue,
                (Content::Entries(text), Some(Role::Sequences)) => {
                    self.add_entries(file.name, text)?
                }
                (Content::Matrix(matrix), _) => self.add_matrix(file.name, matrix)?,
                (Content::Biom(biom, lineages), _) => {
                    let index = self.report(file.name, Biom::FORMAT, String::new());
                    self.bioms.push((index, biom));
                    self.sheets
                        .extend(lineages.iter().map(|sheet| (index, sheet)));
                }
                (Content::Sheets(sheets), _) => {
                    for sheet in sheets {
                        let index = self.report(&sheet.name, "table", String::new());
                        self.sheets.push((index, sheet));
                    }
                }
                _ => {}
            }
        }
        self.drop_duplicates();
        if let Some((file, matrix)) = self.matrix {
            self.lists_records =
                self.collection.records.is_empty() && !matrix.is_complete(matrix.names.len());
            self.collection.take_names(file, matrix, self.parts)?;
        }
        Ok(())
    }

    pub fn add_entries(&mut self, name: &str, text: &EntryText) -> Result<()> {
        let entries = text.entries(self.collection.records.len(), self.limits)?;
        self.add_records(name, text.format, sequences::records(&entries)?, &[])
    }

    /// Adds records, and reads their headers. The records' counts refer to `samples` by index.
    pub fn add_records(
        &mut self,
        name: &str,
        format: &str,
        mut records: Vec<Record>,
        samples: &[String],
    ) -> Result<()> {
        let held = self.collection.records.len() + records.len();
        self.limits.check_records(name, held as u64)?;
        let samples = Vec::from_iter(samples.iter().map(|sample| self.samples.index(sample)));
        for (sample, _) in records.iter_mut().flat_map(|record| &mut record.counts) {
            *sample = samples[*sample as usize];
        }
        let samples = header::apply(self.parts.of(name), &mut records);
        self.samples.assign(&mut records, &samples);
        let named = records
            .iter()
            .filter(|record| record.taxonomy.name(Rank::Species).is_some());
        let gave = match (counted(records.len(), "sequence"), named.count()) {
            (all, 0) => all,
            (all, named) if named == records.len() => format!("{all}, each with a species"),
            (all, named) => format!("{all}, {} with a species", words::count(named as u64)),
        };
        let file = self.report(name, format, gave);
        self.collection
            .records
            .extend(records.into_iter().map(|record| Record { file, ..record }));
        Ok(())
    }

    /// Adds a note for the user, in whole sentences.
    pub fn note(&mut self, sentence: String) {
        self.collection.notes.push(sentence);
    }

    /// Whether most records are of the 16S gene.
    pub fn is_16s(&self) -> bool {
        is_most(spread(&self.collection.records), |record| {
            is_16s(&record.sequence)
        })
    }

    /// Whether all records were joined from Sanger reads.
    pub fn has_only_isolates(&self) -> bool {
        let records = &self.collection.records;
        !records.is_empty() && records.iter().all(|record| !record.reads.is_empty())
    }

    /// Adds a file to the list of what was read, and returns its index.
    fn report(&mut self, name: &str, format: &str, gave: String) -> u32 {
        let (name, format) = (name.to_owned(), format.to_owned());
        let files = &mut self.collection.files;
        files.push(FileReport { name, format, gave });
        files.len() as u32 - 1
    }

    fn add_matrix(&mut self, name: &str, matrix: &'a Matrix) -> Result<()> {
        if let Some((first, _)) = self.matrix {
            let first = &self.collection.files[first as usize].name;
            let cause = format!("This is a second distance matrix, after {first}.");
            return Err(fault(name, None, &cause, "Open one matrix at a time."));
        }
        let format = match matrix.layout {
            Layout::Column => "distances in columns",
            Layout::Phylip => "PHYLIP distances",
        };
        let (pairs, names) = (counted(matrix.pairs.len(), "distance"), matrix.names.len());
        let gave = format!("{pairs} among {}", counted(names, "sequence"));
        self.matrix = Some((self.report(name, format, gave), matrix));
        Ok(())
    }

    /// Removes duplicates if two files have nearly all their records in common, such as the same genes aligned
    /// and unaligned. Files with only a few records in common are different samples or genomes, and stay whole.
    fn drop_duplicates(&mut self) {
        let (records, files) = (&mut self.collection.records, &self.collection.files);
        if records.first().map(|record| record.file) == records.last().map(|record| record.file) {
            return;
        }
        let (mut firsts, mut sizes) = (FxHashMap::default(), vec![0; files.len()]);
        let mut shared: BTreeMap<(u32, u32), Vec<usize>> = BTreeMap::new();
        for (index, record) in records.iter().enumerate() {
            sizes[record.file as usize] += 1;
            let content = (&record.header, &record.sequence, &record.assembly);
            let first = *firsts.entry(content).or_insert(record.file);
            if first != record.file {
                shared.entry((first, record.file)).or_default().push(index);
            }
        }
        let mut is_repeat = vec![false; records.len()];
        for ((a, b), duplicates) in shared {
            let (a, b) = (a as usize, b as usize);
            if duplicates.len() > 1 && 10 * duplicates.len() >= 9 * sizes[a].max(sizes[b]) {
                duplicates.iter().for_each(|&index| is_repeat[index] = true);
                let (a, b) = (&files[a].name, &files[b].name);
                let count = counted(duplicates.len(), "record");
                let note = format!("{a} and {b} share {count}, which are read only once.");
                self.collection.notes.push(note);
            }
        }
        let mut is_repeat = is_repeat.into_iter();
        records.retain(|_| is_repeat.next() == Some(false));
    }

    /// If the files of several runs have the same ASV, keeps one record of it, so that count tables can refer to
    /// it.
    pub fn merge_runs(&mut self) {
        let records = &mut self.collection.records;
        let mut firsts = FxHashMap::default();
        let is_first = |record: &Record| {
            let key = (record.id.clone(), record.sequence.clone());
            *firsts.entry(key).or_insert(record.file) == record.file
        };
        if FxHashSet::from_iter(records.iter().map(|record| record.file)).len() > 1 {
            records.retain(is_first);
        }
    }

    /// Joins the tables to the records by id. `cutoff` is the user's cutoff for a sparse distance matrix.
    pub fn finish(mut self, cutoff: Option<Threshold>) -> Result<Collection> {
        tables::apply(&mut self)?;
        if self.collection.records.is_empty() {
            let first = self.collection.files.first();
            let name = first.map_or("The input", |file| &file.name);
            let cause = "There are no sequences to analyse.";
            let remedy = "Open a table together with its FASTA file or its distance matrix.";
            return Err(fault(name, None, cause, remedy));
        }
        if let Some((file, matrix)) = self.matrix {
            self.collection.take_pairs(file, matrix, cutoff)?;
        }
        let is_16s = self.is_16s();
        let Collection { records, notes, .. } = &mut self.collection;
        id_index::number_sequences(records);
        let repeated = id_index::tell_apart(records);
        if !repeated.is_empty() {
            notes.push(format!(
                "These ids occur more than once: {}. The repeats were renamed with _2, _3 and so on.",
                listed(repeated.iter().map(String::as_str))
            ));
        }
        notes.extend(labels::settle(records, is_16s));
        self.collection.samples = self.samples.sort(records);
        for &(file, sheet) in &self.sheets {
            if self.parts.role(&sheet.name) == Some(Role::Metadata) {
                let parts = self.parts.of(&sheet.name);
                tables::metadata::apply(sheet, parts, file, &mut self.collection)?;
            }
        }
        Ok(self.collection)
    }
}
