//! Which species are matched, lumped or split, and why.

use leptos::prelude::*;
use otulab::{
    plot::{Figure, Marks},
    results::{
        self as draw, CountFates, Fate, FateCount, Fates, FatesAt, Lumping, PairsOf, Selected,
        paper::{Tradeoff, tradeoff},
    },
};

use crate::{
    state::*,
    ui::*,
    views::{
        Body, View,
        shared::{counts, selection, species_pairs, unlabelled},
    },
};

/// The species to show while nothing is selected. It is set only once the slider has made another species the worst.
const STAND_IN: Key = Key::selection("shown").continuous();

pub const VIEW: View = View {
    name: "species",
    question: "Which {taxa} are lumped, and which are split?",
    slider: true,
    keys: &[STAND_IN],
    body: Body::Analysis(body),
};

fn body(analysis: &Analysis) -> AnyView {
    if analysis.results().triplets.species == 0 {
        return unlabelled::needs_species("Counts of lumping and splitting", analysis);
    }
    let asked = ask(analysis, |analysis| {
        Some(FatesAt {
            method: method(),
            threshold: analysis.threshold(),
        })
    });
    let (rank, taxa) = (analysis.rank(), analysis.rank().plural());
    let (selected, unknown) = selection::selected(analysis);
    // With nothing selected, show the worst species of the first answer, and keep it as the slider moves.
    let stand_in = Memo::new(move |last: Option<&Option<Selected>>| {
        last.cloned()
            .flatten()
            .or_else(|| named_or_worst(&asked.get()?.answer, STAND_IN.text()))
    });
    Effect::new(move || {
        if let (Some(kept), Some(answered)) = (stand_in.get(), asked.get()) {
            let is_worst = named_or_worst(&answered.answer, None).as_ref() == Some(&kept);
            STAND_IN.set(if is_worst { "" } else { &kept.name });
        }
    });
    let shown = Memo::new(move |_| selected.get().or_else(|| stand_in.get()));
    let places = move |fates: &Fates| {
        fates.places(
            &shown
                .get()
                .map(|selected| selected.species)
                .unwrap_or_default(),
        )
    };
    let map = move || {
        let fates = &asked.get()?.answer;
        Some(draw::species_map(fates, &places(fates), None))
    };
    let species_to_otus = move || {
        let fates = &asked.get()?.answer;
        Some(draw::species_to_otus(
            &shown.get()?.name,
            fates,
            &places(fates),
        ))
    };
    let story = steady(move || {
        let fates = &asked.get()?.answer;
        Some(story(&shown.get()?, fates, &places(fates)))
    });
    let list = move || {
        let fates = &asked.get()?.answer;
        let headings = [
            &words::capital(rank),
            "Outcome",
            "Sequences",
            "Genomes",
            "OTUs",
            "Split by",
            "Lumped with",
        ];
        let title = format!("All {taxa} at {}", words::threshold(fates.threshold));
        let rows = Rows::new(&title, headed(fates.table(), &headings));
        Some(rows.linked(|row, column| (column == 0).then(|| Select::species(&row[0]))))
    };
    let pairs = Memo::new(move |last: Option<&Option<PairsOf>>| match asked.get() {
        Some(answered) => Some(PairsOf {
            selection: shown.get()?.name,
            lumped_with: answered.answer.lumped_with(&places(&answered.answer)),
        }),
        None => last.cloned().flatten(),
    });
    stack(vec![
        awaited_finding(move || asked.settled(headline)),
        asked.failure(),
        controls(vec![selection::search(analysis)]),
        unknown,
        columns(vec![
            figure(
                "species-map",
                "The marks are in alphabetical order, so members of a genus are next to each other. Choose a mark to see \
                 its OTUs.",
                map,
            ),
            figure("species-tangle", story, species_to_otus),
        ]),
        species_pairs::of_group("species-pairs", analysis, pairs),
        folded(
            format!("All {taxa}, as a table"),
            vec![data_table("species-list", list)],
        ),
        sweep(analysis),
    ])
}

/// The species called `name`, or else the species with the worst fate. Ties go to the one with the most records.
fn named_or_worst(fates: &Fates, name: Option<String>) -> Option<Selected> {
    let species = fates.species.iter().rev().max_by_key(|species| {
        (
            name.as_deref() == Some(fates.name(species)),
            species.fate,
            species.records(),
        )
    })?;
    let name = fates.name(species).to_owned();
    Some(Selected {
        species: vec![name.clone()],
        name,
        record: String::new(),
        genus: None,
        sequences: Vec::new(),
    })
}

fn headline(fates: &Fates) -> String {
    let count = FateCount::new(&fates.species);
    let matched = count.fates[Fate::Matched as usize];
    let rest: Vec<_> = count.fates[1..]
        .iter()
        .zip([
            "[[lumped]] with others",
            "[[split]]",
            "both lumped and split",
        ])
        .filter(|(count, _)| **count > 0)
        .map(|(&count, fate)| {
            let verb = agreeing(count, "is", "are");
            format!("{} {verb} {fate}", words::count(count.into()))
        })
        .collect();
    let rest = match &rest[..] {
        [] => String::new(),
        [only] => format!(" The other {only}."),
        several => format!(" Of the rest, {}.", words::joined(several)),
    };
    format!(
        "{}, **{} of {}** {}.{rest}",
        words::at(method(), fates.threshold),
        words::count(matched.into()),
        words::ranked(count.species(), fates.rank),
        counts::are_matched(matched),
    )
}

/// Says whether the selection is matched, lumped or split, with links to related views.
fn story(shown: &Selected, fates: &Fates, places: &[usize]) -> String {
    let name = selection::name(&shown.name);
    let outcome = match *places {
        [] => return format!("{name} has no known {}.", fates.rank),
        [at] => {
            let species = &fates.species[at];
            let cause = species.cause().map(|cause| {
                format!(
                    " It is split by differences between {}.",
                    cause.replace("paralogs", "[[paralogs]]")
                )
            });
            format!(
                "{name} is **{}**.{}",
                species.fate.label(),
                cause.unwrap_or_default()
            )
        }
        _ => {
            let matched = places
                .iter()
                .filter(|&&at| fates.species[at].fate == Fate::Matched)
                .count();
            format!(
                "Of the {} of {name}, **{matched}** {}.",
                words::ranked(places.len() as u32, fates.rank),
                counts::are_matched(matched)
            )
        }
    };
    let link = |view, text| Select::species(&shown.name).in_view(view).link(text);
    format!(
        "{outcome} See {}, or {}.",
        link("variation", "where its sequences differ"),
        link("regions", "which region separates the members of its genus")
    )
}

/// The counts of matched, lumped and split species at every threshold.
fn sweep(analysis: &Analysis) -> AnyView {
    let asked = ask(analysis, |_| Some(CountFates { method: method() }));
    let chart = |id, caption: Text, draw: fn(&Lumping, &Marks) -> Figure| {
        let make = move |analysis: &Analysis| Some(draw(&asked.get()?.answer, &analysis.marks()));
        figure(id, caption, analysis.with(make))
    };
    let copies = analysis.with(move |analysis| {
        let Some(answered) = asked.get() else {
            return String::new();
        };
        match answered.answer.at(analysis.threshold()).filter(|_| answered.answer.has_paralogs()) {
            Some(count) => format!(
                "At {}, differences between [[paralogs]] split {}. Differences between strains split {}.",
                words::threshold(analysis.threshold()),
                words::ranked(count.by_paralogs, analysis.rank()),
                words::count(count.by_strains.into())
            ),
            None => "This data has only one copy of the gene per genome, so it cannot show [[paralogs]] splitting a \
                     genome. [See an example with several copies](?example=paralogs)."
                .to_owned(),
        }
    });
    section(
        "Across the thresholds",
        vec![
            asked.failure(),
            columns(vec![
                chart(
                    "species-fates",
                    "Click a threshold on the chart to move the slider there.".into(),
                    draw::fate_counts,
                ),
                chart("species-paralogs", copies.into(), draw::paralogs),
                // This figure now belongs to the view `paper`, but saved embeds and lessons still ask for it here.
                live(move || {
                    let draw = move || {
                        let lumping = asked.get()?.answer.clone();
                        Some(tradeoff(&[Tradeoff {
                            is_v4: None,
                            lumping,
                            by_probability: None,
                        }]))
                    };
                    (EMBED.is_set() || LESSON.is_set())
                        .then(|| figure("species-tradeoff", "", draw))
                }),
            ]),
            paragraph(
                "Which does more harm, lumping or splitting? [See the paper and the reply to it](?view=paper&mine=1).",
            ),
        ],
    )
}
