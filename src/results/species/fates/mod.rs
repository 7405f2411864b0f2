//! Says whether a clustering matches, lumps or splits each species. That outcome is the species' [`Fate`].
//! Start with [`FatesAt`].

mod figure;

pub(crate) use figure::fate_title;
pub use figure::{species_map, species_to_otus};

use std::collections::BTreeSet;

#[cfg(feature = "cli")]
use crate::results::{
    species::lumping::CountFates,
    species::pair_list::{BinPairs, NamedPair, PairsOf},
};

use crate::results::prelude::*;

/// What a clustering does to a species.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Fate {
    /// The species is in one OTU, which contains no other species.
    Matched,
    /// The species is in one OTU, together with other species.
    Lumped,
    /// The species is in several OTUs, which contain no other species.
    Split,
    /// The species is in several OTUs, and some of them contain other species.
    Both,
}

impl Fate {
    /// Every fate, so that `ALL[fate as usize] == fate`.
    pub const ALL: [Self; 4] = [Self::Matched, Self::Lumped, Self::Split, Self::Both];

    /// Its name in tables.
    pub fn name(self) -> &'static str {
        ["matched", "lumped", "split", "both"][self as usize]
    }

    /// Its name in a sentence.
    pub fn label(self) -> &'static str {
        match self {
            Self::Both => "lumped and split",
            other => other.name(),
        }
    }
}

/// One species under one clustering.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SpeciesFate {
    /// Its index in [`Fates::names`].
    pub label: u32,
    pub fate: Fate,
    /// Each of its OTUs in ascending order, with the number of the species' records in that OTU.
    pub otus: Vec<(u32, u32)>,
    pub genomes: u32,
    /// The genomes whose copies of the gene fall into several OTUs.
    pub split_genomes: u32,
    /// Whether two of its genomes share no OTU.
    pub strains_apart: bool,
}

impl SpeciesFate {
    pub fn records(&self) -> u32 {
        self.otus.iter().map(|otu| otu.1).sum()
    }

    /// The cause of a split: differences between the copies in a genome (paralogs), between genomes (strains),
    /// or both.
    pub fn cause(&self) -> Option<&'static str> {
        match (self.split_genomes > 0, self.strains_apart) {
            (true, true) => Some("paralogs and strains"),
            (true, false) => Some("paralogs"),
            (false, true) => Some("strains"),
            (false, false) => None,
        }
    }
}

/// The labelled records, sorted by species and then by genome.
pub(crate) struct LabelledRecords {
    /// Each record's species, genome and sequence.
    pub records: Vec<[u32; 3]>,
}

impl LabelledRecords {
    pub fn new(dataset: &Dataset) -> Result<Self> {
        fn genome(member: &Member) -> (Option<u32>, bool, &str) {
            let assembly = member.assembly.as_deref();
            (
                member.label,
                assembly.is_some(),
                assembly.unwrap_or(&member.id),
            )
        }
        dataset.check_labels("lump or split")?;
        let mut members = Vec::from_iter(&dataset.members);
        members.retain(|member| member.label.is_some());
        members.arrange_by_key(|member| genome(member));
        let genomes = (0..).zip(members.chunk_by(|a, b| genome(a) == genome(b)));
        let records = genomes.flat_map(|(genome, copies)| {
            copies
                .iter()
                .filter_map(move |copy| Some([copy.label?, genome, copy.sequence]))
        });
        let records = records.collect();
        Ok(Self { records })
    }

    pub fn fates(&self, clustering: &Clustering) -> Vec<SpeciesFate> {
        let otu_of = |record: &[u32; 3]| clustering.otu(record[2]);
        let mut totals = vec![0; clustering.count()];
        for record in &self.records {
            totals[otu_of(record) as usize] += 1;
        }
        let mut sorted = Vec::new();
        let fate = |records: &[[u32; 3]]| {
            sorted.clear();
            sorted.extend(records.iter().map(otu_of));
            sorted.arrange();
            let otus: Vec<_> = sorted
                .chunk_by(u32::eq)
                .map(|run| (run[0], run.len() as u32))
                .collect();
            let is_lumped = otus.iter().any(|&(otu, own)| own < totals[otu as usize]);
            let genomes = || records.chunk_by(|a, b| a[1] == b[1]);
            let spreads: Vec<BTreeSet<u32>> = match otus.len() {
                1 => Vec::new(),
                _ => genomes()
                    .map(|copies| copies.iter().map(otu_of).collect())
                    .collect(),
            };
            let kinds: BTreeSet<_> = spreads.iter().collect();
            SpeciesFate {
                label: records[0][0],
                fate: Fate::ALL[usize::from(is_lumped) + 2 * usize::from(otus.len() > 1)],
                otus,
                genomes: genomes().count() as u32,
                split_genomes: spreads.iter().filter(|otus| otus.len() > 1).count() as u32,
                strains_apart: kinds.iter().any(|a| kinds.iter().any(|b| a.is_disjoint(b))),
            }
        };
        self.records
            .chunk_by(|a, b| a[0] == b[0])
            .map(fate)
            .collect()
    }
}

/// Every species under one clustering.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fates {
    /// The rank that stands for species.
    pub rank: Rank,
    pub threshold: Threshold,
    pub names: Vec<String>,
    /// Sorted by name.
    pub species: Vec<SpeciesFate>,
    /// The id of each OTU's first record.
    pub representatives: Vec<String>,
}

impl Fates {
    pub fn name(&self, species: &SpeciesFate) -> &str {
        &self.names[species.label as usize]
    }

    /// For each OTU, its species by their positions in `species`.
    pub fn species_by_otu(&self) -> Vec<Vec<usize>> {
        let mut species_by_otu = vec![Vec::new(); self.representatives.len()];
        for (at, species) in self.species.iter().enumerate() {
            for &(otu, _) in &species.otus {
                species_by_otu[otu as usize].push(at);
            }
        }
        species_by_otu
    }

    /// The positions of the species with these `names`, which are sorted.
    pub fn places(&self, names: &[String]) -> Vec<usize> {
        let is_named = |&at: &usize| {
            let name = self.name(&self.species[at]);
            names
                .binary_search_by(|other| other.as_str().cmp(name))
                .is_ok()
        };
        (0..self.species.len()).filter(is_named).collect()
    }

    /// The labels of the other species that share an OTU with those at `places`, sorted.
    pub fn lumped_with(&self, places: &[usize]) -> Vec<u32> {
        let otus = |at: usize| self.species[at].otus.iter().map(|otu| otu.0);
        let own: BTreeSet<u32> = places.iter().flat_map(|&at| otus(at)).collect();
        (0..self.species.len())
            .filter(|at| otus(*at).any(|otu| own.contains(&otu)) && !places.contains(at))
            .map(|at| self.species[at].label)
            .collect()
    }

    /// The positions of `seeds`, followed by all species that are linked to them through shared OTUs, nearest
    /// first.
    pub fn species_to_otus(&self, seeds: Vec<usize>) -> Vec<usize> {
        let (mut species_by_otu, mut species_to_otus) = (self.species_by_otu(), seeds);
        let mut is_in = vec![false; self.species.len()];
        species_to_otus.iter().for_each(|&at| is_in[at] = true);
        let mut next = 0;
        while let Some(&at) = species_to_otus.get(next) {
            for &(otu, _) in &self.species[at].otus {
                let others = std::mem::take(&mut species_by_otu[otu as usize]).into_iter();
                species_to_otus
                    .extend(others.filter(|&other| !std::mem::replace(&mut is_in[other], true)));
            }
            next += 1;
        }
        species_to_otus
    }

    /// A row for each species. `shares_with` is the number of other species in its OTUs.
    pub fn table(&self) -> Table {
        let species_by_otu = self.species_by_otu();
        // For each species, the last row that counted it. This stops a row from counting a species twice.
        let mut counted_by = vec![None; self.species.len()];
        let rows = self.species.iter().map(|species| {
            let sharing = match species.otus[..] {
                [(only, _)] => species_by_otu[only as usize].len(),
                ref otus => otus
                    .iter()
                    .flat_map(|otu| &species_by_otu[otu.0 as usize])
                    .filter(|&&other| {
                        counted_by[other].replace(species.label) != Some(species.label)
                    })
                    .count(),
            };
            [
                self.name(species).into(),
                species.fate.name().into(),
                species.records().into(),
                species.genomes.into(),
                species.otus.len().into(),
                species.cause().into(),
                (sharing - 1).into(),
            ]
        });
        let columns = [
            "species",
            "fate",
            "records",
            "genomes",
            "otus",
            "split_by",
            "shares_with",
        ];
        Table::new(columns, rows)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct FatesAt {
    pub method: Method,
    pub threshold: Threshold,
}

impl Query for FatesAt {
    type Answer = Fates;

    fn answer(&self, pipeline: &Pipeline) -> Result<Fates> {
        let (dataset, Self { method, threshold }) = (pipeline.dataset()?, *self);
        let labelled = LabelledRecords::new(&dataset)?;
        let clustering = pipeline
            .analysis()?
            .cluster(method, threshold, pipeline.progress)?;
        Ok(Fates {
            rank: dataset.rank,
            threshold,
            names: dataset.labels.clone(),
            species: labelled.fates(&clustering),
            representatives: clustering
                .groups()
                .iter()
                .map(|group| dataset.representative(group[0]).id.clone())
                .collect(),
        })
    }
}

/// Say which species are matched, lumped, split or both
///
/// Columns: species fate records genomes otus split_by shares_with.
///
/// `split_by` says whether paralogs, strains or both split the species.
#[cfg(feature = "cli")]
#[derive(clap::Args)]
pub struct SpeciesCommand {
    /// Instead, count the matched, lumped and split species at every threshold, with the fraction of genomes that are split
    #[arg(long, group = "output")]
    counts: bool,
    /// Instead, count pairs by identity: within a genome, and between genomes of a species
    #[arg(long, group = "output")]
    paralogs: bool,
    /// Instead, list the pairs of sequences within this species or genus. Also list its pairs with the nearest
    /// other species, and with any species that shares an OTU with it
    #[arg(long, value_name = "NAME", group = "output")]
    pairs: Option<String>,
    /// Instead, list the pairs whose identity is in the same 0.5% bin as --threshold
    #[arg(long, group = "output")]
    bin: bool,
    #[command(flatten)]
    cut: Cut,
}

#[cfg(feature = "cli")]
impl Command for SpeciesCommand {
    const EXAMPLES: &[&str] = &[
        "otulab species --example familiar --threshold 97",
        "otulab species --example paralogs --counts",
        "otulab species --example twelve --pairs 'Escherichia coli'",
    ];

    fn run(self, terminal: &mut Terminal) -> io::Result<()> {
        let Cut { method, threshold } = self.cut;
        if let Some(selection) = self.pairs {
            let pipeline = terminal.load_down_to(threshold)?;
            let names = pipeline.dataset()?.selected(&selection)?.species;
            let lumped_with = match (FatesAt { method, threshold }).answer(&pipeline) {
                // The nearest other sequences can be listed even if there are no known species or no OTUs.
                Err(Error::Unsuitable(_)) => Vec::new(),
                fates => fates.map(|fates| fates.lumped_with(&fates.places(&names)))?,
            };
            let pairs = PairsOf {
                selection,
                lumped_with,
            }
            .answer(&pipeline)?;
            if pairs.is_partial {
                terminal.note(
                    "This group is large, so only some of its pairs are listed. To list them \
                     all, run `otulab pairs --taxon NAME`.",
                );
            }
            terminal.print(&pairs.table())
        } else if self.bin {
            terminal.note_unused_cut("on --bin", self.cut, &["method"]);
            terminal.check(threshold)?;
            let analysis = terminal.load_down_to(threshold)?.analysis()?;
            let pairs = BinPairs::new(&analysis, threshold)?;
            terminal.out.header(&NamedPair::COLUMNS)?;
            pairs
                .iter()
                .try_for_each(|pair| terminal.out.row(&pair.cells()))
        } else if self.counts {
            terminal.note_unused_cut("on --counts", self.cut, &["threshold"]);
            let lumping = CountFates { method }.answer(&terminal.load_down_to(threshold)?)?;
            terminal.print(&lumping.table())
        } else if self.paralogs {
            terminal.note_unused_cut("on --paralogs", self.cut, &["method", "threshold"]);
            let lumping = CountFates { method }.answer(&terminal.load_down_to(threshold)?)?;
            terminal.print(&lumping.variation_table())
        } else {
            let fates = FatesAt { method, threshold }.answer(&terminal.load_at(threshold)?)?;
            terminal.print(&fates.table())
        }
    }
}
