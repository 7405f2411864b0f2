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
    /// Names a record by its id.
    pub fn by_id(record: &Record) -> Self {
        Self {
            name: record.id.clone(),
            sequence: record.sequence.clone(),
        }
    }

    /// Names a record by its id, and adds its species unless the id already includes it.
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
        let is_unfit = |named: &&Self| !(1..=MAX_LENGTH).contains(&named.sequence.len());
        all.iter().find(is_unfit).map_or(Ok(()), |named| {
            Err(Error::unsuitable(format!(
                "“{}” has {}, but only sequences of 1 to {} bases can be aligned. Give genes or amplicons.",
                shortened(&named.name),
                counted(named.sequence.len(), "base"),
                count(MAX_LENGTH as u64)
            )))
        })
    }
}
