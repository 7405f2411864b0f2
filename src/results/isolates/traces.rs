//! Queries for the Sanger reads of a run, and for the peaks that a base was called from.

use std::{fmt, str::FromStr, sync::Arc};

use crate::{
    results::prelude::*,
    settings::Step,
    traces::{Plate, Read, Trace},
};

impl Pipeline<'_> {
    /// The processed Sanger reads. This succeeds even if every read failed, so that the user can see why.
    pub fn plate(&self) -> Result<Arc<Plate>> {
        match self.intake() {
            Err(Error::Unsuitable(_)) => self.cache.get_or_make(&self.key(Step::Reading), || {
                let plate = self.importer.read(self, None)?.plate;
                Ok((Arc::unwrap_or_clone(plate), 1 << 20))
            }),
            intake => Ok(intake?.plate.clone()),
        }
    }
}

/// The Sanger reads, with their [summary](Plate::summary).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ListReads;

impl Query for ListReads {
    type Answer = (Arc<Plate>, Table);

    fn answer(&self, pipeline: &Pipeline) -> Result<Self::Answer> {
        let plate = pipeline.plate()?;
        Ok((plate.clone(), plate.summary()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum WriteReads {
    /// FASTA of the isolates.
    Joined,
    /// FASTA of the reads that are used.
    Trimmed,
    /// FASTQ of all calls.
    Calls,
}

impl Query for WriteReads {
    type Answer = Vec<u8>;

    fn answer(&self, pipeline: &Pipeline) -> Result<Vec<u8>> {
        let (plate, mut bytes) = (pipeline.plate()?, Vec::new());
        let written = match self {
            Self::Joined => plate.write_isolates(&mut bytes),
            Self::Trimmed => plate.write_trimmed(&mut bytes),
            Self::Calls => plate.write_calls(&mut bytes),
        };
        written.expect("a vector takes any bytes");
        Ok(bytes)
    }
}

/// A read, with the base call to centre its chromatogram on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Excerpt {
    pub read: Read,
    pub trace: Arc<Trace>,
    /// The index of the call, from 0.
    pub call: usize,
    /// Whether the read is shown as its reverse complement.
    pub is_reversed: bool,
}

impl Excerpt {
    fn new(read: &Read, call: usize, is_reversed: bool) -> Self {
        Self {
            read: read.clone(),
            trace: read.trace.clone(),
            call,
            is_reversed,
        }
    }
}

/// The trace of the read with this name. The default is the first usable read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShowTrace(pub Option<String>);

impl Query for ShowTrace {
    type Answer = Option<Excerpt>;

    fn answer(&self, pipeline: &Pipeline) -> Result<Self::Answer> {
        let reads = &pipeline.plate()?.reads;
        let read = reads
            .iter()
            .find(|read| Some(&read.name) == self.0.as_ref());
        let read = read
            .or(reads.iter().find(|read| read.plan.failure.is_none()))
            .or(reads.first());
        Ok(read
            .map(|read| Excerpt::new(read, (read.plan.used.start + read.plan.used.end) / 2, false)))
    }
}

/// Finds the reads that cover one base of each of several records. Each entry is a base's index, from 0, and a
/// record's id. As text, each entry is a line with a space between the two.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FindPeaks(pub Vec<(usize, String)>);

impl fmt::Display for FindPeaks {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0
            .iter()
            .try_for_each(|(base, id)| writeln!(formatter, "{base} {id}"))
    }
}

impl FromStr for FindPeaks {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        let place = |line: &str| {
            line.split_once(' ')
                .and_then(|(base, id)| Some((base.parse().ok()?, id.to_owned())))
        };
        let places = text.lines().map(place).collect::<Option<_>>();
        places
            .map(Self)
            .ok_or("Write the number of a base, a space and an id")
    }
}

impl Query for FindPeaks {
    type Answer = Vec<Excerpt>;

    fn answer(&self, pipeline: &Pipeline) -> Result<Vec<Excerpt>> {
        let (plate, dataset) = (pipeline.plate()?, pipeline.named(false).dataset()?);
        let behind = |(base, id): &(usize, String)| {
            let member = dataset.members.iter().find(|member| member.id == *id)?;
            let isolate = plate.isolates.iter().find(|isolate| isolate.id == *id)?;
            // The record may have been cut to a region, or reverse-complemented.
            let own = &dataset.sequences[member.sequence as usize];
            let find = |part: &[u8]| {
                isolate
                    .sequence
                    .bases()
                    .windows(part.len())
                    .position(|window| window == part)
            };
            let (at, is_reversed) = match find(own.bases()) {
                Some(start) => (start.checked_add(*base)?, false),
                None => (
                    (find(own.reverse_complement().bases())? + own.len() - 1).checked_sub(*base)?,
                    true,
                ),
            };
            let (calls, reads) = (isolate.calls.get(at)?.iter(), &plate.reads);
            Some(calls.map(move |&(read, call)| {
                let read = &reads[read as usize];
                Excerpt::new(read, call as usize, read.plan.is_reversed != is_reversed)
            }))
        };
        Ok(self.0.iter().filter_map(behind).flatten().collect())
    }
}

/// Trim Sanger reads, and join the reads of each isolate
///
/// Reads .ab1 traces, FASTQ or FASTA, and writes the isolates as FASTA. An N marks a base that is poorly
/// called or that no read covers. All other commands accept these files too.
#[cfg(feature = "cli")]
#[derive(clap::Args)]
pub struct TracesCommand {
    /// Instead, print one row per read: trace isolate calls first last status
    #[arg(long, group = "output")]
    summary: bool,
    /// Instead, write the trimmed reads, without joining them
    #[arg(long, group = "output")]
    trimmed: bool,
    /// Instead, write all calls and qualities of each read, as FASTQ
    #[arg(long, group = "output")]
    calls: bool,
}

#[cfg(feature = "cli")]
impl Command for TracesCommand {
    const EXAMPLES: &[&str] = &[
        "otulab traces plate.zip > isolates.fasta",
        "otulab traces plate.zip --summary --trim iso7_27F=40-700 --isolate B12=iso7",
    ];
    const LAST_STEP: Option<Step> = Some(Step::Reading);

    fn run(self, terminal: &mut Terminal) -> io::Result<()> {
        let pipeline = terminal
            .pipeline
            .with(|settings| settings.treat_as = crate::settings::Treatment::Traces);
        let plate = pipeline.plate()?;
        if plate.reads.is_empty() {
            return Err(io::Error::other(
                "These files hold no Sanger reads. Give .ab1, FASTQ or FASTA files.",
            ));
        }
        let planned = pipeline.importer.plan(&pipeline)?.notes;
        for note in plate.notes().iter().chain(&planned) {
            terminal.note(note);
        }
        match self {
            Self { summary: true, .. } => terminal.print(&plate.summary()),
            Self { calls: true, .. } => plate.write_calls(terminal.out.out),
            _ if plate.isolates.is_empty() => Err(io::Error::other(
                "Every read has failed. Add --summary to see why.",
            )),
            Self { trimmed: true, .. } => plate.write_trimmed(terminal.out.out),
            _ => plate.write_isolates(terminal.out.out),
        }
    }
}
