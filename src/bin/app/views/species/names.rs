//! The nearest named species of each sequence.

use leptos::prelude::*;
use otulab::{
    reference::{Naming, Verdict},
    results::{Identified, Identify},
    span::Coverage,
    table::{Cell, Table},
};

use super::{
    reference,
    relatives::{self, STRAIN},
};
use crate::{
    state::*,
    ui::*,
    views::{Body, View, shared::peaks::PEAKS},
};

pub const VIEW: View = View {
    name: "names",
    question: "Which species is each sequence?",
    slider: false,
    keys: &[STRAIN, PEAKS],
    body: Body::Analysis(body),
};

/// How many species a cell lists. Hundreds of species can share a short region, and choosing the row lists them all.
const LISTED: usize = 6;

fn body(analysis: &Analysis) -> AnyView {
    let again = Trigger::new();
    live(analysis.with(move |analysis| {
        again.track();
        Some(untrack(|| attempt(analysis, again)))
    }))
}

fn attempt(analysis: &Analysis, again: Trigger) -> AnyView {
    let coverage = analysis.results().coverage;
    let has_reference = coverage.is_16s() || analysis.run.reference.is_some();
    let loaded = analysis.reference_ready(has_reference.into());
    let is_ready = Signal::derive(move || !has_reference || loaded.get().is_some());
    let asked = ask(analysis, move |_| is_ready.get().then_some(Identify));
    let is_lost = move || !is_ready.get() && !loaded.is_pending();
    let retry = move || {
        alerts::clear();
        again.notify();
    };
    let list = move || {
        let identified = &asked.get()?.answer;
        let rows = Rows::new(
            "The nearest named species of each sequence",
            table(identified),
        );
        let open = |row: &[Cell], column| {
            matches!(column, 0 | 3).then(|| Select::record(&row[0]).with(STRAIN.name, ""))
        };
        Some(rows.saved_as(identified.table()).linked(open))
    };
    let limits = move || match coverage {
        _ if asked.get().is_none() => "",
        _ if !has_reference => {
            "These sequences are not [[16S]], and the built-in reference has only 16S genes. To name them, open a \
             reference for their gene."
        }
        Coverage::FullLength | Coverage::Not16S => "",
        _ => {
            "**These sequences cover only a short [[region]], but the identity cut-offs for naming were set for whole \
             genes.** Many species are identical in a short region, so even a perfect match may be a different species."
        }
    };
    let unnamed = move || match asked
        .get()
        .map(|reply| reply.answer.count(Verdict::Unnamed))
    {
        Some(1..) => format!(
            "“Unnamed” means that no species in the reference reaches 98.65% identity. {}",
            Naming::UNNAMED
        ),
        _ => String::new(),
    };
    stack(vec![
        awaited_finding(move || {
            match is_lost() {
            true => Some(
                "The sequences **cannot be named**, because the reference database was not downloaded."
                    .to_owned(),
            ),
            false => asked.settled(headline),
        }
        }),
        live(move || {
            (is_lost() || asked.has_failed().get())
                .then(|| controls(vec![button("Try again", retry)]))
        }),
        asked.failure(),
        notice(limits),
        paragraph(unnamed),
        reference::chooser(),
        relatives::panel(analysis, is_ready),
        data_table("names-list", list),
        aside(
            "Choose a sequence to see its alignment, its tree and its candidate species. Candidates are the species \
             within 0.5 percentage points of the best identity. “Taxon” is the most specific name that the \
             candidates and the [[identity]] support. It is only [[predicted]], so OTUs are never scored against \
             it. An identity below \
             94.5% is marked “about”, because the search may have missed a closer species.",
        ),
        aside(Naming::CAVEAT),
    ])
}

fn headline(identified: &Identified) -> String {
    let others = [
        (
            Verdict::Several,
            ["matches", "match"],
            "several species about equally well",
        ),
        (
            Verdict::Unnamed,
            ["is", "are"],
            "too distant to name (under 98.65% identity)",
        ),
        (
            Verdict::Organelle,
            ["is", "are"],
            "from chloroplasts or mitochondria",
        ),
        (
            Verdict::None,
            ["matches", "match"],
            "nothing in the reference, even distantly",
        ),
    ];
    let others =
        others.map(
            |(verdict, [singular, plural], what)| match identified.count(verdict) {
                0 => String::new(),
                count => format!(
                    " Another {} {} {what}.",
                    words::count(count as u64),
                    agreeing(count, singular, plural)
                ),
            },
        );
    let named = identified.count(Verdict::One);
    format!(
        "**{} of {}** {} one named species.{}",
        words::count(named as u64),
        words::counted(identified.records.len(), "sequence"),
        agreeing(named, "matches", "match"),
        others.concat()
    )
}

fn table(identified: &Identified) -> Table {
    let list = |names: &[String]| match names.len() {
        ..=LISTED => italics(names),
        _ => words::listed_as(names.iter().map(String::as_str), italic),
    };
    let rows = identified.rows().map(|(id, naming)| -> [Cell; 5] {
        [
            id.into(),
            relatives::verdict(naming).into(),
            Cell::taxon(naming.taxonomy.lowest().unwrap_or_default()),
            relatives::identity(naming).unwrap_or_default().into(),
            Cell::Prose(list(&naming.candidates)),
        ]
    });
    Table::new(
        [
            "Sequence",
            "Verdict",
            "Taxon",
            "Identity",
            "Nearest species",
        ],
        rows,
    )
}
