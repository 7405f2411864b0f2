//! What the build of the site works out in advance.

use std::{fs, path::PathBuf};

use otulab::{
    engine::encode,
    input::examples,
    results::{Analyse, CountGenomePairs, EstimateOdds, Query, command::*},
    settings::Region,
};

/// Write the probabilities of the genomes example, which the site has for overlays and lessons
///
/// The output is binary. The site's build runs this, so that the page need not analyse the
/// genomes example itself.
#[derive(clap::Args)]
pub struct ReferenceCommand {
    /// The region: whole or v4
    #[arg(long, default_value_t)]
    region: Region,
}

impl Command for ReferenceCommand {
    const EXAMPLES: &[&str] = &["otulab reference --region v4 > v4.postcard"];
    const LAST_STEP: Option<Step> = None;

    fn run(self, terminal: &mut Terminal) -> io::Result<()> {
        let reference = CountGenomePairs {
            region: self.region,
        }
        .answer(&terminal.pipeline)?;
        terminal.out.out.write_all(&encode(&reference))
    }
}

/// Write what the site has ready for the examples at the default settings: the result of the first,
/// and the estimate of each that has no species
///
/// The files are binary. The site's build runs this.
#[derive(clap::Args)]
pub struct PrecomputeCommand {
    folder: PathBuf,
}

impl Command for PrecomputeCommand {
    const EXAMPLES: &[&str] = &[];
    const LAST_STEP: Option<Step> = None;

    fn run(self, terminal: &mut Terminal) -> io::Result<()> {
        let first = Analyse::default().answer(&terminal.pipeline.of(examples::ALL[0].id()))?;
        fs::write(self.folder.join("first.bin"), encode(&first))?;
        for example in examples::ALL {
            let pipeline = terminal.pipeline.of(example.id());
            let dataset = pipeline.dataset()?;
            if dataset.obstacle().is_some() && dataset.coverage.is_16s() {
                let path = self.folder.join(format!("estimate-{}.bin", example.id().0));
                fs::write(path, encode(&EstimateOdds.answer(&pipeline)?))?;
            }
        }
        Ok(())
    }
}
