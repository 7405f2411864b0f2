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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OtuMember {
    pub id: String,
    /// The canonical index of its distinct sequence.
    pub sequence: u32,
    pub size: u64,
    /// Its index in [`Otu::taxa`], if it has a name.
    pub taxon: Option<u32>,
}

/// The two distinct sequences of an OTU that differ most. For species-level OTUs, they are the two with the
/// lowest conspecific probability.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LeastSimilar {
    pub sequences: [u32; 2],
    pub ids: [String; 2],
    /// `None` if a sparse distance matrix lacks the pair, which means that it is below the floor.
    pub identity: Option<Identity>,
    /// The conspecific probability with its reason, if the run predicts names for unlabelled data.
    pub explained: Option<Explained>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Otu {
    /// OTUs are numbered from 0, in the canonical order of their first sequences.
    pub number: u32,
    /// The sum of its members' sizes.
    pub size: u64,
    /// The number of distinct sequences.
    pub sequences: u32,
    /// In canonical order. The first represents the OTU.
    pub members: Vec<OtuMember>,
    /// Each known species or predicted name with its number of records, the most common first.
    pub taxa: Vec<(String, u32)>,
    /// `None` if the OTU has only one distinct sequence.
    pub least_similar: Option<LeastSimilar>,
    /// The deepest predicted name that all its sequences share, if they were compared with the reference.
    pub predicted: Option<String>,
    /// The ids of its two parents, if the OTU is a chimera.
    pub chimera_of: Option<[String; 2]>,
}

impl Otu {
    fn new<'a>(
        analysis: &'a Analysis,
        estimator: Option<&Estimator>,
        species: Option<&SpeciesOtus>,
        number: u32,
        sequences: &[u32],
        progress: &dyn Progress,
    ) -> Result<Self> {
        let dataset = analysis.dataset();
        let members = || sequences.iter().flat_map(|&at| dataset.members_of(at));
        let taxon = |member| taxon(analysis, member);
        let mut names: Vec<&str> = members().filter_map(taxon).collect();
        names.arrange();
        let mut taxa: Vec<_> = names.chunk_by(|x, y| x == y).collect();
        taxa.arrange_by_key(|same| (Reverse(same.len()), same[0]));
        let mut places: Vec<_> = taxa.iter().map(|same| same[0]).zip(0..).collect();
        places.arrange();
        let place = |name| places[places.partition_point(|place| place.0 < name)].1;

        // The bits of a positive number are in the same order as the number.
        let probability_bits = |pair, identity: Option<Identity>| {
            let context = species.and(estimator)?.context_or(pair, identity?);
            Some(context.probability().value.to_bits())
        };
        let mut least = None;
        // A wide OTU has many pairs below the floor. They are not stored, so `row` aligns them now.
        for (at, &b) in sequences.iter().enumerate().skip(1) {
            let row = analysis.identities().row(b, &sequences[..at]).into_iter();
            let pairs = row.zip(sequences.iter().map(|&a| [a, b]));
            least = pairs
                .map(|(identity, pair)| (probability_bits(pair, identity), identity, pair))
                .chain(least)
                .min();
            progress.advance(0)?;
        }
        let id = |sequence| dataset.representative(sequence).id.clone();
        let parents = species.and_then(|species| species.chimeras[sequences[0] as usize]);
        let member = |member: &'a Member| OtuMember {
            id: member.id.clone(),
            sequence: member.sequence,
            size: member.size,
            taxon: taxon(member).map(place),
        };
        Ok(Self {
            number,
            size: members().map(|member| member.size).sum(),
            sequences: sequences.len() as u32,
            members: members().map(member).collect(),
            taxa: taxa
                .iter()
                .map(|same| (same[0].to_owned(), same.len() as u32))
                .collect(),
            least_similar: least.map(|(_, identity, sequences)| LeastSimilar {
                sequences,
                ids: sequences.map(id),
                identity,
                explained: estimator.and_then(|estimator| estimator.explained(sequences, identity)),
            }),
            predicted: estimator.and_then(|estimator| estimator.shared_name(sequences)),
            chimera_of: parents.map(|both| both.map(|parent| id(parent as u32))),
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Otus {
    pub method: Method,
    pub threshold: Threshold,
    /// Whether the names in [`Otu::taxa`] are known species, which OTUs can be scored against.
    pub known: bool,
    /// Whether those names are predicted.
    pub is_predicted: bool,
    pub otus: Vec<Otu>,
}

impl Otus {
    /// A row for each OTU. `probability` and its range belong to the OTU's least similar pair.
    pub fn summary(&self) -> Table {
        let rows = self.otus.iter().map(|otu| {
            let least = otu.least_similar.as_ref();
            let taxa: Vec<_> = otu.taxa.iter().map(|taxon| taxon.0.as_str()).collect();
            let estimate = least.and_then(|pair| Some(pair.explained.as_ref()?.probability));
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
                Cell::score(estimate.map(|probability| probability.range[0])),
                Cell::score(estimate.map(|probability| probability.range[1])),
                Cell::score(estimate.map(|probability| probability.value)),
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
        let (analysis, estimator) = (pipeline.analysis()?, pipeline.wanted_estimator()?);
        let clustering = analysis.cluster(self.method, self.threshold, pipeline.progress)?;
        let species = (self.method == Method::Conspecific)
            .then(|| pipeline.species_otus())
            .transpose()?;
        let known = !analysis.dataset().labels.is_empty();
        let groups = clustering.groups();
        let otus = groups
            .iter()
            .enumerate()
            .try_par_map(|(number, sequences)| {
                let (estimator, species) = (estimator.as_ref(), species.as_deref());
                Otu::new(
                    &analysis,
                    estimator,
                    species,
                    number as u32,
                    sequences,
                    pipeline.progress,
                )
            })?;
        Ok(Otus {
            method: self.method,
            threshold: self.threshold,
            known,
            is_predicted: !known && analysis.dataset().has_predicted_names(),
            otus,
        })
    }
}

/// Assign each record to an OTU
///
/// Columns: id otu
#[cfg(feature = "cli")]
#[derive(clap::Args)]
pub struct ClusterCommand {
    /// Instead, print one row per OTU, with its size, its species and its least similar pair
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
                .inspect(|estimator| terminal.tell_sampling(estimator.sampling));
            return terminal.print(&OtusAt { method, threshold }.answer(&pipeline)?.summary());
        }
        let dataset = pipeline.dataset()?;
        let groups = pipeline.cluster(method, threshold)?.groups();
        let rows = groups.iter().zip(0..).flat_map(|(sequences, otu)| {
            let members = sequences
                .iter()
                .flat_map(|&sequence| dataset.members_of(sequence));
            members.map(move |member| [member.id.as_str().into(), Clustering::name(otu).into()])
        });
        terminal.print(&Table::new(["id", "otu"], rows))
    }
}
