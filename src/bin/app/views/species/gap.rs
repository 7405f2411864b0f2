//! The barcode gap of each species.

use otulab::{
    align::Identity,
    results::{self as draw, Extreme, Gaps, MeasureGaps, SpeciesGap},
    table::{Cell, Table},
};

use leptos::prelude::*;

use crate::{
    state::*,
    ui::*,
    views::{
        Body, View,
        shared::{selection, unlabelled},
    },
};

pub const VIEW: View = View {
    name: "gap",
    question: "Is there a gap between each {taxon} and the next?",
    slider: true,
    keys: &[],
    body: Body::Analysis(body),
};

fn body(analysis: &Analysis) -> AnyView {
    if analysis.results().optima.is_none() {
        return unlabelled::needs_species("Barcode gaps", analysis);
    }
    let asked = ask(analysis, |_| Some(MeasureGaps));
    let (selected, unknown) = selection::selected(analysis);
    let name = move || {
        selected
            .get()?
            .species
            .first()
            .filter(|_| selected.get().is_some_and(|it| it.species.len() == 1))
            .cloned()
    };
    let chart = analysis.with(move |analysis| {
        Some(draw::gaps(
            &asked.get()?.answer,
            analysis.threshold(),
            name().as_deref(),
        ))
    });
    let caption = move || {
        let singles = asked.get().map_or(0, |it| {
            it.answer.species.len() - it.answer.plotted().count()
        });
        let singles = (singles > 0).then(|| {
            format!(
                " The {} with one record each are only neighbours here.",
                words::count(singles as u64)
            )
        });
        format!(
            "Points under the diagonal have a gap. In the shaded corner the threshold lies in it; left of the upright line it can \
             [[split]], and above the level one it can [[lumped|lump]]. What is under the [[floor]] stands in the margins.{}",
            singles.unwrap_or_default()
        )
    };
    let chosen = move || {
        let (answered, name) = asked.get().zip(name())?;
        Some(account(
            answered.answer.species.iter().find(|it| it.name == name)?,
            &answered.answer,
        ))
    };
    let list = move || {
        let gaps = &asked.get()?.answer;
        let shown = |it: Option<Identity>| {
            it.map_or(
                format!("under {}", words::threshold(gaps.floor)),
                words::identity,
            )
            .into()
        };
        let rows = gaps.plotted().map(|it| {
            let other = it.nearest.as_ref().map_or("", |it| &it.0);
            let gap = it
                .has_gap(gaps.floor)
                .map_or("unknown", |it| if it { "yes" } else { "no" });
            [
                it.name.as_str().into(),
                gap.into(),
                shown(it.least()),
                shown(it.highest()),
                other.into(),
                it.records.into(),
            ]
        });
        let table = Table::new(
            [
                &words::capital(gaps.rank),
                "Gap",
                "Least within",
                "Highest with another",
                "That other",
                "Records",
            ],
            rows,
        );
        let mut file = gaps.table();
        file.rows.retain(|row| row[1] != Cell::Count(1));
        let link =
            |row: &[Cell], column| (matches!(column, 0 | 4)).then(|| Select::species(&row[column]));
        Some(
            Rows::new("Each with two or more records", table)
                .saved_as(file)
                .linked(link),
        )
    };
    stack(vec![
        awaited_finding(
            analysis.with(move |analysis| asked.settled(|it| it.finding(analysis.threshold()))),
        ),
        asked.failure(),
        controls(vec![selection::search(analysis)]),
        unknown,
        paragraph(move || chosen().unwrap_or_default()),
        figure("gap-species", caption, chart),
        data_table("gap-list", list),
    ])
}

/// The two identities of a species, each a link to its pair.
fn account(species: &SpeciesGap, gaps: &Gaps) -> String {
    let under = format!("under {}", words::threshold(gaps.floor));
    let link = |Extreme {
                    ids: [a, b],
                    identity,
                }: &Extreme| {
        Select::pair(a, b).link(&identity.map_or(under.clone(), words::identity))
    };
    let within = species
        .within
        .as_ref()
        .map_or("has one record".to_owned(), |it| {
            format!("is at least {} identical within itself", link(it))
        });
    let nearest = (species.nearest.as_ref()).map_or(
        format!("{under} identical to any other"),
        |(name, pair)| {
            format!(
                "up to {} identical to {}",
                link(pair),
                selection::name(name)
            )
        },
    );
    format!(
        "{} {within}, and is {nearest}.",
        selection::name(&species.name)
    )
}
