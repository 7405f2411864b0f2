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

/// Words in the headings of the scores that classifiers and searches write.
const SCORES: [&str; 6] = [
    "confidence",
    "boot",
    "probability",
    "pident",
    "evalue",
    "bitscore",
];

/// Words in a heading that show that its names are predicted.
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
    /// Collects the columns that hold names, given the role of every column.
    pub fn of(roles: &[Role]) -> Self {
        let is_name = |&(_, role): &(usize, Role)| role == Role::Lineage || role.rank().is_some();
        let columns = roles.iter().copied().enumerate().filter(is_name).collect();
        Self {
            columns,
            ..Self::default()
        }
    }

    /// The names of a row.
    pub fn taxonomy(&self, row: &Row) -> Taxonomy {
        let is_lineage = |(_, role): &&(usize, Role)| *role == Role::Lineage;
        let columns = self.columns.iter().filter(is_lineage);
        let lineage = Vec::from_iter(columns.map(|&(column, _)| row.get(column))).join(";");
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
        // If the genus cell is empty, the genus is taken from the species name.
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

    /// The main column, which is the column of the lowest rank or the first column of a lineage.
    pub fn column(&self) -> usize {
        let lowest = self
            .columns
            .iter()
            .rev()
            .max_by_key(|(_, role)| role.rank());
        lowest.map_or(0, |&(column, _)| column)
    }

    /// The evidence that the names are a classifier's predictions, if the table has any.
    pub fn sign_of_classifier(&self, table: &Table) -> Option<&'static str> {
        let has =
            |column, parts: &[&str]| parts.iter().any(|part| table.key(column).contains(part));
        let is_marked =
            |cell: &str| Taxonomy::of_lineage(cell).is_some_and(|names| names.predicted);
        let marked = table
            .head
            .iter()
            .filter(|row| self.taxonomy(row).predicted || row.cells.iter().any(is_marked));
        let is_score = |column| has(column, &SCORES) || table.key(column) == "consensus";
        if table.columns().any(is_score) {
            Some("the table has a column of classifier scores")
        } else if has(self.column(), &GUESSED) {
            Some("the heading of the names suggests a classifier")
        } else {
            (4 * marked.count() > table.head.len())
                .then_some("the lineages are formatted as a classifier writes them")
        }
    }
}

/// Every way to read the names of a table. `texts` are its columns of text, other than its ids.
pub(super) fn namings(table: &Table, texts: &[usize], is_16s: bool) -> Vec<Naming> {
    let rank_of = |column: usize| {
        let heading = table.key(column);
        let word = heading.strip_prefix("tax").unwrap_or(&heading);
        let rank: Rank = word.parse().ok()?;
        // Species may be numbered, but a “Class” column of numbers is a school class.
        let is_numbered = || {
            let has_others = table
                .columns()
                .any(|other| other != table.id && other != column && !texts.contains(&other));
            let is_sample = table.values(column).any(|cell| cell == "0") || table.has_feature_ids();
            column != table.id && !(has_others && is_sample)
        };
        (texts.contains(&column) || (rank == Rank::Species && is_numbered()))
            .then_some((rank, column))
    };
    let mut ranks: Vec<(Rank, usize)> = table.columns().filter_map(rank_of).collect();
    ranks.arrange();
    ranks.dedup_by_key(|(rank, _)| *rank);
    // In a teacher's table, “Class” and “Order” alone are not taxonomic ranks.
    let has_ranks = ranks.last().is_some_and(|&(rank, _)| rank >= Rank::Genus) || ranks.len() > 2;
    let has_domain = ranks.first().is_some_and(|&(rank, _)| rank <= Rank::Phylum);
    ranks.retain(|&(rank, _)| has_ranks && (has_domain || rank >= Rank::Family));

    // Beside 16S genes, a species that is not a known bacterium or archaeon may be the host.
    let names_hosts = |column: usize| {
        let cells = Vec::from_iter(table.values(column));
        is_16s && are_names(&cells, false) && !are_names(&cells, true)
    };
    let with_role = |&(rank, column): &(Rank, usize)| (column, Role::of_rank(rank));
    let mut all = Vec::from_iter(ranks.last().map(|lowest| Naming {
        columns: ranks.iter().map(with_role).collect(),
        evidence: "its heading says so",
        strength: match lowest.0 {
            Rank::Species if names_hosts(lowest.1) => 2,
            Rank::Species => 3,
            _ => 1,
        },
    }));
    let mut spilled = 0;
    let has_no_rank = |column: &&usize| ranks.iter().all(|(_, ranked)| ranked != *column);
    for &column in texts.iter().filter(has_no_rank) {
        let heading = table.key(column);
        // A lineage that contains the table's own separator spills into further columns, which have no headings.
        let unnamed =
            (column + 1..table.headings.len()).take_while(|&next| table.headings[next].is_empty());
        let run = column..=unnamed.last().unwrap_or(column);
        let joined =
            |row: &Row| Vec::from_iter(run.clone().map(|column| row.get(column))).join(";");
        let has_lineages = table.holds(column, |cell| Taxonomy::of_lineage(cell).is_some());
        let lineages = table.head.iter().filter(|row| {
            !row.get(column).is_empty() && Taxonomy::of_lineage(&joined(row)).is_some()
        });
        let (mut columns, mut evidence) = (vec![(column, Role::Species)], "its heading says so");
        let strength = if column < spilled || heading.contains("host") {
            continue;
        } else if has_lineages {
            (columns, evidence) = (
                vec![(column, Role::Lineage)],
                "most of its values are lineages",
            );
            2 + u8::from(is_in(NAMES, &heading))
        } else if run.end() > run.start() && 2 * lineages.count() > table.head.len() {
            spilled = run.end() + 1;
            columns = run.map(|column| (column, Role::Lineage)).collect();
            evidence = "it continues a lineage";
            2 + u8::from(is_in(NAMES, &heading))
        } else if is_in(NAMES, &heading) {
            3
        } else if heading.contains("species") && heading != "subspecies" {
            2
        } else if are_names(&Vec::from_iter(table.values(column)), is_16s) {
            evidence = "most of its values are species names";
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

/// Picks the surest way to read the names. If several are equally sure and agree, it picks the fullest. If they
/// disagree, it returns them all, and the user must choose. For a classifier's table it picks the last, because
/// that is the lineage that the classifier has cut at its confidence level.
pub(super) fn surest(table: &Table, mut all: Vec<Naming>) -> Vec<Naming> {
    let strongest = all.iter().map(|naming| naming.strength).max();
    all.retain(|naming| Some(naming.strength) == strongest);
    let read = |naming: &Naming| Vec::from_iter(table.head.iter().map(|row| naming.taxonomy(row)));
    let readings: Vec<Vec<Taxonomy>> = all.iter().map(read).collect();
    let ranks_named = |taxonomy: &Taxonomy| taxonomy.lineage().count();
    let names = |at: &usize| readings[*at].iter().map(ranks_named).sum::<usize>();
    let Some(fullest) = (0..all.len()).rev().max_by_key(names) else {
        return all;
    };
    let agrees = |other: &Vec<Taxonomy>| {
        readings[fullest]
            .iter()
            .zip(other)
            .all(|(a, b)| a.conflict(b).is_none())
    };
    if 2 * readings[0].iter().filter(|names| names.predicted).count() > table.head.len() {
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
    let exact = table
        .columns()
        .find(|&column| table.headings[column] == asked);
    let alike = || {
        table
            .columns()
            .find(|&column| table.key(column) == key(asked))
    };
    exact
        .or_else(alike)
        .or_else(by_number)
        .filter(|column| table.columns().contains(column))
}
