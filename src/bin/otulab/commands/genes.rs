//! `otulab genes`.

use otulab::{Rank, fasta, genomes, prepare::prepare, results::command::*, settings::Treatment};

/// Find and extract every 16S gene in genome assemblies, with SEARCH_16S
///
/// Each file is one assembly. The output is FASTA, with contig:start-end as the id, followed by the species,
/// assembly and strand. By default, every gene copy is written. Any option listed under Preparing, such as
/// --high-quality, also turns on the usual filters, so some copies may be excluded.
#[derive(clap::Args)]
pub struct GenesCommand {
    /// Instead, print a table: id assembly species contig start end strand length
    #[arg(long)]
    positions: bool,
}

impl Command for GenesCommand {
    const EXAMPLES: &[&str] = &[
        "otulab genes isolate.fna.gz --positions",
        "otulab genes assemblies/*.fna.gz species.tsv --high-quality > database.fasta",
    ];
    const LAST_STEP: Option<Step> = Some(Step::Preparing);

    fn run(self, terminal: &mut Terminal) -> io::Result<()> {
        terminal.note_unused("here", |name, step| {
            step == Step::Denoising || name == "cutoff"
        });
        let pipeline = terminal
            .pipeline
            .with(|settings| settings.treat_as = Treatment::Genomes);
        let is_prepared = pipeline
            .settings
            .changes()
            .any(|(setting, _)| setting.step == Step::Preparing);
        let intake = pipeline.importer.read(&pipeline, None)?;
        if intake.genomes.is_empty() {
            return Err(io::Error::other(
                "These files contain no genome. Give each assembly as a FASTA file.",
            ));
        }
        (intake.collection.notes.iter()).for_each(|note| terminal.note(note));
        let collection = &*intake.collection;
        let mut genes = genomes::located(&intake.genomes, collection);
        let mut sequences: Vec<_> = (collection.records.iter())
            .map(|record| Some(record.sequence.clone()))
            .collect();
        if is_prepared && !genes.is_empty() {
            let dataset = prepare(collection, &pipeline.settings, pipeline.progress)?;
            sequences.fill(None);
            for member in &dataset.members {
                sequences[member.record as usize] =
                    Some(dataset.sequences[member.sequence as usize].clone());
            }
            genes.retain(|gene| sequences[gene.record].is_some());
            terminal.note(format!(
                "Your settings keep {}.",
                otulab::plot::words::counted(genes.len(), "gene")
            ));
        }
        if self.positions {
            return terminal.print(&genomes::table(&genes, collection));
        }

        genes.iter().try_for_each(|found| {
            let record = &collection.records[found.record];
            let strand = if found.gene.is_reversed { "-" } else { "+" };
            let fields = [
                ("species", record.taxonomy.truth(Rank::Species).ok()),
                ("assembly", record.assembly.as_deref()),
                ("strand", Some(strand)),
            ];
            let sequence = sequences[found.record].as_ref().unwrap_or(&record.sequence);
            fasta::write(terminal.out.out, &record.id, &fields, sequence)
        })
    }
}
