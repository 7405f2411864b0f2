//! Aligns one record with its nearest relatives in the reference, and builds their tree.

use std::{cmp::Reverse, sync::Arc};

use crate::{
    align::{Alignment, align},
    cluster::Linkage,
    reference::{Naming, oriented},
    results::{
        names::Identify,
        otus::{Leaf, Subset, Tree},
        pairs::{Comparison, Side},
        prelude::*,
    },
    sequence::Sequence,
    settings::Definition,
};

/// The number of related species to show.
const SPECIES: usize = 12;

/// A record with its predicted name, and the alignments that support the name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Relatives {
    pub id: String,
    /// The record's [marked name](Member::marked_name) in the data itself.
    pub label: Option<String>,
    pub naming: Arc<Naming>,
    /// The record's alignment with one gene of each related species, nearest first. It is empty if nothing
    /// matches.
    pub comparisons: Vec<Comparison>,
    /// The tree of the record, which is the first leaf, and the part of each related gene that the record
    /// covers.
    pub tree: Option<Tree>,
}

impl Relatives {
    /// The threshold at which the tree is cut. It is the lowest threshold that reaches the species cut-off of
    /// 98.65%.
    pub const LINE: Threshold = Threshold::from_tenths(987).unwrap();
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FindRelatives {
    pub id: String,
}

impl Query for FindRelatives {
    type Answer = Relatives;
    const LONG: bool = true;

    fn answer(&self, pipeline: &Pipeline) -> Result<Relatives> {
        let dataset = Identify::dataset(pipeline)?;
        let member = dataset.select(&self.id)?[0];
        let naming = Identify.answer(pipeline)?.namings[member.sequence as usize].clone();
        let mut own = Side::new(&dataset, member);
        (own.name, own.sequence) = (None, oriented(&own.sequence));

        let mut comparisons = Vec::new();
        if naming.identity.is_some() {
            let reference = pipeline.reference()?;
            let compare = |at| {
                let (strain, sequence) = reference.strain(at);
                let remark = if strain.is_type() {
                    ""
                } else {
                    " (not a type strain)"
                };
                let other = Side {
                    id: format!("{}{remark}", strain.id()),
                    name: Some(strain.name().to_owned()),
                    sequence: sequence.clone(),
                    is_predicted: false,
                    is_reversed: false,
                    is_traced: false,
                };
                Comparison::new([own.clone(), other])
            };
            let genes = reference.relatives(&own.sequence, &naming, SPECIES);
            comparisons.extend(genes.into_iter().map(compare));
            comparisons.retain(|pair| pair.tally().is_comparable());
            comparisons.arrange_by_key(|pair| Reverse(overlap(&pair.alignment)));
        }
        Ok(Relatives {
            id: member.id.clone(),
            label: member.marked_name(),
            naming,
            tree: (!comparisons.is_empty())
                .then(|| tree(&own, &comparisons))
                .transpose()?,
            comparisons,
        })
    }
}

fn overlap(alignment: &Alignment) -> Identity {
    alignment.tally().identity(Definition::Overlap)
}

/// The part of the second sequence that the first covers. A tree of whole genes would separate the relatives
/// by bases that a short record does not have.
fn covered(pair: &Comparison) -> Sequence {
    let mut paired = pair.alignment.columns().filter_map(|(_, a, b)| a.and(b));
    let from = paired.next().unwrap_or(0);
    pair.sides[1]
        .sequence
        .slice(from..paired.last().unwrap_or(from) + 1)
}

fn tree(own: &Side, comparisons: &[Comparison]) -> Result<Tree> {
    let parts = Vec::from_iter(comparisons.iter().map(covered));
    let mut identities = Vec::new();
    for (at, pair) in comparisons.iter().enumerate() {
        identities.push(overlap(&pair.alignment));
        identities.extend(
            parts[..at]
                .iter()
                .map(|part| overlap(&align(part, &parts[at]))),
        );
    }
    let lowest = identities.iter().map(|identity| identity.tenths());
    let floor = Threshold::from_tenths(lowest.fold(Relatives::LINE.tenths(), u16::min))
        .unwrap_or(Threshold::MIN);
    let leaf = |(sequence, side): (u32, &Side)| Leaf {
        sequence,
        id: side.id.clone(),
        names: Vec::from_iter(side.name.clone()),
        is_predicted: false,
        abundance: 1,
    };
    let sides = [own]
        .into_iter()
        .chain(comparisons.iter().map(|pair| &pair.sides[1]));
    let subset = Subset {
        title: format!("{} and its nearest named relatives", own.id),
        leaves: (0..).zip(sides).map(leaf).collect(),
        excluded: 0,
        floor,
        certain: floor,
        identities: identities.into_iter().map(Some).collect(),
    };
    subset.tree(Linkage::Average)
}
