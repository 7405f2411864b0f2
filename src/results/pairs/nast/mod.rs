//! Identities from a NAST template against those from pairwise alignment (paper §2.6, Fig. 2).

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
    /// How many points of identity NAST loses.
    pub fn loss(&self) -> f64 {
        self.pairwise.percent() - self.nast.percent()
    }
}

/// The pairs of the most abundant sequences that are at least 90% identical by pairwise alignment.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NastTrial {
    /// The genes of the template.
    pub genes: u32,
    pub sequences: u32,
    /// By falling loss.
    pub pairs: Vec<NastPair>,
}

/// The dataset, if it is of 16S, and the template in `source`.
fn load(pipeline: &Pipeline, source: &Source) -> Result<(Arc<Dataset>, Arc<Template>)> {
    let template = pipeline.cache.get_or_make(&source.name, || {
        // A template takes some tens of times its packed size.
        Ok((
            Template::read(source, pipeline.limits)?,
            64 * source.bytes.len() as u64,
        ))
    })?;
    let dataset = pipeline.dataset()?;
    dataset.check_sequences()?;
    if dataset.coverage == Coverage::Not16S {
        return Err(Error::unsuitable(
            "These sequences do not look like 16S, and the template is of that gene.",
        ));
    }
    Ok((dataset, template))
}

impl NastTrial {
    /// How many pairs NAST makes less alike, and how many more.
    pub fn lower_and_higher(&self) -> [u32; 2] {
        let count = |order| {
            self.pairs
                .iter()
                .filter(|it| it.nast.cmp(&it.pairwise) == order)
                .count() as u32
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

    /// `id1 id2 pairwise nast`.
    pub fn table(&self) -> Table {
        let rows = self.pairs.iter().map(
            |NastPair {
                 ids: [a, b],
                 pairwise,
                 nast,
             }| {
                [
                    a.as_str().into(),
                    b.as_str().into(),
                    (*pairwise).into(),
                    (*nast).into(),
                ]
            },
        );
        Table::new(["id1", "id2", "pairwise", "nast"], rows)
    }
}

/// Aligns both ways. What overhangs a template gene is left out of both.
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
            pipeline
                .progress
                .advance(1)
                .map(|()| template.place(sequence))
        })?;
        let sequences: Vec<_> = placed.iter().map(|placed| &placed.sequence).collect();
        let closeness = Closeness {
            floor: Threshold::from_tenths(900).expect("90% is a threshold"),
            definition: Definition::Columns,
        };
        let mut pairs = Vec::new();
        for (a, hits) in (0..).zip(search(
            &sequences,
            &sequences,
            closeness,
            Wanted::All,
            pipeline.progress,
            |hits| hits,
        )?) {
            pairs.extend(hits.iter().filter(|hit| hit.reference > a).map(|hit| {
                let alignment = placed[a as usize].alignment(&placed[hit.reference as usize]);
                NastPair {
                    ids: [a, hit.reference].map(|it| dataset.representative(it).id.clone()),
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
            (
                Side {
                    sequence: placed.sequence.clone(),
                    ..side
                },
                placed,
            )
        };
        let [(a, in_a), (b, in_b)] = dataset.select_pair(names)?.map(place);
        let sides = [a, b];
        Ok([
            Comparison::new(sides.clone()),
            Comparison::aligned(sides, in_a.alignment(&in_b)),
        ])
    }
}
