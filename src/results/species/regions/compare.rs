//! Works out which species each region tells apart.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::{RegionResult, Resolution, STANDARD, Verdict, scan::RegionScan};
use crate::{
    align::Identical, parallel::Parallel, plot::words, results::prelude::*, settings::Region,
};

/// For a species, each other with an identical sequence, and the two sequences.
type Confusions = FxHashMap<u32, FxHashMap<u32, [u32; 2]>>;

/// Those of the species of some sequences, in each of some regions of some scans.
fn confusions(
    dataset: &Dataset,
    own: &[u32],
    regions: &[(&RegionScan, usize)],
    progress: &dyn Progress,
) -> Result<Vec<Confusions>> {
    let labels = |sequence| {
        BTreeSet::from_iter(
            dataset
                .members_of(sequence)
                .iter()
                .filter_map(|it| it.label),
        )
    };
    let labels =
        Vec::from_iter((0..dataset.sequences.len() as u32).map(|it| Vec::from_iter(labels(it))));
    let mut all = vec![Confusions::default(); regions.len()];
    progress.begin(Stage::Screening, own.len() as u64);
    for batch in own.chunks(Identical::BATCH) {
        let queries = Vec::from_iter(batch.iter().map(|&it| &dataset.sequences[it as usize]));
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
                            for &other in labels[target as usize].iter().filter(|&&it| it != own) {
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

/// The name and the labelled records of the selection's genus, or of a higher taxon, or of all.
fn group<'a>(
    dataset: &'a Dataset,
    selection: Option<&str>,
) -> Result<(Option<String>, Vec<&'a Member>)> {
    let name = selection.map(|text| {
        let (selected, first) = (dataset.selected(text)?, dataset.select(text)?[0]);
        let is_species = first.taxonomy.name(Rank::Species) == Some(&selected.name);
        Ok::<_, Error>(
            selected
                .genus
                .filter(|_| is_species)
                .unwrap_or(selected.name),
        )
    });
    let name = name.transpose()?;
    let mut group = match &name {
        Some(name) => dataset.select(name)?,
        None => dataset.members.iter().collect(),
    };
    group.retain(|member| member.label.is_some());
    match name {
        Some(name) if group.is_empty() => Err(Error::unsuitable(format!(
            "No record of {name} has a known {}. Choose another group.",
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
        let whole = pipeline.with(|it| it.region = Region::Whole);
        let dataset = whole.dataset()?;
        dataset.check_sequences()?;
        dataset.check_labels("tell apart")?;
        let (name, group) = group(&dataset, self.selection.as_deref())?;
        let is_16s = dataset.coverage.is_16s();
        let own = match &self.own {
            Region::Common => (pipeline
                .with(|it| it.region = Region::Common)
                .dataset()?
                .span)
                .map(Region::Range),
            own => Some(own.clone()).filter(|it| !STANDARD.contains(it)),
        };
        let standard = RegionScan::of(&whole, if is_16s { &STANDARD } else { &STANDARD[..1] })?;
        let scans = [standard, RegionScan::of(&whole, own.as_slice())?];
        let regions = scans
            .iter()
            .flat_map(|it| (0..it.regions.len()).map(move |at| (&**it, at)));
        let regions = regions.filter(|(scan, at)| scan.regions[*at] != Region::V4Emp);

        let species = BTreeSet::from_iter(group.iter().filter_map(|it| it.label));
        let covering = |(scan, at): (&RegionScan, usize)| {
            Vec::from_iter(
                group
                    .iter()
                    .filter(|it| scan.part(it.sequence, at).is_some()),
            )
        };
        let having = |region: (&RegionScan, usize)| {
            BTreeSet::from_iter(covering(region).iter().filter_map(|it| it.label))
        };
        let (regions, left_out): (Vec<_>, Vec<_>) =
            regions.partition(|&it| 2 * having(it).len() > species.len());
        let compared = regions
            .iter()
            .fold(species.clone(), |all, &it| &all & &having(it));
        let sequences = Vec::from_iter(
            group
                .chunk_by(|a, b| a.sequence == b.sequence)
                .map(|it| it[0].sequence),
        );
        let found = confusions(&dataset, &sequences, &regions, pipeline.progress)?;

        let primers = Vec::from_iter(scans.iter().flat_map(|scan| scan.fits(&group)));
        let twins = &found[0];
        let result = |(&(scan, at), found): (&(&RegionScan, usize), &Confusions)| {
            let present = having((scan, at));
            let id = |sequence, label| {
                dataset
                    .members_of(sequence)
                    .iter()
                    .find(|it| it.label == Some(label))
                    .map(|it| it.id.clone())
            };
            let verdict = |label: &u32| match found.get(label) {
                _ if !present.contains(label) => Verdict::Lost,
                None if twins.contains_key(label) => Verdict::Unknown,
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
                is_compared: species.iter().map(|it| compared.contains(it)).collect(),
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
            left_out: left_out
                .iter()
                .map(|(scan, at)| scan.regions[*at].clone())
                .collect(),
            primers,
        })
    }
}

/// How many species of a taxon the type strains have.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CountNamed(pub String);

impl CountNamed {
    /// Says that some `species` are few of so many `named` ones, if they are.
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
        Ok(Pipeline {
            reference: None,
            ..pipeline.clone()
        }
        .reference()?
        .species_of(&self.0))
    }
}
