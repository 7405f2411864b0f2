//! Records that are far from the rest of their species, which are often mislabelled.

use rustc_hash::FxHashMap;

use crate::results::prelude::*;

/// A record is far from its species if it is close to under one in so many of the other records.
const SHARE: u64 = 4;

/// A record that is far from its species.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outlier {
    pub id: String,
    pub species: String,
    /// How many other records the species has, and how many of those are close to this one.
    pub others: u64,
    pub close: u64,
    /// The most similar record of its own species, and of any other, at or above the floor.
    pub own: Option<Relative>,
    pub foreign: Option<Relative>,
}

/// A record near an [`Outlier`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Relative {
    pub id: String,
    pub species: String,
    pub identity: Identity,
}

/// The outliers of a dataset.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outliers {
    /// What counts as close: 97%, or the floor if that is higher.
    pub threshold: Threshold,
    /// The likeliest to be mislabelled come first: those nearest to another species.
    pub records: Vec<Outlier>,
}

fn species(member: &Member) -> Option<&str> {
    member.taxonomy.truth(Rank::Species).ok()
}

impl Outlier {
    /// Whether it is closer to another species than to its own.
    pub fn is_suspect(&self) -> bool {
        let identity = |relative: &Option<Relative>| relative.as_ref().map(|it| it.identity);
        identity(&self.foreign) > identity(&self.own)
    }
}

impl Outliers {
    /// `id species others close own_identity nearest nearest_species nearest_identity`.
    pub fn table(&self) -> Table {
        let rows = self.records.iter().map(|record| {
            let foreign = record.foreign.as_ref();
            [
                record.id.as_str().into(),
                record.species.as_str().into(),
                record.others.into(),
                record.close.into(),
                record.own.as_ref().map(|it| it.identity).into(),
                foreign.map(|it| it.id.as_str()).into(),
                foreign.map(|it| it.species.as_str()).into(),
                foreign.map(|it| it.identity).into(),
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

/// List the records that are far from their species, which are often mislabelled
///
/// Columns: id species others close own_identity nearest nearest_species nearest_identity. A record
/// is listed if it is within 97% of under a quarter of the other records of its species.
/// Identities below the floor are NA.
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
            let partners = analysis
                .clusterer()
                .graph()
                .partners(member.sequence, identities.floor());
            (partners
                .iter()
                .map(|partner| partner.sequence())
                .chain([member.sequence])
                .rev())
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
                let is_close =
                    |other| identity(sequence, other).is_some_and(|it| it.is_close(threshold));
                let close = group
                    .iter()
                    .filter(|it| is_close(it.0))
                    .map(|it| it.1)
                    .sum::<u64>()
                    - 1;
                if SHARE * close >= others {
                    continue;
                }
                let members = dataset.members_of(sequence).iter();
                records.extend(
                    members
                        .filter(|it| species(it) == Some(name))
                        .map(|member| Outlier {
                            id: member.id.clone(),
                            species: name.to_owned(),
                            others,
                            close,
                            own: nearest(member, true),
                            foreign: nearest(member, false),
                        }),
                );
            }
        }
        records.arrange_by(|a, b| {
            let key = |it: &Outlier| {
                (
                    it.is_suspect(),
                    it.others > 1,
                    it.foreign.as_ref().map(|it| it.identity),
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
        terminal.note_unused("on outliers, which are of species", |name, _| {
            name == "rank"
        });
        let pipeline = terminal.load()?;
        pipeline
            .dataset()?
            .why_no_optimum()
            .inspect(|it| terminal.note(it));
        terminal.print(&self.answer(&pipeline)?.table())
    }
}
