//! The names of a record at each rank.

use std::{fmt, sync::Arc};

use serde::{Deserialize, Serialize};

use super::header_fields::field;
use crate::Rank;

/// Why a record has no label that counts as the truth.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Unlabelled {
    /// The files give no name at this rank.
    Unnamed(Rank),
    /// This text is in the place of a species, but is not a species, such as “uncultured bacterium”.
    Placeholder(String),
    /// This label is not of the form `Genus epithet`, although most labels in the data are.
    Informal(String),
    /// This name does not fit its lineage, as when it is the name of the host.
    Contradiction(String),
    /// A chloroplast or a mitochondrion.
    Organelle,
    /// The taxonomy table has no row for it.
    NotInTable,
    /// A classifier predicted the name.
    Predicted,
}

impl fmt::Display for Unlabelled {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unnamed(rank) => write!(formatter, "no {rank} is given"),
            Self::Placeholder(text) => write!(formatter, "“{text}” is not a species"),
            Self::Informal(text) => write!(formatter, "“{text}” is not a genus and an epithet"),
            Self::Contradiction(text) => write!(formatter, "“{text}” does not fit its lineage"),
            Self::Organelle => formatter.write_str("an organelle is not a species"),
            Self::NotInTable => formatter.write_str("its id is not in the taxonomy table"),
            Self::Predicted => formatter.write_str("its name is predicted, not known"),
        }
    }
}

/// A record's names, without any placeholders. A species is written `Genus epithet`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Taxonomy {
    names: [Option<Arc<str>>; 7],
    /// Whether the names are a classifier's predictions.
    pub predicted: bool,
    /// Why there is no species. `None` if there is a species, or if the files simply give no name.
    pub(crate) gap: Option<Unlabelled>,
    /// Whether the organism's name mentions a chloroplast or a mitochondrion.
    pub(crate) is_of_organelle: bool,
}

impl Taxonomy {
    /// The name at a rank, known or predicted.
    pub fn name(&self, rank: Rank) -> Option<&str> {
        self.names[rank as usize].as_deref()
    }

    pub fn set(&mut self, rank: Rank, name: &str) {
        self.names[rank as usize] = Some(name.into());
    }

    /// The ranks that have a name, from the domain down.
    pub fn lineage(&self) -> impl DoubleEndedIterator<Item = (Rank, &str)> {
        Rank::ALL
            .into_iter()
            .filter_map(|rank| Some((rank, self.name(rank)?)))
    }

    /// The name at the lowest rank that has one, for showing.
    pub fn lowest(&self) -> Option<&str> {
        self.lineage().next_back().map(|(_, name)| name)
    }

    /// Whether it has no names, and no reason for their absence.
    pub(crate) fn is_empty(&self) -> bool {
        self.lowest().is_none() && self.gap.is_none()
    }

    /// The first rank at which the two have different names, if there is one.
    pub(crate) fn conflict(&self, other: &Self) -> Option<Rank> {
        let differs = |(rank, name)| (other.name(rank)? != name).then_some(rank);
        self.lineage().find_map(differs)
    }

    /// Fills in the missing ranks from another taxonomy of the same record.
    pub(crate) fn complete(&mut self, other: Self) {
        for (own, other) in self.names.iter_mut().zip(other.names) {
            *own = own.take().or(other);
        }
        self.predicted |= other.predicted;
        self.is_of_organelle |= other.is_of_organelle;
        let is_open = self.name(Rank::Species).is_none();
        self.gap = self.gap.take().max(other.gap).filter(|_| is_open);
    }

    /// Removes the species from an organelle's 16S gene, because that species is the host.
    pub(crate) fn drop_host(&mut self) {
        if self.is_of_organelle {
            self.names[Rank::Species as usize] = None;
            if !self.is_lineage() {
                self.names[Rank::Genus as usize] = None;
            }
            self.gap = Some(Unlabelled::Organelle);
        }
    }

    /// The names in the `;tax=` field of a 16S gene's header.
    pub fn of_sintax(header: &str) -> Self {
        let mut taxonomy = Self::of_label(field(header, "tax").unwrap_or_default());
        taxonomy.drop_host();
        taxonomy
    }

    /// Whether the record is the 16S gene of a chloroplast or a mitochondrion.
    pub fn is_organelle(&self) -> bool {
        self.gap == Some(Unlabelled::Organelle)
    }

    /// Whether the files give a species label that was not accepted as a species.
    pub fn has_rejected_label(&self) -> bool {
        self.gap.is_some() && !self.predicted
    }

    /// The known name at a rank, or the reason why there is no known name.
    pub fn truth(&self, rank: Rank) -> Result<&str, Unlabelled> {
        match (self.name(rank), &self.gap) {
            (Some(_), _) if self.predicted => Err(Unlabelled::Predicted),
            (_, Some(Unlabelled::Organelle)) => Err(Unlabelled::Organelle),
            (Some(name), _) => Ok(name),
            (None, Some(gap)) if rank == Rank::Species || *gap == Unlabelled::NotInTable => {
                Err(gap.clone())
            }
            (None, _) => Err(Unlabelled::Unnamed(rank)),
        }
    }
}
