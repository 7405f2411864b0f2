//! The evidence for one sequence's name: its alignment with named species, and its place in their tree.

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

/// The id of the reference gene to align the sequence with. The default is the nearest gene.
pub const STRAIN: Key = Key::selection("strain");

/// The identity with the nearest reference gene, marked “about” if it is approximate.
pub fn identity(naming: &Naming) -> Option<String> {
    let about = only_if(naming.is_approximate(), "about ");
    Some(format!("{about}{}", words::identity(naming.identity?)))
}

/// The verdict in a few plain words.
pub fn verdict(naming: &Naming) -> String {
    match naming.verdict {
        Verdict::One => "one species".to_owned(),
        Verdict::Several => format!(
            "{} match",
            words::counted(naming.candidates.len(), "species")
        ),
        Verdict::Unnamed => "unnamed".to_owned(),
        Verdict::Organelle => match naming.candidates[0].to_lowercase() {
            name if name.starts_with("chloroplast") => "chloroplast".to_owned(),
            name if name.starts_with("mitochondri") => "mitochondrion".to_owned(),
            _ => "chloroplast or mitochondrion".to_owned(),
        },
        Verdict::None => "no match".to_owned(),
    }
}

/// The panel for the selected sequence. It sends no query until the reference `is_ready`.
pub fn panel(analysis: &Analysis, is_ready: Signal<bool>) -> AnyView {
    let asked = ask(analysis, move |_| {
        Some(FindRelatives {
            id: RECORD.text().filter(|_| is_ready.get())?,
        })
    });
    let tree = move || {
        let answered = asked.get()?;
        let tree = answered.answer.tree.as_ref()?;
        Some(draw::tree(tree, Leaves::Relatives, Relatives::LINE, true))
    };
    let alignment = move || {
        let (answered, strain) = (asked.get()?, STRAIN.text());
        let all = &answered.answer.comparisons;
        let chosen = all
            .iter()
            .find(|pair| Some(&pair.sides[1].id) == strain.as_ref());
        let pair = chosen.or(all.first())?;
        let title = format!("Alignment with {}", pair.sides[1].name.as_deref()?);
        Some(draw::alignment(&title, pair, false))
    };
    let list = move || {
        let answered = asked
            .get()
            .filter(|reply| !reply.answer.comparisons.is_empty())?;
        let columns = [
            "Species",
            "Identity",
            "Differences",
            "Columns compared",
            "Gene",
        ];
        let table = Table::new(columns, answered.answer.comparisons.iter().map(row));
        let title = "The nearest gene of each species. Choose a species to see the alignment";
        let rows = Rows::new(title, table);
        Some(rows.linked(|row, column| (column == 0).then(|| STRAIN.select(&row[4]))))
    };
    let analysis = analysis.clone();
    detail("Selected sequence", RECORD, move || {
        vec![
            asked.failure(),
            asked.block(account),
            figure(
                "names-tree",
                format!(
                    "The tree is built by [[average neighbour]], from the part of the gene that the sequence covers. The \
                     line at {} is roughly the cut-off for a species. The tree shows similarity, and is not a \
                     phylogeny.",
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

/// Explains the name that a sequence gets, and lists every candidate species.
fn account(
    Relatives {
        id, label, naming, ..
    }: &Relatives,
) -> AnyView {
    let taxon = naming
        .taxonomy
        .lineage()
        .next_back()
        .map(|(rank, name)| format!("the {rank} {}", italic(name)));
    let so_far = taxon
        .map(|taxon| format!(", so it can be named only to {taxon}"))
        .unwrap_or_default();
    let outcome = match naming.verdict {
        Verdict::One => format!("matches one named species, {}", italics(&naming.candidates)),
        Verdict::Several => format!(
            "matches {} about equally well{so_far}",
            words::counted(naming.candidates.len(), "species")
        ),
        Verdict::Unnamed => format!("is not close enough to any species in the reference{so_far}"),
        Verdict::Organelle => format!(
            "is from a {}, not from a bacterial species",
            verdict(naming)
        ),
        Verdict::None => {
            "matches nothing in the reference. It is either another gene, or less than 75% identical to every species"
                .to_owned()
        }
    };
    let label = label
        .as_deref()
        .map(|name| format!(" It is labelled {} in the data.", selection::name(name)));
    let nearest = identity(naming).map(|identity| match &naming.candidates[..] {
        [_] => format!("The nearest species is {}, at {identity} identity.", italics(&naming.candidates)),
        all => format!("The highest identity is {identity}. These species are within 0.5 percentage points of it, listed with the most often sequenced first: {}.", italics(all)),
    });
    stack(vec![
        paragraph(format!(
            "**{}** {outcome}.{}",
            literal(id),
            label.unwrap_or_default()
        )),
        aside(nearest.unwrap_or_default()),
    ])
}
