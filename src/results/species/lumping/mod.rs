//! Counts the lumped and split species at every threshold, and measures the variation that causes splits
//! (paper §4.5). Start with [`CountFates`].

mod figure;

pub use figure::{fate_counts, paralogs};

use crate::{
    metrics::Truth,
    results::{
        bins::{Conspecific, Span},
        prelude::*,
        species::fates::{Fate, LabelledRecords, SpeciesFate},
    },
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FateCount {
    /// The number of species with each fate, in the order of [`Fate::ALL`].
    pub fates: [u32; 4],
    /// Species with a genome that is split.
    pub by_paralogs: u32,
    /// Species with two genomes that share no OTU.
    pub by_strains: u32,
    pub genomes: u32,
    pub split_genomes: u32,
    /// The number of OTUs that contain a known species.
    pub otus: u32,
    /// The number of OTUs that contain several known species.
    pub lumping_otus: u32,
}

impl FateCount {
    pub fn new(species: &[SpeciesFate]) -> Self {
        let mut otus = Vec::from_iter(species.iter().flat_map(|one| &one.otus).map(|otu| otu.0));
        otus.arrange();
        let species_counts = || otus.chunk_by(u32::eq).map(<[u32]>::len);
        let start = Self {
            otus: species_counts().count() as u32,
            lumping_otus: species_counts().filter(|&count| count > 1).count() as u32,
            ..Self::default()
        };
        species.iter().fold(start, |mut count, one| {
            count.fates[one.fate as usize] += 1;
            count.by_paralogs += u32::from(one.split_genomes > 0);
            count.by_strains += u32::from(one.strains_apart);
            count.genomes += one.genomes;
            count.split_genomes += one.split_genomes;
            count
        })
    }

    pub fn species(&self) -> u32 {
        self.fates.iter().sum()
    }

    /// The fraction of species with this fate, including those that are both lumped and split.
    pub fn share(&self, fate: Fate) -> f64 {
        f64::from(self.fates[fate as usize] + self.fates[Fate::Both as usize])
            / f64::from(self.species())
    }

    /// The fraction of OTUs that lump several species.
    pub fn otu_share(&self) -> f64 {
        f64::from(self.lumping_otus) / f64::from(self.otus)
    }

    /// The fraction of genomes that are split.
    pub fn genome_share(&self) -> f64 {
        f64::from(self.split_genomes) / f64::from(self.genomes)
    }
}

/// Lumping and splitting by one method across the sweep, and the variation behind the splits.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lumping {
    /// The rank that stands for species.
    pub rank: Rank,
    /// Each threshold from the floor up, with its count if the method has an answer there.
    pub counts: Vec<(Threshold, Option<FateCount>)>,
    /// For each bin of identity, the number of pairs within a genome, and the number between genomes of one
    /// species.
    pub variation: Vec<(Span, [u64; 2])>,
}

impl Lumping {
    pub fn at(&self, threshold: Threshold) -> Option<FateCount> {
        self.counts.iter().find(|count| count.0 == threshold)?.1
    }

    /// Whether any genome has several copies of the gene.
    pub fn has_paralogs(&self) -> bool {
        self.variation.iter().any(|(_, pairs)| pairs[0] > 0)
    }

    pub fn table(&self) -> Table {
        let rows = self.counts.iter().map(|&(threshold, count)| {
            let [matched, lumped, split, both] =
                Fate::ALL.map(|fate| count.map(|count| count.fates[fate as usize]).into());
            [
                threshold.into(),
                matched,
                lumped,
                split,
                both,
                count.map(|count| count.by_paralogs).into(),
                count.map(|count| count.by_strains).into(),
                Cell::score(count.map(|count| count.share(Fate::Lumped))),
                Cell::score(count.map(|count| count.genome_share())),
            ]
        });
        let columns = [
            "threshold",
            "matched",
            "lumped",
            "split",
            "both",
            "split_by_paralogs",
            "split_by_strains",
            "species_lumped_share",
            "genomes_split_share",
        ];
        Table::new(columns, rows)
    }

    pub fn variation_table(&self) -> Table {
        let rows = self.variation.iter().map(|&(span, [paralogs, strains])| {
            let [from, to] = span.cells();
            [from, to, paralogs.into(), strains.into()]
        });
        Table::new(["from", "to", "paralog_pairs", "strain_pairs"], rows)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CountFates {
    pub method: Method,
}

impl Query for CountFates {
    type Answer = Lumping;
    const LONG: bool = true;

    fn answer(&self, pipeline: &Pipeline) -> Result<Lumping> {
        let labelled = LabelledRecords::new(&*pipeline.dataset()?)?;
        let analysis = pipeline.analysis()?;
        let counts = analysis.at_each_threshold(
            &[self.method],
            Stage::Clustering,
            pipeline.progress,
            &|clusterings| Some(FateCount::new(&labelled.fates(clusterings[0].as_ref()?))),
        )?;
        let genomes = labelled
            .records
            .iter()
            .map(|&[_, genome, sequence]| (sequence, genome));
        let genomes = Truth::new(analysis.dataset().sequences.len(), genomes);
        let [within, all] = [&genomes, analysis.truth()]
            .map(|truth| Conspecific::new(analysis.clusterer().graph(), truth).bins);
        let variation = within.iter().zip(all).map(|(within, all)| {
            let between = all.conspecific - within.conspecific;
            (all.span, [within.conspecific, between])
        });
        Ok(Lumping {
            rank: analysis.dataset().rank,
            counts,
            variation: variation.collect(),
        })
    }
}
