//! Judges a table's columns, and the rows that match no sequence.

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

const OF_ROWS: &[Role] = &[Role::Record, Sum, Measure, Ignore];

const OF_NUMBERS: &[Role] = &[
    Sample, Size, Measure, Sum, RowNumber, Id, Species, SampleName, Ignore,
];

const OF_TEXTS: &[Role] = &[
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
    rivals: Vec<usize>,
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
            rivals: Vec::new(),
            has_own_assemblies: false,
        }
    }

    /// The profile of each column, over the rows that are surely of records, and their number.
    pub fn profiles(&mut self) -> (Vec<Profile>, usize) {
        let (table, index) = (&mut self.plan.table, self.context.index);
        let mut head = std::mem::take(&mut table.head);
        let is_regular = |row: &Row| table.is_regular(row.get(table.id), index);
        let (mut profiles, mut rows) = (vec![Profile::default(); table.headings.len()], 0);
        for row in table.rows().filter(is_regular) {
            let record = index
                .find(row.get(table.id))
                .map(|it| &self.context.records[it.1[0] as usize]);
            let length = record.map(|it| it.sequence.len() as u64);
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
        let others = || table.columns().filter(|&it| it != table.id);
        let mut texts: Vec<usize> = others()
            .filter(|&it| !profiles[it].is_numeric() && !profiles[it].is_empty())
            .collect();
        let evidence = if table.matches > 0 {
            "they match the sequences"
        } else {
            "the first that could be ids"
        };
        verdicts.insert(table.id, (Id, evidence, false));
        if is_names {
            return verdicts
                .extend(others().map(|it| (it, (Members, "each list has its own id", false))));
        }
        if table.is_count_table() {
            let role = |column| if column == 1 { Sum } else { Sample };
            return verdicts
                .extend(others().map(|it| (it, (role(it), "mothur's count table", false))));
        }
        if let Some(at) = texts.iter().position(|&it| table.holds(it, is_sequence)) {
            verdicts.insert(texts.remove(at), (Sequence, "most are nucleotides", false));
        }

        let mut ways = namings(table, &texts, self.context.is_16s);
        let asked = (self.context.choices)
            .settings
            .column
            .as_deref()
            .and_then(|it| asked_column(table, it))
            .filter(|it| texts.contains(it));
        let is_name = |it: &Option<Role>| matches!(it, Some(Species | Lineage));
        if let Some(column) = self.given.iter().position(is_name).or(asked) {
            ways.retain(|way| way.column() == column);
            verdicts.insert(column, (Species, CHOSEN, false));
        }
        ways.retain(|way| self.given[way.column()] != Some(Ignore));
        let ways = surest(table, ways);
        for way in &ways {
            verdicts.extend(
                way.columns
                    .iter()
                    .map(|&(it, role)| (it, (role, way.evidence, ways.len() > 1))),
            );
        }
        self.rivals = ways.iter().map(Naming::column).collect();
        let has_names = !ways.is_empty() || verdicts.values().any(|it| it.0 == Species);
        texts.retain(|it| !verdicts.contains_key(it));
        if let Some((column, is_sound)) = assembly_column(table, &texts, ways.first()) {
            self.has_own_assemblies = !is_sound && self.given[column].is_none();
            let verdict = match is_sound {
                true => (Assembly, "each has one species", false),
                false => (
                    Ignore,
                    "a value has several species, so each row is its own assembly",
                    false,
                ),
            };
            verdicts.insert(column, verdict);
        }

        let is_numbers = |it: &usize| {
            profiles[*it].is_numeric()
                || (profiles[*it].is_empty() && !table.headings[*it].is_empty() && !has_names)
        };
        let mut numbers: Vec<usize> = others()
            .filter(|it| !verdicts.contains_key(it))
            .filter(is_numbers)
            .collect();
        if self.context.are_isolates {
            return verdicts.extend(
                numbers
                    .iter()
                    .map(|&it| (it, (Measure, "isolates have no read counts", false))),
            );
        }
        if let Some((sample, counts)) = long_format(table, &texts, &numbers) {
            verdicts.insert(
                sample,
                (SampleName, "with the id, it tells the rows apart", false),
            );
            verdicts.extend(numbers.iter().filter(|&&it| it != sample).map(|&it| {
                (
                    it,
                    match counts.contains(&it) {
                        true => (
                            Size,
                            "counts that vary with both the id and the sample",
                            counts.len() > 1 && self.given.iter().all(|it| *it != Some(Size)),
                        ),
                        false => (Measure, "not a count of both the id and the sample", false),
                    },
                )
            }));
            return;
        }
        let has_lineages = ways
            .iter()
            .any(|way| table.head.iter().any(|row| way.taxonomy(row).is_lineage()));
        let is_of_features = is_in(FEATURE_IDS, &table.key(table.id)) || table.has_feature_ids();
        let is_sparse = |&it: &usize| table.values(it).any(|cell| cell == "0" || cell == "0.0");
        // The bootstraps of DADA2's taxonomy are whole numbers, and some are zero.
        for column in numbers.extract_if(.., |it| {
            table.key(*it).starts_with("boot") && table.key(*it)[4..].parse::<crate::Rank>().is_ok()
        }) {
            verdicts.insert(column, (Measure, "a classifier's bootstraps", false));
        }
        let is_of_features = is_of_features
            || (has_lineages && numbers.iter().filter(|it| is_sparse(it)).count() > 1);
        let judge = Numbers {
            table,
            profiles,
            rows: *rows,
            is_of_features,
            has_names: has_names || (!texts.is_empty() && !is_of_features && table.matches == 0),
        };
        verdicts.extend(judge.judge(&numbers, &self.given));
    }

    /// A part for every column and every odd row, with the user's edits.
    pub fn parts(mut self, sheet: &Sheet, profiles: &[Profile]) -> Vec<Part> {
        let (table, file, mut parts) = (&self.plan.table, &sheet.name, Vec::new());
        for (column, name) in self.names.iter().enumerate() {
            let is_numeric = profiles[column].is_numeric() || profiles[column].is_empty();
            let (role, evidence, is_open) = match (self.given[column], self.verdicts.get(&column)) {
                (Some(role), _) => (role, CHOSEN, false),
                (_, Some(&verdict)) => verdict,
                _ if profiles[column].is_empty() && table.headings[column].is_empty() => continue,
                _ => (
                    Ignore,
                    if profiles[column].is_empty() {
                        "empty"
                    } else {
                        "other text"
                    },
                    false,
                ),
            };
            let mut part = Part::new(
                file,
                name,
                (role, evidence),
                if is_numeric { OF_NUMBERS } else { OF_TEXTS },
            )
            .at(Place::Column(column))
            .showing(table.head.iter().map(|row| row.get(column)));
            if is_open && self.rivals.contains(&column) {
                let names = self.rivals.iter().map(|&it| self.names[it].as_str());
                let text = format!(
                    "The columns {} name different species.",
                    words::listed(names.clone())
                );
                part = part.asking(
                    &text,
                    names.map(|it| {
                        (
                            format!("Take the names of “{}”", shortened(it)),
                            edit(file, it, Species),
                        )
                    }),
                );
            } else if is_open && is_numeric {
                let text = format!("“{}” may or may not be reads: {evidence}.", shortened(name));
                let (reads, other) = if role == Size {
                    (Size, Measure)
                } else {
                    (Sample, role)
                };
                let answers = [
                    ("It is reads".to_owned(), part.edit(reads)),
                    ("Leave it out".to_owned(), part.edit(other)),
                ];
                part = part.asking(&text, answers);
            }
            self.plan.roles[column] = role;
            parts.push(if self.given[column].is_some() {
                part.chosen(role)
            } else {
                part
            });
        }
        if self.plan.has_counts() {
            parts.extend(self.odd_rows(file));
        }
        let (table, naming) = (&self.plan.table, Naming::of(&self.plan.roles));
        if !naming.columns.is_empty() {
            let is_of_features = table.has_feature_ids();
            let sign = (sheet.is_classified.then_some("a classifier made the file"))
                .or_else(|| naming.sign_of_classifier(table))
                .or(is_of_features.then_some("nobody knows the species of an ASV"));
            parts.push(self.context.choices.names(file, sign));
        }
        parts
    }

    /// The parts of the rows whose ids are not like those of the sequences.
    fn odd_rows(&self, file: &str) -> Vec<Part> {
        let (table, index) = (&self.plan.table, self.context.index);
        let columns: Vec<usize> = self
            .plan
            .columns(Sample)
            .chain(self.plan.columns(Size))
            .collect();
        let is_odd = |row: &Row| !table.is_regular(row.get(table.id), index);
        let odd: Vec<u64> = table.rows().filter(is_odd).map(|row| row.line).collect();
        if odd.is_empty() || columns.is_empty() {
            return Vec::new();
        }
        let (sums, mut parts) = (sum_rows(table, &columns, &odd), Vec::new());
        for row in table.rows().filter(is_odd) {
            let cells = || columns.iter().map(|&it| row.get(it));
            let id = row.get(table.id);
            let guess = match () {
                () if sums.contains(&row.line) => (Sum, "the sum of other rows"),
                () if !cells().any(|it| number(it).is_some()) => (Ignore, "other text"),
                () if table.sheet.is_turned() => (Measure, "it matches no sequence"),
                () if !cells()
                    .all(|it| is_blank(it) || count(it, table.sheet.decimal()).is_some()) =>
                {
                    (Measure, "it matches no sequence, and is not whole numbers")
                }
                () => (Role::Record, "counts without a sequence"),
            };
            let name = if id.is_empty() {
                &format!("line {}", row.line)
            } else {
                id
            };
            let mut part = Part::new(file, name, guess, OF_ROWS)
                .at(Place::Row(row.line))
                .showing(cells());
            if guess.0 == Role::Record && (id.is_empty() || id.to_lowercase().contains("total")) {
                let text = format!(
                    "The row “{}” matches no sequence, but is not the sum of the others.",
                    shortened(name)
                );
                let answers = [
                    ("It is reads".to_owned(), part.edit(Role::Record)),
                    ("Leave it out".to_owned(), part.edit(Sum)),
                ];
                part = part.asking(&text, answers);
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

/// The column of genomes, by its accessions or its heading, and whether each value has one species.
fn assembly_column(
    table: &Table,
    texts: &[usize],
    naming: Option<&Naming>,
) -> Option<(usize, bool)> {
    let is_of_genomes = |&column: &usize| {
        table.holds(column, |it| {
            it.starts_with("GCA_") || it.starts_with("GCF_")
        }) || is_in(
            "assembly assemblyaccession genome genomeid",
            &table.key(column),
        )
    };
    let column = texts.iter().copied().find(is_of_genomes)?;
    let mut species = FxHashMap::default();
    let mut rows = table.head.iter().filter(|row| !is_blank(row.get(column)));
    let is_sound = rows.all(|row| {
        let name = naming.and_then(|it| Some(it.taxonomy(row).lowest()?.to_owned()));
        *species.entry(row.get(column)).or_insert(name.clone()) == name
    });
    Some((column, is_sound))
}

/// If a row is of one id in one sample, the column of samples, and those that could be its reads.
/// mothur's group file has none of those: each of its rows is one read.
fn long_format(table: &Table, texts: &[usize], numbers: &[usize]) -> Option<(usize, Vec<usize>)> {
    let distinct = |columns: &[usize]| {
        let cells = |row| Vec::from_iter(columns.iter().map(|&it| Row::get(row, it)));
        FxHashSet::from_iter(table.head.iter().map(cells)).len()
    };
    let is_headed = |column: &usize| is_in(SAMPLE_IDS, &table.key(*column));
    if table.headings.len() == 2 && numbers.is_empty() {
        let is_groups = table.sheet.name.ends_with(".groups") || texts.iter().any(is_headed);
        return texts
            .first()
            .filter(|_| is_groups)
            .map(|&it| (it, Vec::new()));
    }
    let (id, rows) = (table.id, table.head.len());
    let headed = texts.iter().chain(numbers).filter(|it| is_headed(it));
    // A table that is sorted by sample may show no id twice in its first rows.
    let is_long =
        distinct(&[id]) < rows || headed.clone().any(|&it| distinct(&[it]) == 1 && rows > 1);
    let sample = *headed
        .chain(texts)
        .find(|&&it| is_long && distinct(&[id, it]) == rows)?;
    let varies = |column: usize, with: usize| {
        distinct(&[with]) == rows || distinct(&[with, column]) > distinct(&[with])
    };
    let is_count = |&column: &usize| {
        column != sample
            && varies(column, id)
            && varies(column, sample)
            && distinct(&[column]) > 1
            && table.holds(column, |it| count(it, table.sheet.decimal()).is_some())
            && !table.headings[column].is_empty()
    };
    let mut counts: Vec<usize> = numbers.iter().copied().filter(is_count).collect();
    if let Some(&named) = counts
        .iter()
        .find(|&&it| is_in("abundance count counts reads", &table.key(it)))
    {
        counts = vec![named];
    }
    (!counts.is_empty()).then_some((sample, counts))
}
