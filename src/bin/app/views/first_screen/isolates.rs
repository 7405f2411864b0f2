//! The part of the first screen that lists isolates.

use leptos::prelude::*;
use otulab::{
    reference::Naming,
    results::{self as draw, ListIsolates},
    table::Cell,
};

use crate::{state::*, ui::*};

/// The table of the isolates, and their figure.
pub fn parts(analysis: &Analysis) -> [AnyView; 2] {
    let loaded = analysis.reference_ready(true.into());
    let asked = ask(analysis, move |_| loaded.get().map(|()| ListIsolates));
    let rows = move || {
        let isolates = &asked.get()?.answer;
        let nearest = Vec::from_iter(isolates.0.iter().filter_map(|isolate| {
            Some((isolate.id.clone(), isolate.conspecifics.first()?.0.clone()))
        }));
        let link = move |row: &[Cell], column| match (column, row[0].to_string()) {
            (0, id) => Some(Select::record(id).in_view("names")),
            (4, id) => nearest
                .iter()
                .find(|pair| pair.0 == id)
                .map(|(a, b)| Select::pair(a, b)),
            _ => None,
        };
        let title = "Choose an isolate to see the evidence for its name";
        let rows = Rows::new(title, isolates.overview());
        Some(rows.saved_as(isolates.table()).linked(link))
    };
    let reads = match analysis.results().sanger {
        [0, _] => String::new(),
        [all, 0] => format!(
            "The sequences were built from {}. No read failed. [See the traces](?view=traces).",
            words::counted(all, "Sanger read")
        ),
        [all, failed] => format!(
            "The files hold {}, of which **{} cannot be used**. [See the traces](?view=traces).",
            words::counted(all, "Sanger read"),
            words::count(failed as u64)
        ),
    };
    [
        stack(vec![
            paragraph(reads),
            asked.failure(),
            data_table("answer-isolates", rows),
            asked.block(|isolates| match isolates.remarks() {
                remarks if remarks.rows.is_empty() => aside(""),
                remarks => fixed_table("answer-remarks", "What to check first", remarks),
            }),
        ]),
        figure("answer-nearness", Naming::UNNAMED, move || {
            Some(draw::nearest_identities(&asked.get()?.answer))
        }),
    ]
}
