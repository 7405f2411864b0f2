//! One Sanger read as it is stored in its file, and the checks that use only its own quality scores and peaks.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{input::plan::SHORTEST, sequence::Sequence};

/// A call below this Phred score (an error rate of 1%) is treated as N. Mott's trimming rule uses the same
/// limit.
pub const TRUSTED: u8 = 20;

/// A sequencer calls about this many bases well. It matters only for reads without qualities.
pub(super) const GOOD_CALLS: usize = 650;

/// The base calls of a read, with the quality scores and the signal that they came from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trace {
    pub calls: Sequence,
    /// The Phred score of each call.
    pub qualities: Option<Vec<u8>>,
    pub signal: Option<Signal>,
}

/// What the sequencer's camera saw.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signal {
    /// For A, C, G and T, the height in each scan.
    pub channels: [Vec<i16>; 4],
    /// The scan of each call.
    pub peaks: Vec<u16>,
}

impl Signal {
    /// The heights of A, C, G and T in a scan.
    pub fn at(&self, scan: usize) -> [i32; 4] {
        self.channels
            .each_ref()
            .map(|channel| channel.get(scan).map_or(0, |&height| height.max(0).into()))
    }

    /// Whether a call has two peaks that are well above the other two. In pure noise, all four are alike.
    fn is_double(&self, call: usize) -> bool {
        let mut heights = self.at(self.peaks[call].into());
        heights.sort_unstable();
        let [_, third, second, first] = heights;
        10 * second > 3 * first && second >= 2 * third
    }
}

impl Trace {
    /// The stretch with the highest sum of 0.01 − P(error), which is Mott's rule. With no quality scores, only
    /// the Ns at the ends are trimmed.
    pub fn best_stretch(&self) -> Range<usize> {
        let Some(qualities) = &self.qualities else {
            let (calls, is_base) = (self.calls.bases(), |call: &u8| *call != b'N');
            return calls.iter().position(is_base).unwrap_or(0)
                ..calls.iter().rposition(is_base).map_or(0, |last| last + 1);
        };
        let error = |quality: u8| libm::exp10(f64::from(quality) / -10.0);
        highest_sum(qualities.iter().map(|&score| error(TRUSTED) - error(score)))
    }

    /// Whether it is long, and its qualities are high in the middle and low at an end.
    pub fn has_fading_qualities(&self) -> bool {
        let scores = self.qualities.as_deref().unwrap_or_default();
        let mean = |part: &[u8]| {
            part.iter().map(|&score| usize::from(score)).sum::<usize>() / part.len().max(1)
        };
        let part = scores.len() / 25;
        scores.len() > GOOD_CALLS
            && mean(&scores[5 * part..12 * part]) >= 30
            && mean(&scores[..part]).min(mean(&scores[24 * part..])) < 25
    }

    /// Whether it covers no more of the gene than one Sanger read can.
    pub fn is_part_of_a_gene(&self) -> bool {
        let placed = crate::prepare::Placement::of(self.calls.bases());
        placed.map_or(self.calls.len(), |placement| {
            placement.anchored().length().into()
        }) < 1_300
    }

    /// Whether N is scattered among the calls at an end, and rare in the middle. Padding with N does not count.
    pub fn has_unknown_bases_at_an_end(&self) -> bool {
        const END: usize = 60;
        let calls = &self.calls.bases()[self.best_stretch()];
        let unknown = |part: &[u8]| part.iter().filter(|&&call| call == b'N').count();
        let quarter = calls.len() / 4;
        quarter > END && {
            let at_an_end = unknown(&calls[..END]).max(unknown(&calls[calls.len() - END..]));
            at_an_end >= 2 && 10 * END * unknown(&calls[quarter..2 * quarter]) < at_an_end * quarter
        }
    }

    /// Whether the read is a mixture, which means that 40% of its calls have a second peak. Two templates that
    /// are out of step differ at 75% of calls. The `kept` calls are checked, or the middle of the read if too
    /// few are kept.
    pub(super) fn is_mixed(&self, kept: Range<usize>) -> bool {
        let (Some(signal), all) = (&self.signal, self.calls.len()) else {
            return false;
        };
        let calls = if kept.len() < SHORTEST {
            all / 5..all - all / 5
        } else {
            kept
        };
        all >= SHORTEST
            && 5 * calls.clone().filter(|&call| signal.is_double(call)).count() >= 2 * calls.len()
    }

    /// Some of the calls, with N for each that is not trusted.
    pub(super) fn masked(&self, calls: Range<usize>) -> Sequence {
        let is_poor = |at: usize| {
            self.qualities
                .as_ref()
                .is_some_and(|scores| scores[at] < TRUSTED)
        };
        let all = self.calls.bases();
        let bases = calls.map(|at| if is_poor(at) { b'N' } else { all[at] });
        Sequence::new(&Vec::from_iter(bases)).expect("calls are nucleotides")
    }
}

/// The first stretch of some values whose sum is highest.
pub(super) fn highest_sum(values: impl Iterator<Item = f64>) -> Range<usize> {
    let (mut best, mut start, mut sum) = ((0.0, 0..0), 0, 0.0);
    for (at, value) in values.enumerate() {
        sum += value;
        if sum <= 0.0 {
            (start, sum) = (at + 1, 0.0);
        } else if sum > best.0 {
            best = (sum, start..at + 1);
        }
    }
    best.1
}
