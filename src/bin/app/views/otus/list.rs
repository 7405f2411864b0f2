//! Lists the OTUs at the threshold, and the sequences in the selected OTUs.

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
            // The lowest identity is the only number with decimals.
            Cell::Number { .. } => {
                let otu = answered
                    .answer
                    .otus
                    .iter()
                    .find(|otu| row[0] == otu.name().into())?;
                let [a, b] = &otu.least_similar.as_ref()?.ids;
                Some(Select::pair(a, b))
            }
            _ => None,
        }))
    });
    stack(vec![
        finding(analysis.with(summary)),
        notice(analysis.with(counts::ragged_ends_note)),
        asked.failure(),
        controls(vec![selection::search(analysis)]),
        selected(analysis, asked),
        data_table("otus-list", list),
        aside(
            "The identity, and any probability, are those of the least alike pair in the OTU. Choose the identity to see \
             that pair’s alignment, or choose an OTU to see its sequences.",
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
        "With {}, {} {} **{}**.",
        words::clustering(method, threshold),
        words::counted(results.triplets.sequences, "distinct sequence"),
        agreeing(results.triplets.sequences, "forms", "form"),
        words::counted(scores.otus, "OTU")
    )
}

/// One row for each OTU. Columns that would be empty for this data are omitted.
fn overview(otus: &Otus, rank: Rank) -> Table {
    fn pair_estimate(otu: &Otu) -> Option<&Explained> {
        otu.least_similar.as_ref()?.explained.as_ref()
    }
    let row = |otu: &Otu| -> [Cell; 10] {
        let least = otu.least_similar.as_ref();
        let names: Vec<_> = otu.taxa.iter().map(|(name, _)| name.as_str()).collect();
        // Rounded down, so that a pair below the threshold never appears to reach it.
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
            pair_estimate(otu)
                .map(|estimate| estimate.probability.to_string())
                .unwrap_or_default()
                .into(),
            names.len().into(),
            match (&otu.predicted, otus.is_predicted) {
                (Some(shared), true) => Cell::taxon(shared),
                _ => Cell::Prose(italics(&names)),
            },
            match &otu.chimera_of {
                Some([a, b]) => {
                    format!("This is a chimera of {a} and {b}, and is not counted as a species.")
                        .into()
                }
                None => pair_estimate(otu)
                    .map_or("".into(), |estimate| Cell::Prose(estimate.reason.clone())),
            },
        ]
    };
    let named = otus.otus.iter().any(|otu| !otu.taxa.is_empty());
    let sized = otus
        .otus
        .iter()
        .any(|otu| otu.size != otu.members.len() as u64);
    let has_probabilities = otus
        .otus
        .iter()
        .any(|otu| pair_estimate(otu).is_some() || otu.chimera_of.is_some());
    let taxa = match (otus.known, otus.is_predicted) {
        (true, _) => words::capital(rank.plural()),
        (_, true) => "Predicted name".to_owned(),
        _ => "Names".to_owned(),
    };
    let headings = [
        "OTU",
        "Representative",
        only_if(sized, "Abundance"),
        "Sequences",
        "Distinct sequences",
        if otus.method == Method::Conspecific {
            "Least certain pair"
        } else {
            "Lowest identity"
        },
        only_if(has_probabilities, "Probability of same species"),
        only_if(named && !otus.is_predicted, "How many names"),
        only_if(named, &taxa),
        only_if(has_probabilities, "Reason"),
    ];
    headed(Table::new(headings, otus.otus.iter().map(row)), &headings)
}

/// The OTU of the selected sequence, or all OTUs of the selected taxon. The panel follows them as the slider moves.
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
                    name.map(Cell::taxon).into(),
                    otu.name().into(),
                ]
            })
        });
        let id = selected.record;
        let names = Vec::from_iter(otus.iter().map(|otu| otu.name()));
        let (title, otu) = match &names[..] {
            [only] => (format!("{only}, which contains {id}"), ""),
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
        let headings = ["Sequence", "Abundance", &taxon, otu];
        let rows = Rows::new(&title, headed(Table::new(headings, rows), &headings));
        Some(
            rows.linked(move |row, column| match (column, &row[column]) {
                (0, Cell::Text(other)) if *other != id => Some(Select::pair(&id, other)),
                (2, name @ Cell::Prose(_)) => Some(Select::species(name).in_view(view)),
                _ => None,
            }),
        )
    };
    let least = move || {
        let (answered, selected) = (asked.get()?, selected.get().filter(|_| RECORD.is_set())?);
        let mut otus = answered.answer.otus.iter();
        let otu = otus.find(|otu| {
            otu.members
                .iter()
                .any(|member| member.id == selected.record)
        })?;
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
            "The weakest pair in this OTU is {}. The probability that they are the same species is **{probability}**. {reason}",
            Select::pair(a, b).link(&format!("{a} and {b}"))
        ))
    };
    let blocks = move || {
        vec![
            paragraph(move || least().unwrap_or_default()),
            data_table("otus-records", records),
            aside("Choose another sequence to compare it with the selected one."),
        ]
    };
    let is_record = Memo::new(move |_| selected.read().is_some().then(|| RECORD.is_set()));
    let panel = move || {
        let key = if is_record.get()? { RECORD } else { SPECIES };
        Some(detail("Selected OTU", key, blocks))
    };
    stack(vec![unknown, unless(asked.has_failed(), live(panel))])
}
