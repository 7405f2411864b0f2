//! Picks a sample of the adverse triplets to show, because there can be billions.

use std::collections::{BTreeMap, BTreeSet};

use crate::results::{otus::subset::Leaf, otus::triplets::Chains, prelude::*};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Triplet {
    /// The middle one is close to both others.
    pub leaves: [Leaf; 3],
    /// The identities of the first leaf with the second, and of the second with the third.
    pub close: [Identity; 2],
    /// The identity of the first leaf with the third, unless a sparse distance matrix lacks it.
    pub distant: Option<Identity>,
}

/// Adverse triplets, starting with those whose distant pair is least identical. Repeats of the same three
/// species are moved towards the end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TripletSample {
    pub threshold: Threshold,
    pub triplets: Vec<Triplet>,
    /// Whether the sample contains every triplet.
    pub complete: bool,
}

impl TripletSample {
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
    pub(crate) fn adverse_sequences(&self, threshold: Threshold) -> Result<Vec<u32>> {
        let otus = self.cluster(Method::Nearest, threshold, &Unwatched)?;
        let chains = Chains {
            otus: &otus,
            graph: self.clusterer().graph(),
            threshold,
        };
        Ok(chains.adverse_sequences().collect())
    }

    /// The triplets that contain `anchor`, in the form that [`Triplets::list`](super::Triplets::list) uses.
    /// The least similar partners are tried first, because they are the most likely to form a triplet.
    fn triplets_with(&self, anchor: u32, chains: Chains) -> impl Iterator<Item = [u32; 3]> {
        let threshold = chains.threshold;
        let partners = move |of| {
            let partners = self.clusterer().graph().partners(of, threshold);
            partners.iter().rev().map(|partner| partner.sequence())
        };
        // Try only sequences that can be an end. Otherwise a dense OTU would take a step for each of its
        // pairs.
        let is_end = move |&sequence: &u32| chains.is_end(sequence);
        let in_middle = partners(anchor)
            .filter(is_end)
            .flat_map(move |a| partners(anchor).map(move |c| [a, anchor, c]));
        let at_end = Some(anchor)
            .filter(is_end)
            .into_iter()
            .flat_map(partners)
            .flat_map(move |b| partners(b).map(move |c| [anchor, b, c]));
        let is_close = move |a, c| {
            self.identities()
                .get(a, c)
                .is_some_and(|identity| identity.is_close(threshold))
        };
        at_end
            .chain(in_middle)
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
                .filter(|member| member.sequence == sequence)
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

        // The anchors take turns to give a triplet. They are visited in strides, so that the sample covers the
        // whole list.
        let stride = anchors.len().div_ceil(most.max(1));
        let spaced = (0..stride).flat_map(|start| anchors[start..].iter().step_by(stride));
        let mut sources: Vec<_> = spaced
            .map(|&anchor| analysis.triplets_with(anchor, chains))
            .collect();
        let (mut found, mut complete) = (BTreeSet::new(), true);
        while complete && !sources.is_empty() {
            pipeline.progress.advance(0)?;
            sources.retain_mut(|source| {
                let next = complete.then(|| source.find(|triplet| !found.contains(triplet)));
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
        let mut triplets: Vec<_> = found
            .into_iter()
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
            let mut names = triplet.leaves.each_ref().map(|leaf| {
                let name = leaf.names.first().filter(|_| !leaf.is_predicted);
                name.unwrap_or(&leaf.id).clone()
            });
            names.arrange();
            *seen
                .entry(names)
                .and_modify(|count| *count += 1)
                .or_insert(0_u32)
        };
        let mut ranked: Vec<_> = triplets
            .into_iter()
            .map(|triplet| (repeats(&triplet), triplet))
            .collect();
        ranked.arrange_by_key(|(repeats, _)| *repeats);
        let triplets = ranked.into_iter().map(|(_, triplet)| triplet).collect();
        Ok(TripletSample {
            threshold,
            triplets,
            complete,
        })
    }
}
