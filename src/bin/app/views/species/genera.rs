//! The best threshold for each genus, when that genus is clustered alone.

use leptos::prelude::*;
use otulab::{
    Rank,
    metrics::Metric,
    results::{self as draw, Genera, JudgeGenera},
    table::{Cell, Table},
};

use crate::{
    state::*,
    ui::*,
    views::{
        Body, View,
        shared::{selection, unlabelled},
    },
};

/// The score by which the best threshold is chosen.
const METRIC: Key = Key::new("metric").checked(|name| match name.parse()? {
    Metric::MccSw => {
        Err("MCC_SW does not use the species names, so it cannot pick a threshold".to_owned())
    }
    _ => Ok(()),
});

pub const VIEW: View = View {
    name: "genera",
    question: "Does one threshold suit every genus?",
    slider: false,
    keys: &[METRIC],
    body: Body::Analysis(body),
};

fn metric() -> Metric {
    METRIC.get().unwrap_or(Metric::MccSp)
}

fn body(analysis: &Analysis) -> AnyView {
    if analysis.results().optima.is_none() {
        return unlabelled::needs_species("Thresholds by genus", analysis);
    }
    let asked = ask(analysis, |_| Some(JudgeGenera { method: method() }));
    let (selected, unknown) = selection::selected(analysis);
    let genus = move || selected.get()?.genus;
    let chart = analysis.with(move |analysis| {
        let (genera, marks) = (&asked.get()?.answer, analysis.marks());
        Some(draw::genera(genera, metric(), genus().as_deref(), &marks))
    });
    let list = move || {
        let genera = &asked.get()?.answer;
        let rows = genera.by(metric()).map(|(genus, best)| {
            let score = Cell::Number {
                value: best.value,
                decimals: 3,
            };
            [
                Cell::taxon(&genus.name),
                best.to_string().into(),
                genus.species.into(),
                genus.records.into(),
                score,
            ]
        });
        let table = Table::new(
            ["Genus", "Best threshold", "Species", "Sequences", "Score"],
            rows,
        );
        let best: Vec<_> = genera
            .by(metric())
            .map(|(genus, best)| (Cell::taxon(&genus.name), best.threshold))
            .collect();
        Some(Rows::new("Every genus", table).linked(move |row, column| {
            let (_, best) = best
                .iter()
                .find(|genus| genus.0 == row[0])
                .filter(|_| column == 0)?;
            let select = Select::species(&row[0]).in_view("species");
            Some(select.with("threshold", best))
        }))
    };
    let about_selected = move || {
        let Some((answered, name)) = asked.get().zip(genus()) else {
            return String::new();
        };
        let link = |view, text| Select::species(&name).in_view(view).link(text);
        let best = match answered
            .answer
            .by(metric())
            .find(|genus| genus.0.name == name)
        {
            Some((_, best)) => format!(
                "has its best threshold at **{best}**, with a score of {:.2}",
                best.value
            ),
            None => "has too few species or sequences for a best threshold".to_owned(),
        };
        format!(
            "{} {best}. See {}, or {}.",
            italic(&name),
            link("species", "its species"),
            link("regions", "which region separates them")
        )
    };
    let excluded = move || {
        let caption =
            "The chart shows the genera with the most species. Each genus is clustered alone.";
        match asked.get().map_or(0, |reply| reply.answer.excluded) {
            0 => caption.to_owned(),
            count => format!(
                "{caption} To be included, a genus must have at least two species, one of them with two or more \
                 sequences. That excludes {}.",
                words::ranked(count, Rank::Genus)
            ),
        }
    };
    let is_empty = Signal::derive(move || {
        asked.has_failed().get()
            || asked
                .get()
                .is_some_and(|reply| reply.answer.by(metric()).next().is_none())
    });
    let metrics =
        Metric::SPECIES.map(|metric| (metric.name().to_owned(), metric.symbol().to_owned()));
    stack(vec![
        awaited_finding(move || asked.settled(headline)),
        asked.failure(),
        controls(vec![
            selection::search(analysis),
            algorithm_menu(&otulab::cluster::Method::OFFERED[..6]),
            segments("Score", METRIC, "mcc_sp", metrics.into()),
        ]),
        unknown,
        paragraph(about_selected),
        unless(
            is_empty,
            stack(vec![
                figure("genera-optima", excluded, chart),
                data_table("genera-list", list),
            ]),
        ),
    ])
}

fn headline(genera: &Genera) -> String {
    let bests = Vec::from_iter(genera.by(metric()));
    let loosest = bests.iter().min_by_key(|(_, best)| best.threshold);
    let strictest = bests.iter().max_by_key(|(_, best)| best.lowest);
    let Some((loosest, strictest)) = loosest.zip(strictest) else {
        return "This data cannot answer that. It needs a genus with at least two species, one of them with two or more sequences.".to_owned();
    };
    let (lowest, highest) = (loosest.1.threshold, strictest.1.lowest);
    let all = words::ranked(bests.len() as u32, Rank::Genus);
    let [low, high] = [lowest, highest].map(words::threshold);
    if highest <= lowest {
        return match bests.len() {
            1 => format!(
                "This data cannot answer that, because only one genus has enough species. Its best threshold is **{low}**."
            ),
            _ => format!(
                "For this data it may. The ranges of best thresholds for the {all} overlap at **{low}**."
            ),
        };
    }
    let more = if highest == Threshold::MAX {
        ""
    } else {
        " or more"
    };
    format!(
        "No. The best threshold differs among the {all}. {} needs **{low} or below**, whereas {} needs \
         **{high}{more}**.",
        italic(&loosest.0.name),
        italic(&strictest.0.name)
    )
}
