//! Gives records the labels and counts of tables.

mod counted;
mod labelled;

use std::collections::BTreeMap;

use super::{Biom, Sheet, columns::Labellings, counts::Counts, table::Table};
use crate::{
    Result,
    input::{
        Collection, Record, Taxonomy, fault,
        id_index::{Fit, IdIndex, Samples},
        sequences::is_sequence,
    },
    limits::Limits,
    sequence::Sequence,
    settings::Settings,
    words::{counted, shortened},
};

/// A sheet that was read.
#[derive(Debug)]
pub(in crate::input) struct ListedSheet {
    pub sheet: Sheet,
    /// Its index in [`Collection::files`].
    pub file: u32,
    /// Whether its archive says that a classifier made it.
    pub is_classified: bool,
}

impl ListedSheet {
    /// Fails unless a sheet is a table.
    pub fn check(sheet: &Sheet) -> Result<()> {
        let name = &sheet.name;
        if let Some(line) = sheet.open_quote() {
            let cause = "A quotation mark opens here and never closes.";
            return Err(fault(name, Some(line), cause, "Close it, or remove it."));
        }
        let cause =
            "This is neither sequences, nor a table with rows of ids, nor a distance matrix.";
        let remedy = "A FASTA file starts with a line such as “>isolate1 Bacillus subtilis”.";
        (Table::new(sheet, &IdIndex::default()).map(drop))
            .ok_or_else(|| fault(name, Some(1), cause, remedy))
    }
}

/// The records, as tables are joined to them.
pub(in crate::input) struct Join<'a> {
    collection: &'a mut Collection,
    samples: &'a mut Samples,
    limits: &'a Limits,
    id_index: IdIndex,
    /// For each record, the labels of the rows that fit it best.
    labels: BTreeMap<u32, (Fit, Taxonomy)>,
    /// For each record, its counts by sample, or its total under `None`.
    counts: BTreeMap<u32, Vec<(Option<u32>, u64)>>,
    /// Whether a table was read for labels.
    has_labels: bool,
    /// Whether a table was read for counts.
    has_counts: bool,
    /// Whether the rows of a table of labels are records, as when a matrix leaves some out.
    pub lists_records: bool,
}

impl<'a> Join<'a> {
    pub fn new(
        collection: &'a mut Collection,
        samples: &'a mut Samples,
        limits: &'a Limits,
    ) -> Self {
        Self {
            id_index: IdIndex::new(&collection.records),
            collection,
            samples,
            limits,
            labels: BTreeMap::new(),
            counts: BTreeMap::new(),
            has_labels: false,
            has_counts: false,
            lists_records: false,
        }
    }

    /// Joins all tables, and says in each file's report what it gave. A BIOM table comes with its
    /// index in [`Collection::files`].
    pub fn run(
        mut self,
        sheets: &[ListedSheet],
        bioms: &[(u32, Biom)],
        options: &Settings,
    ) -> Result<()> {
        if self.collection.records.is_empty() {
            self.take_sequences(sheets, bioms)?;
        }
        if self.collection.records.is_empty() {
            return Ok(());
        }
        let mut found = Vec::new();
        for listed in sheets {
            if let Some(table) = Table::new(&listed.sheet, &self.id_index) {
                let labellings = Labellings::new(&table, options.column.as_deref());
                let counts = Counts::of(&table, &self.id_index, labellings.is_labelled);
                found.push((listed, table, labellings, counts));
            }
        }
        if let Some(column) = &options.column
            && let Some((_, table, ..)) = found.first()
            && !found.iter().any(|(_, _, it, _)| it.is_asked)
        {
            let cause = format!("There is no column of labels “{}”.", shortened(column));
            let remedy = format!(
                "The headings are {}.",
                shortened(&table.headings.join(", "))
            );
            return Err(table.fault(table.header_line(), &cause, &remedy));
        }
        // Counts come first, since their rows may add records.
        for (file, biom) in bioms {
            self.take_biom(*file, biom)?;
        }
        for (listed, table, _, counts) in &found {
            if let Some(counts) = counts {
                self.take_table(listed.file, table, counts)?;
            }
        }
        for (listed, table, labellings, counts) in &found {
            let is_counts_only = match counts {
                Some(Counts::Columns(_) | Counts::Totals(_)) => !labellings.is_labelled,
                other => other.is_some(),
            };
            if !is_counts_only {
                self.take_labels(listed, table, labellings)?;
            }
        }
        self.apply_counts()?;
        self.apply_labels();
        Ok(())
    }

    fn add(&mut self, record: Record) -> Result<u32> {
        let Collection { records, files, .. } = self.collection;
        let index = records.len() as u32;
        (self.limits).check_records(&files[record.file as usize].name, u64::from(index) + 1)?;
        self.id_index.add(index, &record);
        records.push(record);
        Ok(index)
    }

    /// Makes records of the sequences in tables. DADA2's have no ids, and get them once counted.
    fn take_sequences(&mut self, sheets: &[ListedSheet], bioms: &[(u32, Biom)]) -> Result<()> {
        for (file, biom) in bioms {
            for (number, row) in biom.rows().filter(|(_, row)| is_sequence(&row.id)) {
                self.take_sequence(Record::named(&row.id, *file, number), &row.id)?;
            }
        }
        for ListedSheet { sheet, file, .. } in sheets {
            let Some(table) = Table::new(sheet, &IdIndex::default()) else {
                continue;
            };
            if let Some(column) = table.sequence_column() {
                for row in table.rows().filter(|row| !row.get(table.id).is_empty()) {
                    let record = Record::named(row.get(table.id), *file, row.line);
                    self.take_sequence(record, row.get(column))?;
                }
            }
            for heading in table.headings.iter().filter(|it| is_sequence(it)) {
                self.take_sequence(Record::named(heading, *file, table.header_line()), heading)?;
            }
        }
        let files: Vec<u32> = self.collection.records.iter().map(|it| it.file).collect();
        for run in files.chunk_by(|a, b| a == b) {
            self.report(run[0], "table", &counted(run.len(), "sequence"));
        }
        Ok(())
    }

    /// Adds a record with these letters, unless another table has given it.
    fn take_sequence(&mut self, record: Record, letters: &str) -> Result<()> {
        let Collection { records, files, .. } = &*self.collection;
        let sequence = letters.replace([' ', '-', '.'], "").parse::<Sequence>();
        let sequence = sequence.map_err(|error| {
            let cause = format!("In “{}”, {error}.", shortened(letters));
            let remedy = "Remove it, or write N for an unknown base.";
            fault(
                &files[record.file as usize].name,
                Some(record.line),
                &cause,
                remedy,
            )
        })?;
        let known = (self.id_index.find(&record.id)).map_or(&[][..], |(_, records)| records);
        if (known.iter()).all(|&at| records[at as usize].sequence != sequence) {
            self.add(Record { sequence, ..record })?;
        }
        Ok(())
    }

    fn mismatch(&self, id: &str) -> String {
        format!(
            "None of its ids is that of a sequence: it has “{}”, and they have “{}”.",
            shortened(id),
            shortened(&self.collection.records[0].id)
        )
    }

    /// Adds to what a file gave. It is called after the first thing that it turns out to be.
    fn report(&mut self, file: u32, format: &str, gave: &str) {
        let report = &mut self.collection.files[file as usize];
        if report.format == "table" {
            format.clone_into(&mut report.format);
        }
        let separator = if report.gave.is_empty() { "" } else { "; " };
        report.gave.extend([separator, gave]);
    }
}
