//! Decides which calls of each read are used, and whether the read has failed.

use super::{
    Failure, LazyReference, Read, SHORTEST,
    ends::{Noise, difference_rate, differences, like_the_middle},
};
use crate::{
    Result,
    align::{Aligner, Alignment, Column},
    limits::MAX_LENGTH,
    parallel::Parallel,
    prepare::strand::{Oriented, orient},
    reference::Reference,
    sequence::Sequence,
    settings::{Calls, Role},
};

impl Read {
    /// Trims the read by its quality scores. The user's `calls` and `role` override the result.
    pub(super) fn trim(&mut self, calls: Option<Calls>, role: Option<Role>) {
        let all = self.trace.calls.len();
        let kept = calls.map_or_else(
            || self.trace.best_stretch(),
            |calls| all.min(calls.first - 1)..all.min(calls.last),
        );
        (self.plan.kept, self.plan.used) = (kept.clone(), kept.clone());
        self.plan.is_trimmed_by_user = calls.is_some();
        let is_wanted = calls.is_some() || role == Some(Role::Traces);
        self.plan.failure = if role == Some(Role::Ignore) {
            Some(Failure::Ignored)
        } else if all > MAX_LENGTH {
            Some(Failure::Long)
        } else if !is_wanted && self.trace.is_mixed(kept) {
            Some(Failure::Mixed)
        } else {
            self.check_length()
        };
    }

    fn check_length(&self) -> Option<Failure> {
        let bases = self.trace.masked(self.plan.used.clone());
        (bases.len() < SHORTEST || 2 * bases.ambiguities() > bases.len()).then_some(Failure::Short)
    }

    /// Cuts off the ends that are unlike the nearest reference gene. `nearest` is that gene's alignment with
    /// `form`.
    fn compare(&mut self, form: &Oriented, nearest: Option<(u32, Alignment)>) {
        let (plan, has_qualities) = (&mut self.plan, self.trace.qualities.is_some());
        let noise = if has_qualities {
            Noise::FOREIGN
        } else {
            Noise::ERRORS
        };
        let (kept, bases) = (plan.kept.clone(), form.sequence.bases());
        let part = match &nearest {
            Some((_, alignment)) if !plan.is_trimmed_by_user => like_the_middle(alignment, noise),
            _ => 0..bases.len(),
        };
        (plan.is_reversed, plan.start) = (form.is_reversed, form.span.map(|span| span.start));
        plan.used = match form.is_reversed {
            true => kept.end - part.end..kept.end - part.start,
            false => kept.start + part.start..kept.start + part.end,
        };
        if !has_qualities {
            plan.kept = plan.used.clone();
        }
        // An N that is inserted relative to the reference gene would count as a difference, so it is removed.
        let columns = nearest
            .iter()
            .flat_map(|(_, alignment)| alignment.columns());
        let extra = columns.filter_map(|(column, at, _)| {
            at.filter(|&at| column == Column::OnlyA && bases[at] == b'N')
        });
        let call = |at: usize| match form.is_reversed {
            true => kept.end - 1 - at,
            false => kept.start + at,
        };
        plan.dropped = extra.map(call).collect();
        plan.gene = nearest.map(|(gene, _)| gene);
        self.plan.failure = self.check_length();
    }
}

/// The kept calls of each read, all on one strand.
pub(super) fn oriented<'a>(reads: impl Iterator<Item = &'a Read>) -> Vec<Oriented> {
    let bases = Vec::from_iter(reads.map(|read| match read.plan.kept.is_empty() {
        true => read.trace.masked(read.trace.best_stretch()),
        false => read.trace.masked(read.plan.kept.clone()),
    }));
    orient(&Vec::from_iter(bases.iter().map(|sequence| (sequence, 1))))
}

/// For each 16S read, the reference gene that it aligns with best.
fn nearest_genes(
    forms: &[Oriented],
    reference: LazyReference,
) -> Result<Vec<Option<(u32, Alignment)>>> {
    let placed = forms.iter().filter(|form| form.span.is_some());
    let placed = Vec::from_iter(placed.map(|form| &form.sequence));
    if placed.is_empty() {
        return Ok(vec![None; forms.len()]);
    }
    let reference = reference()?;
    let best = |(sequence, likely): (&&Sequence, Vec<u32>)| {
        let bases_of = |&gene: &u32| Reference::strain(&reference, gene).1;
        let genes = Vec::from_iter(likely.iter().map(bases_of));
        let alignments = Aligner::lend(|aligner| aligner.alignments(sequence, &genes));
        likely
            .into_iter()
            .zip(alignments)
            .max_by_key(|(_, alignment)| alignment.tally().score())
    };
    let found: Vec<_> = placed.iter().zip(reference.likely(&placed)).par_map(best);
    let mut found = found.into_iter();
    let nearest = |form: &Oriented| form.span.and_then(|_| found.next()?);
    Ok(forms.iter().map(nearest).collect())
}

/// Finds the direction of each read that has not failed, and trims it against the nearest type strain.
pub(super) fn check_ends(reads: &mut [Read], reference: LazyReference) -> Result<()> {
    let mut good = Vec::from_iter(reads.iter_mut().filter(|read| read.plan.failure.is_none()));
    let forms = oriented(good.iter().map(|read| &**read));
    let nearest = nearest_genes(&forms, reference)?;
    for ((read, form), nearest) in good.iter_mut().zip(&forms).zip(nearest) {
        read.compare(form, nearest);
    }
    Ok(())
}

/// Whether most reads have a run of mismatches with their nearest type strain at an end, and few in the
/// middle. A distant species differs throughout, and so does not count.
pub fn have_noisy_ends(reads: &[Read], reference: LazyReference) -> Result<bool> {
    const END: usize = 50;
    let long = reads
        .iter()
        .filter(|read| read.trace.calls.len() > super::trace::GOOD_CALLS);
    let is_noisy = |(_, alignment): &&(u32, Alignment)| {
        if alignment.tally().shorter() <= 4 * END as u32 {
            return false;
        }
        let differs = differences(alignment, Noise::FOREIGN);
        let rate = |from: usize, to: usize| difference_rate(&differs[from..to]);
        let (all, quarter) = (differs.len(), differs.len() / 4);
        let at_an_end = rate(0, END).max(rate(all - END, all));
        // A long noisy tail may reach into one half of the middle, so the better half is used.
        let middle = rate(quarter, 2 * quarter).min(rate(2 * quarter, 3 * quarter));
        at_an_end >= 0.15 + 10.0 * middle
    };
    let nearest = nearest_genes(&oriented(long), reference)?;
    Ok(2 * nearest.iter().flatten().filter(is_noisy).count() > reads.len())
}
