//! Tables of sequence pairs. Each pair links to its alignment.

use leptos::prelude::*;
use otulab::{
    plot::Select,
    results::{NamedPair, PairList, PairsAt, PairsOf},
    table::{Cell, Table},
};

use crate::{state::Analysis, ui::*};

/// A name links to the view `species` if the data has known species, and otherwise to the view `tree`.
fn rows(title: &str, list: &PairList, has_species: bool) -> Rows {
    let row = |pair: &NamedPair| -> [Cell; 9] {
        let [a, b] = pair.ids.each_ref().map(|id| id.as_str().into());
        let [name_a, name_b] = pair
            .names
            .each_ref()
            .map(|name| name.as_deref().map(Cell::taxon).into());
        let identity = pair
            .identity
            .map_or("not computed".to_owned(), words::identity);
        let explained = pair.explained.as_ref();
        [
            identity.into(),
            explained
                .map(|estimate| estimate.probability.to_string())
                .into(),
            pair.whole.map(words::identity).into(),
            a,
            b,
            pair.relation.as_deref().into(),
            name_a,
            name_b,
            explained
                .map(|estimate| Cell::Prose(estimate.reason.clone()))
                .into(),
        ]
    };
    let any = |has: fn(&NamedPair) -> bool| list.pairs.iter().any(has);
    let has_probabilities = any(|pair| pair.explained.is_some());
    let has_relations = any(|pair| pair.relation.is_some());
    let has_whole = any(|pair| pair.whole.is_some());
    let names = match list.is_predicted && !has_species {
        true => ["Predicted for A", "Predicted for B"],
        false => ["Name of A", "Name of B"],
    };
    let [name_a, name_b] = names.map(|name| only_if(any(|pair| pair.names != [None, None]), name));
    let headings = [
        "Identity",
        only_if(has_probabilities, "Probability of same species"),
        only_if(has_whole, "Whole genes"),
        "A",
        "B",
        only_if(has_relations, "Relation"),
        name_a,
        name_b,
        only_if(has_probabilities, "Reason"),
    ];
    let table = headed(Table::new(headings, list.pairs.iter().map(row)), &headings);
    let a = 1 + usize::from(has_probabilities) + usize::from(has_whole);
    let columns = table.columns.clone();
    let view = if has_species { "species" } else { "tree" };
    let title = format!("{title}{}", only_if(list.is_partial, " (partial list)"));
    Rows::new(&title, table).linked(move |row, column| match &row[column] {
        _ if column == 0 => Some(Select::pair(&row[a], &row[a + 1])),
        _ if columns[column] == "Whole genes" => {
            Some(Select::pair(&row[a], &row[a + 1]).with("region", ""))
        }
        name @ Cell::Prose(_) if names.contains(&&*columns[column]) => {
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
        let title = format!("Pairs of {}", answered.query.selection);
        Some(rows(&title, &answered.answer, true))
    };
    stack(vec![
        data_table(id, pairs),
        aside(format!(
            "The table starts with the closest pairs to other {}, which cause lumping. Next come the pairs within \
             the name that you chose. The least similar are first, because they cause splitting. Choose an identity \
             to see the alignment.",
            analysis.rank().plural()
        )),
    ])
}

/// The pairs whose identity falls in the same bin as the slider's threshold.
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
        let title = format!("Pairs at {}", span.get()?);
        Some(rows(&title, &asked.get()?.answer, has_species))
    };
    section(
        "The pairs at this identity",
        vec![
            data_table(id, pairs),
            aside(
                "Choose an identity to see the alignment. Identical sequences with the same name are listed once.",
            ),
        ],
    )
}
