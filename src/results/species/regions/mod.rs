//! Which species each region of the gene tells apart, and which records its primers fit.

#[cfg(feature = "cli")]
mod command;
mod figure;
mod survey;

use std::collections::BTreeSet;

#[cfg(feature = "cli")]
pub use command::*;
pub use figure::*;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use survey::Survey;
pub use survey::{Mismatch, PrimerFit};

use crate::{
    align::Identical,
    plot::{prose::literal, words},
    results::prelude::*,
    settings::Region,
};

/// What one region does for one species.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    /// No sequence of it is identical there to one of another species, of any genus.
    Resolved,
    /// Some are, to these of [`Resolution::labels`]. `ids` are one such pair, with the first of them.
    Confused { with: Vec<u32>, ids: [String; 2] },
    /// None of its records covers the region.
    Lost,
}

/// One region's part in a [`Resolution`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RegionResult {
    pub region: Region,
    /// A verdict for each of [`Resolution::species`].
    pub verdicts: Vec<Verdict>,
    /// For each of those, whether it has every region, and so is counted.
    is_compared: Vec<bool>,
    /// The group's records that do not cover the region.
    pub lost_records: u32,
}

impl RegionResult {
    /// What tables say of each species.
    pub fn statuses(&self) -> impl Iterator<Item = &'static str> {
        self.verdicts
            .iter()
            .zip(&self.is_compared)
            .map(|it| match it {
                (Verdict::Lost, _) => "lost",
                (_, false) => "not compared",
                (Verdict::Resolved, _) => "resolved",
                (Verdict::Confused { .. }, _) => "confused",
            })
    }

    /// How many species have a status.
    pub fn count(&self, status: &str) -> u32 {
        self.statuses().filter(|it| *it == status).count() as u32
    }
}

/// Regions, compared on the species of a group that have them all.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Resolution {
    /// The rank that stands for species.
    pub rank: Rank,
    /// The genus or higher taxon, or none for all records.
    pub name: Option<String>,
    pub is_16s: bool,
    /// Every species of the data, sorted.
    pub labels: Vec<String>,
    /// Those of the group, by index there.
    pub species: Vec<u32>,
    /// The group's labelled records.
    pub records: u32,
    /// The whole sequences first.
    pub regions: Vec<RegionResult>,
    /// The regions that too few of the species have.
    pub left_out: Vec<Region>,
    pub primers: Vec<PrimerFit>,
}

impl Resolution {
    /// How many species have every region.
    pub fn compared(&self) -> u32 {
        self.regions[0].count("resolved") + self.regions[0].count("confused")
    }

    /// Each species of the group, with a region's verdict on it.
    pub fn verdicts<'a>(
        &'a self,
        result: &'a RegionResult,
    ) -> impl Iterator<Item = (&'a str, &'a Verdict)> {
        self.names(&self.species).zip(&result.verdicts)
    }

    pub fn names<'a>(&'a self, labels: &'a [u32]) -> impl Iterator<Item = &'a str> {
        labels.iter().map(|&it| self.labels[it as usize].as_str())
    }

    /// What was found, in [prose](crate::plot::prose).
    pub fn finding(&self) -> String {
        let told = |it: &RegionResult| it.count("resolved");
        let is_own = |it: &&RegionResult| !STANDARD.contains(&it.region);
        let short = || self.regions[1..].iter().filter(|it| !is_own(it));
        let mut parts = vec![format!(
            "the whole sequences tell **{}** apart",
            words::count(told(&self.regions[0]).into())
        )];
        let best = short().map(told).max();
        let (leaders, others): (Vec<_>, Vec<_>) = short().partition(|it| Some(told(it)) == best);
        let titles = Vec::from_iter(leaders.iter().map(|it| it.region.title()));
        parts.extend(
            best.map(|best| match others.is_empty() && leaders.len() > 2 {
                true => format!("each short region **{}**", words::count(best.into())),
                false => format!(
                    "the best short {} ({}) **{}**",
                    if leaders.len() > 1 {
                        "regions"
                    } else {
                        "region"
                    },
                    titles.join(", "),
                    words::count(best.into())
                ),
            }),
        );
        let named = others
            .into_iter()
            .filter(|it| it.region == Region::V4)
            .chain(self.regions.iter().filter(is_own));
        parts.extend(named.map(|it| {
            let title = if matches!(it.region, Region::Primers(..)) {
                "your primers".to_owned()
            } else {
                it.region.title()
            };
            format!(
                "{title} {} **{}**",
                if title.ends_with('s') {
                    "tell"
                } else {
                    "tells"
                },
                words::count(told(it).into())
            )
        }));
        let group = (self.name.as_ref()).map_or("this data".to_owned(), |name| {
            format!("*{}*", literal(name))
        });
        let which = if self.compared() as usize == self.species.len() {
            ""
        } else {
            " that have every region"
        };
        let last = parts
            .pop_if(|_| self.regions.len() > 1)
            .map(|it| format!(", and {it}"));
        format!(
            "Of the {} of {group}{which}, {}{}.",
            words::ranked(self.compared(), self.rank),
            parts.join(", "),
            last.unwrap_or_default()
        )
    }

    /// What qualifies that, in whole sentences.
    pub fn notes(&self) -> Vec<String> {
        let taxa = self.rank.plural();
        let lacking = self.species.len() as u32 - self.compared();
        let left_out = Vec::from_iter(self.left_out.iter().map(Region::title)).join(", ");
        let missing = self
            .primers
            .iter()
            .filter(|it| 4 * it.misses() > it.fits() + it.misses())
            .map(|it| {
                let judged = words::counted(it.fits() + it.misses(), "record");
                format!(
                    "{} has three or more mismatches in {} of the {judged} that have its site.",
                    it.name,
                    words::count(it.misses().into())
                )
            });
        [
            (lacking > 0).then(|| {
                format!(
                    "Not compared, for want of a record that reaches each region: {}.",
                    words::ranked(lacking, self.rank)
                )
            }),
            (!left_out.is_empty()).then(|| {
                format!(
                    "Left out, since half or more of the {taxa} have no record that covers it: {left_out}."
                )
            }),
        ]
        .into_iter()
        .flatten()
        .chain(missing)
        .collect()
    }

    /// `region species status identical_to`.
    pub fn table(&self) -> Table {
        let rows = self.regions.iter().flat_map(|result| {
            self.verdicts(result)
                .zip(result.statuses())
                .map(|((species, verdict), status)| {
                    let with = match verdict {
                        Verdict::Confused { with, .. } => {
                            Some(Vec::from_iter(self.names(with)).join("; "))
                        }
                        _ => None,
                    };
                    [
                        result.region.to_string().into(),
                        species.into(),
                        status.into(),
                        with.into(),
                    ]
                })
        });
        Table::new(["region", "species", "status", "identical_to"], rows)
    }

    /// `region records lost_records resolved confused lost`.
    pub fn summary(&self) -> Table {
        let rows = self.regions.iter().map(|result| {
            let [resolved, confused, lost] =
                ["resolved", "confused", "lost"].map(|it| result.count(it).into());
            let (region, records) = (
                result.region.to_string().into(),
                self.records - result.lost_records,
            );
            [
                region,
                records.into(),
                result.lost_records.into(),
                resolved,
                confused,
                lost,
            ]
        });
        Table::new(
            [
                "region",
                "records",
                "lost_records",
                "resolved",
                "confused",
                "lost",
            ],
            rows,
        )
    }
}

/// The regions that are always compared. The last is V4 again, and is there for its primers.
const STANDARD: [Region; 8] = [
    Region::Whole,
    Region::V1V2,
    Region::V1V3,
    Region::V3V4,
    Region::V4,
    Region::V4V5,
    Region::V6V8,
    Region::V4Emp,
];

/// For a species, each other with an identical sequence, and the two sequences.
type Confusions = FxHashMap<u32, FxHashMap<u32, [u32; 2]>>;

/// Those of the species of some sequences, in each of some regions of some surveys.
fn confusions(
    dataset: &Dataset,
    own: &[u32],
    regions: &[(&Survey, usize)],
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
        all.par_iter_mut()
            .zip(regions)
            .for_each(|(found, &(survey, region))| {
                for (target, sequence) in (0..).zip(&dataset.sequences) {
                    let Some(part) = survey.part(target, region) else {
                        continue;
                    };
                    for query in
                        index.find(&sequence.bases()[part], |at| survey.part(batch[at], region))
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
        let standard = Survey::of(&whole, if is_16s { &STANDARD } else { &STANDARD[..1] })?;
        let surveys = [standard, Survey::of(&whole, own.as_slice())?];
        let regions = surveys
            .iter()
            .flat_map(|it| (0..it.regions.len()).map(move |at| (&**it, at)));
        let regions = regions.filter(|(survey, at)| survey.regions[*at] != Region::V4Emp);

        let species = BTreeSet::from_iter(group.iter().filter_map(|it| it.label));
        let covering = |(survey, at): (&Survey, usize)| {
            Vec::from_iter(
                group
                    .iter()
                    .filter(|it| survey.part(it.sequence, at).is_some()),
            )
        };
        let having = |region: (&Survey, usize)| {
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

        let result = |(&(survey, at), found): (&(&Survey, usize), Confusions)| {
            let present = having((survey, at));
            let id = |sequence, label| {
                dataset
                    .members_of(sequence)
                    .iter()
                    .find(|it| it.label == Some(label))
                    .map(|it| it.id.clone())
            };
            let verdict = |label: &u32| match found.get(label) {
                _ if !present.contains(label) => Verdict::Lost,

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
            RegionResult {
                region: survey.regions[at].clone(),
                verdicts: species.iter().map(verdict).collect(),
                is_compared: species.iter().map(|it| compared.contains(it)).collect(),
                lost_records: (group.len() - covering((survey, at)).len()) as u32,
            }
        };
        Ok(Resolution {
            rank: dataset.rank,
            name,
            is_16s,
            labels: dataset.labels.clone(),
            records: group.len() as u32,
            regions: regions.iter().zip(found).map(result).collect(),
            species: Vec::from_iter(species.iter().copied()),
            left_out: left_out
                .iter()
                .map(|(survey, at)| survey.regions[*at].clone())
                .collect(),
            primers: surveys.iter().flat_map(|it| it.fits(&group)).collect(),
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
                "This data has only {} of its {}, which flatters every region",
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
