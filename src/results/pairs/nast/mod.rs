//! Compares identities from alignment to a NAST template with identities from pairwise alignment (paper §2.6,
//! Fig. 2). Start with [`TryNast`].

mod figure;
mod template;

pub use figure::nast;

use std::sync::Arc;

use crate::{
    align::{Closeness, Template, Wanted, search},
    input::Source,
    parallel::Parallel,
    results::{
        pairs::comparison::{Comparison, Side},
        prelude::*,
    },
    settings::Definition,
    span::Coverage,
};

/// How many of the most abundant distinct sequences are compared, as in the paper.
pub const NAST_SEQUENCES: usize = 100;

/// A pair's identity by both alignments, counted over all columns.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NastPair {
    pub ids: [String; 2],
    pub pairwise: Identity,
    pub nast: Identity,
}

impl NastPair {
    /// The percentage points by which NAST's identity is lower.
    pub fn loss(&self) -> f64 {
        self.pairwise.percent() - self.nast.percent()
    }
}

/// The pairs of the most abundant sequences that are at least 90% identical by pairwise alignment.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NastTrial {
    /// The number of genes in the template.
    pub genes: u32,
    pub sequences: u32,
    /// In order of descending loss.
    pub pairs: Vec<NastPair>,
}

/// Loads the dataset and the template. Fails if the data is not 16S.
fn load(pipeline: &Pipeline, source: &Source) -> Result<(Arc<Dataset>, Arc<Template>)> {
    let template = pipeline.cache.get_or_make(&source.name, || {
        // In memory, a template takes some tens of times its compressed size.
        Ok((
            Template::read(source, pipeline.limits)?,
            64 * source.bytes.len() as u64,
        ))
    })?;
    let dataset = pipeline.dataset()?;
    dataset.check_sequences()?;
    if dataset.coverage == Coverage::Not16S {
        return Err(Error::unsuitable(
            "These sequences do not look like 16S, so they cannot be aligned to a 16S template.",
        ));
    }
    Ok((dataset, template))
}

impl NastTrial {
    /// The number of pairs for which NAST gives a lower identity, and the number for which it gives a higher
    /// one.
    pub fn lower_and_higher(&self) -> [u32; 2] {
        let count = |order| {
            let orders = self.pairs.iter().map(|pair| pair.nast.cmp(&pair.pairwise));
            orders.filter(|&other| other == order).count() as u32
        };
        [std::cmp::Ordering::Less, std::cmp::Ordering::Greater].map(count)
    }

    /// The pairs that fall on each point of a scatterplot, whose axes are in tenths of a percent.
    pub fn points(&self) -> Vec<Vec<&NastPair>> {
        let place = |pair: &NastPair| {
            (
                pair.pairwise.tenths(),
                pair.nast.tenths(),
                pair.nast < pair.pairwise,
            )
        };
        let mut pairs = Vec::from_iter(&self.pairs);
        pairs.arrange_by_key(|pair| place(pair));
        pairs
            .chunk_by(|a, b| place(a) == place(b))
            .map(<[_]>::to_vec)
            .collect()
    }

    pub fn table(&self) -> Table {
        let rows = self.pairs.iter().map(|pair| {
            let [a, b] = pair.ids.each_ref().map(|id| id.as_str().into());
            [a, b, pair.pairwise.into(), pair.nast.into()]
        });
        Table::new(["id1", "id2", "pairwise", "nast"], rows)
    }
}

/// Aligns the most abundant sequences both pairwise and through the template. Bases that overhang the template
/// gene are excluded from both alignments.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TryNast {
    pub template: Arc<Source>,
}

impl Query for TryNast {
    type Answer = NastTrial;
    const LONG: bool = true;

    fn answer(&self, pipeline: &Pipeline) -> Result<NastTrial> {
        let (dataset, template) = load(pipeline, &self.template)?;

        let top = &dataset.sequences[..dataset.sequences.len().min(NAST_SEQUENCES)];
        pipeline
            .progress
            .begin(Stage::Aligning, 2 * top.len() as u64);
        let placed = top.iter().try_par_map(|sequence| {
            let advanced = pipeline.progress.advance(1);
            advanced.map(|()| template.place(sequence))
        })?;
        let sequences: Vec<_> = placed.iter().map(|placed| &placed.sequence).collect();
        let closeness = Closeness {
            floor: Threshold::from_tenths(900).expect("90% is a threshold"),
            definition: Definition::Columns,
        };
        let all_hits = search(
            &sequences,
            &sequences,
            closeness,
            Wanted::All,
            pipeline.progress,
            |hits| hits,
        )?;
        let mut pairs = Vec::new();
        for (a, hits) in (0..).zip(all_hits) {
            pairs.extend(hits.iter().filter(|hit| hit.reference > a).map(|hit| {
                let alignment = placed[a as usize].alignment(&placed[hit.reference as usize]);
                NastPair {
                    ids: [a, hit.reference]
                        .map(|sequence| dataset.representative(sequence).id.clone()),
                    pairwise: hit.identity,
                    nast: alignment.tally().identity(Definition::Columns),
                }
            }));
        }
        pairs.arrange_by(|a, b| b.loss().total_cmp(&a.loss()));
        let (genes, sequences) = (template.genes() as u32, top.len() as u32);
        Ok(NastTrial {
            genes,
            sequences,
            pairs,
        })
    }
}

/// Two records by id or name: aligned pairwise, and then through the template.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AlignBothWays {
    pub template: Arc<Source>,
    pub pair: [String; 2],
}

impl Query for AlignBothWays {
    type Answer = [Comparison; 2];

    fn answer(&self, pipeline: &Pipeline) -> Result<[Comparison; 2]> {
        let (dataset, template) = load(pipeline, &self.template)?;
        let names = self.pair.each_ref().map(String::as_str);

        let place = |member: &Member| {
            let side = Side::new(&dataset, member);
            let placed = template.place(&side.sequence);
            let sequence = placed.sequence.clone();
            (Side { sequence, ..side }, placed)
        };
        let [(a, in_a), (b, in_b)] = dataset.select_pair(names)?.map(place);
        let sides = [a, b];
        Ok([
            Comparison::new(sides.clone()),
            Comparison::aligned(sides, in_a.alignment(&in_b)),
        ])
    }
}
