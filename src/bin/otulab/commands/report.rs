//! `otulab report`.

use std::io::{self, Write};

use otulab::{
    export::{Checksum, Report},
    figure::{Best, Marks},
    input::Rank,
    prepare::{Coverage, Summary},
};

use crate::{
    options::{Cut, Data},
    session::{Session, now},
};

const EXAMPLES: &str = "\
Examples:
  otulab report --example familiar > report.html
  otulab report isolates.fasta species.csv --threshold 99 > report.html";

/// Write one HTML page with the figures, settings, checksums and methods
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    cut: Cut,
    #[command(flatten)]
    data: Data,
}

impl Arguments {
    pub fn run(self, session: &Session, out: &mut dyn Write) -> io::Result<()> {
        let Cut { method, threshold } = self.cut;
        let mut settings = self.data.settings_for(threshold);
        settings.extra = method.extra();
        let sources = self.data.files.sources()?;
        let (collection, dataset) = session.read(&sources, &settings)?;
        let summary = Summary::new(&collection, &dataset);
        let analysis = session.align(dataset, &settings)?;
        let results = analysis.results_with(settings.extra, session.progress())?;
        let reference = match results.obstacle {
            Some(_) => session.reference(analysis.dataset())?,
            None => None,
        };
        let floor = results.sweep.floor;
        let report = Report {
            results: &results,
            summary: &summary,
            settings: &settings,
            reference: reference.as_ref(),
            marks: Marks {
                floor,
                threshold: threshold.max(floor),
                method,
                alone: false,
                best: Best::of(&results, reference.as_ref()),
                full_length: summary.coverage == Coverage::FullLength
                    && summary.rank == Rank::Species,
            },
            inputs: &sources.iter().map(Checksum::from).collect::<Vec<_>>(),
            example: self.data.files.example()?,
            date: &now(),
        };
        session.write(report.html().as_bytes(), out)
    }
}
