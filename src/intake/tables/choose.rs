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
        plan::{Place, SheetLayout},
        sequences::is_sequence,
    },
    intake::{id_index::IdIndex, reader::Reader, sanger::Pairing},
    settings::Role,
    words::{listed, shortened},
};

/// What the other files hold, apart from the records that a [`Reader`] has.
pub(in crate::intake) struct OtherFiles<'a> {
    pub has_raw_reads: bool,
    pub has_genomes: bool,
    pub pairings: &'a [Pairing],
}

/// A sheet and its parts. The first part stands for the whole sheet.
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

    /// Changes the role of the whole sheet, and discards the roles of its columns.
    fn overrule(&mut self, role: Role, evidence: &str) {
        self.parts.truncate(1);
        (self.parts[0].role, self.parts[0].evidence, self.table) =
            (role, evidence.to_owned(), None);
    }

    fn samples(&self) -> Option<FxHashSet<String>> {
        let table = self.table.as_ref().filter(|table| table.has_counts())?;
        Some(FxHashSet::from_iter(table.samples()))
    }
}

fn plan_each<'a>(
    reader: &Reader<'a>,
    others: &OtherFiles,
    choices: &Choices,
) -> Result<(Vec<Planned<'a>>, IdIndex)> {
    let records = &reader.collection.records[..];
    let index = IdIndex::new(records);
    let context = Context {
        records,
        index: &index,
        is_16s: others.has_genomes || others.has_raw_reads || reader.is_16s(),
        are_isolates: reader.has_only_isolates(),
        choices,
    };
    let plan_sheet = |&sheet: &(u32, &'a Sheet)| Planned::new(sheet, context);
    let sheets = reader.sheets.iter().map(plan_sheet);
    Ok((sheets.collect::<Result<_>>()?, index))
}

/// Adds every sheet to the plan. `reader` has the records that the sheets may name.
pub(in crate::intake) fn plan(
    plan: &mut Plan,
    mut reader: Reader,
    others: OtherFiles,
    choices: &Choices,
) -> Result<()> {
    if reader.collection.records.is_empty() && !others.has_raw_reads {
        // Without a sequence file, the tables themselves may hold the sequences, as DADA2's do.
        let (sheets, _) = plan_each(&reader, &others, choices)?;
        let table_of = |sheet: Planned| Some((sheet.file, sheet.table?));
        let tables = Vec::from_iter(sheets.into_iter().filter_map(table_of));
        join::take_sequences(&mut reader, &tables)?;
    }
    let (mut sheets, index) = plan_each(&reader, &others, choices)?;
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
    if index.is_empty() && !others.has_raw_reads {
        let whole = |mut sheet: Planned| sheet.parts.swap_remove(0);
        plan.parts.extend(sheets.into_iter().map(whole));
        return Ok(());
    }
    let outcome = check_asked_column(&sheets, choices);
    choose_among_sheets(&mut sheets);
    let joins = |table: &TablePlan| {
        let is_zotu = |id: &str| others.has_raw_reads && crate::input::is_feature_id(id);
        let is_known = |id: &str| index.find(id).is_some() || is_zotu(id);
        table.rows().any(|row| is_known(row.get(table.table.id)))
    };
    ask_about_small_numbers(&mut sheets, &reader, &joins);
    let is_useful = |sheet: &Planned| {
        let is_asking = sheet.parts.iter().any(|part| part.question.is_some());
        let table = sheet.table.as_ref();
        table.is_some_and(|table| (is_asking || table.gives_anything()) && joins(table))
    };
    let useful = Vec::from_iter(sheets.iter().filter(|sheet| is_useful(sheet)));
    samples.extend(useful.iter().filter_map(|sheet| sheet.samples()).flatten());
    let books = FxHashSet::from_iter(useful.iter().filter_map(|sheet| sheet.sheet.book.clone()));
    let samples = SampleIndex::new(&samples);
    let first_record = reader.collection.records.first();
    let first_id = first_record.map_or("Zotu1", |record| &record.id);
    let are_isolates = reader.has_only_isolates();
    for mut sheet in sheets {
        let mut pairings = others.pairings.iter();
        let pairing = pairings.find(|pairing| are_isolates && pairing.sheet == sheet.sheet.name);
        let has_ids = sheet.table.as_ref().is_some_and(joins);
        let names_isolates =
            pairing.is_some_and(|pairing| mark_isolates(&mut sheet, pairing, &reader));
        let is_unused = !names_isolates && !is_useful(&sheet);
        if let Some(table) = sheet.table.as_ref().filter(|_| is_unused) {
            let book = sheet.sheet.book.as_ref();
            let is_in_useful_book = book.is_some_and(|book| books.contains(book));
            if samples.is_described_by(sheet.sheet) {
                sheet.overrule(Role::Metadata, "its rows are the samples");
            } else if (are_isolates && !table.describes_records()) || is_in_useful_book {
                let evidence = "the sheet has no counts or names for the sequences";
                sheet.overrule(Role::Ignore, evidence);
            } else {
                sheet.parts[0] = refused(&sheet.parts, table, has_ids, first_id);
            }
        }
        if sheet.parts[0].role == Role::Metadata && are_isolates && !sheet.parts[0].is_chosen {
            sheet.overrule(Role::Ignore, "the sheet has no names for the isolates");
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

/// If the Sanger reads were paired by this sheet, marks its column of isolates and returns true.
fn mark_isolates(sheet: &mut Planned, pairing: &Pairing, reader: &Reader) -> bool {
    let records = reader.collection.records.iter();
    let reads = FxHashSet::from_iter(records.flat_map(|record| &record.reads));
    let is_used = pairing.rows.iter().any(|(read, _)| reads.contains(read));
    let is_column = |part: &&mut Part| {
        is_used && part.place == Place::Column(pairing.column) && !part.is_chosen
    };
    // If the column already holds the ids, it keeps that role, because it joins the other columns to the
    // isolates.
    let columns = sheet.parts.iter_mut().filter(is_column);
    for part in columns.filter(|part| part.role != Role::Id) {
        part.role = Role::Isolate;
        part.evidence = "its heading says so, and another column names the reads".to_owned();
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
        let cause = format!(
            "There is no column of labels called “{}”.",
            shortened(column)
        );
        let headings = shortened(&first.headings.join(", "));
        let remedy = format!("The headings are {headings}.");
        return Err(first.sheet.fault(first.header_line(), 0, &cause, &remedy));
    }
    Ok(())
}

/// Plans a table that adds nothing to the records, by asking the user what to do with it.
fn refused(parts: &[Part], plan: &TablePlan, has_ids: bool, first_id: &str) -> Part {
    let (table, mut whole) = (&plan.table, parts[0].clone());
    let (line, cause) = if has_ids {
        let cause = "This table has no read counts and no species names.";
        (table.header_line(), cause.to_owned())
    } else {
        let first = &table.head[0];
        (first.line, join::mismatch(first.get(table.id), first_id))
    };
    let answer = |part: &Part| {
        let (meaning, role) = match part.role {
            Role::Measure => ("read counts", Role::Sample),
            Role::Ignore => ("the species", Role::Species),
            _ => return None,
        };
        let action = format!("Use “{}” as {meaning}", shortened(&part.name));
        Some((action, part.edit(role)))
    };
    let answers = parts.iter().filter(|_| has_ids).filter_map(answer).take(3);
    let ignore = ("Ignore the table".to_owned(), whole.edit(Role::Ignore));
    if let Place::Sheet(layout) = &mut whole.place {
        layout.is_unrelated = !has_ids;
    }
    let mut whole = whole.asking("", answers.chain([ignore]));
    if let Some(question) = &mut whole.question {
        let text = table.sheet.fault(line, 0, &cause, "").to_string();
        question.text = text.trim_end().to_owned();
    }
    whole
}

/// If several sheets of one file count the same sample, such as raw and rarefied counts, the user must choose
/// which sheet to read.
fn choose_among_sheets(sheets: &mut [Planned]) {
    let counts_of = |planned: &Planned| {
        let book = planned.sheet.book.clone()?;
        Some((book, planned.samples()?, planned.parts[0].clone()))
    };
    let counted = Vec::from_iter(sheets.iter().map(counts_of));
    for (sheet, own) in sheets.iter_mut().zip(&counted) {
        let Some((book, samples, whole)) = own else {
            continue;
        };
        let overlaps = |(other_book, others, _): &&(String, FxHashSet<String>, Part)| {
            other_book == book && (others == samples || !others.is_disjoint(samples))
        };
        let overlapping = counted.iter().flatten().filter(overlaps);
        let overlapping = Vec::from_iter(overlapping.map(|(_, _, part)| part));
        if overlapping.len() == 1 || whole.is_chosen {
            continue;
        } else if overlapping.iter().any(|other| other.is_chosen) {
            sheet.overrule(Role::Ignore, "another sheet has the same samples");
            continue;
        }
        let answer = |part: &&Part| (format!("Use only {}", part.file), part.edit(part.role));
        let answers = overlapping.iter().map(answer);
        let names = listed(overlapping.iter().map(|other| other.file.as_str()));
        let text = format!(
            "The same samples appear in several sheets, or at several cutoffs: {names}. Choose which one to use."
        );
        sheet.parts[0] = whole.clone().asking(&text, answers);
    }
}

/// Beside a real count table, a table of only small numbers more likely describes the sequences, as gene copy
/// numbers do. It could also hold blanks, so the user is asked.
fn ask_about_small_numbers(
    sheets: &mut [Planned],
    reader: &Reader,
    joins: &dyn Fn(&TablePlan) -> bool,
) {
    const SMALL: u64 = 100;
    if sheets.len() + reader.bioms.len() < 2 {
        return;
    }
    let largest = |sheet: &Planned| {
        let table = sheet
            .table
            .as_ref()
            .filter(|table| table.has_counts() && joins(table));
        table.map_or(0, TablePlan::largest_count)
    };
    let largest = Vec::from_iter(sheets.iter().map(largest));
    let rows = reader.bioms.iter().flat_map(|(_, biom)| biom.rows());
    let in_biom = rows
        .flat_map(|(_, row)| &row.counts)
        .map(|&(_, count)| count);
    let most = in_biom.chain(largest.iter().copied()).max().unwrap_or(0);
    for (sheet, own) in sheets.iter_mut().zip(largest) {
        let whole = &mut sheet.parts[0];
        if (1..SMALL.min(most / SMALL)).contains(&own) && !whole.is_chosen {
            let text = format!(
                "Does this table hold read counts? Its largest number is {own}, which is far smaller than in \
                    the other table."
            );
            let answers = [
                ("Use it as read counts", whole.role),
                ("Ignore the table", Role::Ignore),
            ];
            let answers = answers.map(|(action, role)| (action.to_owned(), whole.edit(role)));
            *whole = whole.clone().asking(&text, answers);
        }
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
