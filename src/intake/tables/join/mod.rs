//! Joins the tables to the records, as the plan says. Start with [`apply`]. `counted.rs` handles read counts,
//! and `labelled.rs` handles names.

mod counted;
mod labelled;

use std::collections::BTreeMap;

use super::{names::Naming, plan::TablePlan};
use crate::{
    Arrange, Result,
    input::{Collection, Record, Taxonomy, fault, sequences::is_sequence},
    intake::{
        id_index::{Fit, IdIndex, Samples},
        reader::Reader,
    },
    limits::Limits,
    sequence::Sequence,
    settings::Role,
    words::{counted, shortened},
};

/// Joins all tables to the records, and says in each file's report what it gave.
pub(in crate::intake) fn apply(reader: &mut Reader) -> Result<()> {
    let mut tables = Vec::new();
    for &(file, sheet) in &reader.sheets {
        tables
            .extend(TablePlan::of(sheet, reader.parts.of(&sheet.name))?.map(|table| (file, table)));
    }
    if reader.collection.records.is_empty() {
        take_sequences(reader, &tables)?;
    }
    if reader.collection.records.is_empty() || (tables.is_empty() && reader.bioms.is_empty()) {
        return Ok(());
    } else if !reader.bioms.is_empty() || tables.iter().any(|(_, table)| table.has_counts()) {
        reader.merge_runs();
    }
    let bioms = reader.bioms.clone();
    let mut join = Join::new(reader);
    for (file, biom) in bioms {
        join.take_biom(file, biom)?;
    }
    // Counts come first, since their rows may add records, and names files come before group files.
    tables.arrange_by_key(|(_, table)| table.column(Role::Members).is_none());
    let has_groups = tables
        .iter()
        .any(|(_, table)| table.column(Role::SampleName).is_some());
    for (file, table) in tables.iter().filter(|(_, table)| table.has_counts()) {
        join.take_table(*file, table, has_groups)?;
    }
    for (file, table) in tables.iter().filter(|(_, table)| table.describes_records()) {
        join.take_labels(*file, table)?;
    }
    join.apply_counts()?;
    join.apply_labels();
    Ok(())
}

/// Makes records from the sequences in tables. DADA2's sequences have no ids, and get ids once they are counted.
pub(super) fn take_sequences(reader: &mut Reader, tables: &[(u32, TablePlan)]) -> Result<()> {
    let bioms = reader.bioms.clone();
    let mut join = Join::new(reader);
    for (file, biom) in bioms {
        for (number, row) in biom.rows().filter(|(_, row)| is_sequence(&row.id)) {
            join.take_sequence(Record::named(&row.id, file, number), &row.id)?;
        }
    }
    for (file, plan) in tables {
        let (table, id) = (&plan.table, plan.table.id);
        let column = plan.column(Role::Sequence).unwrap_or(id);
        // A row of totals has no sequence, and neither has a measurement in a transposed table.
        for row in plan.rows() {
            if is_sequence(row.get(column)) || (column != id && !row.get(column).is_empty()) {
                let record = Record::named(row.get(id), *file, table.sheet.line(row.line, 0));
                join.take_sequence(record, row.get(column))?;
            }
        }
    }
    let files = Vec::from_iter(join.collection.records.iter().map(|record| record.file));
    for run in files.chunk_by(|a, b| a == b) {
        join.report(run[0], "table", &counted(run.len(), "sequence"));
    }
    Ok(())
}

/// Says that the ids of a table are not those of the sequences, with an example of each.
pub(super) fn mismatch(in_table: &str, of_sequence: &str) -> String {
    let [in_table, of_sequence] = [in_table, of_sequence].map(shortened);
    format!(
        "The ids in this table (such as “{in_table}”) match none of the sequences (such as “{of_sequence}”)."
    )
}

/// The records, as tables are joined to them.
struct Join<'a> {
    collection: &'a mut Collection,
    samples: &'a mut Samples,
    limits: &'a Limits,
    id_index: IdIndex,
    /// For each record, the labels of the rows that fit it best.
    labels: BTreeMap<u32, (Fit, Taxonomy)>,
    /// For each record, its counts by sample, or its total under `None`.
    counts: BTreeMap<u32, Vec<(Option<u32>, u64)>>,
    /// How many tables count each sample, by its name.
    tables_of_sample: BTreeMap<String, usize>,
    /// The name and the samples of each table whose samples all have the same number of reads.
    rarefied: Vec<(String, Vec<u32>)>,
    /// Maps each read in mothur's names file to its representative. Filled only if a group file needs it.
    representatives: BTreeMap<String, String>,
    /// Whether a table was read for labels.
    has_labels: bool,
    /// Whether each row of a taxonomy table adds a record, because a sparse matrix may omit some records.
    lists_records: bool,
}

impl<'a> Join<'a> {
    fn new(reader: &'a mut Reader) -> Self {
        Self {
            id_index: IdIndex::new(&reader.collection.records),
            collection: &mut reader.collection,
            samples: &mut reader.samples,
            limits: reader.limits,
            labels: BTreeMap::new(),
            counts: BTreeMap::new(),
            tables_of_sample: BTreeMap::new(),
            rarefied: Vec::new(),
            representatives: BTreeMap::new(),
            has_labels: false,
            lists_records: reader.lists_records,
        }
    }

    fn add(&mut self, record: Record) -> Result<u32> {
        let Collection { records, files, .. } = self.collection;
        let index = records.len() as u32;
        let file = &files[record.file as usize].name;
        self.limits.check_records(file, u64::from(index) + 1)?;
        self.id_index.add(index, &record);
        records.push(record);
        Ok(index)
    }

    /// Adds a record with these bases, unless another table has already added it.
    fn take_sequence(&mut self, record: Record, bases: &str) -> Result<()> {
        let Collection { records, files, .. } = &*self.collection;
        let sequence = bases.replace([' ', '-', '.'], "").parse::<Sequence>();
        let sequence = sequence.map_err(|error| {
            let cause = format!("In “{}”, {error}.", shortened(bases));
            let remedy = "Remove that character, or write N for an unknown base.";
            let file = &files[record.file as usize].name;
            fault(file, Some(record.line), &cause, remedy)
        })?;
        let found = self.id_index.find(&record.id);
        let known = found.map_or(&[][..], |(_, records)| records);
        let is_same = |&at: &u32| records[at as usize].sequence == sequence;
        if !known.iter().any(is_same) {
            self.add(Record { sequence, ..record })?;
        }
        Ok(())
    }

    /// Adds to the report of what a file gave. A plain “table” takes the first more specific format that is
    /// found.
    fn report(&mut self, file: u32, format: &str, gave: &str) {
        let report = &mut self.collection.files[file as usize];
        if report.format == "table" {
            format.clone_into(&mut report.format);
        }
        let separator = if report.gave.is_empty() { "" } else { "; " };
        report.gave.extend([separator, gave]);
    }
}

impl TablePlan {
    pub(super) fn describes_records(&self) -> bool {
        !Naming::of(&self.roles).columns.is_empty() || self.column(Role::Assembly).is_some()
    }
}
