//! Tells raw reads, Sanger reads and genomes from sequences that are ready to analyse.
//!
//! Denoising a database would lose most of it, so only positive evidence makes a file reads.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::signs::Signs;
use crate::{
    Remedy,
    input::{Part, Planner, plan::CHOSEN, unpack::Unpacked},
    reads::names::{self, FileName, Side},
    settings::{Role, Treatment},
    traces::name_of,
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
    unpacked: &'a Unpacked<'a>,
    signs: Signs<'a>,
    /// The user's role for it.
    given: Option<Role>,
    /// Whether a trace has its name, and so it is a facility's export of that.
    is_export: bool,
}

/// What the files that are not ignored say together.
struct Company {
    treatment: Treatment,
    has_reads: bool,
    has_table: bool,
    has_fastq: bool,
    /// Some FASTA file names no species.
    has_nameless: bool,
}

impl File<'_> {
    fn has_entries(&self) -> bool {
        self.signs.is_fasta || self.signs.is_fastq
    }

    fn is_manifest(&self) -> bool {
        let name = names::split(&self.unpacked.name).1.to_ascii_lowercase();
        !self.has_entries() && ["manifest", "metadata.yml"].contains(&name.as_str())
    }

    fn is_table(&self) -> bool {
        !(self.has_entries()
            || self.signs.is_empty
            || self.is_manifest()
            || self.is_export
            || self.unpacked.is_trace())
            && self.unpacked.enclosure().is_none()
    }

    /// Whether nothing in it speaks against raw reads.
    fn may_be_reads(&self) -> bool {
        !(self.signs.is_described || self.signs.is_sized || self.signs.is_genome)
    }

    /// What shows it to be reads, whatever other sequences come with it.
    fn evidence_of_reads(&self, has_table: bool) -> Option<String> {
        let it = &self.signs;
        match it.named_so {
            _ if !self.may_be_reads() || it.is_empty || it.sanger.is_some() => None,
            Some(sign) if it.is_fastq => Some(format!("FASTQ with {sign}")),
            None if it.is_fastq && it.is_many => Some("FASTQ with many entries".to_owned()),
            Some(sign) if it.has_repeats && !has_table => Some(format!("repeats, and {sign}")),
            _ => None,
        }
    }

    /// Its role and the evidence, if it has entries or is an empty file of reads.
    fn guess(&self, company: &Company) -> (Role, String) {
        const CONTIGS: &str = "contigs too long for a gene";
        let (it, treatment) = (&self.signs, company.treatment);
        let is_forced = treatment == Treatment::Reads;
        let is_like_reads = match it.is_described {
            true => is_forced && !company.has_fastq && !company.has_nameless,
            false => it.named_so.is_some() || it.has_repeats || (is_forced && !company.has_fastq),
        };
        let own = self.evidence_of_reads(company.has_table);
        let (role, evidence) = match treatment {
            Treatment::Sequences => (Role::Sequences, CHOSEN),
            Treatment::Traces if !self.is_export => (Role::Traces, CHOSEN),
            Treatment::Genomes if it.is_fasta => (Role::Genome, CHOSEN),
            _ if !company.has_reads => match it {
                _ if it.is_genome => (Role::Genome, CONTIGS),
                _ if self.is_export => (Role::Ignore, EXPORT),
                Signs {
                    sanger: Some(sign), ..
                } => (Role::Traces, *sign),
                _ if it.is_described => (Role::Sequences, "species or assemblies in the headers"),
                _ if it.is_sized => (Role::Sequences, "sizes in the headers"),
                _ if company.has_table => (Role::Sequences, "a table comes with it"),
                _ => (Role::Sequences, "too little sign of raw reads"),
            },
            _ if it.is_fasta && (it.is_genome || !is_like_reads) => {
                (Role::Truth, "finished sequences beside raw reads")
            }
            _ if FileName::new(&self.unpacked.name).side == Some(Side::Index) => {
                (Role::Ignore, "index reads, by its name")
            }
            _ if is_forced => (Role::Reads, own.as_deref().unwrap_or(CHOSEN)),
            _ => (Role::Reads, own.as_deref().unwrap_or("beside raw reads")),
        };
        (role, evidence.to_owned())
    }

    /// Its part of the plan, with a question if it cannot be read as it is guessed.
    fn part(&self, company: &Company) -> Part {
        let (it, (role, evidence)) = (&self.signs, self.guess(company));
        let part = |evidence| {
            Part::new(&self.unpacked.name, "", (role, evidence), &CHOICES)
                .showing(it.headers.iter().copied())
        };
        let plain = part(&evidence);
        let answer = |action: &str, role| (action.to_owned(), plain.edit(role));
        let is_open = company.treatment == Treatment::Auto && role == Role::Sequences;
        if company.treatment == Treatment::Sequences || matches!(role, Role::Ignore | Role::Traces)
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
        } else if it.is_doubtful && is_open && self.may_be_reads() && !company.has_table {
            let answers = [
                answer("Denoise them as raw reads", Role::Reads),
                answer("Take them as finished sequences", Role::Sequences),
            ];
            part("samples' labels and repeats, but few entries").asking(DOUBTFUL, answers)
        } else {
            plain
        }
    }

    /// Puts it in the plan, unless the reader of its format does, and gives its role.
    fn settle(&self, company: &Company, planner: &mut Planner) -> Role {
        let name = &self.unpacked.name;
        let mut ignore = |why: &str| planner.settle(Part::new(name, "", (Role::Ignore, why), &[]));
        if self.unpacked.is_trace() {
            Role::Traces
        } else if self.has_entries() || (self.signs.is_empty && company.has_reads) {
            match planner.settle(self.part(company)) {
                Role::Sample => Role::Reads,
                role => role,
            }
        } else if self.given == Some(Role::Ignore) {
            ignore(CHOSEN)
        } else if self.is_export {
            ignore(EXPORT)
        } else if self.is_manifest() && company.has_reads {
            ignore("a list of the files of reads")
        } else {
            // The reader says what it passes over, and why if nothing else is left.
            self.unpacked.enclosure().map(ignore);
            Role::Sequences
        }
    }
}

/// The role of each file, which is `Sequences` for all that the [`Reader`](crate::input::Reader)
/// takes. `texts` has the text of those that are text.
pub(super) fn roles(
    files: &[Unpacked],
    texts: &[Option<&str>],
    planner: &mut Planner,
) -> Vec<Role> {
    let traces = files.iter().filter(|it| it.is_trace());
    let traces = BTreeSet::from_iter(traces.map(|it| name_of(&it.name)));
    let mut files: Vec<File> = (files.par_iter().zip(texts))
        .map(|(unpacked, text)| File {
            unpacked,
            signs: text.map_or_else(Signs::default, |text| Signs::new(&unpacked.name, text)),
            given: None,
            is_export: !unpacked.is_trace() && traces.contains(name_of(&unpacked.name)),
        })
        .collect();
    for file in &mut files {
        let choices: &[Role] = match file.has_entries() {
            true => &CHOICES,
            false => &[Role::Ignore],
        };
        file.given = planner.given(&file.unpacked.name, &[""], choices);
    }
    let used = || files.iter().filter(|it| it.given != Some(Role::Ignore));
    let (treatment, has_table) = (planner.settings.treat_as, used().any(File::is_table));
    let is_reads = |file: &File| match (file.given, treatment) {
        (Some(role), _) => matches!(role, Role::Reads | Role::Sample),
        (_, Treatment::Reads) => file.has_entries() && !file.signs.is_genome,
        (_, Treatment::Auto) => file.evidence_of_reads(has_table).is_some(),
        _ => false,
    };
    let company = Company {
        treatment,
        has_table,
        has_reads: used().any(is_reads),
        has_fastq: used().any(|it| it.signs.is_fastq),
        has_nameless: used().any(|it| it.signs.is_fasta && !it.signs.is_described && is_reads(it)),
    };
    (files.iter().map(|file| file.settle(&company, planner))).collect()
}
