//! Which species a region of the gene can tell apart, and which its primers lose.

mod figure;

pub use figure::*;

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    prepare::SetAside,
    results::{Fate, LabelledRecords, Optimum, prelude::*},
    settings::Region,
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
    /// The highest share of the species that are resolved and get an OTU to themselves, when all
    /// the data is clustered. None if the group could have no optimum of its own.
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
    /// The rank that stands for species.
    pub rank: Rank,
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
    let mut indistinguishable = BTreeMap::<u32, BTreeMap<u32, [&str; 2]>>::new();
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
            let found = indistinguishable.entry(label).or_default();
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
    indistinguishable
        .into_iter()
        .map(|(label, found)| (name(label), verdict(found)))
        .collect()
}

/// Where most of the `resolved` species have an OTU to themselves, as a share of so many `species`.
fn best_share(
    analysis: &Analysis,
    resolved: &BTreeSet<&str>,
    species: usize,
    method: Method,
    progress: &dyn Progress,
) -> Result<Option<Optimum>> {
    let (labelled, names) = (
        LabelledRecords::new(analysis.dataset())?,
        &analysis.dataset().labels,
    );
    let shares = analysis.at_each_threshold(&[method], Stage::Clustering, progress, &|otus| {
        let fates = labelled.fates(otus[0].as_ref()?).into_iter();
        let matched = fates
            .filter(|it| it.fate == Fate::Matched && resolved.contains(&*names[it.label as usize]));
        Some(matched.count() as f64 / species as f64)
    })?;
    Ok(Optimum::of_curve(&shares, analysis.identities().floor()))
}

/// Compares the whole sequences with `regions`, for the genus of the selection or else for all
/// records.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CompareRegions {
    pub method: Method,
    pub regions: Vec<Region>,
    /// An id or a name.
    pub selection: Option<String>,
}

impl Query for CompareRegions {
    type Answer = Resolution;
    const LONG: bool = true;

    fn answer(&self, pipeline: &Pipeline) -> Result<Resolution> {
        let (selection, method, progress) =
            (self.selection.as_deref(), self.method, pipeline.progress);
        let cut_to = |region: &Region| pipeline.with(|it| it.region = region.clone());
        let analyse = |region: &Region| cut_to(region).analysis();
        let dataset = cut_to(&Region::Whole).dataset()?;
        dataset.check_sequences()?;
        dataset.check_labels("tell apart")?;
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
            return Err(Error::unsuitable(format!(
                "No record of {name} has a known {}. Choose another group.",
                dataset.rank
            )));
        }

        let (mut analyses, mut notes) =
            (vec![(Region::Whole, analyse(&Region::Whole)?)], Vec::new());
        for region in &self.regions {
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
            let part = analysis.filtered(&|member| compared.contains(&member.record));
            // Species of other genera count too: in V4, Shigella can be identical to Escherichia.
            let all = analysis.filtered(&|member| everywhere.contains(&member.record));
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
            let verdicts: Vec<_> = labels.iter().map(verdict).collect();
            let resolved = (labels.iter().zip(&verdicts))
                .filter(|(_, verdict)| **verdict == Verdict::Resolved)
                .map(|(&label, _)| &*dataset.labels[label as usize]);
            let best = match part.obstacle() {
                Some(_) => None,
                None => best_share(&all, &resolved.collect(), labels.len(), method, progress)?,
            };
            results.push(RegionResult {
                region: region.clone(),
                verdicts,
                lost_records: lost.len() as u32,
                best,
            });
        }
        Ok(Resolution {
            rank: dataset.rank,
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
}

/// Say which species the whole sequences, V4 and --region can tell apart
///
/// Columns: region species status identical_to. The status is resolved, confused (100% identical
/// to another species), lost (no record has the region) or not compared (none has every region).
#[cfg(feature = "cli")]
#[derive(clap::Args)]
pub struct RegionsCommand {
    /// A genus or a higher taxon, whose species are compared with all others [default: all]
    #[arg(long, value_name = "NAME")]
    group: Option<String>,
    /// Print a row a region instead, with its best threshold by bijection
    #[arg(long)]
    summary: bool,
    /// The clustering algorithm
    #[arg(long, default_value_t, ignore_case = true, value_enum)]
    method: Method,
}

#[cfg(feature = "cli")]
impl Command for RegionsCommand {
    const EXAMPLES: &[&str] = &[
        "otulab regions --example familiar --group Staphylococcus",
        "otulab regions genes.fasta --region v3-v4 --summary",
        "otulab regions genes.fasta --region GTGYCAGCMGCCGCGGTAA,CCGYCAATTYMTTTRAGTTT",
    ];

    fn run(self, terminal: &mut Terminal) -> io::Result<()> {
        let own = std::mem::take(&mut terminal.pipeline.settings.region);
        let query = CompareRegions {
            method: self.method,
            regions: vec![Region::V4, own],
            selection: self.group,
        };
        let resolution = query.answer(&terminal.load()?)?;
        resolution.notes.iter().for_each(|note| terminal.note(note));
        terminal.print(&if self.summary {
            resolution.summary()
        } else {
            resolution.table()
        })
    }
}
