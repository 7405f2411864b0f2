//! Plans all the sheets together, and decides which of them are read.

use rustc_hash::FxHashSet;

use super::{
    Sheet, join,
    metadata::{self, SampleIndex},
    names::asked_column,
    plan::{self, Context, TablePlan},
};
use crate::{
    Result,
    input::{
        Choices, Part, Plan,
        plan::{Place, SheetLayout, edit},
        sequences::is_sequence,
    },
    intake::{id_index::IdIndex, reader::Reader, sanger::Pairing},
    settings::Role,
    words::{listed, shortened},
};

/// What else the files hold, besides the records that a [`Reader`] has.
pub(in crate::intake) struct Beside<'a> {
    pub has_raw_reads: bool,
    pub has_genomes: bool,
    pub pairings: &'a [Pairing],
}

/// A sheet with its parts, of which the first is the whole sheet.
struct Planned<'a> {
    /// Its index among the files that were read.
    file: u32,
    sheet: &'a Sheet,
    parts: Vec<Part>,
    table: Option<TablePlan>,
}

impl<'a> Planned<'a> {
    fn new((file, sheet): (u32, &'a Sheet), context: Context) -> Result<Self> {
        let parts = plan::parts(sheet, context)?;
        let table = TablePlan::of(sheet, &Vec::from_iter(&parts))?;
        Ok(Self {
            file,
            sheet,
            parts,
            table,
        })
    }

    /// Gives the whole sheet another role than the one it was planned with.
    fn overrule(&mut self, role: Role, evidence: &str) {
        self.parts.truncate(1);
        (self.parts[0].role, self.parts[0].evidence, self.table) =
            (role, evidence.to_owned(), None);
    }

    fn samples(&self) -> Option<FxHashSet<String>> {
        Some(FxHashSet::from_iter(
            self.table
                .as_ref()
                .filter(|table| table.has_counts())?
                .samples(),
        ))
    }
}

fn plan_each<'a>(
    reader: &Reader<'a>,
    beside: &Beside,
    choices: &Choices,
) -> Result<(Vec<Planned<'a>>, IdIndex)> {
    let (records, index) = (
        &reader.collection.records[..],
        IdIndex::new(&reader.collection.records),
    );
    let context = Context {
        records,
        index: &index,
        is_16s: beside.has_genomes || beside.has_raw_reads || reader.is_16s(),
        are_isolates: reader.has_only_isolates(),
        choices,
    };
    let sheets = reader
        .sheets
        .iter()
        .map(|&sheet| Planned::new(sheet, context));
    Ok((sheets.collect::<Result<_>>()?, index))
}

/// Adds every sheet to the plan. `reader` has the records that the sheets may name.
pub(in crate::intake) fn plan(
    plan: &mut Plan,
    mut reader: Reader,
    beside: Beside,
    choices: &Choices,
) -> Result<()> {
    if reader.collection.records.is_empty() && !beside.has_raw_reads {
        // Then the tables themselves may hold the sequences.
        let (sheets, _) = plan_each(&reader, &beside, choices)?;
        let tables = Vec::from_iter(
            sheets
                .into_iter()
                .filter_map(|sheet| Some((sheet.file, sheet.table?))),
        );
        join::take_sequences(&mut reader, &tables)?;
    }
    let (mut sheets, index) = plan_each(&reader, &beside, choices)?;
    let mut samples = FxHashSet::from_iter(reader.samples.names());
    for (_, biom) in &reader.bioms {
        samples.extend(biom.samples.iter().cloned());
        let is_unrelated = biom.rows().all(|(_, row)| index.find(&row.id).is_none());
        let whole = plan.parts.iter_mut().filter(|part| part.file == biom.name);
        whole.for_each(|part| {
            part.place = Place::Sheet(SheetLayout {
                is_unrelated,
                ..SheetLayout::default()
            })
        });
    }
    if index.is_empty() && !beside.has_raw_reads {
        plan.parts.extend(
            sheets
                .into_iter()
                .map(|mut sheet| sheet.parts.swap_remove(0)),
        );
        return Ok(());
    }
    let outcome = check_asked_column(&sheets, choices);
    choose_among_sheets(&mut sheets);
    let joins = |table: &TablePlan| {
        let is_zotu = |id: &str| beside.has_raw_reads && crate::input::is_feature_id(id);
        (table.rows()).any(|row| {
            index.find(row.get(table.table.id)).is_some() || is_zotu(row.get(table.table.id))
        })
    };
    let is_useful = |sheet: &Planned| {
        let is_asking = sheet.parts.iter().any(|part| part.question.is_some());
        sheet
            .table
            .as_ref()
            .is_some_and(|table| (is_asking || table.gives_anything()) && joins(table))
    };
    let useful = Vec::from_iter(sheets.iter().filter(|sheet| is_useful(sheet)));
    samples.extend(useful.iter().filter_map(|sheet| sheet.samples()).flatten());
    let books = FxHashSet::from_iter(useful.iter().filter_map(|sheet| sheet.sheet.book.clone()));
    let samples = SampleIndex::new(&samples);
    let first_id = reader
        .collection
        .records
        .first()
        .map_or("Zotu1", |record| &record.id);
    for mut sheet in sheets {
        let pairing = beside
            .pairings
            .iter()
            .find(|it| reader.has_only_isolates() && it.sheet == sheet.sheet.name);
        let has_ids = sheet.table.as_ref().is_some_and(joins);
        let names_isolates =
            pairing.is_some_and(|pairing| mark_isolates(&mut sheet, pairing, &reader));
        if let Some(table) = sheet
            .table
            .as_ref()
            .filter(|_| !names_isolates && !is_useful(&sheet))
        {
            if samples.is_described_by(sheet.sheet) {
                sheet.overrule(Role::Metadata, "its rows are the samples");
            } else if (reader.has_only_isolates() && !table.describes_records())
                || sheet
                    .sheet
                    .book
                    .as_ref()
                    .is_some_and(|book| books.contains(book))
            {
                sheet.overrule(
                    Role::Ignore,
                    "a sheet without counts or names of the sequences",
                );
            } else {
                sheet.parts[0] = refused(&sheet.parts, table, has_ids, first_id);
            }
        }
        if sheet.parts[0].role == Role::Metadata
            && reader.has_only_isolates()
            && !sheet.parts[0].is_chosen
        {
            sheet.overrule(Role::Ignore, "a sheet without names of the isolates");
        } else if sheet.parts[0].role == Role::Metadata {
            metadata::plan(sheet.sheet, &samples, choices, &mut sheet.parts);
        }
        let whole = &mut sheet.parts[0];
        if let (Place::Sheet(layout), Role::Ignore, false) =
            (&mut whole.place, whole.role, whole.is_chosen)
        {
            layout.is_unrelated = !has_ids;
        }
        plan.parts.append(&mut sheet.parts);
    }
    outcome
}

/// Gives its role to the column of isolates, if the reads were paired by this sheet.
fn mark_isolates(sheet: &mut Planned, pairing: &Pairing, reader: &Reader) -> bool {
    let reads = FxHashSet::from_iter(
        reader
            .collection
            .records
            .iter()
            .flat_map(|record| &record.reads),
    );
    let is_used = pairing.rows.iter().any(|(read, _)| reads.contains(read));
    let is_column = |part: &&mut Part| {
        is_used && part.place == Place::Column(pairing.column) && !part.is_chosen
    };
    // As the column of ids, it joins the sheet's other columns to the isolates.
    for part in sheet
        .parts
        .iter_mut()
        .filter(is_column)
        .filter(|part| part.role != Role::Id)
    {
        (part.role, part.evidence) = (
            Role::Isolate,
            "its heading, beside the names of reads".to_owned(),
        );
    }
    if is_used && sheet.parts[0].role == Role::Metadata {
        sheet.overrule(Role::Isolate, "it gives the isolate of each read");
    }
    is_used
}

/// Fails if the user has asked for a column of names that no table has.
fn check_asked_column(sheets: &[Planned], choices: &Choices) -> Result<()> {
    let mut tables = sheets
        .iter()
        .filter_map(|sheet| Some(&sheet.table.as_ref()?.table));
    if let (Some(column), Some(first)) = (&choices.settings.column, tables.clone().next())
        && tables.all(|table| asked_column(table, column).is_none())
    {
        let cause = format!("There is no column of labels “{}”.", shortened(column));
        let remedy = format!(
            "The headings are {}.",
            shortened(&first.headings.join(", "))
        );
        return Err(first.sheet.fault(first.header_line(), 0, &cause, &remedy));
    }
    Ok(())
}

/// The part of a table that gives the records nothing, with the question of what to do with it.
fn refused(parts: &[Part], plan: &TablePlan, has_ids: bool, first_id: &str) -> Part {
    let (table, mut whole) = (&plan.table, parts[0].clone());
    let (line, cause) = match has_ids {
        true => (
            table.header_line(),
            "This table gives neither counts nor names.".to_owned(),
        ),
        false => (
            table.head[0].line,
            join::mismatch(table.head[0].get(table.id), first_id),
        ),
    };
    let answer = |part: &Part| match part.role {
        Role::Measure => Some((
            format!("Take “{}” for reads", shortened(&part.name)),
            part.edit(Role::Sample),
        )),
        Role::Ignore => Some((
            format!("Take “{}” for the species", shortened(&part.name)),
            part.edit(Role::Species),
        )),
        _ => None,
    };
    let answers = parts.iter().filter(|_| has_ids).filter_map(answer).take(3);
    let leave_out = ("Leave the table out".to_owned(), whole.edit(Role::Ignore));
    if let Place::Sheet(layout) = &mut whole.place {
        layout.is_unrelated = !has_ids;
    }
    let mut whole = whole.asking("", answers.chain([leave_out]));
    if let Some(question) = &mut whole.question {
        question.text = table
            .sheet
            .fault(line, 0, &cause, "")
            .to_string()
            .trim_end()
            .to_owned();
    }
    whole
}

/// Where sheets of one file count the same sample, such as raw and rarefied, only one is read: the
/// one that the user has chosen.
fn choose_among_sheets(sheets: &mut [Planned]) {
    let counted = Vec::from_iter(
        sheets
            .iter()
            .map(|it| Some((it.sheet.book.clone()?, it.samples()?, it.parts[0].clone()))),
    );
    for (sheet, own) in sheets.iter_mut().zip(&counted) {
        let Some((book, samples, whole)) = own else {
            continue;
        };
        let is_rival = |other: &&(String, FxHashSet<String>, Part)| {
            other.0 == *book && (other.1 == *samples || !other.1.is_disjoint(samples))
        };
        let rivals = Vec::from_iter(
            counted
                .iter()
                .flatten()
                .filter(is_rival)
                .map(|rival| &rival.2),
        );
        if rivals.len() == 1 || whole.is_chosen {
            continue;
        } else if rivals.iter().any(|rival| rival.is_chosen) {
            sheet.overrule(Role::Ignore, "another sheet has the same samples");
            continue;
        }
        let answers = rivals.iter().map(|rival| {
            (
                format!("Read {}", rival.file),
                edit(&rival.file, "", rival.role),
            )
        });
        let names = listed(rivals.iter().map(|rival| rival.file.as_str()));
        let text =
            format!("The same samples are counted in several sheets or clusterings: {names}.");
        sheet.parts[0] = whole.clone().asking(&text, answers);
    }
}

impl TablePlan {
    fn gives_anything(&self) -> bool {
        self.has_counts()
            || self.describes_records()
            || self.column(Role::Sequence).is_some()
            || self.table.holds(self.table.id, is_sequence)
    }
}
