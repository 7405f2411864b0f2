//! Some of the adverse triplets, to look at. There can be billions.

use std::collections::{BTreeMap, BTreeSet};

use crate::results::{otus::subset::Leaf, otus::triplets::Chains, prelude::*};

/// An adverse triplet.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Triplet {
    /// The middle one is close to both others.
    pub leaves: [Leaf; 3],
    /// Of the first with the second, and the second with the third.
    pub close: [Identity; 2],
    /// Of the first with the third, unless a sparse distance matrix leaves it out.
    pub distant: Option<Identity>,
}

/// Adverse triplets, the most adverse first. Those of the same three species take turns with others.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TripletSample {
    pub threshold: Threshold,
    pub triplets: Vec<Triplet>,
    /// Whether there are no others.
    pub complete: bool,
}

impl TripletSample {
    /// `a b c identity_ab identity_bc identity_ac`.
    pub fn table(&self) -> Table {
        let rows = self.triplets.iter().map(|triplet| {
            let [a, b, c] = triplet
                .leaves
                .each_ref()
                .map(|leaf| leaf.id.as_str().into());
            let [ab, bc] = triplet.close.map(Into::into);
            [a, b, c, ab, bc, triplet.distant.into()]
        });
        Table::new(
            ["a", "b", "c", "identity_ab", "identity_bc", "identity_ac"],
            rows,
        )
    }
}

impl Analysis {
    /// The sequences that are in an adverse triplet.
    pub(crate) fn adverse_sequences(&self, threshold: Threshold) -> Result<Vec<u32>> {
        let otus = self.cluster(Method::Nearest, threshold, &Unwatched)?;
        let chains = Chains {
            otus: &otus,
            graph: self.clusterer().graph(),
            threshold,
        };
        Ok(chains.adverse_sequences().collect())
    }

    /// The triplets of one sequence, as [`Triplets::list`](super::Triplets::list) writes them. Its
    /// least similar partners come first, since they are the likeliest to be in one.
    fn triplets_with(&self, anchor: u32, chains: Chains) -> impl Iterator<Item = [u32; 3]> {
        let threshold = chains.threshold;
        let partners = move |of| {
            let partners = self.clusterer().graph().partners(of, threshold);
            partners.iter().rev().map(|partner| partner.sequence())
        };
        // Where nearly all are close, trying the others as ends would take a step for each pair.
        let is_end = move |&sequence: &u32| chains.is_end(sequence);
        let in_middle = (partners(anchor).filter(is_end))
            .flat_map(move |a| partners(anchor).map(move |c| [a, anchor, c]));
        let at_end = (Some(anchor).filter(is_end).into_iter().flat_map(partners))
            .flat_map(move |b| partners(b).map(move |c| [anchor, b, c]));
        let is_close = move |a, c| {
            self.identities()
                .get(a, c)
                .is_some_and(|it| it.is_close(threshold))
        };
        (at_end.chain(in_middle))
            .filter(move |&[a, _, c]| a != c && !is_close(a, c))
            .map(|[a, b, c]| [a.min(c), b, a.max(c)])
    }
}

/// At most `most` adverse triplets, spread over the data, or over those that hold a selected
/// record or taxon.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SampleTriplets {
    pub threshold: Threshold,
    pub selection: Option<String>,
    pub most: usize,
}

impl Query for SampleTriplets {
    type Answer = TripletSample;

    fn answer(&self, pipeline: &Pipeline) -> Result<TripletSample> {
        let (threshold, most) = (self.threshold, self.most);
        let (dataset, selection) = (pipeline.dataset()?, self.selection.as_deref());
        let selected = selection.map(|text| dataset.select(text)).transpose()?;
        let selected_with = |sequence: u32| {
            let members = selected.as_deref()?;
            let at = members.partition_point(|member| member.sequence < sequence);
            members
                .get(at)
                .copied()
                .filter(|it| it.sequence == sequence)
        };
        let analysis = pipeline.analysis()?;
        let otus = analysis.cluster(Method::Nearest, threshold, pipeline.progress)?;
        let chains = Chains {
            otus: &otus,
            graph: analysis.clusterer().graph(),
            threshold,
        };
        let mut anchors: Vec<u32> = chains.adverse_sequences().collect();
        anchors.retain(|&sequence| selected.is_none() || selected_with(sequence).is_some());

        // Each anchor gives a triplet in turn. Those that are far apart in the list go first.
        let stride = anchors.len().div_ceil(most.max(1));
        let spaced = (0..stride).flat_map(|start| anchors[start..].iter().step_by(stride));
        let mut sources: Vec<_> = (spaced.map(|&it| analysis.triplets_with(it, chains))).collect();
        let (mut found, mut complete) = (BTreeSet::new(), true);
        while complete && !sources.is_empty() {
            pipeline.progress.advance(0)?;
            sources.retain_mut(|source| {
                let next = complete.then(|| source.find(|it| !found.contains(it)));
                match next.flatten() {
                    Some(_) if found.len() == most => complete = false,
                    Some(triplet) => return found.insert(triplet),
                    None => {}
                }
                false
            });
        }

        let identity = |a, b| analysis.identities().get(a, b);
        let leaf = |sequence| {
            let member = selected_with(sequence).unwrap_or(dataset.representative(sequence));
            Leaf::new(&analysis, member)
        };
        let mut triplets: Vec<_> = (found.into_iter())
            .filter_map(|[a, b, c]| {
                Some(Triplet {
                    leaves: [a, b, c].map(leaf),
                    close: [identity(a, b)?, identity(b, c)?],
                    distant: identity(a, c),
                })
            })
            .collect();
        triplets.arrange_by_key(|triplet| triplet.distant);
        let mut seen = BTreeMap::new();
        let mut repeats = |triplet: &Triplet| {
            let mut names = (triplet.leaves.each_ref()).map(|it| {
                it.names
                    .first()
                    .filter(|_| !it.is_predicted)
                    .unwrap_or(&it.id)
                    .clone()
            });
            names.arrange();
            *seen
                .entry(names)
                .and_modify(|count| *count += 1)
                .or_insert(0_u32)
        };
        let mut ranked: Vec<_> = triplets.into_iter().map(|it| (repeats(&it), it)).collect();
        ranked.arrange_by_key(|(repeats, _)| *repeats);
        let triplets = ranked.into_iter().map(|(_, triplet)| triplet).collect();
        Ok(TripletSample {
            threshold,
            triplets,
            complete,
        })
    }
}
