//! Which species a region of the gene can tell apart, and which its primers lose.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use serde::{Deserialize, Serialize};

use super::{Analysis, Optimum};
use crate::{
    Error, Result, Threshold,
    cluster::Method,
    input::Rank,
    metrics::Metric,
    prepare::{Dataset, Member, Region, SetAside},
    progress::Progress,
    table::{Cell, Table},
};

/// What one region does for one species.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    /// No record of it is 100% identical to one of another species, of any genus.
    Resolved,
    /// Some are, to these species. `ids` are one such pair.
    Confused { with: Vec<String>, ids: [String; 2] },
    /// None of its records has the region.
    Lost,
    /// It has this region, but no record that has all the regions.
    NotCompared,
}

impl Verdict {
    /// Its name in tables.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Resolved => "resolved",
            Self::Confused { .. } => "confused",
            Self::Lost => "lost",
            Self::NotCompared => "not compared",
        }
    }
}

/// One region's part in a [`Resolution`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RegionResult {
    pub region: Region,
    /// A verdict for each of [`Resolution::species`].
    pub verdicts: Vec<Verdict>,
    /// The group's records that lack the region.
    pub lost_records: u32,
    /// The threshold at which most species get an OTU to themselves, if the group has an optimum.
    pub best: Option<Optimum>,
}

impl RegionResult {
    /// How many species have the verdict of this [name](Verdict::name).
    pub fn count(&self, name: &str) -> u32 {
        self.verdicts
            .iter()
            .filter(|verdict| verdict.name() == name)
            .count() as u32
    }
}

/// Regions compared on the records of a group that have them all.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Resolution {
    /// The genus or higher taxon, or none for all records.
    pub name: Option<String>,
    /// Sorted.
    pub species: Vec<String>,
    /// The group's labelled records.
    pub records: u32,
    /// Those that have every region.
    pub compared: u32,
    /// The whole sequences first.
    pub regions: Vec<RegionResult>,
    /// Why a region that was asked for is missing.
    pub notes: Vec<String>,
}

impl Resolution {
    /// Fails if a dataset has no regions or no species to compare, or lacks the selection.
    pub fn check(dataset: &Dataset, selection: Option<&str>) -> Result<()> {
        dataset.check_sequences()?;
        dataset.check_labels("tell apart")?;
        selection.map_or(Ok(()), |text| dataset.select(text).map(drop))
    }

    /// Compares the whole sequences with `regions`, for the genus of the selection or else for all
    /// records. `analyse` gives the analysis of the same files in a region.
    pub fn new(
        regions: &[Region],
        selection: Option<&str>,
        method: Method,
        analyse: &dyn Fn(&Region) -> Result<Arc<Analysis>>,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let whole = analyse(&Region::Whole)?;
        let dataset = whole.dataset();
        Self::check(dataset, selection)?;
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
        let labels: BTreeSet<u32> = group.iter().filter_map(|member| member.label).collect();
        if let Some(name) = name.as_ref().filter(|_| labels.is_empty()) {
            return Err(Error::Unsuitable(format!(
                "No record of {name} has a known {}. Choose another group.",
                dataset.rank
            )));
        }

        let (mut analyses, mut notes) = (vec![(Region::Whole, whole.clone())], Vec::new());
        for region in regions {
            if analyses.iter().all(|(other, _)| other != region) {
                match analyse(region) {
                    Ok(analysis) => analyses.push((region.clone(), analysis)),
                    Err(Error::Unsuitable(reason)) => {
                        notes.push(format!("{}: {reason}", region.title()))
                    }
                    Err(error) => return Err(error),
                }
            }
        }
        // A copy that the cut made identical to another in its genome has the region all the same.
        let has = |analysis: &Analysis, member: &Member| {
            let reason = analysis.dataset().statuses[member.record as usize].set_aside;
            matches!(reason, None | Some(SetAside::IdenticalCopy))
        };
        let everywhere: BTreeSet<u32> = (dataset.members.iter())
            .filter(|member| analyses.iter().all(|(_, analysis)| has(analysis, member)))
            .map(|member| member.record)
            .collect();
        let records = group.iter().map(|member| member.record);
        let compared: BTreeSet<u32> = records
            .filter(|record| everywhere.contains(record))
            .collect();

        let mut results = Vec::new();
        for (region, analysis) in &analyses {
            let part = analysis.subset(&|member| compared.contains(&member.record));
            // A species of another genus confuses just as well, as Shigella does Escherichia in V4.
            let all = analysis.subset(&|member| everywhere.contains(&member.record));
            let mut verdicts = verdicts(&all);
            let (kept, lost): (Vec<&Member>, Vec<_>) =
                group.iter().partition(|it| has(analysis, it));
            let kept: BTreeSet<u32> = kept.iter().filter_map(|member| member.label).collect();
            let verdict =
                |label: &u32| match verdicts.remove(dataset.labels[*label as usize].as_str()) {
                    Some(verdict) => verdict,
                    None if kept.contains(label) => Verdict::NotCompared,
                    None => Verdict::Lost,
                };
            let best = match part.obstacle() {
                Some(_) => None,
                None => Optimum::new(&part.sweep(&[method], progress)?, method, Metric::Bij),
            };
            results.push(RegionResult {
                region: region.clone(),
                verdicts: labels.iter().map(verdict).collect(),
                lost_records: lost.len() as u32,
                best,
            });
        }
        Ok(Self {
            name,
            species: labels
                .iter()
                .map(|&label| dataset.labels[label as usize].clone())
                .collect(),
            records: group.len() as u32,
            compared: compared.len() as u32,
            regions: results,
            notes,
        })
    }

    /// `region species status identical_to`.
    pub fn table(&self) -> Table {
        let rows = self.regions.iter().flat_map(|result| {
            self.species
                .iter()
                .zip(&result.verdicts)
                .map(|(species, verdict)| {
                    let with = match verdict {
                        Verdict::Confused { with, .. } => Some(with.join("; ")),
                        _ => None,
                    };
                    [
                        result.region.to_string().into(),
                        species.as_str().into(),
                        verdict.name().into(),
                        with.into(),
                    ]
                })
        });
        Table::new(["region", "species", "status", "identical_to"], rows)
    }

    /// `region records lost_records resolved confused lost best_threshold bij`.
    pub fn summary(&self) -> Table {
        let rows = self.regions.iter().map(|result| {
            let [resolved, confused, lost] =
                ["resolved", "confused", "lost"].map(|it| result.count(it).into());
            [
                result.region.to_string().into(),
                self.compared.into(),
                result.lost_records.into(),
                resolved,
                confused,
                lost,
                result.best.map(|best| best.threshold).into(),
                Cell::score(result.best.map(|best| best.value)),
            ]
        });
        let columns = [
            "region",
            "records",
            "lost_records",
            "resolved",
            "confused",
            "lost",
            "best_threshold",
            "bij",
        ];
        Table::new(columns, rows)
    }
}

/// Whether each species of an analysis is resolved or confused.
fn verdicts(analysis: &Analysis) -> BTreeMap<&str, Verdict> {
    let (dataset, graph) = (analysis.dataset(), analysis.clusterer().graph());
    let name = |label: u32| dataset.labels[label as usize].as_str();
    let mut twins = BTreeMap::<u32, BTreeMap<u32, [&str; 2]>>::new();
    let one_of_each = |sequence: u32| {
        let members = dataset.members_of(sequence).iter().rev();
        (members.filter_map(|it| Some((it.label?, it.id.as_str())))).collect::<BTreeMap<_, _>>()
    };
    let kinds: Vec<_> = (0..graph.sequences()).map(one_of_each).collect();
    for (sequence, own) in (0..).zip(&kinds) {
        let partners = graph.partners(sequence, Threshold::MAX).iter();
        let identical = partners
            .flat_map(|it| &kinds[it.sequence() as usize])
            .chain(own);
        for (&label, &id) in own {
            let found = twins.entry(label).or_default();
            for (&other, &other_id) in identical.clone().filter(|other| *other.0 != label) {
                found.entry(other).or_insert([id, other_id]);
            }
        }
    }
    let verdict = |found: BTreeMap<u32, [&str; 2]>| match found.values().next() {
        Some(ids) => Verdict::Confused {
            with: found.keys().map(|&label| name(label).to_owned()).collect(),
            ids: ids.map(str::to_owned),
        },
        None => Verdict::Resolved,
    };
    twins
        .into_iter()
        .map(|(label, found)| (name(label), verdict(found)))
        .collect()
}
