//! The conspecific probability by identity. It is counted if the species are known, and estimated otherwise.

use leptos::prelude::*;
use otulab::{
    plot::{Figure, Ink, Style},
    results::{self as draw, Analyse, Conspecific, Curve, GenomeCurves},
    settings::Region,
    span::Coverage,
};

use crate::{
    lessons,
    state::*,
    ui::*,
    views::{
        Body, View,
        shared::{species_pairs, unlabelled},
    },
};

/// The names of the other datasets on the chart, separated by commas.
const OVERLAY: Key = Key::new("overlay").checked(|names| {
    match names
        .split(',')
        .find(|name| OVERLAYS.iter().all(|overlay| overlay.name != *name))
    {
        Some(name) => Err(format!("There is no overlay “{name}”")),
        None => Ok(()),
    }
});

pub const VIEW: View = View {
    name: "conspecific",
    question: "How often are similar sequences the same {taxon}?",
    slider: true,
    keys: &[OVERLAY],
    body: Body::Analysis(body),
};

/// A dataset to compare with: this data prepared in another way, or the example `genomes`.
#[derive(Clone, Copy)]
struct Overlay {
    name: &'static str,
    label: &'static str,
}

const OVERLAYS: [Overlay; 6] = [
    Overlay::new("v4", "This data, V4"),
    Overlay::new("two", "This data, 2 per species"),
    Overlay::new("genomes", "Genomes"),
    Overlay::new("genomes-two", "Genomes, 2 per species"),
    Overlay::new("genomes-v4", "Genomes, V4"),
    Overlay::new("genomes-v4-two", "Genomes, V4, 2 per species"),
];

impl Overlay {
    const fn new(name: &'static str, label: &'static str) -> Self {
        Self { name, label }
    }

    /// Whether the name contains this part: `genomes`, `v4`, or `two` (for two assemblies per species).
    fn has(self, part: &str) -> bool {
        self.name.split('-').any(|own| own == part)
    }

    fn is_on(self) -> bool {
        OVERLAY
            .text()
            .is_some_and(|names| names.split(',').any(|name| name == self.name))
    }

    fn switch(self) -> AnyView {
        let turn = move |on| {
            let is_on = |other: &&Self| {
                if other.name == self.name {
                    on
                } else {
                    other.is_on()
                }
            };
            let kept = OVERLAYS.iter().filter(is_on).map(|other| other.name);
            OVERLAY.set(untrack(|| kept.collect::<Vec<_>>()).join(","));
        };
        switch_with(
            self.label.to_owned(),
            Signal::derive(move || self.is_on()),
            Callback::new(turn),
        )
    }

    /// The overlay's probabilities, while it is switched on and once they have arrived. Failures go to `notices`.
    fn follow(
        self,
        analysis: &Analysis,
        notices: &mut Vec<AnyView>,
    ) -> Signal<Option<Conspecific>> {
        if self.has("genomes") {
            let (curve, latest) = (RwSignal::new(None), Latest::new());
            let fetch = move || async move {
                let region = if self.has("v4") {
                    Region::V4
                } else {
                    Region::Whole
                };
                match genome_curves(region).await {
                    Ok(GenomeCurves { all, balanced }) => {
                        curve.set(Some(if self.has("two") { balanced } else { all }))
                    }
                    Err(failure) => failure.alert(),
                }
            };
            Effect::new(move || {
                if self.is_on() && curve.read_untracked().is_none() {
                    latest.spawn(fetch());
                }
            });
            return Signal::derive(move || curve.get().filter(|_| self.is_on()));
        }
        let mut run = analysis.run.clone();
        if self.has("v4") {
            run.settings.region = Region::V4;
        } else {
            run.settings.per_species = std::num::NonZeroU32::new(2);
        }
        let asked = ask_of(move || self.is_on().then(|| (run.clone(), Analyse::default())));
        let why_no_optimum = move || {
            let reason = literal(asked.get()?.answer.why_no_optimum.as_ref()?);
            Some(format!("{}: {reason}", self.label))
        };
        notices.extend([
            asked.failure(),
            notice(move || why_no_optimum().unwrap_or_default()),
        ]);
        Signal::derive(move || asked.get()?.answer.conspecific.clone())
    }
}

fn body(analysis: &Analysis) -> AnyView {
    let results = analysis.results();
    let is_counted = results.conspecific.is_some();
    let offered = (0..)
        .zip(OVERLAYS)
        .filter(|(_, overlay)| match overlay.name {
            name if results.is_other_marker() => is_counted && name == "two",
            "v4" => is_counted && results.coverage != Coverage::V4,
            "two" => is_counted,
            _ => is_counted || results.is_estimated(),
        });
    let (mut notices, mut switches, mut others) = (Vec::new(), Vec::new(), Vec::new());
    for (index, overlay) in offered {
        switches.push(overlay.switch());
        others.push((
            overlay.label,
            Style::nth(index),
            overlay.follow(analysis, &mut notices),
        ));
    }
    let curves = analysis.with(move |analysis| {
        let others = others
            .iter()
            .filter_map(|&(name, style, probabilities)| curve(name, style, probabilities.get()));
        chart(analysis, others.collect(), true)
    });
    let curves = figure("conspecific-curve", analysis.with(kim), curves);
    let genomes = "“Genomes” is a built-in example with one gene from each genome, like a collection of isolates. “2 per \
                   species” keeps at most two [[assemblies]] per species.";
    let (curves, genomes) = match switches.is_empty() {
        true => (curves, ""),
        false => (
            group(
                "with-margin",
                vec![curves, switch_group("Compare with", switches)],
            ),
            genomes,
        ),
    };
    let meaning = match is_counted {
        true => paragraph(
            "The curve is the [[conspecific probability]], as in the paper’s Figure 1. No clustering is involved. The \
             curve differs between datasets, because it depends on the [[region]] and on how often each species was \
             sequenced.",
        ),
        false => stack(vec![
            aside(only_if(
                results.is_estimated(),
                "Each point is the mean probability of this data’s pairs at that identity. The curve can be bumpy, \
                 because the probability also depends on each pair’s nearest named species.",
            )),
            unlabelled::explanation(analysis),
        ]),
    };
    stack(vec![
        finding(analysis.with(at_slider)),
        unlabelled::assumption(analysis),
        curves,
        paragraph(analysis.with(unlabelled::check)),
        stack(notices),
        meaning,
        aside(genomes),
        unlabelled::why_no_optimum(analysis),
        species_pairs::at_slider("conspecific-pairs", analysis),
    ])
}

/// A curve of the chart, if there are probabilities for it.
pub fn curve(name: &str, style: Style, conspecific: Option<Conspecific>) -> Option<Curve> {
    Some(Curve {
        name: name.to_owned(),
        style,
        conspecific: conspecific?,
    })
}

/// The chart alone, with the probability at the slider's threshold as its caption.
pub fn compact(id: &str, analysis: &Analysis) -> AnyView {
    let caption = analysis.with(|analysis| {
        let (finding, kim) = (at_slider(analysis), kim(analysis));
        format!("{finding} [See the pairs](?view=conspecific). {kim}")
    });
    figure(
        id,
        caption,
        analysis.with(|analysis| chart(analysis, Vec::new(), false)),
    )
}

fn chart(analysis: &Analysis, mut others: Vec<Curve>, counts: bool) -> Option<Figure> {
    let (results, marks) = (analysis.results(), lessons::marks(analysis));
    let counts = counts && lessons::shows_details();
    Some(match (&results.conspecific, analysis.estimate()) {
        (own @ Some(_), _) => {
            others.splice(..0, curve("This data", Ink::Text.into(), own.clone()));
            draw::conspecific(&others, analysis.rank(), &marks, counts)
        }
        (None, Some(estimate)) => draw::estimated(&estimate, &others, &marks, counts),
        (None, None) if results.is_estimated() && analysis.estimate_failure().is_none() => {
            return None;
        }
        (None, None) => draw::pair_counts(&results.pairs, &marks),
    })
}

/// A sentence that gives the probability at the slider's threshold.
pub fn at_slider(analysis: &Analysis) -> String {
    let (results, tenths) = (analysis.results(), analysis.threshold().tenths());
    if let Some(bin) = results.conspecific.as_ref().and_then(|own| own.bin(tenths)) {
        let taxon = analysis.run.settings.taxon.as_deref();
        let within = taxon.map(|name| format!(" of {}", italic(name)));
        return match bin.probability() {
            Some(share) => format!(
                "Of the {}{} at {} [[identity]], **{}** {} the same {}.",
                words::counted(bin.pairs, "pair"),
                within.unwrap_or_default(),
                bin.span,
                words::percent(share),
                agreeing(bin.pairs, "is", "are"),
                analysis.rank()
            ),
            None if bin.is_withheld => draw::Bin::WITHHELD.to_owned(),
            None => format!(
                "No pair of labelled sequences has {} [[identity]].",
                bin.span
            ),
        };
    }
    let Some(&(span, pairs)) = results.pairs.iter().find(|(span, _)| span.holds(tenths)) else {
        return String::new();
    };
    let counted = words::counted(pairs, "pair");
    let bin = analysis
        .estimate()
        .and_then(|estimate| estimate.bin(tenths).copied());
    match bin.and_then(|bin| Some((bin.probability?, bin.confirmed))) {
        Some((mean, confirmed)) => format!(
            "Two sequences at {span} [[identity]] are the same species with a probability of **{mean}**. This data has \
             {counted} at that identity{}.",
            confirmed
                .map(|share| format!(
                    ", and whole genes confirm **{}** of them",
                    words::percent(share)
                ))
                .unwrap_or_default()
        ),
        None if pairs == 0 => format!("This data has no pairs at {span} [[identity]]."),
        None => format!("This data has {counted} at {span} [[identity]]."),
    }
}

fn kim(analysis: &Analysis) -> &'static str {
    only_if(
        lessons::marks(analysis).full_length,
        "The dotted line is the species boundary of [[Kim et al. (2014)|Kim et al.]] (2014).",
    )
}
