//! Reads count tables, taxonomy tables and sample metadata.
//!
//! A [`Sheet`] is only cells. [`plan()`] gives a role to each of its columns and rows, and [`apply()`] uses
//! those roles to join the sheet to the records. Start with `plan.rs`, which plans one sheet.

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
pub(super) use choose::{OtherFiles, plan};
pub(super) use join::apply;
pub(super) use layout::Table;
pub(super) use sheet::Sheet;
