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

    /// The odds, as a sentence. Reactive.
    pub fn odds(self) -> Option<String> {
        let answered = self.asked.get()?;
        let judged = &answered.answer;
        let odds = judged.odds.as_ref()?;
        let names = Vec::from_iter(judged.namings.iter().flat_map(|it| it.nearest()));
        Some(format!(
            "The probability that they are one species is **{}**: {}.",
            Odds::percent(odds.probability, odds.range),
            with_italics(&odds.reason, &names)
        ))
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
            let judged = self.asked.get().filter(|it| it.answer.odds.is_some());
            judged
                .map(|it| unlabelled::sampling(it.answer.sampling))
                .unwrap_or_default()
        };
        let caveat = move || self.asked.get().map_or("", |_| Naming::CAVEAT);
        let [a, b] = [0, 1].map(|side| paragraph(move || self.side(side)));
        let sampling = styled("aside sampling", sampling.into());
        group(
            "nearest",
            vec![a, b, self.asked.failure(), sampling, aside(caveat)],
        )
    }
}

/// The species that tie as nearest, with their identity.
fn nearest(naming: &Naming) -> String {
    const LISTED: usize = 3;
    let Some(identity) = naming.identity else {
        return "none is even 75% identical.".to_owned();
    };
    let names = naming.nearest().iter().take(LISTED);
    let names = Vec::from_iter(names.map(|it| format!("*{}*", literal(it)))).join(", ");
    let names = match naming.ties {
        0 | 1 => names,
        ties if ties <= LISTED => format!("a tie of {names}"),
        ties => format!(
            "a tie of {names} and {} more",
            words::count((ties - LISTED) as u64)
        ),
    };
    let about = if naming.is_approximate() {
        "about "
    } else {
        ""
    };
    format!("{names}, at {about}{}.", draw::identity(identity))
}

/// A reason as prose, with the species that it says a sequence is nearest to in italics.
fn with_italics(reason: &str, names: &[&String]) -> String {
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
