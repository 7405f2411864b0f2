//! The Sanger peaks at a position where two aligned sequences differ.

use leptos::prelude::*;
use otulab::results::{self as draw, FindPeaks};

use crate::{state::*, ui::*};

/// The bases whose peaks are shown.
pub const PEAKS: Key = Key::selection("peaks").of::<FindPeaks>();

/// The panel for the chosen difference. It closes when that difference is no longer in a sequence listed by `ids`.
pub fn panel(
    id: &'static str,
    analysis: &Analysis,
    ids: impl Fn() -> Option<Vec<String>> + Send + Sync + 'static,
) -> AnyView {
    Effect::new(move || {
        if let Some((FindPeaks(places), ids)) = PEAKS.get().zip(ids())
            && places.iter().any(|place| !ids.contains(&place.1))
        {
            address::correct(&PEAKS.select(""));
        }
    });
    let asked = ask(analysis, |_| PEAKS.get::<FindPeaks>());
    detail("The peaks at a difference", PEAKS, move || {
        let is_empty = move || asked.get().is_some_and(|reply| reply.answer.is_empty());
        vec![
            asked.failure(),
            notice(move || {
                only_if(
                    is_empty(),
                    "No read covers this position, because it lies between two reads of the isolate.",
                )
            }),
            figure(
                id,
                "A real difference shows one clean peak in each read. Be wary if two peaks overlap, if the [[quality]] \
                 bar is low, or if the reads of one isolate disagree.",
                move || {
                    let excerpts = asked.get().filter(|_| !is_empty())?.answer.clone();
                    Some(draw::peaks("The peaks at this difference", excerpts))
                },
            ),
        ]
    })
}
