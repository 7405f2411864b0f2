//! Compares sequences with named species. `naming.rs` says what a sequence may be called, and
//! `probability.rs` estimates whether two sequences are of one species. Start with [`Reference::name`].

mod model;
mod naming;
mod probability;
mod sampling;
mod terms;
#[cfg(test)]
mod tests;

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

pub use naming::{Naming, Verdict};
pub use probability::{Context, Explained, Probability};
use rustc_hash::{FxHashMap, FxHashSet};
pub use sampling::Assumption;
pub use terms::{Profile, Terms};

pub use crate::renamed::current_name;
use crate::{
    Error, Rank, Result,
    align::{Hit, Library},
    cache::Cache,
    input::{
        Source, Store, Taxonomy,
        entries::{Entries, id_of},
        examples, unpack_all,
    },
    limits::Limits,
    parallel::Parallel,
    prepare::{Dataset, Placement},
    progress::{Progress, Stage},
    sequence::Sequence,
};

/// The cache of named sequences is emptied when it grows past this size.
const REMEMBERED: usize = 100_000;

/// A gene of the reference.
#[derive(Debug)]
pub struct Strain {
    header: String,
    /// Parsed from the header on first use, because most genes are never a hit.
    taxonomy: OnceLock<Taxonomy>,
    /// See [`Reference::is_stray`].
    is_stray: OnceLock<bool>,
}

impl Strain {
    pub fn id(&self) -> &str {
        id_of(&self.header)
    }

    pub fn taxonomy(&self) -> &Taxonomy {
        self.taxonomy
            .get_or_init(|| Taxonomy::of_sintax(&self.header))
    }

    /// Whether the gene comes from a type strain, according to its header.
    pub fn is_type(&self) -> bool {
        !self.header.contains(";not_a_type_strain")
    }

    /// The name of the species, or the kind of organelle.
    pub fn name(&self) -> &str {
        self.taxonomy().lowest().unwrap_or("Organelle")
    }
}

/// Genes of known species.
#[derive(Debug)]
pub struct Reference {
    strains: Vec<Strain>,
    library: Library,
    namings: Mutex<FxHashMap<Sequence, Arc<Naming>>>,
}

impl Reference {
    /// The example that is the reference unless the user gives another.
    pub const EXAMPLE: &str = "type-strains";

    fn new((strains, sequences): (Vec<Strain>, Vec<Sequence>)) -> Self {
        Self {
            strains,
            library: Library::new(sequences),
            namings: Mutex::default(),
        }
    }

    /// Loads the built-in reference from [`EXAMPLE`](Self::EXAMPLE), and caches it.
    pub fn built_in(
        store: &dyn Store,
        cache: &Cache,
        limits: &Limits,
        progress: &dyn Progress,
    ) -> Result<Arc<Self>> {
        cache.get_or_make(&Self::EXAMPLE, || {
            progress.begin(Stage::Naming, 0);
            let reference =
                Self::of_files(&store.sources(examples::find(Self::EXAMPLE)?.id())?, limits)?;
            let bytes = reference.bytes();
            Ok((reference, bytes))
        })
    }

    /// Reads files with SINTAX headers. This skips the reading plan and the preparation, which would take
    /// longer than a search.
    fn of_files(sources: &[Source], limits: &Limits) -> Result<Self> {
        let mut genes = Vec::new();
        for file in unpack_all(sources, limits)? {
            let text = file.text()?;
            let entries: Vec<_> = Entries::new(&file.name, &text).collect::<Result<_>>()?;
            genes.extend(entries.par_map(|entry| {
                let (header, taxonomy) = (entry.header.to_owned(), OnceLock::new());
                Ok((
                    Strain {
                        header,
                        taxonomy,
                        is_stray: OnceLock::new(),
                    },
                    entry.sequence()?,
                ))
            }));
        }
        genes.into_iter().collect::<Result<_>>().map(Self::new)
    }

    /// Makes a reference from a dataset's records that have a species name or are organelles.
    pub fn of(dataset: &Dataset) -> Result<Self> {
        let has_species = |taxonomy: &Taxonomy| taxonomy.name(Rank::Species).is_some();
        if dataset.pairs.is_some()
            || !dataset
                .members
                .iter()
                .any(|member| has_species(&member.taxonomy))
        {
            return Err(Error::unsuitable(
                "None of its sequences has a species name. Give a FASTA file with headers such as \
                 “>id Bacillus subtilis”, or with a table of names.",
            ));
        }
        let named = (dataset.members.iter())
            .filter(|member| has_species(&member.taxonomy) || member.taxonomy.is_organelle());
        let genes = named.map(|member| {
            let strain = Strain {
                header: member.id.clone(),
                taxonomy: member.taxonomy.clone().into(),
                is_stray: OnceLock::new(),
            };
            (strain, dataset.sequences[member.sequence as usize].clone())
        });
        Ok(Self::new(genes.unzip()))
    }

    /// The number of genes in the reference.
    pub fn genes(&self) -> usize {
        self.strains.len()
    }

    /// The number of species that the reference has in a taxon.
    pub fn species_of(&self, taxon: &str) -> usize {
        let all = self
            .strains
            .iter()
            .filter(|strain| strain.header.contains(taxon))
            .map(Strain::taxonomy);
        let own = all.filter(|taxonomy| taxonomy.lineage().any(|(_, name)| name == taxon));
        FxHashSet::from_iter(own.filter_map(|taxonomy| taxonomy.name(Rank::Species))).len()
    }

    /// The approximate size in memory.
    pub fn bytes(&self) -> u64 {
        (0..self.strains.len() as u32)
            .map(|at| 400 + 5 * self.library.get(at).len() as u64 / 4)
            .sum()
    }

    /// The gene of a [`Hit`] or a [`Naming`], with its bases.
    pub fn strain(&self, at: u32) -> (&Strain, &Sequence) {
        (&self.strains[at as usize], self.library.get(at))
    }

    /// Names sequences of either strand.
    pub fn name(
        &self,
        sequences: &[Sequence],
        progress: &dyn Progress,
    ) -> Result<Vec<Arc<Naming>>> {
        let known = || self.namings.lock().unwrap_or_else(PoisonError::into_inner);
        let mut namings = Vec::from_iter(
            sequences
                .iter()
                .map(|sequence| known().get(sequence).cloned()),
        );
        let open = Vec::from_iter((0..sequences.len()).filter(|&at| namings[at].is_none()));
        if !open.is_empty() {
            progress.begin(Stage::Naming, open.len() as u64);
        }
        let queries: Vec<_> = open.iter().par_map(|&at| oriented(&sequences[at]));
        let name = |hits: Vec<Hit>| Arc::new(Naming::new(&hits, self));
        let (joined, whole): (Vec<&Sequence>, Vec<&Sequence>) =
            queries.iter().partition(|query| query.spacer().is_some());
        let mut of_whole = (self.library)
            .best(&whole, Naming::REACH, progress, name)?
            .into_iter();
        let of_joined: Vec<_> = joined
            .iter()
            .par_map(|query| name(self.hits_of_mates(query)));
        let mut of_joined = of_joined.into_iter();
        let found = queries.iter().filter_map(|query| {
            if query.spacer().is_some() {
                of_joined.next()
            } else {
                of_whole.next()
            }
        });
        let mut known = known();
        if known.len() > REMEMBERED {
            known.clear();
        }
        for (at, naming) in open.into_iter().zip(found) {
            known.insert(sequences[at].clone(), naming.clone());
            namings[at] = Some(naming);
        }
        Ok(namings.into_iter().flatten().collect())
    }

    /// Finds the best hits of a read pair that is joined by a [spacer](Sequence::spacer). The candidates are
    /// the genes that resemble either read.
    fn hits_of_mates(&self, joined: &Sequence) -> Vec<Hit> {
        let spacer = joined.spacer().unwrap_or_default();
        let mates = [
            joined.slice(0..spacer.start),
            joined.slice(spacer.end..joined.len()),
        ];
        let likely = self.library.likely(&[&mates[0], &mates[1], joined], 40);
        let genes =
            std::collections::BTreeSet::from_iter(likely.iter().flatten().map(|hit| hit.reference));
        let identity = |gene| {
            crate::align::align(joined, self.library.get(gene))
                .tally()
                .identity(Default::default())
        };
        let mut hits = Vec::from_iter(genes.into_iter().map(|reference| Hit {
            reference,
            identity: identity(reference),
        }));
        crate::Arrange::arrange_by_key(&mut hits[..], |hit| std::cmp::Reverse(hit.identity));
        let least = hits.first().map_or(0.0, |best| {
            best.identity.percent() - f64::from(Naming::REACH.margin) / 10.0
        });
        hits.retain(|hit| hit.identity.percent() >= least);
        hits
    }

    /// Whether a gene seems to be filed under the wrong genus. That is so if it is at least 98.65% identical
    /// to three or more genes of other species, and all of them belong to other genera.
    fn is_stray(&self, gene: u32) -> bool {
        let (strain, sequence) = self.strain(gene);
        if let Some(&known) = strain.is_stray.get() {
            return known;
        }
        // Search before entering the `OnceLock`. Rayon may give this thread other work during the search, and
        // that work would deadlock on the same lock.
        let hits = self.library.likely(&[sequence], 12).concat();
        let close = hits
            .iter()
            .filter(|hit| naming::supports(hit.identity, Rank::Species));
        let others = close
            .map(|hit| self.strain(hit.reference).0)
            .filter(|other| other.name() != strain.name());
        let genera = Vec::from_iter(others.map(|other| other.taxonomy().name(Rank::Genus)));
        *strain.is_stray.get_or_init(|| {
            genera.len() >= 3 && !genera.contains(&strain.taxonomy().name(Rank::Genus))
        })
    }

    /// Finds a few similar genes for each sequence, which must be on the plus strand.
    pub fn likely(&self, sequences: &[&Sequence]) -> Vec<Vec<u32>> {
        let genes = |hits: Vec<Hit>| hits.iter().map(|hit| hit.reference).collect();
        self.library
            .likely(sequences, 8)
            .into_iter()
            .map(genes)
            .collect()
    }

    /// The genes to show beside a sequence: the best gene of each of `count` species, starting with the
    /// sequence's candidate species.
    pub fn relatives(&self, sequence: &Sequence, naming: &Naming, count: usize) -> Vec<u32> {
        let likely = self
            .library
            .likely(&[&oriented(sequence)], 8 * count)
            .into_iter()
            .flatten();
        let mut relatives: Vec<u32> = Vec::new();
        for at in naming
            .strains
            .iter()
            .copied()
            .chain(likely.map(|hit| hit.reference))
        {
            let name = |at: u32| self.strains[at as usize].name();
            if relatives.len() < count && relatives.iter().all(|&other| name(other) != name(at)) {
                relatives.push(at);
            }
        }
        relatives
    }
}

/// Puts a 16S sequence on the plus strand, which is the strand of the reference.
pub fn oriented(sequence: &Sequence) -> Sequence {
    match Placement::of(sequence.bases()) {
        Some(placement) if placement.reversed => sequence.reverse_complement(),
        _ => sequence.clone(),
    }
}
