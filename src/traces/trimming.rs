//! Decides which calls of each read are used, and whether it has failed.

use std::sync::Arc;

use rayon::prelude::*;

use super::{
    Failure, Read, SHORTEST,
    ends::{Noise, like_the_middle},
    join::{Base, Contig},
};
use crate::{
    Result,
    align::{Aligner, Column},
    limits::MAX_LENGTH,
    prepare::strand::{Oriented, orient},
    reference::Reference,
    sequence::Sequence,
    settings::{Calls, Role},
};

impl Read {
    /// Trims it by its qualities. The user's `calls` and `role` overrule what those say.
    pub(super) fn trim(&mut self, calls: Option<Calls>, role: Option<Role>) {
        let all = self.trace.calls.len();
        self.kept = calls.map_or_else(
            || self.trace.best_stretch(),
            |it| all.min(it.first - 1)..all.min(it.last),
        );
        (self.used, self.is_trimmed_by_user) = (self.kept.clone(), calls.is_some());
        let is_wanted = calls.is_some() || role == Some(Role::Traces);
        self.failure = if role == Some(Role::Ignore) {
            Some(Failure::Ignored)
        } else if all > MAX_LENGTH {
            Some(Failure::Long)
        } else if !is_wanted && self.trace.is_mixed(self.kept.clone()) {
            Some(Failure::Mixed)
        } else {
            self.shortage()
        };
    }

    fn shortage(&self) -> Option<Failure> {
        let bases = self.trace.masked(self.used.clone());
        (bases.len() < SHORTEST || 2 * bases.ambiguities() > bases.len()).then_some(Failure::Short)
    }

    /// Cuts off the ends that are unlike the nearest of `genes`, and gives what is left.
    fn contig(&mut self, index: u32, form: &Oriented, genes: &[&Sequence]) -> Option<Contig> {
        let alignments = Aligner::lend(|it| it.alignments(&form.sequence, genes));
        let nearest = genes
            .iter()
            .zip(&alignments)
            .max_by_key(|it| it.1.tally().score());
        let noise = if self.trace.qualities.is_some() {
            Noise::FOREIGN
        } else {
            Noise::ERRORS
        };
        let (kept, length) = (self.kept.clone(), form.sequence.len());
        let part = match nearest {
            Some((_, alignment)) if !self.is_trimmed_by_user => like_the_middle(alignment, noise),
            _ => 0..length,
        };
        self.is_reversed = form.is_reversed;
        self.used = match form.is_reversed {
            true => kept.end - part.end..kept.end - part.start,
            false => kept.start + part.start..kept.start + part.end,
        };
        if self.trace.qualities.is_none() {
            self.kept = self.used.clone();
        }
        self.failure = self.shortage();
        let base = |at: usize| {
            let call = if form.is_reversed {
                kept.end - 1 - at
            } else {
                kept.start + at
            };
            // Without qualities, a call is the better the further it is from an end.
            let depth = (at - part.start).min(part.end - 1 - at);
            Base {
                letter: form.sequence.bases()[at],
                merit: self
                    .trace
                    .qualities
                    .as_ref()
                    .map_or(depth, |it| it[call].into()),
                calls: vec![(index, call as u32)],
            }
        };
        // A poor call for which the gene has no place would count as a difference, though it is an N.
        let columns = nearest.iter().flat_map(|it| it.1.columns());
        let extra = Vec::from_iter(
            columns
                .filter(|it| it.0 == Column::OnlyA)
                .filter_map(|it| it.1),
        );
        let is_real =
            |at: &usize| form.sequence.bases()[*at] != b'N' || extra.binary_search(at).is_err();
        self.failure.is_none().then(|| Contig {
            bases: part.clone().filter(is_real).map(base).collect(),
            guide: nearest.map(|it| (*it.0).clone()),
        })
    }
}

/// The bases of each read that has not failed, all on one strand, with where it starts on the 16S gene.
pub(super) fn contigs(
    reads: &mut [Read],
    reference: &dyn Fn() -> Result<Arc<Reference>>,
) -> Result<Vec<(usize, u16, Contig)>> {
    let good = Vec::from_iter(
        reads
            .iter_mut()
            .enumerate()
            .filter(|it| it.1.failure.is_none()),
    );
    let bases = Vec::from_iter(good.iter().map(|(_, it)| it.trace.masked(it.kept.clone())));
    let forms = orient(&Vec::from_iter(bases.iter().map(|it| (it, 1))));
    let placed = Vec::from_iter(
        forms
            .iter()
            .filter(|it| it.span.is_some())
            .map(|it| &it.sequence),
    );
    let reference = (!placed.is_empty()).then(reference).transpose()?;
    let mut likely = reference.iter().flat_map(|it| it.likely(&placed));
    let genes = Vec::from_iter(
        forms
            .iter()
            .map(|it| it.span.and_then(|_| likely.next()).unwrap_or_default()),
    );
    let all = good.into_par_iter().zip(&forms).zip(genes);
    let contigs = all.filter_map(|(((at, read), form), genes)| {
        let start = form.span.map_or(u16::MAX, |it| it.start);
        Some((at, start, read.contig(at as u32, form, &genes)?))
    });
    Ok(contigs.collect())
}
