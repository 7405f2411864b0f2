//! Writes mothur's files. A record has the same id in all of them.

use std::io::{self, Write};

use super::{
    Export,
    counts::{Counts, Row},
    ids,
};
use crate::results::prelude::*;

/// mothur's label for a line: the threshold as a distance, such as `0.03` for 97%. A method without a
/// threshold gives its own name.
fn label(export: &Export) -> String {
    match export.method {
        Method::Conspecific => export.method.to_string(),
        _ => (f64::from(Threshold::MAX.tenths() - export.threshold.tenths()) / 1000.0).to_string(),
    }
}

/// The ids of the records of a distinct sequence.
fn records<'a>(dataset: &Dataset, ids: &'a [String], sequence: u32) -> &'a [String] {
    &ids[dataset.representatives[sequence as usize] as usize..]
        [..dataset.members_of(sequence).len()]
}

/// Writes `start`, then each field after a tab, and ends the line.
fn line(
    out: &mut dyn Write,
    start: &str,
    fields: &mut dyn Iterator<Item = String>,
) -> io::Result<()> {
    out.write_all(start.as_bytes())?;
    for field in fields {
        write!(out, "\t{field}")?;
    }
    writeln!(out)
}

/// Writes a `.list` file, which gives the records of each OTU.
pub(super) fn list(export: &Export, otus: &Clustering, out: &mut dyn Write) -> io::Result<()> {
    let dataset = export.dataset();
    let ids = ids::for_mothur(dataset);
    line(
        out,
        "label\tnumOtus",
        &mut (0..otus.count() as u32).map(Clustering::name),
    )?;
    let mut members = otus.groups().into_iter().map(|sequences| {
        let each = sequences
            .iter()
            .map(|&sequence| records(dataset, &ids, sequence).join(","));
        each.collect::<Vec<_>>().join(",")
    });
    line(
        out,
        &format!("{}\t{}", label(export), otus.count()),
        &mut members,
    )
}

/// Writes a `.shared` file, with a row for each sample and a column for each OTU.
pub(super) fn shared(export: &Export, counts: &Counts, out: &mut dyn Write) -> io::Result<()> {
    line(
        out,
        "label\tGroup\tnumOtus",
        &mut counts.rows.iter().map(|(otu, _)| otu.clone()),
    )?;
    for (sample, name) in ids::samples_for_mothur(&counts.samples).iter().enumerate() {
        let start = format!("{}\t{name}\t{}", label(export), counts.rows.len());
        line(
            out,
            &start,
            &mut counts
                .rows
                .iter()
                .map(|(_, row)| row.get(sample).to_string()),
        )?;
    }
    Ok(())
}

/// Writes a `.count_table` file, with a row for each distinct sequence and a column for each sample.
pub(super) fn count_table(dataset: &Dataset, out: &mut dyn Write) -> io::Result<()> {
    let ids = ids::for_mothur(dataset);
    let samples: Vec<&str> = dataset.samples.iter().map(String::as_str).collect();
    let mut names = ids::samples_for_mothur(&samples).into_iter();
    line(out, "Representative_Sequence\ttotal", &mut names)?;
    for (sequence, abundance) in (0..).zip(&dataset.abundances) {
        let row = Row::of(dataset, &[sequence]);
        let start = format!("{}\t{abundance}", records(dataset, &ids, sequence)[0]);
        line(
            out,
            &start,
            &mut (0..samples.len()).map(|sample| row.get(sample).to_string()),
        )?;
    }
    Ok(())
}

/// Writes a `.names` file, which gives the records of each distinct sequence.
pub(super) fn names(dataset: &Dataset, out: &mut dyn Write) -> io::Result<()> {
    let ids = ids::for_mothur(dataset);
    (0..dataset.sequences.len() as u32).try_for_each(|sequence| {
        let records = records(dataset, &ids, sequence);
        writeln!(out, "{}\t{}", records[0], records.join(","))
    })
}
