//! The two files with a line for each pair. They run to gigabytes, so they can be written in parts.

use std::{io, iter};

use super::ids;
use crate::{
    identity::Pair,
    results::{Analysis, Estimator},
    table::Cell,
    tsv::Tsv,
};

/// How many pairs of a distance matrix make a row.
const ROW: usize = 1_000;

type Row<'a> = Box<dyn Iterator<Item = Pair> + 'a>;

/// Which part of a file to write.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stretch {
    /// Its first row of pairs.
    pub start: usize,
    /// It ends with the row that brings it to so many pairs.
    pub pairs: u64,
}

impl Stretch {
    pub const WHOLE: Self = Self {
        start: 0,
        pairs: u64::MAX,
    };

    /// Writes its pairs, and tells where the next part starts if there is one.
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

/// A row for each sequence of a component: its pairs with those before it, and with `far` those under the floor too.
fn rows(analysis: &Analysis, far: bool) -> impl Iterator<Item = Row<'_>> {
    let identities = analysis.identities();
    identities.components().iter().flat_map(move |component| {
        let members = component.members();
        members.iter().enumerate().map(move |(at, &b)| {
            // The rows of earlier parts are skipped, and so never made.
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

/// `id1 id2 matches columns identity` for the distinct sequences at or above the floor, and with
/// `odds` their `probability`.
pub fn write_pairs(analysis: &Analysis, odds: Option<&Estimator>, tsv: &mut Tsv) -> io::Result<()> {
    identities(analysis, odds, Stretch::WHOLE, tsv).map(drop)
}

/// A part of [`write_pairs`].
pub(super) fn identities(
    analysis: &Analysis,
    odds: Option<&Estimator>,
    stretch: Stretch,
    tsv: &mut Tsv,
) -> io::Result<Option<usize>> {
    let (dataset, floor) = (analysis.dataset(), analysis.identities().floor());
    let id = |sequence| dataset.representative(sequence).id.as_str().into();
    // A distance matrix gives the ratio alone.
    let count = |count: u32| dataset.pairs.is_none().then_some(count).into();
    let width = 5 + usize::from(odds.is_some());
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
            let probability =
                Cell::score(odds.map(|it| it.context_or([a, b], identity).probability().value));
            tsv.row(&[id(a), id(b), matches, columns, identity.into(), probability][..width])
        },
    )
}

/// mothur's column format, with the pairs below the floor that average linkage needs. A sparse
/// matrix gives all its own pairs: a part of them would pass for a matrix of a lower cutoff.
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
