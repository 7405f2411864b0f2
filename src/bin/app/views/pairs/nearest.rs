//! The part of the comparison that the reference gives: each sequence's nearest species, and the odds.

use leptos::prelude::*;
use otulab::{
    reference::{Naming, Odds},
    results::{self as draw, Compare, JudgePair},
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
    /// The reference is downloaded for this, unless a lesson shows nothing that needs it.
    pub fn new(analysis: &Analysis, compared: Asked<Compare>) -> Self {
        let pair = Memo::new(move |_| {
            let pair = compared
                .get()
                .filter(|pair| pair.answer.coverage.is_16s() || !pair.answer.is_comparable)?;
            Some(JudgePair::new(
                &pair.answer,
                matches!(pair.query, Compare::Records(..)),
            ))
        });
        let course = expect_context::<Course>();
        let is_shown = move || course.shows("nearest") || course.shows("finding");
        let ready =
            analysis.reference_ready(Signal::derive(move || pair.read().is_some() && is_shown()));
        let asked = ask(analysis, move |_| ready.get().and(pair.get()));
        Self { pair, ready, asked }
    }

    /// The odds, as a sentence. Reactive.
    pub fn odds(self) -> Option<String> {
        let Odds {
            probability,
            range,
            reason,
        } = self.asked.get()?.answer.odds.clone()?;
        let percent = Odds::percent(probability, range);
        Some(format!(
            "The probability that they are one species is **{percent}**: {}.",
            literal(&reason)
        ))
    }

    fn side(self, side: usize) -> String {
        let names = match self.asked.get().map(|it| it.answer.namings[side].clone()) {
            Some(naming) => {
                naming
                    .identity
                    .map_or("nothing is 75% identical.".to_owned(), |identity| {
                        let names = words::listed(naming.nearest().iter().map(String::as_str));
                        let tie = if naming.ties > 1 { "a tie of " } else { "" };
                        let about = if naming.is_approximate() {
                            "about "
                        } else {
                            ""
                        };
                        format!(
                            "{tie}*{}*, at {about}{}.",
                            literal(&names),
                            draw::identity(identity)
                        )
                    })
            }
            None if self.pair.read().is_none() => return String::new(),
            None if self.asked.is_pending() || self.ready.is_pending() => "searching…".to_owned(),
            None => "unknown, as the reference could not be loaded.".to_owned(),
        };
        format!("**Nearest named species to {}:** {names}", ["A", "B"][side])
    }

    /// The nearest species of each.
    pub fn view(self) -> AnyView {
        let caveat = move || match self.asked.get() {
            Some(it) if it.answer.odds.is_some() => format!(
                "{} {}",
                unlabelled::sampling(it.answer.sampling),
                Naming::CAVEAT
            ),
            Some(_) => Naming::CAVEAT.to_owned(),
            None => String::new(),
        };
        let [a, b] = [0, 1].map(|side| paragraph(move || self.side(side)));
        group("nearest", vec![a, b, self.asked.failure(), aside(caveat)])
    }
}
