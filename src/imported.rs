//! The result of reading a set of files.

use std::sync::Arc;

use crate::{
    Error, Result,
    genomes::Genome,
    input::Collection,
    reads::{FeatureTable, NamedSequence},
    traces::Plate,
};

/// The records of some files, with the details of how any raw data was turned into records.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Intake {
    pub collection: Arc<Collection>,
    /// What became of the raw reads, if there were any.
    pub feature_table: Option<FeatureTable>,
    /// The sequences that came with raw reads, which are treated as the true sequences of a mock community.
    pub truth: Vec<NamedSequence>,
    /// Sorted by assembly.
    pub genomes: Vec<Genome>,
    /// What became of the Sanger reads.
    pub plate: Arc<Plate>,
}

impl Intake {
    /// Fails, with the reason, if the files gave no record.
    pub fn with_records(self) -> Result<Self> {
        if !self.collection.records.is_empty() {
            return Ok(self);
        }
        let mut notes = self.collection.notes.clone();
        notes.extend((!self.genomes.is_empty()).then(|| {
            "The sequences are too long to be genes, so they were searched as genomes.".to_owned()
        }));
        Err(Error::unsuitable(notes.join(" ")))
    }
}
