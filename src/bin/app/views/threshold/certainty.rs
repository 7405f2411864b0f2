//! How far the best threshold and the conspecific probabilities move when the data is resampled. For data without
//! known species, the view shows the range of their estimates instead.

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

/// The maximum number of assemblies per species in a random draw.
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
        _ => unlabelled::needs_species("Confidence intervals", analysis),
    }
}

fn estimated(analysis: &Analysis) -> AnyView {
    let headline = analysis.with(|analysis| {
        let certainty = analysis
            .estimate()
            .map(|estimate| estimate.advice.certainty());
        certainty.unwrap_or_else(|| {
            "The species are not known, so the threshold and the probabilities are estimates."
                .to_owned()
        })
    });
    let curve = figure(
        "certainty-conspecific",
        "The band shows how much the probability changes when the model is trained on other mixes of organisms.",
        analysis.with(|analysis| {
            let estimate = analysis.estimate()?;
            Some(draw::estimated(&estimate, &[], &analysis.marks(), false))
        }),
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
    let best = analysis.best().map(|best| best.range()).unwrap_or_default();
    // The setting `sampling` affects only the calibration. Clearing it lets these answers survive a change to it.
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
        format!(
            "The [[best threshold]] here is {best}. With another, comparable set of {ranks}, it would probably be \
             **{}**.",
            draw::interval(&answer.optima.overall)
        )
        })
    };
    let optima = analysis.with(move |analysis| {
        let spread = &resampled.get()?.answer.optima;
        let (title, marks) = (format!("With the {ranks} resampled"), analysis.marks());
        let variants = "95% of resamples";
        Some(draw::optima_spread(&title, variants, spread, &marks))
    });
    let draws = analysis.with(move |analysis| {
        let answered = drawn.get()?;
        let most = words::counted(answered.query.most.get(), "assembly");
        let title = format!("With at most {most} per species");
        let (spread, marks) = (&answered.answer, analysis.marks());
        Some(draw::optima_spread(&title, "All draws", spread, &marks))
    });
    let bins = analysis.with(move |analysis| {
        let (answer, marks) = (&resampled.get()?.answer, analysis.marks());
        Some(draw::conspecific_intervals(answer, rank, &marks))
    });
    let rows = || {
        format!(
            "“Overall” is the median over all algorithms and scores. The other rows are for {}.",
            words::algorithm(method())
        )
    };
    let moved = move || {
        let range = drawn.get().map(|reply| {
            let range = draw::interval(&reply.answer.overall);
            let most = words::counted(reply.query.most.get(), "assembly");
            format!(" With at most {most} per species, the best threshold is **{range}**.")
        });
        format!(
            "We drew assemblies at random, and repeated the draw {DRAWS} times.{} The result for all the data can \
             differ, because species that were sequenced very often count for more there.",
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
                    "The band is wide where a few {ranks} supply most of the pairs. Where all pairs are different \
                     {ranks}, the band shrinks to zero, which overstates the certainty."
                ),
                bins,
            ),
            stack(vec![
                paragraph(format!(
                    "Pairs are not independent: one {rank} with 100 genomes supplies 4,950 pairs. The app therefore \
                     [[resampling|resamples]] {ranks}, not pairs. It draws {ranks} at random {RESAMPLES} times, and \
                     scores each draw without clustering again."
                )),
                paragraph(
                    "Resampling measures random variation, not bias. Other organisms, or another part of the gene, can \
                     move the answer far outside these ranges. To see by how much, look at [each genus \
                     separately](?view=genera) or [compare two runs](?view=runs).",
                ),
            ]),
        ]),
        calibration::section_of(analysis, is_settled),
    ])
}
