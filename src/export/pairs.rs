//! Writes the two formats that have a line for each pair. These files can reach gigabytes, so they can be
//! written in parts.

use std::{io, iter};

use super::ids;
use crate::{
    identity::Pair,
    results::{Analysis, Estimator},
    table::Cell,
    tsv::Tsv,
};

/// The pairs of a distance matrix are written in batches ("rows") of this size.
const ROW: usize = 1_000;

type Row<'a> = Box<dyn Iterator<Item = Pair> + 'a>;

/// Which part of a file to write.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stretch {
    /// The index of the first row of pairs.
    pub start: usize,
    /// The part ends with the row that brings it to this many pairs.
    pub pairs: u64,
}

impl Stretch {
    pub const WHOLE: Self = Self {
        start: 0,
        pairs: u64::MAX,
    };

    /// Writes the pairs of this part, and returns the row at which the next part starts.
    fn write(
        self,
        rows: &mut dyn Iterator<Item = Row>,
        write: &mut dyn FnMut(Pair) -> io::Result<()>,
    ) -> io::Result<Option<usize>> {
        let mut written = 0;
        for (at, row) in rows.enumerate().skip(self.start) {
            if written >= self.pairs {
                return Ok(Some(at));
            }
            for pair in row {
                write(pair)?;
                written += 1;
            }
        }
        Ok(None)
    }
}

/// Gives a row for each sequence, holding its pairs with the earlier sequences of its component. With `far`,
/// a row also holds the pairs below the minimum identity.
fn rows(analysis: &Analysis, far: bool) -> impl Iterator<Item = Row<'_>> {
    let identities = analysis.identities();
    identities.components().iter().flat_map(move |component| {
        let members = component.members();
        members.iter().enumerate().map(move |(at, &b)| {
            // The row is lazy, so that skipping the rows of earlier parts costs nothing.
            let row = iter::once_with(move || match far {
                true => identities.row(b, &members[..at]),
                false => component.row(at).collect(),
            });
            let pair = move |(identity, &a): (Option<_>, _)| {
                Some(Pair {
                    a,
                    b,
                    identity: identity?,
                })
            };
            Box::new(row.flatten().zip(members).filter_map(pair)) as Row
        })
    })
}

/// Writes `id1 id2 matches columns identity` for each pair of distinct sequences at or above the minimum
/// identity. An `estimator` adds the column `probability`.
pub fn write_pairs(
    analysis: &Analysis,
    estimator: Option<&Estimator>,
    tsv: &mut Tsv,
) -> io::Result<()> {
    identities(analysis, estimator, Stretch::WHOLE, tsv).map(drop)
}

/// A part of [`write_pairs`].
pub(super) fn identities(
    analysis: &Analysis,
    estimator: Option<&Estimator>,
    stretch: Stretch,
    tsv: &mut Tsv,
) -> io::Result<Option<usize>> {
    let (dataset, floor) = (analysis.dataset(), analysis.identities().floor());
    let id = |sequence| dataset.representative(sequence).id.as_str().into();
    // A distance matrix gives the ratio alone.
    let count = |count: u32| dataset.pairs.is_none().then_some(count).into();
    let width = 5 + usize::from(estimator.is_some());
    if stretch.start == 0 {
        tsv.header(
            &[
                "id1",
                "id2",
                "matches",
                "columns",
                "identity",
                "probability",
            ][..width],
        )?;
    }
    stretch.write(
        &mut rows(analysis, false),
        &mut |Pair { a, b, identity }| {
            if !identity.is_close(floor) {
                return Ok(());
            }
            let [matches, columns] = [identity.matches(), identity.columns()].map(count);
            let probability = Cell::score(
                estimator.map(|model| model.context_or([a, b], identity).probability().value),
            );
            tsv.row(&[id(a), id(b), matches, columns, identity.into(), probability][..width])
        },
    )
}

/// Writes distances in mothur's column format, including the pairs below the minimum identity that average
/// linkage needs. A sparse input matrix is written whole, because a subset would look like a matrix with a
/// lower cutoff.
pub(super) fn distances(
    analysis: &Analysis,
    stretch: Stretch,
    tsv: &mut Tsv,
) -> io::Result<Option<usize>> {
    let dataset = analysis.dataset();
    let ids = ids::for_mothur(dataset);
    let mut write = |Pair { a, b, identity }| {
        let [a, b] = [a, b].map(|at| &ids[dataset.representatives[at as usize] as usize]);
        // With eight decimals no pair is rounded across a threshold.
        writeln!(tsv.out, "{b} {a} {:.8}", 1.0 - identity.percent() / 100.0)
    };
    match dataset.pairs.as_ref().filter(|_| dataset.cutoff.is_some()) {
        Some(pairs) => {
            let mut rows = (pairs.chunks(ROW)).map(|row| Box::new(row.iter().copied()) as Row);
            stretch.write(&mut rows, &mut write)
        }
        None => stretch.write(&mut rows(analysis, true), &mut write),
    }
}
