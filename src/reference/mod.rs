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

/// How many namings are remembered before all are forgotten.
const REMEMBERED: usize = 100_000;

/// A gene of the reference.
#[derive(Debug)]
pub struct Strain {
    header: String,
    /// Read from the header when it is first needed: most genes are never a hit.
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

    /// Whether it is a type strain's gene, as far as its header says.
    pub fn is_type(&self) -> bool {
        !self.header.contains(";not_a_type_strain")
    }

    /// Its species, or the kind of organelle that it is.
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

    /// That of [`EXAMPLE`](Self::EXAMPLE), which is read once.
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

    /// From files with SINTAX headers. They need no plan and no preparing, which would take longer than
    /// a search.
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

    /// From the records of a dataset that have a species, or are organelles.
    pub fn of(dataset: &Dataset) -> Result<Self> {
        let has_species = |it: &Taxonomy| it.name(Rank::Species).is_some();
        if dataset.pairs.is_some() || !dataset.members.iter().any(|it| has_species(&it.taxonomy)) {
            return Err(Error::unsuitable(
                "It has no sequences with the names of species. Give a FASTA file with headers such as \
                 “>id Bacillus subtilis”, or with a table of names.",
            ));
        }
        let named = (dataset.members.iter())
            .filter(|it| has_species(&it.taxonomy) || it.taxonomy.is_organelle());
        let genes = named.map(|it| {
            let strain = Strain {
                header: it.id.clone(),
                taxonomy: it.taxonomy.clone().into(),
                is_stray: OnceLock::new(),
            };
            (strain, dataset.sequences[it.sequence as usize].clone())
        });
        Ok(Self::new(genes.unzip()))
    }

    /// How many genes it has.
    pub fn genes(&self) -> usize {
        self.strains.len()
    }

    /// How many species of a taxon it has.
    pub fn species_of(&self, taxon: &str) -> usize {
        let all = self
            .strains
            .iter()
            .filter(|it| it.header.contains(taxon))
            .map(Strain::taxonomy);
        let own = all.filter(|it| it.lineage().any(|(_, name)| name == taxon));
        FxHashSet::from_iter(own.filter_map(|it| it.name(Rank::Species))).len()
    }

    /// About the memory that it takes.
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
        let mut namings = Vec::from_iter(sequences.iter().map(|it| known().get(it).cloned()));
        let open = Vec::from_iter((0..sequences.len()).filter(|&at| namings[at].is_none()));
        if !open.is_empty() {
            progress.begin(Stage::Naming, open.len() as u64);
        }
        let queries: Vec<_> = open.iter().par_map(|&at| oriented(&sequences[at]));
        let name = |hits: Vec<Hit>| Arc::new(Naming::new(&hits, self));
        let (joined, whole): (Vec<&Sequence>, Vec<&Sequence>) =
            queries.iter().partition(|it| it.spacer().is_some());
        let mut of_whole = (self.library)
            .best(&whole, Naming::REACH, progress, name)?
            .into_iter();
        let of_joined: Vec<_> = joined
            .iter()
            .par_map(|query| name(self.hits_of_mates(query)));
        let mut of_joined = of_joined.into_iter();
        let found = queries.iter().filter_map(|it| {
            if it.spacer().is_some() {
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

    /// The best hits of two mates with a [spacer](Sequence::spacer) between them, among the genes that are like either mate.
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

    /// Whether a gene seems to be filed under the wrong genus: it is within 98.65% of three or more genes
    /// of other species, and they all belong to another genus.
    fn is_stray(&self, gene: u32) -> bool {
        let (strain, sequence) = self.strain(gene);
        if let Some(&known) = strain.is_stray.get() {
            return known;
        }
        // Found outside the cell, because a thread that takes other work during the search must not wait on it.
        let hits = self.library.likely(&[sequence], 12).concat();
        let close = hits
            .iter()
            .filter(|hit| naming::bears(hit.identity, Rank::Species));
        let others = close
            .map(|hit| self.strain(hit.reference).0)
            .filter(|other| other.name() != strain.name());
        let genera = Vec::from_iter(others.map(|other| other.taxonomy().name(Rank::Genus)));
        *strain.is_stray.get_or_init(|| {
            genera.len() >= 3 && !genera.contains(&strain.taxonomy().name(Rank::Genus))
        })
    }

    /// For each sequence of the plus strand, a few genes that are like it.
    pub fn likely(&self, sequences: &[&Sequence]) -> Vec<Vec<u32>> {
        let genes = |hits: Vec<Hit>| hits.iter().map(|hit| hit.reference).collect();
        self.library
            .likely(sequences, 8)
            .into_iter()
            .map(genes)
            .collect()
    }

    /// The genes to show beside a sequence: the best of each of `count` species, its candidates first.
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
            .chain(likely.map(|it| it.reference))
        {
            let name = |at: u32| self.strains[at as usize].name();
            if relatives.len() < count && relatives.iter().all(|&other| name(other) != name(at)) {
                relatives.push(at);
            }
        }
        relatives
    }
}

/// A 16S sequence on the plus strand, as the reference is.
pub fn oriented(sequence: &Sequence) -> Sequence {
    match Placement::of(sequence.bases()) {
        Some(placement) if placement.reversed => sequence.reverse_complement(),
        _ => sequence.clone(),
    }
}
