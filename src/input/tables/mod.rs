//! Tables of labels and counts, and how they are joined to records.

mod biom;
mod columns;
mod counts;
mod join;
mod sheet;
mod table;
pub(super) mod workbook;

pub(super) use biom::Biom;
pub(super) use counts::count;
pub(super) use join::{Join, ListedSheet};
pub(super) use sheet::Sheet;
