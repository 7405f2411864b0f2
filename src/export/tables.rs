//! The tables with a row for each record or OTU.

use std::io;

use super::{
    Export,
    counts::{Counts, EXCLUDED, excluded},
    ids,
};
use crate::{input::Record, results::prelude::*, tsv::Tsv};

/// Writes `id otu` for every record. The column `given_id` is added if any id differs from the one in the
/// user's files, and `mothur_id` if any id differs from the one in mothur's files.
pub(super) fn map(export: &Export, otus: &Clustering, tsv: &mut Tsv) -> io::Result<()> {
    let (dataset, records) = (export.dataset(), &export.collection.records);
    let members = dataset.members.iter().zip(ids::for_mothur(dataset));
    let is_shown = [
        true,
        true,
        records.iter().any(|record| record.given_id.is_some()),
        members.clone().any(|(member, plain)| member.id != plain),
    ];
    let mut write = |cells: [Cell; 4]| {
        let shown = cells
            .into_iter()
            .zip(is_shown)
            .filter(|(_, is_shown)| *is_shown);
        tsv.row(&shown.map(|(cell, _)| cell).collect::<Vec<_>>())
    };
    write(["id", "otu", "given_id", "mothur_id"].map(Cell::from))?;
    let row = |record: &Record, otu: String, plain: Option<String>| {
        let given = record.given_id.as_deref().unwrap_or(&record.id);
        [
            record.id.as_str().into(),
            otu.into(),
            given.into(),
            plain.into(),
        ]
    };
    for (member, plain) in members {
        let otu = Clustering::name(otus.otu(member.sequence));
        write(row(&records[member.record as usize], otu, Some(plain)))?;
    }
    let mut rest: Vec<&Record> = excluded(export).collect();
    rest.arrange_by_key(|record| &record.id);
    (rest.into_iter()).try_for_each(|record| write(row(record, EXCLUDED.to_owned(), None)))
}

/// Gives the name at each rank on which all named records of these sequences agree, such as `g__Bacillus`. If
/// the records disagree, the name is empty: `g__`.
pub(super) fn lineage(dataset: &Dataset, sequences: &[u32]) -> [String; Rank::ALL.len()] {
    Rank::ALL.map(|rank| {
        let members = (sequences.iter()).flat_map(|&sequence| dataset.members_of(sequence));
        let mut names = members.filter_map(|member| member.taxonomy.name(rank));
        let name = (names.next()).filter(|&first| names.all(|name| name == first));
        format!("{}__{}", &rank.name()[..1], name.unwrap_or_default())
    })
}

/// The [`lineage`] of each row of the OTU table, under the headings that QIIME 2 imports.
pub(super) fn taxonomy(export: &Export, otus: &Clustering, tsv: &mut Tsv) -> io::Result<()> {
    let groups = otus.groups();
    tsv.header(&["Feature ID", "Taxon"])?;
    for (otu, (name, _)) in Counts::new(export, otus).rows.into_iter().enumerate() {
        let ranks = lineage(export.dataset(), groups.get(otu).map_or(&[], Vec::as_slice));
        tsv.row(&[name.into(), ranks.join("; ").into()])?;
    }
    Ok(())
}
