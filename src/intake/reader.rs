//! Takes files of any kind, one at a time, and joins what they hold.

use std::{borrow::Cow, collections::BTreeMap};

use super::{
    distances::{Layout, Matrix},
    header,
    id_index::{self, Samples},
    tables::{Biom, Join, ListedSheet, Sheet, metadata, workbook},
};
use crate::input::{
    Collection, FileReport, Part, Planner, Record, fault, labels,
    sequences::{self, is_sequence},
    unpack::Unpacked,
};
use crate::{
    Error, Rank, Result,
    limits::Limits,
    settings::Role,
    words::{self, counted, listed},
};

const EXPORT: &str = "Export the sequences as FASTA.";

/// Texts that are declined: how they start, what they are, and what to do.
const DECLINED: &[(&str, &str, &str)] = &[
    ("LOCUS ", "a GenBank record", EXPORT),
    ("CLUSTAL", "a Clustal alignment", EXPORT),
    ("# STOCKHOLM", "a Stockholm alignment", EXPORT),
    ("#NEXUS", "a NEXUS file", EXPORT),
    ("(", "a tree", "Open the sequences that it was made from."),
    (
        "<",
        "a web page or XML",
        "Download the file itself, not the page that shows it.",
    ),
];

/// Gathers files into a [`Collection`]. Their order changes only that of its records.
#[derive(Debug)]
pub struct Reader<'a, 'p> {
    pub planner: &'p mut Planner<'a>,
    /// Whether records are of the 16S gene, which takes a later step to tell.
    is_16s: fn(&[Record]) -> bool,
    limits: &'a Limits,
    collection: Collection,
    samples: Samples,
    sheets: Vec<ListedSheet>,
    /// These two come with their index in [`Collection::files`].
    bioms: Vec<(u32, Biom)>,
    matrix: Option<(u32, Matrix)>,
    /// Why each enclosure of an archive was passed over, by its name.
    passed_over: BTreeMap<String, Error>,
}

impl<'a, 'p> Reader<'a, 'p> {
    /// One that has read nothing yet.
    pub fn new(
        planner: &'p mut Planner<'a>,
        limits: &'a Limits,
        is_16s: fn(&[Record]) -> bool,
    ) -> Self {
        Self {
            planner,
            is_16s,
            limits,
            collection: Collection::default(),
            samples: Samples::default(),
            sheets: Vec::new(),
            bioms: Vec::new(),
            matrix: None,
            passed_over: BTreeMap::new(),
        }
    }

    /// Reads a file, whose kind is told from what it holds.
    pub fn add(&mut self, file: &Unpacked) -> Result<()> {
        if file.is_workbook {
            return self.add_workbook(file);
        } else if file.is_hdf5() {
            self.add_biom(
                &file.name,
                Biom::of_hdf5(&file.name, &file.bytes, self.limits)?,
            );
            return Ok(());
        }
        match (file.text(), file.enclosure()) {
            (Err(reason), Some(what)) => {
                self.report(&file.name, what, "nothing: it is passed over".to_owned());
                self.passed_over.insert(file.name.clone(), reason);
                Ok(())
            }
            (text, _) => self.add_text(file, text?),
        }
    }

    /// The same, for a file whose [`text`](Unpacked::text) is at hand.
    pub fn add_text(&mut self, file: &Unpacked, text: Cow<str>) -> Result<()> {
        let name = &file.name;
        if let Some((_, what, remedy)) = DECLINED.iter().find(|it| text.starts_with(it.0)) {
            Err(file.decline(what, remedy))
        } else if text.trim_start().starts_with('{') {
            self.add_biom(name, Biom::of_json(name, &text, self.limits)?);
            Ok(())
        } else if let Some(format) = sequences::format(&text) {
            let held = self.collection.records.len() as u64;
            let entries = sequences::entries(
                name,
                &text,
                self.limits.records.saturating_sub(held) as usize,
            )?;
            self.limits
                .check_records(name, held + entries.len() as u64)?;
            let records = sequences::records(&entries)?;
            self.take(name, format, records)
        } else if let Some(layout) = Layout::of(name, &text) {
            self.add_matrix(name, Matrix::read(name, &text, layout, self.limits)?)
        } else if is_bare_sequence(&text) {
            Err(sequences::no_header(name, 1))
        } else {
            let sheet = Sheet::new(name, text.into_owned());
            ListedSheet::check(&sheet)?;
            match sheet.by_label() {
                sheets if sheets.is_empty() => self.add_sheet(sheet, None, file.is_classified),
                sheets => (sheets.into_iter()).for_each(|it| self.add_sheet(it, Some(name), false)),
            }
            Ok(())
        }
    }

    /// Takes the records that were made of some files, and reads the species in their headers.
    /// Their counts are by index in `samples`.
    pub fn add_records(
        &mut self,
        name: &str,
        format: &str,
        mut records: Vec<Record>,
        samples: Vec<String>,
    ) -> Result<()> {
        let samples: Vec<u32> = samples.iter().map(|it| self.samples.index(it)).collect();
        for (sample, _) in records.iter_mut().flat_map(|record| &mut record.counts) {
            *sample = samples[*sample as usize];
        }
        self.take(name, format, records)
    }

    /// Whether it has no record yet.
    pub fn is_empty(&self) -> bool {
        self.collection.records.is_empty()
    }

    /// Tells the user something, in a whole sentence.
    pub fn note(&mut self, sentence: String) {
        self.collection.notes.push(sentence);
    }

    /// Lists a file, and returns its index.
    fn report(&mut self, name: &str, format: &str, gave: String) -> u32 {
        self.collection.files.push(FileReport {
            name: name.to_owned(),
            format: format.to_owned(),
            gave,
        });
        self.collection.files.len() as u32 - 1
    }

    fn take(&mut self, name: &str, format: &str, mut records: Vec<Record>) -> Result<()> {
        let held = self.collection.records.len() + records.len();
        self.limits.check_records(name, held as u64)?;
        let is_16s = (self.is_16s)(&records);
        let samples = header::label(name, &mut records, is_16s, self.planner);
        self.samples.assign(&mut records, &samples);
        let named = (records.iter()).filter(|it| it.taxonomy.name(Rank::Species).is_some());
        let gave = match (counted(records.len(), "sequence"), named.count()) {
            (all, 0) => all,
            (all, named) if named == records.len() => format!("{all}, each with a species"),
            (all, named) => format!("{all}, {} with a species", words::count(named as u64)),
        };
        let file = self.report(name, format, gave);
        for record in &mut records {
            record.file = file;
        }
        self.collection.records.append(&mut records);
        Ok(())
    }

    fn add_sheet(&mut self, sheet: Sheet, book: Option<&str>, is_classified: bool) {
        let file = self.report(&sheet.name, "table", String::new());
        self.sheets.push(ListedSheet {
            sheet,
            file,
            book: book.map(str::to_owned),
            is_classified,
        });
    }

    fn add_workbook(&mut self, Unpacked { name, bytes, .. }: &Unpacked) -> Result<()> {
        let mut sheets = workbook::sheets(name, bytes, self.limits)?;
        sheets.retain(|sheet| ListedSheet::check(sheet).is_ok());
        if sheets.is_empty() {
            let remedy = "Give it a column of ids and a column of species.";
            return Err(fault(name, None, "The workbook holds no table.", remedy));
        }
        (sheets.into_iter()).for_each(|sheet| self.add_sheet(sheet, Some(name), false));
        Ok(())
    }

    fn add_biom(&mut self, name: &str, biom: Biom) {
        let file = self.report(name, Biom::FORMAT, String::new());
        self.planner.settle(Part::new(
            name,
            "",
            (Role::Table, "the BIOM format"),
            &[Role::Ignore],
        ));
        // It is a survey's, and nobody knows the species of those sequences.
        self.sheets.extend(biom.taxonomy().map(|sheet| ListedSheet {
            sheet,
            file,
            book: None,
            is_classified: true,
        }));
        self.bioms.push((file, biom));
    }

    fn add_matrix(&mut self, name: &str, matrix: Matrix) -> Result<()> {
        if let Some((first, _)) = self.matrix {
            let first = &self.collection.files[first as usize].name;
            let cause = format!("This is a second distance matrix, after {first}.");
            return Err(fault(name, None, &cause, "Open one at a time."));
        }
        let format = match matrix.layout {
            Layout::Column => "distances in columns",
            Layout::Phylip => "PHYLIP distances",
        };
        self.planner.settle(Part::new(
            name,
            "",
            (Role::Distances, format),
            &[Role::Ignore],
        ));
        let (pairs, names) = (counted(matrix.pairs.len(), "distance"), matrix.names.len());
        let gave = format!("{pairs} among {}", counted(names, "sequence"));
        self.matrix = Some((self.report(name, format, gave), matrix));
        Ok(())
    }

    /// Joins the files by id.
    pub fn finish(mut self) -> Result<Collection> {
        self.collection.drop_duplicate_files();
        let has_headers = !self.collection.records.is_empty();
        let matrix = self.matrix.take();
        if let Some((file, matrix)) = &matrix {
            self.collection.take_names(*file, matrix, self.planner)?;
        }
        if self.planner.settings.column.is_some() && self.sheets.is_empty() {
            self.note("The choice of a column has no effect without a table.".to_owned());
        }
        if !self.sheets.is_empty() || !self.bioms.is_empty() {
            let mut join = Join::new(&mut self.collection, &mut self.samples, self.limits);
            join.lists_records = !has_headers
                && (matrix.as_ref()).is_some_and(|(_, it)| !it.is_complete(it.names.len()));
            join.run(&self.sheets, &self.bioms, self.planner, self.is_16s)?;
        }
        self.planner.plan.check()?;
        if self.collection.records.is_empty() {
            let first = self.collection.files.first();
            let name = first.map_or("The input", |it| &it.name);
            let cause = "There are no sequences to analyse.";
            let remedy = "Open a table together with its FASTA file or its distance matrix.";
            let reason = self.passed_over.into_values().next();
            return Err(reason.unwrap_or_else(|| fault(name, None, cause, remedy)));
        } else if !self.passed_over.is_empty() {
            self.note(format!(
                "Passed over {}, since PDFs and images are not read: {}.",
                counted(self.passed_over.len(), "file"),
                listed(self.passed_over.keys().map(String::as_str))
            ));
        }
        if let Some((file, matrix)) = matrix {
            self.collection
                .take_pairs(file, matrix, self.planner.settings)?;
        }

        let Collection { records, notes, .. } = &mut self.collection;
        let is_16s = (self.is_16s)(records);
        id_index::number_sequences(records);
        let repeated = id_index::tell_apart(records);
        if !repeated.is_empty() {
            notes.push(format!(
                "Repeated ids get _2, _3 and so on, to tell their records apart: {}.",
                listed(repeated.iter().map(String::as_str))
            ));
        }
        notes.extend(labels::settle(records, is_16s));
        self.collection.samples = self.samples.sort(records);
        let Collection {
            samples,
            factors,
            notes,
            files,
            ..
        } = &mut self.collection;
        for ListedSheet { sheet, file, .. } in &self.sheets {
            let mut parts = self.planner.plan.parts.iter();
            if parts
                .any(|it| it.file == sheet.name && it.name.is_empty() && it.role == Role::Metadata)
            {
                let found = metadata::factors(sheet, samples, self.planner, notes)?;
                let report = &mut files[*file as usize];
                (report.format, report.gave) = (
                    "sample metadata".to_owned(),
                    format!("{} to group by", counted(found.len(), "column")),
                );
                factors.extend(found);
            }
        }
        notes.extend((self.planner.unused_edits()).map(|it| {
            format!("The choice “{it}” has no effect: no part of that name can have that role.")
        }));
        self.collection.plan = self.planner.plan.clone();
        Ok(self.collection)
    }
}

/// Whether a text starts with letters that have no header, perhaps between numbers.
fn is_bare_sequence(text: &str) -> bool {
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    let is_number = |letter: char| letter.is_ascii_digit() || letter == ' ';
    (lines.take(2)).all(|line| is_sequence(line.trim_start_matches(is_number).trim_end()))
}
