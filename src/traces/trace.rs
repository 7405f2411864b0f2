//! One Sanger read as its file has it, and what its own qualities and peaks say of it.

use std::{fmt, ops::Range};

use serde::{Deserialize, Serialize};

use crate::sequence::Sequence;

/// The fewest bases of a read that has not failed.
pub const SHORTEST: usize = 200;
/// A call of a lower quality is taken for unknown. It is also the limit of Mott's rule, an error of 1%.
pub const TRUSTED: u8 = 20;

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

/// Why a read is not used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Failure {
    Short,
    Mixed,
    /// It is longer than a sequencer reads, and than can be aligned.
    Long,
    Damaged,
    NoCalls,
    Fragments,
    NoTrace,
    Ignored,
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Short => return write!(formatter, "too short: under {SHORTEST} good bases"),
            Self::Mixed => "mixed culture: second peaks stay high",
            Self::Long => "too long for a Sanger read",
            Self::Damaged => "the file is truncated or damaged",
            Self::NoCalls => "the file has no base calls",
            Self::Fragments => "a fragment-analysis file, with no base calls",
            Self::NoTrace => "not an ABIF file",
            Self::Ignored => "left out by your choice",
        })
    }
}
