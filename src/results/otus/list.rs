//! The OTUs of one method at one threshold, described for a reader.

use std::cmp::Reverse;

use rayon::prelude::*;

use crate::{
    reference::Odds,
    results::{Estimator, prelude::*},
};

/// A record in an OTU.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OtuMember {
    pub id: String,
    /// The canonical index of its distinct sequence.
    pub sequence: u32,
    pub size: u64,
    /// Its index in [`Otu::taxa`], if it has a name.
    pub taxon: Option<u32>,
}

/// The two distinct sequences of an OTU that differ most; of equals, the first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LeastSimilar {
    pub sequences: [u32; 2],
    pub ids: [String; 2],
    /// None if a sparse distance matrix leaves it out, which puts it below the floor.
    pub identity: Option<Identity>,
    /// That they are one species, in a named run of data without species.
    pub odds: Option<Odds>,
}

/// One OTU.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Otu {
    /// From 0, by first sequence in canonical order.
    pub number: u32,
    /// The sum of its members' sizes.
    pub size: u64,
    /// The number of distinct sequences.
    pub sequences: u32,
    /// In canonical order. The first represents the OTU.
    pub members: Vec<OtuMember>,
    /// Each known species, or predicted name, with its number of records; the commonest first.
    pub taxa: Vec<(String, u32)>,
    /// None if it has one distinct sequence.
    pub least_similar: Option<LeastSimilar>,
}

impl Otu {
    fn new(
        analysis: &Analysis,
        odds: Option<&Estimator>,
        number: u32,
        sequences: &[u32],
        progress: &dyn Progress,
    ) -> Result<Self> {
        let dataset = analysis.dataset();
        let members = || (sequences.iter()).flat_map(|&sequence| dataset.members_of(sequence));
        let taxon = |member| taxon(analysis, member);
        let mut names: Vec<&str> = members().filter_map(taxon).collect();
        names.arrange();
        let mut taxa: Vec<_> = names.chunk_by(|x, y| x == y).collect();
        taxa.arrange_by_key(|same| (Reverse(same.len()), same[0]));
        let mut places: Vec<_> = (taxa.iter().map(|same| same[0]).zip(0..)).collect();
        places.arrange();
        let place = |name| places[places.partition_point(|place| place.0 < name)].1;

        let mut least = None;
        // A loose OTU has many pairs under the floor, which are aligned only now.
        for (at, &b) in sequences.iter().enumerate().skip(1) {
            let row = analysis.identities().row(b, &sequences[..at]).into_iter();
            least = row
                .zip(sequences.iter().map(|&a| [a, b]))
                .chain(least)
                .min();
            progress.advance(0)?;
        }
        Ok(Self {
            number,
            size: members().map(|member| member.size).sum(),
            sequences: sequences.len() as u32,
            members: (members().map(|member| OtuMember {
                id: member.id.clone(),
                sequence: member.sequence,
                size: member.size,
                taxon: taxon(member).map(place),
            }))
            .collect(),
            taxa: (taxa
                .iter()
                .map(|same| (same[0].to_owned(), same.len() as u32)))
            .collect(),
            least_similar: least.map(|(identity, sequences)| LeastSimilar {
                sequences,
                ids: sequences.map(|sequence| dataset.representative(sequence).id.clone()),
                identity,
                odds: odds.and_then(|it| it.odds(sequences, identity)),
            }),
        })
    }

    /// `Otu1` for the first.
    pub fn name(&self) -> String {
        Clustering::name(self.number)
    }
}

/// A record's known label or, where the data has none, the lowest name that it was given.
fn taxon<'a>(analysis: &'a Analysis, member: &'a Member) -> Option<&'a str> {
    match &analysis.dataset().labels[..] {
        [] => member.taxonomy.lowest(),
        labels => Some(&labels[member.label? as usize]),
    }
}

/// Every OTU of a clustering.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Otus {
    pub method: Method,
    pub threshold: Threshold,
    /// Whether the names in [`Otu::taxa`] are known species rather than mere names.
    pub known: bool,
    /// Whether those mere names are predicted.
    pub is_predicted: bool,
    pub otus: Vec<Otu>,
}

impl Otus {
    /// A row an OTU. `probability` and its range are those of its least similar pair.
    pub fn summary(&self) -> Table {
        let rows = self.otus.iter().map(|otu| {
            let least = otu.least_similar.as_ref();
            let taxa: Vec<_> = otu.taxa.iter().map(|taxon| taxon.0.as_str()).collect();
            let odds = least.and_then(|it| it.odds.as_ref());
            [
                otu.name().into(),
                otu.members[0].id.as_str().into(),
                otu.size.into(),
                otu.members.len().into(),
                otu.sequences.into(),
                (!taxa.is_empty()).then(|| taxa.join("; ")).into(),
                least.map(|least| least.ids[0].as_str()).into(),
                least.map(|least| least.ids[1].as_str()).into(),
                least.and_then(|least| least.identity).into(),
                Cell::score(odds.map(|it| it.range[0])),
                Cell::score(odds.map(|it| it.range[1])),
                Cell::score(odds.map(|it| it.probability)),
            ]
        });
        let columns = [
            "otu",
            "representative",
            "size",
            "records",
            "sequences",
            if self.known { "species" } else { "names" },
            "id1",
            "id2",
            "least_identity",
            "reference_low",
            "reference_high",
            "probability",
        ];
        Table::new(columns, rows)
    }
}

/// The OTUs of one method at one threshold, with their members.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OtusAt {
    pub method: Method,
    pub threshold: Threshold,
}

impl Query for OtusAt {
    type Answer = Otus;

    fn answer(&self, pipeline: &Pipeline) -> Result<Otus> {
        let (analysis, odds) = (pipeline.analysis()?, pipeline.odds()?);
        let clustering = analysis.cluster(self.method, self.threshold, pipeline.progress)?;
        let known = !analysis.dataset().labels.is_empty();
        Ok(Otus {
            method: self.method,
            threshold: self.threshold,
            known,
            is_predicted: !known && analysis.dataset().has_predicted_names(),
            otus: (clustering.groups().par_iter().enumerate())
                .map(|(number, sequences)| {
                    Otu::new(
                        &analysis,
                        odds.as_ref(),
                        number as u32,
                        sequences,
                        pipeline.progress,
                    )
                })
                .collect::<Result<_>>()?,
        })
    }
}

/// Assign each record to an OTU
///
/// Columns: id otu
#[cfg(feature = "cli")]
#[derive(clap::Args)]
pub struct ClusterCommand {
    /// Print a row an OTU instead: its size, its species and its least similar pair
    #[arg(long)]
    summary: bool,
    #[command(flatten)]
    cut: Cut,
}

#[cfg(feature = "cli")]
impl Command for ClusterCommand {
    const EXAMPLES: &[&str] = &[
        "otulab cluster --example twelve --threshold 99",
        "otulab cluster asvs.fasta --method oc --threshold 97 --summary",
    ];
    const LAST_STEP: Option<Step> = Some(Step::Naming);

    fn run(self, terminal: &mut Terminal) -> io::Result<()> {
        let Cut { method, threshold } = self.cut;
        let pipeline = terminal.load_at(threshold)?.named(self.summary);
        if self.summary {
            pipeline
                .odds()?
                .inspect(|it| terminal.tell_sampling(it.sampling));
            return terminal.print(&OtusAt { method, threshold }.answer(&pipeline)?.summary());
        }
        let (dataset, groups) = (
            pipeline.dataset()?,
            pipeline.cluster(method, threshold)?.groups(),
        );
        let rows = groups.iter().zip(0..).flat_map(|(sequences, otu)| {
            let members = sequences.iter().flat_map(|&it| dataset.members_of(it));
            members.map(move |it| [it.id.as_str().into(), Clustering::name(otu).into()])
        });
        terminal.print(&Table::new(["id", "otu"], rows))
    }
}
