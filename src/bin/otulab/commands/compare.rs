//! `otulab compare`.

use std::io::{self, Write};

use otulab::{
    analysis::{Comparison, Nearest, Reference},
    fasta,
    prepare::{Coverage, Region},
};

use crate::{options::Data, session::Session};

const EXAMPLES: &str = "\
Examples:
  otulab compare a.fasta b.fasta
  otulab compare --example genomes --pair GCA_000013425.1 GCA_000011925.1 --region v4
  otulab compare --example twelve --pair 'Escherichia coli' 'Salmonella enterica' --definitions";

/// Compare two sequences, and say how often such a pair is of one species
///
/// Columns: id1 id2 differences length identity probability_low probability_high nearest1
/// nearest1_identity nearest2 nearest2_identity. The probabilities and the nearest species are
/// those of the genomes example, and are no identification.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The two records, by id or species, if the files hold more
    #[arg(long, num_args = 2, value_names = ["A", "B"], action = clap::ArgAction::Set)]
    pair: Vec<String>,
    /// Print the identity under each definition instead, CD-HIT's too
    #[arg(long, group = "output")]
    definitions: bool,
    /// Print each column that is no match instead
    #[arg(long, group = "output")]
    differences: bool,
    /// Print the alignment instead, as FASTA
    #[arg(long, group = "output")]
    alignment: bool,
}

impl Arguments {
    pub fn run(self, data: Data, session: &Session) -> io::Result<()> {
        let mut settings = data.settings();
        session.note_unused(settings.changes(), &["floor"], "here");
        // A read may well be compared with a whole gene.
        settings.preparation.keep_all = true;
        let (_, dataset) = session.prepare(&data.files.sources()?, &settings)?;
        let pair = match &self.pair[..] {
            [a, b] => Comparison::of_records(&dataset, [a, b])?,
            _ if dataset.statuses.len() > 2 => {
                let cause = "The files hold more than two records. Name two with --pair A B.";
                return Err(io::Error::other(cause));
            }
            _ => Comparison::of_both(&dataset)?,
        };
        if self.definitions {
            return session.print(&pair.definitions());
        } else if self.differences {
            return session.print(&pair.differences());
        } else if self.alignment {
            return session.write(|out| write_alignment(&pair, out));
        }

        let (mut borrowed, mut nearest) = (None, [None, None]);
        if !pair.is_comparable {
            session.note(
                "Not comparable: too little of the shorter sequence covers the same stretch as the other.",
            );
        } else if let Some(reference) = session.reference_for(pair.coverage)? {
            borrowed = pair.borrowed(&reference);
        }
        if pair.coverage != Coverage::Not16S {
            let sequences = pair.sides.each_ref().map(|side| side.sequence.clone());
            let known = session.reference_dataset(&Reference::settings(Region::Whole))?;
            nearest = Nearest::of_pair(&sequences, &known, session.progress())?;
            session.note(format_args!("{} {}", Comparison::CAVEAT, Nearest::CAVEAT));
        }
        session.print(&pair.table(settings.definition, borrowed, &nearest))
    }
}

/// Writes the two rows of an alignment as FASTA.
pub fn write_alignment(pair: &Comparison, out: &mut dyn Write) -> io::Result<()> {
    for (row, side) in pair.sides.iter().enumerate() {
        let letters: String = pair
            .letters()
            .map(|(_, letters)| char::from(letters[row]))
            .collect();
        fasta::write(out, &side.id, &[], &letters)?;
    }
    Ok(())
}
