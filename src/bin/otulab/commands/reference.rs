//! `otulab reference`.

use std::io;

use otulab::prepare::Region;

use crate::session::Session;

const EXAMPLES: &str = "\
Examples:
  otulab reference --region v4 > v4.postcard";

/// Write the probabilities and optima that the site lends to data without species
///
/// The output is binary. The site's build runs this, so that the page need not analyse the
/// genomes example itself.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The region of the reference: whole or v4
    #[arg(long, default_value_t)]
    region: Region,
}

impl Arguments {
    pub fn run(self, session: &Session) -> io::Result<()> {
        let reference = session.reference_of(self.region)?;
        let bytes = postcard::to_stdvec(&reference).map_err(io::Error::other)?;
        session.write(|out| out.write_all(&bytes))
    }
}
