//! One Sanger read as its file has it, and what its own qualities and peaks say of it.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{input::plan::SHORTEST, sequence::Sequence};

/// A call of a lower quality is taken for unknown. It is also the limit of Mott's rule, an error of 1%.
pub const TRUSTED: u8 = 20;

/// A sequencer calls about this many bases well. It matters only for reads without qualities.
pub(super) const GOOD_CALLS: usize = 650;

/// The calls of a read, with all that stands behind them.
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
        (self.channels.each_ref()).map(|it| it.get(scan).map_or(0, |&it| it.max(0).into()))
    }

    /// Whether two peaks stand at a call, well above the other two. In mere noise all four are alike.
    fn is_double(&self, call: usize) -> bool {
        let mut heights = self.at(self.peaks[call].into());
        heights.sort_unstable();
        let [_, third, second, first] = heights;
        10 * second > 3 * first && second >= 2 * third
    }
}

impl Trace {
    /// The stretch with the highest sum of 0.01 − P(error), which is Mott's rule. Without qualities it is
    /// all from the first base to the last.
    pub fn best_stretch(&self) -> Range<usize> {
        let Some(qualities) = &self.qualities else {
            let (calls, is_base) = (self.calls.bases(), |call: &u8| *call != b'N');
            return calls.iter().position(is_base).unwrap_or(0)
                ..calls.iter().rposition(is_base).map_or(0, |it| it + 1);
        };
        let error = |quality: u8| libm::exp10(f64::from(quality) / -10.0);
        highest_sum(qualities.iter().map(|&it| error(TRUSTED) - error(it)))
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
        placed.map_or(self.calls.len(), |it| it.anchored().length().into()) < 1_300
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

    /// Whether two in five of its calls have a second peak: of the `kept` ones, or of its middle if
    /// those are too few. Two templates that are out of step differ at three calls in four.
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
            && 5 * calls.clone().filter(|&it| signal.is_double(it)).count() >= 2 * calls.len()
    }

    /// Some of the calls, with N for each that is not trusted.
    pub(super) fn masked(&self, calls: Range<usize>) -> Sequence {
        let is_poor = |at: usize| self.qualities.as_ref().is_some_and(|it| it[at] < TRUSTED);
        let bases = calls.map(|at| {
            if is_poor(at) {
                b'N'
            } else {
                self.calls.bases()[at]
            }
        });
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
