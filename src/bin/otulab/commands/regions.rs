//! `otulab regions`.

use std::{io, sync::Arc};

use otulab::{
    analysis::Resolution,
    prepare::{Region, prepare},
};

use crate::{
    options::{Algorithm, Data},
    session::Session,
};

const EXAMPLES: &str = "\
Examples:
  otulab regions --example familiar --group Staphylococcus
  otulab regions genes.fasta --region v3-v4 --summary
  otulab regions genes.fasta --region GTGYCAGCMGCCGCGGTAA,CCGYCAATTYMTTTRAGTTT";

/// Say which species the whole sequences, V4 and --region can tell apart
///
/// Columns: region species status identical_to. The status is resolved, confused (100% identical
/// to another species), lost (no record has the region) or not compared (none has every region).
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A genus or a higher taxon, whose species are compared with all others [default: all]
    #[arg(long, value_name = "NAME")]
    group: Option<String>,
    /// Print a row a region instead, with its best threshold by bijection
    #[arg(long)]
    summary: bool,
}

impl Arguments {
    pub fn run(
        self,
        Algorithm { method }: Algorithm,
        data: Data,
        session: &Session,
    ) -> io::Result<()> {
        let (mut settings, progress) = (data.settings(), session.progress());
        let regions = [Region::V4, std::mem::take(&mut settings.preparation.region)];
        let (collection, whole) = session.prepare(&data.files.sources()?, &settings)?;
        Resolution::check(&whole, self.group.as_deref())?;
        let analyse = |region: &Region| {
            let mut settings = settings.clone();
            settings.preparation.region = region.clone();
            let dataset = prepare(&collection, &settings.preparation, progress)?;
            session.align(dataset, &settings).map(Arc::new)
        };
        let resolution =
            Resolution::new(&regions, self.group.as_deref(), method, &analyse, progress)?;
        resolution.notes.iter().for_each(|note| session.note(note));
        let table = if self.summary {
            resolution.summary()
        } else {
            resolution.table()
        };
        session.print(&table)
    }
}
