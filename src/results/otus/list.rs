//! The OTUs of one method at one threshold, described for a reader.

use std::cmp::Reverse;

use crate::{
    parallel::Parallel,
    reference::Explained,
    results::{
        names::{Estimator, SpeciesOtus},
        prelude::*,
    },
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

/// The two distinct sequences of an OTU that differ most. When clustering by probability, it is the two
/// that are least likely to be of one species.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LeastSimilar {
    pub sequences: [u32; 2],
    pub ids: [String; 2],
    /// None if a sparse distance matrix leaves it out, which puts it below the floor.
    pub identity: Option<Identity>,
    /// That they are one species, in a named run of data without species.
    pub explained: Option<Explained>,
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
    /// The deepest predicted name that all its sequences share, if they were compared with the reference.
    pub predicted: Option<String>,
    /// The ids of its parents, if it is a chimera and so no species.
    pub chimera_of: Option<[String; 2]>,
}

impl Otu {
    fn new(
        analysis: &Analysis,
        estimator: Option<&Estimator>,
        species: Option<&SpeciesOtus>,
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

        // The bits of a positive number are in the same order as the number.
        let certainty = |pair, identity: Option<Identity>| {
            Some(
                species
                    .and(estimator)?
                    .context_or(pair, identity?)
                    .probability()
                    .value
                    .to_bits(),
            )
        };
        let mut least = None;
        // A loose OTU has many pairs under the floor, which are aligned only now.
        for (at, &b) in sequences.iter().enumerate().skip(1) {
            let row = analysis.identities().row(b, &sequences[..at]).into_iter();
            let pairs = row.zip(sequences.iter().map(|&a| [a, b]));
            least = pairs
                .map(|(identity, pair)| (certainty(pair, identity), identity, pair))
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
            least_similar: least.map(|(_, identity, sequences)| LeastSimilar {
                sequences,
                ids: sequences.map(|sequence| dataset.representative(sequence).id.clone()),
                identity,
                explained: estimator.and_then(|estimator| estimator.explained(sequences, identity)),
            }),
            predicted: estimator.and_then(|estimator| estimator.shared_name(sequences)),
            chimera_of: (species.and_then(|species| species.chimeras[sequences[0] as usize])).map(
                |parents| parents.map(|parent| dataset.representative(parent as u32).id.clone()),
            ),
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
            let odds = least.and_then(|pair| Some(pair.explained.as_ref()?.probability));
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
                Cell::score(odds.map(|it| it.value)),
                otu.predicted.as_deref().into(),
                otu.chimera_of
                    .as_ref()
                    .map(|parents| parents.join("; "))
                    .into(),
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
            "taxon",
            "chimera_of",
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
        let (analysis, odds) = (pipeline.analysis()?, pipeline.wanted_estimator()?);
        let clustering = analysis.cluster(self.method, self.threshold, pipeline.progress)?;
        let species = (self.method == Method::Conspecific)
            .then(|| pipeline.species_otus())
            .transpose()?;
        let known = !analysis.dataset().labels.is_empty();
        Ok(Otus {
            method: self.method,
            threshold: self.threshold,
            known,
            is_predicted: !known && analysis.dataset().has_predicted_names(),
            otus: (clustering.groups().iter().enumerate()).try_par_map(|(number, sequences)| {
                Otu::new(
                    &analysis,
                    odds.as_ref(),
                    species.as_deref(),
                    number as u32,
                    sequences,
                    pipeline.progress,
                )
            })?,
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
                .wanted_estimator()?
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
