//! Tables. A [`Sheet`] is neutral cells, [`plan()`] gives its columns and rows their roles, and
//! [`apply()`] joins the sheet to the records by those roles.

mod biom;
mod choose;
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
pub(super) use choose::{Beside, plan};
pub(super) use join::apply;
pub(super) use layout::Table;
pub(super) use sheet::Sheet;
