//! Gives a role to each column of a table, and to each row that matches no sequence.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Sheet,
    layout::{FEATURE_IDS, SAMPLE_IDS, Table},
    names::{Naming, asked_column, namings, surest},
    numbers::{Numbers, Profile, Verdict, sum_rows},
    plan::{Context, TablePlan},
    sheet::Row,
};
use crate::{
    input::cell::{count, number},
    input::{
        Part,
        names::{is_blank, is_in},
        plan::{CHOSEN, Place, edit},
        sequences::is_sequence,
    },
    settings::Role::{
        self, Assembly, Class, Domain, Family, Genus, Id, Ignore, Lineage, Measure, Members, Order,
        Phylum, RowNumber, Sample, SampleName, Sequence, Size, Species, Sum,
    },
    words::{self, shortened},
};

const ROW_ROLES: &[Role] = &[Role::Record, Sum, Measure, Ignore];

const NUMBER_ROLES: &[Role] = &[
    Sample, Size, Measure, Sum, RowNumber, Id, Species, SampleName, Ignore,
];

const TEXT_ROLES: &[Role] = &[
    Id,
    Species,
    Lineage,
    Genus,
    Family,
    Order,
    Class,
    Phylum,
    Domain,
    Assembly,
    SampleName,
    Sequence,
    Members,
    Sample,
    Role::Isolate,
    Ignore,
];

/// A table whose columns are being judged.
pub(super) struct Draft<'a> {
    plan: TablePlan,
    /// What the plan calls each column, and the role that the user has given it.
    names: Vec<String>,
    given: Vec<Option<Role>>,
    context: Context<'a>,
    verdicts: FxHashMap<usize, Verdict>,
    /// The columns of names that disagree.
    conflicting: Vec<usize>,
    pub has_own_assemblies: bool,
}

impl<'a> Draft<'a> {
    pub fn new(
        table: Table,
        names: Vec<String>,
        given: Vec<Option<Role>>,
        context: Context<'a>,
    ) -> Self {
        let (roles, skipped) = (vec![Ignore; names.len()], FxHashSet::default());
        Self {
            plan: TablePlan {
                table,
                roles,
                skipped,
                is_predicted: false,
                assembly: None,
            },
            names,
            given,
            context,
            verdicts: FxHashMap::default(),
            conflicting: Vec::new(),
            has_own_assemblies: false,
        }
    }

    /// Profiles each column over the rows that are certainly records. Also returns the number of those rows.
    pub fn profiles(&mut self) -> (Vec<Profile>, usize) {
        let (table, index) = (&mut self.plan.table, self.context.index);
        let mut head = std::mem::take(&mut table.head);
        let is_regular = |row: &Row| table.is_regular(row.get(table.id), index);
        let (mut profiles, mut rows) = (vec![Profile::default(); table.headings.len()], 0);
        for row in table.rows().filter(is_regular) {
            let found = index.find(row.get(table.id));
            let record = found.map(|(_, found)| &self.context.records[found[0] as usize]);
            let length = record.map(|record| record.sequence.len() as u64);
            for (column, profile) in profiles.iter_mut().enumerate() {
                profile.add(row.get(column), table.sheet.decimal(), rows as u64, length);
            }
            rows += 1;
        }
        if head.iter().any(is_regular) {
            head.retain(is_regular);
        }
        table.head = head;
        (profiles, rows)
    }

    pub fn judge(&mut self, (profiles, rows): &(Vec<Profile>, usize), is_names: bool) {
        let (table, verdicts) = (&self.plan.table, &mut self.verdicts);
        let others = || table.columns().filter(|&column| column != table.id);
        let mut texts: Vec<usize> = others()
            .filter(|&column| !profiles[column].is_numeric() && !profiles[column].is_empty())
            .collect();
        let evidence = if table.matches > 0 {
            "its values match the ids of the sequences"
        } else {
            "it is the first column that could hold ids"
        };
        verdicts.insert(table.id, (Id, evidence, false));
        if is_names {
            return verdicts.extend(
                others().map(|column| (column, (Members, "each list has its own id", false))),
            );
        }
        if table.is_count_table() {
            let role = |column| if column == 1 { Sum } else { Sample };
            return verdicts.extend(others().map(|column| {
                (
                    column,
                    (role(column), "the file is a mothur count table", false),
                )
            }));
        }
        if let Some(at) = texts
            .iter()
            .position(|&column| table.holds(column, is_sequence))
        {
            verdicts.insert(
                texts.remove(at),
                (Sequence, "most of its values are DNA sequences", false),
            );
        }

        let mut ways = namings(table, &texts, self.context.is_16s);
        let heading = self.context.choices.settings.column.as_deref();
        let asked = heading.and_then(|heading| asked_column(table, heading));
        let asked = asked.filter(|column| texts.contains(column));
        let is_name = |role: &Option<Role>| matches!(role, Some(Species | Lineage));
        if let Some(column) = self.given.iter().position(is_name).or(asked) {
            ways.retain(|way| way.column() == column);
            verdicts.insert(column, (Species, CHOSEN, false));
        }
        ways.retain(|way| self.given[way.column()] != Some(Ignore));
        let ways = surest(table, ways);
        for way in &ways {
            for &(column, role) in &way.columns {
                verdicts.insert(column, (role, way.evidence, ways.len() > 1));
            }
        }
        self.conflicting = ways.iter().map(Naming::column).collect();
        let has_names = !ways.is_empty() || verdicts.values().any(|&(role, ..)| role == Species);
        texts.retain(|column| !verdicts.contains_key(column));
        if let Some((column, is_sound)) = assembly_column(table, &texts, ways.first()) {
            self.has_own_assemblies = !is_sound && self.given[column].is_none();
            let (role, evidence) = match is_sound {
                true => (Assembly, "each of its values has one species"),
                false => (
                    Ignore,
                    "its values cannot be assembly ids, because one of them occurs with several species",
                ),
            };
            verdicts.insert(column, (role, evidence, false));
        }

        let is_numbers = |column: &usize| {
            profiles[*column].is_numeric()
                || (profiles[*column].is_empty()
                    && !table.headings[*column].is_empty()
                    && !has_names)
        };
        let mut numbers: Vec<usize> = others()
            .filter(|column| !verdicts.contains_key(column))
            .filter(is_numbers)
            .collect();
        if self.context.are_isolates {
            let verdict = (Measure, "isolates have no read counts", false);
            return verdicts.extend(numbers.iter().map(|&column| (column, verdict)));
        }
        if let Some((sample, counts)) = long_format(table, &texts, &numbers) {
            let evidence = "each row has a different combination of this column and the id";
            verdicts.insert(sample, (SampleName, evidence, false));
            let is_uncertain = counts.len() > 1 && !self.given.contains(&Some(Size));
            for column in numbers.into_iter().filter(|&column| column != sample) {
                let (role, evidence) = match counts.contains(&column) {
                    true => (Size, "it gives a read count for each id in each sample"),
                    false => (
                        Measure,
                        "its values do not look like a read count for each id in each sample",
                    ),
                };
                verdicts.insert(column, (role, evidence, role == Size && is_uncertain));
            }
            return;
        }
        let has_lineages = ways
            .iter()
            .any(|way| table.head.iter().any(|row| way.taxonomy(row).is_lineage()));
        let is_of_features = is_in(FEATURE_IDS, &table.key(table.id)) || table.has_feature_ids();
        let is_sparse = |&column: &usize| {
            table
                .values(column)
                .any(|cell| cell == "0" || cell == "0.0")
        };
        // The bootstraps of DADA2's taxonomy are whole numbers, and some are zero.
        let is_bootstrap = |column: &mut usize| {
            let key = table.key(*column);
            key.starts_with("boot") && key[4..].parse::<crate::Rank>().is_ok()
        };
        for column in numbers.extract_if(.., is_bootstrap) {
            verdicts.insert(
                column,
                (Measure, "it holds a classifier's bootstrap values", false),
            );
        }
        let is_of_features = is_of_features
            || (has_lineages && numbers.iter().filter(|column| is_sparse(column)).count() > 1);
        let judge = Numbers {
            table,
            profiles,
            rows: *rows,
            is_of_features,
            has_names: has_names || (!texts.is_empty() && !is_of_features && table.matches == 0),
        };
        verdicts.extend(judge.judge(&numbers, &self.given));
    }

    /// Makes a part for every column and every unmatched row, with the user's edits applied.
    pub fn parts(mut self, sheet: &Sheet, profiles: &[Profile]) -> Vec<Part> {
        let (table, file, mut parts) = (&self.plan.table, &sheet.name, Vec::new());
        for (column, name) in self.names.iter().enumerate() {
            let is_numeric = profiles[column].is_numeric() || profiles[column].is_empty();
            let (role, evidence, is_uncertain) =
                match (self.given[column], self.verdicts.get(&column)) {
                    (Some(role), _) => (role, CHOSEN, false),
                    (_, Some(&verdict)) => verdict,
                    _ if profiles[column].is_empty() && table.headings[column].is_empty() => {
                        continue;
                    }
                    _ if profiles[column].is_empty() => (Ignore, "empty", false),
                    _ => (Ignore, "it holds text that is not needed", false),
                };
            let allowed = if is_numeric { NUMBER_ROLES } else { TEXT_ROLES };
            let mut part = Part::new(file, name, (role, evidence), allowed)
                .at(Place::Column(column))
                .showing(table.head.iter().map(|row| row.get(column)));
            if is_uncertain && self.conflicting.contains(&column) {
                let names = self.conflicting.iter().map(|&at| self.names[at].as_str());
                let text = format!(
                    "The columns {} name different species. Choose which column to use.",
                    words::listed(names.clone())
                );
                let answer = |name| {
                    (
                        format!("Use “{}”", shortened(name)),
                        edit(file, name, Species),
                    )
                };
                part = part.asking(&text, names.map(answer));
            } else if is_uncertain && is_numeric {
                let text = format!(
                    "Does “{}” hold read counts? The table leaves this unclear ({evidence}).",
                    shortened(name)
                );
                let (reads, other) = if role == Size {
                    (Size, Measure)
                } else {
                    (Sample, role)
                };
                part = ask_if_counts(part, &text, reads, other);
            }
            self.plan.roles[column] = role;
            parts.push(if self.given[column].is_some() {
                part.chosen(role)
            } else {
                part
            });
        }
        if self.plan.has_counts() {
            parts.extend(self.unmatched_rows(file));
        }
        let (table, naming) = (&self.plan.table, Naming::of(&self.plan.roles));
        if !naming.columns.is_empty() {
            let is_of_features = table.has_feature_ids();
            let sign =
                sheet
                    .is_classified
                    .then_some("a classifier made the file")
                    .or_else(|| naming.sign_of_classifier(table))
                    .or(is_of_features
                        .then_some("the species of ASVs and OTUs are normally predicted"));
            parts.push(self.context.choices.names(file, sign));
        }
        parts
    }

    /// The parts of the rows whose ids are not like those of the sequences.
    fn unmatched_rows(&self, file: &str) -> Vec<Part> {
        let (table, index) = (&self.plan.table, self.context.index);
        let columns = Vec::from_iter(self.plan.columns(Sample).chain(self.plan.columns(Size)));
        let is_unmatched = |row: &Row| !table.is_regular(row.get(table.id), index);
        let unmatched: Vec<u64> = table
            .rows()
            .filter(is_unmatched)
            .map(|row| row.line)
            .collect();
        if unmatched.is_empty() || columns.is_empty() {
            return Vec::new();
        }
        let (sums, mut parts) = (sum_rows(table, &columns, &unmatched), Vec::new());
        for row in table.rows().filter(is_unmatched) {
            let cells = || columns.iter().map(|&column| row.get(column));
            let id = row.get(table.id);
            let guess = match () {
                () if sums.contains(&row.line) => (Sum, "it is the sum of other rows"),
                () if !cells().any(|cell| number(cell).is_some()) => {
                    (Ignore, "it holds text that is not needed")
                }
                () if table.sheet.is_transposed() => {
                    (Measure, "its heading is not the id of a sequence")
                }
                () if !cells()
                    .all(|cell| is_blank(cell) || count(cell, table.sheet.decimal()).is_some()) =>
                {
                    (
                        Measure,
                        "its id matches no sequence, and its values are not whole numbers",
                    )
                }
                () => (Role::Record, "it holds counts, but has no sequence"),
            };
            let name = if id.is_empty() {
                &format!("line {}", row.line)
            } else {
                id
            };
            let mut part = Part::new(file, name, guess, ROW_ROLES)
                .at(Place::Row(row.line))
                .showing(cells());
            if guess.0 == Role::Record && (id.is_empty() || id.to_lowercase().contains("total")) {
                let text = format!(
                    "Does the row “{}” hold read counts? It matches no sequence, but it is not the sum of \
                        the other rows.",
                    shortened(name)
                );
                part = ask_if_counts(part, &text, Role::Record, Sum);
            }
            let part = self.context.choices.settle(part);
            parts.extend(
                (part.role != Role::Record || part.is_chosen || part.question.is_some())
                    .then_some(part),
            );
        }
        parts
    }
}

/// Asks whether a column or a row holds read counts. `yes` and `no` are the roles that the answers give it.
fn ask_if_counts(part: Part, question: &str, yes: Role, no: Role) -> Part {
    let answers = [("Use it as read counts", yes), ("Exclude it", no)];
    let answers = answers.map(|(action, role)| (action.to_owned(), part.edit(role)));
    part.asking(question, answers)
}

/// Finds the column of genomes, by its accessions or its heading. Also says whether each genome has one species.
fn assembly_column(
    table: &Table,
    texts: &[usize],
    naming: Option<&Naming>,
) -> Option<(usize, bool)> {
    const HEADINGS: &str = "assembly assemblyaccession genome genomeid";
    let is_accession = |cell: &str| cell.starts_with("GCA_") || cell.starts_with("GCF_");
    let is_of_genomes =
        |&column: &usize| table.holds(column, is_accession) || is_in(HEADINGS, &table.key(column));
    let column = texts.iter().copied().find(is_of_genomes)?;
    let mut species = FxHashMap::default();
    let mut rows = table.head.iter().filter(|row| !is_blank(row.get(column)));
    let is_sound = rows.all(|row| {
        let name = naming.and_then(|naming| Some(naming.taxonomy(row).lowest()?.to_owned()));
        *species.entry(row.get(column)).or_insert(name.clone()) == name
    });
    Some((column, is_sound))
}

/// Recognises a long-format table, where each row is one id in one sample. Returns the column of samples and the
/// columns that could hold the counts. mothur's group file has no counts, because each row is one read.
fn long_format(table: &Table, texts: &[usize], numbers: &[usize]) -> Option<(usize, Vec<usize>)> {
    let distinct = |columns: &[usize]| {
        let cells = |row| Vec::from_iter(columns.iter().map(|&column| Row::get(row, column)));
        FxHashSet::from_iter(table.head.iter().map(cells)).len()
    };
    let is_headed = |column: &usize| is_in(SAMPLE_IDS, &table.key(*column));
    if table.headings.len() == 2 && numbers.is_empty() {
        let is_groups = table.sheet.name.ends_with(".groups") || texts.iter().any(is_headed);
        return is_groups.then_some((*texts.first()?, Vec::new()));
    }
    let (id, rows) = (table.id, table.head.len());
    let headed = texts
        .iter()
        .chain(numbers)
        .filter(|column| is_headed(column));
    // A table that is sorted by sample may show no id twice in its first rows.
    let is_long = distinct(&[id]) < rows
        || headed
            .clone()
            .any(|&column| distinct(&[column]) == 1 && rows > 1);
    let sample = *headed
        .chain(texts)
        .find(|&&column| is_long && distinct(&[id, column]) == rows)?;
    let varies = |column: usize, with: usize| {
        distinct(&[with]) == rows || distinct(&[with, column]) > distinct(&[with])
    };
    let is_count = |&column: &usize| {
        column != sample
            && varies(column, id)
            && varies(column, sample)
            && distinct(&[column]) > 1
            && table.holds(column, |cell| count(cell, table.sheet.decimal()).is_some())
            && !table.headings[column].is_empty()
    };
    let mut counts: Vec<usize> = numbers.iter().copied().filter(is_count).collect();
    let is_named = |column: &&usize| is_in("abundance count counts reads", &table.key(**column));
    if let Some(&named) = counts.iter().find(is_named) {
        counts = vec![named];
    }
    (!counts.is_empty()).then_some((sample, counts))
}
