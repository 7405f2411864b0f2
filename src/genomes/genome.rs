//! Finds the 16S genes of one assembly, contig by contig.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use serde::{Deserialize, Serialize};

use super::{Finder, search::LONGEST};
use crate::{
    Arrange, Result,
    input::{
        Record,
        entries::{Entries, Entry},
    },
    parallel::{Parallel, both},
    progress::Progress,
    reads::{Text, names},
    sequence::Sequence,
    words::{counted, listed},
};

/// One copy of the gene.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Gene {
    /// The id of its contig.
    pub contig: String,
    pub contig_length: u64,
    /// Its first and last base on the plus strand, from 1. `end < start` if the gene crosses the origin.
    pub start: u64,
    pub end: u64,
    pub is_reversed: bool,
    /// The sequence, in the direction of the gene.
    pub sequence: Sequence,
    /// Its contig's header, and that header's line number.
    header: (String, u64),
}

impl Gene {
    /// `contig:start-end`.
    pub fn id(&self) -> String {
        format!("{}:{}-{}", self.contig, self.start, self.end)
    }

    /// `plus` or `minus`. A spreadsheet would mistake `+` or `-` for a formula.
    pub fn strand(&self) -> &'static str {
        if self.is_reversed { "minus" } else { "plus" }
    }
}

/// The result of searching one assembly.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Genome {
    /// The name of the file, or the accession that it starts with.
    pub assembly: String,
    pub contigs: u64,
    pub length: u64,
    /// By contig id, then by position.
    pub genes: Vec<Gene>,
    /// How many stretches look like 16S but hold no whole gene, as at the ends of a draft genome's contigs.
    pub fragments: u64,
}

impl Genome {
    /// Searches every contig of a FASTA file. `progress` advances by one step for each byte.
    pub fn new(
        file: &Text,
        assembly: &str,
        finder: &Finder,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let entries: Vec<Entry> =
            Entries::past_title(file.name, file.text).collect::<Result<_>>()?;
        let search = |entry: &Entry| {
            let contig = entry.sequence()?;
            let is_circular = is_circular(entry.header, entries.len());
            let found = search_contig(entry, &contig, is_circular, finder);
            progress.advance(entry.body.len() as u64)?;
            Ok((contig.len() as u64, found))
        };
        let searched: Vec<Result<_>> = entries.iter().par_map(search);
        let mut genome = Self {
            assembly: assembly.to_owned(),
            contigs: entries.len() as u64,
            length: 0,
            genes: Vec::new(),
            fragments: 0,
        };
        for contig in searched {
            let (length, (genes, fragments)) = contig?;
            genome.length += length;
            genome.genes.extend(genes);
            genome.fragments += fragments;
        }
        let genes = &mut genome.genes;
        genes.arrange_by(|a, b| (&a.contig, a.start).cmp(&(&b.contig, b.start)));
        Ok(genome)
    }

    /// Its genes as records. Each has its contig's header, which may name the species.
    pub fn records(&self) -> Vec<Record> {
        let record = |gene: &Gene| Record {
            id: gene.id(),
            header: gene.header.0.clone(),
            line: gene.header.1,
            sequence: gene.sequence.clone(),
            size: 1,
            assembly: Some(self.assembly.clone()),
            ..Record::default()
        };
        self.genes.iter().map(record).collect()
    }
}

/// What was found in some genomes, in whole sentences.
pub fn notes(genomes: &[Genome]) -> Vec<String> {
    let copies: usize = genomes.iter().map(|genome| genome.genes.len()).sum();
    let fragments: u64 = genomes.iter().map(|genome| genome.fragments).sum();
    let bare = genomes.iter().filter(|genome| genome.genes.is_empty());
    let bare = listed(bare.map(|genome| genome.assembly.as_str()));
    let (genes, all) = (counted(copies, "copy"), counted(genomes.len(), "genome"));
    let notes = [
        (copies > 0).then(|| format!("Found {genes} of the 16S gene in {all}.")),
        (!bare.is_empty()).then(|| format!("No whole 16S gene was found in {bare}.")),
        (fragments > 0).then(|| {
            format!(
                "Excluded {} of the 16S gene. A gene is often cut short at the end of a contig in a draft genome.",
                counted(fragments, "fragment")
            )
        }),
    ];
    notes.into_iter().flatten().collect()
}

/// Each genome once, with the name of its assembly.
pub fn assemblies<'a>(files: &[Text<'a>]) -> Vec<(Text<'a>, String)> {
    // A folder often holds a file both packed and unpacked.
    let (mut files, mut seen) = (files.to_vec(), BTreeSet::new());
    files.retain(|file| seen.insert((names::split(file.name), file.text)));
    // Assemblers call every result `contigs.fasta`, and then only the path tells two genomes apart.
    let mut files_by_name = BTreeMap::<&str, usize>::new();
    for file in &files {
        *files_by_name.entry(assembly(file.name)).or_default() += 1;
    }
    let name = |path| {
        Some(assembly(path))
            .filter(|name| files_by_name[name] == 1)
            .unwrap_or(path)
    };
    Vec::from_iter(files.iter().map(|file| (*file, name(file.name).to_owned())))
}

/// A file's name without its endings. NCBI's names start with the accession, `GCF_000013305.1`.
fn assembly(path: &str) -> &str {
    let (_, stem) = names::split(path);
    let is_accession = stem.starts_with("GCF_") || stem.starts_with("GCA_");
    let second = stem.match_indices('_').nth(1).filter(|_| is_accession);
    second.map_or(stem, |(end, _)| &stem[..end])
}

/// Whether a contig is circular. Draft assemblies tend to break at the copies of the 16S gene, so joining the
/// ends of their contigs would make chimeras.
fn is_circular(header: &str, contigs: usize) -> bool {
    let header = header.to_ascii_lowercase();
    let says = |words: &[&str]| words.iter().any(|word| header.contains(word));
    !says(&["linear", "circular=f", "circular=n", "incomplete"])
        && (contigs == 1 || says(&["circular", "complete"]))
}

/// The genes of both strands, and the number of fragments.
fn search_contig(
    entry: &Entry,
    contig: &Sequence,
    is_circular: bool,
    finder: &Finder,
) -> (Vec<Gene>, u64) {
    let length = contig.len();
    // A circular contig is extended at each end with bases from the other end, so that a gene across the origin
    // is found whole. Only genes that start in the contig itself are kept, so no gene is counted twice.
    let overlap = if is_circular && length >= 2 * LONGEST {
        2 * LONGEST
    } else {
        0
    };
    let on_strand = |is_reversed: bool| {
        let strand = if is_reversed {
            contig.reverse_complement()
        } else {
            contig.clone()
        };
        let own = strand.bases();
        let bases = [&own[length - overlap..], own, &own[..overlap]].concat();
        let (genes, fragments) = finder.search(&bases);
        let is_own = |at: usize| (overlap..overlap + length).contains(&at);
        let gene = |place: Range<usize>| {
            let (first, last) = (place.start - overlap, (place.end - 1 - overlap) % length);
            let (start, end) = if is_reversed {
                (length - last, length - first)
            } else {
                (first + 1, last + 1)
            };
            Gene {
                contig: entry.id().to_owned(),
                contig_length: length as u64,
                start: start as u64,
                end: end as u64,
                is_reversed,
                sequence: Sequence::new(&bases[place]).expect("the letters of a sequence"),
                header: (entry.header.to_owned(), entry.line),
            }
        };
        let own_genes = genes.into_iter().filter(|place| is_own(place.start));
        let genes = Vec::from_iter(own_genes.map(gene));
        let fragments = fragments
            .iter()
            .filter(|place| is_own(place.start.midpoint(place.end)));
        (genes, fragments.count() as u64)
    };
    let (plus, minus) = both(|| on_strand(false), || on_strand(true));
    ([plus.0, minus.0].concat(), plus.1 + minus.1)
}
