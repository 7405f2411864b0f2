//! What the entries of a FASTA or FASTQ file show. Most of them must show it: no one record decides.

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

/// So many entries are more than a plate of Sanger reads.
const MANY: usize = 100;
/// Longer reads are Sanger's, unless there are very many.
const SHORT: usize = 650;
/// A longer sequence is neither a gene nor a whole rRNA operon.
const CONTIG: usize = 10_000;
/// A sample has at least so many reads on average, and a genome far fewer copies of the gene.
const DEPTH: usize = 25;

#[derive(Clone, Debug, Default)]
pub(super) struct Signs<'a> {
    /// The first few.
    pub headers: Vec<&'a str>,
    pub is_fasta: bool,
    /// An empty file counts, if its name says so.
    pub is_fastq: bool,
    pub is_empty: bool,
    /// Its headers give species or assemblies.
    pub is_described: bool,
    pub is_sized: bool,
    /// What is as in reads, of its name and its headers.
    pub named_so: Option<&'static str>,
    /// It has samples' labels and many repeats, but is as small as a clone library.
    pub is_doubtful: bool,
    pub has_repeats: bool,
    pub is_many: bool,
    pub is_genome: bool,
    pub is_noisy: bool,
    pub is_joined: bool,
    /// Whether its entries are as long as Sanger reads, and neither counted nor a sequencer's.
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

        let distinct: FxHashSet<&str> = entries.iter().map(|it| it.body.trim()).collect();
        let has_repeats = entries.len() >= MANY && 10 * distinct.len() <= 9 * entries.len();
        let is_short = most(&|it| it.body.len() <= SHORT);
        let is_sequenced = most(&|it| names::is_sequenced(it.header));
        let is_sized = most(&|it| has_key(it, &["size="]));
        let is_described = most(&|it| has_key(it, &["species=", "tax=", "organism=", "assembly="]))
            || (!(is_fastq && is_sequenced) && most(&|it| is_described(it.header)));
        let is_labelled = has_repeats
            && !is_described
            && (most(&|it| it.sample().is_some())
                || (most(&|it| names::label(it.header).is_some()) && is_deep(all())));
        let named_so = [
            (is_sequenced, "a sequencer's ids"),
            (is_labelled && entries.len() == GLANCE, "samples' labels"),
            (
                is_short && FileName::new(name).is_sure,
                "a mate's file name",
            ),
            (
                most(&|it| (it.header.get(..4)).is_some_and(|it| it.eq_ignore_ascii_case("read"))),
                "ids that start with “read”",
            ),
        ];
        Self {
            headers: entries.iter().take(5).map(|entry| entry.header).collect(),
            is_fasta,
            is_fastq,
            is_empty: text.is_empty(),
            is_described,
            is_sized,
            named_so: named_so.into_iter().find(|it| it.0).map(|it| it.1),
            is_doubtful: is_labelled
                && is_short
                && 2 * distinct.len() <= entries.len()
                && Labels::from_iter(&entries).name_samples(),
            has_repeats,
            fits_sanger: !(is_sequenced || is_sized)
                && most(&|it| (350..2_500).contains(&it.body.len())),
            is_many: entries.len() >= if is_short { MANY } else { GLANCE },
            is_genome: is_fasta && is_genome(&entries, all()),
            // A lab's few failed Sanger reads are as poor as Nanopore's.
            is_noisy: (is_sequenced || entries.len() >= 5) && is_most(spread(&entries), is_noisy),
            is_joined: (is_fastq || is_sequenced) && is_most(spread(&entries), is_joined),
        }
    }
}

fn has_key(entry: &Entry, keys: &[&str]) -> bool {
    let header = entry.header.to_ascii_lowercase();
    keys.iter().any(|key| header.contains(key))
}

/// Whether a header has a RefSeq or assembly accession, or after its id words like a binomial.
fn is_described(header: &str) -> bool {
    let rest = header.split_once([' ', '\t', '|', ';']).unwrap_or_default();
    let words: Vec<&str> = rest.1.split([' ', '\t', '|', ';', '_']).collect();
    let is_lower = |word: &str| word.len() > 1 && word.bytes().all(|it| it.is_ascii_lowercase());
    let is_binomial = |pair: &[&str]| {
        (pair[0].strip_prefix(char::is_uppercase)).is_some_and(is_lower)
            && is_lower(pair[1].trim_end_matches('.'))
    };
    let is_accession = |prefix: &str| {
        let rest = header.split_once(prefix).unwrap_or_default().1;
        let number = rest.trim_start_matches(|it: char| it.is_ascii_uppercase());
        let digits = number.bytes().take_while(u8::is_ascii_digit).count();
        digits >= 6 && number[digits..].starts_with(['.', '_', ':'])
    };
    words.windows(2).any(is_binomial)
        || (["NC_", "NZ_", "NR_", "GCA_", "GCF_"].into_iter()).any(is_accession)
}

/// Whether the labels have as many entries each as samples have reads.
fn is_deep<'a>(all: impl Iterator<Item = Entry<'a>>) -> bool {
    let mut count = 0;
    let labels = all.filter_map(|it| names::label(it.header));
    let labels: FxHashSet<&str> = labels.inspect(|_| count += 1).collect();
    count >= DEPTH * labels.len()
}

/// Whether a read is long or Nanopore's, and 1% wrong even where a Sanger read is at its best.
fn is_noisy(entry: &Entry) -> bool {
    let scores: Vec<u8> = entry.qualities().into_iter().flatten().collect();
    let best = &scores[scores.len() / 5..scores.len() / 2];
    let chances = best.iter().map(|&it| libm::exp10(f64::from(it) / -10.0));
    (scores.len() > SHORT || names::is_uuid(entry.id()))
        && 100.0 * chances.sum::<f64>() > best.len() as f64
}

/// Whether the two ends of a read are of opposite strands: they lie so on the 16S gene, or, whatever
/// the gene, one repeats the other's reverse complement.
fn is_joined(entry: &Entry) -> bool {
    const K: usize = 14;
    let Ok(read) = entry.sequence() else {
        return false;
    };
    let (bases, other) = (read.bases(), read.reverse_complement());
    let (end, half) = (2 * bases.len() / 5, bases.len() / 2);
    let strand = |bases| Placement::of(bases).map(|it| it.reversed);
    if let (Some(a), Some(b)) = (strand(&bases[..end]), strand(&bases[bases.len() - end..])) {
        return a != b;
    }
    let words = |bases| kmers(bases, K).map(|it| it.1).collect::<FxHashSet<u32>>();
    let (first, second) = (words(&bases[..half]), words(&other.bases()[..half]));
    first.intersection(&second).count() >= 2 * K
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
