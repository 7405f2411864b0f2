//! The peaks behind a difference in an alignment.

use leptos::prelude::*;
use otulab::results::{self as draw, FindPeaks};

use crate::{state::*, ui::*};

/// The bases whose peaks are shown.
pub const PEAKS: Key = Key::selection("peaks").of::<FindPeaks>();

/// The panel of the chosen difference, while that is of one of the records that `ids` gives.
pub fn panel(
    id: &'static str,
    analysis: &Analysis,
    ids: impl Fn() -> Option<Vec<String>> + Send + Sync + 'static,
) -> AnyView {
    Effect::new(move || {
        if let Some((FindPeaks(places), ids)) = PEAKS.get().zip(ids())
            && places.iter().any(|it| !ids.contains(&it.1))
        {
            address::correct(&PEAKS.select(""));
        }
    });
    let asked = ask(analysis, |_| PEAKS.get::<FindPeaks>());
    detail("The peaks behind a difference", PEAKS, move || {
        let is_empty = move || asked.get().is_some_and(|it| it.answer.is_empty());
        vec![
            asked.failure(),
            notice(move || {
                if is_empty() {
                    "No read reaches this place: it lies between two reads of the isolate."
                } else {
                    ""
                }
            }),
            figure(
                id,
                "A real difference has one clean peak in each read. Doubt it if two peaks overlap, if the bar of its \
                 [[quality]] is low, or if the reads of one isolate disagree.",
                move || {
                    Some(draw::peaks(
                        "The peaks behind this difference",
                        asked.get().filter(|_| !is_empty())?.answer.clone(),
                    ))
                },
            ),
        ]
    })
}
