//! The evidence for the name of one record: its alignment and its tree among named species.

use leptos::prelude::*;
use otulab::{
    reference::{Naming, Verdict},
    results::{self as draw, Comparison, FindRelatives, Leaves, Relatives},
    settings::Definition,
    table::{Cell, Table},
};

use crate::{
    state::*,
    ui::*,
    views::shared::{peaks, selection},
};

/// The id of the reference's gene that the record is aligned with, if not the nearest.
pub const STRAIN: Key = Key::selection("strain");

/// The identity with the nearest gene, as surely as it is known.
pub fn identity(naming: &Naming) -> Option<String> {
    let about = if naming.is_approximate() {
        "about "
    } else {
        ""
    };
    Some(format!("{about}{}", words::identity(naming.identity?)))
}

/// The verdict in a few plain words.
pub fn verdict(naming: &Naming) -> String {
    match naming.verdict {
        Verdict::One => "one species".to_owned(),
        Verdict::Several => format!("{} fit", words::counted(naming.candidates.len(), "species")),
        Verdict::Unnamed => "unnamed".to_owned(),
        Verdict::Organelle => match naming.candidates[0].to_lowercase() {
            name if name.starts_with("chloroplast") => "chloroplast".to_owned(),
            name if name.starts_with("mitochondri") => "mitochondrion".to_owned(),
            _ => "chloroplast or mitochondrion".to_owned(),
        },
        Verdict::None => "no match".to_owned(),
    }
}

/// The panel of the selected record. It asks nothing until the reference `is_ready`.
pub fn panel(analysis: &Analysis, is_ready: Signal<bool>) -> AnyView {
    let asked = ask(analysis, move |_| {
        Some(FindRelatives {
            id: RECORD.text().filter(|_| is_ready.get())?,
        })
    });
    let tree = move || {
        Some(draw::tree(
            asked.get()?.answer.tree.as_ref()?,
            Leaves::Relatives,
            Relatives::LINE,
            true,
        ))
    };
    let alignment = move || {
        let (answered, strain) = (asked.get()?, STRAIN.text());
        let all = &answered.answer.comparisons;
        let pair = (all
            .iter()
            .find(|it| Some(&it.sides[1].id) == strain.as_ref()))
        .or(all.first())?;
        let title = format!("Its alignment with {}", pair.sides[1].name.as_deref()?);
        Some(draw::alignment(&title, pair, false))
    };
    let list = move || {
        let answered = asked.get().filter(|it| !it.answer.comparisons.is_empty())?;
        let columns = ["Species", "Identity", "Differences", "Compared", "Gene"];
        let table = Table::new(columns, answered.answer.comparisons.iter().map(row));
        Some(
            Rows::new(
                "The nearest gene of each species: choose one to align",
                table,
            )
            .linked(|row, column| (column == 0).then(|| STRAIN.select(&row[4]))),
        )
    };
    let analysis = analysis.clone();
    detail("Selected sequence", RECORD, move || {
        vec![
            asked.failure(),
            asked.block(account),
            figure(
                "names-tree",
                format!(
                    "By [[average neighbour]], over the part of the gene that the sequence covers. The line is at {}, about the \
                     cut-off for a species. It shows similarity, and is no phylogeny.",
                    words::threshold(Relatives::LINE)
                ),
                tree,
            ),
            data_table("names-relatives", list),
            figure(
                "names-alignment",
                "[[Overhang|Overhangs]] do not count towards the identity.",
                alignment,
            ),
            peaks::panel("names-peaks", &analysis, || {
                Some(Vec::from_iter(RECORD.text()))
            }),
        ]
    })
}

fn row(pair: &Comparison) -> [Cell; 5] {
    let (gene, identity) = (&pair.sides[1], pair.tally().identity(Definition::Overlap));
    [
        gene.name.as_deref().into(),
        words::identity(identity).into(),
        identity.differences().into(),
        identity.columns().into(),
        gene.id.as_str().into(),
    ]
}

/// What the record is called and why, with every candidate.
fn account(
    Relatives {
        id, label, naming, ..
    }: &Relatives,
) -> AnyView {
    let names = |names: &[String]| {
        Vec::from_iter(names.iter().map(|it| format!("*{}*", literal(it)))).join(", ")
    };
    let taxon = naming
        .taxonomy
        .lineage()
        .next_back()
        .map(|(rank, name)| format!("the {rank} *{}*", literal(name)));
    let so_far = taxon
        .map(|it| format!(", so it is named only as far as {it}"))
        .unwrap_or_default();
    let told = match naming.verdict {
        Verdict::One => format!("fits one named species, {}", names(&naming.candidates)),
        Verdict::Several => format!(
            "fits {} about equally well{so_far}",
            words::counted(naming.candidates.len(), "species")
        ),
        Verdict::Unnamed => format!("is not close enough to any species of the reference{so_far}"),
        Verdict::Organelle => format!(
            "is from a {}, and so of no bacterial species",
            verdict(naming)
        ),
        Verdict::None => {
            "is like nothing in the reference: it is another gene, or under 75% identical to all"
                .to_owned()
        }
    };
    let label = label
        .as_deref()
        .map(|it| format!(" The data calls it {}.", selection::name(it)));
    let nearest = identity(naming).map(|identity| match &naming.candidates[..] {
        [_] => format!("The nearest species is {}, at {identity}.", names(&naming.candidates)),
        all => format!("The highest identity is {identity}. These species are within 0.5 points of that, with the most often sequenced first: {}.", names(all)),
    });
    stack(vec![
        paragraph(format!(
            "**{}** {told}.{}",
            literal(id),
            label.unwrap_or_default()
        )),
        aside(nearest.unwrap_or_default()),
    ])
}
