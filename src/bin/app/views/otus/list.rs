//! The OTUs at the threshold, and the records of those that are selected.

use leptos::prelude::*;
use otulab::{
    Rank,
    cluster::Method,
    reference::Explained,
    results::{LeastSimilar, Otu, OtuMember, Otus, OtusAt},
    table::{Cell, Table},
};

use crate::{
    state::*,
    ui::*,
    views::{
        Body, View,
        shared::{counts, selection, unlabelled},
    },
};

pub const VIEW: View = View {
    name: "otus",
    question: "What is in each OTU?",
    slider: true,
    keys: &[],
    body: Body::Analysis(body),
};

fn body(analysis: &Analysis) -> AnyView {
    let asked = ask_named(analysis, |analysis| {
        Some(OtusAt {
            method: method(),
            threshold: analysis.threshold(),
        })
    });
    let list = analysis.with(move |analysis| {
        let otus = &asked.get()?.answer;
        let title = match otus.method {
            Method::Conspecific => "Species-level OTUs".to_owned(),
            method => format!(
                "OTUs at {} by {}",
                words::threshold(otus.threshold),
                words::algorithm(method)
            ),
        };
        let rows = Rows::new(&title, overview(otus, analysis.rank()));
        let answered = asked.get()?;
        Some(rows.linked(move |row, column| match &row[column] {
            _ if column == 0 => Some(Select::record(&row[1])),
            // The least identity is the one number with decimals.
            Cell::Number { .. } => {
                let otu = (answered.answer.otus.iter()).find(|otu| row[0] == otu.name().into())?;
                let [a, b] = &otu.least_similar.as_ref()?.ids;
                Some(Select::pair(a, b))
            }
            _ => None,
        }))
    });
    stack(vec![
        finding(analysis.with(summary)),
        notice(analysis.with(counts::ragged_ends)),
        asked.failure(),
        controls(vec![selection::search(analysis)]),
        selected(analysis, asked),
        data_table("otus-list", list),
        aside(
            "Choose an OTU to see its records. Choose the identity of its weakest pair to see their alignment.",
        ),
        unlabelled::explanation(analysis),
    ])
}

fn summary(analysis: &Analysis) -> String {
    let (results, method, threshold) = (analysis.results(), method(), analysis.threshold());
    let Some(scores) = results.sweep.get(method, threshold) else {
        return String::new();
    };
    format!(
        "With {}, {} form **{}**.",
        words::clustering(method, threshold),
        words::counted(results.triplets.sequences, "distinct sequence"),
        words::counted(scores.otus, "OTU")
    )
}

/// A row an OTU, without the columns of which this data has nothing to say.
fn overview(otus: &Otus, rank: Rank) -> Table {
    fn odds(otu: &Otu) -> Option<&Explained> {
        otu.least_similar.as_ref()?.explained.as_ref()
    }
    let row = |otu: &Otu| -> [Cell; 10] {
        let least = otu.least_similar.as_ref();
        let names: Vec<_> = otu.taxa.iter().map(|(name, _)| name.as_str()).collect();
        // Rounded down, so that a pair under the threshold never reads as on it.
        let identity = least
            .and_then(|pair| pair.identity)
            .map(|identity| Cell::Number {
                value: f64::from(identity.tenths()) / 10.0,
                decimals: 1,
            });
        [
            otu.name().into(),
            otu.members[0].id.as_str().into(),
            otu.size.into(),
            otu.members.len().into(),
            otu.sequences.into(),
            identity.into(),
            odds(otu)
                .map(|it| it.probability.to_string())
                .unwrap_or_default()
                .into(),
            names.len().into(),
            match (&otu.predicted, otus.is_predicted) {
                (Some(shared), true) => shared.as_str().into(),
                _ => names.join(", ").into(),
            },
            match &otu.chimera_of {
                Some([a, b]) => {
                    format!("This is a chimera of {a} and {b}, and counts as no species.").into()
                }
                None => odds(otu).map_or("", |it| &it.reason).into(),
            },
        ]
    };
    let named = otus.otus.iter().any(|otu| !otu.taxa.is_empty());
    let sized = (otus.otus.iter()).any(|otu| otu.size != otu.members.len() as u64);
    let when = |is_kept, heading| if is_kept { heading } else { "" };
    let has_odds = otus
        .otus
        .iter()
        .any(|otu| odds(otu).is_some() || otu.chimera_of.is_some());
    let taxa = match (otus.known, otus.is_predicted) {
        (true, _) => words::capital(rank.plural()),
        (_, true) => "Predicted name".to_owned(),
        _ => "Names".to_owned(),
    };
    let headings = [
        "OTU",
        "Representative",
        when(sized, "Size"),
        "Records",
        "Distinct",
        if otus.method == Method::Conspecific {
            "Least certain pair"
        } else {
            "Least identity"
        },
        when(has_odds, "That pair is one species"),
        when(named && !otus.is_predicted, "Taxa"),
        when(named, &taxa),
        when(has_odds, "Why"),
    ];
    headed(Table::new(headings, otus.otus.iter().map(row)), &headings)
}

/// The OTU of the selected record, or all those of the selected taxon. It follows them as the slider moves.
fn selected(analysis: &Analysis, asked: Asked<OtusAt>) -> AnyView {
    let (selected, unknown) = selection::selected(analysis);
    let rank = analysis.rank();
    let records = move || {
        let (answered, selected) = (asked.get()?, selected.get()?);
        let is_own =
            |member: &OtuMember| selected.sequences.binary_search(&member.sequence).is_ok();
        let all = &answered.answer;
        let otus = Vec::from_iter(all.otus.iter().filter(|otu| otu.members.iter().any(is_own)));
        let rows = otus.iter().flat_map(|otu| {
            otu.members.iter().map(|member| {
                let name = member
                    .taxon
                    .map(|taxon| otu.taxa[taxon as usize].0.as_str());
                [
                    member.id.as_str().into(),
                    member.size.into(),
                    name.into(),
                    otu.name().into(),
                ]
            })
        });
        let (id, names) = (
            selected.record,
            Vec::from_iter(otus.iter().map(|otu| otu.name())),
        );
        let (title, otu) = match &names[..] {
            [only] => (format!("{only}, which holds {id}"), ""),
            _ => {
                let names = words::listed(names.iter().map(String::as_str));
                (format!("The OTUs of {}: {names}", selected.name), "OTU")
            }
        };
        let taxon = match (all.known, all.is_predicted) {
            (true, _) => words::capital(rank),
            (_, true) => "Predicted name".to_owned(),
            _ => "Name".to_owned(),
        };
        let view = if all.known { "species" } else { "tree" };
        let headings = ["Record", "Size", &taxon, otu];
        let rows = Rows::new(&title, headed(Table::new(headings, rows), &headings));
        Some(
            rows.linked(move |row, column| match (column, &row[column]) {
                (0, Cell::Text(other)) if *other != id => Some(Select::pair(&id, other)),
                (2, Cell::Text(name)) => Some(Select::species(name).in_view(view)),
                _ => None,
            }),
        )
    };
    let least = move || {
        let (answered, selected) = (asked.get()?, selected.get().filter(|_| RECORD.is_set())?);
        let mut otus = answered.answer.otus.iter();
        let otu = otus.find(|otu| otu.members.iter().any(|it| it.id == selected.record))?;
        let LeastSimilar {
            ids: [a, b],
            explained,
            ..
        } = otu.least_similar.as_ref()?;
        let Explained {
            probability,
            reason,
        } = explained.as_ref()?;
        Some(format!(
            "Its weakest pair, {}, is one species with a probability of **{probability}**. {}",
            Select::pair(a, b).link(&format!("{a} and {b}")),
            literal(reason)
        ))
    };
    let blocks = move || {
        vec![
            paragraph(move || least().unwrap_or_default()),
            data_table("otus-records", records),
            aside("Choose another record to compare the two."),
        ]
    };
    let is_record = Memo::new(move |_| selected.read().is_some().then(|| RECORD.is_set()));
    let panel = move || {
        let key = if is_record.get()? { RECORD } else { SPECIES };
        Some(detail("Selected OTU", key, blocks))
    };
    stack(vec![unknown, unless(asked.has_failed(), live(panel))])
}
