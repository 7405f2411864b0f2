//! Reads an alignment out of the kernel's scores, settling ties as [`crate::align::align_plainly`] does.
//!
//! Where two bases match, pairing them is always optimal: a gap that ended there could move one
//! place back. So runs of matches are skipped eight bases at a time, and the scores are read only
//! at differences.

use super::Lane;
use crate::align::{
    Column, Tally,
    query::Query,
    scoring::{MATCH, gain, gap_cost, paired},
};

/// The best score of the first `i` bases of the query against the first `j` of the target. It is
/// exact on every optimal alignment, and nowhere too high. `None` if it was not kept.
pub trait Scores {
    fn at(&self, i: usize, j: usize) -> Option<i32>;
}

/// Takes the runs of an alignment from right to left. The query is `a`.
pub struct Sink {
    pub tally: Tally,
    /// The runs themselves, if they are wanted.
    pub runs: Option<Vec<(Column, u32)>>,
}

impl Sink {
    pub fn new(keep_runs: bool) -> Self {
        Self {
            tally: Tally::default(),
            runs: keep_runs.then(Vec::new),
        }
    }

    #[inline(always)]
    pub fn push(&mut self, column: Column, length: usize) {
        self.tally.add(column, length as u32);
        if let Some(runs) = &mut self.runs {
            runs.push((column, length as u32));
        }
    }
}

pub fn trace(scores: &impl Scores, query: &Query, lane: &Lane, mut sink: Sink) -> Option<Sink> {
    let target = lane.bases;
    let (n, m) = (query.len(), target.len());
    // Steps back in the query and in the target, in the order that ties prefer.
    let ways = if lane.query_first {
        [(1, 0), (0, 1)]
    } else {
        [(0, 1), (1, 0)]
    };

    let (mut i, mut j, mut score) = (n, m, scores.at(n, m)?);
    let fewest_bases = (lane.seed.score / MATCH) as usize;
    for length in 1..=n.max(m) - fewest_bases {
        for (up, back) in ways {
            if let (Some(row), Some(column)) =
                (n.checked_sub(up * length), m.checked_sub(back * length))
            {
                let here = scores.at(row, column)?;
                if here > score {
                    (i, j, score) = (row, column, here);
                }
            }
        }
    }
    debug_assert!(score >= lane.seed.score);
    sink.push(Column::OverhangA, n - i);
    sink.push(Column::OverhangB, m - j);

    loop {
        let run = query.run_before(i, &target[..j]);
        sink.push(Column::Match, run);
        (i, j, score) = (i - run, j - run, score - MATCH * run as i32);
        if i == 0 || j == 0 {
            break;
        }
        let pair = paired(query.bases()[i - 1], target[j - 1]);
        if scores.at(i - 1, j - 1)? + gain(pair) == score {
            sink.push(pair, 1);
            (i, j, score) = (i - 1, j - 1, score - gain(pair));
            continue;
        }
        let mut gaps = (1..=i.max(j))
            .flat_map(|length| ways.map(|(up, back)| (up * length, back * length)))
            .filter(|&(up, back)| up <= i && back <= j);
        let (up, back) = loop {
            let (up, back) = gaps
                .next()
                .expect("a cell on an optimal alignment has a predecessor");
            if scores.at(i - up, j - back)? == score + gap_cost(up + back) {
                break (up, back);
            }
        };
        sink.push(
            if up > 0 { Column::OnlyA } else { Column::OnlyB },
            up + back,
        );
        (i, j, score) = (i - up, j - back, score + gap_cost(up + back));
    }
    sink.push(Column::OverhangA, i);
    sink.push(Column::OverhangB, j);
    Some(sink)
}
