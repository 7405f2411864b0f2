//! `otulab resample`.

use std::{io, num::NonZeroU32};

use otulab::{analysis::Optima, cluster::Method};

use crate::{options::Data, session::Session};

const EXAMPLES: &str = "\
Examples:
  otulab resample --example familiar
  otulab resample --example genomes --region v4 --conspecific
  otulab resample --example genomes --draws 2";

/// Give 95% intervals for the best thresholds, by resampling species
///
/// Columns: metric method threshold low median high. The first row is the median of the rest.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Give the intervals of the conspecific probabilities instead
    #[arg(long, group = "output")]
    conspecific: bool,
    /// Give the range over 20 draws of at most N assemblies a species instead
    #[arg(
        long,
        value_name = "N",
        group = "output",
        conflicts_with = "per_species"
    )]
    draws: Option<NonZeroU32>,
}

impl Arguments {
    pub fn run(self, data: Data, session: &Session) -> io::Result<()> {
        let (settings, progress) = (data.settings(), session.progress());
        let (collection, dataset) = session.load(&data)?;
        dataset.check_optimum()?;
        let analysis = session.align(dataset, &settings)?;
        let optima = Optima::new(&session.sweep(&analysis, &Method::ALL)?);
        let table = match self.draws {
            Some(most) => analysis
                .draws(
                    (&collection, &settings.preparation),
                    most,
                    &optima,
                    progress,
                )?
                .table(),
            None if self.conspecific => analysis.bootstrap(&optima, progress)?.conspecific_table(),
            None => analysis.bootstrap(&optima, progress)?.optima.table(),
        };
        session.print(&table)
    }
}
