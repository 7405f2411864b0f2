//! Which species each region of the gene tells apart, and which records its primers fit.

#[cfg(feature = "cli")]
mod command;
mod compare;
mod figure;
mod scan;

#[cfg(feature = "cli")]
pub use command::RegionsCommand;
pub use compare::{CompareRegions, CountNamed};
pub use figure::resolution;
pub use scan::{Mismatch, PrimerFit};

use crate::{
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
    /// Its whole gene is identical to another species', but one of those two records lacks the region.
    Unknown,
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
    /// The name of a primer of the region that misses over a quarter of the group's records, if one does.
    pub failing_primer: Option<String>,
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
                (Verdict::Unknown, _) => "unknown",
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
        let told = |result: &RegionResult| words::count(result.count("resolved").into());
        let group = (self.name.as_ref()).map_or("this data".to_owned(), |name| {
            format!("*{}*", literal(name))
        });
        let mut text = format!(
            "The whole sequences tell apart **{} of {}** of {group}.",
            told(&self.regions[0]),
            words::ranked(self.compared(), self.rank)
        );
        let (short, own): (Vec<_>, Vec<_>) = self.regions[1..]
            .iter()
            .partition(|result| STANDARD.contains(&result.region));
        let usable = || {
            short
                .iter()
                .filter(|result| result.failing_primer.is_none())
        };
        let most = usable().map(|result| result.count("resolved")).max();
        let best = Vec::from_iter(usable().filter(|result| Some(result.count("resolved")) == most));
        let titles = Vec::from_iter(best.iter().map(|result| result.region.title())).join(", ");
        text += &match best[..] {
            [] => String::new(),
            [only] => format!(
                " The best short region whose primers fit is **{titles}**, which tells apart {}.",
                told(only)
            ),
            [first, ..] => format!(
                " The best short regions whose primers fit are **{titles}**, which each tell apart {}.",
                told(first)
            ),
        };
        for result in short
            .iter()
            .filter(|result| Some(result.count("resolved")) > most)
        {
            let primer = result.failing_primer.as_deref().unwrap_or_default();
            text += &format!(
                " {} would tell apart {}, but its primer {primer} misses many of them.",
                result.region.title(),
                told(result)
            );
        }
        for result in own {
            let caveat = result
                .failing_primer
                .as_ref()
                .map_or("", |_| ", but a primer misses many of them");
            text += &format!(" Your region tells apart **{}**{caveat}.", told(result));
        }
        text
    }

    /// What qualifies that, in whole sentences.
    pub fn notes(&self) -> Vec<String> {
        let taxa = self.rank.plural();
        let lacking = self.species.len() as u32 - self.compared();
        let left_out = Vec::from_iter(self.left_out.iter().map(Region::title)).join(", ");
        let failing = self.primers.iter().filter(|primer| primer.fails());
        let failing = Vec::from_iter(failing.map(|primer| {
            let judged = primer.fits() + primer.misses();
            format!(
                "{} ({} of {})",
                primer.name,
                words::count(primer.misses().into()),
                words::count(judged.into())
            )
        }));
        let missing = (!failing.is_empty()).then(|| {
            format!(
                "These primers miss many of the records that have their site: {}.",
                failing.join(", ")
            )
        });
        [
            (lacking > 0).then(|| {
                format!(
                    "The comparison leaves out {}, because their records do not cover every region.",
                    words::ranked(lacking, self.rank)
                )
            }),
            (!left_out.is_empty()).then(|| {
                format!(
                    "Half or more of the {taxa} have no record that covers {left_out}, so the comparison leaves that out."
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

    /// `region records lost_records resolved confused lost unknown`.
    pub fn summary(&self) -> Table {
        let rows = self.regions.iter().map(|result| {
            let [resolved, confused, lost, unknown] =
                ["resolved", "confused", "lost", "unknown"].map(|it| result.count(it).into());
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
                unknown,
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
                "unknown",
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
