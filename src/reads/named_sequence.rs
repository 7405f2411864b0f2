//! Sequences that are compared under a name: OTUs, and the truth of a mock community.

use serde::{Deserialize, Serialize};

use crate::{
    Error, Rank, Result,
    input::Record,
    limits::MAX_LENGTH,
    sequence::Sequence,
    words::{count, counted, shortened},
};

/// A sequence, and what to call it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NamedSequence {
    pub name: String,
    pub sequence: Sequence,
}

impl NamedSequence {
    /// A record under its id.
    pub fn by_id(record: &Record) -> Self {
        Self {
            name: record.id.clone(),
            sequence: record.sequence.clone(),
        }
    }

    /// A record under its id, and its species unless the id tells that.
    pub fn with_species(record: &Record) -> Self {
        let mut named = Self::by_id(record);
        if let Some(species) = record.taxonomy.name(Rank::Species)
            && !species.split(' ').all(|word| record.id.contains(word))
        {
            named.name += &format!(" ({species})");
        }
        named
    }

    /// Fails if one of `all` cannot be aligned.
    pub(super) fn check(all: &[Self]) -> Result<()> {
        let is_unfit = |it: &&Self| !(1..=MAX_LENGTH).contains(&it.sequence.len());
        all.iter().find(is_unfit).map_or(Ok(()), |it| {
            Err(Error::unsuitable(format!(
                "“{}” has {}, and only sequences of 1 to {} can be aligned. Give genes or amplicons.",
                shortened(&it.name),
                counted(it.sequence.len(), "letter"),
                count(MAX_LENGTH as u64)
            )))
        })
    }
}
