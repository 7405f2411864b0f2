//! The columns of a table that hold labels.

use super::{
    counts::number,
    sheet::Row,
    table::{LABELS, Table, is_label, key},
};
use crate::{
    Rank,
    input::{
        Candidate, Choice, Setting, Taxonomy,
        labels::is_feature_id,
        lineage::Fields,
        names::{Name, Place, is_in},
        sequences::is_sequence,
    },
    words::shortened,
};

/// How many columns are offered to pick from.
const MAX_CANDIDATES: usize = 24;
/// Parts of the headings that classifiers and searches write.
const GUESSES: [&str; 3] = ["confidence", "bootstrap", "probability"];
/// Parts of the heading of labels that are guessed.
const GUESSED: [&str; 5] = ["predict", "blast", "besthit", "tophit", "classifier"];

/// One way to read labels: a column of names or lineages, or a column for each rank.
#[derive(Clone, Debug)]
pub(super) enum Labelling {
    Column(usize),
    Ranks(Vec<(Rank, usize)>),
}

impl Labelling {
    /// The labels of a row.
    pub fn taxonomy(&self, row: &Row) -> Taxonomy {
        match self {
            Self::Column(column) => Taxonomy::of_label(row.get(*column)),
            Self::Ranks(ranks) => {
                let mut fields = Fields::default();
                for &(rank, column) in ranks {
                    let cell = row.get(column);
                    let is_prefixed = cell.get(1..3) == Some("__");
                    fields[rank as usize] = Some(if is_prefixed { &cell[3..] } else { cell });
                }
                // An empty cell in a user's table leaves the genus to the species' name.
                fields[Rank::Genus as usize].take_if(|genus| genus.is_empty());
                Taxonomy::of_fields(fields)
            }
        }
    }

    fn columns(&self) -> Vec<usize> {
        match self {
            Self::Column(column) => vec![*column],
            Self::Ranks(ranks) => ranks.iter().map(|&(_, column)| column).collect(),
        }
    }

    /// The column by which the user picks it: that of the lowest rank.
    fn column(&self) -> usize {
        self.columns().pop().unwrap_or(0)
    }

    /// How sure it is to be the labels: by its heading, by its cells, or not at all.
    fn strength(&self, table: &Table) -> u8 {
        let heading = table.key(self.column());
        let is_declared = |cell: &str| Name::of(cell, Place::Declared).is_latin();
        match self {
            Self::Ranks(ranks) if ranks.iter().any(|it| it.0 == Rank::Species) => 3,
            Self::Ranks(_) => 1,
            Self::Column(_) if heading.contains("host") => 0,
            Self::Column(_) if is_in(LABELS, &heading) => 3,
            Self::Column(_) if heading.contains("species") && heading != "subspecies" => 2,
            Self::Column(column) if table.holds(*column, is_label) => 2,
            Self::Column(column) => u8::from(table.holds(*column, is_declared)),
        }
    }

    fn candidate(&self, table: &Table) -> Candidate {
        let (column, columns) = (self.column(), self.columns());
        let heading = &table.headings[column];
        let is_unique = table.headings.iter().filter(|it| *it == heading).count() == 1;
        let number = (column + 1).to_string();
        let title = match &columns[..] {
            [_] if heading.is_empty() => format!("Column {number}"),
            [first, _, ..] => format!("{} to {heading}", table.headings[*first]),
            _ => shortened(heading),
        };
        let is_plain = is_unique && !key(heading).is_empty() && self::number(heading).is_none();
        let mut readings = table.head.iter().map(|row| {
            let cells: Vec<&str> = columns.iter().map(|&column| row.get(column)).collect();
            (
                cells[cells.len().saturating_sub(2)..].join(" "),
                self.taxonomy(row),
            )
        });
        Candidate::new(
            if is_plain { heading.clone() } else { number },
            title,
            &mut readings,
        )
    }
}

/// The ways to read a table's labels, and the one to use.
#[derive(Debug)]
pub(super) struct Labellings {
    all: Vec<Labelling>,
    chosen: Option<usize>,
    /// Whether the user's choice of column is one of this table.
    pub is_asked: bool,
    /// Whether any column looks like labels.
    pub is_labelled: bool,
}

impl Labellings {
    /// `asked` is the user's choice: a heading, or a number from 1.
    pub fn new(table: &Table, asked: Option<&str>) -> Self {
        let mut ranks: Vec<(Rank, usize)> = (table.columns())
            .filter_map(|column| {
                let heading = table.key(column);
                Some((
                    heading
                        .strip_prefix("tax")
                        .unwrap_or(&heading)
                        .parse()
                        .ok()?,
                    column,
                ))
            })
            .filter(|&(_, column)| !table.holds(column, |cell| number(cell).is_some()))
            .collect();
        ranks.sort_unstable();
        ranks.dedup_by_key(|(rank, _)| *rank);
        // In a teacher's table, “Class” and “Order” alone are no ranks.
        let has_ranks = ranks.last().is_some_and(|it| it.0 >= Rank::Genus) || ranks.len() > 2;
        ranks.retain(|_| has_ranks);
        if ranks.first().is_some_and(|it| it.0 > Rank::Phylum) {
            ranks.retain(|it| it.0 >= Rank::Family);
        }
        let is_text = |cell: &str| number(cell).is_none() && !is_sequence(cell);
        let mut all: Vec<Labelling> = (table.columns())
            .filter(|&column| column != table.id && table.holds(column, is_text))
            .filter(|column| ranks.iter().all(|(_, ranked)| ranked != column))
            .map(Labelling::Column)
            .take(MAX_CANDIDATES)
            .collect();
        match ranks[..] {
            [] => {}
            [(Rank::Species, column)] if table.holds(column, |it| it.contains(';')) => {
                all.insert(0, Labelling::Column(column));
            }
            _ => all.insert(0, Labelling::Ranks(ranks)),
        }

        let asked = asked.and_then(|asked| {
            let is_heading = |&column: &usize| table.headings[column] == asked;
            let is_alike = |&column: &usize| table.key(column) == key(asked);
            let by_number = || asked.trim().parse::<usize>().ok()?.checked_sub(1);
            let by_heading = table.columns().find(is_heading);
            (by_heading
                .or_else(|| table.columns().find(is_alike))
                .or_else(by_number))
            .filter(|column| table.columns().contains(column) && !all.is_empty())
        });
        let strengths: Vec<u8> = all.iter().map(|it| it.strength(table)).collect();
        let strongest = strengths.iter().copied().max().unwrap_or(0);
        let chosen = match asked {
            Some(column) => (all.iter().position(|it| it.column() == column)).or_else(|| {
                all.push(Labelling::Column(column));
                Some(all.len() - 1)
            }),
            None if strongest == 0 => None,
            None => {
                let best: Vec<usize> = (0..all.len())
                    .filter(|&at| strengths[at] == strongest)
                    .collect();
                agreed(table, &all, &best)
            }
        };
        Self {
            is_labelled: strongest > 0 || asked.is_some(),
            is_asked: asked.is_some(),
            all,
            chosen,
        }
    }

    /// The way in use.
    pub fn chosen(&self) -> Option<&Labelling> {
        self.chosen.map(|at| &self.all[at])
    }

    /// What the user can pick from, if anything.
    pub fn choice(&self, table: &Table) -> Option<Choice> {
        (!self.all.is_empty()).then(|| Choice {
            file: table.sheet.name.clone(),
            setting: Setting::Column,
            candidates: self.all.iter().map(|it| it.candidate(table)).collect(),
            chosen: self.chosen,
        })
    }

    /// Whether the table's labels are a classifier's.
    pub fn is_predicted(&self, table: &Table) -> bool {
        let Some(chosen) = self.chosen() else {
            return false;
        };
        let has = |column, parts: &[&str]| parts.iter().any(|it| table.key(column).contains(it));
        let is_survey = table.holds(table.id, |id| is_feature_id(id) || is_sequence(id));
        let has_lineages = (table.head.iter()).any(|row| chosen.taxonomy(row).is_lineage());
        let is_scored = |column| {
            has(column, &GUESSES)
                || table.key(column).starts_with("boot")
                || table.key(column) == "consensus"
        };
        table.columns().any(is_scored)
            || has(chosen.column(), &GUESSED)
            || table.holds(table.id, is_sequence)
            || (is_survey && has_lineages)
            || has_bootstraps(table, &self.all)
    }
}

fn has_bootstraps(table: &Table, all: &[Labelling]) -> bool {
    (all.iter()).any(|it| table.head.iter().any(|row| it.taxonomy(row).predicted))
}

/// Of equally likely ways, the one that names most, unless they disagree. A classifier's last
/// column is the one that it has cut at its level of confidence.
fn agreed(table: &Table, all: &[Labelling], best: &[usize]) -> Option<usize> {
    let read = |&at: &usize| -> Vec<Taxonomy> {
        table.head.iter().map(|row| all[at].taxonomy(row)).collect()
    };
    let readings: Vec<Vec<Taxonomy>> = best.iter().map(read).collect();
    if readings[0].iter().any(|taxonomy| taxonomy.predicted) {
        return best.last().copied();
    }
    let names =
        |reading: &[Taxonomy]| -> usize { reading.iter().map(|it| it.lineage().count()).sum() };
    let (&fullest, most) = (best.iter().zip(&readings).rev()).max_by_key(|(_, it)| names(it))?;
    let agrees =
        |other: &Vec<Taxonomy>| most.iter().zip(other).all(|(a, b)| a.conflict(b).is_none());
    readings.iter().all(agrees).then_some(fullest)
}
