//! The five algorithms on the same few sequences, move by move.

use serde::{Deserialize, Serialize};

use super::{Analysis, Neighbourhood};
use crate::{
    Result, Threshold,
    cluster::{Clusterer, Clustering, Graph, Method, opticlust},
    metrics::Confusion,
    progress::{Progress, Unwatched},
    table::{Cell, Table},
};

/// What an algorithm does next. Sequences are positions in the neighbourhood.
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
    /// A sequence moves to the OTU of another, or out on its own, which gives this MCC_SW.
    Move(u32, Option<u32>, f64),
}

/// A division of a neighbourhood into OTUs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Division {
    pub otus: Clustering,
    /// Close against same OTU.
    pub pairs: Confusion,
}

impl Division {
    /// Whether every close pair shares an OTU, and no other pair does.
    pub fn is_perfect(&self) -> bool {
        self.pairs.false_negatives() + self.pairs.false_positives() == 0
    }
}

/// How one algorithm fares.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entrant {
    pub method: Method,
    /// Each action, with what there is after it.
    pub moves: Vec<(Action, Division)>,
    pub result: Division,
    /// The OTUs that these sequences fall in when the whole dataset is clustered.
    pub within_all: Option<Clustering>,
}

/// Every algorithm on one neighbourhood, which is clustered on its own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contest {
    pub among: Neighbourhood,
    pub threshold: Threshold,
    /// Whether every sequence was taken to be as abundant as any other.
    pub even: bool,
    /// Every sequence alone, which is how each algorithm starts.
    pub start: Division,
    /// Those that have an answer, which on a sparse distance matrix may not be all.
    pub entrants: Vec<Entrant>,
}

impl Neighbourhood {
    /// The OTUs in which the leaves that share a label lie, judged at `threshold`.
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

impl Contest {
    /// The entrant of a method, if it has an answer.
    pub fn get(&self, method: Method) -> Option<&Entrant> {
        self.entrants.iter().find(|it| it.method == method)
    }

    /// `id name abundance`, and a column of OTUs for each method.
    pub fn table(&self) -> Table {
        let methods = self.entrants.iter().map(|it| it.method.name());
        let rows = (0..).zip(&self.among.leaves).map(|(at, leaf)| {
            let otus = (self.entrants.iter()).map(|it| Clustering::name(it.result.otus.otu(at)));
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

    /// `method move action id1 id2 identity otus mcc_sw`, a row a move.
    pub fn moves(&self) -> Table {
        let id = |at: u32| Cell::from(self.among.leaves[at as usize].id.as_str());
        let rows = self.entrants.iter().flat_map(|entrant| {
            (1_u32..)
                .zip(&entrant.moves)
                .map(|(number, (action, after))| {
                    let pair = |a: u32, b: u32| {
                        Some(self.among.identity(a as usize, b as usize)?.tenths())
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
                        entrant.method.name().into(),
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

impl Analysis {
    /// Runs each algorithm on `among` alone. If `even`, all abundances count as 1.
    pub fn contest(
        &self,
        among: Neighbourhood,
        threshold: Threshold,
        even: bool,
        progress: &dyn Progress,
    ) -> Result<Contest> {
        self.clusterer().check(threshold)?;
        let leaves = &among.leaves;
        let abundance = |at: usize| if even { 1 } else { leaves[at].abundance };
        let mut order: Vec<usize> = (0..leaves.len()).collect();
        if even {
            let letters = |at: usize| &self.dataset().sequences[leaves[at].sequence as usize];
            order.sort_by_key(|&at| (letters(at), &leaves[at].id));
        }
        let clusterer = among.clusterer(&order, order.iter().map(|&at| abundance(at)).collect());
        let alone: Vec<u32> = (0..leaves.len() as u32).collect();

        let mut entrants = Vec::new();
        for method in Method::ALL {
            let Ok(otus) = clusterer.cluster(method, threshold, self.seed(), &Unwatched) else {
                continue;
            };
            let mut labels = alone.clone();
            let moves = actions(&among, &clusterer, method, threshold, self.seed(), &otus)?
                .into_iter()
                .map(|action| {
                    let action = action.renumbered(|at| order[at as usize] as u32);
                    action.apply(&mut labels);
                    (action, among.divide(labels.clone(), threshold))
                })
                .collect();
            for (&leaf, &otu) in order.iter().zip(otus.otus()) {
                labels[leaf] = otu;
            }
            progress.advance(0)?;
            let within_all = self.cluster(method, threshold, progress).ok().map(|all| {
                let otu = |at: usize| all.otu(leaves[at].sequence);
                let first_with = |at| (0..at).find(|&other| otu(other) == otu(at)).unwrap_or(at);
                Clustering::from_labels((0..leaves.len()).map(|at| first_with(at) as u32).collect())
            });
            entrants.push(Entrant {
                method,
                moves,
                result: among.divide(labels, threshold),
                within_all,
            });
        }
        Ok(Contest {
            start: among.divide(alone, threshold),
            among,
            threshold,
            even,
            entrants,
        })
    }
}

/// The actions that lead `method` to `otus`.
fn actions(
    among: &Neighbourhood,
    clusterer: &Clusterer,
    method: Method,
    threshold: Threshold,
    seed: u64,
    otus: &Clustering,
) -> Result<Vec<Action>> {
    let mut actions = Vec::new();
    if let Some(linkage) = method.linkage() {
        for merge in among.known(clusterer.dendrogram(linkage, &Unwatched)?) {
            if merge.tenths < threshold.tenths() {
                actions.push(Action::Stop(merge.a, merge.b, merge.tenths));
                break;
            }
            actions.push(Action::Merge(merge.a, merge.b, merge.tenths));
        }
    } else if method == Method::OptiClust {
        actions = searched(clusterer.graph(), threshold, seed);
    } else {
        let groups = otus.groups();
        actions.extend(
            (0..)
                .zip(otus.otus())
                .map(|(at, &otu)| match groups[otu as usize][0] {
                    centroid if centroid == at => Action::Found(at),
                    centroid => Action::Join(at, centroid),
                }),
        );
    }
    Ok(actions)
}

fn searched(graph: &Graph, threshold: Threshold, seed: u64) -> Vec<Action> {
    let mut actions = Vec::new();
    opticlust(graph, threshold, seed, &mut |step| {
        actions.push(Action::Move(step.sequence, step.joins, step.mcc));
    });
    actions
}

impl Action {
    /// The sequence that acts, and the one that it goes to or is held against.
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
                (labels.iter_mut().filter(|it| **it == from)).for_each(|it| *it = to);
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
