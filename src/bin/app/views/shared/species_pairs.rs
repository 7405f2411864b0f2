//! Tables of pairs, each of which leads to its alignment.

use leptos::prelude::*;
use otulab::{
    plot::Select,
    results::{self as draw, NamedPair, PairList, PairsAt, PairsOf},
    table::{Cell, Table},
};

use crate::{state::Analysis, ui::*};

fn rows(title: &str, list: &PairList) -> Rows {
    let row = |pair: &NamedPair| -> [Cell; 6] {
        let [a, b] = pair.ids.each_ref().map(|id| id.as_str().into());
        let [name_a, name_b] = pair.names.each_ref().map(|name| name.as_deref().into());
        let identity = pair
            .identity
            .map_or("below the floor".to_owned(), draw::identity);
        [
            identity.into(),
            a,
            b,
            pair.relation.as_deref().into(),
            name_a,
            name_b,
        ]
    };
    let columns = ["Identity", "A", "B", "Relation", "Name of A", "Name of B"];
    let is_bare = |pair: &NamedPair| pair.names == [None, None] && pair.relation.is_none();
    let mut table = Table::new(columns, list.pairs.iter().map(row));
    if list.pairs.iter().all(is_bare) {
        table = headed(table, &["Identity", "A", "B", "", "", ""]);
    }
    let title = format!("{title}{}", if list.is_partial { " (not all)" } else { "" });
    Rows::new(&title, table).linked(|row, column| match (column, &row[column]) {
        (0, _) => Some(Select::pair(&row[1], &row[2])),
        (4 | 5, Cell::Text(name)) => Some(Select::species(name).in_view("species")),
        _ => None,
    })
}

/// The pairs of a species or genus.
pub fn of_group(id: &str, analysis: &Analysis, query: Memo<Option<PairsOf>>) -> AnyView {
    let asked = ask(analysis, move |_| query.get());
    let pairs = move || {
        let answered = asked.get()?;
        Some(rows(
            &format!("Pairs of {}", answered.query.selection),
            &answered.answer,
        ))
    };
    stack(vec![
        data_table(id, pairs),
        aside(format!(
            "First come its closest pairs with the other {} that are nearest to it or share its OTUs, which lump it; then \
             its own pairs, the least alike first, which split it. Choose an identity to see that alignment.",
            analysis.rank().plural()
        )),
    ])
}

/// The pairs in the bin of the conspecific probability that the slider is in.
pub fn at_slider(id: &str, analysis: &Analysis) -> AnyView {
    let span = Memo::new({
        let span = analysis.with(|analysis| {
            let mut spans = analysis.results().pairs.iter().map(|pairs| pairs.0);
            spans.find(|span| span.holds(analysis.threshold().tenths()))
        });
        move |_| span()
    });
    let asked = ask(analysis, move |_| {
        let threshold = otulab::Threshold::from_tenths(span.get()?.from)?;

        Some(PairsAt {
            threshold,
            most: 1000,
        })
    });
    let pairs = move || {
        Some(rows(
            &format!("Pairs at {}", span.get()?),
            &asked.get()?.answer,
        ))
    };
    section(
        "The pairs behind it",
        vec![
            data_table(id, pairs),
            aside(
                "Choose an identity to see that alignment. Records with the same sequence and the same name are listed once.",
            ),
        ],
    )
}
