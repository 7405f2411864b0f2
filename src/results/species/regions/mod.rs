//! Finds which species each region of the gene tells apart, and which records its primers fit.
//!
//! `scan.rs` locates the regions and primer sites in every sequence. Start with `compare.rs`, which looks for
//! identical regions. This file has the result types and the headline.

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
    plot::{prose::italic, words},
    results::prelude::*,
    settings::Region,
};

/// What one region does for one species.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    /// In this region, no sequence of the species is identical to a sequence of another species, from any
    /// genus.
    Resolved,
    /// The species has the same sequence as the species `with`, which are indices into [`Resolution::labels`].
    /// `ids` is an example pair for the first of those species.
    Confused { with: Vec<u32>, ids: [String; 2] },
    /// The species' whole gene is identical to another species' gene, but one of the two records lacks the
    /// region.
    Unknown,
    /// None of its records covers the region.
    Lost,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RegionResult {
    pub region: Region,
    /// A verdict for each of [`Resolution::species`].
    pub verdicts: Vec<Verdict>,
    /// For each species, whether it has every region. Only those species are counted.
    is_compared: Vec<bool>,
    /// The group's records that do not cover the region.
    pub lost_records: u32,
    /// The name of a primer of the region that misses over a quarter of the group's records, if one does.
    pub failing_primer: Option<String>,
}

impl RegionResult {
    /// Each species' status, as it is written in tables.
    pub fn statuses(&self) -> impl Iterator<Item = &'static str> {
        self.verdicts
            .iter()
            .zip(&self.is_compared)
            .map(|outcome| match outcome {
                (Verdict::Lost, _) => "lost",
                (_, false) => "not compared",
                (Verdict::Resolved, _) => "resolved",
                (Verdict::Unknown, _) => "unknown",
                (Verdict::Confused { .. }, _) => "confused",
            })
    }

    pub fn count(&self, status: &str) -> u32 {
        self.statuses().filter(|other| *other == status).count() as u32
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
    /// The species of the group, as indices into `labels`.
    pub species: Vec<u32>,
    /// The group's labelled records.
    pub records: u32,
    /// The first entry is for the whole sequences.
    pub regions: Vec<RegionResult>,
    /// The regions that too few of the species have.
    pub excluded: Vec<Region>,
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
        labels
            .iter()
            .map(|&label| self.labels[label as usize].as_str())
    }

    /// The headline, in [prose](crate::plot::prose).
    pub fn finding(&self) -> String {
        let resolved = |result: &RegionResult| words::count(result.count("resolved").into());
        let group = self
            .name
            .as_ref()
            .map_or("this data".to_owned(), |name| italic(name));
        let mut text = format!(
            "At full length, the sequences tell apart **{} of the {}** of {group} that could be compared.",
            resolved(&self.regions[0]),
            words::ranked(self.compared(), self.rank)
        );
        let (short, own): (Vec<_>, Vec<_>) = self.regions[1..]
            .iter()
            .partition(|result| STANDARD.contains(&result.region));
        let primers_fit = |result: &&&RegionResult| result.failing_primer.is_none();
        let usable = || short.iter().filter(primers_fit);
        let most = usable().map(|result| result.count("resolved")).max();
        let best = Vec::from_iter(usable().filter(|result| Some(result.count("resolved")) == most));
        let titles = Vec::from_iter(best.iter().map(|result| result.region.title()));
        let titles = words::joined(&titles);
        if let Some(first) = best.first() {
            let [are, tell] = match best.len() {
                1 => ["is", "tells"],
                _ => ["are", "each tell"],
            };
            text += &format!(
                " Among the short regions whose primers match well, the best {are} **{titles}**, which {tell} apart {}.",
                resolved(first)
            );
        }
        for result in short
            .iter()
            .filter(|result| Some(result.count("resolved")) > most)
        {
            let primer = result.failing_primer.as_deref().unwrap_or_default();
            text += &format!(
                " {} would tell apart {}, but its primer {primer} misses many of the sequences.",
                result.region.title(),
                resolved(result)
            );
        }
        for result in own {
            let caveat = match result.failing_primer {
                Some(_) => ", but a primer misses many of the sequences",
                None => "",
            };
            text += &format!(" Your region tells apart **{}**{caveat}.", resolved(result));
        }
        text
    }

    /// The caveats that go with the headline, in full sentences.
    pub fn notes(&self) -> Vec<String> {
        let taxa = self.rank.plural();
        let lacking = self.species.len() as u32 - self.compared();
        let excluded = Vec::from_iter(self.excluded.iter().map(Region::title)).join(", ");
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
        let mut notes = Vec::new();
        if lacking > 0 {
            let lacking = words::ranked(lacking, self.rank);
            notes.push(format!(
                "The comparison excludes {lacking} whose sequences do not cover every region."
            ));
        }
        if !excluded.is_empty() {
            notes.push(format!(
                "The comparison excludes {excluded}, which at least half of the {taxa} lack."
            ));
        }
        if !failing.is_empty() {
            let failing = failing.join(", ");
            notes.push(format!(
                "These primers miss many of the sequences that cover their site: {failing}."
            ));
        }
        notes
    }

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

    pub fn summary(&self) -> Table {
        let rows = self.regions.iter().map(|result| {
            let [resolved, confused, lost, unknown] = ["resolved", "confused", "lost", "unknown"]
                .map(|status| result.count(status).into());
            let region = result.region.to_string().into();
            let records = self.records - result.lost_records;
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

/// The regions that are always compared. The last one is V4 again, and is included only to check its different
/// primers.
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
