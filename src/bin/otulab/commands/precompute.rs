//! `otulab precompute`.

use std::io;

use otulab::{
    analysis::{Reference, Settings},
    genomes::KNOWN_GENES,
    input::examples,
    service::{self, Analyse, FilesId, Lend, Overview, Query, Run},
};

use crate::session::Session;

/// Write the result that the site opens on: the first example at the default settings
///
/// The output is binary. The site's build runs this, and the page's `Backend::precomputed` reads it.
#[derive(clap::Args)]
#[command(hide = true)]
pub struct Arguments {}

impl Arguments {
    pub fn run(self, session: &Session) -> io::Result<()> {
        let (worker, progress) = (service::Session::default(), session.progress());
        let (files, reference) = (FilesId(0), FilesId(1));
        worker.add_files(files, examples::ALL[0].sources());
        worker.add_files(reference, examples::find(Reference::EXAMPLE)?.sources());
        worker.add_files(FilesId::KNOWN_GENES, examples::find(KNOWN_GENES)?.sources());

        let settings = Settings::default();
        let run = Run { files, settings };
        let overview = Analyse { run }.answer(&worker, progress)?;
        // Without known species the first screen shows the reference. If there is none for this
        // part of the gene, the page says why.
        let lent = (overview.results.obstacle.as_ref())
            .and_then(|_| Reference::region_for(overview.coverage).ok())
            .and_then(|region| Lend { reference, region }.answer(&worker, progress).ok());
        let result: (Overview, Option<&Reference>) = (overview, lent.as_deref());
        session.write(|out| out.write_all(&service::encode(&result)))
    }
}
