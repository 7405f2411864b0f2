//! The part of the comparison that the reference gives: each sequence's nearest species, and the probability.

use leptos::prelude::*;
use otulab::{
    reference::Naming,
    results::{Compare, JudgePair},
};

use crate::{lessons::Course, state::*, ui::*, views::shared::unlabelled};

/// What the reference says of the pair on screen.
#[derive(Clone, Copy)]
pub struct Judgement {
    pair: Memo<Option<JudgePair>>,
    ready: Loaded<()>,
    asked: Asked<JudgePair>,
}

impl Judgement {
    /// The reference is downloaded for this, unless a lesson or an embed leaves out the part `nearest`.
    pub fn new(analysis: &Analysis, compared: Asked<Compare>) -> Self {
        let course = expect_context::<Course>();
        let pair = Memo::new(move |_| {
            (course.shows("nearest") && !EMBED.is_set()).then_some(())?;
            let pair = compared
                .get()
                .filter(|pair| pair.answer.coverage.is_16s() || !pair.answer.is_comparable)?;
            Some(JudgePair::new(
                &pair.answer,
                matches!(pair.query, Compare::Records(..)),
            ))
        });
        let ready = analysis.reference_ready(Signal::derive(move || pair.read().is_some()));
        let asked = ask(analysis, move |_| ready.get().and(pair.get()));
        Self { pair, ready, asked }
    }

    /// The probability with its reason, as sentences. Reactive.
    pub fn probability(self) -> Option<String> {
        let judged = &self.asked.get()?.answer;
        Some(format!(
            "The probability that they are one species is **{}**. {}",
            judged.explained.as_ref()?.probability,
            judged.remarks()
        ))
    }

    fn reason(self) -> Option<String> {
        let judged = &self.asked.get()?.answer;
        let names = Vec::from_iter(judged.namings.iter().flat_map(|naming| naming.nearest()));
        Some(with_italics(&judged.explained.as_ref()?.reason, &names))
    }

    fn side(self, side: usize) -> String {
        let names = match self.asked.get().map(|it| it.answer.namings[side].clone()) {
            Some(naming) => nearest(&naming),
            None if self.pair.read().is_none() => return String::new(),
            None if self.asked.is_pending() || self.ready.is_pending() => "searching…".to_owned(),
            None => "unknown, as the reference could not be loaded.".to_owned(),
        };
        format!("**Nearest named species to {}:** {names}", ["A", "B"][side])
    }

    /// The nearest species of each.
    pub fn view(self) -> AnyView {
        let sampling = move || {
            let judged = self.asked.get().filter(|it| it.answer.explained.is_some());
            judged
                .map(|it| unlabelled::sampling(it.answer.sampling))
                .unwrap_or_default()
        };
        let caveat = move || self.asked.get().map_or("", |_| Naming::CAVEAT);
        let [a, b] = [0, 1].map(|side| paragraph(move || self.side(side)));
        let sampling = styled("aside sampling", sampling.into());
        group(
            "nearest",
            vec![
                paragraph(move || self.reason().unwrap_or_default()),
                a,
                b,
                self.asked.failure(),
                sampling,
                aside(caveat),
            ],
        )
    }
}

/// The candidate species, with the highest identity.
fn nearest(naming: &Naming) -> String {
    const LISTED: usize = 3;
    let Some(identity) = naming.identity else {
        return "none is even 75% identical.".to_owned();
    };
    let names = naming.candidates.iter().take(LISTED);
    let names = Vec::from_iter(names.map(|name| format!("*{}*", literal(name)))).join(", ");
    let names = match naming.candidates.len().saturating_sub(LISTED) {
        0 => names,
        more => format!(
            "{names} and {} more that fit about as well",
            words::count(more as u64)
        ),
    };
    let about = if naming.is_approximate() {
        "about "
    } else {
        ""
    };
    format!("{names}, at {about}{}.", words::identity(identity))
}

/// A reason as prose, with the species that it says a sequence is nearest to in italics.
fn with_italics(reason: &str, names: &[&str]) -> String {
    let found =
        (names.iter()).filter_map(|name| Some((name, reason.split_once(&format!("to {name}"))?)));
    match found.max_by_key(|it| it.0.len()) {
        Some((name, (before, after))) => {
            let [before, after] = [before, after].map(|it| with_italics(it, names));
            format!("{before}to *{}*{after}", literal(name))
        }
        None => literal(reason),
    }
}
