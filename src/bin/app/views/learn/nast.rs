//! Identities from a NAST template against pairwise ones, and both alignments of a pair.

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
            Some(draw::alignment(
                &format!("{name}: {differences}, {}", words::identity(identity)),
                pair,
                false,
            ))
        })
    };
    let caption = move || {
        let genes = trial.get().map_or(0, |it| it.answer.genes);
        format!(
            "The paper’s Figure 2, for up to {NAST_SEQUENCES} of the most abundant sequences, counted over all columns. Choose a point \
             to see both alignments. The template here has {genes} genes; mothur’s has thousands, so its figures differ."
        )
    };
    let alignments = columns(vec![
        alignment(
            "nast-pairwise",
            0,
            "Pairwise",
            "Aligned to each other, gaps go where they save the most differences.",
        ),
        alignment(
            "nast-template",
            1,
            "Through the template",
            "Each was aligned to a template gene and not to the other, so their gaps need not line up.",
        ),
    ]);
    let scatter = move || {
        let trial = trial.get().filter(|it| !it.answer.pairs.is_empty())?;
        Some(draw::nast(&trial.answer, pair.read().as_ref()))
    };
    stack(vec![
        awaited_finding(move || trial.settled(headline)),
        trial.failure(),
        paragraph(
            "mothur does not align two sequences to each other. It fits each into the fixed columns of a template, by [[NAST]], and \
             compares the rows. That is quick, but a letter for which there is no column pushes its neighbours out of place.",
        ),
        figure("nast-scatter", caption, scatter),
        both.failure(),
        alignments,
        peaks::panel("nast-peaks", analysis, move || {
            Some(
                both.get()?.answer[0]
                    .sides
                    .each_ref()
                    .map(|it| it.id.clone())
                    .into(),
            )
        }),
    ])
}

fn headline(trial: &NastTrial) -> String {
    let Some(worst) = trial.pairs.first() else {
        return "This data has no two distinct sequences that are 90% identical, so there is nothing to compare. \
                [Try the soil example](?example=soil100)."
            .to_owned();
    };
    let (all, [lower, higher]) = (
        words::counted(trial.pairs.len(), "pair"),
        trial.lower_and_higher(),
    );
    let [lower, higher] = [lower, higher].map(|count| {
        if count == 0 {
            "none".to_owned()
        } else {
            words::count(count.into())
        }
    });
    let loss = if worst.loss() > 0.0 {
        format!(", by up to {:.1} points", worst.loss())
    } else {
        String::new()
    };
    format!(
        "Of {all} above 90%, a template makes **{lower} look less alike** than they are{loss}. It makes {higher} look more alike."
    )
}
