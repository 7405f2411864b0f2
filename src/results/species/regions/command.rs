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

/// `--summary` clusters each region only up to this many distinct sequences. More would take minutes.
const MOST_CLUSTERED: usize = 5_000;

/// For the whole gene, six standard regions and any --region, say which species can be told apart
///
/// Columns: region species status identical_to.
///
/// The status is `resolved` if no other species has the same sequence in the region, and `confused` if one
/// does. It is `unknown` if another species has a partial sequence that matches wherever the two overlap, but
/// does not cover the region. It is `lost` if no sequence of the species covers the region. It is `not
/// compared` if the species' sequences miss another region, because all regions are compared on the same
/// species.
///
/// The status ignores whether the primers fit. Use --primers to check that.
#[derive(clap::Args)]
pub struct RegionsCommand {
    /// A genus or a higher taxon, whose species are compared with all others [default: all]
    #[arg(long, value_name = "NAME")]
    group: Option<String>,
    /// Instead, print one row per region: region records lost_records resolved confused lost best_threshold bij unknown
    #[arg(long, group = "output")]
    summary: bool,
    /// Instead, print one row per primer. Columns: primer sequence fits exact misses unjudged missed_sites.
    /// `unjudged` counts the sequences that end before the primer's site, or have an N in it
    #[arg(long, group = "output")]
    primers: bool,
    /// The clustering algorithm, for best_threshold and bij
    #[arg(long, default_value_t, ignore_case = true, value_enum)]
    method: Method,
}

impl RegionsCommand {
    /// Cuts all the data to a region, and finds the threshold that matches the most of the species that the
    /// region resolves. Returns `None` if the group has too few species or records to have a best threshold.
    fn best(
        &self,
        pipeline: &Pipeline,
        all: &Resolution,
        result: &RegionResult,
    ) -> Result<Option<Optimum>> {
        let statuses = all.names(&all.species).zip(result.statuses());
        let resolved = statuses.filter(|(_, status)| *status == "resolved");
        let resolved = BTreeSet::from_iter(resolved.map(|(name, _)| name));
        if all.species.len() < 2 || all.records as usize == all.species.len() {
            return Ok(None);
        }
        let cut = pipeline.with(|settings| settings.region = result.region.clone());
        let analysis = match cut.analysis() {
            Err(Error::Unsuitable(_)) => return Ok(None),
            analysis => analysis?,
        };
        let labelled = LabelledRecords::new(analysis.dataset())?;
        let names = &analysis.dataset().labels;
        let shares = analysis.at_each_threshold(
            &[self.method],
            Stage::Clustering,
            pipeline.progress,
            &|otus| {
                let fates = labelled.fates(otus[0].as_ref()?).into_iter();
                let matched = fates.filter(|species| {
                    species.fate == Fate::Matched
                        && resolved.contains(&*names[species.label as usize])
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
                .is_none_or(|example| example.name != Reference::EXAMPLE);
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
        let mut table = all.summary();
        let is_clustered = pipeline.dataset()?.sequences.len() <= MOST_CLUSTERED;
        if !is_clustered {
            terminal.note(format!(
                "best_threshold and bij are not computed for more than \
                 {MOST_CLUSTERED} distinct sequences. Use --taxon to keep fewer."
            ));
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
            let threshold = Cell::from(best.map(|best| best.threshold));
            row.splice(6..6, [threshold, Cell::score(best.map(|best| best.value))]);
        }
        terminal.print(&table)
    }
}
