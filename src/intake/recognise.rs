//! Tells raw reads, Sanger reads and genomes from sequences that are ready to analyse.
//!
//! Denoising a database would discard most of its sequences, so a file counts as raw reads only on positive
//! evidence.

use std::collections::BTreeSet;

use super::{
    Tools,
    parse::{self, Content},
    sanger::{self, Pairing},
    signs::Signs,
    tables::Biom,
};
use crate::{
    Remedy, Result,
    input::{Choices, Part, Plan, plan::CHOSEN},
    parallel::Parallel,
    reads::names::{self, FileName, Side},
    settings::{Role, Treatment},
    traces::name_of,
    words::{counted, listed},
};

/// The roles of a FASTA or FASTQ file. `Sample` means raw reads that are not paired or pooled with another file.
const CHOICES: [Role; 7] = [
    Role::Sequences,
    Role::Reads,
    Role::Traces,
    Role::Sample,
    Role::Genome,
    Role::Truth,
    Role::Ignore,
];

const NOISY: &str = "These look like noisy long reads, such as Nanopore reads. Their quality scores show that over 1% of the \
    bases are wrong, so OTUs would count errors instead of organisms. Use consensus sequences instead, such \
    as those from NanoCLUST or NGSpeciesID.";
const JOINED: &str = "Each read is a forward and a reverse read joined end to end, as fastq-dump writes them by default. \
    Download the run again with fasterq-dump, and use both FASTQ files that it writes.";
const DOUBTFUL: &str = "This file could hold raw reads or a clone library. The ids name samples and most sequences are repeated, \
    but there are few sequences for a sequencing run. Choose how to read the file.";

const EXPORT: &str = "a trace file has the same name";

/// A file, and what is known of it before the others are considered.
struct File<'a> {
    parsed: &'a parse::File<'a>,
    signs: Signs<'a>,
    /// The evidence that the file holds Sanger reads, if there is any.
    sanger: Option<&'static str>,
    /// The user's role for it.
    given: Option<Role>,
    /// Whether a trace has the same name, which makes this file the sequencing facility's export of that trace.
    is_export: bool,
}

/// What is known about all the files together, apart from those that the user ignores.
struct AllFiles {
    treatment: Treatment,
    has_reads: bool,
    /// Some raw reads are not Illumina's undetermined reads.
    has_sample_reads: bool,
    has_traces: bool,
    has_table: bool,
    has_fastq: bool,
    /// Some FASTA file names no species.
    has_nameless: bool,
}

impl File<'_> {
    fn has_entries(&self) -> bool {
        self.signs.is_fasta || self.signs.is_fastq
    }

    fn is_trace(&self) -> bool {
        matches!(self.parsed.content, Content::Trace(_))
    }

    fn is_manifest(&self) -> bool {
        let name = names::split(self.parsed.name).1.to_ascii_lowercase();
        !self.has_entries() && ["manifest", "metadata.yml"].contains(&name.as_str())
    }

    fn is_undetermined(&self) -> bool {
        names::split(self.parsed.name)
            .1
            .starts_with("Undetermined_S0")
    }

    fn is_table(&self) -> bool {
        matches!(
            self.parsed.content,
            Content::Sheets(_) | Content::Biom(..) | Content::Matrix(_)
        ) && !(self.is_manifest() || self.is_export)
    }

    /// Whether nothing in the file rules out raw reads.
    fn may_be_reads(&self) -> bool {
        !(self.signs.is_described || self.signs.is_sized || self.signs.is_genome)
    }

    /// The evidence that this file holds raw reads, whatever other sequence files come with it.
    fn evidence_of_reads(&self, has_table: bool) -> Option<String> {
        let signs = &self.signs;
        match signs.naming_sign {
            _ if !self.may_be_reads() || signs.is_empty || self.sanger.is_some() => None,
            Some(sign) if signs.is_fastq => Some(format!("FASTQ with {sign}")),
            None if signs.is_fastq && signs.is_many => Some("FASTQ with many entries".to_owned()),
            Some(sign) if signs.has_repeats && !has_table => {
                Some(format!("it has repeated sequences and {sign}"))
            }
            _ => None,
        }
    }

    /// Guesses the role of a FASTA or FASTQ file, which may be empty, and returns the role with its evidence.
    fn guess(&self, all: &AllFiles) -> (Role, String) {
        const CONTIGS: &str = "the sequences are too long to be genes";
        let (signs, treatment) = (&self.signs, all.treatment);
        let is_forced = treatment == Treatment::Reads;
        let is_like_reads = match signs.is_described {
            true => is_forced && !all.has_fastq && !all.has_nameless,
            false => {
                signs.naming_sign.is_some() || signs.has_repeats || (is_forced && !all.has_fastq)
            }
        };
        let own = self.evidence_of_reads(all.has_table);
        let (role, evidence) = match treatment {
            Treatment::Sequences => (Role::Sequences, CHOSEN),
            Treatment::Traces if !self.is_export => (Role::Traces, CHOSEN),
            Treatment::Genomes if signs.is_fasta => (Role::Genome, CHOSEN),
            _ if !all.has_reads => match signs {
                _ if signs.is_genome => (Role::Genome, CONTIGS),
                _ if self.is_export => (Role::Ignore, EXPORT),
                _ if let Some(sign) = self.sanger => (Role::Traces, sign),
                _ if signs.is_described => {
                    (Role::Sequences, "the headers name species or assemblies")
                }
                _ if signs.is_sized => (Role::Sequences, "the headers give abundances"),
                _ if all.has_table => (
                    Role::Sequences,
                    "a table came with the file, which suggests processed sequences",
                ),
                _ => (Role::Sequences, "the sequences do not look like raw reads"),
            },
            _ if signs.is_fasta && (signs.is_genome || !is_like_reads) => (
                Role::Truth,
                "it holds finished sequences, and was opened with raw reads",
            ),
            _ if FileName::new(self.parsed.name).side == Some(Side::Index) => {
                (Role::Ignore, "its name suggests index reads")
            }
            _ if self.is_undetermined() && all.has_sample_reads => (
                Role::Ignore,
                "the sequencer could assign these reads to no sample",
            ),
            _ if is_forced => (Role::Reads, own.as_deref().unwrap_or(CHOSEN)),
            _ => (
                Role::Reads,
                own.as_deref().unwrap_or("it was opened with raw reads"),
            ),
        };
        (role, evidence.to_owned())
    }

    /// Plans a FASTA or FASTQ file. The part asks a question if the guess is not safe to act on.
    fn part(&self, all: &AllFiles) -> Part {
        let (signs, (role, evidence)) = (&self.signs, self.guess(all));
        let part = |evidence| {
            Part::new(self.parsed.name, "", (role, evidence), &CHOICES)
                .showing(signs.headers.iter().copied())
        };
        let plain = part(&evidence);
        let answer = |action: &str, role| (action.to_owned(), plain.edit(role));
        let is_open = all.treatment == Treatment::Auto && role == Role::Sequences;
        if all.treatment == Treatment::Sequences || matches!(role, Role::Ignore | Role::Traces) {
            plain
        } else if signs.is_noisy {
            let as_reads = (role == Role::Reads).then(|| answer("Denoise it anyway", role));
            let mut part =
                part("the quality scores suggest noisy long reads").asking(NOISY, as_reads);
            if let Some(question) = part.question.as_mut().filter(|_| role != Role::Reads) {
                let (action, value) = ("Use the reads as they are", Treatment::Sequences.name());
                question
                    .remedies
                    .push(Remedy::new(action, "treat-as", Some(value)));
            }
            part
        } else if signs.is_joined {
            part("the two ends of each read come from opposite strands").asking(JOINED, [])
        } else if signs.is_doubtful && is_open && self.may_be_reads() && !all.has_table {
            let answers = [
                answer("Denoise them as raw reads", Role::Reads),
                answer("Use them as finished sequences", Role::Sequences),
            ];
            part("it has sample labels and repeated sequences, but few entries")
                .asking(DOUBTFUL, answers)
        } else {
            plain
        }
    }

    /// Plans a file of any kind. Returns `None` for sheets and traces, which are planned later.
    fn whole(&self, all: &AllFiles, choices: &Choices) -> Result<Option<Part>> {
        let (name, content) = (self.parsed.name, &self.parsed.content);
        let part = |guess| {
            let part = Part::new(name, "", guess, &[Role::Ignore]);
            Ok(Some(choices.settle(part)))
        };
        // A sequencing facility sends reports along with the reads.
        let is_spare =
            all.has_traces || (self.parsed.is_member && (all.has_reads || self.parsed.is_picture));
        match content {
            Content::Trace(_) => Ok(None),
            _ if self.has_entries() || (self.signs.is_empty && all.has_reads) => {
                Ok(Some(choices.settle(self.part(all))))
            }
            _ if self.given == Some(Role::Ignore) => part((Role::Ignore, CHOSEN)),
            _ if self.is_export => part((Role::Ignore, EXPORT)),
            _ if self.is_manifest() && all.has_reads => {
                part((Role::Ignore, "it lists the files of reads"))
            }
            Content::Empty(error) | Content::Unreadable(error) => match is_spare {
                true => part((Role::Ignore, "it holds no sequences and no table")),
                false => Err(error.clone()),
            },
            Content::Biom(..) => part((Role::Table, Biom::FORMAT)),
            Content::Matrix(_) if all.has_traces => part((
                Role::Ignore,
                "it holds distances, and was opened with Sanger reads",
            )),
            Content::Matrix(_) => part((Role::Distances, "it is a distance matrix")),
            Content::Entries(_) | Content::Sheets(_) => Ok(None),
        }
    }
}

/// Adds the role of each file to the plan. Fails if a file cannot be read and may matter.
pub(super) fn plan(
    plan: &mut Plan,
    parsed: &[parse::File],
    pairings: &[Pairing],
    choices: &Choices,
    tools: Tools,
) -> Result<()> {
    let is_trace = |file: &parse::File| matches!(file.content, Content::Trace(_));
    let traces = parsed.iter().filter(|file| is_trace(file));
    let traces = BTreeSet::from_iter(traces.map(|file| name_of(file.name)));
    let examine = |parsed| {
        let signs = parse::File::stream(parsed)
            .map_or_else(Signs::default, |file| Signs::new(file.name, file.text));
        let allowed: &[Role] = if signs.is_fasta || signs.is_fastq {
            &CHOICES
        } else {
            &[Role::Ignore]
        };
        File {
            parsed,
            signs,
            sanger: None,
            given: choices.role(parsed.name, &[""], allowed),
            is_export: !is_trace(parsed) && traces.contains(name_of(parsed.name)),
        }
    };
    let mut files: Vec<File> = parsed.iter().par_map(examine);
    let treatment = choices.settings.treat_as;
    let is_open =
        |file: &&mut File| file.signs.fits_sanger && file.given.is_none() && !file.is_export;
    let mut open = Vec::from_iter(files.iter_mut().filter(is_open));
    if treatment != Treatment::Sequences && treatment != Treatment::Traces {
        let texts = Vec::from_iter(open.iter().map(|file| file.parsed));
        let sign = sanger::evidence(&texts, pairings, tools)?;
        open.iter_mut().for_each(|file| file.sanger = sign);
    }

    let used = || files.iter().filter(|file| file.given != Some(Role::Ignore));
    let has_table = used().any(File::is_table);
    let is_reads = |file: &File| match (file.given, treatment) {
        (Some(role), _) => matches!(role, Role::Reads | Role::Sample),
        (_, Treatment::Reads) => file.has_entries() && !file.signs.is_genome,
        (_, Treatment::Auto) => file.evidence_of_reads(has_table).is_some(),
        _ => false,
    };
    let is_traces = |file: &File| {
        let is_chosen = file.given == Some(Role::Traces) || treatment == Treatment::Traces;
        file.is_trace() || file.sanger.is_some() || (file.has_entries() && is_chosen)
    };
    let all = AllFiles {
        treatment,
        has_table,
        has_reads: used().any(is_reads),
        has_sample_reads: used().any(|file| is_reads(file) && !file.is_undetermined()),
        has_traces: used().any(is_traces),
        has_fastq: used().any(|file| file.signs.is_fastq),
        has_nameless: used()
            .any(|file| file.signs.is_fasta && !file.signs.is_described && is_reads(file)),
    };
    let (mut fault, mut spare) = (None, Vec::new());
    for file in &files {
        match (file.whole(&all, choices), &file.parsed.content) {
            (Err(error), _) => _ = fault.get_or_insert(error),
            (Ok(Some(part)), Content::Unreadable(error))
                if !part.is_chosen && !file.is_export && !file.is_manifest() =>
            {
                spare.push((file.parsed.name, error));
                plan.parts.push(part);
            }
            (Ok(part), _) => plan.parts.extend(part),
        }
    }
    if let [(_, error), ..] = spare[..] {
        // If no other file holds sequences, the unreadable file was probably meant to, so its error is shown.
        let has_sequences = |file: &File| {
            file.has_entries()
                || file.is_trace()
                || matches!(file.parsed.content, Content::Matrix(_))
        };
        fault = fault.or((!files.iter().any(has_sequences)).then(|| error.clone()));
        let count = counted(spare.len(), "file");
        let names = listed(spare.iter().map(|(name, _)| *name));
        plan.notes.push(format!(
            "Ignored {count} with no sequences and no table: {names}."
        ));
    }
    fault.map_or(Ok(()), Err)
}
