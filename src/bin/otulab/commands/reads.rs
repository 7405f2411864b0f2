//! `otulab denoise`, `uparse`, `table` and `mock`.

use std::path::PathBuf;

use otulab::{
    reads::{FeatureTable, NamedSequence},
    results::{CheckMock, Query, command::*},
    settings::{Picker, Setting, Treatment},
    tsv::tsv,
};

use crate::files::{self, check_new, create};

#[derive(clap::Args)]
struct Steps {
    /// Write the number of reads that pass each step to this file, instead of to standard error
    #[arg(long, value_name = "FILE")]
    steps: Option<PathBuf>,
}

impl Steps {
    /// Picks OTUs unless they are given, and reports how many reads passed each step.
    fn run(&self, otus: Option<&[NamedSequence]>, terminal: &Terminal) -> io::Result<FeatureTable> {
        self.steps.as_deref().map_or(Ok(()), check_new)?;
        let pipeline = terminal
            .pipeline
            .with(|settings| settings.treat_as = Treatment::Reads);
        let intake = pipeline.importer.read(&pipeline, otus)?.with_records()?;
        (intake.collection.notes.iter()).for_each(|note| terminal.note(note));
        let features = intake.feature_table.ok_or_else(|| {
            io::Error::other("These files contain no reads. Give FASTQ or FASTA files.")
        })?;
        let stats = features.filter_stats();
        match &self.steps {
            Some(path) => create(path, |out| terminal.out.like(out).table(&stats))?,
            None => terminal.note(tsv(&stats).trim_end()),
        }
        Ok(features)
    }
}

/// Denoise raw reads into ZOTUs (ASVs) with UNOISE3, and remove chimeras
///
/// Read pairs are merged, primers are removed and poor reads are excluded. The output is FASTA, in which each
/// size is the ZOTU's total number of reads over all samples.
#[derive(clap::Args)]
pub struct DenoiseCommand {
    #[command(flatten)]
    steps: Steps,
}

impl Command for DenoiseCommand {
    const EXAMPLES: &[&str] = &[
        "otulab denoise run/*.fastq.gz > zotus.fasta",
        "otulab denoise gut_R1.fastq --truncate 200 --min-size 4",
    ];

    fn takes(setting: &Setting) -> bool {
        setting.step == Step::Denoising && setting.name != "pick"
    }

    fn run(self, terminal: &mut Terminal) -> io::Result<()> {
        self.steps
            .run(None, terminal)?
            .write_fasta(terminal.out.out)
    }
}

/// Cluster raw reads into 97% OTUs with UPARSE
///
/// The reads are prepared as for `denoise`. The output is FASTA, in which each size is the OTU's total number
/// of reads over all samples.
#[derive(clap::Args)]
pub struct UparseCommand {
    #[command(flatten)]
    steps: Steps,
}

impl Command for UparseCommand {
    const EXAMPLES: &[&str] = &["otulab uparse run/*.fastq.gz > otus.fasta"];

    fn takes(setting: &Setting) -> bool {
        setting.step == Step::Denoising && setting.name != "pick"
    }

    fn run(self, terminal: &mut Terminal) -> io::Result<()> {
        terminal.pipeline.settings.pick = Picker::Uparse;
        self.steps
            .run(None, terminal)?
            .write_fasta(terminal.out.out)
    }
}

/// Count the raw reads of each sample in each ZOTU or OTU
///
/// Each filtered read is assigned to the most similar ZOTU or OTU that is at least 97% identical. Columns:
/// otu, then one column for each sample. For sequences that already have counts, use `export --format table`.
#[derive(clap::Args)]
pub struct TableCommand {
    /// Count reads against the sequences in this FASTA file, instead of picking new OTUs
    #[arg(long, value_name = "FILE", conflicts_with_all = ["pick", "min-size"])]
    otus: Option<PathBuf>,
    #[command(flatten)]
    steps: Steps,
}

impl Command for TableCommand {
    const EXAMPLES: &[&str] = &[
        "otulab table run/*.fastq.gz > zotus.tsv",
        "otulab table run/*.fastq.gz --pick uparse --steps steps.tsv",
        "otulab table run/*.fastq.gz --otus earlier.fasta",
    ];

    fn takes(setting: &Setting) -> bool {
        setting.step == Step::Denoising
    }

    fn run(self, terminal: &mut Terminal) -> io::Result<()> {
        let otus = self.otus.map(|path| files::open(None, vec![path]));
        let otus = otus
            .map(|files| terminal.pipeline.of(files).collection())
            .transpose()?;
        let otus: Option<Vec<_>> = otus.map(|collection| {
            collection
                .records
                .iter()
                .map(NamedSequence::by_id)
                .collect()
        });
        let features = self.steps.run(otus.as_deref(), terminal)?;
        terminal.print(&features.table())
    }
}

/// Check OTUs or raw reads against the true sequences of a mock community
///
/// Columns: otu class truth identity. An OTU's class is `exact` if it is identical to a true sequence, and
/// `chimeric` if it is made of pieces of several. Otherwise it is `near` if it is at least 97% identical to a
/// true sequence, or else `other`. Each true sequence that has no exact OTU gets a row with the class `missed`.
#[derive(clap::Args)]
pub struct MockCommand {
    /// The true sequences, or a genome [default: any FASTA file of finished sequences that you list with the
    /// raw reads]
    #[arg(long, value_name = "FILE")]
    truth: Option<PathBuf>,
    /// The sample that is the mock community, or all [default: the one that best fits the true sequences]
    #[arg(long, value_name = "NAME")]
    sample: Option<String>,
}

impl Command for MockCommand {
    const EXAMPLES: &[&str] = &[
        "otulab mock mock_R1.fastq.gz mock_R2.fastq.gz --truth strains.fasta",
        "otulab mock otus-from-elsewhere.fasta --truth strains.fasta",
    ];
    const LAST_STEP: Option<Step> = Some(Step::Reading);

    fn run(self, terminal: &mut Terminal) -> io::Result<()> {
        let truth = self.truth.map(|path| files::open(None, vec![path]));
        (terminal.read()?.collection.notes.iter()).for_each(|note| terminal.note(note));
        let mock = CheckMock {
            truth,
            sample: self.sample,
        }
        .answer(&terminal.pipeline)?
        .ok_or_else(|| {
            io::Error::other("There are no true sequences. Name their file with --truth.")
        })?;
        terminal.note(mock.summary());
        terminal.print(&mock.table())
    }
}
