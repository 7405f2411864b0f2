//! Runs the five algorithms on a few sequences, and records each step.
//!
//! Start with [`CompareMethods`]. `network.rs` draws the results, and `moves.rs` narrates the steps.

mod layout;
mod moves;
mod network;

pub use moves::{after_moves, narration};
pub(crate) use network::{Network, Panel, otus, spelled};
pub use network::{close_pairs, grouping, letter, side_by_side};

#[cfg(feature = "cli")]
use crate::results::otus::subset::SubsetOptions;
use crate::{
    cluster::{Clusterer, Confusion, opticlust},
    results::{
        otus::subset::{FindSubset, Subset},
        prelude::*,
    },
};

/// What an algorithm does next. Sequences are positions in the subset.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Action {
    /// The groups of two sequences merge, at an identity in tenths of a percent.
    Merge(u32, u32, u16),
    /// The two most similar groups are too far apart, which ends the merging.
    Stop(u32, u32, u16),
    /// A sequence becomes a centroid.
    Found(u32),
    /// A sequence joins a centroid.
    Join(u32, u32),
    /// A sequence moves to another sequence's OTU, or to a new OTU of its own. The number is MCC_SW after the
    /// move.
    Move(u32, Option<u32>, f64),
}

/// A division of a subset into OTUs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Division {
    pub otus: Clustering,
    /// The confusion matrix of “is a close pair” against “is in the same OTU”.
    pub pairs: Confusion,
}

impl Division {
    /// Whether every close pair shares an OTU, and no other pair does.
    pub fn is_perfect(&self) -> bool {
        self.pairs.false_negatives() + self.pairs.false_positives() == 0
    }
}

/// The steps and the result of one algorithm.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MethodTrace {
    pub method: Method,
    /// Each action, with the OTUs after it.
    pub moves: Vec<(Action, Division)>,
    pub result: Division,
    /// The OTUs that these sequences fall in when the whole dataset is clustered.
    pub within_all: Option<Clustering>,
}

/// Every algorithm on one subset, which is clustered on its own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MethodComparison {
    pub subset: Subset,
    pub threshold: Threshold,
    /// Whether every sequence was taken to be as abundant as any other.
    pub even: bool,
    /// Every sequence alone, which is how each algorithm starts.
    pub start: Division,
    /// The algorithms that gave a result. With a sparse distance matrix, some may be missing.
    pub traces: Vec<MethodTrace>,
}

impl Subset {
    /// Puts leaves with the same label in one OTU, and scores that division at `threshold`.
    pub fn divide(&self, labels: Vec<u32>, threshold: Threshold) -> Division {
        let (otus, mut pairs) = (Clustering::from_labels(labels), Confusion::default());
        for (a, b) in self.pairs() {
            let close = self.is_close(a, b, threshold);
            let together = otus.otus()[a] == otus.otus()[b];
            pairs.pairs += 1;
            pairs.alike += u64::from(close);
            pairs.together += u64::from(together);
            pairs.both += u64::from(close && together);
        }
        Division { otus, pairs }
    }
}

impl MethodComparison {
    pub fn get(&self, method: Method) -> Option<&MethodTrace> {
        self.traces.iter().find(|trace| trace.method == method)
    }

    /// `id name abundance`, and a column of OTUs for each method.
    pub fn table(&self) -> Table {
        let methods = self.traces.iter().map(|trace| trace.method.name());
        let rows = (0..).zip(&self.subset.leaves).map(|(at, leaf)| {
            let otus = self
                .traces
                .iter()
                .map(|trace| Clustering::name(trace.result.otus.otu(at)));
            let about = [
                leaf.id.as_str().into(),
                leaf.name().into(),
                leaf.abundance.into(),
            ];
            about.into_iter().chain(otus.map(Cell::from)).collect()
        });
        Table {
            columns: (["id", "name", "abundance"].into_iter().chain(methods))
                .map(str::to_owned)
                .collect(),
            rows: rows.collect(),
        }
    }

    pub fn moves(&self) -> Table {
        let id = |at: u32| Cell::from(self.subset.leaves[at as usize].id.as_str());
        let rows = self.traces.iter().flat_map(|trace| {
            (1_u32..)
                .zip(&trace.moves)
                .map(|(number, (action, after))| {
                    let pair = |a: u32, b: u32| {
                        Some(self.subset.identity(a as usize, b as usize)?.tenths())
                    };
                    let (name, a, b, tenths) = match *action {
                        Action::Merge(a, b, tenths) => ("merge", a, Some(b), Some(tenths)),
                        Action::Stop(a, b, tenths) => ("stop", a, Some(b), Some(tenths)),
                        Action::Found(a) => ("found", a, None, None),
                        Action::Join(a, b) => ("join", a, Some(b), pair(a, b)),
                        Action::Move(a, b, _) => ("move", a, b, b.and_then(|b| pair(a, b))),
                    };
                    let identity = tenths.map(|tenths| Cell::Number {
                        value: f64::from(tenths) / 10.0,
                        decimals: 1,
                    });
                    [
                        trace.method.name().into(),
                        number.into(),
                        name.into(),
                        id(a),
                        b.map(id).into(),
                        identity.into(),
                        after.otus.count().into(),
                        Cell::score(after.pairs.mcc()),
                    ]
                })
        });
        let columns = [
            "method", "move", "action", "id1", "id2", "identity", "otus", "mcc_sw",
        ];
        Table::new(columns, rows)
    }
}

/// The actions that lead `method` to `otus`.
fn actions(
    subset: &Subset,
    clusterer: &Clusterer,
    method: Method,
    threshold: Threshold,
    seed: u64,
    otus: &Clustering,
) -> Result<Vec<Action>> {
    let mut actions = Vec::new();
    if let Some(linkage) = method.linkage() {
        for merge in subset.known(clusterer.dendrogram(linkage, &Unwatched)?) {
            if merge.tenths < threshold.tenths() {
                actions.push(Action::Stop(merge.a, merge.b, merge.tenths));
                break;
            }
            actions.push(Action::Merge(merge.a, merge.b, merge.tenths));
        }
    } else if method == Method::OptiClust {
        opticlust(clusterer.graph(), threshold, seed, &mut |step| {
            actions.push(Action::Move(step.sequence, step.joins, step.mcc));
        });
    } else {
        let groups = otus.groups();
        for (at, &otu) in (0..).zip(otus.otus()) {
            actions.push(match groups[otu as usize][0] {
                centroid if centroid == at => Action::Found(at),
                centroid => Action::Join(at, centroid),
            });
        }
    }
    Ok(actions)
}

impl Action {
    /// The sequence that the action is about, and the sequence that it joins or is compared with.
    pub fn sequences(self) -> (u32, Option<u32>) {
        match self {
            Self::Merge(a, b, _) | Self::Stop(a, b, _) | Self::Join(a, b) => (a, Some(b)),
            Self::Found(a) => (a, None),
            Self::Move(a, b, _) => (a, b),
        }
    }

    fn renumbered(self, new: impl Fn(u32) -> u32) -> Self {
        match self {
            Self::Merge(a, b, tenths) => Self::Merge(new(a), new(b), tenths),
            Self::Stop(a, b, tenths) => Self::Stop(new(a), new(b), tenths),
            Self::Found(a) => Self::Found(new(a)),
            Self::Join(a, b) => Self::Join(new(a), new(b)),
            Self::Move(a, b, mcc) => Self::Move(new(a), b.map(new), mcc),
        }
    }

    fn apply(self, labels: &mut [u32]) {
        match self {
            Self::Merge(a, b, _) => {
                let (to, from) = (labels[a as usize], labels[b as usize]);
                for label in labels.iter_mut().filter(|label| **label == from) {
                    *label = to;
                }
            }
            Self::Join(a, b) | Self::Move(a, Some(b), _) => labels[a as usize] = labels[b as usize],
            Self::Move(a, None, _) => {
                let free = (0..).find(|label| !labels.contains(label));
                labels[a as usize] = free.expect("it shared a label, so one is free");
            }
            Self::Stop(..) | Self::Found(_) => {}
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CompareMethods {
    pub subset: FindSubset,
    pub threshold: Threshold,
    /// Whether all abundances count as 1.
    pub even: bool,
}

impl Query for CompareMethods {
    type Answer = MethodComparison;

    fn answer(&self, pipeline: &Pipeline) -> Result<Self::Answer> {
        let (threshold, even) = (self.threshold, self.even);
        let choice = self.subset.choice.clone().for_network();
        let subset = FindSubset {
            choice,
            ..self.subset
        }
        .find(pipeline)?;
        let analysis = pipeline.analysis()?;
        analysis.clusterer().check(threshold)?;
        let leaves = &subset.leaves;
        let abundance = |at: usize| if even { 1 } else { leaves[at].abundance };
        let mut order: Vec<usize> = (0..leaves.len()).collect();
        if even {
            let bases = |at: usize| &analysis.dataset().sequences[leaves[at].sequence as usize];
            order.arrange_by_key(|&at| (bases(at), &leaves[at].id));
        }
        let clusterer = subset.clusterer(&order, order.iter().map(|&at| abundance(at)).collect());
        let alone: Vec<u32> = (0..leaves.len() as u32).collect();

        let mut traces = Vec::new();
        for method in Method::ALL {
            let Ok(otus) = clusterer.cluster(method, threshold, analysis.seed(), &Unwatched) else {
                continue;
            };
            let mut labels = alone.clone();
            let seed = analysis.seed();
            let mut moves = Vec::new();
            for action in actions(&subset, &clusterer, method, threshold, seed, &otus)? {
                let action = action.renumbered(|at| order[at as usize] as u32);
                action.apply(&mut labels);
                moves.push((action, subset.divide(labels.clone(), threshold)));
            }
            for (&leaf, &otu) in order.iter().zip(otus.otus()) {
                labels[leaf] = otu;
            }
            pipeline.progress.advance(0)?;
            let all = analysis.cluster(method, threshold, pipeline.progress);
            let within_all = all.ok().map(|all| {
                let otu = |at: usize| all.otu(leaves[at].sequence);
                let first_with = |at| (0..at).find(|&other| otu(other) == otu(at)).unwrap_or(at);
                let labels = (0..leaves.len()).map(|at| first_with(at) as u32);
                Clustering::from_labels(labels.collect())
            });
            traces.push(MethodTrace {
                method,
                moves,
                result: subset.divide(labels, threshold),
                within_all,
            });
        }
        Ok(MethodComparison {
            start: subset.divide(alone, threshold),
            subset,
            threshold,
            even,
            traces,
        })
    }
}

/// Cluster a few sequences with each of the five algorithms, ignoring the rest of the data
///
/// Columns: id name abundance nn an fn oc agc
#[cfg(feature = "cli")]
#[derive(clap::Args)]
pub struct AlgorithmsCommand {
    /// Treat all sequences as equally abundant
    #[arg(long)]
    even: bool,
    /// Instead, print each move of each algorithm
    #[arg(long)]
    moves: bool,
    /// The identity threshold
    #[arg(long, value_name = "PERCENT", default_value_t = Threshold::CONVENTIONAL)]
    threshold: Threshold,
    #[command(flatten)]
    subset: SubsetOptions,
}

#[cfg(feature = "cli")]
impl Command for AlgorithmsCommand {
    const EXAMPLES: &[&str] = &[
        "otulab algorithms --example soil100 --around soilclone.4 --most 16",
        "otulab algorithms --example soil100 --among soilclone.4,soilclone.7,soilclone.12 --moves",
    ];

    fn run(self, terminal: &mut Terminal) -> io::Result<()> {
        terminal.check(self.threshold)?;
        let query = CompareMethods {
            subset: self.subset.query(),
            threshold: self.threshold,
            even: self.even,
        };
        let comparison = query.answer(&terminal.load_down_to(self.threshold)?)?;
        comparison.subset.tell(terminal);
        terminal.print(&if self.moves {
            comparison.moves()
        } else {
            comparison.table()
        })
    }
}
