//! OTUs as Sneath and Sokal made them: from a table of traits, before there were sequences.

use crate::results::{
    otus::subset::{Leaf, Subset},
    prelude::*,
};

/// The species of the example `twelve`.
const SPECIES: [&str; 6] = [
    "Escherichia coli",
    "Salmonella enterica",
    "Staphylococcus aureus",
    "Staphylococcus epidermidis",
    "Streptococcus pneumoniae",
    "Streptococcus pyogenes",
];

/// The textbook results of common bench tests, for a typical strain of each species.
const TRAITS: [(&str, [u8; 6]); 10] = [
    ("Stains Gram-positive", [0, 0, 1, 1, 1, 1]),
    ("Has round cells", [0, 0, 1, 1, 1, 1]),
    ("Swims", [1, 1, 0, 0, 0, 0]),
    ("Makes catalase", [1, 1, 1, 1, 0, 0]),
    ("Reduces nitrate", [1, 1, 1, 1, 0, 0]),
    ("Ferments mannitol", [1, 1, 1, 0, 0, 0]),
    ("Grows in 10% salt", [0, 0, 1, 1, 0, 0]),
    ("Makes indole", [1, 0, 0, 0, 0, 0]),
    ("Clots plasma", [0, 0, 1, 0, 0, 0]),
    ("Dissolves in bile", [0, 0, 0, 0, 1, 0]),
];

impl Subset {
    /// Six bacteria, whose identity is the fraction of ten traits on which they agree.
    pub fn of_traits() -> Self {
        let leaf = |(sequence, name): (u32, &str)| Leaf {
            sequence,
            id: name.to_owned(),
            names: vec![name.to_owned()],
            is_predicted: false,
            abundance: 1,
        };
        let mut subset = Self {
            title: "six bacteria, from their traits".to_owned(),
            leaves: (0..).zip(SPECIES).map(leaf).collect(),
            excluded: 0,
            floor: Threshold::MIN,
            certain: Threshold::MIN,
            identities: Vec::new(),
        };
        subset.identities.extend(subset.pairs().map(|(a, b)| {
            let shared = TRAITS.iter().filter(|(_, has)| has[a] == has[b]).count();
            Some(Identity::new(shared as u32, TRAITS.len() as u32))
        }));
        subset
    }

    /// The table behind [`of_traits`](Self::of_traits): a row for each trait, and a column for each species.
    pub fn traits() -> Table {
        let row = |(name, has): (&str, [u8; 6])| {
            let cells = has.map(|has| Cell::from(u32::from(has)));
            [name.into()].into_iter().chain(cells).collect()
        };
        Table {
            columns: (["Trait"].into_iter().chain(SPECIES).map(str::to_owned)).collect(),
            rows: TRAITS.map(row).into(),
        }
    }
}
