//! Simulates paired V4 reads from a community in which every species has the same number of cells.
//!
//! Every copy of the gene is equally likely to be read. PCR makes the chimeras and a tenth of the errors, which
//! appear in both reads with high quality scores. The sequencer makes the other errors, mostly late in a read
//! and in poor clusters, and its quality scores reflect them accurately.

use std::{collections::BTreeMap, io::Write};

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use super::{NamedSequence, Recipe};
use crate::{
    Arrange, Error, Rank, Result, fasta,
    input::{Collection, Source},
    renamed::all_names,
    sequence::{Sequence, code, complement},
    settings::Region,
    words::{same_name, shortened},
};

const PCR_FRACTION: f64 = 0.1;
/// The qualities of doubtful bases. All others have `SURE`, and are read correctly.
const DOUBTFUL: [u8; 4] = [5, 8, 11, 14];
const SURE: u8 = 40;
/// How many bases the parents of a chimera share where they join.
const JOINT: usize = 8;

/// Species with the V4 segment of each copy of the gene in one of their genomes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Community(pub(super) BTreeMap<String, Vec<Sequence>>);

impl Community {
    /// Makes a community of every species among these genes. Each species uses its genome with the most V4
    /// copies.
    pub fn new(genes: &Collection) -> Self {
        let (forward, reverse) = Region::V4.primers().expect("V4 has primers");
        let forward = forward.first().matcher();
        let reverse = reverse.first().reverse_complement().matcher();
        let mut genomes: BTreeMap<_, Vec<Sequence>> = BTreeMap::new();
        for record in &genes.records {
            let bases = record.sequence.bases();
            if let Some(species) = record.taxonomy.name(Rank::Species)
                && let (Some(from), Some(to)) = (forward.best::<2>(bases), reverse.best::<2>(bases))
                && from.end + 4 * JOINT < to.start
            {
                let copies = genomes.entry((species, &record.assembly)).or_default();
                copies.push(record.sequence.slice(from.end..to.start));
            }
        }
        let mut species: BTreeMap<String, Vec<Sequence>> = BTreeMap::new();
        for ((name, _), mut copies) in genomes {
            let most = species.entry(name.to_owned()).or_default();
            if copies.len() > most.len() {
                copies.arrange();
                *most = copies;
            }
        }
        Self(species)
    }

    /// The species, sorted.
    pub fn names(&self) -> Vec<String> {
        self.0.keys().cloned().collect()
    }

    /// Keeps only the species of a recipe. Their names may be in any letter case, and may have underscores.
    pub fn choose(&self, recipe: &Recipe) -> Result<Self> {
        let find = |name: &str| {
            let genome_of = |name: &str| self.0.iter().find(|(known, _)| same_name(known, name));
            let found = all_names(name).into_iter().find_map(genome_of);
            let (name, copies) = found.ok_or_else(|| {
                Error::unsuitable(format!(
                    "There is no built-in genome of “{}”. Choose a species of the “{}” example.",
                    shortened(name.trim()),
                    Recipe::EXAMPLE
                ))
            })?;
            Ok((name.clone(), copies.clone()))
        };
        let chosen: Result<_> = match &recipe.species[..] {
            [] => Recipe::SPECIES.into_iter().map(find).collect(),
            names => names.iter().map(|name| find(name)).collect(),
        };
        chosen.map(Self)
    }

    /// The distinct sequences, each named after the species that have it.
    pub(super) fn truth(&self) -> Vec<NamedSequence> {
        let mut names: BTreeMap<&Sequence, Vec<String>> = BTreeMap::new();
        for (species, copies) in &self.0 {
            for (number, same) in (1..).zip(copies.chunk_by(|a, b| a == b)) {
                let name = format!("{species} {number}");
                names.entry(&same[0]).or_default().push(name);
            }
        }
        let named = names.into_iter().map(|(sequence, names)| NamedSequence {
            name: names.join("/"),
            sequence: sequence.clone(),
        });
        named.collect()
    }

    /// The true sequences, as FASTA.
    pub fn truth_file(&self) -> Source {
        let mut file = Source::new("simulated_truth.fasta", Vec::new());
        for NamedSequence { name, sequence } in self.truth() {
            fasta::write(&mut file.bytes, &name, &[], &sequence).expect("memory is written");
        }
        file
    }

    /// The names of the files of a sample's [`reads`](Self::reads).
    pub fn file_names(sample: u32) -> [String; 2] {
        [1, 2].map(|side| format!("simulated{sample}_R{side}.fastq"))
    }

    /// The R1 and R2 files of one sample. More depth only adds reads at their end.
    pub fn reads(&self, recipe: &Recipe, sample: u32) -> [Source; 2] {
        self.sequence(recipe, sample).0
    }

    /// Returns the R1 and R2 files of one sample, and how many reads came from each copy of each species.
    pub(super) fn sequence(&self, recipe: &Recipe, sample: u32) -> ([Source; 2], Vec<u64>) {
        let copies: Vec<&[u8]> = self.0.values().flatten().map(Sequence::bases).collect();
        let mut reads = vec![0; copies.len()];
        let mut random = Pcg64::seed_from_u64(recipe.seed ^ u64::from(sample) << 40);
        let error_rates = DOUBTFUL.map(|score| libm::pow(10.0, f64::from(score) / -10.0));
        let doubt = (1.0 - PCR_FRACTION) * recipe.errors.fraction() * DOUBTFUL.len() as f64
            / error_rates.iter().sum::<f64>();
        let mut files = Self::file_names(sample).map(|name| Source::new(name, Vec::new()));
        let (mut molecule, mut scores) = (Vec::new(), Vec::new());
        for number in 1..=recipe.depth {
            let copy = below(copies.len(), &mut random);
            reads[copy] += 1;
            amplify(copies[copy], &copies, recipe, &mut random, &mut molecule);
            // The square of an exponential variable, at a mean of 1: a few clusters are very poor.
            let poorness = libm::pow(libm::log(1.0 - random.random::<f64>()), 2.0) / 2.0;
            for (side, Source { bytes, .. }) in (1..).zip(&mut files) {
                writeln!(bytes, "@simulated:{sample}:{number} {side}:N:0")
                    .expect("memory is written");
                scores.clear();
                for (cycle, &base) in (0..recipe.length).zip(&molecule) {
                    let lateness = 0.4 + 1.2 * f64::from(cycle) / f64::from(recipe.length);
                    let (mut base, mut score) = (base, SURE);
                    if random.random::<f64>() < doubt * poorness * lateness {
                        let kind = below(DOUBTFUL.len(), &mut random);
                        score = DOUBTFUL[kind];
                        base = miscopy(base, error_rates[kind], &mut random);
                    }
                    bytes.push(base);
                    scores.push(b'!' + score);
                }
                for part in [b"\n+\n", &scores[..], b"\n"] {
                    bytes.extend(part);
                }
                molecule.reverse();
                molecule
                    .iter_mut()
                    .for_each(|base| *base = complement(*base));
            }
        }
        (files, reads)
    }
}

/// A random number below `count`. It is drawn as a `u32`, so that 32-bit and 64-bit machines agree.
fn below(count: usize, random: &mut Pcg64) -> usize {
    random.random_range(0..count as u32) as usize
}

/// Returns a different base with this probability, and otherwise the same base.
fn miscopy(base: u8, probability: f64, random: &mut Pcg64) -> u8 {
    if random.random::<f64>() < probability {
        b"ACGT"[(usize::from(code(base)) + 1 + below(3, random)) % 4]
    } else {
        base
    }
}

/// Fills `molecule` with a PCR copy of `template`, which may be a chimera and may have errors.
fn amplify(
    template: &[u8],
    copies: &[&[u8]],
    recipe: &Recipe,
    random: &mut Pcg64,
    molecule: &mut Vec<u8>,
) {
    molecule.clear();
    molecule.extend(template);
    if random.random::<f64>() < recipe.chimeras.fraction() {
        // An unfinished copy primes another gene, at the last place where the two agree.
        let other = copies[below(copies.len(), random)];
        let stop = JOINT + below(template.len() - JOINT, random);
        let joint = (0..=stop - JOINT).rev().find_map(|at| {
            let mut near = at.saturating_sub(JOINT)..at + JOINT;
            let fits =
                |&start: &usize| other.get(start..start + JOINT) == template.get(at..at + JOINT);
            Some((at, near.find(fits)?))
        });
        let (end, start) = joint.unwrap_or((0, 0));
        molecule.truncate(end);
        molecule.extend(&other[start..]);
    }
    for base in molecule {
        *base = miscopy(*base, PCR_FRACTION * recipe.errors.fraction(), random);
    }
}
