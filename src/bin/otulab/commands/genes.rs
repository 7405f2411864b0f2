//! `otulab genes`.

use std::io;

use otulab::{
    fasta, genomes,
    input::Rank,
    intake::Treatment,
    prepare::{Preparation, prepare},
};

use crate::{
    options::Data,
    raw::OF_READS,
    session::{LIMITS, Session},
};

const EXAMPLES: &str = "\
Examples:
  otulab genes isolate.fna.gz --positions
  otulab genes assemblies/*.fna.gz species.tsv --high-quality > database.fasta";

/// Cut every 16S gene out of genome assemblies, by SEARCH_16S
///
/// A file is one assembly. Writes FASTA with the id contig:start-end, and the species, assembly and
/// strand. Every copy is written, unless an option of the preparation is given.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Print a table instead: id assembly species contig start end strand length
    #[arg(long)]
    positions: bool,
}

impl Arguments {
    pub fn run(self, data: Data, session: &Session) -> io::Result<()> {
        let mut settings = data.settings();
        let unused = [OF_READS, &["floor", "identity", "cutoff"]].concat();
        session.note_unused(settings.changes(), &unused, "here");
        settings.raw.treat_as = Treatment::Genomes;
        let job = settings.job(LIMITS, session.progress());
        let intake = job.gather(&data.files.sources()?)?;
        if intake.genomes.is_empty() {
            return Err(io::Error::other(
                "These files hold no genome. Give assemblies as FASTA.",
            ));
        }
        session.tell(&intake);
        let collection = &*intake.collection;
        let mut genes = genomes::located(&intake.genomes, collection);
        let mut sequences: Vec<_> = (collection.records.iter())
            .map(|record| Some(record.sequence.clone()))
            .collect();
        if settings.preparation != Preparation::default() && !genes.is_empty() {
            let dataset = prepare(collection, &settings.preparation, session.progress())?;
            sequences.fill(None);
            for member in &dataset.members {
                sequences[member.record as usize] =
                    Some(dataset.sequences[member.sequence as usize].clone());
            }
            genes.retain(|gene| sequences[gene.record].is_some());
            session.note(format_args!(
                "The preparation keeps {} of them.",
                genes.len()
            ));
        }
        if self.positions {
            return session.print(&genomes::table(&genes, collection));
        }
        session.write(|out| {
            genes.iter().try_for_each(|found| {
                let record = &collection.records[found.record];
                let strand = if found.gene.is_reversed { "-" } else { "+" };
                let fields = [
                    ("species", record.taxonomy.truth(Rank::Species).ok()),
                    ("assembly", record.assembly.as_deref()),
                    ("strand", Some(strand)),
                ];
                let sequence = sequences[found.record].as_ref().unwrap_or(&record.sequence);
                fasta::write(out, &record.id, &fields, sequence)
            })
        })
    }
}
