//! Counts as BIOM 1.0, which is JSON.

use std::io::{self, Write};

use serde::Serialize;

use super::{Export, counts::Counts, tables::lineage};
use crate::{Rank, cluster::Clustering};

#[derive(Serialize)]
struct Biom<'a> {
    id: Option<()>,
    format: &'a str,
    format_url: &'a str,
    r#type: &'a str,
    generated_by: &'a str,
    date: &'a str,
    matrix_type: &'a str,
    matrix_element_type: &'a str,
    shape: [usize; 2],
    rows: Vec<Entry<'a>>,
    columns: Vec<Entry<'a>>,
    data: Vec<[u64; 3]>,
}

#[derive(Serialize)]
struct Entry<'a> {
    id: &'a str,
    metadata: Option<Metadata>,
}

#[derive(Serialize)]
struct Metadata {
    taxonomy: [String; Rank::ALL.len()],
}

pub(super) fn write(export: &Export, otus: &Clustering, out: &mut dyn Write) -> io::Result<()> {
    let (dataset, counts, groups) = (export.dataset(), Counts::new(export, otus), otus.groups());
    let named = (dataset.members.iter()).any(|member| member.taxonomy.lowest().is_some());
    let rows = counts.rows.iter().enumerate().map(|(otu, (id, _))| Entry {
        id,
        metadata: named.then(|| Metadata {
            taxonomy: lineage(dataset, groups.get(otu).map_or(&[], Vec::as_slice)),
        }),
    });
    let data = (0..).zip(&counts.rows).flat_map(|(otu, (_, row))| {
        (row.0.iter()).map(move |(&sample, &count)| [otu, sample.into(), count])
    });
    let biom = Biom {
        id: None,
        format: "Biological Observation Matrix 1.0.0",
        format_url: "http://biom-format.org",
        r#type: "OTU table",
        generated_by: concat!("OTU Lab ", env!("CARGO_PKG_VERSION")),
        // The BIOM validator rejects a date with a time zone.
        date: export.date.trim_end_matches('Z'),
        matrix_type: "sparse",
        matrix_element_type: "int",
        shape: [counts.rows.len(), counts.samples.len()],
        rows: rows.collect(),
        columns: (counts
            .samples
            .iter()
            .map(|&id| Entry { id, metadata: None }))
        .collect(),
        data: data.collect(),
    };
    serde_json::to_writer(&mut *out, &biom)?;
    writeln!(out)
}
