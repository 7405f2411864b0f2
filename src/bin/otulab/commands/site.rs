//! What the build of the site works out in advance.

use otulab::{
    engine::encode,
    input::examples,
    results::{Analyse, BorrowReference, Query, command::*},
    settings::Region,
};

/// Write the probabilities and optima that the site lends to data without species
///
/// The output is binary. The site's build runs this, so that the page need not analyse the
/// genomes example itself.
#[derive(clap::Args)]
pub struct ReferenceCommand {
    /// The region of the reference: whole or v4
    #[arg(long, default_value_t)]
    region: Region,
}

impl Command for ReferenceCommand {
    const EXAMPLES: &[&str] = &["otulab reference --region v4 > v4.postcard"];
    const LAST_STEP: Option<Step> = None;

    fn run(self, terminal: &mut Terminal) -> io::Result<()> {
        let reference = BorrowReference {
            region: self.region,
        }
        .answer(&terminal.pipeline)?;
        terminal.out.out.write_all(&encode(&reference))
    }
}

/// Write the result that the site opens on: the first example at the default settings
///
/// The output is binary. The site's build runs this.
#[derive(clap::Args)]
pub struct PrecomputeCommand;

impl Command for PrecomputeCommand {
    const EXAMPLES: &[&str] = &[];
    const LAST_STEP: Option<Step> = None;

    fn run(self, terminal: &mut Terminal) -> io::Result<()> {
        terminal.pipeline.files = examples::ALL[0].id();
        let result = (
            Analyse::default().answer(&terminal.pipeline)?,
            terminal.reference()?,
        );
        terminal.out.out.write_all(&encode(&result))
    }
}
