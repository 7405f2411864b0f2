//! Checks the estimates for a region against the whole genes that the region was cut from.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::{plot::KIM, results::prelude::*, settings::Region, span::Coverage};

/// The whole genes behind a dataset that is cut to a region.
pub struct WholeGenes {
    cut: Arc<Dataset>,
    whole: Arc<Analysis>,
    /// For each record, its index among the members of `whole`, if it is one of them.
    places: Vec<Option<usize>>,
}

impl Pipeline<'_> {
    /// The whole genes, if this run cuts unlabelled whole genes to a region.
    pub fn whole_genes(&self) -> Result<Option<WholeGenes>> {
        let cut = self.named(false).dataset()?;
        if self.settings.region == Region::Whole
            || cut.coverage == Coverage::FullLength
            || cut.why_no_optimum().is_none()
        {
            return Ok(None);
        }
        let uncut = self.with(|settings| {
            (settings.region, settings.floor) = (Region::Whole, Threshold::DEFAULT_FLOOR)
        });
        if uncut.named(false).dataset()?.coverage != Coverage::FullLength {
            return Ok(None);
        }
        let (whole, mut places) = (uncut.model_analysis()?, vec![None; cut.statuses.len()]);
        for (place, member) in whole.dataset().members.iter().enumerate() {
            places[member.record as usize] = Some(place);
        }
        Ok(Some(WholeGenes { cut, whole, places }))
    }
}

impl WholeGenes {
    pub const MEANING: &str = "A pair is confirmed if its whole genes are at least 98.65% identical. \
        This overestimates the pairs that are the same species, because many different species are more \
        similar than that.";

    fn gene(&self, member: &Member) -> Option<&Member> {
        Some(&self.whole.dataset().members[self.places[member.record as usize]?])
    }

    /// The identity of the whole genes of two records, which are given by their ids.
    pub fn identity(&self, ids: &[String; 2]) -> Option<Identity> {
        let [a, b] = ids
            .each_ref()
            .map(|id| self.gene(self.cut.members.iter().find(|member| member.id == *id)?));
        self.whole.identities_with(a?, &[b?], Default::default())[0]
    }

    /// Returns the confirmed pairs of distinct cut sequences. A pair is confirmed if any whole gene of one
    /// sequence is close to any whole gene of the other. The second value counts the confirmed pairs of
    /// records whose cut sequences are identical.
    pub(super) fn confirmed(&self) -> (FxHashSet<[u32; 2]>, u64) {
        let genes = self.whole.dataset();
        let mut regions = vec![Vec::new(); genes.sequences.len()];
        for member in &self.cut.members {
            self.gene(member)
                .inspect(|gene| regions[gene.sequence as usize].push(member.sequence));
        }
        let (mut pairs, mut identical) = (FxHashSet::default(), 0);
        let all = (0..genes.sequences.len() as u32)
            .flat_map(|gene| self.whole.pairs_of(gene, Threshold::CONVENTIONAL));
        for ([x, y], _) in all.filter(|pair| pair.1.percent() >= KIM - 1e-9) {
            for (at, &b) in regions[y as usize].iter().enumerate() {
                let others = &regions[x as usize];
                for &a in if x == y { &others[..at] } else { &others[..] } {
                    identical += u64::from(a == b);
                    pairs.insert([a.min(b), a.max(b)]);
                }
            }
        }
        (pairs, identical)
    }
}
