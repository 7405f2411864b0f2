//! Sequences as FASTA.

use std::io::{self, Write};

use super::ids;
use crate::{fasta, input::Taxonomy, results::prelude::*};

/// Writes every record. Predicted names are omitted, because a reader would take them for known names.
pub(super) fn records(dataset: &Dataset, out: &mut dyn Write) -> io::Result<()> {
    for (member, id) in dataset.members.iter().zip(ids::for_fasta(dataset)) {
        let sample = match member.counts[..] {
            [(sample, _)] => Some(dataset.samples[sample as usize].as_str()),
            _ => None,
        };
        let (size, lineage) = (member.size.to_string(), lineage(&member.taxonomy));
        let fields = [
            ("size", Some(size.as_str())),
            ("species", member.taxonomy.truth(Rank::Species).ok()),
            ("tax", lineage.as_deref()),
            ("assembly", member.assembly.as_deref()),
            ("sample", sample),
        ];
        fasta::write(
            out,
            &id,
            &fields,
            &dataset.sequences[member.sequence as usize],
        )?;
    }
    Ok(())
}

/// Formats a known lineage as SINTAX does. Returns `None` if the lineage adds nothing to the species name.
fn lineage(taxonomy: &Taxonomy) -> Option<String> {
    let (highest, _) = taxonomy.lineage().next().filter(|_| !taxonomy.predicted)?;
    let field =
        |(rank, name): (Rank, &str)| format!("{}:{}", &rank.name()[..1], name.replace(',', "_"));
    (highest < Rank::Genus || taxonomy.name(Rank::Species).is_none())
        .then(|| taxonomy.lineage().map(field).collect::<Vec<_>>().join(","))
}

/// Writes each OTU's most abundant sequence. The header is only the OTU's name, so that any tool can join the
/// sequence to the OTU table.
pub(super) fn representatives(
    dataset: &Dataset,
    otus: &Clustering,
    out: &mut dyn Write,
) -> io::Result<()> {
    for (otu, sequences) in (0..).zip(otus.groups()) {
        let sequence = &dataset.sequences[sequences[0] as usize];
        fasta::write(out, &Clustering::name(otu), &[], sequence)?;
    }
    Ok(())
}
