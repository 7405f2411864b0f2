//! Decides how precisely a sequence can be named from its best hits.

use std::{cmp::Reverse, sync::LazyLock};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Reference;
use crate::{
    Arrange, Rank, Threshold,
    align::{Hit, Identity, Reach},
    input::Taxonomy,
    prose::italic,
    string_enum,
};

/// The identity, in hundredths of a percent, that a whole gene needs for a name at each rank: Yarza et
/// al. (2014), and for species Kim et al. (2014).
const NEEDED: [u64; Rank::ALL.len()] = [7500, 7500, 7850, 8200, 8650, 9450, 9865];

/// The number of genomes of each species in the example `genomes`, under the species' current name. A species
/// that is often sequenced is also the one that a user is most likely to have.
static GENOMES: LazyLock<FxHashMap<&str, u32>> = LazyLock::new(|| {
    let rows = include_str!("../../assets/reference/genome-counts.tsv").lines();
    let cells = rows.filter_map(|row| row.split_once('\t'));
    cells
        .filter_map(|(name, count)| Some((name, count.parse().ok()?)))
        .collect()
});

/// At most this many hits in other genera are checked for wrong names. More than that means that the genera
/// really are mixed.
const MOST_STRAYS: usize = 4;

/// Whether an identity is high enough to support a name at this rank.
pub(super) fn supports(identity: Identity, rank: Rank) -> bool {
    10_000 * u64::from(identity.matches())
        >= NEEDED[rank as usize] * u64::from(identity.columns().max(1))
}

/// How far a sequence can be named.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    /// One species is close enough.
    One,
    /// Several species are close enough.
    Several,
    /// No species in the reference is close enough.
    Unnamed,
    Organelle,
    /// The sequence is another gene, or resembles nothing in the reference.
    #[default]
    None,
}

string_enum!(
    Verdict,
    "a verdict",
    One = "one",
    Several = "several",
    Unnamed = "unnamed",
    Organelle = "organelle",
    None = "none"
);

/// The species that a sequence is nearest to.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Naming {
    /// The identity with the nearest gene, unless the verdict is `None`.
    pub identity: Option<Identity>,
    /// Every species within half a percentage point of the nearest. Identity cannot rank these reliably, so
    /// the species with the most genomes comes first.
    pub candidates: Vec<String>,
    /// The identity with each candidate.
    pub identities: Vec<Identity>,
    /// The nearest gene of each candidate.
    pub strains: Vec<u32>,
    pub verdict: Verdict,
    /// The names that all candidates share, down to the lowest rank that the identity supports. These are
    /// predicted names.
    pub taxonomy: Taxonomy,
}

impl Naming {
    /// How many points of identity a candidate may be behind the nearest species.
    pub(super) const MARGIN: f64 = Self::REACH.margin as f64 / 10.0;
    pub(super) const REACH: Reach = Reach {
        exact: Threshold::from_tenths(945).unwrap(),
        margin: 5,
    };

    /// Why a name may be wrong.
    pub const CAVEAT: &str = "Different species can have the same 16S sequence, and most species have no name yet. The cut-offs, \
     such as 98.65% for a species, were set for whole genes, so names from a short region are less \
     certain.";

    /// Explains that an unnamed sequence need not be a new species.
    pub const UNNAMED: &str = "An unnamed sequence may be a new species, but this does not prove it. Read errors, a chimera, or a \
     species that is missing from the reference would give the same result.";

    /// `hits` holds the best hit and the hits within the margin, by falling identity.
    pub(super) fn new(hits: &[Hit], reference: &Reference) -> Self {
        let Some(best) = hits
            .first()
            .filter(|hit| supports(hit.identity, Rank::Domain))
        else {
            return Self::default();
        };
        let strain = |hit: &Hit| reference.strain(hit.reference).0;
        let mut firsts = Vec::from_iter(hits);
        firsts.arrange_by_key(|hit| strain(hit).name());
        firsts.dedup_by_key(|hit| strain(hit).name());
        firsts.arrange_by_key(|hit| Reverse((GENOMES.get(strain(hit).name()), hit.identity)));

        let is_organelle = strain(best).taxonomy().is_organelle();
        let hits = without_strays(hits, reference);
        let mut taxonomy = Taxonomy::default();
        taxonomy.predicted = true;
        for (rank, name) in strain(&hits[0]).taxonomy().lineage() {
            let differs = |hit: &Hit| {
                strain(hit)
                    .taxonomy()
                    .name(rank)
                    .is_some_and(|own| own != name)
            };
            let is_unknown = |hit: &Hit| strain(hit).taxonomy().name(rank).is_none();
            if !is_organelle && (!supports(best.identity, rank) || hits.iter().any(differs)) {
                break;
            } else if is_organelle || !hits.iter().any(is_unknown) {
                taxonomy.set(rank, name);
            }
        }
        Self {
            identity: Some(best.identity),
            candidates: firsts
                .iter()
                .map(|hit| strain(hit).name().to_owned())
                .collect(),
            identities: firsts.iter().map(|hit| hit.identity).collect(),
            strains: firsts.iter().map(|hit| hit.reference).collect(),
            verdict: match firsts.len() {
                _ if is_organelle => Verdict::Organelle,
                _ if !supports(best.identity, Rank::Species) => Verdict::Unnamed,
                1 => Verdict::One,
                _ => Verdict::Several,
            },
            taxonomy,
        }
    }

    /// The species that tie for the highest identity.
    pub fn nearest(&self) -> Vec<&str> {
        let all = self.candidates.iter().zip(&self.identities);
        all.filter(|(_, identity)| Some(**identity) == self.identity)
            .map(|(name, _)| name.as_str())
            .collect()
    }

    /// The candidates as a group, in [prose](crate::plot::prose): `*Escherichia coli* and 6 more`.
    pub fn group(&self) -> String {
        match &self.candidates[..] {
            [] => String::new(),
            [only] => italic(only),
            [first, rest @ ..] => format!("{} and {} more", italic(first), rest.len()),
        }
    }

    /// Whether a nearer gene may have been missed, so that the identity is shown as “about”.
    pub fn is_approximate(&self) -> bool {
        self.identity
            .is_some_and(|identity| !identity.is_close(Self::REACH.exact))
    }

    /// Whether a named species is close enough for the sequence to belong to it.
    pub fn is_named(&self) -> bool {
        matches!(self.verdict, Verdict::One | Verdict::Several)
    }
}

/// Removes the few hits that are in a different genus from most hits and seem to be [filed
/// wrongly](Reference::is_stray).
fn without_strays(hits: &[Hit], reference: &Reference) -> Vec<Hit> {
    let genus = |hit: &Hit| {
        reference
            .strain(hit.reference)
            .0
            .taxonomy()
            .name(Rank::Genus)
    };
    let mut genera = Vec::from_iter(hits.iter().map(genus));
    genera.arrange();
    let usual = genera
        .chunk_by(|a, b| a == b)
        .max_by_key(|same| same.len())
        .unwrap_or_default();
    let is_checked = hits.len() - usual.len() <= MOST_STRAYS;
    let is_stray =
        |hit: &Hit| is_checked && genus(hit) != usual[0] && reference.is_stray(hit.reference);
    hits.iter().filter(|hit| !is_stray(hit)).cloned().collect()
}
