//! Works out which species each region tells apart.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::{RegionResult, Resolution, STANDARD, Verdict, scan::RegionScan};
use crate::{
    align::Identical, parallel::Parallel, plot::words, results::prelude::*, settings::Region,
};

/// Maps a species to each other species that has an identical sequence in a region, and to one such pair of
/// sequences.
type Confusions = FxHashMap<u32, FxHashMap<u32, [u32; 2]>>;

/// Finds the [`Confusions`] of the sequences `own` in each region. A region is a scan with an index into that
/// scan's regions.
fn confusions(
    dataset: &Dataset,
    own: &[u32],
    regions: &[(&RegionScan, usize)],
    progress: &dyn Progress,
) -> Result<Vec<Confusions>> {
    let labels_of = |sequence| {
        let members = dataset.members_of(sequence).iter();
        let distinct = BTreeSet::from_iter(members.filter_map(|member| member.label));
        Vec::from_iter(distinct)
    };
    let labels = Vec::from_iter((0..dataset.sequences.len() as u32).map(labels_of));
    let mut all = vec![Confusions::default(); regions.len()];
    progress.begin(Stage::Screening, own.len() as u64);
    for batch in own.chunks(Identical::BATCH) {
        let queries = Vec::from_iter(
            batch
                .iter()
                .map(|&sequence| &dataset.sequences[sequence as usize]),
        );
        let index = Identical::new(&queries);
        all.iter_mut()
            .zip(regions)
            .par_map(|(found, &(scan, region))| {
                for (target, sequence) in (0..).zip(&dataset.sequences) {
                    let Some(part) = scan.part(target, region) else {
                        continue;
                    };
                    for query in
                        index.find(&sequence.bases()[part], |at| scan.part(batch[at], region))
                    {
                        for &own in &labels[batch[query] as usize] {
                            for &other in labels[target as usize]
                                .iter()
                                .filter(|&&other| other != own)
                            {
                                found
                                    .entry(own)
                                    .or_default()
                                    .entry(other)
                                    .or_insert([batch[query], target]);
                            }
                        }
                    }
                }
            });
        progress.advance(batch.len() as u64)?;
    }
    Ok(all)
}

/// The name and the labelled records of the group to compare. A selected species stands for its genus. Without
/// a selection, the group is all the data.
fn group<'a>(
    dataset: &'a Dataset,
    selection: Option<&str>,
) -> Result<(Option<String>, Vec<&'a Member>)> {
    let name = selection.map(|text| {
        let (selected, first) = (dataset.selected(text)?, dataset.select(text)?[0]);
        let is_species = first.taxonomy.name(Rank::Species) == Some(&selected.name);
        let genus = selected.genus.filter(|_| is_species);
        Ok::<_, Error>(genus.unwrap_or(selected.name))
    });
    let name = name.transpose()?;
    let mut group = match &name {
        Some(name) => dataset.select(name)?,
        None => dataset.members.iter().collect(),
    };
    group.retain(|member| member.label.is_some());
    match name {
        Some(name) if group.is_empty() => Err(Error::unsuitable(format!(
            "No sequence of {name} has a known {}. Choose another group.",
            dataset.rank
        ))),
        name => Ok((name, group)),
    }
}

/// Compares the whole sequences with the usual regions and with the user's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CompareRegions {
    pub own: Region,
    /// An id or a name, whose genus is compared. Without one, all records are.
    pub selection: Option<String>,
}

impl Query for CompareRegions {
    type Answer = Resolution;
    const LONG: bool = true;
    const CACHED: bool = false;

    fn answer(&self, pipeline: &Pipeline) -> Result<Resolution> {
        let whole = pipeline.with(|settings| settings.region = Region::Whole);
        let dataset = whole.dataset()?;
        dataset.check_sequences()?;
        dataset.check_labels("tell apart")?;
        let (name, group) = group(&dataset, self.selection.as_deref())?;
        let is_16s = dataset.coverage.is_16s();
        let own = match &self.own {
            Region::Common => {
                let cut = pipeline.with(|settings| settings.region = Region::Common);
                cut.dataset()?.span.map(Region::Range)
            }
            own => Some(own.clone()).filter(|region| !STANDARD.contains(region)),
        };
        let standard = RegionScan::of(&whole, if is_16s { &STANDARD } else { &STANDARD[..1] })?;
        let scans = [standard, RegionScan::of(&whole, own.as_slice())?];
        let regions = scans
            .iter()
            .flat_map(|scan| (0..scan.regions.len()).map(move |at| (&**scan, at)));
        let regions = regions.filter(|(scan, at)| scan.regions[*at] != Region::V4Emp);

        let species = BTreeSet::from_iter(group.iter().filter_map(|member| member.label));
        let covering = |(scan, at): (&RegionScan, usize)| {
            let covers = |member: &&&Member| scan.part(member.sequence, at).is_some();
            Vec::from_iter(group.iter().filter(covers))
        };
        let having = |region: (&RegionScan, usize)| {
            BTreeSet::from_iter(covering(region).iter().filter_map(|member| member.label))
        };
        let (regions, excluded): (Vec<_>, Vec<_>) =
            regions.partition(|&region| 2 * having(region).len() > species.len());
        let compared = regions
            .iter()
            .fold(species.clone(), |all, &region| &all & &having(region));
        let runs = group.chunk_by(|a, b| a.sequence == b.sequence);
        let sequences = Vec::from_iter(runs.map(|run| run[0].sequence));
        let found = confusions(&dataset, &sequences, &regions, pipeline.progress)?;

        let primers = Vec::from_iter(scans.iter().flat_map(|scan| scan.fits(&group)));
        let whole_gene_confusions = &found[0];
        let result = |(&(scan, at), found): (&(&RegionScan, usize), &Confusions)| {
            let present = having((scan, at));
            let id = |sequence, label| {
                let mut members = dataset.members_of(sequence).iter();
                Some(
                    members
                        .find(|member| member.label == Some(label))?
                        .id
                        .clone(),
                )
            };
            let verdict = |label: &u32| match found.get(label) {
                _ if !present.contains(label) => Verdict::Lost,
                None if whole_gene_confusions.contains_key(label) => Verdict::Unknown,
                None => Verdict::Resolved,
                Some(others) => {
                    let mut with = Vec::from_iter(others.keys().copied());
                    with.arrange();
                    let [a, b] = others[&with[0]];
                    Verdict::Confused {
                        ids: [id(a, *label), id(b, with[0])].map(Option::unwrap_or_default),
                        with,
                    }
                }
            };
            let own = scan.regions[at]
                .primers()
                .map(|(forward, reverse)| [forward.to_string(), reverse.to_string()]);
            let failing = primers.iter().find(|primer| {
                primer.fails() && own.as_ref().is_some_and(|own| own.contains(&primer.bases))
            });
            RegionResult {
                failing_primer: failing.map(|primer| primer.name.clone()),
                region: scan.regions[at].clone(),
                verdicts: species.iter().map(verdict).collect(),
                is_compared: species
                    .iter()
                    .map(|label| compared.contains(label))
                    .collect(),
                lost_records: (group.len() - covering((scan, at)).len()) as u32,
            }
        };
        Ok(Resolution {
            rank: dataset.rank,
            name,
            is_16s,
            labels: dataset.labels.clone(),
            records: group.len() as u32,
            regions: regions.iter().zip(&found).map(result).collect(),
            species: Vec::from_iter(species.iter().copied()),
            excluded: excluded
                .iter()
                .map(|(scan, at)| scan.regions[*at].clone())
                .collect(),
            primers,
        })
    }
}

/// Counts the named species of a taxon in the built-in reference.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CountNamed(pub String);

impl CountNamed {
    /// A warning, without its full stop, if the data has fewer than 80% of a taxon's `named` species.
    pub fn doubt(species: usize, named: usize) -> Option<String> {
        (5 * species < 4 * named).then(|| {
            format!(
                "This data has only {} of the {} in this group, so every region looks better than it is",
                words::count(species as u64),
                words::counted(named, "named species")
            )
        })
    }
}

impl Query for CountNamed {
    type Answer = usize;
    const LONG: bool = true;

    fn answer(&self, pipeline: &Pipeline) -> Result<usize> {
        let mut built_in = pipeline.clone();
        built_in.reference = None;
        Ok(built_in.reference()?.species_of(&self.0))
    }
}
