//! OptiClust (Westcott and Schloss 2017): a local search for the OTUs with the highest MCC_SW.

use rand::{SeedableRng, seq::SliceRandom};
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use super::{Clustering, Graph, Partner};
use crate::{Threshold, cluster::Confusion, sets::pairs_among};

/// The search stops when a pass gains no more than this, as in mothur.
const SMALLEST_GAIN: f64 = 0.0001;
const MOST_PASSES: usize = 100;

/// One step of the search.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Move {
    pub sequence: u32,
    /// The partner whose OTU it joins, or none if it leaves to be alone.
    pub joins: Option<u32>,
    /// MCC_SW afterwards.
    pub mcc: f64,
}

/// Clusters at `threshold`, visiting sequences in an order drawn from `seed`. Tells `watch` of
/// each move.
pub fn opticlust(
    graph: &Graph,
    threshold: Threshold,
    seed: u64,
    watch: &mut dyn FnMut(Move),
) -> Clustering {
    let mut search = Search::new(graph, threshold);
    if search.confusion.alike == search.confusion.pairs {
        return Clustering::from_labels(vec![0; search.otus.len()]);
    }
    // All sequences are shuffled, so that the order does not depend on threshold or floor.
    let mut order: Vec<u32> = (0..graph.sequences()).collect();
    order.shuffle(&mut Pcg32::seed_from_u64(seed));
    let visits: Vec<_> = (order.into_iter())
        .map(|sequence| (sequence, graph.partners(sequence, threshold)))
        .filter(|(_, partners)| !partners.is_empty())
        .collect();

    for _ in 0..MOST_PASSES {
        let before = search.mcc;
        for &(sequence, partners) in &visits {
            if let Some(step) = search.visit(sequence, partners) {
                watch(step);
            }
        }
        if search.mcc - before <= SMALLEST_GAIN {
            break;
        }
    }
    Clustering::from_labels(search.otus)
}

struct Search {
    otus: Vec<u32>,
    sizes: Vec<u32>,
    empty: Vec<u32>,
    confusion: Confusion,
    mcc: f64,
    /// During a visit: the partners in each OTU, and the first partner of each OTU that has any.
    shared: Vec<u32>,
    firsts: Vec<u32>,
}

impl Search {
    fn new(graph: &Graph, threshold: Threshold) -> Self {
        let len = graph.sequences() as usize;
        Self {
            otus: (0..graph.sequences()).collect(),
            sizes: vec![1; len],
            empty: Vec::with_capacity(len),
            confusion: Confusion {
                pairs: pairs_among(len as u64),
                alike: graph.close_pairs(threshold),
                ..Confusion::default()
            },
            mcc: 0.0,
            shared: vec![0; len],
            firsts: Vec::with_capacity(len),
        }
    }

    /// Tries leaving the sequence where it is, alone, and in each partner's OTU. An option wins only with a
    /// strictly higher score.
    fn visit(&mut self, sequence: u32, partners: &[Partner]) -> Option<Move> {
        for partner in partners {
            let shared = &mut self.shared[self.otus[partner.sequence() as usize] as usize];
            if *shared == 0 {
                self.firsts.push(partner.sequence());
            }
            *shared += 1;
        }
        let home = self.otus[sequence as usize] as usize;
        let alone = Confusion {
            together: self.confusion.together - u64::from(self.sizes[home] - 1),
            both: self.confusion.both - u64::from(self.shared[home]),
            ..self.confusion
        };

        let mut best = None;
        let mut consider = |confusion: Confusion, joins| {
            let mcc = confusion.mcc().unwrap_or(0.0);
            if mcc > self.mcc {
                (self.confusion, self.mcc) = (confusion, mcc);
                best = Some(Move {
                    sequence,
                    joins,
                    mcc,
                });
            }
        };
        consider(alone, None);
        for partner in self.firsts.drain(..) {
            let otu = self.otus[partner as usize] as usize;
            let shared = std::mem::take(&mut self.shared[otu]);
            if otu != home {
                let joined = Confusion {
                    together: alone.together + u64::from(self.sizes[otu]),
                    both: alone.both + u64::from(shared),
                    ..alone
                };
                consider(joined, Some(partner));
            }
        }

        let step = best?;
        self.sizes[home] -= 1;
        if self.sizes[home] == 0 {
            self.empty.push(home as u32);
        }
        let otu = match step.joins {
            Some(partner) => self.otus[partner as usize],
            None => self.empty.pop().expect("it shared an OTU, so one is empty"),
        };
        self.otus[sequence as usize] = otu;
        self.sizes[otu as usize] += 1;
        Some(step)
    }
}
