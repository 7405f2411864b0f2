//! `otulab report`.

use std::io;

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
pub struct Arguments;

impl Arguments {
    pub fn run(self, cut: Cut, data: Data, session: &Session) -> io::Result<()> {
        let (method, threshold) = cut.parts();
        let mut settings = data.settings_for(threshold);
        settings.extra = method.extra();
        let sources = data.files.sources()?;
        let (collection, dataset) = session.prepare(&sources, &settings)?;
        let summary = Summary::new(&collection, &dataset);
        let analysis = session.align(dataset, &settings)?;
        let results = analysis.results(settings.extra, session.progress())?;
        let reference = match results.obstacle {
            Some(_) => session.reference(analysis.dataset())?,
            None => None,
        };
        let floor = results.sweep.floor;
        if threshold < floor {
            session.note(format_args!(
                "The threshold of {threshold}% is below the floor, so the report marks {floor}%."
            ));
        }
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
            example: data.files.example()?,
            date: &now(),
        };
        session.write(|out| out.write_all(report.html().as_bytes()))
    }
}
