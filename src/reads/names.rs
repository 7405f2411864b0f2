//! Reads the sample, and whether reads are R1 or R2, from file names and read headers.

use std::collections::BTreeSet;

use crate::input::{
    entries::{Entry, id_of},
    is_digits,
};

/// Which read of a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Side {
    First,
    Second,
    /// Barcodes, which are not part of the gene.
    Index,
}

const ENDINGS: [&str; 10] = [
    ".gz", ".xz", ".txt", ".fastq", ".fq", ".fasta", ".fna", ".fas", ".fsa", ".fa",
];
const SEPARATORS: [char; 4] = ['_', '.', '-', ' '];

/// A path without the endings of sequence files.
pub(crate) fn without_endings(mut path: &str) -> &str {
    for ending in ENDINGS {
        let start = path.len().saturating_sub(ending.len());
        if path
            .get(start..)
            .is_some_and(|end| end.eq_ignore_ascii_case(ending))
        {
            path = &path[..start];
        }
    }
    path
}

/// A file's folder, and its name without endings.
pub(crate) fn split(path: &str) -> (&str, &str) {
    let path = without_endings(path);
    path.rsplit_once(['/', '\\']).unwrap_or(("", path))
}

/// What a file's name says of its reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FileName<'a> {
    pub folder: &'a str,
    /// The text before and after the mark of the side, such as `R1`.
    pub parts: (&'a str, &'a str),
    pub side: Option<Side>,
    /// Whether the mark can only mean a side. The `2` in `soil_2` may instead number a second sample.
    pub is_sure: bool,
}

impl<'a> FileName<'a> {
    /// A name that says nothing of a side.
    pub fn unmarked(path: &'a str) -> Self {
        let (folder, stem) = split(path);
        Self {
            folder,
            parts: (stem, ""),
            side: None,
            is_sure: false,
        }
    }

    pub fn new(path: &'a str) -> Self {
        let mut name = Self::unmarked(path);
        let stem = name.parts.0;
        if chunk(stem).is_some() {
            return name;
        }
        let mut end = stem.len();
        for word in stem.rsplit(SEPARATORS) {
            let start = end - word.len();
            let (side, is_sure) = match word.to_ascii_lowercase().as_str() {
                "r1" | "read1" | "forward" | "fwd" => (Some(Side::First), true),
                "r2" | "read2" | "reverse" | "rev" => (Some(Side::Second), true),
                "i1" | "i2" if stem[end..].starts_with("_00") => (Some(Side::Index), true),
                "1" | "f" => (Some(Side::First), false),
                "2" | "r" => (Some(Side::Second), false),
                _ => (None, false),
            };
            if side.is_some() && (is_sure || name.side.is_none()) {
                name.parts = (stem[..start].trim_end_matches(SEPARATORS), &stem[end..]);
                (name.side, name.is_sure) = (side, is_sure);
            }
            if is_sure {
                break;
            }
            end = start.saturating_sub(1);
        }
        name
    }
}

/// The flow cell and the barcode, either of which may be empty, in the name of a numbered chunk:
/// MinKNOW's `FAZ1_pass_barcode01_1a2b3c4d_5e6f7a8b_0`, or Guppy's `fastq_runid_1a2b…_0_0`.
fn chunk(stem: &str) -> Option<(&str, &str)> {
    let is_hash = |word: &str| word.len() >= 8 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    let (mut rest, _) = stem.rsplit_once('_').filter(|(_, last)| is_digits(last))?;
    if rest.starts_with("fastq_runid_") {
        return Some(("", ""));
    }
    rest = rest.rsplit_once('_').filter(|(_, last)| is_hash(last))?.0;
    let second_hash = rest.rsplit_once('_').filter(|(_, last)| is_hash(last));
    rest = second_hash.map_or(rest, |(before, _)| before);
    let (cell, barcode) = rest.split_once("_pass").or(rest.split_once("_fail"))?;
    Some((cell, barcode.trim_start_matches('_')))
}

/// Whether a file's name ends in `R3` or higher, which no mate has.
pub(super) fn is_later_replicate(path: &str) -> bool {
    let last = split(path).1.rsplit(SEPARATORS).next().unwrap_or_default();
    let number = last.strip_prefix(['R', 'r']).map(str::parse::<u8>);
    matches!(number, Some(Ok(3..)))
}

/// Three possible names for a file's sample, from the shortest to one that only the lanes of that sample share.
/// `stem` is the file's name before its `R1` or `R2`.
pub(super) fn sample_names(folder: &str, stem: &str) -> [String; 3] {
    fn without_last<'a>(stem: &'a str, mark: &dyn Fn(&str) -> bool) -> Option<&'a str> {
        let (rest, last) = stem.rsplit_once('_')?;
        mark(last).then_some(rest)
    }
    let numbered = |mark: &str, base| mark.strip_prefix(base).is_some_and(is_digits);
    let laneless = without_last(stem, &|mark| mark.len() == 4 && numbered(mark, 'L'));
    let whole = laneless.unwrap_or(stem);
    let is_barcode = |mark: &str| {
        let is_bases = mark.len() >= 6 && mark.chars().all(|letter| "ACGT-".contains(letter));
        numbered(mark, 'S') || (laneless.is_some() && (is_digits(mark) || is_bases))
    };
    let short = without_last(whole, &is_barcode).unwrap_or(whole);
    let (short, whole) = match chunk(stem) {
        Some((cell, "")) => (cell, cell.to_owned()),
        Some((cell, barcode)) => (barcode, format!("{cell}_{barcode}")),
        None => (short, whole.to_owned()),
    };
    let whole = whole.as_str();
    let in_folder = [folder, whole].join("/").trim_matches('/').to_owned();
    let nearest = folder.rsplit(['/', '\\']).next().unwrap_or(folder);
    [short, whole, &in_folder].map(|name| {
        let names = [name, nearest, "reads"].into_iter();
        let mut usable = names.filter(|name| !matches!(*name, "" | "-" | "."));
        usable.next().unwrap_or_default().to_owned()
    })
}

/// Whether two headers belong to one read pair. Mates may end in `/1` and `/2`, or, from the Sequence Read
/// Archive, in `.1` and `.2`.
pub(super) fn are_mates(first: &str, second: &str) -> bool {
    let (first, second) = (id_of(first), id_of(second));
    let stem = first
        .strip_suffix('1')
        .filter(|&stem| Some(stem) == second.strip_suffix('2'));
    let is_marked =
        |stem: &str| stem.ends_with(['/', 'R']) || (stem.ends_with('.') && is_sequenced(stem));
    first == second || stem.is_some_and(is_marked)
}

/// The side that a header states: `id 2:N:0:1` or `id/2`.
pub(super) fn side_of(header: &str) -> Option<Side> {
    let comment = header.split_whitespace().nth(1).unwrap_or_default();
    [("1:", "/1", Side::First), ("2:", "/2", Side::Second)]
        .into_iter()
        .find(|(start, end, _)| comment.starts_with(start) || id_of(header).ends_with(end))
        .map(|(.., side)| side)
}

/// Whether an id is a UUID, as those of Nanopore reads are.
pub(crate) fn is_uuid(id: &str) -> bool {
    id.split('-').map(str::len).eq([8, 4, 4, 4, 12])
}

/// Whether a header comes from a sequencer or a read archive. It then has Illumina flow-cell coordinates (also
/// with mothur's underscores), a run accession, a PacBio well, or a UUID with MinKNOW's or Dorado's fields.
pub(crate) fn is_sequenced(header: &str) -> bool {
    let id = id_of(header);
    let place = id.split(['#', '/']).next().unwrap_or(id);
    let numbers = place.rsplit([':', '_']).take_while(|word| is_digits(word));
    let in_archive = |(run, spot): (&str, &str)| {
        let number = ["SRR", "ERR", "DRR"]
            .iter()
            .find_map(|prefix| run.strip_prefix(prefix));
        number.is_some_and(is_digits) && spot.starts_with(|first: char| first.is_ascii_digit())
    };
    numbers.count() >= 4
        || id.split_once('.').is_some_and(in_archive)
        || id.ends_with("/ccs")
        || (is_uuid(id) && (header.contains("runid=") || header.contains(":Z:")))
}

/// The sample in a read label: QIIME 1's `sample_123` or USEARCH's `sample.123`. A sample may be named after a
/// run accession, as in `SRR12.1`. The archive's own headers differ from that by having more text after the id.
pub(crate) fn label(header: &str) -> Option<&str> {
    let id = id_of(header);
    let (sample, number) = id.rsplit_once(['_', '.'])?;
    let is_relabelled = || id == header && id[sample.len()..].starts_with('.');
    (is_digits(number) && !sample.is_empty() && (!is_sequenced(header) || is_relabelled()))
        .then_some(sample)
}

/// The labels of a file's reads.
#[derive(Default)]
pub(crate) struct Labels {
    distinct: BTreeSet<String>,
    labelled: usize,
    reads: usize,
}

impl Labels {
    pub fn add(&mut self, entry: &Entry) {
        self.reads += 1;
        if let Some(label) = label(entry.header) {
            self.labelled += 1;
            if !self.distinct.contains(label) {
                self.distinct.insert(label.to_owned());
            }
        }
    }

    /// The labels, if they name samples.
    pub fn samples(self) -> Vec<String> {
        if self.name_samples() {
            Vec::from_iter(self.distinct)
        } else {
            Vec::new()
        }
    }

    /// Whether the labels sort nearly all reads into several samples.
    pub fn name_samples(&self) -> bool {
        10 * self.labelled >= 9 * self.reads && (2..=self.reads / 4).contains(&self.distinct.len())
    }
}

impl<'a> FromIterator<&'a Entry<'a>> for Labels {
    fn from_iter<I: IntoIterator<Item = &'a Entry<'a>>>(entries: I) -> Self {
        let mut labels = Self::default();
        entries.into_iter().for_each(|entry| labels.add(entry));
        labels
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn file_names_give_sample_and_side() {
        use Side::*;
        for (path, sample, side, is_sure) in [
            (
                "run/Mock_S280_L001_R1_001.fastq.gz",
                "Mock",
                Some(First),
                true,
            ),
            (
                "BAQ24.2_36_L001_R2_001.fastq.gz",
                "BAQ24.2",
                Some(Second),
                true,
            ),
            ("R1_day_2_S4_r2.FQ", "R1_day_2", Some(Second), true),
            ("gut_7.R1.trimmed.fq", "gut_7", Some(First), true),
            ("SRR123_2.fastq", "SRR123", Some(Second), false),
            ("pond/forward.fastq.gz", "pond", Some(First), true),
            ("a_S1_L001_I1_001.fastq", "a", Some(Index), true),
            (
                "FAZ1_pass_barcode07_1a2b3c4d_2.fastq.gz",
                "barcode07",
                None,
                false,
            ),
            (
                "FAZ1_pass_pond_R1_1a2b3c4d_5e6f7a8b_1.fq",
                "pond_R1",
                None,
                false,
            ),
            (
                "barcode03/fastq_runid_1a2b3c4d5e_1_0.fastq",
                "barcode03",
                None,
                false,
            ),
            ("étang.fa", "étang", None, false),
            ("-", "reads", None, false),
        ] {
            let name = FileName::new(path);
            let [found, ..] = sample_names(name.folder, name.parts.0);
            assert_eq!((&*found, name.side, name.is_sure), (sample, side, is_sure));
        }
    }

    #[test]
    fn mates_differ_only_in_their_mark() {
        assert!(are_mates("a 1:N", "a 2:N") && are_mates("a/1", "a/2"));
        assert!(are_mates("SRR1.7.1", "SRR1.7.2"));
        assert!(!are_mates("read1", "read2") && !are_mates("SRR1.1", "SRR1.2"));
    }
}
