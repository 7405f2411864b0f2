//! Plans every table, and then gives the records what the plans say.

mod counted;
mod labelled;
mod sheets;

use std::collections::BTreeMap;

use super::{
    Biom, Sheet,
    layout::Table,
    names::Naming,
    plan::{Context, TablePlan},
};
use crate::{
    Arrange, Result,
    input::{Collection, Part, Planner, Record, Taxonomy, fault, sequences::is_sequence},
    intake::id_index::{Fit, IdIndex, Samples},
    limits::Limits,
    sequence::Sequence,
    settings::Role,
    words::{counted, shortened},
};

/// A sheet that was read.
#[derive(Debug)]
pub(in crate::intake) struct ListedSheet {
    pub sheet: Sheet,
    /// Its index in [`Collection::files`].
    pub file: u32,
    /// The file that it is one of several sheets of.
    pub book: Option<String>,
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
        (Table::new(sheet.clone(), &IdIndex::default(), None).map(drop))
            .ok_or_else(|| fault(name, Some(1), cause, remedy))
    }
}

type Planned<'a> = (&'a ListedSheet, TablePlan);

/// The records, as tables are joined to them.
pub(in crate::intake) struct Join<'a> {
    collection: &'a mut Collection,
    samples: &'a mut Samples,
    limits: &'a Limits,
    id_index: IdIndex,
    /// For each record, the labels of the rows that fit it best.
    labels: BTreeMap<u32, (Fit, Taxonomy)>,
    /// For each record, its counts by sample, or its total under `None`.
    counts: BTreeMap<u32, Vec<(Option<u32>, u64)>>,
    /// The id that stands for each read of mothur's names file, if a group file needs that.
    representatives: BTreeMap<String, String>,
    /// Whether a table was read for labels.
    has_labels: bool,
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
            representatives: BTreeMap::new(),
            has_labels: false,
            lists_records: false,
        }
    }

    /// Joins all tables, and says in each file's report what it gave. A BIOM table comes with its
    /// index in [`Collection::files`].
    pub fn run(
        mut self,
        sheets: &[ListedSheet],
        bioms: &[(u32, Biom)],
        planner: &mut Planner,
        is_16s: fn(&[Record]) -> bool,
    ) -> Result<()> {
        if self.collection.records.is_empty() {
            self.take_sequences(sheets, bioms, &mut Planner::new(planner.settings))?;
        }
        if self.collection.records.is_empty() {
            for ListedSheet { sheet, .. } in sheets {
                let guess = (Role::Table, "no sequences come with it");
                planner.settle(Part::new(&sheet.name, "", guess, &[Role::Ignore]));
            }
            return Ok(());
        }
        for (file, biom) in bioms {
            self.take_biom(*file, biom)?;
        }
        let mut plans = self.plan(sheets, planner, is_16s(&self.collection.records))?;
        self.check_asked(&plans, planner)?;
        sheets::choose_among_sheets(&mut plans, planner);
        self.drop_useless(&mut plans, planner)?;
        planner.plan.check()?;

        // Counts come first, since their rows may add records, and names files before group files.

        plans.arrange_by_key(|it| it.1.column(Role::Members).is_none());
        let has_groups = plans
            .iter()
            .any(|it| it.1.column(Role::SampleName).is_some());
        for (listed, plan) in plans.iter().filter(|it| it.1.has_counts()) {
            self.take_table(listed.file, plan, has_groups)?;
        }
        for (listed, plan) in plans.iter().filter(|it| it.1.describes_records()) {
            self.take_labels(listed.file, plan)?;
        }
        self.apply_counts()?;
        self.apply_labels();
        Ok(())
    }

    fn plan<'s>(
        &self,
        sheets: &'s [ListedSheet],
        planner: &mut Planner,
        is_16s: bool,
    ) -> Result<Vec<Planned<'s>>> {
        let (records, index) = (&self.collection.records[..], &self.id_index);
        let context = Context {
            records,
            index,
            is_16s,
        };
        let plan = |listed| Ok(TablePlan::new(listed, context, planner)?.map(|it| (listed, it)));
        sheets
            .iter()
            .map(plan)
            .filter_map(Result::transpose)
            .collect()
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
    fn take_sequences(
        &mut self,
        sheets: &[ListedSheet],
        bioms: &[(u32, Biom)],
        scratch: &mut Planner,
    ) -> Result<()> {
        for (file, biom) in bioms {
            for (number, row) in biom.rows().filter(|(_, row)| is_sequence(&row.id)) {
                self.take_sequence(Record::named(&row.id, *file, number), &row.id)?;
            }
        }
        for (listed, plan) in self.plan(sheets, scratch, false)? {
            let (table, id) = (&plan.table, plan.table.id);
            let column = plan
                .column(Role::Sequence)
                .or(table.holds(id, is_sequence).then_some(id));
            for (row, column) in column
                .into_iter()
                .flat_map(|it| plan.rows().map(move |row| (row, it)))
            {
                // A row of sums has no sequence, and nor has a measure in a transposed table.
                if is_sequence(row.get(column)) || (column != id && !row.get(column).is_empty()) {
                    let record =
                        Record::named(row.get(id), listed.file, table.sheet.line(row.line, 0));
                    self.take_sequence(record, row.get(column))?;
                }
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

impl TablePlan {
    fn describes_records(&self) -> bool {
        !Naming::of(&self.roles).columns.is_empty() || self.column(Role::Assembly).is_some()
    }
}
