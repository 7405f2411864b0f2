//! How far the best threshold and the conspecific probabilities move when the data is resampled, or,
//! without known species, how wide their estimates are.

use std::num::NonZeroU32;

use leptos::prelude::*;
use otulab::results::{self as draw, DRAWS, DrawAssemblies, RESAMPLES, ResampleSpecies};

use super::calibration;
use crate::{
    state::*,
    ui::*,
    views::{
        Body, View,
        shared::{counts, unlabelled},
    },
};

/// The most assemblies of a species in a draw.
const DRAW: Key = Key::new("draw").of::<NonZeroU32>();

pub const VIEW: View = View {
    name: "certainty",
    question: "How sure is this answer?",
    slider: false,
    keys: &[DRAW],
    body: Body::Analysis(body),
};

fn body(analysis: &Analysis) -> AnyView {
    match analysis.results() {
        results if results.optima.is_some() => resampled(analysis),
        results if results.is_estimated() => estimated(analysis),
        _ => unlabelled::needs_species("Intervals", analysis),
    }
}

fn estimated(analysis: &Analysis) -> AnyView {
    let headline = analysis.with(|analysis| {
        let advised = analysis.estimate().map(|it| it.advice.recommendation());
        advised.unwrap_or_else(|| {
            "Without known species, the threshold and the probabilities are estimates.".to_owned()
        })
    });
    let curve = figure(
        "certainty-conspecific",
        "The band shows how much the probability varies between kinds of community.",
        analysis.with(|it| Some(draw::estimated(&*it.estimate()?, &[], &it.marks(), false))),
    );
    stack(vec![
        finding(headline),
        unlabelled::assumption(analysis),
        columns(vec![
            unlabelled::advice_figure("certainty-advice", analysis),
            curve,
            unlabelled::explanation(analysis),
            paragraph(analysis.with(unlabelled::check)),
        ]),
    ])
}

fn resampled(analysis: &Analysis) -> AnyView {
    let (rank, ranks) = (analysis.rank(), analysis.rank().plural());
    let best = analysis.best().map(|it| it.range()).unwrap_or_default();
    // The sampling bears only on the calibration, so these answers outlast a change of it.
    let mut run = analysis.run.clone();
    run.settings.sampling = None;
    let resampled = ask_of({
        let run = run.clone();
        move || Some((run.clone(), ResampleSpecies))
    });
    let drawn = ask_of(move || {
        // The draws take longer, so they wait their turn.
        resampled.get()?;
        let most = DRAW.get().or(NonZeroU32::new(2))?;
        Some((run.clone(), DrawAssemblies { most }))
    });
    let has_failed = resampled.has_failed();
    let is_settled =
        Signal::derive(move || has_failed.get() || drawn.settled(|_| String::new()).is_some());
    let headline = move || {
        resampled.settled(|answer| {
        let overall = &answer.optima.overall;
        format!(
            "The [[best threshold]] here is {best}. With another sample of such {ranks} it would likely be **{}**.",
            draw::interval(overall)
        )
    })
    };
    let optima = analysis.with(move |analysis| {
        let spread = &resampled.get()?.answer.optima;
        Some(draw::optima_spread(
            &format!("With the {ranks} resampled"),
            "95% of resamples",
            spread,
            &analysis.marks(),
        ))
    });
    let draws = analysis.with(move |analysis| {
        let answered = drawn.get()?;
        let title = format!(
            "With at most {} a species",
            words::counted(answered.query.most.get(), "assembly")
        );
        Some(draw::optima_spread(
            &title,
            "All draws",
            &answered.answer,
            &analysis.marks(),
        ))
    });
    let bins = analysis.with(move |analysis| {
        Some(draw::conspecific_intervals(
            &resampled.get()?.answer,
            rank,
            &analysis.marks(),
        ))
    });
    let rows = || {
        format!(
            "“Overall” is the median of all algorithms and scores, and the other rows are {}’s.",
            words::algorithm(method())
        )
    };
    let moved = move || {
        let range = drawn.get().map(|it| {
            format!(
                ", which put it at **{}**",
                draw::interval(&it.answer.overall)
            )
        });
        format!(
            "{DRAWS} draws, each clustered anew{}. They show how much is owed to a few species that were sequenced very often.",
            range.unwrap_or_default()
        )
    };
    let sizes = choices(&[("1", "1"), ("2", "2"), ("3", "3"), ("5", "5")]);
    stack(vec![
        awaited_finding(headline),
        resampled.failure(),
        aside(analysis.with(counts::floor_offer)),
        columns(vec![
            figure("certainty-optima", rows, optima),
            stack(vec![
                unless(drawn.has_failed(), figure("certainty-draws", moved, draws)),
                drawn.failure(),
                controls(vec![
                    algorithm_menu(&otulab::cluster::Method::ALL),
                    segments("Assemblies per species in a draw", DRAW, "2", sizes),
                ]),
            ]),
            figure(
                "certainty-conspecific",
                format!(
                    "The band is wide where a few {ranks} supply most of the pairs. Where no pair here is of one {rank} it has no width, though other data may have some."
                ),
                bins,
            ),
            stack(vec![
                paragraph(format!(
                    "Pairs are not independent: one {rank} with a hundred genomes supplies 4,950 of them. So it is the {ranks} \
                     that are [[resampling|resampled]], {RESAMPLES} times, and the same OTUs are scored again each time."
                )),
                paragraph(
                    "That measures chance, not bias. Other kinds of organism, or another part of the gene, can move the answer \
                     well beyond these ranges: see [each genus by itself](?view=genera), or [compare two runs](?view=runs).",
                ),
            ]),
        ]),
        calibration::section_of(analysis, is_settled),
    ])
}
