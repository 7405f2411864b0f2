//! Tables of pairs, each of which leads to its alignment.

use leptos::prelude::*;
use otulab::{
    plot::Select,
    results::{NamedPair, PairList, PairsAt, PairsOf},
    table::{Cell, Table},
};

use crate::{state::Analysis, ui::*};

/// A name leads to its fate if the data `has_species`, and else to its tree.
fn rows(title: &str, list: &PairList, has_species: bool) -> Rows {
    let row = |pair: &NamedPair| -> [Cell; 9] {
        let [a, b] = pair.ids.each_ref().map(|id| id.as_str().into());
        let [name_a, name_b] = pair.names.each_ref().map(|name| name.as_deref().into());
        let identity = pair
            .identity
            .map_or("below the floor".to_owned(), words::identity);
        let explained = pair.explained.as_ref();
        [
            identity.into(),
            explained.map(|it| it.probability.to_string()).into(),
            pair.whole.map(words::identity).into(),
            a,
            b,
            pair.relation.as_deref().into(),
            name_a,
            name_b,
            explained.map(|it| it.reason.as_str()).into(),
        ]
    };
    let any = |has: fn(&NamedPair) -> bool| list.pairs.iter().any(has);
    let (has_odds, has_relations) = (
        any(|it| it.explained.is_some()),
        any(|it| it.relation.is_some()),
    );
    let has_whole = any(|pair| pair.whole.is_some());
    let when = |is_kept, heading| if is_kept { heading } else { "" };
    let names = match list.is_predicted && !has_species {
        true => ["Predicted for A", "Predicted for B"],
        false => ["Name of A", "Name of B"],
    };
    let [name_a, name_b] = names.map(|it| when(any(|pair| pair.names != [None, None]), it));
    let headings = [
        "Identity",
        when(has_odds, "One species"),
        when(has_whole, "Whole genes"),
        "A",
        "B",
        when(has_relations, "Relation"),
        name_a,
        name_b,
        when(has_odds, "Why"),
    ];
    let table = headed(Table::new(headings, list.pairs.iter().map(row)), &headings);
    let (a, columns) = (
        1 + usize::from(has_odds) + usize::from(has_whole),
        table.columns.clone(),
    );
    let view = if has_species { "species" } else { "tree" };
    let title = format!("{title}{}", if list.is_partial { " (not all)" } else { "" });
    Rows::new(&title, table).linked(move |row, column| match &row[column] {
        _ if column == 0 => Some(Select::pair(&row[a], &row[a + 1])),
        _ if columns[column] == "Whole genes" => {
            Some(Select::pair(&row[a], &row[a + 1]).with("region", ""))
        }
        Cell::Text(name) if names.contains(&&*columns[column]) => {
            Some(Select::species(name).in_view(view))
        }
        _ => None,
    })
}

/// The pairs of a species or genus.
pub fn of_group(id: &str, analysis: &Analysis, query: Memo<Option<PairsOf>>) -> AnyView {
    let asked = ask_named(analysis, move |_| query.get());
    let pairs = move || {
        let answered = asked.get()?;
        Some(rows(
            &format!("Pairs of {}", answered.query.selection),
            &answered.answer,
            true,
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
    let asked = ask_named(analysis, move |_| {
        let threshold = otulab::Threshold::from_tenths(span.get()?.from)?;

        Some(PairsAt {
            threshold,
            most: 1000,
        })
    });
    let has_species = analysis.results().triplets.species > 0;
    let pairs = move || {
        Some(rows(
            &format!("Pairs at {}", span.get()?),
            &asked.get()?.answer,
            has_species,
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
