//! What became of each record, as a table.

use super::Dataset;
use crate::{
    input::{Collection, Rank},
    table::Table,
};

/// A row for each record of the input, in its order: what was read, and what became of it.
/// `species` and `genus` are as named, and `status` tells where a name is only predicted.
pub fn inspect(collection: &Collection, dataset: &Dataset) -> Table {
    Table::new(
        [
            "id", "length", "size", "species", "genus", "assembly", "status",
        ],
        collection
            .records
            .iter()
            .zip(&dataset.statuses)
            .map(|(record, status)| {
                [
                    record.id.as_str().into(),
                    collection.pairs.is_none().then_some(status.length).into(),
                    record.size.into(),
                    record.taxonomy.name(Rank::Species).into(),
                    record.taxonomy.name(Rank::Genus).into(),
                    record.assembly.as_deref().into(),
                    status.to_string().into(),
                ]
            }),
    )
}
