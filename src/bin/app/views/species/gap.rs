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
    question: "Is there a gap between each {taxon} and its nearest relative?",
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
    let name = move || match &selected.get()?.species[..] {
        [only] => Some(only.clone()),
        _ => None,
    };
    let chart = analysis.with(move |analysis| {
        let gaps = &asked.get()?.answer;
        Some(draw::gaps(gaps, analysis.threshold(), name().as_deref()))
    });
    let floor = words::threshold(analysis.floor());
    let caption = move || {
        let singles = asked.get().map_or(0, |reply| {
            reply.answer.species.len() - reply.answer.plotted().count()
        });
        let singles = (singles > 0).then(|| {
            format!(
                " Names with only one sequence ({} here) are not drawn, but they still count as relatives.",
                words::count(singles as u64)
            )
        });
        format!(
            "A point below the diagonal has a [[barcode gap]]. For points in the shaded corner, the threshold falls \
             inside that gap. Points left of the vertical line can be [[split]], and points above the horizontal line can \
             be [[lumped]]. Identities below [[floor|{floor}]] were not computed, and are drawn at the edge \
             of the chart.{}",
            singles.unwrap_or_default()
        )
    };
    let chosen = move || {
        let (answered, name) = asked.get().zip(name())?;
        let gaps = &answered.answer;
        let species = gaps.species.iter().find(|species| species.name == name)?;
        Some(account(species, gaps))
    };
    let list = move || {
        let gaps = &asked.get()?.answer;
        let shown = |identity: Option<Identity>| {
            identity
                .map_or(
                    format!("below {}", words::threshold(gaps.floor)),
                    words::identity,
                )
                .into()
        };
        let rows = gaps.plotted().map(|species| {
            let nearest = species.nearest.as_ref().map_or("", |(name, _)| name);
            let gap = match species.has_gap(gaps.floor) {
                Some(true) => "yes",
                Some(false) => "no",
                None => "unknown",
            };
            [
                Cell::taxon(&species.name),
                gap.into(),
                shown(species.least()),
                shown(species.highest()),
                Cell::taxon(nearest),
                species.records.into(),
            ]
        });
        let table = Table::new(
            [
                &words::capital(gaps.rank),
                "Gap",
                "Lowest identity within",
                "Highest identity with a relative",
                "Nearest relative",
                "Sequences",
            ],
            rows,
        );
        let mut file = gaps.table();
        file.rows.retain(|row| row[1] != Cell::Count(1));
        let link =
            |row: &[Cell], column| matches!(column, 0 | 4).then(|| Select::species(&row[column]));
        let title = format!("The {} with two or more sequences", gaps.rank.plural());
        Some(Rows::new(&title, table).saved_as(file).linked(link))
    };
    stack(vec![
        awaited_finding(
            analysis.with(move |analysis| asked.settled(|gaps| gaps.finding(analysis.threshold()))),
        ),
        asked.failure(),
        controls(vec![selection::search(analysis)]),
        unknown,
        paragraph(move || chosen().unwrap_or_default()),
        figure("gap-species", caption, chart),
        data_table("gap-list", list),
    ])
}

/// Gives a species' lowest identity within itself and its highest with another species. Each links to its pair.
fn account(species: &SpeciesGap, gaps: &Gaps) -> String {
    let below = format!("less than {}", words::threshold(gaps.floor));
    let link = |pair: &Extreme| {
        let [a, b] = &pair.ids;
        Select::pair(a, b).link(&pair.identity.map_or(below.clone(), words::identity))
    };
    let name = selection::name(&species.name);
    let within = match &species.within {
        Some(pair) => format!(
            "The least similar sequences of {name} are {} identical.",
            link(pair)
        ),
        None => format!("{name} has only one sequence."),
    };
    let nearest = match &species.nearest {
        Some((other, pair)) => format!(
            "up to {} identical to {}",
            link(pair),
            selection::name(other)
        ),
        None => format!("{below} identical to every other {}", gaps.rank),
    };
    format!("{within} This {} is {nearest}.", gaps.rank)
}
