//! `otulab mock`.

use std::{io, path::PathBuf};

use otulab::reads::{Mock, Named};

use crate::{options::Data, session::Session};

const EXAMPLES: &str = "\
Examples:
  otulab mock mock_R1.fastq.gz mock_R2.fastq.gz --truth strains.fasta
  otulab mock otus-from-elsewhere.fasta --truth strains.fasta";

/// The OTUs are judged as they come, so nothing prepares or clusters them.
const UNUSED: &[&str] = &[
    "floor",
    "identity",
    "seed",
    "region",
    "per-species",
    "high-quality",
    "rank",
    "taxon",
    "keep-all",
    "strand",
];

/// Check OTUs, or those of raw reads, against the true sequences of a mock community
///
/// Columns: otu class truth identity. An OTU is exact, near, chimeric or other. A row of the class
/// `missed` follows for each true sequence that has no exact OTU.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The true sequences, or a genome [default: the sequences that are given with raw reads]
    #[arg(long, value_name = "FILE")]
    truth: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self, data: Data, session: &Session) -> io::Result<()> {
        let truth = self
            .truth
            .map(|path| session.sequences(&path, Named::with_species))
            .transpose()?;
        let settings = data.settings();
        session.note_unused(settings.changes(), UNUSED, "here");
        let intake = session.intake(&data.files.sources()?, &settings)?;
        session.tell(&intake);
        let truth = truth.as_ref().unwrap_or(&intake.truth);
        if truth.is_empty() {
            return Err(io::Error::other(
                "There are no true sequences. Name their file with --truth.",
            ));
        }
        let mock = Mock::of(&intake.collection, truth, session.progress())?;
        session.note(mock.summary());
        session.print(&mock.table())
    }
}
