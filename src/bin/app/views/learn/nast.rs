//! Compares identities from a NAST template with pairwise identities, and shows both alignments of one pair.

use leptos::prelude::*;
use otulab::{
    results::{self as draw, AlignBothWays, NAST_SEQUENCES, NastTrial, TryNast},
    settings::Definition,
};

use crate::{
    state::*,
    ui::*,
    views::{
        Body, View,
        shared::{peaks, selection},
    },
};

pub const VIEW: View = View {
    name: "nast",
    question: "Does it matter how the sequences are aligned?",
    slider: false,
    keys: &[peaks::PEAKS],
    body: Body::Analysis(body),
};

fn body(analysis: &Analysis) -> AnyView {
    let template = loaded(true.into(), async || backend().template().await);
    let trial = ask(analysis, move |_| {
        Some(TryNast {
            template: template.get()?,
        })
    });
    let pair = Memo::new(move |_| match selection::current().zip(OTHER.text()) {
        Some(pair) => Some(pair.into()),
        None => Some(trial.get()?.answer.pairs.first()?.ids.clone()),
    });
    let both = ask(analysis, move |_| {
        let (template, pair) = (template.get()?, pair.get()?);
        Some(AlignBothWays { template, pair })
    });
    let alignment = |id, way: usize, name: &'static str, caption: &'static str| {
        figure(id, caption, move || {
            let pair = &both.get()?.answer[way];
            let identity = pair.tally().identity(Definition::Columns);
            let differences = words::counted(identity.differences(), "difference");
            let title = format!("{name}: {differences}, {}", words::identity(identity));
            Some(draw::alignment(&title, pair, false))
        })
    };
    let caption = move || {
        let genes = trial.get().map_or(0, |reply| reply.answer.genes);
        format!(
            "This repeats the paper’s Figure 2 for up to {NAST_SEQUENCES} of the most abundant sequences. Identity is \
             counted over all columns. Choose a point to see both alignments. This template has {genes} genes, whereas \
             mothur’s has thousands, so mothur’s results will differ."
        )
    };
    let alignments = columns(vec![
        alignment(
            "nast-pairwise",
            0,
            "Pairwise",
            "The two sequences are aligned directly, so the gaps go where they avoid the most differences. Overhanging ends count as differences here.",
        ),
        alignment(
            "nast-template",
            1,
            "Through the template",
            "Each sequence is aligned to a template gene instead, so their gaps may not line up.",
        ),
    ]);
    let scatter = move || {
        let trial = trial.get().filter(|reply| !reply.answer.pairs.is_empty())?;
        Some(draw::nast(&trial.answer, pair.read().as_ref()))
    };
    stack(vec![
        awaited_finding(move || trial.settled(headline)),
        trial.failure(),
        paragraph(
            "mothur does not align two sequences to each other. It uses [[NAST]] to fit each sequence into a fixed \
             reference alignment, called the template, and then compares the rows. That is fast, but an inserted \
             base can push the neighbouring bases out of place.",
        ),
        figure("nast-scatter", caption, scatter),
        both.failure(),
        alignments,
        peaks::panel("nast-peaks", analysis, move || {
            let sides = &both.get()?.answer[0].sides;
            Some(sides.iter().map(|side| side.id.clone()).collect())
        }),
    ])
}

fn headline(trial: &NastTrial) -> String {
    let Some(worst) = trial.pairs.first() else {
        return "This test counts overhanging ends as differences, as the paper does. That lowers the \
                identity of sequences that start or end at different places. No pair of distinct sequences here \
                reaches 90%, so there is nothing to compare. [Try the soil example](?example=soil100)."
            .to_owned();
    };
    let all = words::counted(trial.pairs.len(), "pair");
    let [lower, higher] = trial.lower_and_higher();
    let [lower, higher] = [lower, higher].map(|count| {
        if count == 0 {
            "none".to_owned()
        } else {
            words::count(count.into())
        }
    });
    let loss = if worst.loss() > 0.0 {
        format!(", by up to {:.1} percentage points", worst.loss())
    } else {
        String::new()
    };
    format!(
        "Of {all} above 90% identity, NAST gives **{lower} a lower identity** than direct alignment does{loss}. It \
         gives {higher} a higher identity."
    )
}
