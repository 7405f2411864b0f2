//! Sorts files of reads into samples, and pairs the files of mates.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    merge::{Overlapper, Read},
    names::{
        FileName, Labels, Side, are_mates, is_later_replicate, is_sequenced, label, sample_names,
        side_of, split,
    },
};
use crate::{
    Arrange, Result,
    input::{
        Plan,
        entries::{Entries, Entry},
        fault,
        feed::{Body, Feed, GLANCE},
        plan::{LibraryPlan, PartsByFile},
    },
    parallel::Parallel,
    settings::Role,
};

/// How many reads are checked to see whether two files overlap, and which of them is R1.
const CHECKED_READS: usize = 50;

/// A FASTA or FASTQ file, which may be empty.
#[derive(Clone, Copy, Debug)]
pub struct Text<'a> {
    pub name: &'a str,
    pub text: &'a str,
    /// The source of the whole file, if `text` holds only its first entries.
    pub body: Option<&'a Body<'a>>,
}

impl<'a> Text<'a> {
    /// Its entries, from the first.
    pub(super) fn feed(&self) -> Result<Feed<'a>> {
        match self.body {
            Some(body) => Feed::of(self.name, body),
            None => Ok(Feed::new(self.name, self.text)),
        }
    }
}

/// The reads of one file.
pub(super) struct Reads<'a> {
    pub name: &'a str,
    /// The parsed name. It is stored because every pair of files is compared.
    file: FileName<'a>,
    pub text: Text<'a>,
    /// The first entries of the file.
    pub entries: Vec<Entry<'a>>,
    /// The samples that the ids of its reads name, if they name any.
    labels: Vec<String>,
    /// 31 if its qualities are Phred+64, else 0.
    pub shift: u8,
    /// Whether the user made it a sample of its own.
    is_apart: bool,
}

impl<'a> Reads<'a> {
    fn open(file: &Text<'a>) -> Result<Self> {
        Ok(Self {
            name: file.name,
            file: FileName::new(file.name),
            text: *file,
            entries: Entries::past_title(file.name, file.text)
                .take(GLANCE)
                .collect::<Result<_>>()?,
            labels: Vec::new(),
            shift: 0,
            is_apart: false,
        })
    }

    /// Opens a file, and finds how its qualities are written and whether its ids name samples.
    fn examine(file: &Text<'a>) -> Result<Self> {
        let reads = Self::open(file)?;
        // Samples may follow one another, so only the whole file shows them.
        let mut labels = Labels::default();
        let has_label = |entry: &Entry| label(entry.header).is_some();
        if reads.entries.iter().any(has_label) {
            file.feed()?.each(|entry| labels.add(entry))?;
        }
        // Under Phred+33 these characters would be scores of 31 to 73, and some above 50.
        let scores = || reads.entries.iter().filter_map(Entry::qualities).flatten();
        let is_old =
            scores().all(|score| (31..=73).contains(&score)) && scores().any(|score| score > 50);
        Ok(Self {
            shift: 31 * u8::from(is_old),
            labels: labels.samples(),
            ..reads
        })
    }

    fn header(&self) -> Option<&'a str> {
        Some(self.entries.first()?.header)
    }

    /// Whether over 80% of the headers mark their reads as first mates.
    fn states_first(&self) -> bool {
        let some = self.entries.iter().take(CHECKED_READS);
        let is_first = |entry: &&Entry| side_of(entry.header) == Some(Side::First);
        10 * some.clone().filter(is_first).count() > 8 * some.len()
    }

    /// Whether, whatever its name, this file holds the mates of `first`.
    fn follows(&self, first: &Self) -> bool {
        let (Some(a), Some(b)) = (first.header(), self.header()) else {
            return false;
        };
        let sides = (side_of(a), side_of(b));
        are_mates(a, b)
            && sides.0 != Some(Side::Second)
            && sides.1 != Some(Side::First)
            && (sides.1.is_some() || is_sequenced(a) || self.overlaps(first))
    }

    fn overlaps(&self, first: &Self) -> bool {
        let (mut x, mut y, mut overlapper) = <(Read, Read, Overlapper)>::default();
        let pairs = first.entries.iter().zip(&self.entries).take(CHECKED_READS);
        let overlapping = pairs.clone().filter(|(a, b)| {
            x.load(a, 0).and(y.load(b, 0)).is_ok() && {
                y.reverse_complement();
                overlapper.offset(&x.bases, &y.bases).is_some()
            }
        });
        4 * overlapping.count() >= pairs.len()
    }

    /// If mates alternate in this file, moves every second read into a separate set of reads.
    fn deinterleave(&mut self) -> Option<Self> {
        let [a, b, ..] = &self.entries[..] else {
            return None;
        };
        let alternate = |pair: &[Entry]| are_mates(pair[0].header, pair[1].header);
        let next = self.entries.get(1..3);
        if a.body == b.body || !are_mates(a.header, b.header) || next.is_some_and(alternate) {
            return None;
        }
        let entries = self.entries.iter().skip(1).step_by(2).copied().collect();
        self.entries = self.entries.iter().step_by(2).copied().collect();
        Some(Self {
            entries,
            labels: Vec::new(),
            ..*self
        })
    }
}

/// One file of single reads, or the two files of pairs.
pub(super) struct Library<'a> {
    pub sample: String,
    pub first: Reads<'a>,
    pub second: Option<Reads<'a>>,
    /// Whether the ids of its reads name their samples.
    pub has_labels: bool,
}

impl<'a> Library<'a> {
    /// The files that a plan puts together.
    pub fn of(plan: &LibraryPlan, files: &[Text<'a>]) -> Result<Self> {
        let open = |at: usize| {
            let file = files.iter().find(|file| file.name == plan.files[at]);
            let file = file.expect("the plan was made from these files");
            Ok::<_, crate::Error>(Reads {
                shift: 31 * u8::from(plan.are_phred64[at]),
                ..Reads::open(file)?
            })
        };
        Ok(Self {
            sample: plan.sample.clone(),
            first: open(0)?,
            second: (plan.files.len() > 1).then(|| open(1)).transpose()?,
            has_labels: !plan.labels.is_empty(),
        })
    }

    fn plan(self) -> LibraryPlan {
        let files = || [&self.first].into_iter().chain(&self.second);
        LibraryPlan {
            files: files().map(|reads| reads.name.to_owned()).collect(),
            are_phred64: files().map(|reads| reads.shift > 0).collect(),
            labels: if self.has_labels {
                self.first.labels
            } else {
                Vec::new()
            },
            sample: self.sample,
        }
    }
}

/// Adds to a plan how its files of raw reads pair, and which samples they hold.
pub fn plan_libraries(files: &[Text], plan: &mut Plan) -> Result<()> {
    let mut files = files.to_vec();
    // A folder often holds a file both packed and unpacked.
    files.arrange_by_key(|file| (split(file.name), file.text, file.name));
    files.dedup_by_key(|file| (split(file.name), file.text));
    let mut read = files.iter().try_par_map(Reads::examine)?;
    let parts = PartsByFile::new(&plan.parts);
    for file in &mut read {
        file.is_apart = parts.role(file.name) == Some(Role::Sample);
    }
    unmark_replicates(&mut read);
    let mut libraries = pair(read);
    name_samples(&mut libraries);
    libraries.iter().for_each(|library| describe(library, plan));
    check_partners(&libraries)?;
    plan.libraries = libraries.into_iter().map(Library::plan).collect();
    Ok(())
}

/// The samples that the plan and the starts of the files name.
pub fn samples(files: &[Text], libraries: &[LibraryPlan]) -> Vec<String> {
    let entries = files
        .iter()
        .flat_map(|file| Entries::past_title(file.name, file.text).map_while(Result::ok));
    let stated = BTreeSet::from_iter(entries.filter_map(|entry| entry.sample()));
    let planned = libraries
        .iter()
        .flat_map(|library| library.labels.iter().chain([&library.sample]));
    planned
        .cloned()
        .chain(stated.into_iter().map(str::to_owned))
        .collect()
}

/// Adds to each file's evidence which sample it holds, and whether it is R1 or R2.
fn describe(library: &Library, plan: &mut Plan) {
    let sample = match library.first.entries.first().and_then(Entry::sample) {
        None if !library.has_labels => format!("sample {}", library.sample),
        _ => "the samples in its headers".to_owned(),
    };
    let first = library.first.name;
    let sides = match library.second.as_ref().map(|second| second.name) {
        None => vec![(first, "single reads")],
        Some(second) if second == first => vec![(first, "interleaved mates")],
        Some(second) => vec![(first, "first mates"), (second, "second mates")],
    };
    for (file, side) in sides {
        let mut parts = plan.parts.iter_mut();
        if let Some(part) = parts.find(|part| part.file == file && part.name.is_empty()) {
            part.evidence += &format!("; {side} of {sample}");
        }
    }
}

/// Treats `R1` and `R2` as part of the sample's name where they number replicates instead of mates. That is so
/// if the user says so, or if an `R2` or `R3` file holds first mates that no other file has.
fn unmark_replicates(files: &mut [Reads]) {
    let is_replicate = |reads: &Reads| {
        let is_second = reads.file.is_sure && reads.file.side == Some(Side::Second);
        let shares_reads =
            |other: &Reads| other.name != reads.name && other.header() == reads.header();
        (is_second || is_later_replicate(reads.name))
            && reads.states_first()
            && !files.iter().any(shares_reads)
    };
    let has_no_seconds = |reads: &Reads| reads.entries.is_empty() || reads.states_first();
    let is_throughout = files.iter().any(is_replicate) && files.iter().all(has_no_seconds);
    let replicates = files
        .iter()
        .filter(|reads| reads.is_apart || is_replicate(reads));
    let stems = BTreeSet::from_iter(replicates.map(|reads| (reads.file.folder, reads.file.parts)));
    for reads in files {
        // Illumina's own `_R1_001` always marks a mate.
        let is_numbered = is_throughout && !reads.file.parts.1.starts_with("_00");
        if is_numbered || stems.contains(&(reads.file.folder, reads.file.parts)) {
            reads.file = FileName::unmarked(reads.name);
        }
    }
}

/// Pairs files by their names, and then pairs the remaining files by their reads.
fn pair<'a>(files: Vec<Reads<'a>>) -> Vec<Library<'a>> {
    let by_name = |first: &Reads, second: &Reads| {
        let [a, b] = [first.file, second.file];
        let is_stated = || second.header().and_then(side_of) == Some(Side::Second);
        let both_empty = first.entries.is_empty() && second.entries.is_empty();
        (a.folder, a.parts, a.side, b.side)
            == (b.folder, b.parts, Some(Side::First), Some(Side::Second))
            && (a.is_sure || is_stated() || both_empty || second.follows(first))
    };
    let by_reads = |first: &Reads, second: &Reads| {
        let side = |reads: &Reads| reads.file.side.filter(|_| reads.file.is_sure);
        !(first.is_apart || second.is_apart)
            && side(first) != Some(Side::Second)
            && side(second) != Some(Side::First)
            && second.follows(first)
            && first.entries[0].body != second.entries[0].body
    };
    let (mut left, mut libraries): (Vec<_>, _) = (files.into_iter().map(Some).collect(), vec![]);
    let mut add = |first: Reads<'a>, second| {
        let sample = String::new();
        libraries.push(Library {
            sample,
            has_labels: !first.is_apart && !first.labels.is_empty(),
            first,
            second,
        });
    };
    for fits in [&by_name as &dyn Fn(&Reads, &Reads) -> bool, &by_reads] {
        for at in 0..left.len() {
            let Some(first) = left[at].take() else {
                continue;
            };
            let mut others = left.iter_mut();
            match others.find_map(|other| other.take_if(|other| fits(&first, other))) {
                None => left[at] = Some(first),
                second => add(first, second),
            }
        }
    }
    for mut first in left.into_iter().flatten() {
        let second = first.deinterleave();
        add(first, second);
    }
    libraries
}

/// Fails if an R1 or R2 file has no partner, unless the files are all R1 or all R2.
fn check_partners(libraries: &[Library]) -> Result<()> {
    let side = |library: &Library| {
        let name = library.first.file;
        let stated = library.first.header().and_then(side_of);
        let is_sure = name.is_sure || stated == name.side;
        name.side.filter(|_| is_sure && library.second.is_none())
    };
    let lone = |wanted| {
        libraries
            .iter()
            .find(|library| side(library) == Some(wanted))
    };
    let has_pairs = libraries.iter().any(|library| library.second.is_some());
    let (library, cause) = match (lone(Side::First), lone(Side::Second)) {
        (Some(first), Some(second)) => (
            second,
            format!(
                "The paired files do not match. These R2 reads are not the mates of the R1 reads in {}.",
                first.first.name
            ),
        ),
        (Some(lone), None) | (None, Some(lone)) if has_pairs => (
            lone,
            "The other file of this pair is missing, although other samples have both files."
                .to_owned(),
        ),
        _ => return Ok(()),
    };
    let remedy = "Open the R1 and the R2 file of every sample, or the R1 files alone.";
    Err(fault(library.first.name, None, &cause, remedy))
}

/// Gives each library the shortest name that only the lanes of its sample share.
fn name_samples(libraries: &mut [Library]) {
    let candidates = |library: &Library| {
        let name = library.first.file;
        let second = library.second.as_ref();
        let is_marked =
            name.is_sure || second.is_some_and(|second| second.name != library.first.name);
        let whole = split(library.first.name).1;
        let (stem, rest) = if is_marked { name.parts } else { (whole, "") };
        let [short, long, placed] = sample_names(name.folder, stem);
        // Illumina numbers the parts of one sample; any other ending tells samples apart.
        let rest = rest
            .strip_prefix("_00")
            .map_or(rest, |part| part.trim_start_matches(char::is_numeric));
        if library.first.is_apart {
            return [whole, whole, library.first.name].map(str::to_owned);
        }
        [short, long + rest, placed + rest]
    };
    let names: Vec<[String; 3]> = libraries.iter().map(candidates).collect();
    let mut owners: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for own in &names {
        for name in own {
            owners.entry(name).or_default().insert(&own[2]);
        }
    }
    for (library, own) in libraries.iter_mut().zip(&names) {
        let unique = own.iter().find(|name| owners[name.as_str()].len() == 1);
        library.sample = unique.unwrap_or(&own[2]).clone();
    }
}
