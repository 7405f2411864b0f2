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
        .ok_or_else(|| "Use HiQFL, HiQFL_1, HiQV4 or HiQV4_1".to_owned())
});

pub const VIEW: View = View {
    name: "optima",
    question: "Where does each algorithm do best?",
    slider: false,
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

fn body(analysis: &Analysis) -> AnyView {
    let all = optima(analysis).and_then(Optima::consensus);
    let per_species = analysis.run.settings.per_species;
    let one_each = per_species.is_some_and(|most| most.get() == 1);
    let nearest = Published::like(analysis.results().coverage == Coverage::V4, one_each);
    let chosen = || published(&PAPER.text()?);
    let paper = move || chosen().unwrap_or(nearest);
    let is_16s = !analysis.results().is_other_marker();
    let headline = move || {
        let theirs = paper()
            .optima()
            .consensus()
            .map(|all| words::threshold(all.median))
            .unwrap_or_default();
        let own = all.map_or("No threshold can be scored on this data.".to_owned(), |all| {
            let [lowest, highest] = [all.lowest, all.highest].map(words::threshold);
            let spread = (lowest != highest).then(|| {
                format!(
                    " Depending on the algorithm and the score, it lies between {lowest} and {highest}."
                )
            });
            format!(
                "The [[best threshold]] for this data is **{}**.{}",
                all.best.range(),
                spread.unwrap_or_default()
            )
        });
        let theirs = is_16s.then(|| {
            format!(
                " The paper’s median is **{theirs}** ({}).",
                paper().description()
            )
        });
        own + &theirs.unwrap_or_default()
    };
    let own = figure(
        "optima-own",
        "The scores are [[RR]], [[MCC_sp]], [[Bij]] and [[NMI]]. A line spans thresholds that score equally well.",
        analysis.with(move |analysis| {
            let title = format!("The best thresholds for {}", analysis.source.title());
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
                "Lowest equally good threshold",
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
                "These are the published values for {}. Source: {}.",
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
            let title = format!("The paper: {}", paper().description());
            Some(draw::optima(&title, &paper().optima(), &marks))
        }),
    );
    let table = analysis.with(move |analysis| {
        let title = format!(
            "This data beside the paper’s Table 1 for {} ({})",
            paper().description(),
            paper().name()
        );
        let own = optima(analysis).cloned().unwrap_or_else(Optima::unknown);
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
                    2 => Some(select.in_view("scores")),
                    3 => Some(select.in_view("species")),
                    _ => None,
                }
            }),
        )
    });
    let databases = Published::ALL.map(|data| (data.name().to_owned(), data.name().to_owned()));
    stack(vec![
        finding(headline),
        unlabelled::why_no_optimum(analysis),
        columns(all.map(|_| own).into_iter().chain([theirs]).collect()),
        controls(vec![segments(
            "The paper’s database",
            PAPER,
            nearest.name(),
            databases.into(),
        )]),
        data_table("optima-table", table),
        aside(
            "A range means that several thresholds score equally well. The paper’s own databases are not available. The \
             examples were built in the same way from other public genomes, so expect similar values but not identical \
             ones.",
        ),
    ])
}
