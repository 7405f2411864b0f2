//! `otulab simulate`.

use std::{fs, path::PathBuf};

use clap::value_parser;
use otulab::{
    reads::{Community, Rate, Recipe},
    results::{Query, Simulate, command::*, community},
};

use crate::files::{check_new, create};

/// Simulate paired V4 reads from built-in genomes, and compare three ways to make OTUs from them
///
/// Columns: method otus exact near chimeric other missed. With --out, the reads are written instead.
#[derive(clap::Args)]
pub struct SimulateCommand {
    /// Species from the `paralogs` example, separated by commas [default: twelve familiar species]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    species: Vec<String>,
    /// The number of read pairs in each sample
    #[arg(long, value_name = "N", default_value_t = Recipe::default().depth, value_parser = value_parser!(u32).range(1..=1_000_000))]
    depth: u32,
    /// The percentage of bases that are sequencing errors
    #[arg(long, value_name = "PERCENT", default_value_t = Recipe::default().errors)]
    errors: Rate,
    /// The percentage of molecules that are chimeras
    #[arg(long, value_name = "PERCENT", default_value_t = Recipe::default().chimeras)]
    chimeras: Rate,
    /// The length of each read, in bases
    #[arg(long, value_name = "N", default_value_t = Recipe::default().length, value_parser = value_parser!(u16).range(140..=300))]
    length: u16,
    /// The random seed. The same seed gives the same reads
    #[arg(long, value_name = "N", default_value_t)]
    seed: u64,
    /// Write the reads to this folder, as simulated1_R1.fastq and so on
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    /// How many samples to write
    #[arg(long, value_name = "N", default_value_t = 1, requires = "out", value_parser = value_parser!(u32).range(1..=1_000))]
    samples: u32,
}

impl Command for SimulateCommand {
    const EXAMPLES: &[&str] = &[
        "otulab simulate --errors 2 --chimeras 10",
        "otulab simulate --species 'Escherichia coli,Bacillus subtilis' --samples 3 --out reads",
    ];
    const LAST_STEP: Option<Step> = None;

    fn run(self, terminal: &mut Terminal) -> io::Result<()> {
        let recipe = Recipe {
            species: self.species,
            depth: self.depth,
            errors: self.errors,
            chimeras: self.chimeras,
            length: self.length,
            seed: self.seed,
        };
        let Some(folder) = self.out else {
            let trial = Simulate { recipe }.answer(&terminal.pipeline)?;
            terminal.note(trial.summary());
            return terminal.print(&trial.table());
        };
        let community = community(&terminal.pipeline)?.choose(&recipe)?;
        fs::create_dir_all(&folder).map_err(|error| {
            let name = folder.display();
            io::Error::other(format!("{name}: The folder cannot be made: {error}."))
        })?;
        let truth = community.truth_file();
        // Check every name before writing any file, so that the folder never mixes two simulations.
        let names = (1..=self.samples).flat_map(Community::file_names);
        (names.chain([truth.name.clone()])).try_for_each(|name| check_new(&folder.join(name)))?;
        let files = (1..=self.samples).flat_map(|sample| community.reads(&recipe, sample));
        (files.chain([truth]))
            .try_for_each(|file| create(&folder.join(file.name), |out| out.write_all(&file.bytes)))
    }
}
