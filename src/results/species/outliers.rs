//! Finds the records that are far from the rest of their species. Such records are often mislabelled.

use rustc_hash::FxHashMap;

use crate::results::prelude::*;

/// A record is an outlier if it is close to fewer than one in this many of the other records of its species.
const ONE_IN: u64 = 4;

/// A record that is far from its species.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outlier {
    pub id: String,
    pub species: String,
    /// How many other records the species has, and how many of those are close to this one.
    pub others: u64,
    pub close: u64,
    /// The most similar record of the same species, if one is at or above the floor.
    pub own: Option<Relative>,
    /// The most similar record of any other species, if one is at or above the floor.
    pub foreign: Option<Relative>,
}

/// A record near an [`Outlier`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Relative {
    pub id: String,
    pub species: String,
    pub identity: Identity,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outliers {
    /// What counts as close: 97%, or the floor if that is higher.
    pub threshold: Threshold,
    /// The records that are most likely to be mislabelled come first. Those are the ones nearest to another
    /// species.
    pub records: Vec<Outlier>,
}

fn species(member: &Member) -> Option<&str> {
    member.taxonomy.truth(Rank::Species).ok()
}

impl Outlier {
    /// Whether it is closer to another species than to its own.
    pub fn is_suspect(&self) -> bool {
        let identity =
            |relative: &Option<Relative>| relative.as_ref().map(|relative| relative.identity);
        identity(&self.foreign) > identity(&self.own)
    }
}

impl Outliers {
    pub fn table(&self) -> Table {
        let rows = self.records.iter().map(|record| {
            let foreign = record.foreign.as_ref();
            [
                record.id.as_str().into(),
                record.species.as_str().into(),
                record.others.into(),
                record.close.into(),
                record.own.as_ref().map(|own| own.identity).into(),
                foreign.map(|other| other.id.as_str()).into(),
                foreign.map(|other| other.species.as_str()).into(),
                foreign.map(|other| other.identity).into(),
            ]
        });
        let columns = [
            "id",
            "species",
            "others",
            "close",
            "own_identity",
            "nearest",
            "nearest_species",
            "nearest_identity",
        ];
        Table::new(columns, rows)
    }
}

/// List the sequences that are far from their species, and so may be mislabelled
///
/// Columns: id species others close own_identity nearest nearest_species nearest_identity.
///
/// A sequence is listed if fewer than a quarter of the other sequences of its species are at least 97%
/// identical to it. `others` counts those other sequences, and `close` counts the ones that reach 97%.
/// Identities below the minimum identity (--floor) are NA.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct FindOutliers;

impl Query for FindOutliers {
    type Answer = Outliers;

    fn answer(&self, pipeline: &Pipeline) -> Result<Outliers> {
        let analysis = pipeline.analysis()?;
        let (dataset, identities) = (analysis.dataset(), analysis.identities());
        let threshold = identities.floor().max(Threshold::CONVENTIONAL);
        // For each species, its distinct sequences and how many records have each.
        let mut groups: FxHashMap<&str, Vec<(u32, u64)>> = FxHashMap::default();
        for member in &dataset.members {
            if let Some(group) = species(member).map(|name| groups.entry(name).or_default()) {
                match group.last_mut() {
                    Some((sequence, count)) if *sequence == member.sequence => *count += 1,
                    _ => group.push((member.sequence, 1)),
                }
            }
        }
        let identity = |a, b| {
            if a == b {
                Some(Identity::FULL)
            } else {
                identities.stored(a, b)
            }
        };
        let nearest = |member: &Member, is_own: bool| {
            let graph = analysis.clusterer().graph();
            let partners = graph.partners(member.sequence, identities.floor());
            let sequences = partners.iter().map(|partner| partner.sequence());
            sequences
                .chain([member.sequence])
                .rev()
                .filter_map(|sequence| {
                    let identity = identity(member.sequence, sequence)?;
                    let fits = |other: &&Member| {
                        other.id != member.id
                            && species(other).is_some()
                            && (species(other) == species(member)) == is_own
                    };
                    let other = dataset.members_of(sequence).iter().find(fits)?;
                    Some((identity, other))
                })
                .max_by_key(|(identity, _)| *identity)
                .map(|(identity, other)| Relative {
                    id: other.id.clone(),
                    species: species(other).unwrap_or_default().to_owned(),
                    identity,
                })
        };

        let mut records = Vec::new();
        for (name, group) in groups {
            let others = group.iter().map(|(_, count)| count).sum::<u64>() - 1;
            for &(sequence, _) in &group {
                let is_close = |other| {
                    identity(sequence, other).is_some_and(|value| value.is_close(threshold))
                };
                let close = group.iter().filter(|(other, _)| is_close(*other));
                let close = close.map(|(_, count)| count).sum::<u64>() - 1;
                if ONE_IN * close >= others {
                    continue;
                }
                let members = dataset.members_of(sequence).iter();
                records.extend(members.filter(|member| species(member) == Some(name)).map(
                    |member| Outlier {
                        id: member.id.clone(),
                        species: name.to_owned(),
                        others,
                        close,
                        own: nearest(member, true),
                        foreign: nearest(member, false),
                    },
                ));
            }
        }
        records.arrange_by(|a, b| {
            let key = |outlier: &Outlier| {
                (
                    outlier.is_suspect(),
                    outlier.others > 1,
                    outlier.foreign.as_ref().map(|other| other.identity),
                )
            };
            key(b).cmp(&key(a)).then_with(|| a.id.cmp(&b.id))
        });
        Ok(Outliers { threshold, records })
    }
}

#[cfg(feature = "cli")]
impl Command for FindOutliers {
    const EXAMPLES: &[&str] = &[
        "otulab outliers --example genomes",
        "otulab outliers isolates.fasta species.csv --floor 90",
    ];

    fn run(self, terminal: &mut Terminal) -> io::Result<()> {
        terminal.note_unused(
            "on outliers, which are always judged by species",
            |name, _| name == "rank",
        );
        let pipeline = terminal.load()?;
        if let Some(reason) = pipeline.dataset()?.why_no_optimum() {
            terminal.note(reason);
        }
        terminal.print(&self.answer(&pipeline)?.table())
    }
}
