//! Which species each region of the gene tells apart, and which records its primers fit.

#[cfg(feature = "cli")]
mod command;
mod compare;
mod figure;
mod scan;

#[cfg(feature = "cli")]
pub use command::*;
pub use compare::*;
pub use figure::*;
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
