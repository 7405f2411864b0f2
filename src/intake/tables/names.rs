//! Finds the columns of a table that hold names.

use super::{
    layout::{Table, key},
    sheet::Row,
};
use crate::{
    Arrange, Rank,
    input::{
        Taxonomy,
        lineage::Fields,
        names::{are_names, is_in},
    },
    settings::Role,
};

/// Headings of a column of names or lineages.
const NAMES: &str = "classification consensuslineage lineage organism organismname \
    scientificname speciesname taxon taxonomy";

/// Parts of the headings that classifiers and searches write.
const SCORES: [&str; 6] = [
    "confidence",
    "boot",
    "probability",
    "pident",
    "evalue",
    "bitscore",
];

/// Parts of the heading of names that are guessed.
const GUESSED: [&str; 5] = ["predict", "blast", "besthit", "tophit", "classifier"];

/// One way to read names: a column of names, the columns of a lineage, or a column for each rank.
#[derive(Clone, Debug, Default)]
pub(super) struct Naming {
    pub columns: Vec<(usize, Role)>,
    pub evidence: &'static str,
    /// How sure it is: 3 by its heading, 2 by its cells, 1 if it stops above the species.
    strength: u8,
}

impl Naming {
    /// The way that these roles of all columns give.
    pub fn of(roles: &[Role]) -> Self {
        let is_name = |it: &(usize, Role)| it.1 == Role::Lineage || it.1.rank().is_some();
        let columns = roles.iter().copied().enumerate().filter(is_name).collect();
        Self {
            columns,
            ..Self::default()
        }
    }

    /// The names of a row.
    pub fn taxonomy(&self, row: &Row) -> Taxonomy {
        let lineage =
            (self.columns.iter().filter(|it| it.1 == Role::Lineage)).map(|it| row.get(it.0));
        let lineage = lineage.collect::<Vec<_>>().join(";");
        let mut fields = Fields::default();
        for &(column, role) in &self.columns {
            let cell = row.get(column);
            let name = if cell.get(1..3) == Some("__") && !cell.contains(';') {
                &cell[3..]
            } else {
                cell
            };
            role.rank()
                .inspect(|&rank| fields[rank as usize] = Some(name));
        }
        // An empty cell in a user's table leaves the genus to the species' name.
        fields[Rank::Genus as usize].take_if(|genus| genus.is_empty());
        let mut taxonomy = match fields {
            [None, None, None, None, None, None, Some(name)] => Taxonomy::of_label(name),
            _ => Taxonomy::of_fields(fields),
        };
        if !lineage.is_empty() {
            taxonomy.complete(Taxonomy::of_label(&lineage));
        }
        taxonomy
    }

    /// The column that stands for it: that of the lowest rank, or the first of a lineage.
    pub fn column(&self) -> usize {
        let lowest = self.columns.iter().rev().max_by_key(|it| it.1.rank());
        lowest.map_or(0, |it| it.0)
    }

    /// Why its names are a classifier's, if the table shows that.
    pub fn sign_of_classifier(&self, table: &Table) -> Option<&'static str> {
        let has = |column, parts: &[&str]| parts.iter().any(|it| table.key(column).contains(it));
        let is_marked = |cell: &str| Taxonomy::of_lineage(cell).is_some_and(|it| it.predicted);
        let marked = (table.head.iter())
            .filter(|row| self.taxonomy(row).predicted || row.cells.iter().any(is_marked));
        if table
            .columns()
            .any(|it| has(it, &SCORES) || table.key(it) == "consensus")
        {
            Some("a column of scores")
        } else if has(self.column(), &GUESSED) {
            Some("the heading of the names")
        } else {
            (4 * marked.count() > table.head.len()).then_some("the form of the lineages")
        }
    }
}

/// Every way to read the names of a table. `texts` are its columns of text, other than its ids.
pub(super) fn namings(table: &Table, texts: &[usize], is_16s: bool) -> Vec<Naming> {
    let rank_of = |column: usize| {
        let heading = table.key(column);
        let rank: Rank = heading
            .strip_prefix("tax")
            .unwrap_or(&heading)
            .parse()
            .ok()?;
        // Species may be numbered, but a class in numbers is a school's.
        let is_numbered = || {
            let has_others = table
                .columns()
                .any(|it| it != table.id && it != column && !texts.contains(&it));
            let is_sample = table.values(column).any(|it| it == "0") || table.has_feature_ids();
            column != table.id && !(has_others && is_sample)
        };
        (texts.contains(&column) || (rank == Rank::Species && is_numbered()))
            .then_some((rank, column))
    };
    let mut ranks: Vec<(Rank, usize)> = table.columns().filter_map(rank_of).collect();
    ranks.arrange();
    ranks.dedup_by_key(|(rank, _)| *rank);
    // In a teacher's table, “Class” and “Order” alone are no ranks.
    let has_ranks = ranks.last().is_some_and(|it| it.0 >= Rank::Genus) || ranks.len() > 2;
    let has_domain = ranks.first().is_some_and(|it| it.0 <= Rank::Phylum);
    ranks.retain(|it| has_ranks && (has_domain || it.0 >= Rank::Family));

    let mut all = Vec::from_iter(ranks.last().map(|lowest| {
        Naming {
            columns: ranks
                .iter()
                .map(|&(rank, column)| (column, Role::of_rank(rank)))
                .collect(),
            evidence: "its heading",
            strength: if lowest.0 == Rank::Species { 3 } else { 1 },
        }
    }));
    let mut spilled = 0;
    for &column in texts
        .iter()
        .filter(|column| ranks.iter().all(|it| it.1 != **column))
    {
        let heading = table.key(column);
        // A lineage with the table's own separator in it runs on under no heading.
        let unnamed =
            (column + 1..table.headings.len()).take_while(|&it| table.headings[it].is_empty());
        let run = column..=unnamed.last().unwrap_or(column);
        let joined = |row: &Row| Vec::from_iter(run.clone().map(|it| row.get(it))).join(";");
        let has_lineages = table.holds(column, |it| Taxonomy::of_lineage(it).is_some());
        let lineages = table
            .head
            .iter()
            .filter(|row| Taxonomy::of_lineage(&joined(row)).is_some());
        let (mut columns, mut evidence) = (vec![(column, Role::Species)], "its heading");
        let strength = if column < spilled || heading.contains("host") {
            continue;
        } else if has_lineages {
            (columns, evidence) = (vec![(column, Role::Lineage)], "most are lineages");
            2 + u8::from(is_in(NAMES, &heading))
        } else if run.end() > run.start() && 2 * lineages.count() > table.head.len() {
            spilled = run.end() + 1;
            (columns, evidence) = (
                run.map(|it| (it, Role::Lineage)).collect(),
                "part of a lineage",
            );
            2 + u8::from(is_in(NAMES, &heading))
        } else if is_in(NAMES, &heading) {
            3
        } else if heading.contains("species") && heading != "subspecies" {
            2
        } else if are_names(&Vec::from_iter(table.values(column)), is_16s) {
            evidence = "most are names of species";
            2
        } else {
            continue;
        };
        all.push(Naming {
            columns,
            evidence,
            strength,
        });
    }
    all
}

/// The surest way or, of several that disagree, all of those. Of those that agree it is the one that
/// names most; and of a classifier's, the last, which it has cut at its level of confidence.
pub(super) fn surest(table: &Table, mut all: Vec<Naming>) -> Vec<Naming> {
    let strongest = all.iter().map(|it| it.strength).max();
    all.retain(|it| Some(it.strength) == strongest);
    let read = |naming: &Naming| Vec::from_iter(table.head.iter().map(|row| naming.taxonomy(row)));
    let readings: Vec<Vec<Taxonomy>> = all.iter().map(read).collect();
    let names = |at: &usize| {
        readings[*at]
            .iter()
            .map(|it| it.lineage().count())
            .sum::<usize>()
    };
    let Some(fullest) = (0..all.len()).rev().max_by_key(names) else {
        return all;
    };
    let agrees = |other: &Vec<Taxonomy>| {
        (readings[fullest].iter().zip(other)).all(|(a, b)| a.conflict(b).is_none())
    };
    if 2 * readings[0].iter().filter(|it| it.predicted).count() > table.head.len() {
        all.split_off(all.len() - 1)
    } else if readings.iter().all(agrees) {
        vec![all.swap_remove(fullest)]
    } else {
        all
    }
}

/// The column that the user has asked for, by its heading or by its number from 1.
pub(super) fn asked_column(table: &Table, asked: &str) -> Option<usize> {
    let by_number = || asked.trim().parse::<usize>().ok()?.checked_sub(1);
    let exact = table.columns().find(|&it| table.headings[it] == asked);
    let alike = || table.columns().find(|&it| table.key(it) == key(asked));
    (exact.or_else(alike).or_else(by_number)).filter(|it| table.columns().contains(it))
}
