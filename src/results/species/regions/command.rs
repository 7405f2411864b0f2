//! `otulab regions`.

use std::collections::BTreeSet;

use super::{CompareRegions, CountNamed, PrimerFit, RegionResult, Resolution};
use crate::{
    reference::Reference,
    results::{
        prelude::*,
        species::fates::{Fate, LabelledRecords},
        threshold::Optimum,
    },
};

/// The most distinct sequences whose regions are clustered for a summary. More would take minutes.
const MOST_CLUSTERED: usize = 5_000;

/// Say which species the whole gene, six regions and --region can tell apart
///
/// Columns: region species status identical_to. The status is resolved, confused (identical to
/// another species), unknown (its whole gene is identical to a record that lacks the region), lost (no record covers the region) or not compared (it lacks another region).
/// Whether primers fit has no part in that: see --primers.
#[derive(clap::Args)]
pub struct RegionsCommand {
    /// A genus or a higher taxon, whose species are compared with all others [default: all]
    #[arg(long, value_name = "NAME")]
    group: Option<String>,
    /// Print a row a region instead: region records lost_records resolved confused lost best_threshold bij unknown
    #[arg(long, group = "output")]
    summary: bool,
    /// Print a row a primer instead: primer sequence fits exact misses unjudged missed_sites
    #[arg(long, group = "output")]
    primers: bool,
    /// The clustering algorithm, for best_threshold and bij
    #[arg(long, default_value_t, ignore_case = true, value_enum)]
    method: Method,
}

impl RegionsCommand {
    /// Where most of the species that a region tells apart have an OTU to themselves, when all the data is
    /// cut to it and clustered. None if the group could have no optimum of its own.
    fn best(
        &self,
        pipeline: &Pipeline,
        all: &Resolution,
        result: &RegionResult,
    ) -> Result<Option<Optimum>> {
        let resolved = BTreeSet::from_iter(
            all.names(&all.species)
                .zip(result.statuses())
                .filter(|it| it.1 == "resolved")
                .map(|it| it.0),
        );
        if all.species.len() < 2 || all.records as usize == all.species.len() {
            return Ok(None);
        }
        let analysis = match pipeline
            .with(|it| it.region = result.region.clone())
            .analysis()
        {
            Err(Error::Unsuitable(_)) => return Ok(None),
            analysis => analysis?,
        };
        let (labelled, names) = (
            LabelledRecords::new(analysis.dataset())?,
            &analysis.dataset().labels,
        );
        let shares = analysis.at_each_threshold(
            &[self.method],
            Stage::Clustering,
            pipeline.progress,
            &|otus| {
                let fates = labelled.fates(otus[0].as_ref()?).into_iter();
                let matched = fates.filter(|it| {
                    it.fate == Fate::Matched && resolved.contains(&*names[it.label as usize])
                });
                Some(matched.count() as f64 / f64::from(all.compared().max(1)))
            },
        )?;
        Ok(Optimum::of_curve(&shares, analysis.identities().floor()))
    }
}

impl Command for RegionsCommand {
    const EXAMPLES: &[&str] = &[
        "otulab regions --example type-strains --group Streptomyces --summary",
        "otulab regions --example genomes --group Bifidobacterium --primers",
        "otulab regions genes.fasta --region AGRGTTYGATYMTGGCTCAG+AGGGTTCGATTCTGGCTCAG,TGCTGCCTCCCGTAGGAGT",
    ];

    fn run(self, terminal: &mut Terminal) -> io::Result<()> {
        let own = std::mem::take(&mut terminal.pipeline.settings.region);
        let pipeline = terminal.prepare()?;
        let all = CompareRegions {
            own,
            selection: self.group.clone(),
        }
        .answer(&pipeline)?;
        all.notes().iter().for_each(|note| terminal.note(note));
        let is_small = all.is_16s
            && all.rank == Rank::Species
            && terminal
                .example
                .is_none_or(|it| it.name != Reference::EXAMPLE);
        if let Some(name) = all.name.clone().filter(|_| is_small)
            && let Some(doubt) =
                CountNamed::doubt(all.species.len(), CountNamed(name).answer(&pipeline)?)
        {
            terminal.note(format!("{doubt}. Try --example {}.", Reference::EXAMPLE));
        }
        if !self.summary {
            return terminal.print(&if self.primers {
                PrimerFit::table(&all.primers)
            } else {
                all.table()
            });
        }
        let (mut table, is_clustered) = (
            all.summary(),
            pipeline.dataset()?.sequences.len() <= MOST_CLUSTERED,
        );
        if !is_clustered {
            terminal.note(format!("With over {MOST_CLUSTERED} distinct sequences, best_threshold and bij are left out. --taxon keeps fewer."));
        }
        table
            .columns
            .splice(6..6, ["best_threshold", "bij"].map(str::to_owned));
        for (row, result) in table.rows.iter_mut().zip(&all.regions) {
            let best = if is_clustered {
                self.best(&pipeline, &all, result)?
            } else {
                None
            };
            row.splice(
                6..6,
                [
                    best.map(|it| it.threshold).into(),
                    Cell::score(best.map(|it| it.value)),
                ],
            );
        }
        terminal.print(&table)
    }
}
