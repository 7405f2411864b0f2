//! `otulab terms`.

use otulab::{Rank, reference::Terms, results::command::*, table::Cell};

/// Write the model's terms for the pairs within each sample, as input for scripts/model
///
/// Columns: sample ids1 ids2 taxa, and then the terms. The column taxa gives the order and the family. If
/// several records have the same sequence, their ids are separated by spaces.
#[derive(clap::Args)]
pub struct TermsCommand;

impl Command for TermsCommand {
    const EXAMPLES: &[&str] = &[];
    const LAST_STEP: Option<Step> = Some(Step::Naming);

    fn run(self, terminal: &mut Terminal) -> io::Result<()> {
        let pipeline = terminal.load()?;
        let all = pipeline.estimator()?;
        terminal
            .out
            .header(&[&["sample", "ids1", "ids2", "taxa"], &Terms::names()[..]].concat())?;
        for (at, sample) in (0..).zip(&pipeline.dataset()?.samples) {
            let estimator = all.part(&|member| member.counts.iter().any(|&(index, _)| index == at));
            let (analysis, floor) = (estimator.analysis(), pipeline.settings.floor);
            let dataset = analysis.dataset();
            let ids = |sequence| {
                Vec::from_iter(
                    dataset
                        .members_of(sequence)
                        .iter()
                        .map(|member| &*member.id),
                )
                .join(" ")
            };
            let taxa = |sequence: u32| {
                let taxonomy = &estimator.namings[sequence as usize].taxonomy;
                [Rank::Order, Rank::Family]
                    .map(|rank| taxonomy.name(rank).unwrap_or("-"))
                    .join(";")
            };
            let sequences = 0..dataset.sequences.len() as u32;
            for (pair, identity) in sequences.flat_map(|b| analysis.pairs_of(b, floor)) {
                let start: [Cell; 4] = [
                    sample.as_str().into(),
                    ids(pair[0]).into(),
                    ids(pair[1]).into(),
                    taxa(pair[0]).into(),
                ];
                let terms = estimator
                    .context_or(pair, identity)
                    .terms()
                    .0
                    .map(|term| Cell::score(Some(term)));
                terminal.out.row(&[&start[..], &terms].concat())?;
            }
        }
        Ok(())
    }
}
