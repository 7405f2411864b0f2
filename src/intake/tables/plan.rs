//! The plan of one sheet: which way up it is, where its headings are, and the role of each column.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    ListedSheet,
    layout::{FEATURE_IDS, SAMPLE_IDS, Table, ids_in_headings, transposed},
    roles::Draft,
    sheet::Row,
};
use crate::{
    Result,
    input::cell::number,
    input::{Part, Planner, Record, names::is_in, plan::CHOSEN},
    intake::id_index::IdIndex,
    settings::Role::{
        self, Headings, Id, Ignore, Known, Members, Metadata, Sample, SampleName, Size, Transposed,
    },
};

const OF_SHEETS: &[Role] = &[Role::Table, Transposed, Metadata, Ignore];

/// A table with all its roles.
#[derive(Debug)]
pub(super) struct TablePlan {
    pub table: Table,
    /// For each column.
    pub roles: Vec<Role>,
    /// The lines of the rows that are of no record.
    pub skipped: FxHashSet<u64>,
    pub is_predicted: bool,
    /// The column that names the genome of each row, which may be that of the ids.
    pub assembly: Option<usize>,
}

/// What a table is planned against.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub records: &'a [Record],
    pub index: &'a IdIndex,
    pub is_16s: bool,
}

impl TablePlan {
    /// The columns that have a role.
    pub fn columns(&self, role: Role) -> impl Iterator<Item = usize> + Clone {
        self.table
            .columns()
            .filter(move |&it| self.roles[it] == role)
    }

    pub fn column(&self, role: Role) -> Option<usize> {
        self.columns(role).next()
    }

    pub fn has_counts(&self) -> bool {
        [Sample, Size, Members, SampleName]
            .iter()
            .any(|it| self.roles.contains(it))
    }

    /// Every row that is of a record.
    pub fn rows(&self) -> impl Iterator<Item = Row> {
        (self.table.rows())
            .filter(|row| !self.skipped.contains(&row.line) && !row.get(self.table.id).is_empty())
    }

    /// Plans a sheet. There is no plan for one that is not to be read.
    pub fn new(
        listed: &ListedSheet,
        context: Context,
        planner: &mut Planner,
    ) -> Result<Option<Self>> {
        let (sheet, index) = (&listed.sheet, context.index);
        let name = &sheet.name;
        let is_headings = |planner: &mut Planner, row: &Row| {
            planner
                .given(name, &[&format!("line {}", row.line)], &[Headings])
                .is_some()
        };
        let line = sheet
            .rows()
            .take(30)
            .find(|row| is_headings(planner, row))
            .map(|row| row.line);
        let is_names = is_names_file(sheet.rows().take(50), name);
        let across = ids_in_headings(sheet, index).filter(|_| !is_names);
        let Some(upright) = Table::new(sheet.clone(), index, line.or(is_names.then_some(0))) else {
            return Ok(None);
        };
        let guess = match across {
            Some(_) => (Transposed, "its headings match the sequences"),
            None if upright.matches > 0 => (Role::Table, "a column matches the sequences"),
            None if upright
                .columns()
                .any(|it| upright.key(it) != "group" && is_in(SAMPLE_IDS, &upright.key(it)))
                && !upright
                    .columns()
                    .any(|it| is_in(FEATURE_IDS, &upright.key(it)))
                && upright.key(0) != "label" =>
            {
                (Metadata, "its rows are samples")
            }
            None => (Role::Table, "none of its first ids matches a sequence"),
        };
        let mut table = match planner.settle(Part::new(name, "", guess, OF_SHEETS)) {
            Role::Table => upright,
            Transposed => {
                let line = line.or(across).unwrap_or(upright.header_line());
                match Table::new(transposed(sheet, line, index)?, index, Some(1)) {
                    Some(table) => Table { id: 0, ..table },
                    None => return Ok(None),
                }
            }
            _ => return Ok(None),
        };
        if let Some(header) = table.header.as_ref().filter(|_| !table.sheet.is_turned()) {
            let guess = (Headings, line.map_or("the row above the ids", |_| CHOSEN));
            let part = Part::new(
                name,
                &format!("line {}", header.line),
                guess,
                &[Role::Record],
            );
            if planner.settle(part.showing(&header.cells)) == Role::Record {
                table = Table::new(sheet.clone(), index, Some(header.line - 1))
                    .expect("it has that row");
            }
        }
        let mut repeats = FxHashMap::<&str, usize>::default();
        table
            .headings
            .iter()
            .for_each(|it| *repeats.entry(it).or_default() += 1);
        let names: Vec<String> = (table.headings.iter().zip(1..))
            .map(|(heading, number)| {
                match heading.is_empty() || heading == "names" || repeats[heading.as_str()] > 1 {
                    true => format!("column {number}"),
                    false => heading.clone(),
                }
            })
            .collect();
        let given: Vec<_> = (names.iter().zip(1..))
            .map(|(it, number)| {
                planner.given(
                    name,
                    &[it, &format!("column {number}")],
                    &Role::ALL[Id as usize..Known as usize]
                        .iter()
                        .copied()
                        .chain([Ignore])
                        .collect::<Vec<_>>(),
                )
            })
            .collect();
        table.id = given
            .iter()
            .position(|it| *it == Some(Id))
            .unwrap_or(table.id);
        let plan = Self {
            roles: vec![Ignore; names.len()],
            table,
            skipped: FxHashSet::default(),
            is_predicted: false,
            assembly: None,
        };
        let mut draft = Draft {
            plan,
            names,
            given,
            context,
            verdicts: FxHashMap::default(),
            rivals: Vec::new(),
        };
        let profiles = draft.profiles();
        draft.judge(&profiles, is_names, planner);
        Ok(Some(draft.settle(listed, &profiles, planner)))
    }
}

/// Whether rows are those of mothur's names file: an id, and the ids of its reads with it among them.
fn is_names_file(mut rows: impl Iterator<Item = Row>, name: &str) -> bool {
    let lists_itself = |row: Row| {
        row.filled() == 2
            && number(row.get(0)).is_none()
            && row.get(1).split(',').any(|it| it == row.get(0))
    };
    name.ends_with(".names") || rows.all(lists_itself)
}
