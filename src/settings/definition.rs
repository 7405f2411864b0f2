//! The ways to count identity.

use serde::{Deserialize, Serialize};

use crate::string_enum;

/// Which columns of an alignment count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Definition {
    /// Every column except the overhangs, unless the sequences barely overlap.
    #[default]
    Overlap,
    /// Every column, as in the paper.
    Columns,
    /// Every column, but a run of gaps counts as one, as in mothur.
    OneGap,
}

string_enum!(
    Definition,
    "an identity definition",
    Overlap = "overlap",
    Columns = "columns",
    OneGap = "onegap"
);
