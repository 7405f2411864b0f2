//! OTUs in the ten columns of USEARCH's cluster format.

use std::io;

use super::ids;
use crate::{results::prelude::*, tsv::Tsv};

/// An `S` row for each OTU's representative, an `H` row for each other record, and then a `C`
/// row for each OTU. No alignment is given.
pub(super) fn write(analysis: &Analysis, otus: &Clustering, tsv: &mut Tsv) -> io::Result<()> {
    let (dataset, groups) = (analysis.dataset(), otus.groups());
    let ids = ids::for_fasta(dataset);
    let id = |member: usize| Cell::from(ids[member].as_str());
    let first = |otu: usize| dataset.representatives[groups[otu][0] as usize] as usize;
    let none = || Cell::from("*");
    let summary = |kind: &str, otu: usize, count: Cell| {
        let mut row = vec![kind.into(), otu.into(), count];
        row.resize(8, none());
        row.extend([id(first(otu)), none()]);
        row
    };

    for (at, member) in dataset.members.iter().enumerate() {
        let otu = otus.otu(member.sequence) as usize;
        let length = dataset.sequences[member.sequence as usize].len();
        if at == first(otu) {
            tsv.row(&summary("S", otu, length.into()))?;
            continue;
        }
        let (identity, alignment) = match groups[otu][0] {
            centre if centre == member.sequence => (Some(Identity::FULL), '='),
            centre => (analysis.identities().get(centre, member.sequence), '*'),
        };
        let identity = identity.map_or("*".to_owned(), |known| format!("{:.1}", known.percent()));
        write!(
            tsv.out,
            "H\t{otu}\t{length}\t{identity}\t+\t0\t0\t{alignment}\t"
        )?;
        tsv.row(&[id(at), id(first(otu))])?;
    }
    for (otu, sequences) in groups.iter().enumerate() {
        let size: u64 = (sequences.iter().map(|&at| dataset.abundances[at as usize])).sum();
        tsv.row(&summary("C", otu, size.into()))?;
    }
    Ok(())
}
