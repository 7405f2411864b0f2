//! Plans one sheet: whether it is transposed, where its headings are, and the role of each column.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Sheet,
    layout::{FEATURE_IDS, SAMPLE_IDS, Table, ids_in_headings, sample_column, transposed},
    roles::Draft,
    sheet::Row,
};
use crate::{
    Result,
    input::{
        Choices, Part, Record,
        cell::number,
        names::is_in,
        plan::{Place, SheetLayout},
        sequences::is_sequence,
    },
    intake::id_index::IdIndex,
    settings::Role::{
        self, Assembly, Headings, Id, Ignore, Isolate, Known, Members, Metadata, Predicted, Sample,
        SampleName, Size, Transposed,
    },
};

/// Barcodes and primers are shorter than this, and amplicons are longer.
const SHORTEST_AMPLICON: usize = 60;

const SHEET_ROLES: &[Role] = &[Role::Table, Transposed, Metadata, Ignore];

/// A table with the roles that its plan gives.
#[derive(Debug)]
pub(super) struct TablePlan {
    pub table: Table,
    pub roles: Vec<Role>,
    /// The lines of the rows that are not records, such as totals.
    pub skipped: FxHashSet<u64>,
    pub is_predicted: bool,
    /// The column that names each row's genome. It may be the column of ids.
    pub assembly: Option<usize>,
}

/// What a table is planned against.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub records: &'a [Record],
    pub index: &'a IdIndex,
    pub is_16s: bool,
    /// Whether the records are isolates, which have no read counts.
    pub are_isolates: bool,
    pub choices: &'a Choices<'a>,
}

impl TablePlan {
    /// The columns that have a role.
    pub fn columns(&self, role: Role) -> impl Iterator<Item = usize> + Clone {
        self.table
            .columns()
            .filter(move |&column| self.roles[column] == role)
    }

    pub fn column(&self, role: Role) -> Option<usize> {
        self.columns(role).next()
    }

    pub fn has_counts(&self) -> bool {
        [Sample, Size, Members, SampleName]
            .iter()
            .any(|role| self.roles.contains(role))
    }

    /// Every row that describes a record.
    pub fn rows(&self) -> impl Iterator<Item = Row> {
        self.table
            .rows()
            .filter(|row| !self.skipped.contains(&row.line) && !row.get(self.table.id).is_empty())
    }

    /// Applies the roles in `parts` to a sheet. Returns `None` unless the sheet is a table of records.
    pub fn of(sheet: &Sheet, parts: &[&Part]) -> Result<Option<Self>> {
        let whole = |part: &&Part| Some((part.role, part.layout()?));
        let Some((role, layout)) = parts.iter().find_map(whole) else {
            return Ok(None);
        };
        let (sheet, line) = match role {
            Role::Table => (sheet.clone(), layout.headings),
            Transposed => (transposed(sheet, layout)?, 1),
            _ => return Ok(None),
        };
        let Some(mut table) = Table::new(sheet, &IdIndex::default(), Some(line)) else {
            return Ok(None);
        };
        let (mut roles, mut skipped) = (vec![Ignore; table.headings.len()], FxHashSet::default());
        for part in parts {
            match part.place {
                Place::Column(column) => roles[column] = part.role,
                Place::Row(line) if !matches!(part.role, Role::Record | Headings) => {
                    _ = skipped.insert(line)
                }
                _ => {}
            }
        }
        table.id = roles.iter().position(|role| *role == Id).unwrap_or(0);
        let assembly = roles.iter().rposition(|role| *role == Assembly);
        Ok(Some(Self {
            assembly: assembly.or(layout.has_own_assemblies.then_some(table.id)),
            is_predicted: parts.iter().any(|part| part.role == Predicted),
            table,
            roles,
            skipped,
        }))
    }
}

/// Plans a sheet. The first part stands for the whole sheet. The columns of a metadata sheet are added later.
pub(super) fn parts(sheet: &Sheet, context: Context) -> Result<Vec<Part>> {
    let (name, index, choices) = (&sheet.name, context.index, context.choices);
    let is_headings = |row: &Row| {
        let part = format!("line {}", row.line);
        choices.role(name, &[&part], &[Headings]).is_some()
    };
    let line = sheet.rows().take(30).find(is_headings).map(|row| row.line);
    let is_names = is_names_file(sheet.rows().take(50), name);
    let across = ids_in_headings(sheet, index).filter(|_| !is_names);
    let Some(upright) = Table::new(sheet.clone(), index, line.or(is_names.then_some(0))) else {
        let guess = (Ignore, "it has no rows under its headings");
        return Ok(vec![Part::new(name, "", guess, &[])]);
    };
    let guess = match across {
        None if describes_samples(&upright, index) => (Metadata, "its rows are samples"),
        Some(_) => (Transposed, "its headings match the ids of the sequences"),
        None if upright.matches > 0 => (Role::Table, "a column matches the ids of the sequences"),
        None => (
            Role::Table,
            "the ids in its first rows match none of the sequences",
        ),
    };
    let mut parts = vec![choices.settle(Part::new(name, "", guess, SHEET_ROLES))];
    let mut layout = SheetLayout::default();
    let table = match parts[0].role {
        Role::Table => Some(upright),
        Transposed => {
            layout.headings = line.or(across).unwrap_or(upright.header_line());
            layout.transposed = sample_column(sheet, layout.headings, index)?;
            Table::new(transposed(sheet, layout)?, index, Some(1))
                .map(|table| Table { id: 0, ..table })
        }
        _ => None,
    };
    let Some(mut table) = table else {
        return Ok(parts);
    };
    if let Some(header) = table
        .header
        .clone()
        .filter(|_| !table.sheet.is_transposed())
    {
        let guess = (
            Headings,
            "column names usually come just above the first id",
        );
        let row_name = format!("line {}", header.line);
        let part = Part::new(name, &row_name, guess, &[Role::Record]);
        parts.push(choices.settle(part.at(Place::Row(header.line)).showing(&header.cells)));
        if parts[1].role == Role::Record {
            table =
                Table::new(sheet.clone(), index, Some(header.line - 1)).expect("it has that row");
        }
        layout.headings = table.header.as_ref().map_or(0, |row| row.line);
    }
    let names = column_names(&table.headings);
    let allowed = [&Role::ALL[Id as usize..Known as usize], &[Ignore, Isolate]].concat();
    let given = |(column, number): (&String, usize)| {
        choices.role(name, &[column, &format!("column {number}")], &allowed)
    };
    let given = Vec::from_iter(names.iter().zip(1..).map(given));
    let chosen_ids = given.iter().position(|role| *role == Some(Id));
    table.id = chosen_ids.unwrap_or(table.id);
    let mut draft = Draft::new(table, names, given, context);
    let profiles = draft.profiles();
    draft.judge(&profiles, is_names);
    layout.has_own_assemblies = draft.has_own_assemblies;
    parts[0].place = Place::Sheet(layout);
    parts.extend(draft.parts(sheet, &profiles.0));
    Ok(parts)
}

/// What the plan calls each column: its heading, unless that is empty or ambiguous.
pub(super) fn column_names(headings: &[String]) -> Vec<String> {
    let mut repeats = FxHashMap::<&str, usize>::default();
    for heading in headings {
        *repeats.entry(heading).or_default() += 1;
    }
    let name = |(heading, number): (&String, usize)| {
        if heading.is_empty() || heading == "names" || repeats[heading.as_str()] > 1 {
            format!("column {number}")
        } else {
            heading.clone()
        }
    };
    headings.iter().zip(1..).map(name).collect()
}

/// Whether the headings show a table to be sample metadata. Its barcodes and primers must not be analysed.
fn describes_samples(table: &Table, index: &IdIndex) -> bool {
    let has = |test: &dyn Fn(&str) -> bool| table.columns().any(|column| test(&table.key(column)));
    let is_record = |cell: &str| {
        index.find(cell).is_some() || (cell.len() >= SHORTEST_AMPLICON && is_sequence(cell))
    };
    let has_samples = has(&|key| {
        (key != "group" && is_in(SAMPLE_IDS, key))
            || key.contains("barcode")
            || key.contains("primer")
    });
    let is_long_format = table.matches > 0 && has(&|key| key == "sequence");
    has_samples
        && !has(&|key| is_in(FEATURE_IDS, key))
        && table.key(0) != "label"
        && !is_long_format
        && !table.values(table.id).any(is_record)
}

/// Whether this is mothur's names file. Each of its rows has an id, and a list of reads that includes that id.
fn is_names_file(mut rows: impl Iterator<Item = Row>, name: &str) -> bool {
    let lists_itself = |row: Row| {
        row.filled() == 2
            && number(row.get(0)).is_none()
            && row.get(1).split(',').any(|read| read == row.get(0))
    };
    name.ends_with(".names") || rows.all(lists_itself)
}
