//! Links each gene to its record, which holds its species.

use std::collections::BTreeMap;

use super::{Gene, Genome};
use crate::{Rank, input::Collection, table::Table};

/// A gene, and the index of its record in the collection that it was read into.
#[derive(Clone, Copy, Debug)]
pub struct Located<'a> {
    pub gene: &'a Gene,
    pub record: usize,
}

/// Each gene of `genomes` with its record. A genome that was given twice has its records once.
pub fn located<'a>(genomes: &'a [Genome], collection: &Collection) -> Vec<Located<'a>> {
    let mut places = BTreeMap::new();
    for (at, record) in collection.records.iter().enumerate() {
        let id = record.given_id.as_ref().unwrap_or(&record.id);
        places.insert((record.assembly.as_ref(), id.clone()), at);
    }
    let mut located = Vec::new();
    for genome in genomes {
        located.extend(genome.genes.iter().filter_map(|gene| {
            let record = places.remove(&(Some(&genome.assembly), gene.id()))?;
            Some(Located { gene, record })
        }));
    }
    located
}

/// A table with a row for each gene.
pub fn table(genes: &[Located], collection: &Collection) -> Table {
    let row = |&Located { gene, record }: &Located| {
        let record = &collection.records[record];
        [
            record.id.as_str().into(),
            record.assembly.as_deref().into(),
            record.taxonomy.name(Rank::Species).into(),
            gene.contig.as_str().into(),
            gene.start.into(),
            gene.end.into(),
            gene.strand().into(),
            gene.sequence.len().into(),
        ]
    };
    let columns = [
        "id", "assembly", "species", "contig", "start", "end", "strand", "length",
    ];
    Table::new(columns, genes.iter().map(row))
}
