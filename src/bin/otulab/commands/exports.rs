//! `otulab pairs`, `export` and `report`.

use std::time::SystemTime;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use otulab::{
    Threshold,
    export::{Export, Format, GatherChapters, Report, SumFiles, write_pairs},
    results::{Analyse, CompareSamples, Describe, Design, Query, command::*},
    settings::Definition,
};

/// The time in ISO 8601.
fn now() -> String {
    humantime::format_rfc3339_seconds(SystemTime::now()).to_string()
}

/// List the pairs of distinct sequences at or above the minimum identity
///
/// Columns: id1 id2 matches columns identity
#[derive(clap::Args)]
pub struct PairsCommand {
    /// Add the estimated probability that each pair belongs to one species. The estimate ignores any known
    /// species
    #[arg(long)]
    probability: bool,
}

impl Command for PairsCommand {
    const EXAMPLES: &[&str] = &[
        "otulab pairs --example twelve",
        "otulab pairs isolates.fasta --floor 90 --identity columns",
    ];
    const LAST_STEP: Option<Step> = Some(Step::Naming);

    fn run(self, terminal: &mut Terminal) -> io::Result<()> {
        let pipeline = terminal.load()?;
        let estimator = self.probability.then(|| pipeline.estimator()).transpose()?;
        match &estimator {
            Some(estimator) => terminal.tell_sampling(estimator.sampling),
            None => terminal.note_unused("without --probability", |_, step| step == Step::Naming),
        }
        write_pairs(
            &*pipeline.analysis()?,
            estimator.as_ref(),
            &mut terminal.out,
        )
    }
}

fn formats() -> impl TypedValueParser<Value = Format> {
    let values = Format::ALL.map(|format| PossibleValue::new(format.name()).help(format.label()));
    PossibleValuesParser::new(values).try_map(|name| name.parse::<Format>())
}

/// Write counts, OTUs, sequences, distances or a tree for another program
#[derive(clap::Args)]
pub struct ExportCommand {
    /// What to write
    #[arg(long, ignore_case = true, value_parser = formats())]
    format: Format,
    #[command(flatten)]
    cut: Cut,
}

impl Command for ExportCommand {
    const EXAMPLES: &[&str] = &[
        "otulab export asvs.fasta counts.tsv --format table --threshold 97 > otu-table.tsv",
        "otulab export asvs.fasta counts.tsv metadata.tsv --format phyloseq --threshold 99 > phyloseq.zip",
        "otulab export seqtab.csv taxa.csv --format biom --threshold 99 > otus.biom",
        "otulab export --example twelve --format newick > tree.nwk",
    ];
    const LAST_STEP: Option<Step> = Some(Step::Naming);

    fn run(self, terminal: &mut Terminal) -> io::Result<()> {
        let Cut { method, threshold } = self.cut;
        let unused: &[&str] = match self.format {
            Format::Sequences
            | Format::CountTable
            | Format::Names
            | Format::Pairs
            | Format::Distances => &["method", "threshold"],
            Format::Newick => &["threshold"],
            _ => &[],
        };
        let mut pipeline = match unused {
            [] => terminal.load_at(threshold)?,
            _ => terminal.load_down_to(threshold)?,
        };
        self.format
            .check(method, pipeline.dataset()?.pairs.is_none())?;
        terminal.note_unused_cut("on this format", self.cut, unused);
        if matches!(
            self.format,
            Format::Sequences | Format::CountTable | Format::Names
        ) {
            // These formats need no identities, and with a minimum of 100% almost no pair is aligned.
            pipeline.settings.floor = Threshold::MAX;
            pipeline.settings.identity = Definition::default();
        }
        let pipeline = pipeline.named(self.format.has_names());
        let export = Export {
            collection: &*pipeline.collection()?,
            analysis: &*pipeline.analysis()?,
            settings: &pipeline.settings,
            limits: pipeline.limits,
            method,
            threshold,
            date: &now(),
        };
        export.write(self.format, pipeline.progress, &mut terminal.out)
    }
}

/// Write one HTML page with the figures, settings, checksums and methods
#[derive(clap::Args)]
pub struct ReportCommand {
    #[command(flatten)]
    design: Design,
    #[command(flatten)]
    cut: Cut,
}

impl Command for ReportCommand {
    const EXAMPLES: &[&str] = &[
        "otulab report --example familiar > report.html",
        "otulab report isolates.fasta species.csv --threshold 99 > report.html",
    ];
    const LAST_STEP: Option<Step> = Some(Step::Naming);

    fn run(self, terminal: &mut Terminal) -> io::Result<()> {
        let Cut { method, threshold } = self.cut;
        terminal.load_down_to(threshold)?;
        let pipeline = terminal.pipeline.clone();
        let results = Analyse {
            keeps_floor: true,
            extra: method.extra(),
        }
        .answer(&pipeline)?;
        let own = pipeline
            .reference
            .map(|reference| pipeline.of(reference).sources())
            .transpose()?;
        let (estimate, floor) = (terminal.estimate()?, results.sweep.floor);
        if threshold < floor {
            terminal.note(format!(
                "The threshold of {threshold}% is below the minimum identity, so the report uses {floor}%."
            ));
        }
        let report = Report {
            results: &results,
            summary: &Describe.answer(&pipeline)?,
            chapters: &GatherChapters {
                names_isolates: results.isolates.is_some(),
                study: CompareSamples {
                    method,
                    design: self.design,
                },
                threshold: threshold.max(floor),
            }
            .answer(&pipeline)?,
            settings: &pipeline.settings,
            estimate: estimate.as_ref(),
            reference: &Vec::from_iter(
                own.iter()
                    .flat_map(|sources| sources.iter().map(|source| source.name.clone())),
            ),
            marks: results.marks(method, threshold, estimate.as_ref()),
            inputs: &SumFiles.answer(&pipeline)?,
            example: terminal.example,
            date: &now(),
        };
        terminal.out.out.write_all(report.html().as_bytes())
    }
}
