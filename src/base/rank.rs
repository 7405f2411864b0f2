//! Taxonomic ranks.

use serde::{Deserialize, Serialize};

use crate::string_enum;

/// A level of the taxonomy.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub enum Rank {
    Domain,
    Phylum,
    Class,
    Order,
    Family,
    Genus,
    #[default]
    Species,
}

string_enum!(
    Rank,
    "a rank",
    Domain = "domain" | "kingdom" | "superkingdom",
    Phylum = "phylum",
    Class = "class",
    Order = "order",
    Family = "family",
    Genus = "genus",
    Species = "species"
);

impl Rank {
    /// Its name for more than one: “genera”.
    pub fn plural(self) -> &'static str {
        [
            "domains", "phyla", "classes", "orders", "families", "genera", "species",
        ][self as usize]
    }
}
