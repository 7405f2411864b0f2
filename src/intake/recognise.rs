//! Tells raw reads and genomes from sequences that are ready to analyse.
//!
//! Denoising a database would lose most of it, so only positive evidence makes a file reads.

use rustc_hash::FxHashSet;

use crate::{
    input::{
        Planner,
        entries::{Entries, Entry},
        unpack::Unpacked,
    },
    prepare::Placement,
    reads::names::{self, FileName},
    settings::{Role, Treatment},
};

/// How many entries of a file are looked at.
const GLANCE: usize = 1_000;
/// So many entries are more than a plate of Sanger reads.
const MANY: usize = 100;
/// Longer reads are Sanger's, unless there are very many.
const SHORT: usize = 650;
/// A longer sequence is neither a gene nor a whole rRNA operon.
const CONTIG: usize = 10_000;

/// What the start of a file shows.
#[derive(Clone, Copy, Debug, Default)]
struct Signs {
    is_fasta: bool,
    /// An empty file counts, if its name says so.
    is_fastq: bool,
    is_empty: bool,
    /// Its headers give sizes or species.
    is_annotated: bool,
    /// Its name or its headers are those of reads.
    is_named_so: bool,
    has_repeats: bool,
    is_many: bool,
    is_genome: bool,
}

impl Signs {
    fn new(name: &str, text: Option<&str>) -> Self {
        let Some(text) = text else {
            return Self::default();
        };
        let all = || Entries::new(name, text).map_while(Result::ok);
        let entries: Vec<Entry> = all().take(GLANCE).collect();
        let first = entries.first().map_or("", |entry| entry.header);
        let lower = first.to_ascii_lowercase();
        let is_fasta = entries.first().is_some_and(|it| it.qualities().is_none());
        let is_labelled = |it: &Entry| it.sample().or(names::qiime_sample(it.header)).is_some();
        let distinct: FxHashSet<&str> = entries.iter().map(|it| it.body.trim()).collect();
        let is_short = entries.iter().all(|it| it.body.len() <= SHORT);
        let ending = name.to_ascii_lowercase();
        Self {
            is_fasta,
            is_fastq: text.trim_start().starts_with('@')
                || (text.is_empty() && (ending.contains(".fastq") || ending.contains(".fq"))),
            is_empty: text.is_empty(),
            is_annotated: ["size=", "species=", "tax="]
                .iter()
                .any(|key| lower.contains(key)),
            is_named_so: names::is_sequenced(first)
                || (is_short && FileName::new(name).is_sure)
                || lower.starts_with("read")
                || (entries.len() == GLANCE && entries.iter().all(is_labelled) && !has_name(first)),
            has_repeats: entries.len() >= MANY && 10 * distinct.len() <= 9 * entries.len(),
            is_many: entries.len() >= if is_short { MANY } else { GLANCE },
            is_genome: is_fasta && is_genome(&entries, all()),
        }
    }
}

/// Whether a header goes on with words, as of a species, and not with a program's fields.
fn has_name(header: &str) -> bool {
    header.contains(' ') && !header.contains(['=', ':'])
}

/// Whether a fifth of the letters are in contigs too long for a gene, and most entries are not 16S.
fn is_genome<'a>(first: &[Entry], all: impl Iterator<Item = Entry<'a>>) -> bool {
    // The gaps of an alignment are no letters. Only a long entry is worth counting.
    let letters = |entry: &Entry| match entry.body.len() {
        short @ ..=CONTIG => short,
        _ => entry.body.bytes().filter(u8::is_ascii_alphabetic).count(),
    };
    let (mut long, mut total) = (0_u64, 0_u64);
    for length in all.map(|entry| letters(&entry)) {
        total += length as u64;
        long += if length > CONTIG { length as u64 } else { 0 };
    }
    let is_gene = |entry: &&Entry| {
        letters(entry) <= CONTIG
            && (entry.sequence()).is_ok_and(|it| Placement::of(it.bases()).is_some())
    };
    long > 0 && 5 * long >= total && 2 * first.iter().filter(is_gene).count() <= first.len()
}

/// The role of each file. `texts` has the text of those that are text.
pub(super) fn roles(
    files: &[Unpacked],
    texts: &[Option<&str>],
    planner: &mut Planner,
) -> Vec<Role> {
    let treatment = planner.settings.treat_as;
    let signs: Vec<Signs> = (files.iter().zip(texts))
        .map(|(file, &text)| Signs::new(&file.name, text))
        .collect();
    let is_manifest = |file: &Unpacked| {
        let name = names::split(&file.name).1.to_ascii_lowercase();
        ["manifest", "metadata.yml"].contains(&name.as_str())
    };
    let has_table = (files.iter().zip(&signs))
        .filter(|(file, _)| file.enclosure().is_none())
        .any(|(file, it)| !(it.is_fasta || it.is_fastq || it.is_empty || is_manifest(file)));
    let is_forced = treatment == Treatment::Reads;
    let is_evident = |it: &Signs| {
        !it.is_annotated
            && !it.is_genome
            && ((it.is_fastq && !it.is_empty && (it.is_named_so || it.is_many))
                || (it.is_fasta && it.is_named_so && it.has_repeats && !has_table))
    };
    let has_reads = is_forced || (treatment == Treatment::Auto && signs.iter().any(is_evident));
    let has_fastq = signs.iter().any(|it| it.is_fastq);
    let role = |(file, it): (&Unpacked, &Signs)| {
        let is_like_reads = it.is_named_so || it.has_repeats || (is_forced && !has_fastq);
        match treatment {
            Treatment::Sequences => Role::Sequences,
            Treatment::Genomes if it.is_fasta => Role::Genome,
            _ if !has_reads && it.is_genome => Role::Genome,
            _ if !has_reads => Role::Sequences,
            _ if it.is_fastq || it.is_empty => Role::Reads,
            _ if it.is_fasta && is_like_reads && !it.is_genome => Role::Reads,
            _ if it.is_fasta => Role::Truth,
            _ if is_manifest(file) => Role::Ignore,
            _ => Role::Sequences,
        }
    };
    let roles: Vec<Role> = files.iter().zip(&signs).map(role).collect();
    if has_reads && !roles.contains(&Role::Reads) {
        return vec![Role::Sequences; files.len()];
    }
    roles
}
