//! The seed alignment: a chain of shared k-mers. It is a valid alignment, so the optimal one scores
//! at least as much. That lower bound makes the band and the k-mer bound lossless.

use super::{query::Query, scoring::gap_cost, target::K};

/// Shorter exact matches occur by chance.
const MIN_ANCHOR: usize = 11;
/// How far the scan moves on from a k-mer that it does not find.
const STRIDE: usize = 3;
/// What a base on the right diagonal gains over one on a wrong diagonal, roughly.
const ANCHOR_GAIN: i32 = 4;
/// How many anchors back a chain may reach.
const REACH: usize = 8;

/// What is known of a pair before it is aligned.
#[derive(Clone, Copy, Debug)]
pub struct SeedAlignment {
    /// The score of one valid alignment, which is a lower bound on the optimal score.
    pub score: i32,
    /// The diagonal (query position minus target position) that most of that alignment follows.
    pub diagonal: isize,
    /// The lowest and the highest diagonal that a traceback along it would read.
    pub corridor: [isize; 2],
}

/// Exact matches on one diagonal, between two positions of the target.
#[derive(Clone, Copy)]
struct Anchor {
    diagonal: isize,
    start: usize,
    end: usize,
    matches: usize,
    /// The value of the best chain that ends here, and its previous anchor.
    value: i32,
    previous: Option<usize>,
}

/// Makes seed alignments, reusing its memory.
#[derive(Default)]
pub struct Seeder {
    anchors: Vec<Anchor>,
    chain: Vec<Anchor>,
}

impl Seeder {
    pub fn align(&mut self, query: &Query, target: &[u8]) -> SeedAlignment {
        self.find_anchors(query, target, 1);
        self.chain_anchors();
        let heaviest = self.chain.iter().max_by_key(|anchor| anchor.matches);
        let diagonal = heaviest.map_or(0, |anchor| anchor.diagonal);
        // To find a gap, the traceback looks as far to the other side.
        let corridor = (self.chain.array_windows()).fold([diagonal; 2], |[low, high], [a, b]| {
            let gap = (a.diagonal - b.diagonal).abs();
            [low.min(b.diagonal - gap), high.max(b.diagonal + gap)]
        });
        SeedAlignment {
            score: self.score(query, target, true),
            diagonal,
            corridor,
        }
    }

    /// A quick lower bound on the score, from an alignment through at most this many `anchors`.
    pub fn rough_score(&mut self, query: &Query, target: &[u8], anchors: usize) -> i32 {
        self.find_anchors(query, target, target.len() / anchors + 1);
        self.chain_anchors();
        self.score(query, target, false)
    }

    /// Finds the anchors. After each anchor the scan skips `leap` bases, and it starts half that far in.
    fn find_anchors(&mut self, query: &Query, target: &[u8], leap: usize) {
        self.anchors.clear();
        let mut j = leap / 2;
        while let Some(kmer) = target.get(j..).and_then(<[u8]>::first_chunk::<K>) {
            let Some(i) = query.find(kmer) else {
                j += STRIDE;
                continue;
            };
            let (start, end) = (
                j - query.run_before(i, &target[..j]),
                j + query.run_from(i, &target[j..]),
            );
            let (diagonal, matches) = (i as isize - j as isize, end - start);
            match self.anchors.last_mut() {
                Some(last) if last.diagonal == diagonal => {
                    last.end = end;
                    last.matches += matches;
                }
                _ if matches >= MIN_ANCHOR => {
                    self.anchors.push(Anchor {
                        diagonal,
                        start,
                        end,
                        matches,
                        value: 0,
                        previous: None,
                    });
                }
                _ => {
                    j += STRIDE;
                    continue;
                }
            }
            j = end + leap;
        }
    }

    /// Keeps the anchors that are worth the gaps between them.
    fn chain_anchors(&mut self) {
        for next in 0..self.anchors.len() {
            let anchor = self.anchors[next];
            let (mut value, mut previous) = (0, None);
            for (at, before) in self.anchors[..next]
                .iter()
                .enumerate()
                .skip(next.saturating_sub(REACH))
            {
                let shift = before.diagonal.abs_diff(anchor.diagonal);
                let in_order =
                    before.end as isize + before.diagonal < anchor.end as isize + anchor.diagonal;
                let reached = before.value - if shift == 0 { 0 } else { gap_cost(shift) };
                if in_order && reached > value {
                    (value, previous) = (reached, Some(at));
                }
            }
            self.anchors[next] = Anchor {
                value: value + ANCHOR_GAIN * anchor.matches as i32,
                previous,
                ..anchor
            };
        }
        self.chain.clear();
        let mut last = (0..self.anchors.len()).max_by_key(|&at| self.anchors[at].value);
        while let Some(at) = last {
            self.chain.push(self.anchors[at]);
            last = self.anchors[at].previous;
        }
        self.chain.reverse();
    }

    /// Scores the chain from border to border, with one gap between neighbouring diagonals. The gap is placed
    /// where it scores best if `is_careful`, and otherwise halfway.
    fn score(&self, query: &Query, target: &[u8], is_careful: bool) -> i32 {
        let first = self.chain.first().map_or(0, |anchor| anchor.diagonal);
        let (mut i, mut j) = (first.max(0).unsigned_abs(), first.min(0).unsigned_abs());
        let (mut score, mut matched_to) = (0, 0);
        for anchor in &self.chain {
            let shift = anchor.diagonal - (i as isize - j as isize);
            let (skip_i, skip_j) = (shift.max(0).unsigned_abs(), shift.min(0).unsigned_abs());
            if shift != 0 {
                // The gap opens after `steps` more columns, and closes before this anchor's end.
                let Some(room) = anchor.end.checked_sub(j + skip_j) else {
                    continue;
                };
                let latest = anchor.start.saturating_sub(j + skip_j).min(room);
                let earliest = usize::saturating_sub(matched_to, j).min(latest);
                let halfway = earliest.midpoint(latest);
                let tried = if is_careful {
                    earliest..latest
                } else {
                    halfway..halfway
                };
                let (mut steps, mut lead, mut best_lead) = (tried.start, 0, 0);
                for step in tried {
                    lead += query.gain(i + step, target[j + step])
                        - query.gain(i + skip_i + step, target[j + skip_j + step]);
                    if lead > best_lead {
                        (steps, best_lead) = (step + 1, lead);
                    }
                }
                score += query.gapless(i, &target[j..j + steps]) - gap_cost(shift.unsigned_abs());
                (i, j) = (i + steps + skip_i, j + steps + skip_j);
            }
            matched_to = anchor.end;
        }
        let steps = (query.len() - i).min(target.len() - j);
        (score + query.gapless(i, &target[j..j + steps])).max(0)
    }
}
