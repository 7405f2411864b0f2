//! Collects the signs that tell raw reads, Sanger reads, genomes and finished sequences apart. A sign counts
//! only if most entries of the file show it, so that one odd record decides nothing.

use rustc_hash::FxHashSet;

use super::{is_most, spread};
use crate::{
    input::{
        entries::{Entries, Entry},
        feed::GLANCE,
        sequences::format,
    },
    prepare::Placement,
    reads::names::{self, FileName, Labels},
    sequence::kmers,
};

/// More entries than a 96-well plate of Sanger reads has.
const MANY_ENTRIES: usize = 100;
/// Reads longer than this are treated as Sanger reads, unless there are very many.
const SHORT: usize = 650;
/// A longer sequence is neither a gene nor a whole rRNA operon.
const CONTIG: usize = 10_000;
/// Samples have at least this many reads on average, while a genome has far fewer copies of the gene.
const DEPTH: usize = 25;

#[derive(Clone, Debug, Default)]
pub(super) struct Signs<'a> {
    /// The first few headers.
    pub headers: Vec<&'a str>,
    pub is_fasta: bool,
    /// An empty file counts as FASTQ if its name says so.
    pub is_fastq: bool,
    pub is_empty: bool,
    /// Its headers give species or assemblies.
    pub is_described: bool,
    pub is_sized: bool,
    /// How the file's name or headers resemble those of raw reads, if they do.
    pub naming_sign: Option<&'static str>,
    /// The ids name samples and many sequences are repeated, but the file is as small as a clone library.
    pub is_doubtful: bool,
    pub has_repeats: bool,
    pub is_many: bool,
    pub is_genome: bool,
    pub is_noisy: bool,
    pub is_joined: bool,
    /// The entries are as long as Sanger reads, and have neither `size=` nor ids from a high-throughput
    /// sequencer.
    pub fits_sanger: bool,
}

impl<'a> Signs<'a> {
    pub fn new(name: &'a str, text: &'a str) -> Self {
        let all = || Entries::past_title(name, text).map_while(Result::ok);
        let entries: Vec<Entry> = all().take(GLANCE).collect();
        let most = |test: &dyn Fn(&Entry) -> bool| is_most(entries.iter(), test);
        let ending = name.to_ascii_lowercase();
        let is_fasta = format(text) == Some("FASTA");
        let is_fastq = text.trim_start().starts_with('@')
            || (text.is_empty() && (ending.contains(".fastq") || ending.contains(".fq")));

        let distinct: FxHashSet<&str> = entries.iter().map(|entry| entry.body.trim()).collect();
        let has_repeats = entries.len() >= MANY_ENTRIES && 10 * distinct.len() <= 9 * entries.len();
        let is_short = most(&|entry| entry.body.len() <= SHORT);
        let is_sequenced = most(&|entry| names::is_sequenced(entry.header));
        let is_sized = most(&|entry| has_key(entry, &["size="]));
        let is_described =
            most(&|entry| has_key(entry, &["species=", "tax=", "organism=", "assembly="]))
                || (!(is_fastq && is_sequenced) && most(&|entry| is_described(entry.header)));
        let is_labelled = has_repeats
            && !is_described
            && (most(&|entry| entry.sample().is_some())
                || (most(&|entry| names::label(entry.header).is_some()) && is_deep(all())));
        let starts_with_read = |entry: &Entry| {
            let start = entry.header.get(..4);
            start.is_some_and(|start| start.eq_ignore_ascii_case("read"))
        };
        let has_mate_name = is_short && FileName::new(name).is_sure;
        let naming_signs = [
            (is_sequenced, "ids from a sequencer"),
            (is_labelled && entries.len() == GLANCE, "sample labels"),
            (has_mate_name, "the file name of paired reads"),
            (most(&starts_with_read), "ids that start with “read”"),
        ];
        Self {
            headers: entries.iter().take(5).map(|entry| entry.header).collect(),
            is_fasta,
            is_fastq,
            is_empty: text.is_empty(),
            is_described,
            is_sized,
            naming_sign: naming_signs
                .into_iter()
                .find_map(|(holds, sign)| holds.then_some(sign)),
            is_doubtful: is_labelled
                && is_short
                && 2 * distinct.len() <= entries.len()
                && Labels::from_iter(&entries).name_samples(),
            has_repeats,
            fits_sanger: !(is_sequenced || is_sized)
                && most(&|entry| (350..2_500).contains(&entry.body.len())),
            is_many: entries.len() >= if is_short { MANY_ENTRIES } else { GLANCE },
            is_genome: is_fasta && is_genome(&entries, all()),
            // A few failed Sanger reads can be as poor as Nanopore reads, so at least five entries are needed.
            is_noisy: (is_sequenced || entries.len() >= 5) && is_most(spread(&entries), is_noisy),
            is_joined: (is_fastq || is_sequenced) && is_most(spread(&entries), is_joined),
        }
    }
}

fn has_key(entry: &Entry, keys: &[&str]) -> bool {
    let header = entry.header.to_ascii_lowercase();
    keys.iter().any(|key| header.contains(key))
}

/// Whether a header has a RefSeq or assembly accession, or words after its id that look like a species name.
fn is_described(header: &str) -> bool {
    let rest = header.split_once([' ', '\t', '|', ';']).unwrap_or_default();
    let words: Vec<&str> = rest.1.split([' ', '\t', '|', ';', '_']).collect();
    let is_lower =
        |word: &str| word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_lowercase());
    let is_binomial = |pair: &[&str]| {
        pair[0]
            .strip_prefix(char::is_uppercase)
            .is_some_and(is_lower)
            && is_lower(pair[1].trim_end_matches('.'))
    };
    let is_accession = |prefix: &str| {
        let rest = header.split_once(prefix).unwrap_or_default().1;
        let number = rest.trim_start_matches(|letter: char| letter.is_ascii_uppercase());
        let digits = number.bytes().take_while(u8::is_ascii_digit).count();
        digits >= 6 && number[digits..].starts_with(['.', '_', ':'])
    };
    words.windows(2).any(is_binomial)
        || (["NC_", "NZ_", "NR_", "GCA_", "GCF_"].into_iter()).any(is_accession)
}

/// Whether there are enough entries per label for the labels to be samples of raw reads.
fn is_deep<'a>(all: impl Iterator<Item = Entry<'a>>) -> bool {
    let mut count = 0;
    let labels = all.filter_map(|entry| names::label(entry.header));
    let labels: FxHashSet<&str> = labels.inspect(|_| count += 1).collect();
    count >= DEPTH * labels.len()
}

/// Whether a long read or a Nanopore read has over 1% errors even in the stretch where a Sanger read is best.
fn is_noisy(entry: &Entry) -> bool {
    let scores: Vec<u8> = entry.qualities().into_iter().flatten().collect();
    let best = &scores[scores.len() / 5..scores.len() / 2];
    let error_rates = best
        .iter()
        .map(|&score| libm::exp10(f64::from(score) / -10.0));
    (scores.len() > SHORT || names::is_uuid(entry.id()))
        && 100.0 * error_rates.sum::<f64>() > best.len() as f64
}

/// Whether the two ends of a read come from opposite strands. For 16S, each end is placed on the gene. For other
/// genes, one half must share many k-mers with the reverse complement of the other half.
fn is_joined(entry: &Entry) -> bool {
    const K: usize = 14;
    let Ok(read) = entry.sequence() else {
        return false;
    };
    let (bases, other) = (read.bases(), read.reverse_complement());
    let (end, half) = (2 * bases.len() / 5, bases.len() / 2);
    let strand = |bases| Placement::of(bases).map(|placement| placement.reversed);
    if let (Some(a), Some(b)) = (strand(&bases[..end]), strand(&bases[bases.len() - end..])) {
        return a != b;
    }
    let words = |bases| {
        kmers(bases, K)
            .map(|(_, kmer)| kmer)
            .collect::<FxHashSet<u32>>()
    };
    let (first, second) = (words(&bases[..half]), words(&other.bases()[..half]));
    first.intersection(&second).count() >= 2 * K
}

/// Whether a fifth of the bases are in contigs too long for a gene, and most entries are not 16S.
fn is_genome<'a>(first: &[Entry], all: impl Iterator<Item = Entry<'a>>) -> bool {
    // The gaps of an alignment do not count as bases. Only a long entry is worth counting exactly.
    let bases_in = |entry: &Entry| match entry.body.len() {
        short @ ..=CONTIG => short,
        _ => entry.body.bytes().filter(u8::is_ascii_alphabetic).count(),
    };
    let (mut long, mut total) = (0_u64, 0_u64);
    for length in all.map(|entry| bases_in(&entry)) {
        total += length as u64;
        long += if length > CONTIG { length as u64 } else { 0 };
    }
    let is_gene = |entry: &&Entry| {
        bases_in(entry) <= CONTIG
            && entry
                .sequence()
                .is_ok_and(|sequence| Placement::of(sequence.bases()).is_some())
    };
    long > 0 && 5 * long >= total && 2 * first.iter().filter(is_gene).count() <= first.len()
}
