//! Aligns two sequences and describes their differences.
//!
//! Start with [`Comparison`]. `judged.rs` adds the probability that the two are the same species.

#[cfg(feature = "cli")]
mod command;
mod figure;
mod judged;
mod pasted;

#[cfg(feature = "cli")]
pub use command::CompareCommand;
pub use figure::{alignment, arithmetic};
pub use judged::{JudgePair, Judged};

use crate::{
    align::{Alignment, Column, Tally, align},
    fasta,
    prepare::Placement,
    results::prelude::*,
    sequence::Sequence,
    settings::{Definition, Region},
    span::Coverage,
    words::counted,
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Side {
    pub id: String,
    /// Its [marked name](Member::marked_name).
    pub name: Option<String>,
    pub is_predicted: bool,
    pub sequence: Sequence,
    /// Whether the input had the reverse complement of `sequence`.
    pub is_reversed: bool,
    /// Whether the sequence was assembled from Sanger reads.
    pub is_traced: bool,
}

impl Side {
    pub fn new(dataset: &Dataset, member: &Member) -> Self {
        let status = dataset.statuses.get(member.record as usize);
        Self {
            id: member.id.clone(),
            name: member.marked_name(),
            is_predicted: member.taxonomy.predicted,
            sequence: dataset.sequences[member.sequence as usize].clone(),
            is_reversed: status.is_some_and(|status| status.is_reversed),
            is_traced: member.is_traced,
        }
    }
}

/// Two sequences and an alignment of them.
///
/// ```
/// use otulab::{results::Comparison, settings::{Definition, Region}};
/// let pair = Comparison::of_texts(["TTGATTACAGGC", "gattg caggc"], &Region::Whole)?;
/// assert_eq!(pair.tally().identity(Definition::Overlap).percent(), 90.0);
/// # Ok::<(), otulab::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Comparison {
    pub sides: [Side; 2],
    pub alignment: Alignment,
    /// The part of the gene that both cover.
    pub coverage: Coverage,
    /// Whether the sequences overlap enough for their identity to be meaningful. Two different parts of the
    /// gene do not, although about 40% of their bases match at random.
    pub is_comparable: bool,
}

impl Comparison {
    pub const CAVEAT: &str = "16S can suggest that two organisms are different species, but cannot \
        prove that they are the same species. Proof needs their genomes, with an average nucleotide \
        identity (ANI) of about 95% or more.";

    /// Aligns the two sequences optimally.
    pub fn new(sides: [Side; 2]) -> Self {
        let alignment = align(&sides[0].sequence, &sides[1].sequence);
        Self::aligned(sides, alignment)
    }

    /// Uses an alignment that was made elsewhere, such as by NAST.
    pub fn aligned(sides: [Side; 2], alignment: Alignment) -> Self {
        let paired = alignment.columns().filter_map(|(_, a, b)| b.and(a));
        let shared = paired.fold(None, |range, at| {
            Some((range.map_or(at, |(from, _)| from), at))
        });
        let placement =
            shared.and_then(|(from, to)| Placement::of(&sides[0].sequence.bases()[from..=to]));
        let [a, b] = sides
            .each_ref()
            .map(|side| Some(Placement::of(side.sequence.bases())?.span()));
        let spans = a.zip(b);
        Self {
            coverage: placement
                .filter(|_| spans.is_some())
                .map_or(Coverage::Not16S, |placement| placement.span().into()),
            is_comparable: alignment.tally().is_comparable()
                && spans.is_none_or(|(a, b)| a.is_comparable(b)),
            sides,
            alignment,
        }
    }

    /// Compares the two records that [`Dataset::select_pair`] finds.
    pub fn of_records(dataset: &Dataset, names: [&str; 2]) -> Result<Self> {
        dataset.check_sequences()?;
        let members = dataset.select_pair(names)?;
        Ok(Self::new(members.map(|member| Side::new(dataset, member))))
    }

    /// Compares the only two records of a dataset, in the order of the input.
    pub fn of_both(dataset: &Dataset) -> Result<Self> {
        dataset.check_sequences()?;
        match (&dataset.members[..], &dataset.statuses[..]) {
            ([a, b], [_, _]) => {
                let members = if a.record < b.record { [a, b] } else { [b, a] };
                Ok(Self::new(members.map(|member| Side::new(dataset, member))))
            }
            (_, [a, b]) => {
                let (which, status) = match a.excluded {
                    Some(_) => ("first", a),
                    None => ("second", b),
                };
                Err(Error::unsuitable(format!(
                    "The {which} sequence was {status:#}."
                )))
            }
            (_, all) => Err(not_two(all.len())),
        }
    }

    /// Writes the two rows of the alignment as FASTA.
    pub fn write_fasta(&self, out: &mut dyn std::io::Write) -> std::io::Result<()> {
        self.sides.iter().enumerate().try_for_each(|(row, side)| {
            let bases: String = self
                .bases()
                .map(|(_, bases)| char::from(bases[row]))
                .collect();
            fasta::write(out, &side.id, &[], &bases)
        })
    }

    pub fn tally(&self) -> Tally {
        self.alignment.tally()
    }

    /// Each column with its two bases, where `-` is a gap.
    pub fn bases(&self) -> impl Iterator<Item = (Column, [u8; 2])> + '_ {
        let base = |side: usize, at: Option<usize>| {
            at.map_or(b'-', |at| self.sides[side].sequence.bases()[at])
        };
        self.alignment
            .columns()
            .map(move |(column, a, b)| (column, [base(0, a), base(1, b)]))
    }

    /// A table with one row. Under the `overlap` definition, a pair that barely overlaps has no identity.
    pub fn table(&self, definition: Definition, judged: &Judged) -> Table {
        let identity = Some(self.tally().identity(definition))
            .filter(|_| self.is_comparable || definition != Definition::Overlap);
        let [[names1, identity1], [names2, identity2]] = judged.namings.each_ref().map(|naming| {
            [
                naming.identity.map(|_| naming.nearest().join("; ")).into(),
                naming.identity.into(),
            ]
        });
        let explained = judged.explained.as_ref();
        let columns = [
            "id1",
            "id2",
            "differences",
            "length",
            "identity",
            "probability_low",
            "probability_high",
            "nearest1",
            "nearest1_identity",
            "nearest2",
            "nearest2_identity",
            "probability",
            "reason",
        ];
        let row = [
            self.sides[0].id.as_str().into(),
            self.sides[1].id.as_str().into(),
            identity.map(Identity::differences).into(),
            identity.map(Identity::columns).into(),
            identity.into(),
            Cell::score(explained.map(|explained| explained.probability.range[0])),
            Cell::score(explained.map(|explained| explained.probability.range[1])),
            names1,
            identity1,
            names2,
            identity2,
            Cell::score(explained.map(|explained| explained.probability.value)),
            explained
                .map(|explained| Cell::Prose(explained.reason.clone()))
                .into(),
        ];
        Table::new(columns, [row])
    }

    /// The identity under each of our definitions, and under CD-HIT's, which divides the matches by the
    /// shorter length.
    pub fn identities(&self) -> [(&'static str, Identity); 4] {
        let tally = self.tally();
        let [overlap, columns, one_gap] =
            Definition::ALL.map(|definition| (definition.name(), tally.identity(definition)));
        let cd_hit = ("cd-hit", Identity::new(tally.matches, tally.shorter()));
        [overlap, columns, one_gap, cd_hit]
    }

    pub fn definitions(&self) -> Table {
        let rows = self.identities().map(|(name, identity)| {
            [
                name.into(),
                identity.matches().into(),
                identity.columns().into(),
                identity.into(),
            ]
        });
        Table::new(["definition", "matches", "columns", "identity"], rows)
    }

    /// A row for each column that is not a match. Columns and positions count from 1.
    pub fn differences(&self) -> Table {
        let columns = (1_usize..).zip(self.alignment.columns().zip(self.bases()));
        let rows = columns.filter_map(|(number, ((column, a, b), (_, bases)))| {
            let base = |side: usize, at: Option<usize>| {
                at.map(|_| char::from(bases[side]).to_string()).into()
            };
            Some([
                number.into(),
                a.map(|at| at + 1).into(),
                b.map(|at| at + 1).into(),
                base(0, a),
                base(1, b),
                Self::kind(column)?.into(),
            ])
        });
        let columns = [
            "column",
            "position1",
            "position2",
            "letter1",
            "letter2",
            "kind",
        ];
        Table::new(columns, rows)
    }

    /// What to call a column, unless it is a match.
    pub fn kind(column: Column) -> Option<&'static str> {
        Some(match column {
            Column::Match => return None,
            Column::Transition => "transition",
            Column::Transversion => "transversion",
            Column::Ambiguous => "ambiguity code",
            Column::OnlyA | Column::OnlyB => "gap",
            Column::OverhangA | Column::OverhangB => "overhang",
        })
    }
}

pub(crate) fn not_two(count: usize) -> Error {
    Error::unsuitable(format!(
        "A comparison needs exactly two sequences, but the input has {}.",
        counted(count, "sequence")
    ))
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Compare {
    /// Two records, by id or name. The default first record is the most abundant one that has a close
    /// neighbour of another species. The default second record is that neighbour.
    Records([Option<String>; 2]),
    /// Two pasted texts, cut to a region.
    Texts([String; 2], Region),
}

impl Query for Compare {
    type Answer = Comparison;

    fn answer(&self, pipeline: &Pipeline) -> Result<Comparison> {
        let [a, b] = match self {
            Self::Records(names) => names.each_ref().map(Option::as_deref),
            Self::Texts([a, b], region) => return Comparison::of_texts([a, b], region),
        };
        let analysis = pipeline.analysis()?;
        let dataset = analysis.dataset();
        let first = match (a, b) {
            (Some(a), Some(b)) => return Comparison::of_records(dataset, [a, b]),
            (Some(a), None) => dataset.select(a)?[0],
            (None, _) => {
                let taken = b.map(|b| dataset.select(b)).transpose()?;
                let is_free = |member: &&Member| !matches!(taken.as_deref(), Some([only]) if only.id == member.id);
                (0..dataset.sequences.len() as u32)
                    .map(|sequence| dataset.representative(sequence))
                    .filter(is_free)
                    .find(|member| analysis.nearest_other_species(member).is_some())
                    .or_else(|| dataset.members.iter().find(is_free))
                    .ok_or_else(|| not_two(1))?
            }
        };
        let relative = || {
            let any = || dataset.members.iter().find(|other| other.id != first.id);
            let other = analysis.nearest_other_species(first).or_else(any)?;
            Some(other.id.as_str())
        };
        let second = b.or_else(relative).ok_or_else(|| not_two(1))?;
        Comparison::of_records(dataset, [&first.id, second])
    }
}
