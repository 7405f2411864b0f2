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

/// How many species a cell lists. Hundreds can share a short region, and the row opens them all.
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
            "This data is not [[16S]], which is all that the built-in reference has. Give a reference of its own gene."
        }
        Coverage::FullLength | Coverage::Not16S => "",
        _ => {
            "**These sequences are a short [[region]], and the cut-offs for a name are those of whole genes.** Many species \
              share such a region, so even a perfect match may be of another."
        }
    };
    let unnamed = move || match asked.get().map(|it| it.answer.count(Verdict::Unnamed)) {
        Some(1..) => format!(
            "“Unnamed” means that no species of the reference is within 98.65%. {}",
            Naming::UNNAMED
        ),
        _ => String::new(),
    };
    stack(vec![
        awaited_finding(move || match is_lost() {
            true => Some(
                "There are **no names without the reference**, which was not downloaded."
                    .to_owned(),
            ),
            false => asked.settled(headline),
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
            "Choose a sequence to see its alignment, its tree and all its candidates: the species within 0.5 points of the \
             nearest. “Taxon” is the deepest name that they share and that the [[identity]] bears; it is [[predicted]], and \
             never scored. Under 94.5% a nearer species may have been missed, hence “about”.",
        ),
        aside(Naming::CAVEAT),
    ])
}

fn headline(identified: &Identified) -> String {
    let kinds = [
        (
            Verdict::Several,
            ["fits", "fit"],
            "several about equally well",
        ),
        (Verdict::Unnamed, ["is", "are"], "unnamed"),
        (
            Verdict::Organelle,
            ["is", "are"],
            "from chloroplasts or mitochondria",
        ),
        (
            Verdict::None,
            ["is", "are"],
            "like nothing in the reference",
        ),
    ];
    let rest = kinds.map(|(verdict, verbs, what)| match identified.count(verdict) {
        0 => String::new(),
        count => format!(
            "; {} {} {what}",
            words::count(count as u64),
            verbs[usize::from(count > 1)]
        ),
    });
    let one = identified.count(Verdict::One);
    format!(
        "**{} of {}** {} one named species{}.",
        words::count(one as u64),
        words::counted(identified.records.len(), "sequence"),
        if one == 1 { "fits" } else { "fit" },
        rest.concat()
    )
}

fn table(identified: &Identified) -> Table {
    let list = |names: &[String]| match names.len() {
        ..=LISTED => names.join(", "),
        _ => words::listed(names.iter().map(String::as_str)),
    };
    let rows = identified.rows().map(|(id, it)| -> [Cell; 5] {
        [
            id.into(),
            relatives::verdict(it).into(),
            it.taxonomy.lowest().unwrap_or_default().into(),
            relatives::identity(it).unwrap_or_default().into(),
            list(&it.candidates).into(),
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
