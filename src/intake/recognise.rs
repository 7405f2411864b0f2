//! Tells raw reads, Sanger reads and genomes from sequences that are ready to analyse.
//!
//! Denoising a database would lose most of it, so only positive evidence makes a file reads.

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
    words::listed,
};

/// What a FASTA or FASTQ file can be. A `Sample` is reads that pair and pool with no other file.
const CHOICES: [Role; 7] = [
    Role::Sequences,
    Role::Reads,
    Role::Traces,
    Role::Sample,
    Role::Genome,
    Role::Truth,
    Role::Ignore,
];

const NOISY: &str = "These are noisy long reads, such as Nanopore's: by their qualities over 1% of \
    the bases are errors, so OTUs of them would count errors, not organisms. Open consensus \
    sequences made from them, as by NanoCLUST or NGSpeciesID.";
const JOINED: &str = "Each read is two mates joined end to end, as fastq-dump writes them unless \
    told to split them. Fetch the run again with fasterq-dump, and open both of its files.";
const DOUBTFUL: &str = "The ids are samples' labels and most sequences are repeats, as in raw \
    reads, but there are as few as in a clone library. Say which they are.";

const EXPORT: &str = "it goes with the trace of its name";

/// A file, and what is known of it before the others are considered.
struct File<'a> {
    parsed: &'a parse::File<'a>,
    signs: Signs<'a>,
    /// What shows that it holds Sanger reads.
    sanger: Option<&'static str>,
    /// The user's role for it.
    given: Option<Role>,
    /// Whether a trace has its name, so that it is a facility's export of that trace.
    is_export: bool,
}

/// What the files that are not ignored say together.
struct Together {
    treatment: Treatment,
    has_reads: bool,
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

    fn is_table(&self) -> bool {
        matches!(
            self.parsed.content,
            Content::Sheets(_) | Content::Biom(..) | Content::Matrix(_)
        ) && !(self.is_manifest() || self.is_export)
    }

    /// Whether nothing in it speaks against raw reads.
    fn may_be_reads(&self) -> bool {
        !(self.signs.is_described || self.signs.is_sized || self.signs.is_genome)
    }

    /// What shows it to be reads, whatever other sequences come with it.
    fn evidence_of_reads(&self, has_table: bool) -> Option<String> {
        let it = &self.signs;
        match it.named_so {
            _ if !self.may_be_reads() || it.is_empty || self.sanger.is_some() => None,
            Some(sign) if it.is_fastq => Some(format!("FASTQ with {sign}")),
            None if it.is_fastq && it.is_many => Some("FASTQ with many entries".to_owned()),
            Some(sign) if it.has_repeats && !has_table => Some(format!("repeats, and {sign}")),
            _ => None,
        }
    }

    /// Its role and the evidence, if it has entries or is an empty file of reads.
    fn guess(&self, together: &Together) -> (Role, String) {
        const CONTIGS: &str = "contigs too long for a gene";
        let (it, treatment) = (&self.signs, together.treatment);
        let is_forced = treatment == Treatment::Reads;
        let is_like_reads = match it.is_described {
            true => is_forced && !together.has_fastq && !together.has_nameless,
            false => it.named_so.is_some() || it.has_repeats || (is_forced && !together.has_fastq),
        };
        let own = self.evidence_of_reads(together.has_table);
        let (role, evidence) = match treatment {
            Treatment::Sequences => (Role::Sequences, CHOSEN),
            Treatment::Traces if !self.is_export => (Role::Traces, CHOSEN),
            Treatment::Genomes if it.is_fasta => (Role::Genome, CHOSEN),
            _ if !together.has_reads => match it {
                _ if it.is_genome => (Role::Genome, CONTIGS),
                _ if self.is_export => (Role::Ignore, EXPORT),
                _ if let Some(sign) = self.sanger => (Role::Traces, sign),
                _ if it.is_described => (Role::Sequences, "species or assemblies in the headers"),
                _ if it.is_sized => (Role::Sequences, "sizes in the headers"),
                _ if together.has_table => (Role::Sequences, "a table comes with it"),
                _ => (Role::Sequences, "too little sign of raw reads"),
            },
            _ if it.is_fasta && (it.is_genome || !is_like_reads) => {
                (Role::Truth, "finished sequences beside raw reads")
            }
            _ if FileName::new(self.parsed.name).side == Some(Side::Index) => {
                (Role::Ignore, "index reads, by its name")
            }
            _ if is_forced => (Role::Reads, own.as_deref().unwrap_or(CHOSEN)),
            _ => (Role::Reads, own.as_deref().unwrap_or("beside raw reads")),
        };
        (role, evidence.to_owned())
    }

    /// Its part of the plan, with a question if it cannot be read as it is guessed.
    fn part(&self, together: &Together) -> Part {
        let (it, (role, evidence)) = (&self.signs, self.guess(together));
        let part = |evidence| {
            Part::new(self.parsed.name, "", (role, evidence), &CHOICES)
                .showing(it.headers.iter().copied())
        };
        let plain = part(&evidence);
        let answer = |action: &str, role| (action.to_owned(), plain.edit(role));
        let is_open = together.treatment == Treatment::Auto && role == Role::Sequences;
        if together.treatment == Treatment::Sequences || matches!(role, Role::Ignore | Role::Traces)
        {
            plain
        } else if it.is_noisy {
            let as_reads = (role == Role::Reads).then(|| answer("Denoise it anyway", role));
            let mut part = part("noisy long reads, by their qualities").asking(NOISY, as_reads);
            if let Some(question) = part.question.as_mut().filter(|_| role != Role::Reads) {
                let (action, value) = ("Take each read as it is", Treatment::Sequences.name());
                (question.remedies).push(Remedy::new(action, "treat-as", Some(value)));
            }
            part
        } else if it.is_joined {
            part("the ends of a read are of opposite strands").asking(JOINED, [])
        } else if it.is_doubtful && is_open && self.may_be_reads() && !together.has_table {
            let answers = [
                answer("Denoise them as raw reads", Role::Reads),
                answer("Take them as finished sequences", Role::Sequences),
            ];
            part("samples' labels and repeats, but few entries").asking(DOUBTFUL, answers)
        } else {
            plain
        }
    }

    /// Its part of the plan. Sheets and traces get theirs later, and a file that cannot be read has none.
    fn whole(&self, together: &Together, choices: &Choices) -> Result<Option<Part>> {
        let (name, content) = (self.parsed.name, &self.parsed.content);
        let part = |guess| {
            Ok(Some(choices.settle(Part::new(
                name,
                "",
                guess,
                &[Role::Ignore],
            ))))
        };
        // A sequencing facility sends reports along with the reads.
        let is_spare = together.has_traces
            || (self.parsed.is_member && (together.has_reads || self.parsed.is_picture));
        match content {
            Content::Trace(_) => Ok(None),
            _ if self.has_entries() || (self.signs.is_empty && together.has_reads) => {
                Ok(Some(choices.settle(self.part(together))))
            }
            _ if self.given == Some(Role::Ignore) => part((Role::Ignore, CHOSEN)),
            _ if self.is_export => part((Role::Ignore, EXPORT)),
            _ if self.is_manifest() && together.has_reads => {
                part((Role::Ignore, "a list of the files of reads"))
            }
            Content::Empty(error) | Content::Unreadable(error) => match is_spare {
                true => part((Role::Ignore, "it holds no sequences and no table")),
                false => Err(error.clone()),
            },
            Content::Biom(..) => part((Role::Table, Biom::FORMAT)),
            Content::Matrix(_) if together.has_traces => {
                part((Role::Ignore, "distances beside Sanger reads"))
            }
            Content::Matrix(_) => part((Role::Distances, "a matrix of distances")),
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
    let traces = parsed
        .iter()
        .filter(|file| matches!(file.content, Content::Trace(_)));
    let traces = BTreeSet::from_iter(traces.map(|file| name_of(file.name)));
    let examine = |parsed| {
        let signs = parse::File::stream(parsed)
            .map_or_else(Signs::default, |it| Signs::new(it.name, it.text));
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
            is_export: !matches!(parsed.content, Content::Trace(_))
                && traces.contains(name_of(parsed.name)),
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
    let together = Together {
        treatment,
        has_table,
        has_reads: used().any(is_reads),
        has_traces: used().any(is_traces),
        has_fastq: used().any(|file| file.signs.is_fastq),
        has_nameless: used()
            .any(|file| file.signs.is_fasta && !file.signs.is_described && is_reads(file)),
    };
    let (mut fault, mut spare) = (None, Vec::new());
    for file in &files {
        match (file.whole(&together, choices), &file.parsed.content) {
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
        // If nothing else holds sequences, the file that cannot be read was probably meant to.
        let has_sequences = |file: &File| {
            file.has_entries()
                || file.is_trace()
                || matches!(file.parsed.content, Content::Matrix(_))
        };
        fault = fault.or((!files.iter().any(has_sequences)).then(|| error.clone()));
        let names = listed(spare.iter().map(|file| file.0));
        plan.notes.push(format!(
            "These files were left out, because they hold no sequences and no table: {names}."
        ));
    }
    fault.map_or(Ok(()), Err)
}
