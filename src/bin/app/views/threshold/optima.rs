//! The paper's Table 1 for this data, beside the published one.

use leptos::prelude::*;
use otulab::{
    cluster::Method,
    metrics::Metric,
    plot::Marks,
    results::{self as draw, Optima, Published},
    span::Coverage,
};

use crate::{
    state::*,
    ui::*,
    views::{Body, View, shared::unlabelled},
};

/// Which of the paper's databases is shown.
const PAPER: Key = Key::new("paper").checked(|name| {
    published(name)
        .map(drop)
        .ok_or_else(|| "The paper has HiQFL, HiQFL_1, HiQV4 and HiQV4_1".to_owned())
});

pub const VIEW: View = View {
    name: "optima",
    label: "Best thresholds",
    question: "Where does each algorithm do best?",
    slider: true,
    keys: &[PAPER],
    body: Body::Analysis(body),
};

fn published(name: &str) -> Option<Published> {
    Published::ALL
        .into_iter()
        .find(|data| data.name().eq_ignore_ascii_case(name))
}

fn optima(analysis: &Analysis) -> Option<&Optima> {
    analysis.results().optima.as_ref()
}

/// What stands in for the optima of data that has none.
fn advised(analysis: &Analysis) -> AnyView {
    let headline = analysis.with(|analysis| {
        let advice = analysis.estimate().map(|it| it.advice.recommendation());
        format!(
            "Without known species, no threshold can be scored. {}",
            advice.unwrap_or_default()
        )
    });
    let mut blocks = vec![finding(headline), unlabelled::assumption(analysis)];
    if analysis.results().is_estimated() {
        let chart = unlabelled::advice_figure("optima-advice", analysis);
        blocks.push(columns(vec![chart, unlabelled::advice(analysis)]));
    }
    blocks.push(unlabelled::obstacle(analysis));
    stack(blocks)
}

fn body(analysis: &Analysis) -> AnyView {
    let Some(all) = optima(analysis).and_then(Optima::consensus) else {
        return advised(analysis);
    };
    let one_each = analysis
        .run
        .settings
        .per_species
        .is_some_and(|most| most.get() == 1);
    let nearest = Published::like(analysis.results().coverage == Coverage::V4, one_each);
    let paper = move || {
        PAPER
            .text()
            .and_then(|name| published(&name))
            .unwrap_or(nearest)
    };
    let [median, lowest, highest] = [all.median, all.lowest, all.highest].map(words::threshold);
    let is_16s = !analysis.results().is_other_marker();
    let headline = move || {
        let theirs = paper()
            .optima()
            .consensus()
            .map(|all| words::threshold(all.median))
            .unwrap_or_default();
        let spread = if lowest == highest {
            format!("are all **{median}**")
        } else {
            format!("run from {lowest} to {highest}, with a median of **{median}**")
        };
        let theirs = is_16s.then(|| {
            format!(
                "; the paper’s median is {theirs} ({})",
                paper().description()
            )
        });
        format!(
            "For this data, the [[best threshold|best thresholds]] {spread}{}.",
            theirs.unwrap_or_default()
        )
    };
    let own = figure(
        "optima-own",
        "Scores: [[RR]], [[MCC_sp]], [[Bij]] and [[NMI]]. A line spans thresholds that tie. Choose a marker to move the slider there.",
        analysis.with(move |analysis| {
            let title = format!("The best thresholds of {}", analysis.source.title());
            Some(draw::optima(&title, optima(analysis)?, &analysis.marks()))
        }),
    );
    if !is_16s {
        let table = optima(analysis).map(Optima::table).unwrap_or_default();
        let table = headed(
            table,
            &[
                "Score",
                "Algorithm",
                "Maximum",
                "Best threshold",
                "Lowest that ties",
                "Note",
            ],
        );
        return stack(vec![
            finding(headline),
            own,
            fixed_table(
                "optima-table",
                "The best threshold of each algorithm",
                table,
            ),
        ]);
    }
    let theirs = figure(
        "optima-paper",
        move || {
            format!(
                "The published figures, for {}. From {}.",
                paper().description(),
                Published::SOURCE
            )
        },
        analysis.with(move |analysis| {
            let marks = Marks {
                best: None,
                floor: analysis.floor().min(otulab::Threshold::DEFAULT_FLOOR),
                full_length: false,
                ..analysis.marks()
            };
            Some(draw::optima(
                &format!("The paper’s {}", paper().name()),
                &paper().optima(),
                &marks,
            ))
        }),
    );
    let table = analysis.with(move |analysis| {
        let title = format!(
            "This data beside the paper’s {} (its Table 1)",
            paper().name()
        );
        let own = optima(analysis)?.clone();
        Some(
            Rows::new(&title, draw::optima_beside(&own, paper())).linked(move |row, column| {
                let metric = Metric::SPECIES
                    .into_iter()
                    .find(|metric| row[0] == metric.symbol().into())?;
                let method = Method::ALL
                    .into_iter()
                    .find(|method| row[1] == method.label().into())?;
                let best = own.get(method, metric)?;
                let select = THRESHOLD.select(best.threshold).with(METHOD.name, method);
                match column {
                    2 => Some(select),
                    3 => Some(select.in_view("species")),
                    _ => None,
                }
            }),
        )
    });
    let databases = Published::ALL.map(|data| (data.name().to_owned(), data.name().to_owned()));
    stack(vec![
        finding(headline),
        columns(vec![own, theirs]),
        controls(vec![segments(
            "The paper’s database",
            PAPER,
            nearest.name(),
            databases.into(),
        )]),
        data_table("optima-table", table),
        aside(
            "A range is a tie, and “≤” means at or below the [[floor]]. The paper’s own databases are not available: the \
             examples are built its way from other public genomes, so expect similar figures, not equal ones.",
        ),
    ])
}
