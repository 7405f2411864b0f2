//! Results that need no known species: the diversity of the OTUs, and how well the algorithms agree. Start
//! with [`MeasureDiversity`].

mod figure;

pub use figure::{agreement, rank_abundance, shannon};

use std::cmp::Reverse;

use crate::{results::prelude::*, sets::pairs_among};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Alpha {
    pub richness: u32,
    /// Shannon's index of the OTUs' abundances, in nats.
    pub shannon: f64,
    /// The OTUs with an abundance of 1.
    pub singletons: u32,
}

/// Every method at one threshold, in the order of [`Method::ALL`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Level {
    pub alphas: Vec<Option<Alpha>>,
    /// For each pair of algorithms, the adjusted Rand index of their OTUs over the distinct sequences.
    pub agreement: Vec<Vec<Option<f64>>>,
}

impl Level {
    /// Each unordered pair of algorithms, with its agreement.
    pub fn pairs(&self) -> impl Iterator<Item = ([Method; 2], Option<f64>)> {
        self.agreement.iter().enumerate().flat_map(|(a, row)| {
            row.iter()
                .enumerate()
                .skip(a + 1)
                .map(move |(b, &ari)| ([a, b].map(|at| Method::ALL[at]), ari))
        })
    }
}

/// Diversity and agreement across the sweep.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diversity {
    /// From the floor up.
    pub levels: Vec<(Threshold, Level)>,
}

impl Diversity {
    /// The results at one threshold, or `None` below the floor.
    pub fn at(&self, threshold: Threshold) -> Option<&Level> {
        self.levels
            .iter()
            .find_map(|(at, level)| (*at == threshold).then_some(level))
    }

    pub fn table(&self) -> Table {
        let rows = Method::ALL
            .into_iter()
            .enumerate()
            .flat_map(|(at, method)| {
                self.levels.iter().map(move |(threshold, level)| {
                    let alpha = level.alphas[at];
                    [
                        method.name().into(),
                        (*threshold).into(),
                        alpha.map(|alpha| alpha.richness).into(),
                        Cell::score(alpha.map(|alpha| alpha.shannon)),
                        alpha.map(|alpha| alpha.singletons).into(),
                    ]
                })
            });
        Table::new(
            ["method", "threshold", "richness", "shannon", "singletons"],
            rows,
        )
    }

    pub fn agreement_table(&self) -> Table {
        let rows = self.levels.iter().flat_map(|(threshold, level)| {
            level.pairs().map(|([a, b], ari)| {
                [
                    (*threshold).into(),
                    a.name().into(),
                    b.name().into(),
                    Cell::score(ari),
                ]
            })
        });
        Table::new(["threshold", "method1", "method2", "ari"], rows)
    }
}

/// The abundances of the OTUs at one threshold, from the largest down.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RankAbundance {
    pub threshold: Threshold,
    /// Each OTU's number, its first record and its abundance.
    pub otus: Vec<(u32, String, u64)>,
}

impl RankAbundance {
    pub fn table(curves: &[Self]) -> Table {
        let rows = curves.iter().flat_map(|curve| {
            (1_u32..).zip(&curve.otus).map(|(rank, (otu, id, size))| {
                let otu = Clustering::name(*otu).into();
                [
                    curve.threshold.into(),
                    rank.into(),
                    otu,
                    id.as_str().into(),
                    (*size).into(),
                ]
            })
        });
        Table::new(["threshold", "rank", "otu", "representative", "size"], rows)
    }
}

/// The adjusted Rand index (Hubert and Arabie 1985). Equal clusterings score 1, even where the formula gives
/// 0/0.
fn adjusted_rand(a: &Clustering, b: &Clustering) -> f64 {
    if a == b {
        return 1.0;
    }
    let mut cells: Vec<_> = a.otus().iter().zip(b.otus()).collect();
    cells.sort_unstable();
    let pairs = |sizes: &mut dyn Iterator<Item = u64>| sizes.map(pairs_among).sum::<u64>() as f64;
    let both = pairs(&mut cells.chunk_by(|x, y| x == y).map(|cell| cell.len() as u64));
    let [in_a, in_b] = [a, b].map(|otus| pairs(&mut otus.sizes().iter().map(|&size| size.into())));
    let expected = in_a * in_b / pairs_among(cells.len() as u64) as f64;
    (both - expected) / ((in_a + in_b) / 2.0 - expected)
}

impl Analysis {
    fn otu_abundances(&self, clustering: &Clustering) -> Vec<u64> {
        let mut abundances = vec![0; clustering.count()];
        for (&otu, abundance) in clustering.otus().iter().zip(&self.dataset().abundances) {
            abundances[otu as usize] += abundance;
        }
        abundances
    }
}

/// The diversity of every method's OTUs at every threshold, over all samples together.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MeasureDiversity;

impl Query for MeasureDiversity {
    type Answer = Diversity;
    const LONG: bool = true;

    fn answer(&self, pipeline: &Pipeline) -> Result<Diversity> {
        let analysis = pipeline.analysis()?;
        let alpha = |clustering: &Clustering| {
            let abundances = analysis.otu_abundances(clustering);
            let total = abundances.iter().sum::<u64>() as f64;
            let entropy = |&size: &u64| size as f64 / total * libm::log(total / size as f64);
            Alpha {
                richness: abundances.len() as u32,
                shannon: abundances.iter().map(entropy).sum(),
                singletons: abundances.iter().filter(|&&size| size == 1).count() as u32,
            }
        };
        let levels = analysis.at_each_threshold(
            &Method::ALL,
            Stage::Clustering,
            pipeline.progress,
            &|all| {
                let against = |a: &Option<Clustering>| {
                    all.iter()
                        .map(|b| Some(adjusted_rand(a.as_ref()?, b.as_ref()?)))
                        .collect()
                };
                Level {
                    alphas: all.iter().map(|otus| otus.as_ref().map(alpha)).collect(),
                    agreement: all.iter().map(against).collect(),
                }
            },
        )?;
        Ok(Diversity { levels })
    }
}

/// Ranks the OTUs by abundance at `threshold`. For comparison it adds the curves at 97% and at 100%, if those
/// thresholds are different and can be clustered.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RankOtus {
    pub method: Method,
    pub threshold: Threshold,
}

impl Query for RankOtus {
    type Answer = Vec<RankAbundance>;

    fn answer(&self, pipeline: &Pipeline) -> Result<Self::Answer> {
        let (analysis, method, threshold) = (pipeline.analysis()?, self.method, self.threshold);
        let curve = |threshold: Threshold| {
            let clustering = analysis.cluster(method, threshold, pipeline.progress)?;
            let otus = (0..)
                .zip(clustering.groups())
                .zip(analysis.otu_abundances(&clustering));
            let mut otus: Vec<_> = otus
                .map(|((otu, group), size)| {
                    (
                        otu,
                        analysis.dataset().representative(group[0]).id.clone(),
                        size,
                    )
                })
                .collect();
            otus.arrange_by_key(|otu| Reverse(otu.2));
            Ok(RankAbundance { threshold, otus })
        };
        let mut curves = vec![curve(threshold)?];
        for other in [Threshold::CONVENTIONAL, Threshold::MAX] {
            match (other != threshold).then(|| curve(other)) {
                None | Some(Err(Error::Unsuitable(_))) => {}
                Some(curve) => curves.push(curve?),
            }
        }
        Ok(curves)
    }
}

/// Give the richness and Shannon diversity of every algorithm's OTUs at every threshold
///
/// Columns: method threshold richness shannon singletons. All samples are pooled.
#[cfg(feature = "cli")]
#[derive(clap::Args)]
pub struct DiversityCommand {
    /// Instead, give the adjusted Rand index of each pair of algorithms
    #[arg(long, group = "output")]
    agreement: bool,
    /// Instead, rank the OTUs of --method by abundance at three thresholds: 97%, 100% and the one given with
    /// --threshold
    #[arg(long, group = "output")]
    ranks: bool,
    #[command(flatten)]
    cut: Cut,
}

#[cfg(feature = "cli")]
impl Command for DiversityCommand {
    const EXAMPLES: &[&str] = &[
        "otulab diversity --example soil100",
        "otulab diversity asvs.fasta --agreement",
        "otulab diversity asvs.fasta --ranks --threshold 99",
    ];

    fn run(self, terminal: &mut Terminal) -> io::Result<()> {
        let Cut { method, threshold } = self.cut;
        if self.ranks {
            terminal.check(threshold)?;
            let curves =
                RankOtus { method, threshold }.answer(&terminal.load_down_to(threshold)?)?;
            return terminal.print(&RankAbundance::table(&curves));
        }
        terminal.note_unused_cut("without --ranks", self.cut, &["method", "threshold"]);
        let diversity = MeasureDiversity.answer(&terminal.load_down_to(threshold)?)?;
        terminal.print(&if self.agreement {
            diversity.agreement_table()
        } else {
            diversity.table()
        })
    }
}
