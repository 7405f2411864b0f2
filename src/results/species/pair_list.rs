//! Lists the pairs of records for one species, or for one bin of identity.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use crate::{
    reference::Explained,
    results::{bins::Span, prelude::*},
};

/// At most this many records of a selection are paired with each other.
const MOST_RECORDS: usize = 40;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NamedPair {
    pub ids: [String; 2],
    pub names: [Option<String>; 2],
    /// `same genome`, `same species` or `different species`, at the data's rank, if that is known.
    pub relation: Option<String>,
    /// `None` if a sparse distance matrix lacks the pair.
    pub identity: Option<Identity>,
    /// Their distinct sequences.
    pub sequences: [u32; 2],
    /// The conspecific probability with its reason, if the run predicts names for unlabelled data.
    pub explained: Option<Explained>,
    /// The identity of the whole genes, if such a run cuts whole genes to a region.
    pub whole: Option<Identity>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PairList {
    pub pairs: Vec<NamedPair>,
    /// Whether there are more than these.
    pub is_partial: bool,
    /// Whether any names of the data are predicted.
    pub is_predicted: bool,
}

impl NamedPair {
    pub const COLUMNS: [&str; 6] = ["id1", "id2", "identity", "relation", "species1", "species2"];

    pub fn cells(&self) -> [Cell; 6] {
        let [id1, id2] = self.ids.each_ref().map(|id| id.as_str().into());
        let [name1, name2] = self.names.each_ref().map(|name| name.as_deref().into());
        let relation = self.relation.as_deref().into();
        [id1, id2, self.identity.into(), relation, name1, name2]
    }
}

impl PairList {
    fn new(mut pairs: Vec<NamedPair>, is_partial: bool, pipeline: &Pipeline) -> Result<Self> {
        if let Some(estimator) = pipeline.wanted_estimator()? {
            let genes = pipeline.whole_genes()?;
            for pair in &mut pairs {
                pair.explained = estimator.explained(pair.sequences, pair.identity);
                pair.whole = genes.as_ref().and_then(|genes| genes.identity(&pair.ids));
            }
        }
        Ok(Self {
            pairs,
            is_partial,
            is_predicted: pipeline.dataset()?.has_predicted_names(),
        })
    }

    pub fn table(&self) -> Table {
        Table::new(NamedPair::COLUMNS, self.pairs.iter().map(NamedPair::cells))
    }
}

/// The pairs of records in one bin of identity. Records with the same sequence and the same name are
/// represented by the first of them.
pub struct BinPairs<'a> {
    analysis: &'a Analysis,
    span: Span,
    /// For each sequence and each of its names, the first record and any second.
    kinds: Vec<Vec<(&'a Member, Option<&'a Member>)>>,
}

impl<'a> BinPairs<'a> {
    /// The pairs of the bin that contains `threshold`.
    pub fn new(analysis: &'a Analysis, threshold: Threshold) -> Result<Self> {
        analysis.clusterer().check(threshold)?;
        let (dataset, graph) = (analysis.dataset(), analysis.clusterer().graph());
        let mut spans = Span::all(graph.floor()).into_iter();
        let span = spans.find(|span| span.holds(threshold.tenths()));
        let kinds = |sequence: u32| {
            let mut members: Vec<&Member> = dataset.members_of(sequence).iter().collect();
            members.arrange_by_key(|member| member.taxonomy.lowest());
            members
                .chunk_by(|a, b| a.taxonomy.lowest() == b.taxonomy.lowest())
                .map(|run| (run[0], run.get(1).copied()))
                .collect()
        };
        Ok(Self {
            analysis,
            span: span.expect("the spans hold every threshold"),
            kinds: (0..graph.sequences()).map(kinds).collect(),
        })
    }

    /// Yields the pairs one at a time, because there can be millions.
    pub fn iter(&self) -> impl Iterator<Item = NamedPair> {
        let (graph, span) = (self.analysis.clusterer().graph(), self.span);
        let is_full = span.holds(Threshold::MAX.tenths());
        let pairs = (0..).zip(&self.kinds).flat_map(move |(sequence, own)| {
            let partners = graph
                .partners(sequence, graph.floor())
                .iter()
                .filter(move |partner| {
                    partner.sequence() > sequence && span.holds(partner.tenths())
                })
                .flat_map(move |partner| &self.kinds[partner.sequence() as usize]);
            own.iter()
                .enumerate()
                .flat_map(move |(at, &(a, duplicate))| {
                    let identical = duplicate
                        .into_iter()
                        .chain(own[at + 1..].iter().map(|kind| kind.0));
                    let others = partners.clone().map(|kind| kind.0);
                    identical
                        .filter(move |_| is_full)
                        .chain(others)
                        .map(move |b| [a, b])
                })
        });
        pairs.map(move |pair| self.analysis.named_pair(pair))
    }
}

impl Analysis {
    fn named_pair(&self, [a, b]: [&Member; 2]) -> NamedPair {
        let rank = self.dataset().rank;
        let relation = match a.label.zip(b.label) {
            _ if a.assembly.is_some() && a.assembly == b.assembly => Some("same genome".to_owned()),
            Some((x, y)) if x == y => Some(format!("same {rank}")),
            Some(_) => Some(format!("different {}", rank.plural())),
            None => None,
        };
        NamedPair {
            ids: [a, b].map(|member| member.id.clone()),
            names: [a, b].map(|member| member.taxonomy.lowest().map(str::to_owned)),
            relation,
            identity: self
                .stored_identity(a, b)
                .or_else(|| self.identities().get(a.sequence, b.sequence)),
            sequences: [a.sequence, b.sequence],
            explained: None,
            whole: None,
        }
    }

    /// For each species in `labels`, which must be sorted, the most similar pair of a member of `group` and a
    /// record of that species. If no such pair is stored, the first pair is used.
    fn closest_pairs<'a>(&'a self, group: &[&'a Member], labels: &[u32]) -> Vec<[&'a Member; 2]> {
        let wanted = |member: &'a Member| {
            let label = member
                .label
                .filter(|label| labels.binary_search(label).is_ok());
            label.zip(Some(member))
        };
        let mut closest = BTreeMap::new();
        for (label, b) in self.dataset().members.iter().filter_map(wanted) {
            closest.entry(label).or_insert((None, [group[0], b]));
        }
        for &a in group {
            let partners = self
                .clusterer()
                .graph()
                .partners(a.sequence, self.identities().floor());
            let sequences = partners
                .iter()
                .map(|partner| partner.sequence())
                .chain([a.sequence]);
            let records = sequences.flat_map(|sequence| self.dataset().members_of(sequence));
            for (label, b) in records.filter_map(wanted) {
                let identity = self.stored_identity(a, b);
                if identity > closest[&label].0 {
                    closest.insert(label, (identity, [a, b]));
                }
            }
        }
        closest.into_values().map(|(_, pair)| pair).collect()
    }

    /// The most similar record of another species, at or above the floor. If `member` has no known species,
    /// any record with a different sequence counts. The first record wins a tie.
    pub(crate) fn nearest_other_species(&self, member: &Member) -> Option<&Member> {
        let other_with = |sequence| {
            self.dataset()
                .members_of(sequence)
                .iter()
                .find(|other| match member.label {
                    Some(own) => other.label.is_some_and(|label| label != own),
                    None => other.sequence != member.sequence,
                })
        };
        let partners = self
            .clusterer()
            .graph()
            .partners(member.sequence, self.identities().floor());
        // Partners are sorted only by tenths of a percent, so compare the exact identities within each tenth.
        other_with(member.sequence).or_else(|| {
            partners
                .chunk_by(|a, b| a.tenths() == b.tenths())
                .find_map(|level| {
                    let others = level
                        .iter()
                        .filter_map(|partner| other_with(partner.sequence()));
                    others.min_by_key(|other| Reverse(self.stored_identity(member, other)))
                })
        })
    }
}

/// Lists the pairs of a [selected group](crate::prepare::Dataset::select_group), aligning any that are not
/// stored.
///
/// The pairs with other species come first, most similar first. There is one pair for each species that is
/// nearest to a member of the group, or shares an OTU with the group. The pairs within the group follow, least
/// similar first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PairsOf {
    pub selection: String,
    /// The labels of the species that [share its OTUs](crate::results::Fates::lumped_with), sorted.
    pub lumped_with: Vec<u32>,
}

impl Query for PairsOf {
    type Answer = PairList;

    fn answer(&self, pipeline: &Pipeline) -> Result<PairList> {
        let dataset = pipeline.dataset()?;
        let group = dataset.select_group(&self.selection)?;
        let analysis = pipeline.analysis()?;
        let runs = || group.chunk_by(|a, b| a.sequence == b.sequence);
        let mut firsts: Vec<&Member> = runs().map(|run| run[0]).collect();

        let inside: BTreeSet<_> = group.iter().filter_map(|member| member.label).collect();
        let others = firsts.iter().filter_map(|&member| {
            let nearest = analysis.nearest_other_species(member)?;
            let is_inside = nearest
                .label
                .map_or(member.name() == nearest.name(), |label| {
                    inside.contains(&label)
                });
            (!is_inside).then(|| analysis.named_pair([member, nearest]))
        });
        let mut pairs: Vec<_> = others.collect();
        let definition = pipeline.settings.identity;
        for [a, b] in analysis.closest_pairs(&firsts, &self.lumped_with) {
            pairs.push(NamedPair {
                identity: analysis.identities_with(a, &[b], definition)[0],
                ..analysis.named_pair([a, b])
            });
        }
        pairs.arrange_by_key(|pair| Reverse(pair.identity));
        let mut seen = BTreeSet::new();
        pairs.retain(|pair| seen.insert(pair.names[1].clone()));

        // Take the most common sequence, then the sequences least similar to it, and only then any duplicates.
        firsts[1..].arrange_by_key(|member| {
            analysis
                .identities()
                .get(group[0].sequence, member.sequence)
        });
        let again = runs().flat_map(|run| &run[1..]).copied();
        let members: Vec<&Member> = firsts.into_iter().chain(again).take(MOST_RECORDS).collect();

        let mut inside = Vec::new();
        for (at, &a) in members.iter().enumerate() {
            let others = &members[at + 1..];
            let identities = analysis.identities_with(a, others, definition);
            for (b, identity) in others.iter().zip(identities) {
                let pair = analysis.named_pair([a, b]);
                inside.push(NamedPair { identity, ..pair });
            }
        }
        inside.arrange_by_key(|pair| pair.identity);
        pairs.extend(inside);
        let is_partial = group.len() > members.len();
        PairList::new(pairs, is_partial, pipeline)
    }
}

/// At most `most` of the [`BinPairs`] of a threshold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PairsAt {
    pub threshold: Threshold,
    pub most: usize,
}

impl Query for PairsAt {
    type Answer = PairList;

    fn answer(&self, pipeline: &Pipeline) -> Result<PairList> {
        let analysis = pipeline.analysis()?;
        let bin = BinPairs::new(&analysis, self.threshold)?;
        let mut pairs = bin.iter();
        let first = pairs.by_ref().take(self.most).collect();
        PairList::new(first, pairs.next().is_some(), pipeline)
    }
}
