//! Tables. A [`Sheet`] is neutral cells; a [`TablePlan`] gives its columns and rows their roles; and
//! a [`Join`] applies those roles to the records.

mod biom;
mod join;
mod layout;
pub(super) mod metadata;
mod names;
mod numbers;
mod plan;
mod roles;
mod sheet;
pub(super) mod workbook;

pub(super) use biom::Biom;
pub(super) use join::{Join, ListedSheet};
pub(super) use sheet::Sheet;
