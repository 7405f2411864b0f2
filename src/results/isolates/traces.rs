//! The Sanger reads of a run, and the peaks behind a base.

use std::{fmt, str::FromStr, sync::Arc};

use crate::{
    results::prelude::*,
    settings::Step,
    traces::{Plate, Read, Trace},
};

impl Pipeline<'_> {
    /// What became of the Sanger reads, even if all of them have failed.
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

/// A file of the Sanger reads.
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

/// A read, to be seen around one call.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Excerpt {
    pub read: Read,
    pub trace: Arc<Trace>,
    /// From 0.
    pub call: usize,
    /// Whether it is shown on its other strand.
    pub is_turned: bool,
}

impl Excerpt {
    fn new(read: &Read, call: usize, is_turned: bool) -> Self {
        Self {
            read: read.clone(),
            trace: read.trace.clone(),
            call,
            is_turned,
        }
    }
}

/// The trace of a read by its name, or else of the first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShowTrace(pub Option<String>);

impl Query for ShowTrace {
    type Answer = Option<Excerpt>;

    fn answer(&self, pipeline: &Pipeline) -> Result<Self::Answer> {
        let reads = &pipeline.plate()?.reads;
        let read = reads.iter().find(|it| Some(&it.name) == self.0.as_ref());
        let read = read
            .or(reads.iter().find(|it| it.plan.failure.is_none()))
            .or(reads.first());
        Ok(read.map(|it| Excerpt::new(it, (it.plan.used.start + it.plan.used.end) / 2, false)))
    }
}

/// The reads behind one base, from 0, of each of some records. As text it has a line for each: the
/// base, a space and the id.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FindPeaks(pub Vec<(usize, String)>);

impl fmt::Display for FindPeaks {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.0.iter()).try_for_each(|(base, id)| writeln!(formatter, "{base} {id}"))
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
            let member = dataset.members.iter().find(|it| it.id == *id)?;
            let isolate = plate.isolates.iter().find(|it| it.id == *id)?;
            // The record may have been cut to a region, or turned.
            let own = &dataset.sequences[member.sequence as usize];
            let find = |part: &[u8]| {
                isolate
                    .sequence
                    .bases()
                    .windows(part.len())
                    .position(|it| it == part)
            };
            let (at, is_turned) = match find(own.bases()) {
                Some(start) => (start.checked_add(*base)?, false),
                None => (
                    (find(own.reverse_complement().bases())? + own.len() - 1).checked_sub(*base)?,
                    true,
                ),
            };
            let (calls, reads) = (isolate.calls.get(at)?.iter(), &plate.reads);
            Some(calls.map(move |&(read, call)| {
                let read = &reads[read as usize];
                Excerpt::new(read, call as usize, read.plan.is_reversed != is_turned)
            }))
        };
        Ok(self.0.iter().filter_map(behind).flatten().collect())
    }
}

/// Trim Sanger reads, and join those of each isolate
///
/// Takes .ab1 traces, or reads in FASTQ or FASTA. Writes FASTA of the isolates, in which N is a base
/// that is poorly called or that no read reaches. Every other command takes the same files.
#[cfg(feature = "cli")]
#[derive(clap::Args)]
pub struct TracesCommand {
    /// Print a row a read instead: trace isolate calls first last status
    #[arg(long, group = "output")]
    summary: bool,
    /// Write the trimmed reads instead, not joined
    #[arg(long, group = "output")]
    trimmed: bool,
    /// Write all calls and qualities of each read instead, as FASTQ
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
            .with(|it| it.treat_as = crate::settings::Treatment::Traces);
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
            _ if plate.isolates.is_empty() => Err(io::Error::other("Every read has failed.")),
            Self { trimmed: true, .. } => plate.write_trimmed(terminal.out.out),
            _ => plate.write_isolates(terminal.out.out),
        }
    }
}
