//! `otulab export`.

use std::io;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use otulab::{
    Threshold,
    align::Definition,
    analysis::Settings,
    export::{Export, Format},
};

use crate::{
    options::{Cut, Data},
    session::{Session, now},
};

const EXAMPLES: &str = "\
Examples:
  otulab export asvs.fasta counts.tsv --format table --threshold 97 > otu-table.tsv
  otulab export seqtab.csv taxa.csv --format biom --threshold 99 > otus.biom
  otulab export --example twelve --format newick > tree.nwk";

/// Write counts, OTUs, sequences, distances or a tree for another program
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// What to write
    #[arg(long, ignore_case = true, value_parser = formats())]
    format: Format,
}

fn formats() -> impl TypedValueParser<Value = Format> {
    let values = Format::ALL.map(|format| PossibleValue::new(format.name()).help(format.label()));
    PossibleValuesParser::new(values).try_map(|name| name.parse::<Format>())
}

impl Arguments {
    pub fn run(self, cut: Cut, data: Data, session: &Session) -> io::Result<()> {
        let (method, threshold) = cut.parts();
        let (collection, dataset) = session.load(&data)?;
        self.format.check(method, dataset.pairs.is_none())?;
        let (settings, unused): (_, &[&str]) = match self.format {
            Format::Sequences | Format::CountTable | Format::Names => {
                // They need no identities, and at this floor next to no pair is aligned.
                let settings = Settings {
                    floor: Threshold::MAX,
                    definition: Definition::default(),
                    ..data.settings()
                };
                (settings, &["method", "threshold"])
            }
            Format::Pairs | Format::Distances => {
                (data.settings_for(threshold), &["method", "threshold"])
            }
            Format::Newick => (data.settings_for(threshold), &["threshold"]),
            _ => {
                data.check(threshold)?;
                (data.settings_at(threshold, &dataset), &[])
            }
        };
        session.note_unused(cut.changes(), unused, "on this format");
        let export = Export {
            collection: &collection,
            analysis: &session.align(dataset, &settings)?,
            method,
            threshold,
            date: &now(),
        };
        session.stream(|tsv| export.write(self.format, session.progress(), tsv))
    }
}
