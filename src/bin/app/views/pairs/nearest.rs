//! What the reference adds to a comparison: each sequence's nearest species, and the probability that the two
//! are the same species.

use leptos::prelude::*;
use otulab::{
    reference::Naming,
    results::{Compare, JudgePair},
};

use crate::{lessons::Course, state::*, ui::*, views::shared::unlabelled};

/// The reference's evidence on the pair that is on screen.
#[derive(Clone, Copy)]
pub struct Judgement {
    pair: Memo<Option<JudgePair>>,
    ready: Loaded<()>,
    asked: Asked<JudgePair>,
}

impl Judgement {
    /// This downloads the reference, except in an embed or in a lesson that hides the part `nearest`.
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

    /// The probability and any remarks on it, as sentences. Reactive.
    pub fn probability(self) -> Option<String> {
        let judged = &self.asked.get()?.answer;
        Some(format!(
            "The probability that they are the same species is **{}**. {}",
            judged.explained.as_ref()?.probability,
            judged.remarks()
        ))
    }

    fn reason(self) -> Option<String> {
        Some(self.asked.get()?.answer.explained.as_ref()?.reason.clone())
    }

    fn side(self, side: usize) -> String {
        let names = match self
            .asked
            .get()
            .map(|reply| reply.answer.namings[side].clone())
        {
            Some(naming) => nearest(&naming),
            None if self.pair.read().is_none() => return String::new(),
            None if self.asked.is_pending() || self.ready.is_pending() => "searching…".to_owned(),
            None => "unknown, because the reference could not be loaded.".to_owned(),
        };
        format!("**Nearest named species to {}:** {names}", ["A", "B"][side])
    }

    /// Shows the nearest species of both sequences.
    pub fn view(self) -> AnyView {
        let sampling = move || {
            let judged = self
                .asked
                .get()
                .filter(|reply| reply.answer.explained.is_some());
            judged
                .map(|reply| unlabelled::sampling(reply.answer.sampling))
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
        return "no species reaches 75% identity.".to_owned();
    };
    let names = italics(naming.candidates.iter().take(LISTED));
    let names = match naming.candidates.len().saturating_sub(LISTED) {
        0 => names,
        more => format!(
            "{names} and {} more that match about equally well",
            words::count(more as u64)
        ),
    };
    let about = only_if(naming.is_approximate(), "about ");
    let identity = format!("{about}{} identity", words::identity(identity));
    match &naming.nearest()[..] {
        tied if tied.len() >= naming.candidates.len() => format!("{names}, at {identity}."),
        [only] => format!("{names}. The closest is {}, at {identity}.", italic(only)),
        tied => format!("{names}. The closest {} have {identity}.", tied.len()),
    }
}
