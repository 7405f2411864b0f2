//! Merges a pair of reads, with the posterior error probabilities of Edgar and Flyvbjerg (2015).
//!
//! Every offset is tried. Bases are stored as bit planes, so that one step compares 64 bases. A wrong offset
//! nearly always exceeds the limit on differences in its first step.

use std::sync::LazyLock;

use crate::{
    Result,
    input::entries::Entry,
    sequence::{AMBIGUOUS, are_bases, code, complement},
};

/// The fewest bases in which mates must overlap.
pub(super) const MIN_OVERLAP: usize = 16;
/// The most bases in which they may differ there.
pub(super) const MAX_DIFFERENCES: u32 = 10;
/// The lowest score of an overlap, where a match scores 1 and a difference −2. Without this limit, ten
/// differences in sixteen bases would be allowed, and any two reads would merge.
const MIN_SCORE: i32 = 12;

/// The number of quality scores, one for each printable character.
const SCORES: usize = 94;

/// The probability that a base is wrong. Even a random guess is wrong only three times in four.
fn error_rate(score: usize) -> f64 {
    libm::pow(10.0, score as f64 / -10.0).min(0.75)
}

/// Error probabilities in millionths, by quality score. They are whole numbers so that their sums are exact.
struct ErrorRates {
    alone: [u32; SCORES],
    /// For each pair of scores, the first base's error probability if the other read agrees, and if it differs.
    paired: Vec<[u32; 2]>,
}

static ERROR_RATES: LazyLock<ErrorRates> = LazyLock::new(|| {
    let millionths = |error_rate: f64| libm::round(error_rate * 1e6) as u32;
    let rates: [f64; SCORES] = std::array::from_fn(error_rate);
    let posterior = |x: f64, y: f64| {
        let agreeing = x * y / 3.0 / (1.0 - x - y + 4.0 * x * y / 3.0);
        let differing = x * (1.0 - y / 3.0) / (x + y - 4.0 * x * y / 3.0);
        [agreeing, differing].map(millionths)
    };
    ErrorRates {
        alone: rates.map(millionths),
        paired: rates
            .iter()
            .flat_map(|&x| rates.map(|y| posterior(x, y)))
            .collect(),
    }
});

/// A read as the sequencer gave it. Its buffers are reused for the next read.
#[derive(Debug, Default)]
pub(super) struct Read {
    pub bases: Vec<u8>,
    /// Phred scores. A FASTA read gets the highest score at every base.
    pub scores: Vec<u8>,
}

impl Read {
    /// Loads an entry. `shift` is subtracted from each score, to convert Phred+64.
    pub fn load(&mut self, entry: &Entry, shift: u8) -> Result<()> {
        let body = entry.body.trim_end().as_bytes();
        self.bases.clear();
        if are_bases(body) || body.split(|&base| base == b'N').all(are_bases) {
            self.bases.extend_from_slice(body);
        } else {
            self.bases.extend_from_slice(entry.sequence()?.bases());
        }
        self.scores.clear();
        if let Some(scores) = entry.qualities() {
            self.scores
                .extend(scores.map(|score| score.saturating_sub(shift)));
        }
        self.scores.resize(self.bases.len(), SCORES as u8 - 1);
        Ok(())
    }

    /// Reverse-complements the bases, and reverses their scores.
    pub fn reverse_complement(&mut self) {
        self.bases.reverse();
        self.scores.reverse();
        for base in &mut self.bases {
            *base = complement(*base);
        }
    }
}

/// A merged pair or a single read, with each base's error probability in millionths.
#[derive(Debug, Default)]
pub(super) struct Merged {
    pub bases: Vec<u8>,
    pub errors: Vec<u32>,
}

impl Merged {
    /// Loads a read that has no mate.
    pub fn single(&mut self, read: &Read) {
        self.clear();
        self.append(&read.bases, &read.scores);
    }

    /// Merges two mates, from the start of `first` to the end of `second`. `second` starts at `offset` on
    /// `first`. Any bases outside that stretch are adapter, and are discarded.
    pub fn pair(&mut self, first: &Read, second: &Read, offset: isize) {
        let (i, j, length) = span(first.bases.len(), second.bases.len(), offset);
        self.clear();
        self.append(&first.bases[..i], &first.scores[..i]);
        let rates = &*ERROR_RATES;
        for (i, j) in (i..i + length).zip(j..) {
            let x = (first.bases[i], usize::from(first.scores[i]));
            let y = (second.bases[j], usize::from(second.scores[j]));
            let (base, error) = if code(y.0) == AMBIGUOUS {
                (x.0, rates.alone[x.1])
            } else if code(x.0) == AMBIGUOUS {
                (y.0, rates.alone[y.1])
            } else {
                // Between equal scores, the base that was read in the earlier cycle wins.
                let is_first = x.1 > y.1 || (x.1 == y.1 && i < second.bases.len() - j);
                let (kept, other) = if is_first { (x, y) } else { (y, x) };
                let both = rates.paired[kept.1 * SCORES + other.1];
                (kept.0, both[usize::from(x.0 != y.0)])
            };
            self.bases.push(base);
            self.errors.push(error);
        }
        self.append(&second.bases[j + length..], &second.scores[j + length..]);
    }

    fn clear(&mut self) {
        self.bases.clear();
        self.errors.clear();
    }

    fn append(&mut self, bases: &[u8], scores: &[u8]) {
        let alone = &ERROR_RATES.alone;
        self.bases.extend_from_slice(bases);
        self.errors
            .extend(scores.iter().map(|&score| alone[usize::from(score)]));
    }
}

/// Where the overlap starts in each read, and its length.
fn span(first: usize, second: usize, offset: isize) -> (usize, usize, usize) {
    let (i, j) = (offset.max(0) as usize, (-offset).max(0) as usize);
    (i, j, (first - i).min(second - j))
}

/// Bases, 64 to a `u64`: the two bits of their codes, and whether they are a known base.
#[derive(Debug, Default)]
struct Planes(Vec<[u64; 3]>);

impl Planes {
    fn load(&mut self, bases: &[u8]) {
        let pack = |bases: &[u8]| {
            let (mut low, mut high, mut known) = (0, 0, 0);
            // Eight bases at a time: the product gathers the lowest bit of each byte.
            for (at, eight) in bases.chunks(8).enumerate() {
                let codes = eight
                    .iter()
                    .rev()
                    .fold(0, |all, &base| all << 8 | u64::from(code(base) ^ AMBIGUOUS));
                let gather = |bits: u64| {
                    (bits & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080) >> 56
                        << (8 * at)
                };
                low |= gather(codes);
                high |= gather(codes >> 1);
                known |= gather(codes >> 2);
            }
            [low, high, known]
        };
        self.0.clear();
        self.0.extend(bases.chunks(64).map(pack));
        self.0.push([0; 3]);
    }

    /// The 64 bases from `start`. Those past the end are unknown.
    #[inline]
    fn window(&self, start: usize) -> [u64; 3] {
        let (low, high, shift) = (self.0[start / 64], self.0[start / 64 + 1], start % 64);
        let plane = |plane: usize| low[plane] >> shift | high[plane] << 1 << (63 - shift);
        [plane(0), plane(1), plane(2)]
    }
}

/// Where two windows have different bases, and where both have one.
#[inline]
fn compare(x: [u64; 3], y: [u64; 3]) -> (u64, u64) {
    let known = x[2] & y[2];
    (((x[0] ^ y[0]) | (x[1] ^ y[1])) & known, known)
}

/// Finds where mates overlap, and keeps its memory between pairs.
#[derive(Debug, Default)]
pub(super) struct Overlapper([Planes; 2]);

impl Overlapper {
    /// Finds where `second`, which is already reverse-complemented, starts on `first`. The offset with the best
    /// score wins, and a tie goes to the highest offset.
    pub fn offset(&mut self, first: &[u8], second: &[u8]) -> Option<isize> {
        let last = first.len().checked_sub(MIN_OVERLAP)?;
        let lowest = second.len().checked_sub(MIN_OVERLAP)?;
        let [a, b] = &mut self.0;
        a.load(first);
        b.load(second);
        let score = |offset| {
            let (i, j, length) = span(first.len(), second.len(), offset);
            let (mut compared, mut differences) = (0, 0);
            for step in 0..length.div_ceil(64) {
                let (different, known) = compare(a.window(i + 64 * step), b.window(j + 64 * step));
                differences += different.count_ones();
                if differences > MAX_DIFFERENCES {
                    return None;
                }
                compared += known.count_ones();
            }
            let score = compared as i32 - 3 * differences as i32;
            (score >= MIN_SCORE).then_some((score, offset))
        };
        // Most offsets fail in their first 64 bases, for which one of the reads does not move.
        let (start_a, start_b) = (a.window(0), b.window(0));
        let may_fit = |x, y| compare(x, y).0.count_ones() <= MAX_DIFFERENCES;
        let ahead = (0..last + 1).filter(|&at| may_fit(a.window(at), start_b));
        let behind = (1..lowest + 1).filter(|&at| may_fit(start_a, b.window(at)));
        let behind = behind.map(|at| -(at as isize));
        let offsets = ahead.map(|at| at as isize).chain(behind);
        let (_, offset) = offsets.filter_map(score).max()?;
        Some(offset)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{config, random};

    fn offset_plainly(first: &[u8], second: &[u8]) -> Option<isize> {
        let score = |offset: isize| {
            let columns: Vec<_> = (offset..)
                .zip(second)
                .filter_map(|(i, y)| Some((first.get(usize::try_from(i).ok()?)?, y)))
                .collect();
            let known = columns.iter().filter(|(x, y)| **x != b'N' && **y != b'N');
            let differences = known.clone().filter(|(x, y)| x != y).count() as i32;
            let score = (known.count() as i32 - differences) - 2 * differences;
            (columns.len() >= 16 && differences <= 10 && score >= 12).then_some((score, offset))
        };
        (-400..400).filter_map(score).max().map(|best| best.1)
    }

    proptest! {
        #![proptest_config(config(300))]

        #[test]
        fn finds_the_offset_that_trying_each_base_does(
            seed: u64,
            period in prop_oneof![3..40_usize, Just(400)],
            starts in [0..150_usize, 0..150_usize],
            lengths in [0..250_usize, 0..250_usize],
            edits in prop::collection::vec((0..250_usize, 0..5_usize), 0..25),
        ) {
            let gene = random(period, seed).repeat(400 / period + 1);
            let [first, mut second] = [0, 1].map(|side| gene[starts[side]..][..lengths[side]].to_vec());
            for (at, base) in edits.into_iter().filter(|edit| edit.0 < lengths[1]) {
                second[at] = b"ACGTN"[base];
            }
            let offset = Overlapper::default().offset(&first, &second);
            prop_assert_eq!(offset, offset_plainly(&first, &second));
        }
    }

    #[test]
    fn agreement_lowers_the_error_probability_and_the_better_base_wins() {
        let read = |bases: &str, scores: [u8; 4]| Read {
            bases: bases.into(),
            scores: scores.into(),
        };
        let mut merged = Merged::default();
        let (first, second) = (
            read("ACGN", [20, 10, 10, 2]),
            read("CTAC", [10, 20, 30, 40]),
        );
        merged.pair(&first, &second, 1);
        assert_eq!(merged.bases, b"ACTAC");
        assert_eq!(merged.errors, [10_000, 4_098, 88_957, 1_000, 100]);
    }

    #[test]
    fn adapters_beyond_a_short_amplicon_are_cut_off() {
        let gene = random(100, 1);
        let [first, second] = [&gene[20..], &gene[..80]].map(|bases| Read {
            bases: bases.to_vec(),
            scores: vec![30; 80],
        });
        let offset = Overlapper::default().offset(&first.bases, &second.bases);
        let mut merged = Merged::default();
        merged.pair(&first, &second, offset.unwrap());
        assert_eq!(merged.bases, gene[20..80]);
    }
}
